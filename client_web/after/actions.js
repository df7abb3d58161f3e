// Where a record leads: to its replay, unless that would spoil a race, or to a race against it.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room } from "../core/net/protocol.js" */

import { toast } from "../core/app/effects.js";
import { go, showRoom } from "../core/app/navigation.js";
import { editSetting } from "../core/app/racing.js";
import { make } from "../core/ui/dom.js";
import { button } from "../core/ui/widgets.js";
import { t } from "../words/words.js";

/** @type {(record: string, text: string, className?: string) => HTMLElement} */
export function replayLink(record, text, className = "") {
  const href = `?replay=${encodeURIComponent(record)}`;
  const link = make("a", { href, className }, text);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(href, history.state); // the tab keeps its seat meanwhile
  };
  return link;
}

/** @type {(host: Client, record: string) => void} Makes it the room's next race. */
export function raceNext(host, record) {
  editSetting(host, "challenge", record);
  // During a race the edit waits for its end. Otherwise the answer says so if the record is gone.
  if (!host.underway) host.draft.send().then(toast);
  showRoom();
}

/** @type {(absence: string) => HTMLElement[]} */
export const homeButton = (absence) =>
  absence === "noRecord" ? [button(t("newRace"), () => go(""), "primary")] : [];

/**
 * Whether a race's replay and par could give away the board that is next, or being raced. The room
 * does not say which chosen boards were the same, so all are kept back while a challenge is next.
 * @type {(room: Room, race: { record: string?, chosen: boolean? }) => boolean}
 */
export function spoilsNext({ settings, challenge, phase }, { record, chosen }) {
  if (!settings.challenge) return phase !== "finished" && record !== null && record === challenge;
  return Boolean(chosen) || (record !== null && [settings.challenge, challenge].includes(record));
}

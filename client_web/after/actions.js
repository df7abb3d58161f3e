// Where a record leads: to its replay, unless that would spoil a race, or to a race against it.

/** @import { Client } from "../core/net/client.js" */

import { toast } from "../core/app/effects.js";
import { go, showRoom } from "../core/app/navigation.js";
import { editSetting } from "../core/app/racing.js";
import { button } from "../core/ui/widgets.js";
import { t } from "../words/words.js";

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
 * Whether a record is of a league's day that others may still play, and so is not to be passed on.
 * @type {(client: Pick<Client, "weeks">, record: string) => boolean}
 */
export const isLeagueSecret = ({ weeks }, record) =>
  [...weeks.values()]
    .flatMap(({ closed, days }) => (closed ? [] : days))
    .some(({ results }) => results.some((each) => each.record === record));

/**
 * Whether a race's replay and par could give away the board that is next, or being raced. The room
 * does not say which chosen boards were the same, so all are kept back while a challenge is next.
 * Nothing is kept from one who has just solved that board.
 * @type {(client: Pick<Client, "room" | "me">, race: { record: string?, chosen: boolean? }) => boolean}
 */
export function spoilsNext({ room, me }, { record, chosen }) {
  if (!room) return false;
  const { settings, challenge, phase } = room;
  if (!settings.challenge) return phase !== "finished" && record !== null && record === challenge;
  if (me?.place && [challenge, room.record].includes(settings.challenge)) return false;
  return Boolean(chosen) || (record !== null && [settings.challenge, challenge].includes(record));
}

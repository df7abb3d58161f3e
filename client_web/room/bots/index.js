// Bots. The server knows them only as racers: the page that added them opens their sockets.

/** @import { Client } from "../../core/net/client.js" */
/** @import { Speed } from "./bot.js" */

import { enterOwnRoom } from "../../core/app/navigation.js";
import { start } from "../../core/app/racing.js";
import { $, closeOnTapOutside, make, mount } from "../../core/ui/dom.js";
import { settle } from "../../core/ui/settle.js";
import { box, button } from "../../core/ui/widgets.js";
import { t } from "../../words/words.js";
import { SPEEDS } from "./bot.js";
import { Squad } from "./squad.js";

const ADD = `<button type="button" id="add-bot" class="quiet small" data-t="addBot"></button>`;
const RACE = `<button type="button" id="race-bot" data-t="raceBot"></button>`;

/** @param {Client} client */
export function attach(client) {
  const squad = new Squad(client);
  const speeds = speedsDialog();
  /** @param {Speed} speed */
  const add = (speed) => squad.add(speed, t(`speed.${speed}`));
  const adding = mount($("people-buttons"), ADD);
  adding.onclick = () => speeds.ask("addBot", add);
  // That race gets a new room, so that solo boards are not in its score.
  mount($("solo-bar"), RACE).onclick = () =>
    speeds.ask("raceBot", (duel) => {
      const { size, shuffle } = client.room?.settings ?? {};
      enterOwnRoom({ size, shuffle }, { duel });
    });

  let awaitedRival = /** @type {Speed | undefined} */ (client.openedFor.duel);
  if (awaitedRival) add(awaitedRival);

  const listening = new AbortController();
  const wake = () => document.hidden || squad.wake();
  addEventListener("online", wake, listening);
  document.addEventListener("visibilitychange", wake, listening);

  return {
    update() {
      if (awaitedRival && client.room?.racers.some(({ bot }) => bot)) {
        awaitedRival = undefined;
        start(client);
      }
      squad.follow();
    },
    draw() {
      adding.hidden = !client.hosting || squad.full;
    },
    close() {
      listening.abort();
      squad.close();
      speeds.close();
    },
  };
}

function speedsDialog() {
  const dialog = document.body.appendChild(make("dialog", { id: "speeds" }));
  closeOnTapOutside(dialog);

  /** @type {(title: string, action: (speed: Speed) => void) => void} */
  function ask(title, action) {
    /** @param {Speed} speed */
    function choice(speed) {
      const pace = make("span", { className: "tags" }, t("botPace", { count: SPEEDS[speed] }));
      const element = button(t(`speed.${speed}`), () => {
        dialog.close();
        settle(document.body);
        action(speed);
      });
      element.append(pace);
      return element;
    }
    const choices = /** @type {Speed[]} */ (Object.keys(SPEEDS)).map(choice);
    const cancel = button(t("noBot"), () => dialog.close(), "quiet");
    dialog.replaceChildren(box("column", make("h2", {}, t(title)), ...choices, cancel));
    dialog.ariaLabel = t(title);
    settle(dialog);
    dialog.showModal();
  }

  return { ask, close: () => dialog.remove() };
}

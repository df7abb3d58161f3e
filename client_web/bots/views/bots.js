// The buttons that call a bot, and the choice of its speed.

/** @import { Speed } from "../rhythm.js" */

import { $, make, write } from "../../views/dom.js";
import { settle } from "../../views/settle.js";
import { box, button } from "../../views/widgets.js";
import { t } from "../../words/words.js";
import { SPEEDS } from "../rhythm.js";

/** @param {{ addBot: (speed: Speed) => void, raceBot: (speed: Speed) => void }} actions */
export function botsView({ addBot, raceBot }) {
  const dialog = make("dialog", { id: "speeds" });
  const add = make("button", { type: "button", id: "add-bot", className: "quiet small" });
  add.hidden = true;
  add.onclick = () => ask("addBot", addBot);
  $("race-bot").onclick = () => ask("raceBot", raceBot);
  document.body.append(dialog);
  $("seated").after(add);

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

  return (/** @type {boolean} */ mayAdd) => {
    add.hidden = !mayAdd;
    $("race-bot").removeAttribute("disabled");
    write(add, t("addBot"));
  };
}

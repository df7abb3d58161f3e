// The bar above every screen.

import { $, write } from "../dom.js";
import { go, leave } from "../journey.js";
import { command, redraw, state } from "../state.js";
import { t } from "../words.js";

const CONFIRM_MS = 3000;

/** @type {HTMLElement | null} The button that waits for its second tap. */
let armed = null;
let disarm = 0;

/** @param {string} screen */
export function drawHeader(screen) {
  const { visit } = state;
  const together = screen === "race" && !visit?.alone;
  $("give-up").hidden = !(together && visit?.me?.status === "racing");
  $("end").hidden = !(together && visit?.hosting && visit.room?.phase === "racing");
  $("leave").hidden = !visit || screen === "replay" || !$("give-up").hidden;
  for (const button of ["give-up", "end"].map($)) {
    write(button, t(button === armed ? "sure" : (button.dataset.t ?? "")));
    button.classList.toggle("problem", button === armed);
  }
}

/**
 * In a race a stray tap must not cost anything, so these take two.
 * @type {(id: string, type: string) => void}
 */
function onConfirmed(id, type) {
  $(id).onclick = () => {
    armed = armed === $(id) ? null : $(id);
    clearTimeout(disarm);
    disarm = setTimeout(() => {
      armed = null;
      redraw();
    }, CONFIRM_MS);
    if (!armed) command({ type, race: state.visit?.room?.race });
    redraw();
  };
}

onConfirmed("give-up", "give_up");
onConfirmed("end", "end");
$("leave").onclick = () => {
  leave();
  go("");
};
$("brand").onclick = (event) => {
  event.preventDefault();
  go("");
};

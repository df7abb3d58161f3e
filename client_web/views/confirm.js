// Buttons that cost something take two taps, so that a stray one does not.

import { write } from "../dom.js";
import { redraw } from "../state.js";
import { t } from "../words.js";

const CONFIRM_MS = 3000;

/** @type {HTMLElement | null} The button that waits for its second tap. */
let armed = null;
let disarm = 0;

/** @type {(button: HTMLElement, action: () => void, costly?: () => unknown) => void} */
export function onConfirmed(button, action, costly = () => true) {
  button.onclick = () => {
    armed = costly() && armed !== button ? button : null;
    clearTimeout(disarm);
    disarm = setTimeout(() => {
      armed = null;
      redraw();
    }, CONFIRM_MS);
    if (!armed) action();
    redraw();
  };
}

/** @type {(button: HTMLElement, word: string, question?: string) => void} */
export function drawConfirmed(button, word, question = "sure") {
  write(button, t(button === armed ? question : word));
  button.classList.toggle("problem", button === armed);
}

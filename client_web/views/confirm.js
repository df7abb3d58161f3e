// A button that costs something takes two taps, so that a stray one does not.

import { redraw } from "../state.js";
import { t } from "../words/words.js";
import { write } from "./dom.js";

const CONFIRM_MS = 3000;

export class ConfirmButton {
  /** If not, one tap is enough. */
  costly = true;
  #armed = false;
  #timer = 0;
  #button;

  /**
   * @param {HTMLElement} button
   * @param {() => void} action
   */
  constructor(button, action) {
    this.#button = button;
    button.onclick = () => {
      this.#arm(this.costly && !this.#armed);
      if (!this.#armed) action();
    };
  }

  /** @type {(word: string, question?: string) => void} */
  draw(word, question = "sure") {
    write(this.#button, t(this.#armed ? question : word));
    this.#button.classList.toggle("problem", this.#armed);
  }

  /** @param {boolean} armed */
  #arm(armed) {
    this.#armed = armed;
    clearTimeout(this.#timer);
    if (armed) this.#timer = setTimeout(() => this.#arm(false), CONFIRM_MS);
    redraw();
  }
}

// The controls from which a room and the later screens are built. A first visit needs none of them.

import { t } from "../../words/words.js";
import { redraw } from "../state.js";
import { make, write } from "./dom.js";
import { settle } from "./settle.js";

const CONFIRM_MS = 4000;

/** @type {WeakMap<HTMLElement, string>} */
const built = new WeakMap();

/**
 * Fills a parent anew, but only when the language or one of the `inputs` has changed.
 * @type {(parent: HTMLElement, inputs: unknown[], children: () => (Node | string)[]) => void}
 */
export function build(parent, inputs, children) {
  const key = JSON.stringify([t("languageTag"), ...inputs]);
  if (built.get(parent) !== key) parent.replaceChildren(...children());
  built.set(parent, key);
}

/** @type {(text: string, onclick: () => void, className?: string) => HTMLButtonElement} */
export const button = (text, onclick, className = "") =>
  make("button", { type: "button", className, onclick }, text);

/** @type {(className: string, ...children: (Node | string)[]) => HTMLElement} */
export const box = (className, ...children) => make("div", { className }, ...children);

/** @param {string} text */
export const note = (text) => make("p", { className: "muted note" }, text);

/** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
export function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/**
 * Fills a list with its usual values, and with the chosen one if that is not among them.
 * @type {(list: HTMLElement, usual: (string | number)[], chosen: string, label: (value: string) => string) => void}
 */
export function offer(list, usual, chosen, label) {
  const values = [...new Set([...usual.map(String), chosen])];
  const labels = values.map((value) => label(value));
  // An open list is disturbed by any change, so an unchanged one is left alone.
  const drawn = `${chosen} ${labels}`;
  const strayed = list !== document.activeElement && Reflect.get(list, "value") !== chosen;
  if (list.dataset.drawn === drawn && !strayed) return;
  list.dataset.drawn = drawn;
  list.replaceChildren(
    ...values.map((value, at) => new Option(labels[at], value, false, value === chosen)),
  );
}

/** @param {Element} element Scrolls just far enough to show it, once it has been drawn. */
export const reveal = (element) =>
  requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));

/** A button that costs something takes two taps with a pause between, so that a stray one does not. */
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
    button.classList.add("confirm");
    button.onclick = () => {
      settle(button.parentElement ?? button);
      this.#arm(this.costly && !this.#armed);
      if (!this.#armed) action();
    };
  }

  /** @type {(word: string, values?: Record<string, number>) => void} */
  draw(word, values) {
    const button = this.#button;
    if (button.hidden) this.disarm();
    const [shown, other] = this.#armed ? ["sure", word] : [word, "sure"];
    // The style keeps room for the other label, so that the button's neighbours stay put.
    if (write(button, t(shown, values))) button.dataset.other = t(other, values);
    button.classList.toggle("problem", this.#armed);
  }

  /** Forgets a first tap. */
  disarm() {
    if (this.#armed) this.#arm(false);
  }

  /** @param {boolean} armed */
  #arm(armed) {
    this.#armed = armed;
    clearTimeout(this.#timer);
    if (armed) this.#timer = setTimeout(() => this.#arm(false), CONFIRM_MS);
    redraw();
  }
}

// Small pieces that the views after a race share.

/** @import * as Actions from "../actions.js" */

import { state } from "../../state.js";
import { make } from "../../views/dom.js";
import { clock, t } from "../../words/words.js";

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

/** @type {(actions: typeof Actions, record: string, text: string, className?: string) => HTMLElement} */
export function replayLink(actions, record, text, className = "") {
  const href = `?replay=${encodeURIComponent(record)}`;
  const link = make("a", { href, className }, text);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    actions.openReplay(record);
  };
  return link;
}

/**
 * A button that copies a link, and shows it in a field, from which it can be copied by hand.
 * @type {(actions: typeof Actions, word: string, query: string, field: HTMLInputElement) => HTMLElement}
 */
export function linkCopier(actions, word, query, field) {
  return button(t(word), () => {
    Object.assign(field, { hidden: false, value: state.address.url + query, ariaLabel: t(word) });
    actions.copy(field);
  });
}

export const linkField = () =>
  make("input", { className: "copyable", readOnly: true, hidden: true });

/** @type {(actions: typeof Actions, absence: import("../cache.js").Absence) => HTMLElement[]} */
export const homeButton = (actions, absence) =>
  absence === "noRecord" ? [button(t("newRace"), () => actions.go(""))] : [];

/**
 * A time within a sentence: "7.25 s", or "1:07.25".
 * @param {number} ms
 */
export const spoken = (ms) => (ms < 60_000 ? t("inSeconds", { time: clock(ms) }) : clock(ms));

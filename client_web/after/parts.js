// Small pieces that the views after a race share.

import { make } from "../dom.js";
import { go } from "../journey.js";
import { preferences } from "../storage.js";
import { copy, linkTo } from "../views/invitation.js";
import { clock, t } from "../words.js";

/** @type {WeakMap<HTMLElement, string>} */
const built = new WeakMap();

/**
 * Fills a parent anew, but only when the language or one of the `inputs` has changed.
 * @type {(parent: HTMLElement, inputs: unknown[], children: () => (Node | string)[]) => void}
 */
export function build(parent, inputs, children) {
  const key = JSON.stringify([preferences.language, ...inputs]);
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

/** @type {(record: string, text: string, className?: string) => HTMLElement} */
export function replayLink(record, text, className = "") {
  const href = `?replay=${encodeURIComponent(record)}`;
  const link = make("a", { href, className }, text);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(href, history.state);
  };
  return link;
}

/**
 * A button that copies a link, and shows it in a field, from which it can be copied by hand.
 * @type {(word: string, query: string, field: HTMLInputElement) => HTMLElement}
 */
export function linkCopier(word, query, field) {
  linkTo(query); // starts the search for an address that others can reach
  return button(t(word), () => {
    Object.assign(field, { hidden: false, value: linkTo(query), ariaLabel: t(word) });
    copy(field);
  });
}

export const linkField = () =>
  make("input", { className: "copyable", readOnly: true, hidden: true });

/** @param {import("./records.js").Absence} absence */
export const homeButton = (absence) =>
  absence === "noRecord" ? [button(t("newRace"), () => go(""))] : [];

/**
 * A time within a sentence: "7.25 s", or "1:07.25".
 * @param {number} ms
 */
export const spoken = (ms) => (ms < 60_000 ? t("inSeconds", { time: clock(ms) }) : clock(ms));

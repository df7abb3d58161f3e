// Links and buttons that lead to a record, or away from one.

/** @import * as Actions from "../actions.js" */

import { state } from "../../state.js";
import { make } from "../../views/dom.js";
import { button } from "../../views/widgets.js";
import { t } from "../../words/words.js";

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

// A link to a replay, from the results, past races or your times.

import { make } from "../ui/dom.js";
import { go } from "./navigation.js";

/** @type {(record: string, text: string, className?: string) => HTMLElement} */
export function replayLink(record, text, className = "") {
  const href = `?replay=${encodeURIComponent(record)}`;
  const link = make("a", { href, className }, text);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(href, history.state); // the tab keeps its seat meanwhile
  };
  return link;
}

// Getting links and results to other people: by the phone's own share sheet, or by the clipboard.

/** @import { Client } from "../net/client.js" */

import { state } from "../state.js";
import { make } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { toast } from "./effects.js";

/** @type {(id: string, sender?: number) => string} With a seat, it opens on that racer's time. */
export const challengeLink = (id, sender) =>
  `${state.address.url}?challenge=${id}${sender === undefined ? "" : `&by=${sender}`}`;

/** @param {Client} client Its seat, if it solved and others raced too. */
export const senderIn = ({ room, me }) =>
  me?.place && room?.racers.some((racer) => racer !== me && racer.board) ? me.seat : undefined;

/**
 * Plain http has no clipboard API, so the text must stand in a field that can be selected.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 */
export async function copy(input) {
  try {
    await navigator.clipboard.writeText(input.value);
    toast("copied");
  } catch {
    input.focus();
    input.setSelectionRange(0, input.value.length);
    toast(document.execCommand("copy") ? "copied" : "selected");
  }
}

/** @type {(data: ShareData, otherwise: () => void) => void} For when the share sheet fails. */
export function share(data, otherwise) {
  navigator.share(data).catch((error) => error.name === "AbortError" || otherwise());
}

/**
 * Gives the button, and a field in which it then shows the text, to be copied by hand if need be.
 * @type {(label: string, text: string, className?: string) => HTMLElement[]}
 */
export function shareButton(label, text, className) {
  const field = make("textarea", { className: "copyable", readOnly: true, hidden: true });
  Object.assign(field, { value: text, ariaLabel: label });

  function copyIt() {
    field.hidden = false;
    field.style.height = `${field.scrollHeight}px`;
    copy(field);
  }

  function shareIt() {
    if ("share" in navigator && matchMedia("(pointer: coarse)").matches) share({ text }, copyIt);
    else copyIt();
  }
  return [button(label, shareIt, className), field];
}

// Getting links and results to other people: by the phone's own share sheet, or by the clipboard.

/** @import { Client } from "../net/client.js" */

import { state } from "../state.js";
import { make } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { toast } from "./effects.js";
import { proofOf } from "./invitation.js";

/** @type {(id: string, sender?: number) => string} With a seat, it opens on that racer's time. */
export const challengeLink = (id, sender) =>
  `${state.address.url}?challenge=${id}${sender === undefined ? "" : `&by=${sender}`}`;

/** @param {string} code */
export const roomLink = (code) => `${state.address.url}?room=${code}`;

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

/** @type {(name: string, contents: Blob) => void} */
export function saveFile(name, contents) {
  const href = URL.createObjectURL(contents);
  make("a", { href, download: name }).click();
  // Safari reads the file only once the racer has agreed to save it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A locked room's sheets need a token in a header, which a plain link cannot send.
 * @type {(url: string, token?: string?) => Promise<void>}
 */
export async function saveSheet(url, token) {
  try {
    const response = await fetch(url, { headers: proofOf(token) });
    if (!response.ok) return toast(response.status === 403 ? "sheetLocked" : "error");
    const name = /filename="([^"]+)"/.exec(response.headers.get("Content-Disposition") ?? "");
    saveFile(name?.[1] ?? "tilerace.csv", await response.blob());
  } catch {
    toast("error.offline");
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

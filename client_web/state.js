// The page's one state. Handlers change it and call `redraw`; the views draw it, once a frame.

/** @import { Outgoing, Refusal } from "./protocol.js" */

const TOAST_MS = 4000;

export const state = {
  /** The room that the address names. */
  code: "",
  /** The record whose replay the address names. */
  replay: "",
  /** The record whose racers the address names as ghosts. */
  challenge: "",
  /** @type {import("./visit.js").Visit | null} */
  visit: null,
  /** @type {Refusal | null} Why the last try to get in failed. */
  problem: null,
  /** The close code that ended the visit. */
  stopped: 0,
  /** @type {string | Refusal} A word's key, or a refusal to explain. */
  toast: "",
  /** When the racer solved the board here, on the clock of `performance.now()`. */
  solvedAt: 0,
};

let draw = () => {};
let requested = false;
let toastTimer = 0;

/** @param {() => void} drawing */
export function drawWith(drawing) {
  draw = drawing;
}

export function redraw() {
  if (requested) return;
  requested = true;
  requestAnimationFrame(() => {
    requested = false;
    draw();
  });
}

/** @param {string | Refusal} news */
export function toast(news) {
  state.toast = news;
  clearTimeout(toastTimer);
  if (news) toastTimer = setTimeout(toast, TOAST_MS, "");
  redraw();
}

/**
 * Sends a message, and tells the racer if it is refused.
 * @param {Outgoing} message
 */
export async function command(message) {
  const refusal = await state.visit?.ask(message);
  if (refusal) toast(refusal);
}

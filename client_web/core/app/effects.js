// What the page does on every screen: notices, sounds, words for screen readers, and staying awake.

/** @import { Refusal } from "../net/protocol.js" */

import { explain, paragraph, t } from "../../words/words.js";
import { movesAreKept } from "../kept/storage.js";
import { redraw, state } from "../state.js";
import { $, write } from "../ui/dom.js";

const TOAST_MS = 4000;
const BETWEEN_RELOADS_MS = 30_000;

/** Each note is its pitch in Hz, then its start and its length in seconds. */
const TUNES = {
  move: [[520, 0, 0.035]],
  count: [[440, 0, 0.18]],
  go: [[880, 0, 0.4]],
  finish: [523, 659, 784, 1047].map((pitch, index) => [pitch, index * 0.1, 0.15 + index * 0.15]),
};

let toastTimer = 0;
/** @type {Promise<WakeLockSentinel | undefined | null>?} */
let wakeLock = null;
/** @type {AudioContext | undefined} */
let audio;

/** @param {string | Refusal | null} news A word's key, or a refusal. Null shows nothing. */
export function toast(news) {
  if (news === null) return;
  state.toast = news;
  clearTimeout(toastTimer);
  if (news) toastTimer = setTimeout(toast, TOAST_MS, "");
  redraw();
}

/** Keeps the screen on while the page is in a room and in view. Browsers may refuse. */
export function keepAwake() {
  if (!state.client || document.hidden) {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  } else {
    wakeLock ??= Promise.resolve(navigator.wakeLock?.request("screen")).catch(() => {
      wakeLock = null;
      return null;
    });
  }
}

/** Reloads the page, unless that has just been tried and has not helped. The seat survives it. */
export function reload() {
  const [arrival] = performance.getEntriesByType("navigation");
  const justTried =
    Reflect.get(arrival, "type") === "reload" && performance.now() < BETWEEN_RELOADS_MS;
  if (!justTried) location.reload();
}

/** @param {string | number} text */
export const announce = (text) => write($("announcer"), text);

/** @param {string} screen */
export function drawToast(screen) {
  const news = typeof state.toast === "string" ? t(state.toast) : explain(state.toast);
  write($("toast"), news || (screen === "waiting" ? "" : trouble()));
}

/** What is wrong with the connection, in words, or "". */
export function trouble() {
  const client = state.entering ?? state.client;
  if (!client?.connection.trouble) return "";
  const cause = t(`trouble.${client.connection.trouble}`);
  const usual = t(client.room ? "reconnecting" : "connecting");
  const racing = client.me?.status === "racing";
  return paragraph(cause || usual, racing && t(movesAreKept() ? "movesKept" : "movesNotKept"));
}

/** Browsers allow sound only once this has been called from a tap or a key press. */
export function unlockSound() {
  if (!window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

/** @param {keyof typeof TUNES} tune It is synthesised, so there is nothing to download. */
export function play(tune) {
  if (state.preferences.muted || audio?.state !== "running") return;
  for (const [frequency, delay, length] of TUNES[tune]) {
    const start = audio.currentTime + delay;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + length);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + length);
  }
}

// What marks an event beside the drawing: sounds, confetti, notices and words for screen readers.

/** @import { Client } from "../net/client.js" */
/** @import { Refusal, Room } from "../net/protocol.js" */

import { playTune, TUNES } from "../game/sound.js";
import { isNewPhase } from "../net/client.js";
import { redraw, state } from "../state.js";
import { confetti } from "../views/confetti.js";
import { $, write } from "../views/dom.js";
import { ending, verdict } from "../views/results.js";
import { t } from "../words/words.js";

const TOAST_MS = 4000;
const BETWEEN_RELOADS_MS = 30_000;

let toastTimer = 0;
/** @type {Promise<WakeLockSentinel | undefined | null>?} */
let wakeLock = null;

/** @param {string | Refusal | null} news A word's key, or a refusal. Null shows nothing. */
export function toast(news) {
  if (news === null) return;
  state.toast = news;
  clearTimeout(toastTimer);
  if (news) toastTimer = setTimeout(toast, TOAST_MS, "");
  redraw();
}

/** @type {(client: Client, before: Room) => void} */
export function markChange(client, before) {
  const { room, me } = client;
  const newPhase = room && isNewPhase(room, before) ? room.phase : null;
  const placed = me?.place && !before.racers.find(({ seat }) => seat === me.seat)?.place;
  if (newPhase && client.underway && me) /** @type {HTMLDialogElement} */ ($("options")).close();
  if (newPhase === "racing") {
    play("go");
    announce(t("go"));
  } else if (placed || newPhase === "finished") announce(`${verdict(client)} ${ending(client)}`);
}

/** @param {number} seconds Those left in the countdown. */
export function markCount(seconds) {
  play("count");
  announce(seconds);
}

/** @param {number} ms The time left in the race. */
export function markWarning(ms) {
  play("count");
  announce(`${t("timeLeft")} ${t("seconds", { count: Math.ceil(ms / 1000) })}`);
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

/** @param {boolean} solved */
export function markMove(solved) {
  play("move");
  if (solved) cheer();
}

/** @param {string} [news] For screen readers. */
export function cheer(news) {
  play("finish");
  confetti();
  if (news) announce(news);
}

/** @param {keyof typeof TUNES} tune */
const play = (tune) => state.preferences.muted || playTune(TUNES[tune]);

/** @param {string | number} text */
const announce = (text) => write($("announcer"), text);

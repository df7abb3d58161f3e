// From an address to a room, and out again.

/** @import { Outgoing, Refusal, Room } from "./protocol.js" */

import { mark } from "./moments.js";
import { command, redraw, state, toast } from "./state.js";
import { forgetSeat, preferences, seats } from "./storage.js";
import { Visit } from "./visit.js";
import { t } from "./words.js";

/**
 * Reads a room code as people type it, or from a pasted invitation.
 * @param {string} text
 * @returns {string} Empty if there is none.
 */
export function readCode(text) {
  const typed = (/[?&]room=([^&#\s]+)/i.exec(text)?.[1] ?? text).normalize("NFKC").toUpperCase();
  const code = typed
    .replace(/[\s\p{Pd}]/gu, "")
    .replace(/O/g, "0")
    .replace(/[IL]/g, "1");
  return /^[0-9A-HJKMNP-TV-Z]{6}$/.test(code) ? code : "";
}

/** @type {(code: string) => Refusal} */
export const problem = (code) => ({ type: "error", code, request: null });

/**
 * @param {string} query Like "?room=K7QF2M", or "" for the home page.
 * @param {object | null} [seat] The tab's seat, if it goes along.
 */
export function go(query, seat = null) {
  history.pushState(seat, "", location.pathname + query);
  follow();
}

/** @param {string} code */
export function roomQuery(code) {
  return `?room=${code}${state.challenge && `&challenge=${encodeURIComponent(state.challenge)}`}`;
}

/**
 * Puts the room in the address, and the seat in the tab's history.
 * @param {Visit} visit
 */
export function showRoom({ code, token, solo }) {
  const write = state.code === code ? "replaceState" : "pushState";
  history[write]({ room: code, token, solo }, "", roomQuery(code));
  Object.assign(state, { code, replay: "" });
  redraw();
}

/** Makes the page agree with its address. */
export function follow() {
  const query = new URLSearchParams(location.search);
  const named = query.get("room");
  state.code = readCode(named ?? "");
  state.replay = query.get("replay") ?? "";
  state.challenge = query.get("challenge") ?? "";
  state.problem = named && !state.code ? problem("no_such_room") : null;
  state.stopped = 0;
  // The tab's own history comes first: it tells two tabs apart, needs no storage, and lets a racer
  // look at a replay between races and keep the seat.
  const seat = history.state ?? seats().find(({ room }) => room === state.code);
  if (!seat?.room || state.visit?.code !== seat.room) {
    close();
    if (seat?.token) enter({ type: "resume", room: seat.room, token: seat.token }, seat.solo);
    else if (seat?.room) watch(seat.room);
  }
  redraw();
}

/** @param {Record<string, unknown>} settings */
export function create(settings, solo = false) {
  enter({ type: "create", name: preferences.name || t("nameless"), settings }, solo);
}

export function join() {
  enter({ type: "join", room: state.code, name: preferences.name });
}

export function watch(room = state.code) {
  enter({ type: "join", room, watch: true });
}

/** Gives up the seat, which leaves the page at the room's invitation. */
export function leave() {
  state.visit?.line.send({ type: "leave" });
  forgetSeat(state.visit?.token ?? null);
  stepOut();
}

/** Leaves the seat to whichever tab has it. */
export function stepOut() {
  close();
  history.replaceState({}, "");
  state.stopped = 0;
  redraw();
}

function close() {
  state.visit?.close();
  state.visit = null;
}

/** @type {(entry: Outgoing, solo?: boolean) => void} */
function enter(entry, solo = false) {
  close();
  state.problem = null;
  const visit = new Visit(entry, solo, {
    entered: () => state.replay || showRoom(visit),
    changed: (before) => changed(visit, before),
    refused: toast,
    ended: (why) => ended(why, visit.token ?? String(entry.token)),
  });
  state.visit = visit;
  redraw();
}

/** @type {(visit: Visit, before: Room | null) => void} */
function changed(visit, before) {
  if (visit.room && visit.room !== before) {
    const { phase, racers } = visit.room;
    const startsItself = visit.alone || (state.challenge && racers.length === 1 && visit.hosting);
    if (startsItself && phase === "lobby" && !before) command({ type: "start" });
    if (
      state.replay &&
      (phase === "countdown" || phase === "racing") &&
      visit.room.race !== before?.race
    )
      showRoom(visit);
    mark(visit, before);
  }
  redraw();
}

/** @type {(why: Refusal | number, token: string) => void} */
function ended(why, token) {
  if (typeof why === "number" && why !== 4002) {
    close();
    state.stopped = why;
  } else {
    state.problem = typeof why === "number" ? problem("kicked") : why;
    if (state.problem.code !== "rate_limited") forgetSeat(token);
    stepOut();
  }
  redraw();
}

// Keeps the address, the tab's history and the room's client in step.

/** @import { Outgoing, Refusal, Room } from "../net/protocol.js" */

import { Client, refusal } from "../net/client.js";
import { readCode } from "../net/links.js";
import { redraw, state } from "../state.js";
import { forgetSeat, keepSeat, seats } from "../storage.js";
import { markChange, toast } from "./effects.js";

const RECENT_MS = 15 * 60_000; // as long as the server holds a seat

/**
 * @param {string} query Like "?room=K7QF2M", or "" for the home page.
 * @param {object?} [seat] The tab's seat, if it is kept meanwhile.
 */
export function go(query, seat = null) {
  history.pushState(seat, "", location.pathname + query);
  followAddress();
}

/** Makes the page agree with its address. */
export function followAddress() {
  const query = new URLSearchParams(location.search);
  const named = query.get("room");
  state.code = readCode(named ?? "");
  state.replay = query.get("replay") ?? "";
  state.challenge = query.get("challenge") ?? "";
  state.problem = named && !state.code ? refusal("no_such_room") : null;
  state.stopped = 0;
  // The seat in the tab's history comes before any in storage. It tells two tabs apart, works
  // where storage is blocked, and lets a racer look at a replay without leaving the room.
  const seat = history.state ?? seats().find(({ room }) => room === state.code);
  if (!seat?.room || state.client?.code !== seat.room) {
    closeClient();
    if (seat?.token) enter({ type: "resume", room: seat.room, token: seat.token }, seat.solo);
    else if (seat?.room) watch(seat.room);
  }
  redraw();
}

/** Puts the client's room in the address, and its seat in the tab's history. */
export function showRoom() {
  if (!state.client) return;
  const { code, token, solo } = state.client;
  const write = state.code === code ? "replaceState" : "pushState";
  const challenge = state.challenge && `&challenge=${encodeURIComponent(state.challenge)}`;
  history[write]({ room: code, token, solo }, "", `?room=${code}${challenge}`);
  Object.assign(state, { code, replay: "" });
  redraw();
}

/** @type {(entry: Outgoing, solo?: boolean) => void} */
export function enter(entry, solo = false) {
  closeClient();
  state.problem = null;
  const run = seats().find(({ token }) => token === entry.token)?.run;
  const client = new Client(
    location.href,
    entry,
    { solo, run },
    {
      entered: () => state.replay || showRoom(),
      changed: (before) => changed(client, before),
      unsaved: () => keepSeat(client.saved),
      refused: toast,
      ended: (why) => ended(why, client.token ?? String(entry.token)),
    },
  );
  state.client = client;
  redraw();
}

export function watch(room = state.code) {
  enter({ type: "join", room, watch: true });
}

/** Gives up the seat, which leaves the page at the room's invitation. */
export function leave() {
  state.client?.leave();
  forgetSeat(state.client?.token ?? null);
  detach();
}

/** Parts this tab from its seat, which another tab may go on with. */
export function detach() {
  closeClient();
  history.replaceState({}, "");
  state.stopped = 0;
  redraw();
}

function closeClient() {
  state.client?.close();
  state.client = null;
  const recent = seats().find(({ solo, seen }) => !solo && Date.now() - seen < RECENT_MS);
  state.recentRoom = recent?.room ?? "";
}

/** @type {(client: Client, before: Room?) => void} */
function changed(client, before) {
  const { room } = client;
  if (room && room !== before) {
    const challenged = state.challenge && room.racers.length === 1 && client.hosting;
    if ((client.alone || challenged) && room.phase === "lobby" && !before)
      client.start().then(toast);
    if (state.replay && client.underway && room.race !== before?.race) showRoom();
    if (before) markChange(client, before);
  }
  redraw();
}

/** @type {(why: Refusal | number, token: string) => void} */
function ended(why, token) {
  if (typeof why === "number" && why !== 4002) {
    closeClient();
    state.stopped = why;
  } else {
    state.problem = typeof why === "number" ? refusal("kicked") : why;
    if (state.problem.code !== "rate_limited") forgetSeat(token);
    detach();
  }
  redraw();
}

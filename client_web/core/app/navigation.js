// Keeps the address, the tab's history and the room's client in step.

/** @import { Client, Purpose } from "../net/client.js" */
/** @import { Entry } from "../net/connection.js" */
/** @import { Refusal, Room } from "../net/protocol.js" */

import { refusal, t } from "../../words/words.js";
import { readLink, readName, tokenIn } from "../game/typed.js";
import {
  heldSeats,
  keepSeat,
  seatWith,
  soloSize,
  vacantToken,
  vacateSeat,
} from "../kept/storage.js";
import { redraw, state } from "../state.js";
import { keepAwake, reload, toast } from "./effects.js";
import { Invitation, LOOK_UP_MS } from "./invitation.js";
import { OnDemand } from "./on-demand.js";

/** The reasons for a refusal that mean that the token has no seat, and never will have. */
const BARRING = ["kicked", "handed_over", "locked"];
const THIS_COMPUTER = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/;

/** @type {OnDemand<typeof import("../net/client.js")>} An invitation is shown without it. */
export const clientModule = new OnDemand("core/net/client.js");

/**
 * @param {string} query Like "?room=K7QF2M", or "" for the home page.
 * @param {object?} [seat] The tab's seat, if it is kept meanwhile.
 */
export function go(query, seat = null) {
  history.pushState(seat, "", location.pathname + query);
  return followAddress();
}

/** Makes the page agree with its address. It is done once an invitation has been looked up. */
export async function followAddress() {
  const { room, replay, challenge } = readLink(location.search);
  Object.assign(state, { code: room, replay, challenge: room ? "" : challenge });
  Object.assign(state, { problem: null, stopped: 0 });
  state.daily = !room && /[?&]daily\b/.test(location.search);
  stopEntering();
  // A personal link is a key, so it must not stay where it would be seen or passed on.
  const key = tokenIn(location.hash);
  if (location.hash) {
    const opened = room && key ? { room, token: key } : history.state;
    history.replaceState(opened, "", location.pathname + location.search);
  }
  // The seat in the tab's history comes before any in storage. It tells two tabs apart, works
  // where storage is blocked, and lets a racer look at a replay without leaving the room.
  const seat = history.state ?? heldSeats().find((held) => held.room === room);
  const present = state.client?.saved;
  const staying = seat?.room && present?.room === seat.room && present?.day === seat.day;
  if (!staying || (key && key !== present?.token)) {
    closeClient();
    if (seat?.day) enter({ type: "try", room: seat.room, token: seat.token, day: seat.day });
    else if (seat?.token)
      enter(
        { type: "resume", room: seat.room, token: seat.token },
        { solo: seat.solo, tried: seat.tried },
      );
    else if (seat?.room) watch(seat.room);
    else if (room) await invite();
    else if (!replay && !challenge && /[?&]room=/.test(location.search)) noSuchRoom();
  }
}

/** Puts the client's room in the address, and its seat in the tab's history. */
export function showRoom() {
  if (!state.client) return;
  const { room: code, token, solo, day } = state.client.saved;
  const write = state.code === code ? "replaceState" : "pushState";
  history[write]({ room: code, token, solo, day }, "", `?room=${code}`);
  Object.assign(state, { code, replay: "", challenge: "", daily: false });
  stopEntering();
}

/** Offers a seat in the address's room, and keeps asking the server about it meanwhile. */
export async function invite() {
  const invitation = state.invitation ?? new Invitation(state.code);
  state.invitation = invitation;
  if (!document.hidden || !invitation.known) await invitation.lookUp();
  if (state.invitation !== invitation) return;
  const { failure, closed } = invitation;
  if (failure?.code === "no_such_room") return noSuchRoom(failure);
  if (closed && state.client) {
    // A watcher goes on watching.
    stopEntering();
    toast(closed);
  }
  setTimeout(() => state.invitation === invitation && invite(), LOOK_UP_MS);
  redraw();
}

/**
 * Leaves the present room, if any, and asks for a new client. It goes in that order since some
 * networks, such as iCloud Private Relay, allow a site one websocket.
 * @type {(entry: Entry, purpose?: Purpose) => void}
 */
export function enter(entry, purpose) {
  // There is no way back into a solo room that is left, so the new room takes its place in history.
  const replacing = Boolean(state.client?.alone) && state.code === state.client?.code;
  stopEntering();
  // Racing elsewhere must not give away a room that is kept.
  if (state.client?.lasting && state.client.owning) closeClient();
  vacate(state.client);
  state.client = state.problem = null;
  state.entry = { entry, purpose, replacing };
}

/** Opens the client that was asked for, as soon as its code is here. */
export function connect() {
  const module = state.entry && clientModule.get();
  if (!module || !state.entry) return;
  const { entry, purpose, replacing } = state.entry;
  state.entry = null;
  const client = new module.Client(
    location.href,
    entry,
    { ...seatWith(entry.token, entry.type === "try" ? entry.day : undefined), ...purpose },
    {
      entered: () => client === state.entering && entered(client, entry, replacing),
      changed: (before) => changed(client, before),
      unsaved: () => client === state.client && keepSeat(client.saved),
      refused: toast,
      ended: (why) => ended(client, why),
    },
  );
  state.entering = client;
}

/**
 * Opens a room without asking for a name.
 * @type {(settings: Record<string, unknown>, purpose?: Purpose) => void}
 */
export function enterOwnRoom(settings, purpose) {
  const name = readName(state.preferences.name) || t("nameless");
  enter({ type: "create", name, settings }, purpose);
}

/** @type {(settings?: object, purpose?: Purpose) => void} */
export function enterSolo(
  settings = { size: soloSize(), shuffle: state.preferences.shuffle },
  purpose,
) {
  enterOwnRoom({ ...settings, countdown_s: 0 }, { ...purpose, solo: true });
}

/** A token of the room's lets a watcher see its score, even if it is locked. */
export function watch(room = state.code) {
  const token = state.client?.connection.token ?? vacantToken(room);
  if (state.client && !state.client.me) stopEntering();
  else enter({ type: "join", room, watch: true, token });
}

/**
 * Begins this seat's try at a day of its room's league, or goes on with it. The seat is kept, and
 * so is the room's address. The tab's history names the day only once the try has begun.
 * @type {(client: Client, day: string) => void}
 */
export function enterTry({ saved: { room, token } }, day) {
  closeClient();
  if (token) enter({ type: "try", room, token, day });
}

/** @param {Client} client Goes from its try to the group's room. A try that is running runs on. */
export function returnFromTry({ saved: { room, token, day } }) {
  history.replaceState({ room, token, tried: day }, "");
  followAddress();
}

/** Gives up the seat, and goes to the home page. If the server cannot be told, the seat is kept. */
export async function leave() {
  const { client } = state;
  if (client?.tryOf) return returnFromTry(client);
  state.client = null;
  history.replaceState({}, "");
  go("");
  if (!client) return;
  const { saved, alone, me } = client;
  vacateSeat(saved);
  const refused = await client.ask({ type: "leave" });
  client.connection.close();
  if (!refused || !me || alone) return;
  keepSeat(saved);
  toast("notLeft");
}

/** Parts this tab from its seat, which another tab may go on with, and shows the invitation. */
export function detach() {
  stopEntering();
  closeClient();
  history.replaceState({}, "");
  state.stopped = 0;
  if (state.code) invite();
}

function stopEntering() {
  state.entering?.connection.close();
  state.entry = state.entering = state.invitation = null;
  redraw();
}

function closeClient() {
  state.client?.connection.close();
  state.client = null;
  keepAwake();
}

/** @param {Client?} client */
function vacate(client) {
  client?.leave();
  if (client) vacateSeat(client.saved);
}

/** Goes to the home page, which says why, with the code in its field to be mended. */
function noSuchRoom(why = refusal("no_such_room")) {
  state.typedCode ||= state.code || (new URLSearchParams(location.search).get("room") ?? "");
  history.replaceState(null, "", location.pathname);
  followAddress();
  state.problem = why;
}

/** @type {(client: Client, entry: Entry, replacing: boolean) => void} */
function entered(client, entry, replacing) {
  if (replacing) state.code = client.code;
  Object.assign(state, { client, entering: null, typedCode: "" });
  // A seat that is resumed behind a replay or a challenge does not take the screen from it.
  if (entry.type === "create" || !(state.replay || state.challenge)) showRoom();
  keepAwake();
}

/** @type {(client: Client, before: Room?) => void} */
function changed(client, before) {
  const { room } = client;
  if (room && before && room !== before) {
    const called = client.underway && (room.race !== before.race || before.phase === "finished");
    if (called && (state.replay || state.challenge)) showRoom();
  }
  if (client.connection.trouble === "signIn") reload(); // which shows the site's form
  if (history.state?.solo && client === state.client && !client.solo)
    history.replaceState({ ...history.state, solo: false }, "");
  redraw();
}

/** @type {(client: Client, why: Refusal | number) => void} */
function ended(client, why) {
  if (client.tryOf && typeof why === "object") {
    returnFromTry(client);
    // A try that ended meanwhile is no fault: the group's room shows how it went.
    return toast(why.reason === "tried" ? null : why);
  }
  const reason = why === 4002 ? "kicked" : typeof why === "object" ? why.reason : undefined;
  const problem = reason === "kicked" ? refusal(reason) : why;
  const barred = BARRING.find((each) => each === reason);
  if (typeof problem === "object") vacateSeat(client.saved, barred);
  if (typeof problem === "number") {
    stopEntering();
    closeClient();
    state.stopped = problem;
  } else if (state.code && client.solo && ["no_such_room", "bad_token"].includes(problem.code)) {
    noSuchRoom(problem);
    if (reason !== "closed") enterSolo();
  } else if (state.code && problem.code === "no_such_room") noSuchRoom(problem);
  else {
    detach();
    const { invitation } = state;
    if (invitation && problem.code === "room_full" && reason !== "watchers")
      invitation.turnedAway = true;
    else state.problem = problem;
  }
}

/** A link to localhost is no use to a friend, so the server is asked for a better address. */
export async function findAddress() {
  const { address } = state;
  if (THIS_COMPUTER.test(location.hostname)) {
    const response = await fetch("api/address").catch(() => null);
    const url = response?.ok && (await response.json()).url;
    Object.assign(address, { url: url || address.url, shared: Boolean(url) });
  } else address.shared = true;
  redraw();
}

// What the browser remembers. Where storage is blocked, it lasts as long as the page.

/** @import { Saved } from "../net/client.js" */
/** @import { Match, Room } from "../net/protocol.js" */

const PREFIX = "tilerace:";
const SEATS_KEPT = 20;
const RECENT_MS = 24 * 3600_000; // as long as the server keeps an empty room

/** @typedef {"localStorage" | "sessionStorage"} Area The second is one tab's own. */

/** @type {Map<string, string>} */
const fallback = new Map();

/** @type {<T>(key: string, otherwise: T, area?: Area) => T} */
export function recall(key, otherwise, area = "localStorage") {
  try {
    const text = fallback.get(key) ?? window[area].getItem(PREFIX + key);
    return JSON.parse(text ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @type {(key: string, value: unknown, area?: Area) => void} */
export function remember(key, value, area = "localStorage") {
  try {
    window[area].setItem(PREFIX + key, JSON.stringify(value));
    fallback.delete(key);
  } catch {
    fallback.set(key, JSON.stringify(value));
  }
}

/** @param {string[]} keys Whether the browser has taken the latest of each, and is not full. */
const stored = (...keys) => !keys.some((key) => fallback.has(key));

/** Whether the racer's times would survive a reload. The page must not say so unless they would. */
export const timesAreKept = () => stored("solves", "bests", "daily");

/** The same for their moves. */
export const movesAreKept = () => stored("seats");

/**
 * How a race is named in what the browser keeps: bests, solves and tries at the daily board.
 * @param {{ room: string, race: number }} room
 */
export const raceKey = ({ room, race }) => `${room} ${race}`;

export const savedPreferences = () => ({
  name: "",
  language: navigator.languages.find((tag) => /^(en|zh)\b/.test(tag))?.slice(0, 2) ?? "en",
  theme: "auto",
  size: "4x4",
  muted: false,
  plain: false,
  hover: false,
  reversed: false,
  ...recall("preferences", {}),
});

/** Until the racer picks a size it is the smallest real one, unless they have solved a 4x4. */
export function soloSize() {
  const usual = "4x4" in recall("bests", {}) ? "4x4" : "3x3";
  return recall("preferences", { size: usual }).size ?? usual;
}

/** @param {object} changes Only these are written, since another tab may have changed others. */
export function keepPreferences(changes) {
  remember("preferences", { ...recall("preferences", {}), ...changes });
}

/**
 * @typedef {Saved & { room: string, token: string?, vacant?: boolean,
 *   barred?: string }} Seat
 * A vacant one was left, or not yet granted. Joining with its token gives back the same seat,
 * unless it is `barred`, which is the reason for which the server will never take that token.
 */

/** @returns {(Seat & { seen: number })[]} The latest first. `seen` is when it was last in use. */
const seats = () => recall("seats", []);

/** @param {unknown} token */
export const seatWith = (token) => seats().find((seat) => seat.token === token);

/** The seats to go back to. This tab's own comes first, so that it never takes another tab's. */
export function heldSeats() {
  const own = recall("token", "", "sessionStorage");
  const held = seats().filter(({ vacant }) => !vacant);
  return held.sort((a, b) => Number(b.token === own) - Number(a.token === own));
}

/** @param {number} seen */
const isRecent = (seen) => Date.now() - seen < RECENT_MS;

/** The code of a room in which this browser still has a seat, or "". */
export const recentRoom = () =>
  heldSeats().find(({ solo, seen }) => !solo && isRecent(seen))?.room ?? "";

/** @param {string} room */
const vacantSeat = (room) => seats().find((seat) => seat.vacant && seat.room === room);

/** @param {string} room */
export const vacantToken = (room) => (vacantSeat(room)?.barred ? null : vacantSeat(room)?.token);

/** @param {string} room Gives the reason for which it will never take this browser's token. */
export const barredFrom = (room) => vacantSeat(room)?.barred;

/** @param {Seat} seat A watcher's has no token, and is not kept. */
export function keepSeat(seat) {
  if (!seat.token) return;
  const others = seats().filter(({ token }) => token !== seat.token);
  if (others.length >= SEATS_KEPT) {
    // Each visit to solo play takes a seat, and those must not push out one among friends.
    const spare = others.map(({ solo, vacant, seen }) => solo || vacant || !isRecent(seen));
    others.splice(spare.lastIndexOf(true), 1); // or else the oldest
  }
  remember("seats", [{ ...seat, seen: Date.now() }, ...others]);
  remember("token", seat.token, "sessionStorage");
}

/** @type {(seat: { room: string, token: string? }, barred?: string) => void} */
export const vacateSeat = ({ room, token }, barred) =>
  keepSeat({ room, token, vacant: true, barred });

/**
 * A room forgets a match that is played out as soon as the host chooses other rounds.
 * @type {(room: Room, match: Match?) => void}
 */
export const keepPodium = (room, match) => remember("podium", { race: raceKey(room), match });

/** @type {(room: Room) => Match?} The kept one, unless the room has raced unseen since. */
export function keptPodium(room) {
  const { race, match } = recall("podium", { race: "", match: null });
  return race === raceKey(room) ? match : null;
}

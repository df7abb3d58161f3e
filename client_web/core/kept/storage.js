// What the browser remembers. Where storage is blocked, it lasts as long as the page.

/** @import { Saved } from "../net/client.js" */
/** @import { Match, Room } from "../net/protocol.js" */

const PREFIX = "tilerace:";
const PASSING_SEATS = 20;
const LASTING_SEATS = 100;
const PODIUMS_KEPT = 5;
const NEWS_KEPT = 200;
const RECENT_MS = 24 * 3600_000; // as long as the server keeps a room that does not last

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
  shuffle: "full",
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

/**
 * A try at a day of a league is stored beside its racer's seat, whose token it shares.
 * @type {(token: unknown, day?: string) => Seat | undefined}
 */
export const seatWith = (token, day) =>
  seats().find((seat) => seat.token === token && seat.day === day);

/** The seats to go back to. This tab's own comes first, so that it never takes another tab's. */
export function heldSeats() {
  const own = recall("token", "", "sessionStorage");
  const held = seats().filter(({ vacant, day }) => !vacant && !day);
  return held.sort((a, b) => Number(b.token === own) - Number(a.token === own));
}

/** @param {number} seen */
const isRecent = (seen) => Date.now() - seen < RECENT_MS;

/** @param {Seat} seat One that was stored before rooms lasted tells only whether it had company. */
const lasts = ({ lasting, company }) => Boolean(lasting ?? company);

/** One seat in each room that is worth going back to, in the order of `heldSeats`. */
export const ownRooms = () =>
  heldSeats()
    .filter((seat) => lasts(seat) || (!seat.solo && isRecent(seat.seen)))
    .filter((seat, at, all) => all.findIndex(({ room }) => room === seat.room) === at);

/** @param {string} room */
export const vacantSeat = (room) => seats().find((seat) => seat.vacant && seat.room === room);

/** @param {string} room */
export const vacantToken = (room) => (vacantSeat(room)?.barred ? null : vacantSeat(room)?.token);

/** @param {string} room Gives the reason for which it will never take this browser's token. */
export const barredFrom = (room) => vacantSeat(room)?.barred;

/**
 * A member's token is the only key to their place in a room, so lasting seats have a bound of their
 * own, and neither solo play nor passing visits push one out.
 * @param {Seat} saved A watcher's has no token, and is not kept.
 */
export function keepSeat(saved) {
  if (!saved.token) return;
  // It goes on lasting through a removal, which may be undone.
  const seat = { ...saved, lasting: seatWith(saved.token, saved.day)?.lasting || saved.lasting };
  const others = seats().filter(({ token, day }) => token !== seat.token || day !== seat.day);
  const alike = others.filter((other) => lasts(other) === lasts(seat));
  const spare = alike.filter(({ solo, vacant, seen }) => solo || vacant || !isRecent(seen));
  const full = alike.length >= (lasts(seat) ? LASTING_SEATS : PASSING_SEATS);
  const dropped = full && (spare.at(-1) ?? alike.at(-1));
  const rest = others.filter((other) => other !== dropped);
  remember("seats", [{ ...seat, seen: Date.now() }, ...rest]);
  remember("token", seat.token, "sessionStorage");
}

/** @type {(seat: { room: string, token: string? }, barred?: string) => void} */
export function vacateSeat({ room, token }, barred) {
  const held = seatWith(token);
  keepSeat({ room, token, vacant: true, barred, lasting: held && lasts(held) });
}

/** @returns {{ race: string, match: Match? }[]} One for each room, the latest first. */
const podiums = () => [recall("podium", [])].flat(); // earlier releases stored one, not in a list

/**
 * A room forgets a match that is played out as soon as the host chooses other rounds.
 * @type {(room: Room, match: Match?) => void}
 */
export function keepPodium(room, match) {
  const others = podiums().filter(({ race }) => !race.startsWith(room.room));
  remember("podium", [{ race: raceKey(room), match }, ...others].slice(0, PODIUMS_KEPT));
}

/** @type {(room: Room) => Match?} The kept one, unless the room has raced unseen since. */
export const keptPodium = (room) =>
  podiums().find(({ race }) => race === raceKey(room))?.match ?? null;

/** @returns {string[]} The names of the latest news that is shown only once. */
const told = () => recall("told", []);

/** @param {string} news */
export const wasTold = (news) => told().includes(news);

/** @param {string} news */
export const markTold = (news) => remember("told", [news, ...told()].slice(0, NEWS_KEPT));

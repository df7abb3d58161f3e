// The offer of a seat in a room, and what the server last said of that room.

/** @import { Refusal } from "../net/protocol.js" */

import { refusal } from "../../words/words.js";
import { barredFrom, vacantSeat, vacantToken, vacateSeat } from "../kept/storage.js";

/** The longest wait for an answer, and the pause between two. */
export const LOOK_UP_MS = 3000;

/** A token that opens nothing counts as a wrong code, so a removed one is tried only this often. */
const APPEAL_MS = 30_000;

/** @type {Record<number, string>} */
const FAILURES = { 404: "no_such_room", 429: "rate_limited" };

/**
 * @typedef {object} Found
 * @property {boolean} full
 * @property {boolean} locked
 * @property {string} size
 * @property {string?} title
 * @property {{ size: string }?} league
 * @property {number?} host
 * @property {number?} [seat] The one that the token opens. This and the next two need a token.
 * @property {string[]} [tried] The days of the league that it has begun.
 * @property {string[]} [trying] Those of them that are still running.
 * @property {{ seat: number, name: string, bot: boolean }[]} seats
 */

/**
 * What the server says of a room to one who is not in it.
 * @type {(code: string, token?: string?) => Promise<{ found: Found?, failure: Refusal? }>}
 */
export async function lookUpRoom(code, token) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), LOOK_UP_MS);
  const request = { signal: patience.signal, headers: proofOf(token) };
  const response = await fetch(`api/rooms/${code}`, request).catch(() => null);
  const found = response?.ok ? await response.json().catch(() => null) : null;
  clearTimeout(timer);
  const reason = response?.headers.get("Tilerace-Reason") ?? undefined;
  const failure = found ? null : refusal(FAILURES[response?.status ?? 0] ?? "no_answer", reason);
  return { found, failure };
}

/** @type {(token?: string?) => [string, string][]} The headers that show a seat's token. */
export const proofOf = (token) => (token ? [["Tilerace-Token", token]] : []);

export class Invitation {
  /** @type {Found?} */
  found = null;
  /** @type {Refusal?} Why the latest look-up found nothing. */
  failure = null;
  /** Whether the room has refused this browser a seat, for being full or locked. */
  turnedAway = false;
  #appealedAt = -Infinity;

  /** @param {string} code */
  constructor(code) {
    this.code = code;
  }

  get known() {
    return Boolean(this.found ?? this.failure);
  }

  /** Why the server would refuse this browser a seat, or null. */
  get closed() {
    if (barredFrom(this.code) === "kicked") return refusal("kicked");
    // A token may still have its seat, which neither a lock nor a full room takes away.
    if (vacantToken(this.code) && !this.turnedAway) return null;
    if (this.found?.locked) return refusal("room_full", "locked");
    return this.found?.full ? refusal("room_full") : null;
  }

  /** What to say in place of "You are invited", or null. */
  get obstacle() {
    const lost = barredFrom(this.code) === "handed_over";
    return this.closed ?? this.failure ?? (lost ? refusal("bad_token", "handed_over") : null);
  }

  /** It also finds out whether this browser's removal has been undone. */
  async lookUp() {
    const due = Date.now() - this.#appealedAt >= APPEAL_MS;
    const removed = due && barredFrom(this.code) === "kicked" ? vacantSeat(this.code) : undefined;
    if (removed) this.#appealedAt = Date.now();
    const { found, failure } = await lookUpRoom(this.code, removed?.token);
    if (removed && typeof found?.seat === "number") vacateSeat(removed);
    this.found = found ?? this.found;
    this.failure = failure;
  }
}

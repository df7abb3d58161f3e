// The offer of a seat in a room, and what the server last said of that room.

/** @import { Refusal } from "../net/protocol.js" */

import { refusal } from "../../words/words.js";
import { barredFrom, vacantToken } from "../kept/storage.js";

/** The longest wait for an answer, and the pause between two. */
export const LOOK_UP_MS = 3000;

/** @type {Record<number, string>} */
const FAILURES = { 404: "no_such_room", 429: "rate_limited" };

/**
 * @typedef {object} Found
 * @property {boolean} full
 * @property {boolean} locked
 * @property {string} size
 * @property {number?} host
 * @property {{ seat: number, name: string, bot: boolean }[]} seats
 */

export class Invitation {
  /** @type {Found?} */
  found = null;
  /** @type {Refusal?} Why the latest look-up found nothing. */
  failure = null;
  /** Whether the room has refused this browser a seat, for being full or locked. */
  turnedAway = false;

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

  async lookUp() {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), LOOK_UP_MS);
    const response = await fetch(`api/rooms/${this.code}`, { signal: patience.signal }).catch(
      () => null,
    );
    const found = response?.ok ? await response.json().catch(() => null) : null;
    clearTimeout(timer);
    const reason = response?.headers.get("Tilerace-Reason") ?? undefined;
    this.found = found ?? this.found;
    this.failure = found ? null : refusal(FAILURES[response?.status ?? 0] ?? "no_answer", reason);
  }
}

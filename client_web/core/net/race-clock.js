// When a race starts and must end, on the clock of `performance.now()`.

/** @import { Client } from "./client.js" */
/** @import { Room } from "./protocol.js" */

/** The most lag that the server makes up for, by sending a racer the board that much sooner. */
export const HEAD_START_MS = 500;

const WARNING_MS = 30_000; // before the time limit, or a third of a short one

export class RaceClock {
  /** @type {number?} The round trip in ms, once the server has measured it. */
  lag = null;
  /** When news of the server's zero gets here. */
  #heardZero = 0;
  #client;

  /** @param {Pick<Client, "room" | "me" | "run" | "online" | "waiting">} client */
  constructor(client) {
    this.#client = client;
  }

  /** @type {(room: Room, newPhase: boolean) => void} */
  hearRoom({ starts_in_ms, elapsed_ms }, newPhase) {
    const zero = performance.now() + (starts_in_ms ?? -(elapsed_ms ?? 0));
    // A message is delayed on its way and never early, so the earliest estimate is the best.
    this.#heardZero = newPhase ? zero : Math.min(zero, this.#heardZero);
  }

  /** The racer's board has come, so their own race has begun. */
  hearBoard() {
    this.#heardZero = Math.min(this.#heardZero, performance.now() + this.#ownLag - this.#wait);
  }

  /**
   * When the race starts or started. A racer's zero is a round trip before a watcher's, so that the
   * clock shows the time that a solve would be given.
   */
  get zero() {
    return this.#heardZero - this.#ownLag;
  }

  /** The ms until the countdown ends, which for a racer is when the board comes. */
  get startsIn() {
    return this.zero + this.#wait + this.uncoveredLag - performance.now();
  }

  /** The ms of a racer's lag that the early board does not make up for. */
  get uncoveredLag() {
    return Math.max(this.#ownLag - HEAD_START_MS, 0);
  }

  /** The whole ms since the racer's own start, as this page times it. It stops at their solve. */
  get ownTime() {
    const { run } = this.#client;
    const now = (run && !run.board.distance && run.movedAt) || performance.now();
    return Math.max(Math.floor(now - this.zero - this.#wait), 0);
  }

  /** The ms to show: the server's once it has them, and never more than the time limit allows. */
  get elapsed() {
    const { room, me } = this.#client;
    if (room?.phase !== "racing") return me?.own_ms ?? room?.elapsed_ms ?? 0;
    const allowed = room.settings.time_limit_s * 1000 - this.#wait;
    return me?.own_ms ?? Math.min(this.ownTime, allowed);
  }

  /** The ms until the race is stopped, once that is near enough to warn of. Else null. */
  get timeLeft() {
    const { room, online } = this.#client;
    if (room?.phase !== "racing") return null;
    const limit = room.settings.time_limit_s * 1000;
    // The wait for absent racers may be called off, which only a client that is online hears of.
    const early = room.end_reason === "finish_window" || (online && room.end_reason === "absence");
    const deadline = early ? Number(room.elapsed_ms) + Number(room.ends_in_ms) : limit;
    const left = Math.max(deadline - (performance.now() - this.zero), 0);
    return early || left <= Math.min(WARNING_MS, limit / 3) ? left : null;
  }

  /** How long after zero an even start lets the racer begin. */
  get #wait() {
    return this.#client.me?.wait_ms ?? 0;
  }

  get #ownLag() {
    const { room, me, run, waiting } = this.#client;
    const racer = room?.phase === "racing" ? run || waiting : me && !me.sit_out;
    return racer ? (this.lag ?? 0) : 0;
  }
}

// A recorded racer, at any moment of the race: a ghost, or anyone in a replay.

/** @import { Ghost } from "../net/protocol.js" */
/** @import { Outcome, RaceRecord, Recording } from "../net/records.js" */
/** @import { Contender } from "../net/room-view.js" */

import { Board } from "./board.js";
import { withOwnSeats } from "./racers.js";

/** A day of a league may have a record for each of its many ghosts. */
const RECORDS_AT_ONCE = 4;

export class Playback {
  /**
   * Null if its record is gone. Without it, the racer waits and then jumps to the outcome.
   * @type {Recording | null | undefined}
   */
  recording;
  #steps = 0;
  #board;

  /**
   * @param {string} start The board.
   * @param {Outcome & { ghost?: boolean }} outcome
   * @param {Pick<Ghost, "record" | "seat">} source Where the moves are.
   */
  constructor(start, outcome, source) {
    this.#board = new Board(start);
    this.outcome = outcome;
    this.source = source;
  }

  /**
   * @param {number} ms
   * @param {boolean} over Whether the race is, so that the outcome stands.
   * @returns {Contender}
   */
  at(ms, over) {
    const { outcome } = this;
    const { seat, name, bot, ghost = false, slides = null, helped } = outcome;
    const finished = outcome.time_ms !== null && (over || outcome.time_ms <= ms);
    const wait_ms = outcome.wait_ms ?? 0;
    const settled = finished || over;
    this.#seek(settled ? Infinity : ms);
    const { width, height } = this.#board;
    const board = finished && !this.recording ? Board.solved(`${width}x${height}`) : this.#board;
    return {
      ...{ key: `${ghost ? "ghost" : "recorded"} ${seat}`, seat, name, bot, ghost, slides, board },
      ...{ own: false, connected: true, left: false, helped: finished && helped },
      dnf_reason: over ? outcome.dnf_reason : null,
      status: finished ? "finished" : over ? "dnf" : ms < wait_ms ? "waiting" : "racing",
      place: finished ? outcome.place : null,
      time_ms: finished ? outcome.time_ms : null,
      own_ms: finished ? Number(outcome.time_ms) - wait_ms : null,
      steps: settled ? outcome.steps : this.#steps,
      distance: (over ? outcome.distance : null) ?? board.distance,
    };
  }

  /** @param {number} ms */
  #seek(ms) {
    const { moves = "", times_ms = [] } = this.recording ?? {};
    while (times_ms[this.#steps] <= ms) this.#board.move(moves[this.#steps++]);
    while (times_ms[this.#steps - 1] > ms) this.#board.undo(moves[--this.#steps]);
  }
}

/** @type {(start: string, ghosts: Outcome[]) => Playback[]} */
export const ghostsOn = (start, ghosts) =>
  withOwnSeats(ghosts).map(
    (ghost, at) => new Playback(start, { ...ghost, ghost: true }, ghosts[at]),
  );

/**
 * Gives the playbacks their moves, as their records come. A ghost's wait may not be its record's.
 * @param {Playback[]} playbacks
 * @param {(id: string) => RaceRecord | string} recordOf Asks for a record, or says why it is absent.
 * @returns {boolean} Whether any record is still loading.
 */
export function findMoves(playbacks, recordOf) {
  const awaited = new Map();
  for (const playback of playbacks.filter(({ recording }) => recording === undefined)) {
    const { source, outcome } = playback;
    const record = source.record ? recordOf(source.record) : "noRecord";
    if (record === "noRecord") playback.recording = null;
    else if (typeof record === "string") awaited.set(source.record, record);
    else {
      const racer = record.racers.find(({ seat }) => seat === source.seat);
      const early = (racer?.wait_ms ?? 0) - (outcome.wait_ms ?? 0);
      const times_ms = racer?.times_ms.map((ms) => ms - early) ?? [];
      playback.recording = racer ? { moves: racer.moves, times_ms } : null;
    }
    if (awaited.size === RECORDS_AT_ONCE) break;
  }
  return [...awaited.values()].includes("loading");
}

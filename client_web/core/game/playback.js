// A recorded racer, at any moment of the race: a ghost, or anyone in a replay.

/** @import { Outcome, RaceRecord, Recording } from "../net/records.js" */
/** @import { Contender } from "../net/room-view.js" */

import { Board } from "./board.js";

export class Playback {
  /** @type {Recording | undefined} Without it, the racer waits and then jumps to the outcome. */
  recording;
  #steps = 0;
  #board;

  /**
   * @param {string} start The board.
   * @param {Outcome & { ghost?: boolean }} outcome
   */
  constructor(start, outcome) {
    this.#board = new Board(start);
    this.outcome = outcome;
  }

  /**
   * @param {number} ms
   * @param {boolean} over Whether the race is, so that the outcome stands.
   * @returns {Contender}
   */
  at(ms, over) {
    const { outcome } = this;
    const { seat, name, bot, ghost = false, slides = null, helped, dnf_reason } = outcome;
    const finished = outcome.time_ms !== null && (over || outcome.time_ms <= ms);
    const wait_ms = outcome.wait_ms ?? 0;
    const settled = finished || over;
    this.#seek(settled ? Infinity : ms);
    const { width, height } = this.#board;
    const board = finished && !this.recording ? Board.solved(`${width}x${height}`) : this.#board;
    return {
      ...{ key: `${ghost ? "ghost" : "recorded"} ${seat}`, seat, name, bot, ghost, slides, board },
      ...{ own: false, connected: true, left: false, helped: finished && helped, dnf_reason },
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

/**
 * Gives each playback its moves, if the record is here. A ghost's wait may not be the record's.
 * @type {(playbacks: Playback[], record: RaceRecord | string | null) => Playback[]}
 */
export function withMoves(playbacks, record) {
  const racers = record && typeof record === "object" ? record.racers : [];
  for (const playback of playbacks.filter(({ recording }) => !recording)) {
    const racer = racers.find(({ seat }) => seat === playback.outcome.seat);
    const early = (racer?.wait_ms ?? 0) - (playback.outcome.wait_ms ?? 0);
    playback.recording = racer && { ...racer, times_ms: racer.times_ms.map((ms) => ms - early) };
  }
  return playbacks;
}

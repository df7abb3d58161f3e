// A recorded racer, at any moment of the race.

/** @import { RaceRecord, Result } from "../net/protocol.js" */
/** @import { Contender } from "../net/contenders.js" */

import { Board } from "../game/board.js";

/**
 * Plain letters in the counted notation: RRU becomes R2U.
 * @param {string} moves
 */
export const counted = (moves) => moves.replace(/(.)\1+/g, (run, letter) => letter + run.length);

/** @param {RaceRecord} record */
export const playbacks = ({ board, racers }, ghost = false) =>
  racers.map((result) => new Playback(board, result, ghost));

export class Playback {
  steps = 0;

  /**
   * @param {string} start
   * @param {Result} result
   * @param {boolean} ghost
   */
  constructor(start, result, ghost) {
    this.ghost = ghost;
    this.board = new Board(start);
    this.result = result;
    this.slides = counted(result.moves).replace(/\d/g, "").length;
  }

  /**
   * @param {number} ms
   * @param {boolean} over Whether those who have not finished by then are out.
   * @returns {Contender}
   */
  at(ms, over) {
    const { moves, times_ms, seat, name, bot, place, time_ms } = this.result;
    while (times_ms[this.steps] <= ms) this.board.move(moves[this.steps++]);
    while (times_ms[this.steps - 1] > ms) this.board.undo(moves[--this.steps]);
    const finished = !this.board.distance;
    return {
      ...{ key: `recorded ${seat}`, seat, name, bot, board: this.board, steps: this.steps },
      ...{ own: false, connected: true, left: false, slides: this.slides },
      ...{ ghost: this.ghost, distance: this.board.distance },
      status: finished ? "finished" : over ? "dnf" : "racing",
      place: finished ? place : null,
      time_ms: finished ? time_ms : null,
    };
  }
}

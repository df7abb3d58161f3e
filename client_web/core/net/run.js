// The racer's own moves in one race. They show at once, and the server may correct them.

/** @import { Move } from "./protocol.js" */

import { Board } from "../game/board.js";

const UNKNOWN = "?"; // a step that was made on another device
const LETTERS_PER_MESSAGE = 500;

/**
 * @typedef {{ race: number, start: string, letters: string, board: string, late?: boolean,
 *   solvedAt?: number, solve?: { time_ms: number, steps: number }, helped?: boolean }} SavedRun
 */

export class Run {
  /** @type {number?} When a tile was last moved here, on the clock of `performance.now()`. */
  movedAt = null;
  #sent = 0;

  /** @param {SavedRun} saved */
  constructor({ race, start, letters, board, late = false, solvedAt, solve, helped = false }) {
    /** Whether the board was solved here, but the race ended before the server knew. */
    this.late = late;
    /** When the board was solved here, by `Date.now()`, which goes on through a reload or a sleep. */
    this.solvedAt = solvedAt;
    if (solvedAt) this.movedAt = performance.now() - (Date.now() - solvedAt);
    /** That solve as the page timed it, which the server may hear of much later. */
    this.solve = solve;
    /** Whether a hint was shown. The server is told so with the solve. */
    this.helped = helped;
    this.race = race;
    this.start = start;
    this.letters = letters;
    this.board = new Board(board);
  }

  /** @returns {SavedRun} */
  get saved() {
    const { race, start, letters, board, late, solvedAt, solve, helped } = this;
    return { race, start, letters, board: `${board}`, late, solvedAt, solve, helped };
  }

  /**
   * Plays letters until one is illegal or solves the board.
   * @param {string} letters
   * @returns {boolean} Whether any tile moved.
   */
  play(letters) {
    const before = this.letters.length;
    for (const letter of letters) {
      if (!this.board.distance || !this.board.move(letter)) break;
      this.letters += letter;
      this.movedAt = performance.now();
      if (!this.board.distance) this.solvedAt = Date.now();
    }
    return this.letters.length > before;
  }

  /**
   * Keeps the later letters if the earlier ones lead to the server's board, and adopts it if not.
   * @type {(steps: number, board: string) => void}
   */
  reconcile(steps, board) {
    const earlier = new Board(`${this.board}`);
    const agrees = steps <= this.letters.length && earlier.undo(this.letters.slice(steps));
    if (!agrees || `${earlier}` !== board) this.adopt(steps, board);
  }

  /**
   * Ends the run unfinished, on the server's board.
   * @type {(steps: number, board: string) => void}
   */
  stop(steps, board) {
    this.late ||= !this.board.distance;
    this.adopt(steps, board);
  }

  /**
   * Takes the server's board in place of this one.
   * @type {(steps: number, board: string) => void}
   */
  adopt(steps, board) {
    this.letters = UNKNOWN.repeat(steps);
    this.board = new Board(board);
    this.solvedAt = undefined;
    this.#sent = steps;
  }

  /**
   * The messages that are still to be sent.
   * @param {number} [from] The step to go back to, if some must be sent again.
   * @returns {Generator<Move>}
   */
  *unsent(from = this.#sent) {
    this.#sent = Math.max(from, this.letters.lastIndexOf(UNKNOWN) + 1);
    while (this.#sent < this.letters.length) {
      const at = this.#sent;
      const moves = this.letters.slice(at, at + LETTERS_PER_MESSAGE);
      this.#sent += moves.length;
      // After an outage, the server places those who solved during it by this.
      const solvedAt = this.#sent === this.letters.length && this.solvedAt;
      const ago_ms = solvedAt ? Math.max(Date.now() - solvedAt, 0) : undefined;
      const helped = (solvedAt && this.helped) || undefined;
      yield { type: "move", race: this.race, at, moves, ago_ms, helped };
    }
  }
}

// The help that one board is getting: a hint, or the rest being solved.

/** @import { Client } from "../core/net/client.js" */
/** @import { Run } from "../core/net/run.js" */
/** @import { Stage } from "./solver.js" */

import { move } from "../core/app/racing.js";
import { Board } from "../core/game/board.js";
import { isEased } from "../core/kept/solves.js";
import { keepSeat } from "../core/kept/storage.js";
import { redraw } from "../core/state.js";
import { nextStage, shortcut } from "./solver.js";

/** Divided by the board's cells, it gives a step's time: slow enough to follow on a small board. */
const PACE_MS = 3600;

/**
 * The run that may have help. In a race with people, bots or ghosts, the host must allow it.
 * @param {Client} client
 */
export function helpableRun({ room, alone, ghosts, run, me, offClock }) {
  const allowed = me?.status === "racing" && (room?.hints || (alone && !ghosts.length));
  const helpable = offClock ?? (allowed ? run : null);
  return helpable?.board.distance ? helpable : null;
}

export class Help {
  /** @type {"" | "hint" | "solve"} */
  mode = "";
  #guide = new Guide();
  #timer = 0;
  #client;

  /**
   * @param {Client} client
   * @param {Run} run
   */
  constructor(client, run) {
    this.#client = client;
    this.run = run;
  }

  /** What to show now. One hint follows another, until they are turned off. */
  hint() {
    return this.mode ? this.#guide.hint(this.run.board) : null;
  }

  /** @param {"hint" | "solve"} mode It is turned off if it is on. */
  toggle(mode) {
    this.mode = this.mode === mode ? "" : mode;
    this.#guide = new Guide(isEased(this.#client.room?.shuffle));
    this.run.helped = true;
    keepSeat(this.#client.saved);
    this.#stepLater();
    redraw();
  }

  close() {
    clearTimeout(this.#timer);
  }

  #stepLater() {
    const { board, letters } = this.run;
    clearTimeout(this.#timer);
    if (this.mode !== "solve") return;
    this.#timer = setTimeout(() => this.#step(letters), PACE_MS / board.tiles.length);
  }

  /** @param {string} letters The run's after the last step. Any more are the racer taking over. */
  #step(letters) {
    const hint = this.run.letters === letters && this.hint();
    if (hint) move(this.#client, hint.moves[0]);
    else this.mode = "";
    this.#stepLater();
    redraw();
  }
}

/** @typedef {{ tile: number, letter: string }} Tap One tap on this tile makes a whole slide. */
/** @typedef {Stage & { taps: Tap[] }} Hint Its moves and taps are those that are still to come. */

export class Guide {
  /** @type {Stage?} */
  #stage = null;
  /** @type {string[]} The board before each of the stage's moves. */
  #path = [];
  #direct;

  /** @param {boolean} direct Whether to take the shortest way, where the goal is near. */
  constructor(direct = false) {
    this.#direct = direct;
  }

  /**
   * Whoever ends the stage, or strays from it, gets a new one, from where they are.
   * @param {Board} board
   * @returns {Hint?} Null once the board is solved.
   */
  hint(board) {
    if (!this.#path.includes(`${board}`)) this.#plan(board);
    const moves = this.#stage?.moves.slice(this.#path.indexOf(`${board}`));
    return this.#stage && moves ? { ...this.#stage, moves, taps: tapsFor(board, moves) } : null;
  }

  /** @param {Board} start */
  #plan(start) {
    const board = new Board(`${start}`);
    this.#stage = (this.#direct && shortcut(board)) || nextStage(board);
    this.#path = [];
    for (const letter of this.#stage?.moves ?? "") {
      this.#path.push(`${board}`);
      board.move(letter);
    }
  }
}

/** @type {(start: Board, moves: string) => Tap[]} */
function tapsFor(start, moves) {
  const board = new Board(`${start}`);
  return (moves.match(/(.)\1*/g) ?? []).map((slide) => {
    const before = [...board.tiles];
    board.play(slide);
    return { tile: before[board.blank], letter: slide[0] };
  });
}

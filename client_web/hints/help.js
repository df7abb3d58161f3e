// The help that one solo board is getting: a hint, or the rest being solved.

/** @import { Client } from "../net/client.js" */
/** @import { Run } from "../net/run.js" */

import { move } from "../app/actions.js";
import { redraw, state } from "../state.js";
import { keepSeat } from "../storage.js";
import { Guide } from "./guide.js";

/** Divided by the board's cells, it gives a step's time: slow enough to follow on a small board. */
const PACE_MS = 3600;

/** @type {WeakMap<Run, Help>} */
const helps = new WeakMap();

/**
 * There is none in a race with others, whether they are people, bots or ghosts.
 * @param {Client?} client
 */
export function helpFor(client) {
  const run = client?.alone && !client.ghosts.length ? client.run : null;
  if (!run?.board.distance || client?.me?.status !== "racing") return null;
  const help = helps.get(run) ?? new Help(client, run);
  helps.set(run, help);
  return help;
}

export class Help {
  /** @type {"" | "hint" | "solve"} */
  mode = "";
  #guide = new Guide();
  #timer = 0;
  #client;
  #run;

  /**
   * @param {Client} client
   * @param {Run} run
   */
  constructor(client, run) {
    this.#client = client;
    this.#run = run;
  }

  get given() {
    return this.#run.helped;
  }

  /** What to show now. A hint lasts until its purpose is met, so that the racer tries the next. */
  hint() {
    const hint = this.mode ? this.#guide.hint(this.#run.board) : null;
    if (!hint && this.mode === "hint") this.mode = "";
    return hint;
  }

  /** @param {"hint" | "solve"} mode It is turned off if it is on. */
  toggle(mode) {
    this.mode = this.mode === mode ? "" : mode;
    this.#guide = new Guide();
    this.#run.helped = true;
    keepSeat(this.#client.saved);
    this.#stepLater();
    redraw();
  }

  #stepLater() {
    const { board, letters } = this.#run;
    clearTimeout(this.#timer);
    if (this.mode !== "solve") return;
    this.#timer = setTimeout(() => this.#step(letters), PACE_MS / board.tiles.length);
  }

  /** @param {string} letters The run's after the last step. Any more are the racer taking over. */
  #step(letters) {
    const hint = helpFor(state.client) === this && this.#run.letters === letters && this.hint();
    if (hint) {
      move(hint.moves[0]);
      if (hint.moves.length === 1) this.#guide = new Guide();
    } else this.mode = "";
    this.#stepLater();
    redraw();
  }
}

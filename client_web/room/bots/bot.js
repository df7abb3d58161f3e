// A bot: a client of its own, in a seat of its own, that races whenever its room does.

/** @import { Join, Refusal, Resume } from "../../core/net/protocol.js" */
/** @import { Run } from "../../core/net/run.js" */

import { Board, OPPOSITE } from "../../core/game/board.js";
import { Client } from "../../core/net/client.js";
import { stages } from "../../solo/solver.js";

/** Moves that a late timer missed are made up for, but not those of a page that was asleep. */
const CATCH_UP_MS = 1500;
/** Each speed's steps a second, pauses included. */
export const SPEEDS = { beginner: 1.2, regular: 2.5, expert: 6 };

const SLIPS = 0.03; // of steps
const LOOKING = 0.25; // the share of a stage's time that goes on finding its tile
const FORM = 0.15; // how much quicker or slower a whole race may be
const OPENING_STEPS = 4; // at most, made at random so that no two bots play the same solution

export class Bot {
  /** @type {{ run: Run, letters: string, moves: ReturnType<typeof rhythm> }?} */
  #plan = null;
  /** @type {{ at: number, letter: string }?} */
  #next = null;
  #timer = 0;
  #readying = false;
  #speed;

  /**
   * @param {string} url The page's.
   * @param {Join | Resume} entry
   * @param {Speed} speed
   * @param {(why: Refusal | number) => void} ended By a refusal to enter, or by a close code.
   */
  constructor(url, entry, speed, ended) {
    this.#speed = speed;
    const ignore = () => {};
    const listener = { entered: ignore, unsaved: ignore, refused: ignore, ended };
    this.client = new Client(url, entry, {}, { ...listener, changed: () => this.act() });
  }

  /** Does whatever is due. It may be called at any time, and as often as one likes. */
  act() {
    const { online, underway, me, run } = this.client;
    clearTimeout(this.#timer);
    if (!online) return;
    if (!underway && me && !me.ready) this.#getReady();
    if (me?.status === "racing" && run?.board.distance) this.#play(run);
  }

  async #getReady() {
    if (this.#readying) return;
    this.#readying = true;
    await this.client.ask({ type: "ready", ready: true });
    this.#readying = false;
  }

  /** @param {Run} run */
  #play(run) {
    const now = performance.now();
    // The letters differ from the plan's if the server has corrected the board.
    if (this.#plan?.run !== run || this.#plan.letters !== run.letters) {
      this.#plan = { run, letters: run.letters, moves: rhythm(run.board, this.#speed) };
      this.#schedule(now);
    }
    while (this.#next && this.#next.at <= now) {
      this.client.move(this.#next.letter);
      this.#schedule(Math.max(this.#next.at, now - CATCH_UP_MS));
    }
    this.#plan.letters = run.letters;
    if (this.#next) this.#timer = setTimeout(() => this.act(), this.#next.at - now);
  }

  /** @param {number} after The time of the move before. */
  #schedule(after) {
    const move = this.#plan?.moves.next().value;
    this.#next = move ? { at: after + move.wait, letter: move.letter } : null;
  }
}

/** @typedef {keyof typeof SPEEDS} Speed */

/**
 * Plays row by row, in bursts, with a slip now and then. Gives each letter with
 * the ms to wait before it.
 * @param {Board} start
 * @param {Speed} speed
 * @param {() => number} [random]
 * @returns {Generator<{ wait: number, letter: string }, void>}
 */
export function* rhythm(start, speed, random = Math.random) {
  const board = new Board(`${start}`);
  const about = (/** @type {number} */ spread) => 1 + spread * (2 * random() - 1);
  const beat = (1000 / SPEEDS[speed]) * about(FORM);
  const step = () => beat * (1 - LOOKING) * about(0.4);

  /** @param {string} last */
  function stray(last) {
    const legal = [..."UDLR"].filter((letter) => board.move(letter) && board.undo(letter));
    const onward = legal.filter((letter) => letter !== OPPOSITE[last]);
    return onward[Math.floor(random() * onward.length)];
  }

  let last = "";
  for (let left = Math.ceil(random() * OPENING_STEPS); left && board.distance; left--) {
    const wait = step() + (last ? 0 : 2 * beat);
    last = stray(last);
    board.move(last);
    yield { wait, letter: last };
  }
  for (const { moves } of stages(board)) {
    let pause = beat * LOOKING * moves.length * about(0.5);
    for (const letter of moves) {
      const slip = random() < SLIPS && stray(last);
      if (slip && slip !== letter) {
        yield { wait: step(), letter: slip };
        yield { wait: 2 * step(), letter: OPPOSITE[slip] };
      }
      yield { wait: pause + step(), letter };
      board.move(letter);
      [last, pause] = [letter, 0];
    }
  }
}

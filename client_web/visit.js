// One stay in one room: what the server has said of it, and the racer's part in it.

/** @import { Incoming, Outgoing, Refusal, Room, Row, Score } from "./protocol.js" */

import { Board } from "./board.js";
import { Line } from "./line.js";
import { Run } from "./run.js";
import { keepSeat, seats } from "./storage.js";

const RETRY_MS = 1000;

/**
 * @typedef {object} Listener
 * @property {() => void} entered
 * @property {(before: Room | null) => void} changed `before` differs from `room` only if it changed.
 * @property {(refusal: Refusal) => void} refused
 * @property {(why: Refusal | number) => void} ended By a refusal to enter, or by a close code.
 */

export class Visit {
  code = "";
  /** @type {number | null} */
  seat = null;
  /** @type {string | null} */
  token = null;
  /** @type {Room | null} */
  room = null;
  /** @type {Map<number, Board>} The stored board of each seat in the race. */
  boards = new Map();
  /** @type {Run | null} */
  run = null;
  /** @type {Score | null} The latest that was asked for. */
  score = null;
  /** When the race starts or started, on the clock of `performance.now()`. */
  zero = 0;
  online = false;
  /** Why the visit is not online: a close code, "unavailable", or "" at first. */
  trouble = "";

  #retry = 0;
  #pings = 0;
  /** @type {Map<number, (refusal: Refusal | null) => void>} */
  #asking = new Map();
  /** @type {Refusal | null} */
  #refusal = null;

  /**
   * @param {Outgoing} entry A `create`, `join` or `resume`.
   * @param {boolean} solo
   * @param {Listener} listener
   */
  constructor(entry, solo, listener) {
    this.entry = entry;
    this.solo = solo;
    this.listener = listener;
    this.line = new Line({
      opened: () => this.line.send(this.entry),
      heard: (message) => this.#hear(message),
      dropped: (code, final) => this.#drop(code, final),
    });
  }

  get me() {
    return this.room?.racers.find(({ seat }) => seat === this.seat);
  }

  get hosting() {
    return this.seat !== null && this.room?.host === this.seat;
  }

  /** Whether this is solo play that nobody has joined. */
  get alone() {
    return this.solo && this.room?.racers.length === 1;
  }

  /**
   * @param {string} letters
   * @returns {boolean} Whether any tile moved.
   */
  move(letters) {
    if (this.me?.status !== "racing" || !this.run?.play(letters)) return false;
    this.#send();
    this.#save();
    return true;
  }

  /**
   * Messages are handled in order, so a pong shows that the one before it is done.
   * @param {Outgoing} message
   * @returns {Promise<Refusal | null>}
   */
  async ask(message) {
    if (!this.online) return offline(message.type);
    const id = ++this.#pings;
    this.line.send(message);
    this.line.send({ type: "ping", id });
    return new Promise((resolve) => this.#asking.set(id, resolve));
  }

  close() {
    clearTimeout(this.#retry);
    this.line.close();
  }

  /** @param {Incoming} message */
  #hear(message) {
    const before = this.room;
    if (message.type === "welcome") {
      ({ room: this.code, seat: this.seat, token: this.token } = message);
      if (this.token) this.entry = { type: "resume", room: this.code, token: this.token };
      this.listener.entered();
    } else if (message.type === "room") this.#take(message);
    else if (message.type === "standings") this.#advance(message.rows);
    else if (message.type === "score") this.score = message;
    else if (message.type === "error") this.#refuse(message);
    else if (message.type === "pong" && message.id) {
      this.#asking.get(message.id)?.(this.#refusal);
      this.#asking.delete(message.id);
      this.#refusal = null;
    }
    this.listener.changed(before);
  }

  /** @param {Room} room */
  #take(room) {
    const zero = performance.now() + (room.starts_in_ms ?? -(room.elapsed_ms ?? 0));
    const same = room.race === this.room?.race && room.phase === this.room.phase;
    // Every message is late, so the earliest estimate is the best.
    this.zero = same ? Math.min(zero, this.zero) : zero;
    this.room = room;
    this.boards = new Map(
      room.racers.flatMap(({ seat, board }) => (board ? [[seat, new Board(board)]] : [])),
    );
    const { me } = this;
    this.run = me?.board && room.board ? this.#runFor(room.race, room.board) : null;
    if (this.run && me?.board) {
      if (me.status === "dnf") this.run.adopt(me.steps, me.board);
      else this.run.reconcile(me.steps, me.board);
      this.run.acknowledged = me.steps;
      if (!this.online) this.run.sent = me.steps;
    }
    this.online = true;
    this.#send();
    this.#save();
  }

  /** @type {(race: number, start: string) => Run} */
  #runFor(race, start) {
    if (this.run?.race === race && this.run.start === start) return this.run;
    const saved = seats().find(({ token }) => token === this.token)?.run;
    const resumable = saved?.race === race && saved.start === start;
    return new Run(resumable ? saved : { race, start, letters: "", board: start });
  }

  /** @param {Row[]} rows */
  #advance(rows) {
    for (const [seat, steps, , moves] of rows) {
      const racer = this.room?.racers.find((each) => each.seat === seat);
      if (!racer || steps <= racer.steps) continue;
      this.boards.get(seat)?.play(moves.slice(racer.steps - steps));
      racer.steps = steps;
      if (this.run && seat === this.seat) this.run.acknowledged = steps;
    }
  }

  /** @param {Refusal} refusal */
  #refuse(refusal) {
    const { run } = this;
    const { code, steps = 0, board } = refusal;
    if (!this.online) {
      if (code !== "unavailable") return this.listener.ended(refusal);
      this.trouble = code;
      // A join may have worked all the same, and only this socket can find that seat again.
      // A resume can go to any node, and another may be better off.
      const { line, entry } = this;
      this.#later(() => (entry.type === "resume" ? line.connect() : line.send(entry)));
    } else if (refusal.request !== "move") {
      if (this.#asking.size) this.#refusal = refusal;
    } else if (run && code === "unavailable") {
      this.listener.refused(refusal);
      this.#later(() => this.#send(run.acknowledged));
    } else if (run && board && refusal.race === run.race) {
      if (code === "out_of_sync") run.reconcile(steps, board);
      else {
        run.adopt(steps, board);
        this.listener.refused(refusal);
      }
      this.#send(steps);
    }
  }

  /** @type {(code: number, final: boolean) => void} */
  #drop(code, final) {
    clearTimeout(this.#retry);
    this.online = false;
    this.trouble = String(code);
    for (const resolve of this.#asking.values()) resolve(offline(null));
    this.#asking.clear();
    this.#refusal = null;
    if (final) this.listener.ended(code);
    else this.listener.changed(this.room);
  }

  /** @param {number} [from] The step to go back to. */
  #send(from) {
    if (!this.run || !this.online) return;
    this.run.sent = from ?? this.run.sent;
    for (const message of this.run.unsent()) this.line.send(message);
  }

  #save() {
    const { code: room, token, solo, run } = this;
    if (token) keepSeat({ room, token, solo, seen: Date.now(), run: run?.saved });
  }

  /** @param {() => void} action */
  #later(action) {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(action, RETRY_MS);
  }
}

/** @type {(request: string | null) => Refusal} */
const offline = (request) => ({ type: "error", code: "offline", request });

// The page's stay in one room: what the server has said of it, and the racer's part in it.

/** @import { Incoming, Outgoing, Refusal, Room, Row, Score } from "./protocol.js" */
/** @import { SavedRun } from "./run.js" */

import { Board } from "../game/board.js";
import { contenders } from "./contenders.js";
import { Run } from "./run.js";
import { SettingsDraft } from "./settings.js";
import { ReconnectingSocket } from "./socket.js";

const RETRY_MS = 1000;
const LINGER_MS = 1800;

/**
 * @typedef {object} Listener
 * @property {() => void} entered
 * @property {(before: Room?) => void} changed `before` is `room` itself unless a new one came.
 * @property {() => void} unsaved There is more in `saved`.
 * @property {(refusal: Refusal) => void} refused A move was.
 * @property {(why: Refusal | number) => void} ended By a refusal to enter, or by a close code.
 */

/** @type {(code: string) => Refusal} One that the page makes itself. */
export const refusal = (code) => ({ type: "error", code, request: null });

export class Client {
  code = "";
  /** @type {number?} */
  seat = null;
  /** @type {string?} */
  token = null;
  /** @type {Room?} */
  room = null;
  /** @type {Map<number, Board>} Each seat's board, as the server has it. */
  boards = new Map();
  /** @type {import("./contenders.js").Ghost[]} */
  ghosts = [];
  /** @type {Run?} */
  run = null;
  /** @type {Score?} */
  score = null;
  draft = new SettingsDraft((settings) => this.ask({ type: "settings", settings }));
  /** When the race starts or started, on the clock of `performance.now()`. */
  zero = 0;
  online = false;
  /** Why the client is not online: a close code, "unavailable", or "" at first. */
  trouble = "";

  #entry;
  #savedRun;
  #listener;
  #socket;
  #starting = false;
  #retry = 0;
  #pings = 0;
  /** @type {{ id: number, type: string, refusal?: Refusal, answer: (refusal: Refusal?) => void }[]} */
  #requests = [];

  /**
   * @param {string} url The page's.
   * @param {Outgoing} entry A `create`, `join` or `resume`.
   * @param {{ solo?: boolean, run?: SavedRun }} saved
   * @param {Listener} listener
   */
  constructor(url, entry, { solo = false, run }, listener) {
    this.solo = solo;
    this.#entry = entry;
    this.#savedRun = run;
    this.#listener = listener;
    this.#socket = new ReconnectingSocket(url, {
      opened: () => this.#socket.send(this.#entry),
      received: (message) => this.#receive(message),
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

  /** Whether a race is counting down or running. */
  get underway() {
    return this.room?.phase === "countdown" || this.room?.phase === "racing";
  }

  /** Whether the racer's board has only just been solved, and so should stay in view. */
  get lingering() {
    return performance.now() - (this.run?.solvedAt ?? -Infinity) < LINGER_MS;
  }

  /** What a reload needs to go on from here. */
  get saved() {
    return { room: this.code, token: this.token, solo: this.solo, run: this.run?.saved };
  }

  contenders() {
    return contenders(this);
  }

  /**
   * @param {string} letters
   * @returns {boolean} Whether any tile moved.
   */
  move(letters) {
    if (this.me?.status !== "racing" || !this.run?.play(letters)) return false;
    this.#sendMoves();
    this.#listener.unsaved();
    return true;
  }

  /**
   * Sends a message, and gives its refusal if it has one. The server answers no success, but it
   * handles messages in order, so the pong to a ping sent after it means that it is done.
   * @param {Outgoing} message
   * @returns {Promise<Refusal?>}
   */
  async ask(message) {
    if (!this.online) return refusal("offline");
    const id = ++this.#pings;
    this.#socket.send(message);
    this.#socket.send({ type: "ping", id });
    return new Promise((answer) => this.#requests.push({ id, type: message.type, answer }));
  }

  /** Starts one race, however often it is called meanwhile, and none on settings that were refused. */
  async start() {
    if (this.#starting) return null;
    this.#starting = true;
    const refused = (await this.draft.holds()) ? await this.ask({ type: "start" }) : null;
    this.#starting = false;
    return refused;
  }

  /** Checks the connection now, as when the device wakes or its network changes. */
  wake() {
    this.#socket.wake();
  }

  leave() {
    this.#socket.send({ type: "leave" });
    this.close();
  }

  /** Hangs up, and keeps the seat. */
  close() {
    this.#socket.close();
    this.#goOffline();
  }

  /** @param {Incoming} message */
  #receive(message) {
    const before = this.room;
    if (message.type === "welcome") {
      ({ room: this.code, seat: this.seat, token: this.token } = message);
      if (this.token) this.#entry = { type: "resume", room: this.code, token: this.token };
      this.#listener.entered();
    } else if (message.type === "room") this.#takeRoom(message);
    else if (message.type === "standings") this.#takeStandings(message.rows);
    else if (message.type === "score") this.score = message;
    else if (message.type === "error") this.#takeRefusal(message);
    else if (message.type === "pong" && message.id === this.#requests[0]?.id) {
      const request = this.#requests.shift();
      request?.answer(request.refusal ?? null);
    }
    this.#listener.changed(before);
  }

  /** @param {Room} room */
  #takeRoom(room) {
    const zero = performance.now() + (room.starts_in_ms ?? -(room.elapsed_ms ?? 0));
    const samePhase = room.race === this.room?.race && room.phase === this.room.phase;
    // A message is delayed on its way and never early, so the earliest estimate is the best.
    this.zero = samePhase ? Math.min(zero, this.zero) : zero;
    if (room.race !== this.room?.race) this.draft.clear();
    if (room.phase === "finished" && !(samePhase && this.online))
      this.#socket.send({ type: "score" });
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
    }
    const resumed = !this.online;
    this.online = true;
    this.#sendMoves(resumed ? me?.steps : undefined);
    this.#listener.unsaved();
  }

  /** @type {(race: number, start: string) => Run} */
  #runFor(race, start) {
    if (this.run?.race === race && this.run.start === start) return this.run;
    const saved = this.#savedRun;
    const resumable = saved?.race === race && saved.start === start;
    return new Run(resumable ? saved : { race, start, letters: "", board: start });
  }

  /** @param {Row[]} rows */
  #takeStandings(rows) {
    for (const [seat, steps, , moves] of rows) {
      const racer = this.room?.racers.find((each) => each.seat === seat);
      if (!racer || steps <= racer.steps) continue;
      this.boards.get(seat)?.play(moves.slice(racer.steps - steps));
      racer.steps = steps;
      if (this.run && seat === this.seat) this.run.acknowledged = steps;
    }
  }

  /** @param {Refusal} refused */
  #takeRefusal(refused) {
    const [request] = this.#requests;
    if (!this.online) this.#entryRefused(refused);
    else if (refused.request === "move") this.#moveRefused(refused);
    else if (request && (refused.request ?? request.type) === request.type)
      request.refusal = refused;
  }

  /** @param {Refusal} refused */
  #entryRefused(refused) {
    if (refused.code !== "unavailable") return this.#listener.ended(refused);
    this.trouble = refused.code;
    // A resume reconnects, since another node may reach the store. A join stays on this socket:
    // it may have taken a seat all the same, and the server knows that seat only by its socket.
    const [socket, entry] = [this.#socket, this.#entry];
    this.#later(() => (entry.type === "resume" ? socket.connect() : socket.send(entry)));
  }

  /** @param {Refusal} refused */
  #moveRefused(refused) {
    const { run } = this;
    const { code, race, steps = 0, board } = refused;
    if (run && code === "unavailable") {
      this.#listener.refused(refused);
      this.#later(() => this.#sendMoves(run.acknowledged));
    } else if (run && board && race === run.race) {
      if (code === "out_of_sync") run.reconcile(steps, board);
      else {
        run.adopt(steps, board);
        this.#listener.refused(refused);
      }
      this.#sendMoves(steps);
    }
  }

  /** @type {(code: number, final: boolean) => void} */
  #drop(code, final) {
    this.trouble = String(code);
    this.#goOffline();
    if (final) this.#listener.ended(code);
    else this.#listener.changed(this.room);
  }

  #goOffline() {
    clearTimeout(this.#retry);
    this.online = false;
    for (const { answer } of this.#requests.splice(0)) answer(refusal("offline"));
  }

  /** @param {number} [from] The step to go back to. */
  #sendMoves(from) {
    if (!this.run || !this.online) return;
    for (const message of this.run.unsent(from)) this.#socket.send(message);
  }

  /** @param {() => void} action */
  #later(action) {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(action, RETRY_MS);
  }
}

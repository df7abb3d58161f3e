// The page's stay in one room: a view of it that a connection keeps up, and the racer's part in it.

/** @import { Entry } from "./connection.js" */
/** @import { ClientMessage, EarlyBoard, League, Refusal, Room, ServerMessage } from "./protocol.js" */
/** @import { SavedRun } from "./run.js" */
/** @import { SavedDraft } from "./settings.js" */

import { Connection } from "./connection.js";
import { HEAD_START_MS, RaceClock } from "./race-clock.js";
import { isNewPhase, RoomView, withEarlyBoard } from "./room-view.js";
import { Run } from "./run.js";
import { SettingsDraft } from "./settings.js";

const LINGER_MS = 1800;
const COUNTDOWN_S = "3"; // for solo play that a friend joins

/**
 * What a room was opened for: solo play, the daily board of a date, a race with a bot of a speed,
 * or a race that starts at once. `tried` is the day of its league that the racer comes back from.
 * @typedef {{ solo?: boolean, daily?: string, duel?: string, atOnce?: boolean, tried?: string }} Purpose
 */

/**
 * `company` is whether other people were in the room, `guest` whether another was its host, and
 * `over` whether the run had ended. `lasting` is whether the seat belongs to a room that is kept,
 * and `firstRace` is the race from which it did. `day` marks a try at that day of the room's league.
 * @typedef {Partial<Record<"solo" | "company" | "guest" | "over" | "lasting", boolean>> &
 *   { title?: string?, firstRace?: number, day?: string, run?: SavedRun, draft?: SavedDraft }} Saved
 */

/**
 * @typedef {object} Listener
 * @property {() => void} entered
 * @property {(before: Room?) => void} changed `before` is `room` itself unless a new one came.
 * @property {() => void} unsaved There is more in `saved`.
 * @property {(refusal: Refusal) => void} refused Of something that nobody waits for, such as a move.
 * @property {(why: Refusal | number) => void} ended By a refusal to enter, or by a close code.
 */

/**
 * Who is in a room and on its table, as text. The running score changes when this does.
 * @type {(room: Room?) => string}
 */
const roster = (room) =>
  JSON.stringify([room?.racers, room?.match?.racers], ["seat", "given", "removed"]);

export class Client extends RoomView {
  /** @type {Run?} */
  run = null;
  /** @type {RaceClock} */
  clock = new RaceClock(this);
  /** @type {Map<string, League>} The weeks of the league that were asked for, by their Mondays. */
  weeks = new Map();

  /** @type {EarlyBoard?} Until the server's own countdown is over. */
  #early = null;
  #savedRun;
  #listener;
  #starting = false;

  /**
   * @param {string} url The page's.
   * @param {Entry} entry
   * @param {Saved & Purpose} saved
   * @param {Listener} listener
   */
  constructor(
    url,
    entry,
    { solo = false, daily, duel, atOnce, tried, firstRace, run, draft },
    listener,
  ) {
    super();
    /** A try at a league's day has a room of its own. This names the group's room, and the day. */
    this.tryOf = entry.type === "try" ? { room: entry.room, day: entry.day } : null;
    this.firstRace = firstRace;
    this.solo = solo;
    this.openedFor = { daily, duel, atOnce, tried };
    this.draft = new SettingsDraft((settings) => this.ask({ type: "settings", settings }), draft);
    this.#savedRun = run;
    this.#listener = listener;
    this.connection = new Connection(url, entry, {
      hurried: () => this.#holdsSolve,
      received: (message, resumed) => this.#receive(message, resumed),
      dropped: () => listener.changed(this.room),
      ended: listener.ended,
    });
  }

  get code() {
    return this.connection.code;
  }

  get online() {
    return this.connection.online;
  }

  /** Whether a start from here would show a board that the creator chose, and nobody has seen. */
  get spendsCreatorsBoard() {
    const { choice, challenge } = this.room?.settings ?? {};
    const seen = challenge && challenge === this.room?.challenge;
    return Boolean(this.standingIn && choice && !seen && !this.draft.value(choice));
  }

  /** Whether the room is this seat's, whoever is its host just now. */
  get owning() {
    return this.seat !== null && this.room?.creator === this.seat;
  }

  /** Whether the room is kept, and this seat is one of its own and no passer-by's. */
  get lasting() {
    const { room, me } = this;
    if (!room || !me || this.tryOf) return false;
    return Boolean(room.settings.league) || (room.kept_days > 1 && (me.member || this.owning));
  }

  /** Whether this is solo play that nobody has joined. */
  get alone() {
    return this.solo && this.room?.racers.length === 1;
  }

  /** Whether the racer has only just moved, so that the board should stay in view. */
  get lingering() {
    return performance.now() - (this.run?.movedAt ?? -Infinity) < LINGER_MS;
  }

  /** Whether the board is solved here, and has no place yet. */
  get #holdsSolve() {
    return Boolean(this.saved.run?.solvedAt) && (!this.room || this.me?.status === "racing");
  }

  /** What a reload needs to go on from here. */
  get saved() {
    const { code: room, connection, solo, run, draft, lasting, firstRace } = this;
    const { token } = connection;
    const company = this.room?.racers.some((each) => each !== this.me && !each.bot && !each.left);
    const standing = this.me && { guest: !this.hosting, over: this.me.status !== "racing" };
    const belonging = { lasting, firstRace, title: this.room?.settings.title };
    const kept = { run: run?.saved ?? this.#savedRun, draft: draft.saved };
    return { room, token, solo, company, ...standing, ...belonging, ...kept, ...this.tryOf };
  }

  /** Everyone in the race just now, with the racer's own unsent moves. */
  contenders() {
    return this.contendersAt(performance.now() - this.clock.zero, this.run);
  }

  /**
   * @param {string} letters
   * @returns {boolean} Whether any tile moved.
   */
  move(letters) {
    const { me, run, clock } = this;
    if (me?.status !== "racing" || !run?.play(letters)) return false;
    if (!run.board.distance) run.solve = { time_ms: clock.ownTime, steps: run.letters.length };
    this.#sendMoves();
    this.#listener.unsaved();
    if (!this.online && this.#holdsSolve) this.connection.wake();
    return true;
  }

  /** @param {ClientMessage} message Gives its refusal, or null once it is done. */
  ask(message) {
    return this.connection.ask(message);
  }

  /**
   * Starts one race, however often it is called meanwhile, and none on settings that were refused.
   * @param {boolean} replacing Whether a race that is running is ended for it.
   */
  async start(replacing = false) {
    if (this.#starting) return null;
    this.#starting = true;
    if (replacing) this.ask({ type: "end" }); // refused, harmlessly, if it is over already
    const refused = (await this.draft.send()) ?? (await this.ask({ type: "start" }));
    this.#starting = false;
    return refused;
  }

  /** Gives up the seat, and hangs up. */
  leave() {
    this.connection.send({ type: "leave" });
    this.connection.close();
  }

  /** @type {(message: ServerMessage, resumed: boolean) => void} */
  #receive(message, resumed) {
    const before = this.room;
    if (message.type === "welcome") {
      this.seat = message.seat;
      this.#listener.entered();
    } else if (message.type === "room") {
      if (resumed || message.phase !== "countdown") this.#early = null;
      const room = withEarlyBoard(message, this.#early);
      this.clock.hearRoom(room, isNewPhase(room, before));
      this.#follow(room, resumed);
    } else if (message.type === "board" && before?.phase === "countdown") {
      this.#early = message;
      this.clock.hearBoard();
      this.#follow(withEarlyBoard(before, message), false);
    } else if (message.type === "lag") this.clock.lag = message.ms;
    else if (message.type === "standings") this.takeStandings(message.rows);
    else if (message.type === "score") this.takeScore(message);
    else if (message.type === "league") this.weeks.set(message.monday, message);
    else if (message.type === "error" && message.request === "move") this.#moveRefused(message);
    this.#listener.changed(before);
  }

  /** @type {(room: Room, resumed: boolean) => void} */
  #follow(room, resumed) {
    const before = this.room;
    const newPhase = isNewPhase(room, before);
    this.takeRoom(room);
    if (this.lasting && this.me?.member) this.firstRace ??= room.race;
    this.#followRun(room);
    this.#sendMoves(resumed ? this.me?.steps : undefined);
    this.draft.follow(room.race, this.hosting);
    if (room.phase === "finished" && (newPhase || resumed || roster(room) !== roster(before)))
      this.connection.send({ type: "score", size: newPhase ? undefined : this.score?.size });
    if (!this.underway && (newPhase || resumed)) this.draft.resend();
    if (this.hosting) this.#prepareNextRace(room, before);
    this.#listener.unsaved();
  }

  /** @param {Room} room */
  #followRun({ race, board: start, phase, starts_in_ms }) {
    const { me, saved } = this;
    this.run = me?.board && start ? this.#runFor(race, start) : null;
    // Whoever comes back just before the start is sent the board again, and goes on with their moves.
    const aboutToStart = phase === "countdown" && Number(starts_in_ms) <= HEAD_START_MS;
    this.#savedRun = aboutToStart ? saved.run : undefined;
    if (!this.run || !me?.board) return;
    if (me.status === "dnf") this.run.stop(me.steps, me.board);
    else this.run.reconcile(me.steps, me.board);
  }

  /** @type {(race: number, start: string) => Run} */
  #runFor(race, start) {
    if (this.run?.race === race && this.run.start === start) return this.run;
    const saved = this.#savedRun;
    const resumable = saved?.race === race && saved.start === start;
    return new Run(resumable ? saved : { race, start, letters: "", board: start });
  }

  /**
   * What a host's page does without being asked.
   * @type {(room: Room, before: Room?) => void}
   */
  #prepareNextRace({ phase, racers, settings }, before) {
    if (this.solo && racers.length > 1) {
      this.solo = false;
      if (!settings.countdown_s) this.draft.edit("countdown_s", COUNTDOWN_S);
    }
    // Solo play and a challenge that was accepted alone have nobody to wait for.
    const eager = racers.length === 1 && (this.solo || this.openedFor.atOnce);
    if (eager && phase === "lobby" && !before)
      this.start().then((refused) => refused && this.#listener.refused(refused));
  }

  /** @param {Refusal} refused */
  #moveRefused(refused) {
    const { run } = this;
    const { code, race, board } = refused;
    const steps = refused.steps ?? 0;
    if (run && code === "unavailable") {
      this.#listener.refused(refused);
      this.connection.retry(() => this.#sendMoves(this.me?.steps));
    } else if (run && board && race === run.race) {
      if (code === "out_of_sync") run.reconcile(steps, board);
      else {
        run.adopt(steps, board);
        this.#listener.refused(refused);
      }
      this.#sendMoves(steps);
    }
  }

  /** @param {number} [from] The step to go back to. */
  #sendMoves(from) {
    if (!this.run || !this.online) return;
    for (const message of this.run.unsent(from)) this.connection.send(message);
  }
}

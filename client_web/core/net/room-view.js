// What the server has said of a room, as one seat sees it. It sends nothing, and reads no clock.

/** @import { Named, Standing } from "../game/racers.js" */
/** @import { Playback } from "../game/playback.js" */
/** @import { EarlyBoard, Racer, Room, Row, Score } from "./protocol.js" */
/** @import { Outcome } from "./records.js" */
/** @import { Run } from "./run.js" */

import { Board } from "../game/board.js";
import { ghostsOn } from "../game/playback.js";
import { tellApart, withPlaces } from "../game/racers.js";

/**
 * Anyone in a race, live or ghost, as the standings and results show them.
 * @typedef {Standing & Pick<Racer, "name" | "bot" | "connected" | "left" | "slides" | "own_ms"> &
 *   Pick<Outcome, "helped" | "dnf_reason"> &
 *   { key: string | number, own: boolean, board?: Board, distance: number, ready?: boolean }} Contender
 */

/**
 * A store that has lost a race gives its number to the next one, so the board is compared too.
 * @type {(room: Room, before: Room?) => boolean}
 */
export const isNewPhase = (room, before) =>
  room.race !== before?.race || room.phase !== before.phase || room.board !== before.board;

/** @param {Room?} room The waits of an even start may change in mid-race. */
const ghostWaits = (room) => room?.ghosts?.map(({ wait_ms }) => wait_ms).join();

export class RoomView {
  /** @type {number?} */
  seat = null;
  /** @type {Room?} */
  room = null;
  /** @type {Map<number, Board>} Each seat's board, as the server has it. */
  boards = new Map();
  /** @type {Playback[]} */
  ghosts = [];
  /** @type {(Score & { winners: (Named & { race: number })[] })?} */
  score = null;
  /** @type {Run?} The board that the racer is finishing after its race, while it is in view. */
  offClock = null;

  get me() {
    return this.room?.racers.find(({ seat }) => seat === this.seat);
  }

  /** A try at a league's day has no settings and no guests, so there is nothing to host. */
  get hosting() {
    return this.seat !== null && this.room?.host === this.seat && !this.room.try_of;
  }

  /** Whether this seat is the host in place of the room's creator. */
  get standingIn() {
    return this.hosting && (this.room?.creator ?? this.seat) !== this.seat;
  }

  /** Every mention of a live racer: in the room, on the table, in the score and among the absent. */
  get listed() {
    const { room, score } = this;
    return [room?.racers, room?.match?.racers, score?.racers, room?.absent].flatMap(
      (list) => /** @type {Named[]} */ (list ?? []),
    );
  }

  /** Whether a race is counting down or running. */
  get underway() {
    return this.room?.phase === "countdown" || this.room?.phase === "racing";
  }

  /** Whether the race has begun for others, while this racer waits out an even start. */
  get waiting() {
    return this.room?.phase === "racing" && !this.room.board;
  }

  /** @param {number} seat */
  mayRemove(seat) {
    return this.hosting && seat !== this.seat && seat !== this.room?.creator;
  }

  /**
   * Everyone in the race, in order, with places that count the ghosts.
   * @param {number} ms The time in the race.
   * @param {{ board: Board, letters: string }?} run The seat's own, which is ahead of the server's.
   * @returns {Contender[]}
   */
  contendersAt(ms, run) {
    const live = (this.room?.racers ?? []).flatMap((racer) => {
      const own = racer.seat === this.seat;
      const board = own ? run?.board : this.boards.get(racer.seat);
      // One who waits is told how far the others have come, but is sent no board.
      const distance = this.waiting ? racer.distance : board?.distance;
      if (typeof distance !== "number") return [];
      const steps = own && run ? run.letters.length : racer.steps;
      const waits = !own && racer.status === "racing" && racer.wait_ms > Math.max(ms, 0);
      const status = waits ? "waiting" : racer.status;
      return { ...racer, key: racer.seat, ghost: false, own, board, steps, distance, status };
    });
    // The page's clock may be behind the server's, and a ghost must not finish after a slower racer.
    const now = Math.max(ms, ...live.map(({ time_ms }) => time_ms ?? 0));
    const over = this.room?.phase === "finished";
    const member = Boolean(this.room?.try_of);
    const ghosts = this.ghosts.map((ghost) => ({ ...ghost.at(now, over), member }));
    return withPlaces([...live, ...ghosts]);
  }

  /** @param {Room} room */
  takeRoom(room) {
    const { board: start, racers, ghosts = [] } = room;
    this.boards = new Map(
      racers.flatMap(({ seat, board }) => (board ? [[seat, new Board(board)]] : [])),
    );
    if (!start) this.ghosts = [];
    else if (isNewPhase(room, this.room) || ghostWaits(room) !== ghostWaits(this.room))
      this.ghosts = ghostsOn(start, ghosts);
    this.room = room;
    this.#tellApart();
  }

  /** @param {Row[]} rows */
  takeStandings(rows) {
    for (const [seat, steps, distance, moves] of rows) {
      const racer = this.room?.racers.find((each) => each.seat === seat);
      if (!racer || steps <= racer.steps) continue;
      this.boards.get(seat)?.play(moves.slice(racer.steps - steps));
      Object.assign(racer, { steps, distance });
    }
  }

  /** @param {Score} score */
  takeScore(score) {
    const winners = score.races.flatMap(({ race, seat, winner, ghost }) =>
      winner === null || seat === null ? [] : { race, seat, name: winner, ghost },
    );
    this.score = { ...score, winners };
    this.#tellApart();
  }

  /** Gives each person one name, which is the same on every card. */
  #tellApart() {
    const ghosts = this.ghosts.map(({ outcome }) => outcome);
    tellApart([...this.listed, ...ghosts, ...(this.score?.winners ?? [])]);
  }
}

/**
 * The room as a racer sees it: once their board has come, the countdown is over.
 * @type {(room: Room, early: EarlyBoard?) => Room}
 */
export function withEarlyBoard(room, early) {
  if (room.phase !== "countdown" || room.race !== early?.race) return room;
  const { board } = early;
  const racers = room.racers.map((racer) =>
    racer.sit_out || racer.left
      ? racer
      : { ...racer, board, status: /** @type {const} */ ("racing") },
  );
  return { ...room, phase: "racing", board, racers };
}

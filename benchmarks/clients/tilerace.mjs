// A racer on Tilerace, through the protocol in docs/protocol.md.

/** @import { Seat, Seen } from "../driver.mjs" */

import WebSocket from "ws";
import { Board, HOST, scramble } from "../game.mjs";

/** @typedef {{ start: string, seats: number, code?: string, started?: boolean }} Room */

/** @type {Record<string, number>} From the blank to the tile that a letter moves. */
const OFFSETS = { L: 1, R: -1, U: 4, D: -4 };
const LETTERS = Object.fromEntries(
  Object.entries(OFFSETS).map(([letter, offset]) => [offset, letter]),
);

/** @param {string} hex */
function toText(hex) {
  const tiles = Array.from(hex, (digit) => parseInt(digit, 16));
  return [0, 4, 8, 12].map((cell) => tiles.slice(cell, cell + 4).join(" ")).join("/");
}

/** @param {string} text */
function toHex(text) {
  const tiles = text.split(/[ /]/);
  return tiles.map((tile) => Number(tile).toString(16)).join("");
}

/** @type {import("../driver.mjs").Connect} */
export function connect(port) {
  /** @type {Room[]} */
  const rooms = [];
  return ({ index, seats }, seen) => {
    const isHost = !rooms[index];
    rooms[index] ??= { start: scramble(), seats };
    const socket = new WebSocket(`ws://${HOST}:${port}/ws`, { perMessageDeflate: false });
    return new Promise((resolve, reject) => {
      const racer = new Racer(socket, rooms[index], isHost, seen, resolve);
      socket.on("error", reject);
      socket.on("open", () => racer.enter());
      socket.on("message", (data) => racer.hear(JSON.parse(String(data))));
    });
  };
}

class Racer {
  seat = -1;

  /**
   * @param {WebSocket} socket
   * @param {Room} room
   * @param {boolean} isHost
   * @param {Seen} seen
   * @param {(seat: Seat) => void} seated
   */
  constructor(socket, room, isHost, seen, seated) {
    this.socket = socket;
    this.room = room;
    this.isHost = isHost;
    this.seen = seen;
    this.seated = () => seated({ start: room.start, send: (cell) => this.move(cell) });
    /** The board after the moves that were sent. */
    this.played = new Board(room.start);
    /** The board after those that the server has shown. */
    this.shown = new Board(room.start);
  }

  /** @param {object} message */
  say(message) {
    this.socket.send(JSON.stringify(message));
  }

  enter() {
    const settings = { board: toText(this.room.start), countdown_s: 0 };
    if (this.isHost) this.say({ type: "create", name: "host", settings });
    else this.say({ type: "join", room: this.room.code, name: "guest" });
  }

  /** @param {number} cell */
  move(cell) {
    const { steps, blank } = this.played;
    this.say({ type: "move", race: 1, at: steps, moves: LETTERS[cell - blank] });
    this.played.move(cell);
  }

  /** @param {any} message */
  hear(message) {
    if (message.type === "standings") this.hearStandings(message);
    else if (message.type === "room") this.hearRoom(message);
    else if (message.type === "welcome") this.hearWelcome(message);
    else if (message.type === "error") throw new Error(`${message.code}: ${message.message}`);
  }

  /** @param {{ seat: number, room: string }} welcome */
  hearWelcome({ seat, room }) {
    this.seat = seat;
    this.room.code = room;
    // The guests are let in once their host is seated. They count as seated when the race begins.
    if (this.isHost && this.room.seats > 1) this.seated();
  }

  /** @param {{ phase: string, racers: { seat: number, steps: number, board: string }[] }} room */
  hearRoom({ phase, racers }) {
    if (this.isHost && !this.room.started && racers.length === this.room.seats) {
      this.room.started = true;
      this.say({ type: "start" });
    }
    const me = racers.find(({ seat }) => seat === this.seat);
    if (phase !== "racing" || !me) return;
    this.shown = Object.assign(new Board(toHex(me.board)), { steps: me.steps });
    this.seen(me.steps, this.shown.hex);
    this.seated();
  }

  /** @param {{ rows: [seat: number, steps: number, distance: number, moves: string][] }} standings */
  hearStandings({ rows }) {
    const { shown } = this;
    for (const [seat, steps, , moves] of rows) {
      if (seat !== this.seat) continue;
      const unseen = moves.slice(moves.length - steps + shown.steps);
      for (const letter of unseen) shown.move(shown.blank + OFFSETS[letter]);
      this.seen(steps, shown.hex);
    }
  }
}

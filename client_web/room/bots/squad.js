// The bots that this page runs in one room. They are stored under their owner's token, so that they
// come back wherever that seat does: after a reload, or in another tab.

/** @import { Client } from "../../core/net/client.js" */
/** @import { Join, Refusal, Resume } from "../../core/net/protocol.js" */
/** @import { Speed } from "./bot.js" */

import { toast } from "../../core/app/effects.js";
import { newToken } from "../../core/app/entering.js";
import { recall, remember, seatWith } from "../../core/kept/storage.js";
import { redraw } from "../../core/state.js";
import { Bot } from "./bot.js";

const MOST_BOTS = 8;
const BOTS_KEPT = 100; // over all rooms
const TAKEN_OVER = 4001;
const PATIENCE_MS = 8000; // for a bot's first socket

/** @typedef {{ owner: string?, token: string, speed: Speed }} SavedBot */

/** @returns {SavedBot[]} The latest last. */
const saved = () => recall("bots", []);

export class Squad {
  /** @type {Map<string, Bot>} By token. */
  #bots = new Map();
  /** @type {Worker?} */
  #metronome = null;
  #owner;
  #running = false;

  /** @param {Client} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  get full() {
    return this.#bots.size >= MOST_BOTS;
  }

  /** @type {(speed: Speed, name: string) => void} */
  add(speed, name) {
    this.follow();
    if (this.full) return;
    const { code: room, token: owner } = this.#owner.connection;
    const token = newToken();
    remember("bots", [...saved(), { owner, token, speed }].slice(-BOTS_KEPT));
    this.#open({ type: "join", room, name, bot: true, token }, speed);
  }

  /** The bots hang up while their owner is offline, whose socket may need the only line there is. */
  follow() {
    const { online, code: room, token: owner } = this.#owner.connection;
    if (!online) this.#hangUp();
    else if (!this.#running) {
      for (const { token, speed } of saved().filter((bot) => bot.owner === owner))
        this.#open({ type: "resume", room, token }, speed);
    }
    this.#running = online;
    this.#keepTime();
  }

  /** Keeps time for the bots while a race is on and the tab is in the background. */
  #keepTime() {
    if (!this.#bots.size || !this.#owner.underway || !document.hidden) return this.#stopTime();
    this.#metronome ??= new Worker(new URL("./metronome.js", import.meta.url));
    this.#metronome.onmessage = () => {
      for (const bot of this.#bots.values()) bot.act();
    };
  }

  /** Checks their connections now. */
  wake() {
    for (const { client } of this.#bots.values()) client.connection.wake();
  }

  /** The bots leave with an owner who has left. Otherwise their seats wait, as the owner's does. */
  close() {
    if (seatWith(this.#owner.connection.token)?.vacant) {
      for (const [token, { client }] of this.#bots) {
        client.leave();
        forget(token);
      }
    }
    this.#hangUp();
    this.#stopTime();
  }

  #hangUp() {
    for (const { client } of this.#bots.values()) client.connection.close();
    this.#bots.clear();
  }

  #stopTime() {
    this.#metronome?.terminate();
    this.#metronome = null;
  }

  /** @type {(entry: (Join | Resume) & { token: string }, speed: Speed) => void} */
  #open(entry, speed) {
    const { token } = entry;
    const ended = (/** @type {Refusal | number} */ why) => {
      this.#bots.get(token)?.client.connection.close();
      this.#bots.delete(token);
      if (why !== TAKEN_OVER) forget(token);
      if (typeof why === "object" && why.request === "join")
        toast(
          why.code !== "room_full"
            ? why
            : why.reason === "locked"
              ? "lockedForBot"
              : "noSeatForBot",
        );
      redraw();
    };
    const bot = new Bot(location.href, entry, speed, ended);
    this.#bots.set(token, bot);
    setTimeout(() => {
      if (this.#bots.get(token) !== bot || bot.client.room) return;
      toast("botCannotConnect");
      if (entry.type === "join") ended(0);
    }, PATIENCE_MS);
    // These bots stop when this page does, so the room must not wait for them.
    const { hosting, room, draft } = this.#owner;
    if (hosting && room?.settings.wait_for_bots) draft.edit("wait_for_bots", "");
  }
}

/** @param {string} token A bot's. */
function forget(token) {
  const others = saved().filter((bot) => bot.token !== token);
  remember("bots", others);
}

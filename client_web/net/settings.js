// What the host has typed into the next race's settings, and the server's answer to it.

/** @import { Refusal } from "./protocol.js" */

const LONGEST_TEXT = 4000; // characters, so that a message stays within the socket's 16 KiB

export class SettingsDraft {
  seed = "";
  board = "";
  /** @type {Refusal?} */
  refusal = null;
  #sending = Promise.resolve();
  #send;

  /** @param {(settings: object) => Promise<Refusal?>} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {object} settings */
  change(settings) {
    this.#sending = this.#send(settings).then((refusal) => {
      this.refusal = refusal;
    });
    return this.#sending;
  }

  /** @type {(name: "seed" | "board", text: string) => Promise<void>} */
  choose(name, text) {
    this.clear();
    this[name] = text;
    const value = text.trim().slice(0, LONGEST_TEXT) || null;
    return this.change({ seed: null, board: null, [name]: value });
  }

  clear() {
    this.seed = this.board = "";
    this.refusal = null;
  }

  /** A seed or board that was typed and refused must not be quietly replaced by a random one. */
  async holds() {
    await this.#sending;
    return !this.refusal || !(this.seed || this.board);
  }
}

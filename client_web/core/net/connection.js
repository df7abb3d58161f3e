// A place in one room, kept through every reconnection, and the requests made from it.

/** @import { ClientMessage, Create, Join, Refusal, Resume, ServerMessage, Try } from "./protocol.js" */

import { refusal } from "../../words/words.js";
import { HURRIED_RETRY_MS, ReconnectingSocket } from "./socket.js";

const RETRY_MS = 1000;
const LONGEST_MESSAGE = 16_384; // bytes; the server hangs up on a longer one

/** @typedef {Create | Join | Resume | Try} Entry */

/**
 * @typedef {object} Listener
 * @property {() => boolean} hurried Whether the delay between tries should stay short.
 * @property {(message: ServerMessage, resumed: boolean) => void} received `resumed` marks the first
 *   `room` of each socket.
 * @property {() => void} dropped It is being tried again.
 * @property {(why: Refusal | number) => void} ended By a refusal, or by a close code.
 */

export class Connection {
  /** Whether the server has let this socket in, and has sent it the room. */
  online = false;

  #trouble = "";
  /** @type {Entry} */
  #entry;
  #listener;
  #socket;
  #retry = 0;
  #pings = 0;
  /** @type {{ id: number, type: string, refusal?: Refusal, answer: (refusal: Refusal?) => void }[]} */
  #requests = [];

  /**
   * @param {string} url The page's.
   * @param {Entry} entry
   * @param {Listener} listener
   */
  constructor(url, entry, listener) {
    this.code = entry.type === "create" ? "" : entry.room;
    this.token = entry.token || null;
    this.#entry = entry;
    this.#listener = listener;
    this.#socket = new ReconnectingSocket(url, {
      room: () => this.code || randomCode(),
      hurried: listener.hurried,
      opened: () => this.send(this.#entry),
      received: (message) => this.#receive(message),
      dropped: (code, final) => this.#drop(code, final),
    });
  }

  /** Why it is not online: an obstacle, a close code, "unavailable" or "busy". Else it is "". */
  get trouble() {
    return this.online ? "" : this.#socket.obstacle || this.#trouble;
  }

  /** @param {ClientMessage} message It is lost unless the socket is open. */
  send(message) {
    this.#socket.send(message);
  }

  /**
   * Sends a message, and gives its refusal if it has one. The server answers no success, but it
   * handles messages in order, so the pong to a ping sent after it means that it is done.
   * @param {ClientMessage} message
   * @returns {Promise<Refusal?>}
   */
  async ask(message) {
    if (!this.online) return refusal("offline");
    if (new Blob([JSON.stringify(message)]).size > LONGEST_MESSAGE) return refusal("too_long");
    const id = ++this.#pings;
    this.#socket.send(message);
    this.#socket.send({ type: "ping", id });
    return new Promise((answer) => this.#requests.push({ id, type: message.type, answer }));
  }

  /** Checks the connection now, as when the device wakes or its network changes. */
  wake() {
    this.#socket.wake();
  }

  /** @param {() => void} action It replaces any that waits, and is dropped with the socket. */
  retry(action) {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(action, this.#listener.hurried() ? HURRIED_RETRY_MS : RETRY_MS);
  }

  /** Hangs up, and keeps the seat. */
  close() {
    this.#socket.close();
    this.#goOffline();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    const resumed = message.type === "room" && !this.online;
    this.online ||= resumed;
    if (message.type === "welcome") {
      ({ room: this.code, token: this.token } = message);
      if (this.token) this.#entry = { type: "resume", room: this.code, token: this.token };
    } else if (message.type === "error") this.#takeRefusal(message);
    else if (message.type === "pong" && message.id === this.#requests[0]?.id) {
      const request = this.#requests.shift();
      request?.answer(request.refusal ?? null);
    }
    this.#listener.received(message, resumed);
  }

  /** @param {Refusal} refused */
  #takeRefusal(refused) {
    const [request] = this.#requests;
    if (!this.online && refused.code === "unavailable") this.#enterLater(refused);
    else if (!this.online || refused.code === "no_such_room") this.#listener.ended(refused);
    else if (request && (refused.request ?? request.type) === request.type)
      request.refusal = refused;
  }

  /** @param {Refusal} refused */
  #enterLater({ code, reason }) {
    this.#trouble = reason === "busy" ? reason : code;
    // A resume reconnects, since another node may reach the store. The others stay on this socket:
    // they may have taken a seat all the same, which the server then finds by the socket.
    const entry = this.#entry;
    this.retry(() => (entry.type === "resume" ? this.#socket.connect() : this.send(entry)));
  }

  /** @type {(code: number, final: boolean) => void} */
  #drop(code, final) {
    this.#trouble = String(code);
    this.#goOffline();
    if (final) this.#listener.ended(code);
    else this.#listener.dropped();
  }

  #goOffline() {
    clearTimeout(this.#retry);
    this.online = false;
    for (const { answer } of this.#requests.splice(0)) answer(refusal("offline"));
  }
}

const randomCode = () =>
  Array.from(
    crypto.getRandomValues(new Uint8Array(6)),
    (byte) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[byte % 32],
  ).join("");

// A websocket that notices when it is dead, and reconnects after a growing, random delay.

/** @import { Incoming, Outgoing } from "./protocol.js" */

const FINAL_CODES = [1008, 1009, 4001, 4002];
const QUIET_MS = 4000; // of silence, before a ping is sent
const ANSWER_MS = 5000; // for the answer to that, or for a socket to open
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 8000;

/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(message: Incoming) => void} received
 * @property {(code: number, final: boolean) => void} dropped
 */

export class ReconnectingSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #failures = 0;
  #closed = false;
  #url;
  #listener;

  /**
   * @param {string} url The page's.
   * @param {Listener} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    this.connect();
  }

  /** @param {Outgoing} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    this.#closed = true;
    this.#hangUp();
  }

  connect() {
    this.#hangUp();
    const socket = new WebSocket(new URL("ws", this.#url).href.replace("http", "ws"));
    this.#socket = socket;
    socket.onopen = () => {
      this.#after(QUIET_MS, this.#probe);
      this.#listener.opened();
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "welcome") this.#failures = 0;
      this.#after(QUIET_MS, this.#probe);
      this.#listener.received(message);
    };
    socket.onclose = ({ code }) => this.#drop(code);
    this.#after(ANSWER_MS * (1 + this.#failures), this.#drop);
  }

  wake() {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#probe();
    else if (!this.#closed) this.connect();
  }

  #probe() {
    this.send({ type: "ping", id: 0 });
    this.#after(ANSWER_MS, this.#drop);
  }

  #drop(code = 1006) {
    const final = FINAL_CODES.includes(code);
    const longest = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, LONGEST_RETRY_MS);
    this.#failures = Math.min(this.#failures + 1, 5);
    this.#hangUp();
    if (final) this.close();
    else this.#after(longest * (0.5 + Math.random() / 2), this.connect);
    this.#listener.dropped(code, final);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /** @type {(delay: number, action: () => void) => void} */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => action.call(this), delay);
  }
}

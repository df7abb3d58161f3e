// Keeps bots from holding up a race. Every page keeps the time, so that one that becomes the host
// can end the race at once.

/** @import { Client } from "../net/client.js" */

/** Longer than a reload, or than the longest pause before a socket is opened again. */
const PATIENCE_MS = 10_000;

export class Referee {
  /** @type {Map<number, number>} By seat, since when the race has had no reason to wait for a bot. */
  #since = new Map();
  #asking = false;
  #timer = 0;
  #client;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /**
   * A race waits only so long for a bot that is away, or for this page's own once the people are
   * done and one has solved. Somebody else's script may take its time.
   * @param {(number | null)[]} own The seats of this page's bots.
   */
  check(own) {
    const { room, online, hosting } = this.#client;
    const racers = online && room?.phase === "racing" ? room.racers : [];
    const racing = racers.filter(({ status }) => status === "racing");
    const decided =
      racing.every(({ bot }) => bot) && racers.some(({ bot, place }) => !bot && place);
    const now = performance.now();
    const needless = racing.filter(
      ({ bot, connected, seat }) => bot && (!connected || (decided && own.includes(seat))),
    );
    this.#since = new Map(needless.map(({ seat }) => [seat, this.#since.get(seat) ?? now]));

    clearTimeout(this.#timer);
    if (!hosting || !racing.length || needless.length < racing.length) return;
    const wait = Math.max(...this.#since.values()) + PATIENCE_MS - now;
    if (wait > 0) this.#timer = setTimeout(() => this.check(own), wait);
    else this.#end();
  }

  async #end() {
    if (this.#asking) return;
    this.#asking = true;
    await this.#client.ask({ type: "end", race: this.#client.room?.race });
    // Should the server have refused, the next try is not at once.
    setTimeout(() => {
      this.#asking = false;
    }, 1000);
  }
}

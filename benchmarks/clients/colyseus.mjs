// A racer on Colyseus, through its own SDK.

import { HOST } from "../game.mjs";

// With no built-in WebSocket the SDK uses `ws`, as the other two clients do.
Reflect.deleteProperty(globalThis, "WebSocket");
const { Client } = await import("@colyseus/sdk");

/** @typedef {{ steps: number, top: number, bottom: number }} Standing */

/** @param {Standing} standing */
const hex = ({ top, bottom }) =>
  top.toString(16).padStart(8, "0") + bottom.toString(16).padStart(8, "0");

/** @type {import("../driver.mjs").Connect} */
export function connect(port) {
  const client = new Client(`ws://${HOST}:${port}`);
  /** @type {string[]} */
  const roomIds = [];
  return async ({ index }, seen) => {
    const room = await (roomIds[index] ? client.joinById(roomIds[index]) : client.create("race"));
    roomIds[index] = room.roomId;
    return new Promise((resolve) => {
      /** @type {Standing | undefined} The SDK keeps it up to date. */
      let me;
      room.onStateChange((state) => {
        if (me) return seen(me.steps, hex(me));
        me = state.racers.get(room.sessionId);
        if (me) resolve({ start: hex(me), send: (cell) => room.send("m", cell) });
      });
    });
  };
}

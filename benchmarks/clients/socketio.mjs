// A racer on Socket.IO, through its own client.

import { io } from "socket.io-client";
import { HOST } from "../game.mjs";

/** @typedef {[seat: number, steps: number, placed: number, board: string]} Row */

/** @type {import("../driver.mjs").Connect} */
export function connect(port) {
  return ({ index }, seen) =>
    new Promise((resolve, reject) => {
      const socket = io(`ws://${HOST}:${port}`, {
        transports: ["websocket"],
        forceNew: true,
        reconnection: false,
        auth: { room: `r${index}` },
      });
      socket.on("connect_error", reject);
      socket.on("joined", (/** @type {number} */ mine, /** @type {Row[]} */ everyone) => {
        socket.on("s", (/** @type {Row[]} */ rows) => {
          for (const [seat, steps, , board] of rows) if (seat === mine) seen(steps, board);
        });
        const [[, , , start]] = everyone.filter(([seat]) => seat === mine);
        resolve({ start, send: (cell) => socket.emit("m", cell) });
      });
    });
}

// The race on Socket.IO. Usage: node socketio.mjs PORT REDIS_PORT

/** @import { Racer } from "./save.mjs" */

import { createServer } from "node:http";
import { Redis } from "ioredis";
import { Server } from "socket.io";
import { Board, HOST, ROOM_SIZE, scramble, TICK_MS } from "../game.mjs";
import { save } from "./save.mjs";

const [port, redisPort] = process.argv.slice(2).map(Number);
const redis = new Redis(redisPort, HOST);
const http = createServer();
const io = new Server(http, {
  transports: ["websocket"],
  perMessageDeflate: false,
  serveClient: false,
});

/** @type {Map<string, ReturnType<typeof openRoom>>} */
const rooms = new Map();

/** @param {Racer} racer */
const row = ({ seat, board }) => [seat, board.steps, board.placed, board.hex];

/** @param {string} name */
function openRoom(name) {
  /** @type {Set<Racer>} Those who moved since the last tick. Only their rows are sent. */
  const moved = new Set();
  const timer = setInterval(() => {
    if (!moved.size) return;
    io.to(name).emit("s", Array.from(moved, row));
    save(redis, name, moved);
    moved.clear();
  }, TICK_MS);
  /** @type {Set<Racer>} */
  const racers = new Set();
  return { start: scramble(), seats: 0, racers, moved, timer };
}

io.on("connection", (socket) => {
  // Frees the handshake's request, as Socket.IO's guide to tuning advises.
  Object.assign(socket.conn, { request: null });
  const name = String(socket.handshake.auth.room);
  const room = rooms.get(name) ?? openRoom(name);
  rooms.set(name, room);
  if (room.racers.size >= ROOM_SIZE) {
    socket.disconnect(true);
    return;
  }

  const racer = { seat: room.seats++, board: new Board(room.start) };
  room.racers.add(racer);
  socket.join(name);
  socket.emit("joined", racer.seat, Array.from(room.racers, row));
  socket.to(name).emit("s", [row(racer)]);

  socket.on("m", (cell) => {
    if (racer.board.move(cell)) room.moved.add(racer);
  });
  socket.on("disconnect", () => {
    room.racers.delete(racer);
    if (room.racers.size) {
      socket.to(name).emit("left", racer.seat);
      return;
    }
    clearInterval(room.timer);
    rooms.delete(name);
    if (room.moved.size) save(redis, name, room.moved);
  });
});

await redis.ping();
http.listen(port, HOST);

import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  barredFrom,
  heldSeats,
  keepSeat,
  recentRoom,
  vacantToken,
  vacateSeat,
} from "../../client_web/core/kept/storage.js";
import { heirsOf } from "../../client_web/room/seat.js";
import { lobby, racer, SETTINGS, Server } from "./support.js";

test("a seat is offered to newcomers first, and to nobody else unasked", () => {
  const fresh = { status: "waiting", board: null };
  const racers = [racer(0), racer(1, { connected: false }), racer(2), racer(3, { bot: true })];
  const offered = (...more) => {
    const { heirs, likely } = heirsOf({ host: 0, racers: [...racers, ...more] }, 1);
    return [heirs.map(({ seat }) => seat), likely?.seat];
  };
  assert.deepEqual(offered(), [[0, 2], undefined]);
  assert.deepEqual(offered(racer(4, fresh), racer(5, fresh)), [[5, 4, 0, 2], 5]);
});

test("a stand-in may remove anyone but the creator, and a guest nobody", (t) => {
  const server = new Server(t);
  const client = server.admit(lobby({ creator: 1 }));
  const removable = () => [0, 1, 2].filter((seat) => client.mayRemove(seat));
  assert.deepEqual([client.standingIn, removable()], [true, [2]]);
  server.send(lobby({ creator: null }));
  assert.deepEqual([client.standingIn, removable()], [false, [1, 2]]);
  server.send(lobby({ creator: 1, host: 1 }));
  assert.deepEqual([client.standingIn, removable()], [false, []]);
});

test("only a stand-in is warned of using up a board, and not of one that they chose", (t) => {
  const server = new Server(t);
  const client = server.admit(lobby());
  const warned = (creator, choice) => {
    server.send(lobby({ creator, settings: { ...SETTINGS, choice } }));
    return client.spendsCreatorsBoard;
  };
  assert.deepEqual([warned(0, "board"), warned(1, null), warned(1, "board")], [false, false, true]);
  client.draft.edit("board", "1 2/0 3");
  assert.equal(warned(1, "board"), false);
});

test("a stand-in is warned of a challenge only until the room has raced it", (t) => {
  const server = new Server(t);
  const settings = { ...SETTINGS, choice: "challenge", challenge: "abc" };
  const client = server.admit(lobby({ creator: 1, settings }));
  assert.equal(client.spendsCreatorsBoard, true);
  server.send(lobby({ creator: 1, settings, challenge: "abc" }));
  assert.equal(client.spendsCreatorsBoard, false);
});

test("a token that the server has barred is not used to join again", () => {
  const after = (barred) => {
    vacateSeat({ room: "K7QF2M", token: "secret" }, barred);
    return [vacantToken("K7QF2M"), barredFrom("K7QF2M") === "kicked"];
  };
  assert.deepEqual(after(), ["secret", false]);
  assert.deepEqual(after("handed_over"), [null, false]);
  assert.deepEqual(after("kicked"), [null, true]);
});

test("solo play never pushes out a seat among friends, and only twenty are kept", () => {
  keepSeat({ room: "FR1END", token: "friend" });
  for (let at = 0; at < 30; at++) keepSeat({ room: `S${at}`, token: `solo ${at}`, solo: true });
  assert.deepEqual([recentRoom(), heldSeats().length], ["FR1END", 20]);
  for (let at = 0; at < 30; at++) keepSeat({ room: `R${at}`, token: `racer ${at}` });
  assert.deepEqual([heldSeats().at(-1).room, heldSeats().length], ["R10", 20]);
});

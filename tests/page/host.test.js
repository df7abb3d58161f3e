import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  barredFrom,
  heldSeats,
  keepPodium,
  keepSeat,
  keptPodium,
  ownRooms,
  remember,
  seatWith,
  vacantToken,
  vacateSeat,
} from "../../client_web/core/kept/storage.js";
import { deedsOfOthers } from "../../client_web/room/owner.js";
import { heirsOf, vacancies } from "../../client_web/room/seat.js";
import "../../client_web/words/en.js";
import "../../client_web/words/rooms.js";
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
  assert.deepEqual([ownRooms()[0].room, heldSeats().length], ["FR1END", 20]);
  for (let at = 0; at < 30; at++) keepSeat({ room: `R${at}`, token: `racer ${at}` });
  assert.deepEqual([heldSeats().at(-1).room, heldSeats().length], ["R10", 20]);
});

test("a member's token outlasts age, solo play, passing visits and its own leaving", (t) => {
  remember("seats", []);
  keepSeat({ room: "FAM1LY", token: "member", lasting: true });
  keepSeat({ room: "0LDER1", token: "stored by an earlier release", company: true });
  keepSeat({ room: "C1ASS1", token: "left", lasting: true });
  vacateSeat({ room: "C1ASS1", token: "left" });
  keepSeat({ room: "V1S1T1", token: "passing", company: true, lasting: false });
  const later = Date.now() + 300 * 24 * 3600_000;
  t.mock.method(Date, "now", () => later);
  const listed = () => ownRooms().map(({ room }) => room);
  assert.deepEqual(listed(), ["0LDER1", "FAM1LY"]);
  for (let at = 0; at < 150; at++) keepSeat({ room: `R${at}`, token: `${at}`, solo: at % 2 === 0 });
  assert.deepEqual(listed().slice(-2), ["0LDER1", "FAM1LY"]);
  assert.equal(vacantToken("C1ASS1"), "left");
});

test("a try is stored beside the seat whose token it shares, and is no seat to go back to", () => {
  remember("seats", []);
  keepSeat({ room: "FAM1LY", token: "member", day: "2027-01-06", run: { letters: "LL" } });
  keepSeat({ room: "FAM1LY", token: "member", lasting: true });
  assert.equal(seatWith("member", "2027-01-06").run.letters, "LL");
  assert.deepEqual(heldSeats(), [seatWith("member")]);
});

test("a podium that an earlier release stored is kept beside another room's", () => {
  remember("podium", { race: "AAAAAA 3", match: "old" });
  keepPodium({ room: "BBBBBB", race: 1 }, "new");
  const kept = [keptPodium({ room: "AAAAAA", race: 3 }), keptPodium({ room: "BBBBBB", race: 1 })];
  assert.deepEqual(kept, ["old", "new"]);
});

test("a stand-in is not led to hand the owner's seat over, or to hand the owner another", () => {
  const racers = [racer(0, { connected: false }), racer(1), racer(2, { connected: false })];
  const room = { race: 1, host: 1, creator: 0, racers };
  assert.deepEqual(vacancies(room), [racers[2]]);
  racers[0].connected = true;
  assert.deepEqual(heirsOf(room, 2).heirs, [racers[1]]);
});

test("the owner is told of a stand-in's removal and lock, and not of their own", () => {
  const removed = (seat, removed_by) => ({
    seat,
    name: `Racer ${seat}`,
    removed: true,
    removed_by,
  });
  const room = { creator: 0, racers: [racer(0), racer(1)], absent: [removed(2, 1), removed(3, 0)] };
  const told = (locked_by) =>
    deedsOfOthers({ ...room, locked_by, settings: { locked: true } }).map(({ text }) => text);
  assert.deepEqual(told(0), ["Racer 1 removed Racer 2."]);
  assert.deepEqual(told(1), ["Racer 1 removed Racer 2.", "Racer 1 locked the room."]);
});

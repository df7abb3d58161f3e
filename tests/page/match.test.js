import assert from "node:assert/strict";
import { test } from "node:test";
import { linesOf } from "../../client_web/match/lines.js";
import { heirsOf } from "../../client_web/seat/heirs.js";
import { lobby, racer, racing, Server } from "./support.js";

const entry = (seat, name) => ({ seat, name, points: 4, wins: 1, gained: 2, rose: 1 });
const MATCH = { rounds: 3, played: 2, champion: null, racers: [entry(7, "Gone"), entry(0, "Old")] };
const lines = (t, racers) =>
  linesOf(new Server(t).admit(racing({ phase: "finished", racers })), MATCH).map(
    ({ name, rose, result }) => [name, rose, result?.steps],
  );

test("the table keeps those whom the room no longer lists, and has the room's names", (t) => {
  assert.deepEqual(lines(t, [racer(0), racer(1)]), [
    ["Gone", 1, undefined],
    ["Racer 0", 1, 0],
  ]);
});

test("a lone racer's untouched board shows no change in the table", (t) => {
  assert.deepEqual(lines(t, [racer(0)])[1], ["Racer 0", 0, undefined]);
});

test("an absent seat is offered to the people who are here, the latest first", () => {
  const racers = [racer(0), racer(1, { connected: false }), racer(2), racer(3, { bot: true })];
  const seats = (absent) => heirsOf({ racers }, absent).map(({ seat }) => seat);
  assert.deepEqual([seats(1), seats(9), seats(2)], [[2, 0], [2, 0], []]);
});

test("rounds are named once, and not again on return, which would restart the match", async (t) => {
  const server = new Server(t);
  server.admit(lobby()).draft.edit("rounds", "3");
  assert.deepEqual((await server.answer()).settings, { rounds: 3 });
  await server.reconnect(lobby());
  assert.deepEqual(server.take("settings"), []);
  server.client.draft.edit("rounds", "");
  assert.deepEqual((await server.answer()).settings, { rounds: null });
});

test("the finish window runs on while the racer is offline", async (t) => {
  const server = new Server(t);
  const client = server.admit(racing({ ends_in_ms: 30_000, end_reason: "finish_window" }));
  server.drop();
  await server.pass(1000);
  assert.equal(client.timeLeft, 29_000);
});

import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { keepPodium, keptPodium } from "../../client_web/core/kept/storage.js";
import { headline, linesOf, podiumSize, tieBreaks } from "../../client_web/room/points.js";
import { lobby, racer, racing, Server } from "./support.js";
import "../../client_web/words/en.js";

const entry = (seat, rank) => ({
  seat,
  rank,
  name: `Racer ${seat}`,
  points: 4,
  gained: 2,
  rose: 1,
});
const matchOf = (ranks, fields) => ({
  ...{ rounds: 3, played: 3, race: 1, racers: ranks.map((rank, seat) => entry(seat, rank)) },
  ...fields,
});
function lines(t, match) {
  const racers = [racer(0, { steps: 7 }), racer(1)];
  return linesOf(new Server(t).admit(racing({ phase: "finished", racers })), match);
}
const shown = ({ name, rank, rose, result }) => [name, rank, rose, result?.steps];

test("the table has the server's ranks, and keeps those whom the room no longer lists", (t) => {
  assert.deepEqual(lines(t, matchOf([1, 1, 3])).map(shown), [
    ["Racer 0", 1, 1, 7],
    ["Racer 1", 1, 1, 0],
    ["Racer 2", 3, 1, undefined],
  ]);
});

test("a race that was no round shows no change in the table", (t) => {
  assert.deepEqual(lines(t, matchOf([1], { race: 0 })).map(shown), [["Racer 0", 1, 0, undefined]]);
});

for (const [ranks, fields, raised, title] of [
  [[1, 2], { played: 2, champions: [] }, 0, "Points after round 2 of 3"],
  [[1, 1], { champions: [] }, 0, "Nobody scored, so there is no champion."],
  [[1, 2, 3, 4], { champions: [0] }, 3, "You are the champion!"],
  [[1, 2, 3, 3], { champions: [1] }, 2, "Racer 1 is the champion!"],
  [[1, 1], { champions: [0, 1] }, 2, "You share the title with Racer 1!"],
  [[1, 1, 3], { champions: [1, 2] }, 3, "Racer 1 and Racer 2 share the title!"],
  [[1, 1, 1, 1], { champions: [0, 1, 2, 3] }, 0, "4 racers share the title!"],
]) {
  test(`ranks ${ranks} put ${raised} on the podium, under "${title}"`, (t) => {
    const match = matchOf(ranks, fields);
    assert.deepEqual([podiumSize(match), headline(match, lines(t, match))], [raised, title]);
  });
}

test("nobody stands on the podium without a point", () => {
  const match = matchOf([1, 2, 3], { champions: [0] });
  match.racers[2].points = 0;
  assert.equal(podiumSize(match), 2);
});

test("the podium says what parted racers on equal points, down to the first who is left off it", () => {
  const parted = (...reasons) => {
    const match = matchOf([1, 2, 3, 4, 5], { champions: [0] });
    for (const [at, reason] of reasons.entries()) match.racers[at + 1].behind_on = reason;
    return tieBreaks(match);
  };
  assert.equal(
    parted("later_round", "later_round"),
    "On equal points and wins, the later rounds decided.",
  );
  assert.equal(parted(null, null, "wins"), "On equal points, more wins decided.");
  assert.equal(parted(null, null, null, "wins"), "");
});

test("a kept podium is for its own room, and lapses with a race that the page did not see", () => {
  const match = matchOf([1, 2]);
  keepPodium(racing(), match);
  const rooms = [racing(), racing({ race: 2 }), racing({ room: "AAAAAA" })];
  assert.deepEqual(rooms.map(keptPodium), [match, null, null]);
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
  assert.equal(client.clock.timeLeft, 29_000);
});

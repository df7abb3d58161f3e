import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { spoilsNext } from "../../client_web/after/actions.js";
import { rivalsIn } from "../../client_web/after/challenge.js";
import { parRace, RecordedRace } from "../../client_web/after/recorded-race.js";
import { findMoves, ghostsOn } from "../../client_web/core/game/playback.js";
import { gapOf, resultOf } from "../../client_web/words/sentences.js";
import { stepsText } from "../../client_web/words/words.js";
import "../../client_web/words/en.js";
import { BOARD, lobby, racer, racing, Server } from "./support.js";

const SOLVED = "1 2 3/4 5 6/7 8 0";
const GHOST = {
  record: "abc",
  seat: 0,
  name: "Ghost",
  place: 1,
  time_ms: 2000,
  steps: 3,
  slides: 2,
  distance: 0,
};
const CHALLENGE = { challenge: "abc", ghosts: [GHOST] };

const finisher = (time_ms) =>
  racer(0, { status: "finished", place: 1, time_ms, steps: 3, board: SOLVED });
const places = (racers) => racers.map(({ name, place }) => [name, place]);

/** A replay whose ghosts all come from the record `origin`. */
function replayOf(racers, ghosts = [], origin = "noRecord") {
  const playbacks = ghostsOn(BOARD, ghosts);
  findMoves(playbacks, () => origin);
  return new RecordedRace({ id: "own", board: BOARD, racers }, playbacks);
}

test("a ghost takes its place at its time, and wins a tie, with no record fetched", async (t) => {
  const server = new Server(t);
  const client = server.admit(racing({ ...CHALLENGE, racers: [racer(0)] }));
  await server.pass(1000);
  assert.equal(client.contenders()[0].place, null);
  server.send(racing({ ...CHALLENGE, racers: [finisher(2000)] }));
  assert.deepEqual(places(client.contenders()), [
    ["Ghost", 1],
    ["Racer 0", 2],
  ]);
});

test("a replay gives the room's places, even once its ghosts' record has expired", () => {
  const racers = [{ ...finisher(3000), moves: "LLU", times_ms: [1, 2, 3000] }];
  const race = replayOf(racers, [GHOST]);
  assert.deepEqual(places(race.at(race.length)), [
    ["Ghost", 1],
    ["Racer 0", 2],
  ]);
  assert.deepEqual(
    race.at(5).map(({ rank, steps }) => [rank, steps]),
    [
      [2, 0],
      [1, 2],
    ],
  );
});

test("a challenge whose record is gone is refused once, and does not hold up the next race", async (t) => {
  const server = new Server(t);
  const client = server.admit(lobby());
  client.draft.edit("challenge", "abc");
  const first = client.start();
  await server.answer({ code: "bad_settings", reason: "no_such_record" });
  assert.equal((await first).reason, "no_such_record");
  client.start();
  assert.deepEqual(await server.answer(), { type: "start" });
  client.draft.edit("board", "https://race.test/?challenge=abc");
  await server.answer({ code: "bad_settings", reason: "no_such_record" });
  assert.ok(client.draft.refusals.has("board"), "but a pasted link stays, with its fault");
});

test("the last third of a short race is counted down, and the clock stops at the limit", async (t) => {
  const server = new Server(t);
  const client = server.admit(racing({ elapsed_ms: 39_000 }));
  server.drop();
  assert.equal(client.clock.timeLeft, null);
  await server.pass(2000);
  assert.equal(client.clock.timeLeft, 19_000);
  await server.pass(20_000);
  assert.deepEqual([client.clock.timeLeft, client.clock.elapsed], [0, 60_000]);
});

test("the wait for absent racers is counted down from its start", (t) => {
  const room = racing({ elapsed_ms: 1000, ends_in_ms: 45_000, end_reason: "absence" });
  assert.equal(new Server(t).admit(room).clock.timeLeft, 45_000);
});

test("a solve that arrives after the end is known to be late, after a reload too", async (t) => {
  const server = new Server(t);
  const client = server.admit();
  server.drop();
  client.move("LLU");
  await server.pass(250);
  server.admit(racing({ phase: "finished", racers: [racer(0, { status: "dnf" })] }));
  assert.deepEqual([client.saved.run.late, client.saved.run.board], [true, BOARD]);
});

test("the results open with the gap to the winner, or the winner's to the next", () => {
  const gap = (own, ...times) =>
    gapOf(
      times.map((time_ms, seat) => ({
        ...racer(seat, { time_ms, place: time_ms && seat + 1, bot: seat === 1 }),
        own: seat === own,
      })),
    ).replace("\u00a0", " ");
  assert.equal(gap(2, 1009, 2000, 3500), "2.50 s behind Racer 0");
  assert.equal(gap(0, 1009, 2000, 3500), "1.00 s ahead of Racer 1 (bot)");
  assert.equal(gap(2, 1000, 2000, null), "1.00 s ahead of Racer 1 (bot)");
  assert.equal(gap(1, 1000, 1009), "A photo finish with Racer 0");
  assert.equal(gap(0, 1000, null), "The only one to finish");
  assert.deepEqual([gap(0, 1000), gap(0, null, null)], ["", ""]);
});

test("no race that may be on the next board shows its replay or par", () => {
  const room = (challenge) => ({ phase: "finished", settings: { challenge }, challenge: "origin" });
  const races = [
    { record: "next", chosen: false },
    { record: "origin", chosen: false },
    { record: "a try", chosen: true },
    { record: "another", chosen: false },
  ];
  const hidden = (next, me) => races.map((race) => spoilsNext({ room: room(next), me }, race));
  assert.deepEqual(hidden("next"), [true, true, true, false]);
  assert.deepEqual(hidden(null), [false, false, false, false]);
  assert.ok(
    spoilsNext({ room: { ...room(null), phase: "racing" } }, races[1]),
    "while it is raced",
  );
  assert.deepEqual(hidden("origin", { place: 1 }), [false, false, false, false], "once solved");
  assert.deepEqual(hidden("next", { place: 1 }), hidden("next"), "but not by solving another");
});

test("a challenge opens on its sender's own time, or else on the fastest person's", () => {
  const racers = [
    racer(0, { place: 1, time_ms: 1000, bot: true }),
    racer(1, { place: 2, time_ms: 5000 }),
    racer(2, { place: 3, time_ms: 6000, wait_ms: 4000 }),
    racer(3),
  ];
  const times = (sender) => rivalsIn({ racers }, sender).map(({ own_ms }) => own_ms);
  assert.deepEqual(times("1"), [5000, 1000, 2000]);
  for (const sender of [null, "3", "x"]) assert.deepEqual(times(sender), [2000, 1000, 5000]);
});

test("a challenge has the times of its record's ghosts, even if its sender gave up", () => {
  const rivals = rivalsIn({ racers: [racer(0)], ghosts: [GHOST] }, "0");
  assert.deepEqual(
    rivals.map(({ name, own_ms }) => [name, own_ms]),
    [["Ghost", 2000]],
  );
});

test("ghosts that had one seat in several records each have their own key, name and moves", (t) => {
  const moves = { a: "L", b: "U", c: "D" };
  const ghosts = Object.keys(moves).map((record) => ({ ...GHOST, record }));
  const client = new Server(t).admit(racing({ ghosts, racers: [] }));
  findMoves(client.ghosts, (id) => ({ racers: [{ seat: 0, moves: moves[id], times_ms: [0] }] }));
  const shown = client.ghosts.map((ghost) => ghost.at(0, false));
  assert.equal(new Set(shown.map(({ key }) => key)).size, 3);
  assert.deepEqual(
    shown.map(({ name, board }) => [name, board.blank]),
    [
      ["Ghost #1", 4],
      ["Ghost #2", 6],
      ["Ghost #3", 0],
    ],
  );
});

test("a crowd of ghosts asks for four records at a time, and for none that is gone", () => {
  const ghosts = ghostsOn(
    BOARD,
    [..."abcdefgh"].map((record) => ({ ...GHOST, record })),
  );
  let asked = "";
  const ask = (id) => {
    asked += id;
    return id === "a" ? "noRecord" : "loading";
  };
  assert.deepEqual(
    [findMoves(ghosts, ask), findMoves(ghosts, ask), asked],
    [true, true, "abcdebcde"],
  );
});

const WAITER = { ...finisher(5000), wait_ms: 3000, moves: "LLU", times_ms: [3500, 4000, 5000] };

test("a replay of an even start shows who is still waiting, and then their own time", () => {
  const race = replayOf([WAITER]);
  const states = [2999, 3000, 5000].map((ms) => race.at(ms)[0]);
  assert.deepEqual(
    states.map(({ status }) => status),
    ["waiting", "racing", "finished"],
  );
  assert.equal(resultOf(states[2]), "2.00");
});

test("a ghost from an even start begins at zero", () => {
  const race = replayOf([], [GHOST], { racers: [WAITER] });
  assert.deepEqual(race.moveTimes, [500, 1000, 2000]);
  assert.deepEqual([race.at(0)[0].status, race.at(1000)[0].steps], ["racing", 2]);
});

test("a ghost that has a wait in this race moves that much later", () => {
  const ghosts = CHALLENGE.ghosts.map((ghost) => ({ ...ghost, wait_ms: 100, time_ms: 2100 }));
  assert.deepEqual(replayOf([], ghosts, { racers: [WAITER] }).moveTimes, [600, 1100, 2100]);
});

test("par is played as a race of its own, to the solved board", () => {
  const race = parRace({ id: "abc", board: BOARD, ...CHALLENGE }, "LLU", "Par");
  assert.deepEqual(
    race.at(race.length).map(({ name, board }) => [name, `${board}`]),
    [["Par", SOLVED]],
  );
});

test("one step is not steps", () => {
  assert.deepEqual([0, 1, 2].map(stepsText), ["0 steps", "1 step", "2 steps"]);
});

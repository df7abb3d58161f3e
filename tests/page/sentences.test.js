// What the race and the lobby say in each state of a room.

import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { awaited, lagNote, nextStep } from "../../client_web/room/lobby.js";
import { unfinishedBoard, wasCutOff } from "../../client_web/room/off-clock.js";
import { banner } from "../../client_web/room/race.js";
import { ending, evenStart, verdict } from "../../client_web/words/sentences.js";
import "../../client_web/words/en.js";
import { BOARD, lobby, racer, racing, Server } from "./support.js";

const out = (seat, dnf_reason) => racer(seat, { status: "dnf", dnf_reason });
const placed = (seat, place) => racer(seat, { status: "finished", place, time_ms: place * 1000 });
const over = (end_reason, ...racers) => racing({ phase: "finished", end_reason, racers });

for (const [sentence, room, solo = false] of [
  ["Solved in 1.00", over(null, placed(0, 1)), true],
  ["You won!", over(null, placed(0, 1), out(1))],
  ["You won! (with help)", over(null, { ...placed(0, 1), helped: true }, out(1))],
  ["You gave up, so the race ended.", over("host", out(0, "gave_up"), { ...out(1), bot: true })],
  ["You came 2nd", over(null, placed(0, 2), placed(1, 1))],
  ["You are out of this race", racing({ racers: [out(0), racer(1)] })],
  ["Time is up.", over("time_limit", out(0)), true],
  ["The host ended the race.", over("host", out(0), out(1))],
  ["", over("host", out(0)), true],
]) {
  test(`the banner says "${sentence}" ${solo ? "alone" : "among others"}`, (t) => {
    assert.equal(banner(new Server(t, { solo }).admit(room)), sentence);
  });
}

test("one who has no place is told who won, or that nobody did", (t) => {
  const server = new Server(t);
  const client = server.admit(over("host", out(0), placed(1, 1)));
  assert.equal(verdict(client), "Racer 1 wins");
  server.send(over("host", out(0), out(1)));
  assert.equal(verdict(client), "Nobody finished");
});

test("each way of cutting a race short is named", () => {
  for (const [reason, words] of [
    ["bots", /did not wait for the bots/],
    ["absence", /stayed away/],
    ["finish_window", /after the first finish/],
  ])
    assert.match(ending({ room: over(reason) }), words);
});

test("each racer is told what an even start is doing, as its waits change", () => {
  const told = (seat, ms, ...fields) => {
    const racers = fields.map((each, at) => racer(at, { wait_ms: 0, usual_ms: 5000, ...each }));
    return evenStart({ room: racing({ even: true, racers }), me: racers[seat] }, ms);
  };
  const fast = { wait_ms: 8000 };
  assert.match(told(0, 0, { usual_ms: null }, { usual_ms: null }), /This race sets the waits/);
  assert.equal(told(0, 2500, {}, fast), "Your head start: 6 s on Racer 1");
  assert.equal(told(1, 2500, {}, fast), "Racer 0 has a head start.");
  assert.match(told(2, 0, {}, {}, fast), /The slower racers/);
  assert.match(told(1, 2500, { status: "dnf" }, { wait_ms: 5000 }), /cut short/);
  assert.deepEqual(
    [told(0, 8000, {}, fast), told(1, 8000, {}, fast), told(0, 0, {}, {})],
    ["", "", ""],
  );
});

test("a board may be finished off the clock, unless it is solved or a challenge is next", () => {
  const board = (me, settings = {}, run = null) =>
    unfinishedBoard({ room: { ...over("host"), settings }, me, run });
  assert.deepEqual([board(out(0)), board(out(0, "gave_up"))], [BOARD, BOARD]);
  const refused = [
    board(placed(0, 1)),
    board(out(0), { challenge: "abc" }),
    board(out(0), {}, { late: true }),
  ];
  assert.deepEqual(refused, [null, null, null]);
});

test("the board stays in view only for one who was moving when someone else ended the race", () => {
  const stays = (fields, hosting = false, before = racing()) =>
    wasCutOff(
      { room: over("host"), me: { ...out(0, "out_of_time"), steps: 4, ...fields }, hosting },
      before,
    );
  assert.equal(stays({}), true);
  const others = [
    stays({ steps: 0 }),
    stays({ dnf_reason: "gave_up" }),
    stays({}, true),
    stays({}, false, over("host")),
  ];
  assert.deepEqual(others, [false, false, false, false]);
});

test("a guest is told whom the room waits for, and whether they are away", () => {
  const hosted = (connected) => awaited({ host: 0, racers: [racer(0, { connected })] });
  assert.equal(hosted(true), "Waiting for Racer 0 to start");
  assert.equal(hosted(false), "Waiting for Racer 0, the host, to come back");
  assert.match(awaited({ host: null, racers: [] }), /no host/);
});

test("the main button follows the racer's role and the room's next race", () => {
  const guest = (fields) => nextStep({ me: racer(1, fields) }, lobby());
  const host = (fields) => nextStep({ me: racer(0), hosting: true }, lobby(fields));
  assert.equal(nextStep({}, lobby()), "joinRace");
  assert.equal(nextStep({}, { settings: { league: {} } }), "joinLeague");
  const guests = [{}, { ready: true }, { sit_out: true }].map(guest);
  assert.deepEqual(guests, ["imReady", "undoReady", "stopSittingOut"]);
  const matches = [2, 3].map((played) => ({ match: { played, rounds: 3 } }));
  const hosts = [{}, { phase: "finished" }, ...matches].map(host);
  assert.deepEqual(hosts, ["start", "again", "startRound", "newMatch"]);
});

test("a lag that the start does not make up for in full says how much it does", (t) => {
  const server = new Server(t);
  const client = server.admit(lobby());
  server.send({ type: "lag", ms: 800 });
  assert.match(lagNote(client), /800 ms.*500 ms of it/);
});

// A racer's solves, averages and bests, and the file that holds them.

import "./globals.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import * as days from "../../client_web/core/kept/days.js";
import * as solves from "../../client_web/core/kept/solves.js";
import { allBests } from "../../client_web/core/kept/solves.js";
import { remember, timesAreKept } from "../../client_web/core/kept/storage.js";
import { layOut } from "../../client_web/solo/progress.js";
import { loadTimes, writeTimes } from "../../client_web/solo/times-file.js";
import { racer, racing, Server } from "./support.js";

function newDevice() {
  for (const key of ["solves", "bests", "daily", "solvedSizes"]) remember(key, null);
}
beforeEach(newDevice);

const times = () => solves.timesOn(solves.allSolves(), "3x3");
const bests = () => [allBests()["3x3"]?.time_ms, allBests()["3x3"]?.steps];

test("an average drops the best and the worst, so it bears one DNF and not two", () => {
  assert.equal(solves.average([1, 2, 3, 4], 5), null);
  assert.equal(solves.average([99, 10, 1, 20, Infinity, 30], 5), 20);
  assert.equal(solves.average([10, Infinity, 20, Infinity, 30], 5), Infinity);
  const twelve = Array.from({ length: 12 }, (_, at) => 12_000 - at * 1000);
  assert.equal(solves.average(twelve, 12), 6500);
});

test("single times are cut to hundredths, and their average is rounded", () => {
  assert.equal(solves.average([9000, 10_000, 10_010, 10_010, 12_000], 5), 10_010);
  assert.equal(solves.average([9000, 10_009, 10_009, 10_019, 12_000], 5), 10_000);
});

const keep = (race, me, { room, run } = {}) =>
  solves.keepSolve({ room: racing({ race, ...room }), me: racer(0, me), run });
const FINISHED = { status: "finished", time_ms: 5000, steps: 30 };
const DROPPED = { status: "dnf", steps: 4 };

test("a solve is kept once, and chosen, untouched and helped boards are in no average", () => {
  keep(1, { steps: 3 });
  keep(1, FINISHED);
  keep(1, FINISHED);
  keep(2, DROPPED);
  keep(3, { status: "dnf" });
  keep(4, FINISHED, { room: { chosen: true } });
  keep(5, DROPPED, { run: { helped: true, letters: "" } });
  keep(6, FINISHED, { room: { size: "4x4" } });
  keep(7, { ...FINISHED, helped: true });
  assert.deepEqual(times(), [5000, Infinity]);
  const rows = solves.spreadsheet(solves.allSolves()).trim().split("\r\n");
  assert.deepEqual(
    rows.slice(1).map((row) => row.split("Z,")[1]),
    [
      "3x3,finished,5000,30,full",
      "3x3,dnf,,4,full",
      "3x3,helped,,4,full",
      "4x4,finished,5000,30,full",
      "3x3,helped,5000,30,full",
    ],
  );
});

test("an easy board is marked, and sets no best or average, after a trip through a file too", () => {
  keep(1, FINISHED, { room: { shuffle: "easy" } });
  keep(2, DROPPED, { room: { shuffle: "medium" } });
  keep(3, { ...FINISHED, time_ms: 9000, steps: 50 }, { room: { shuffle: "full" } });
  const file = writeTimes();
  newDevice();
  loadTimes(file);
  assert.deepEqual([times(), bests()], [[9000], [9000, 50]]);
  assert.deepEqual(
    solves.allSolves().map(({ shuffle }) => shuffle),
    ["easy", "medium", undefined],
  );
});

test("a times file of format 1 still loads", () => {
  const solve = { race: "K7QF2M 1", at: 1, size: "3x3", time_ms: 5000, steps: 30 };
  const file = { kind: "tilerace times", format: 1, solves: [solve], bests: {}, daily: {} };
  assert.deepEqual(
    [loadTimes(JSON.stringify(file)), bests()],
    [{ solves: 1, days: 0 }, [5000, 30]],
  );
});

test("a size is solved by any board of it, but not with help", () => {
  keep(1, { ...FINISHED, helped: true });
  keep(2, DROPPED);
  assert.equal(solves.hasSolved("3x3"), false);
  keep(3, FINISHED, { room: { chosen: true } });
  assert.deepEqual(["3x3", "4x4"].map(solves.hasSolved), [true, false]);
});

test("a solve gains its record when the race ends, and a deleted one stays deleted", () => {
  for (const race of [1, 2]) keep(race, FINISHED);
  solves.deleteSolve("K7QF2M 2");
  for (const race of [1, 2]) keep(race, FINISHED, { room: { record: `r${race}` } });
  assert.deepEqual(
    solves.allSolves().map(({ record }) => record),
    ["r1"],
  );
});

test("the oldest solves make way once the history is full", () => {
  const full = Array.from({ length: solves.SOLVES_KEPT }, (_, at) => ({
    race: `OLD ${at}`,
    at,
    time_ms: null,
  }));
  remember("solves", full);
  keep(1, FINISHED);
  const kept = solves.allSolves().map(({ race }) => race);
  assert.deepEqual([kept.length, kept[0], kept.at(-1)], [full.length, "OLD 1", "K7QF2M 1"]);
});

test("the fastest time and the fewest steps are separate bests, and help sets neither", () => {
  keep(1, FINISHED);
  keep(2, { ...FINISHED, time_ms: 15_000, steps: 19 });
  keep(3, { ...FINISHED, time_ms: 1000, steps: 10, helped: true });
  const races = { time_race: "K7QF2M 1", steps_race: "K7QF2M 2" };
  assert.deepEqual(allBests(), { "3x3": { time_ms: 5000, steps: 19, ...races } });
});

test("times and bests leave out the wait of an even start", () => {
  keep(1, { ...FINISHED, own_ms: 2000, wait_ms: 4000 });
  assert.deepEqual([times(), bests()], [[2000], [2000, 30]]);
});

test("a deleted solve takes its bests along, and its room does not bring it back", () => {
  keep(1, FINISHED);
  keep(2, { ...FINISHED, time_ms: 1000 });
  solves.deleteSolve("K7QF2M 2");
  keep(2, { ...FINISHED, time_ms: 1000 });
  assert.deepEqual([times(), bests()], [[5000], [5000, 30]]);
  solves.deleteSolve("K7QF2M 1");
  assert.deepEqual([times(), allBests()], [[], {}]);
});

const alone = (fields, phase = "racing") => racing({ phase, racers: [racer(0, fields)] });
const solvedIn = (time_ms) =>
  alone({ status: "finished", time_ms, steps: 3, board: "1 2 3/4 5 6/7 8 0" }, "finished");

test("a board that is left is a DNF, until the racer comes back and solves it", (t) => {
  const server = new Server(t, { solo: true });
  const client = server.admit(alone());
  solves.keepSolve(client, true);
  assert.deepEqual(times(), [], "but not before a move");
  client.move("L");
  solves.keepSolve(client, true);
  assert.deepEqual(times(), [Infinity]);
  client.move("LU");
  server.send(solvedIn(900));
  solves.keepSolve(client);
  assert.deepEqual(times(), [900]);
});

for (const [name, solo, room, kept] of [
  ["alone, 15 s late, keeps the page's time", true, solvedIn(18_940), [3800, true]],
  ["alone, after the end, does too", true, alone({ status: "dnf" }, "finished"), [3800, true]],
  ["alone, within a second, has the server's", true, solvedIn(4100), [4100, undefined]],
  ["in a room, however late, has the server's", false, solvedIn(18_940), [18_940, undefined]],
]) {
  test(`a solve that arrives ${name}`, async (t) => {
    const server = new Server(t, { solo });
    const client = server.admit(alone());
    await server.pass(3800);
    client.move("LLU");
    await server.reconnect(room);
    solves.keepSolve(client);
    const [{ time_ms, unverified, steps }] = solves.allSolves();
    assert.deepEqual([time_ms, unverified, steps], [...kept, 3]);
    assert.deepEqual(client.saved.run.solve, { time_ms: 3800, steps: 3 }, "for a reload");
  });
}

test("a solo solve is kept before the server answers, whose time then takes its place and its best", async (t) => {
  const server = new Server(t, { solo: true });
  const client = server.admit(alone());
  const kept = () => {
    solves.keepSolve(client);
    return [times(), bests()[0], solves.allSolves()[0].unverified];
  };
  await server.pass(3800);
  client.move("LLU");
  assert.deepEqual(kept(), [[3800], 3800, true]);
  server.send(solvedIn(4100));
  assert.deepEqual(kept(), [[4100], 4100, undefined]);
});

test("times are not said to be kept from a write that fails until one that succeeds", (t) => {
  const setItem = t.mock.fn();
  globalThis.window = { localStorage: { setItem, getItem: () => null } };
  t.after(() => delete globalThis.window);
  newDevice();
  setItem.mock.mockImplementation(assert.fail);
  keep(1, FINISHED);
  assert.deepEqual([timesAreKept(), times()], [false, [5000]]);
  setItem.mock.mockImplementation(() => {});
  keep(2, FINISHED);
  assert.equal(timesAreKept(), true);
});

test("a DNF has a mark in the plot, and no line runs through it", () => {
  const { runs, dnfs } = layOut([3000, 2000, Infinity, 1000, Infinity]);
  const points = runs.map((run) => run.map(({ across, down }) => `${across} ${down}`));
  assert.deepEqual(points, [["0 0", "0.25 0.5"], ["0.75 1"]]);
  assert.deepEqual(dnfs, [0.5, 1]);
});

const daysAgo = (count) => days.today(new Date(new Date().setHours(12 - 24 * count)));

function solveDay(count, race) {
  days.countTry(daysAgo(count), race);
  days.countSolve(daysAgo(count), race, { time_ms: 9000, steps: 90, record: null });
}

/** Gives the file of a device with two solves and the two days before today, and a new device. */
function fileFromElsewhere() {
  keep(1, FINISHED);
  keep(2, DROPPED);
  solveDay(2, "A 1");
  solveDay(1, "B 1");
  const file = writeTimes();
  newDevice();
  return file;
}

test("a file adds its times and joins its streak, and loading it twice adds nothing", () => {
  const file = fileFromElsewhere();
  keep(3, { ...FINISHED, time_ms: 7000, steps: 20 });
  days.countTry(daysAgo(1), "C 1");
  solveDay(0, "D 1");
  assert.deepEqual(loadTimes(file), { solves: 2, days: 2 });
  assert.deepEqual([times().length, bests(), days.streakOn(days.today())], [3, [5000, 20], 3]);
  assert.deepEqual(days.dayOf(daysAgo(1)).tries, ["B 1", "C 1"]);
  const once = writeTimes();
  for (const again of [file, once]) assert.deepEqual(loadTimes(again), { solves: 0, days: 0 });
  assert.equal(writeTimes(), once);
});

test("an older file does not bring back a deleted solve, and a newer one deletes it too", () => {
  const older = fileFromElsewhere();
  loadTimes(older);
  solves.deleteSolve("K7QF2M 1");
  const newer = writeTimes();
  for (const files of [[older], [older, newer]]) {
    for (const file of files) loadTimes(file);
    assert.deepEqual([times(), allBests()], [[Infinity], {}]);
    newDevice();
  }
});

test("a damaged file changes nothing, and its fault is named", () => {
  const file = fileFromElsewhere();
  const empty = writeTimes();
  for (const [text, message, where = ""] of [
    ["", "file.other"],
    ["null", "file.other"],
    [solves.spreadsheet([]), "file.other"],
    ['{"format":1,"racers":[]}', "file.other"],
    [file.slice(0, -9), "file.cut"],
    [file.replace('"format":2', '"format":3'), "file.newer"],
    [file.replace('"time_ms":5000', '"time_ms":"5000"'), "file.damaged", "solves[0].time_ms"],
    [file.replace('"time_ms":null,', ""), "file.damaged", "solves[1].time_ms"],
    [file.replace('"size":"3x3"', '"size":"=1+1"'), "file.damaged", "solves[0].size"],
    [file.replace('{"3x3":', '{"__proto__":'), "file.damaged", "bests"],
    [file.replace(daysAgo(1), "2026-02-30"), "file.damaged", "daily"],
    [
      file.replace('"streak":2', '"streak":-2'),
      "file.damaged",
      `daily.${daysAgo(1)}.result.streak`,
    ],
  ]) {
    assert.throws(() => loadTimes(text), { message, where });
    assert.equal(writeTimes(), empty);
  }
});

for (const [release, best] of [
  ["format-1", [411, 23]],
  ["format-2", [813, 19]],
]) {
  test(`what the page of ${release} kept goes through a file, and its bests stand`, () => {
    const path = new URL(`../fixtures/${release}/browser.json`, import.meta.url);
    for (const [key, text] of Object.entries(JSON.parse(readFileSync(path)).localStorage))
      remember(key.replace("tilerace:", ""), JSON.parse(text));
    const [file, kept] = [writeTimes(), JSON.stringify([solves.allSolves(), days.allDays()])];
    newDevice();
    loadTimes(file);
    assert.deepEqual([solves.allSolves(), days.allDays()], JSON.parse(kept));
    keep(1, FINISHED);
    assert.deepEqual(bests(), best);
  });
}

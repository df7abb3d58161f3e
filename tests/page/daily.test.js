import "./globals.js";
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import * as days from "../../client_web/core/kept/days.js";
import { keepSeat, recall, remember, vacateSeat } from "../../client_web/core/kept/storage.js";
import { shareText } from "../../client_web/solo/daily-card.js";
import "../../client_web/words/en.js";

beforeEach(() => remember("daily", {}));

function solveDaily(date, race, time_ms = 1000, record = null) {
  days.countTry(date, race);
  days.countSolve(date, race, { time_ms, steps: 90, record });
}

test("the daily board follows the device's calendar, and its seed never changes", () => {
  assert.equal(days.seedOf(days.today(new Date(2027, 0, 2, 23, 59))), "daily 2027-01-02");
  assert.equal(days.today(new Date(2027, 0, 3, 0, 0)), "2027-01-03");
});

test("a day's result is its first solve, which says what try it was and gains its record", () => {
  days.countTry("2027-01-01", "A 1");
  solveDaily("2027-01-01", "B 1", 9000);
  solveDaily("2027-01-01", "B 1", 9000, "abc");
  solveDaily("2027-01-01", "C 1", 2000, "def");
  const result = { time_ms: 9000, steps: 90, record: "abc", attempt: 2, streak: 1 };
  assert.deepEqual(days.dayOf("2027-01-01").result, result);
});

test("a day's unverified time gives way to the server's only if that came within a second", () => {
  const after = (date, time_ms) => {
    days.countTry(date, "A 1");
    days.countSolve(date, "A 1", { time_ms: 9000, steps: 90, record: null, unverified: true });
    solveDaily(date, "A 1", time_ms);
    const { result } = days.dayOf(date);
    return [result.time_ms, result.unverified, result.streak];
  };
  assert.deepEqual(after("2027-01-01", 9200), [9200, undefined, 1]);
  assert.deepEqual(after("2027-01-02", 60_000), [9000, true, 2]);
});

test("a streak outlasts the days that are kept, and ends with a day that is missed", () => {
  for (let day = 1; day <= 70; day++) solveDaily(days.today(new Date(2028, 0, day)), `A ${day}`);
  assert.equal(Object.keys(recall("daily")).length, 30);
  assert.deepEqual(["2028-03-10", "2028-03-11", "2028-03-12"].map(days.streakOn), [70, 70, 0]);
  solveDaily("2028-03-12", "B 1");
  assert.equal(days.streakOn("2028-03-12"), 1);
});

test("tomorrow's board from a friend is remembered, and joins the streak once today's is solved", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: new Date(2027, 2, 14, 23, 59, 30) });
  const dates = ["2027-03-13", "2027-03-14", "2027-03-15", "2027-03-17", ""];
  assert.deepEqual(dates.map(days.stillCounts), [false, true, true, false, false]);
  assert.equal(days.untilTomorrow(), 30_000);
  days.countReplay({ seed: "daily 2027-03-15", size: "4x4" });
  solveDaily("2027-03-15", "A 1");
  solveDaily("2027-03-14", "B 1");
  const { attempt, streak } = days.dayOf("2027-03-15").result;
  assert.deepEqual([attempt, streak], [2, 2]);
});

test("only a 4x4 on a real date's seed is a daily board", () => {
  assert.equal(days.dateOf({ seed: "daily 2027-03-14", size: "4x4" }), "2027-03-14");
  assert.equal(days.dateOf({ seed: "daily 2027-03-14", size: "2x2" }), "");
  for (const seed of [null, "daily 2027-02-30", "daily 7", "party 2027-03-14"])
    assert.equal(days.dateOf({ seed, size: "4x4" }), "");
});

test("a try goes on while its seat is held, unless it is over, had help, or the day has a result", () => {
  const seat = { room: "K7QF2M", token: "secret", run: { race: 1 } };
  const after = (change) => {
    change();
    return days.roomOfOpenTry("2027-01-01");
  };
  days.countTry("2027-01-01", "K7QF2M 1");
  const rooms = [
    () => keepSeat({ ...seat, run: { race: 1, helped: true } }),
    () => keepSeat({ ...seat, over: true }),
    () => vacateSeat(seat),
    () => keepSeat(seat),
    () => solveDaily("2027-01-01", "K7QF2M 1"),
  ].map(after);
  assert.deepEqual(rooms, [undefined, undefined, undefined, "K7QF2M", undefined]);
});

test("the lines for a chat have the result, and the week as a picture", () => {
  for (const day of ["01", "05", "06"]) solveDaily(`2027-01-${day}`, `A ${day}`);
  days.countTry("2027-01-07", "B 1");
  solveDaily("2027-01-07", "C 1", 61_239);
  const { result } = days.dayOf("2027-01-07");
  assert.deepEqual(shareText("2027-01-07", result, 50, "LINK").split("\n"), [
    "Tilerace 2027-01-07 · 1:01.23 · 90 steps (par 50) · try 2",
    "🟩⬜⬜⬜🟩🟩🟨 🔥 3 days in a row",
    "LINK",
  ]);
  const offline = shareText("2027-01-07", { ...result, unverified: true }, null, "");
  assert.match(offline, /1:01.23 · not verified · 90 steps · try 2/);
});

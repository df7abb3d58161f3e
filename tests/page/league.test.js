import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { isLeagueSecret } from "../../client_web/after/actions.js";
import { dayOf, shareText, waits } from "../../client_web/league/day.js";
import { mondayOf, peopleOf, runningDay, weekTable } from "../../client_web/league/table.js";
import { partedBy } from "../../client_web/room/points.js";
import { dayWord } from "../../client_web/room/yours.js";
import "../../client_web/words/en.js";
import "../../client_web/words/league.js";
import { verdict } from "../../client_web/words/sentences.js";
import { lobby, racer, racing, Server } from "./support.js";

const [MONDAY, TUESDAY, WEDNESDAY] = ["2027-01-04", "2027-01-05", "2027-01-06"];
const PEOPLE = ["Ana", "Bo", "Cy", "Ana"].map((name, seat) => ({ seat, name, bot: false }));

const solved = (seat, place, points) => ({
  ...{ ...PEOPLE[seat], status: "finished", place, points },
  ...{ time_ms: place * 10_000, steps: 80, record: "secret" },
});
const running = (seat) => ({ ...PEOPLE[seat], status: "racing", place: null, points: 0 });

const week = (fields) => ({
  ...{ type: "league", monday: MONDAY, closed: false, champions: [], weeks: [] },
  racers: [
    { ...PEOPLE[1], rank: 1, points: 3, wins: 1 },
    { ...PEOPLE[0], rank: 2, points: 1, wins: 0 },
  ],
  days: [
    { day: MONDAY, results: [solved(1, 1, 1)] },
    { day: TUESDAY, results: [solved(1, 1, 2), solved(0, 2, 1), running(2)] },
    { day: WEDNESDAY, results: [] },
  ],
  ...fields,
});

const seen = (seat, date, fields) =>
  dayOf(weekTable(week(fields), PEOPLE), date, { seat, today: TUESDAY, people: PEOPLE });

test("a week runs from Monday to Sunday, through the turn of a year", () => {
  const mondays = ["2026-12-28", "2027-01-03", "2027-01-04"].map(mondayOf);
  assert.deepEqual(mondays, ["2026-12-28", "2026-12-28", MONDAY]);
});

test("the table has the server's order, then whoever has no points yet, with namesakes apart", () => {
  const { rows } = weekTable(week(), PEOPLE);
  assert.deepEqual(
    rows.map(({ name, rank, cells }) => [name, rank, ...cells.slice(0, 3).map((c) => c?.points)]),
    [
      ["Bo", 1, 1, 2, undefined],
      ["Ana #1", 2, undefined, 1, undefined],
      ["Cy", null, undefined, 0, undefined],
      ["Ana #4", null, undefined, undefined, undefined],
    ],
  );
});

test("a week that has closed lists only those who played in it", () => {
  const { rows } = weekTable(week({ closed: true }), PEOPLE);
  assert.deepEqual(
    rows.map(({ name }) => name),
    ["Bo", "Ana", "Cy"],
  );
});

test("a day waits if it was missed or is running, but not before its date or after its week", () => {
  const days = [MONDAY, TUESDAY, WEDNESDAY].map((date) => waits(seen(0, date)));
  assert.deepEqual(days, [true, false, false]);
  assert.equal(waits(seen(2, TUESDAY)), true);
  assert.equal(waits(seen(0, MONDAY, { closed: true })), false);
  assert.equal(waits(seen(null, MONDAY)), false);
  assert.deepEqual([runningDay([week()], 2), runningDay([week()], 0)], [TUESDAY, undefined]);
});

test("nobody waits for a bot, a passer-by, or one who left or was removed", () => {
  const racers = [racer(0), racer(1, { bot: true }), racer(2, { left: true })];
  const absent = [{ member: true }, { member: false }, { member: true, removed: true }];
  const people = peopleOf({
    racers,
    absent: absent.map((each, at) => ({ ...each, seat: at + 3 })),
  });
  assert.deepEqual(
    people.map(({ seat }) => seat),
    [0, 3],
  );
  assert.deepEqual(seen(0, TUESDAY).awaited, ["Ana #4"]);
});

test("the line for the chat has the place so far and the room's link, and no record", () => {
  const day = seen(0, TUESDAY);
  assert.deepEqual(shareText(day, day.own, { title: "Family", link: "LINK" }).split("\n"), [
    "Family · January 5 · 20.00\u00a0s · 80 steps · 2nd of 2 so far",
    "⬜🟩",
    "LINK",
  ]);
});

test("the home page says whether today's board waits", () => {
  const word = (found) => dayWord({ league: {}, tried: [MONDAY], trying: [], ...found }, TUESDAY);
  assert.deepEqual([{}, { tried: [TUESDAY] }, { trying: [MONDAY] }, { league: null }].map(word), [
    "boardWaits",
    "playedToday",
    "tryWaits",
    "",
  ]);
});

test("a try that loses its network goes on in its own room, and is saved as the group's", async (t) => {
  const entry = { type: "try", room: "FAM1LY", token: "secret", day: MONDAY };
  const server = new Server(t, {}, entry);
  const client = server.admit(racing());
  await server.reconnect(racing());
  assert.deepEqual(server.socket.sent[0], { type: "resume", room: "K7QF2M", token: "secret" });
  assert.deepEqual([client.saved.room, client.saved.day], ["FAM1LY", MONDAY]);
});

test("a try has no host, and claims no place among ghosts that are only some of the day's", (t) => {
  const entry = { type: "try", room: "FAM1LY", token: "secret", day: MONDAY };
  const racers = [racer(0, { status: "finished", place: 1, time_ms: 20_000 })];
  const room = racing({ try_of: { room: "FAM1LY", day: MONDAY }, racers, ghosts: [solved(1, 1)] });
  const client = new Server(t, {}, entry).admit(room);
  assert.deepEqual([client.contenders().length, verdict(client)], [2, "Solved in 20.00"]);
  assert.equal(client.hosting, false);
});

test("a try's record is a secret until its week closes", () => {
  const secret = (closed, record) =>
    isLeagueSecret({ weeks: new Map([[MONDAY, week({ closed })]]) }, record);
  assert.deepEqual(
    [secret(false, "secret"), secret(true, "secret"), secret(false, "live")],
    [true, false, false],
  );
});

test("what parts people on equal points is said once, and in days", () => {
  const rows = [null, "wins", null, "wins"].map((behind_on) => ({ behind_on }));
  assert.equal(partedBy(rows, "level"), "On equal points, whoever won more days is ahead.");
});

test("a seat lasts for a kept room's owner and members, and for everyone in a league", (t) => {
  const server = new Server(t);
  const client = server.admit(lobby());
  const lasts = (kept_days, creator, member, league = null) => {
    server.send(
      lobby({ kept_days, creator, racers: [racer(0, { member })], settings: { league } }),
    );
    return client.lasting;
  };
  assert.deepEqual([lasts(1, 0, true), lasts(365, 1, false)], [false, false]);
  assert.deepEqual(
    [lasts(365, 0, false), lasts(365, 1, true), lasts(365, 1, false, {})],
    [true, true, true],
  );
});

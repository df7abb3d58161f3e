// A week of a league as a table of people and days. The places and points are the server's.

/** @import { DayResult, League, MatchRacer, Room } from "../core/net/protocol.js" */

import { tellApart } from "../core/game/racers.js";
import { daysAfter } from "../core/kept/days.js";

/** @typedef {{ seat: number, name: string, given?: string, bot: boolean }} Person */

/**
 * `cells` has a try or null for each day from Monday. One who has no points yet may have no rank.
 * @typedef {Person & Pick<MatchRacer, "points" | "wins" | "behind_on"> &
 *   { rank: number?, cells: (DayResult | null)[] }} Row
 */

/** @typedef {ReturnType<typeof weekTable>} Table */

/** @param {string} date */
export const mondayOf = (date) => daysAfter(date, -((new Date(date).getUTCDay() + 6) % 7));

/**
 * @param {League} league
 * @param {Person[]} people Until the week closes, these have a row even if they have not played.
 */
export function weekTable({ monday, closed, racers, days }, people = []) {
  const dates = [0, 1, 2, 3, 4, 5, 6].map((count) => daysAfter(monday, count));
  const opened = dates.map((date) => days.find(({ day }) => day === date));
  const tries = opened.map((day) => new Map(day?.results.map((each) => [each.seat, each])));
  const triers = days.flatMap(({ results }) => results);
  /** @type {Map<number, Row>} */
  const bySeat = new Map();
  for (const person of [...racers, ...triers, ...(closed ? [] : people)]) {
    if (bySeat.has(person.seat)) continue;
    const { seat, name, given = name, bot } = /** @type {Person} */ (person);
    const line = "rank" in person ? person : { rank: null, points: 0, wins: 0, behind_on: null };
    const { rank, points, wins, behind_on } = line;
    const cells = tries.map((day) => day.get(seat) ?? null);
    bySeat.set(seat, { seat, name: given, bot, rank, points, wins, behind_on, cells });
  }
  const rows = [...bySeat.values()];
  tellApart(rows);
  return { monday, closed, dates, opened, rows };
}

/** @type {(room: Room) => Person[]} Those who are expected to play: its people, here or not. */
export const peopleOf = ({ racers, absent }) =>
  [...racers, ...absent.filter(({ member }) => member)]
    .filter(({ bot, left, removed }) => !bot && !left && !removed)
    .sort((a, b) => a.seat - b.seat);

/**
 * Whether a day that a racer has not tried can be played from a device whose date is `today`.
 * A day that has opened only further east is kept for when it comes.
 * @type {(table: Table, column: number, today: string) => boolean}
 */
export const isPlayable = ({ closed, dates, opened }, column, today) =>
  !closed && Boolean(opened[column]) && dates[column] <= today;

/** @type {(weeks: Iterable<League>, seat: number?) => string | undefined} */
export const runningDay = (weeks, seat) =>
  [...weeks]
    .flatMap(({ days }) => days)
    .find(({ results }) => results.some((each) => each.seat === seat && isRunning(each)))?.day;

/** @param {DayResult} result */
export const isRunning = ({ status }) => status === "racing" || status === "waiting";

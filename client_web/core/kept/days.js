// The daily board's seed, and what this browser has made of it day by day.

import { confirms } from "./solves.js";
import { heldSeats, raceKey, recall, remember } from "./storage.js";

const DAYS_KEPT = 30;
const TRIES_KEPT = 100; // of one day
const TRY_MS = 3600_000; // a race's usual time limit
const DAY_MS = 24 * 3600_000;
/** No friend's calendar is further ahead of this device's than that, wherever they live. */
const DAYS_AHEAD = 2;

/** Neither this nor the seed's form may change: pages of different releases share a day's board. */
export const DAILY_SIZE = "4x4";

/** @param {string} date */
export const seedOf = (date) => `daily ${date}`;

/**
 * The day's first solve without help.
 * @typedef {object} Result
 * @property {number} time_ms The racer's own.
 * @property {number} steps
 * @property {number} attempt Which try it was, from 1.
 * @property {number} streak The days in a row, up to this one.
 * @property {string?} record
 * @property {number} [seat] The racer's, if the record has others too.
 * @property {boolean} [unverified] Whether the time is the page's, and not the server's.
 */

/** @typedef {{ tries: string[], result?: Result }} Day Each try is named by its room and race. */

/** @returns {Record<string, Day>} By date. */
export const allDays = () => recall("daily", {});

/** The date on this device's calendar, like "2026-12-25". */
export function today(now = new Date()) {
  return dateAt(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()));
}

/** The ms until this device's midnight. */
export const untilTomorrow = (now = new Date()) => new Date(now).setHours(24, 0, 0, 0) - +now;

/** @param {number} ms */
const dateAt = (ms) => new Date(ms).toISOString().slice(0, 10);

/** @type {(date: string, count: number) => string} */
export const daysAfter = (date, count) => dateAt(Date.parse(date) + count * DAY_MS);

/** @param {string} text */
export const isDate = (text) => Date.parse(text) > 0 && daysAfter(text, 0) === text;

/** @param {{ seed?: string?, size?: string? }} race Gives the date whose board it is on, or "". */
export function dateOf({ seed, size }) {
  const date = seed?.slice(seedOf("").length) ?? "";
  return size === DAILY_SIZE && seed === seedOf(date) && isDate(date) ? date : "";
}

/** @param {string} date Today's board counts, and so does one that a friend's day has reached. */
export const stillCounts = (date) => date >= today() && date <= daysAfter(today(), DAYS_AHEAD);

/** @type {(date: string) => Day} */
export const dayOf = (date) => allDays()[date] ?? { tries: [] };

/** @param {string} date Gives the seven days that end with it. */
export function weekTo(date) {
  const days = allDays();
  const dates = [-6, -5, -4, -3, -2, -1, 0].map((count) => daysAfter(date, count));
  return dates.map((each) => ({ date: each, attempt: days[each]?.result?.attempt ?? 0 }));
}

/** @param {string} date A streak lasts through the day after its latest solve. */
export const streakOn = (date) =>
  (dayOf(date).result ?? dayOf(daysAfter(date, -1)).result)?.streak ?? 0;

/** @param {string} race */
export const dateTried = (race) =>
  Object.entries(allDays()).find(([, { tries }]) => tries.includes(race))?.[0];

/** @param {string} date Gives the room of a try that may still become its result, if there is one. */
export function roomOfOpenTry(date) {
  const { tries, result } = dayOf(date);
  const seat = heldSeats().find(
    ({ room, run }) => run && raceKey({ room, race: run.race }) === tries.at(-1),
  );
  const open = seat && !seat.over && !seat.run?.helped && Date.now() - seat.seen < TRY_MS;
  return open && !result ? seat.room : undefined;
}

/**
 * A try counts from the moment that its board is seen.
 * @type {(date: string, race: string) => void}
 */
export function countTry(date, race) {
  const day = dayOf(date);
  if (day.tries.includes(race)) return;
  keep({ [date]: { ...day, tries: [...day.tries.slice(0, TRIES_KEPT - 1), race] } }, date);
}

/** @param {{ seed?: string?, size: string }} record Watching a board before any try is the first. */
export function replayCostsTry(record) {
  const date = dateOf(record);
  return stillCounts(date) && !dayOf(date).tries.length;
}

/** @param {{ seed?: string?, size: string }} record */
export function countReplay(record) {
  if (replayCostsTry(record)) countTry(dateOf(record), "replay");
}

/**
 * Counting one again changes nothing, except for the server's time and its record, which come later.
 * @type {(date: string, race: string, solve: Omit<Result, "attempt" | "streak">) => void}
 */
export function countSolve(date, race, solve) {
  const day = dayOf(date);
  const attempt = day.tries.indexOf(race) + 1;
  if (day.result && day.result.attempt !== attempt) return;
  const first = day.result && !confirms(solve, day.result) ? day.result : solve;
  const result = { ...first, attempt, streak: day.result?.streak ?? 1, record: solve.record };
  keep({ [date]: { ...day, result } }, date);
}

/**
 * Adds another device's days. Where both have a result, this one's stands, with the longer streak.
 * @param {Record<string, Day>} others
 * @returns {number} How many days have gained a result.
 */
export function addDays(others) {
  const before = allDays();
  const merged = Object.entries(others).map(([date, theirs]) => {
    const ours = before[date] ?? { tries: [] };
    // A result's `attempt` is a place among its own tries, so those come first.
    const [first, second] = theirs.result && !ours.result ? [theirs, ours] : [ours, theirs];
    const tries = [...new Set([...first.tries, ...second.tries])].slice(0, TRIES_KEPT);
    const streak = Math.max(first.result?.streak ?? 0, second.result?.streak ?? 0);
    return [date, { tries, result: first.result && { ...first.result, streak } }];
  });
  keep(Object.fromEntries(merged), today());
  const solved = Object.entries(allDays()).filter(([, { result }]) => result);
  return solved.filter(([date]) => !before[date]?.result).length;
}

/**
 * Days may come in any order, so each result then takes up the streak of the day before it.
 * @param {Record<string, Day>} changed
 * @param {string} around The days that are nearest to this date are kept.
 */
function keep(changed, around) {
  const days = { ...allDays(), ...changed };
  const dates = Object.keys(days).sort();
  for (const date of dates) {
    const [{ result }, before] = [days[date], days[daysAfter(date, -1)]?.result];
    if (result && before) result.streak = Math.max(result.streak, before.streak + 1);
  }
  /** @param {string} date */
  const distance = (date) => Math.abs(Date.parse(date) - Date.parse(around));
  const nearest = dates.sort((a, b) => distance(a) - distance(b)).slice(0, DAYS_KEPT);
  remember("daily", Object.fromEntries(nearest.sort().map((date) => [date, days[date]])));
}

// This browser's solves on random boards, alone or in a race, with their averages and bests.
// The bests are stored apart from the solves, and outlast them.

/** @import { Client } from "../net/client.js" */

import { raceKey, recall, remember } from "./storage.js";

/** Over all sizes. The oldest go first. */
export const SOLVES_KEPT = 5000;

/** A solo solve that the server timed this much later than the page was held up on its way. */
const HELD_UP_MS = 1000;

/**
 * @typedef {object} Solve
 * @property {string} race Its room and number.
 * @property {number} at When it ended, in ms since 1970.
 * @property {string} size
 * @property {number?} time_ms The racer's own, or null for a DNF.
 * @property {number} steps
 * @property {string} [shuffle] Only if it was not a full one.
 * @property {string} [record] For its replay, once the race has ended.
 * @property {boolean} [helped]
 * @property {boolean} [unverified] Whether the time is the page's, and not the server's.
 * @property {boolean} [deleted] It stays as a mark, so that no reload or file brings it back.
 */

/** @param {string?} [shuffle] Whether it gives boards near the goal, which set no best or average. */
export const isEased = (shuffle) => Boolean(shuffle) && shuffle !== "full";

/** @param {Solve} solve Whether it counts for bests and averages. */
const counts = ({ helped, shuffle }) => !helped && !shuffle;

/** @returns {string[]} Those solved without help on any board, even one that sets no best. */
const solvedSizes = () => recall("solvedSizes", []);

/** @param {string} size Whether the racer knows its goal. */
export const hasSolved = (size) => size in allBests() || solvedSizes().includes(size);

/** @returns {Solve[]} The latest last, with the deleted ones. */
export const keptSolves = () => recall("solves", []);

export const allSolves = () => keptSolves().filter(({ deleted }) => !deleted);

/**
 * The racer's race as it stands. Alone, a solve that was made offline keeps the page's own time.
 * @param {Pick<Client, "room" | "me" | "run" | "alone">} client
 * @returns {Solve?} Null until they have moved.
 */
export function solveOf({ room, me, run, alone }) {
  const steps = Math.max(me?.steps ?? 0, run?.letters.length ?? 0);
  if (!room?.size || !me || !(steps || run?.late)) return null;
  const time_ms = me.own_ms ?? me.time_ms;
  const here = alone && run && (run.late || !run.board.distance) && run.solve;
  const heldUp = here && (time_ms ?? Infinity) - here.time_ms > HELD_UP_MS;
  return {
    ...{ race: raceKey(room), at: Date.now(), size: room.size, time_ms, steps },
    ...(isEased(room.shuffle) && { shuffle: String(room.shuffle) }),
    ...(room.record && { record: room.record }),
    ...(heldUp && { ...here, unverified: true }),
    ...((me.helped || run?.helped) && { helped: true }),
  };
}

/**
 * Whether an account of a solve has the server's time for one that only the page had timed.
 * @typedef {Pick<Solve, "time_ms" | "unverified">} Timed
 * @type {(solve: Timed, old: Timed) => boolean}
 */
export const confirms = ({ time_ms, unverified }, old) =>
  Boolean(old.unverified && !unverified) &&
  (time_ms ?? Infinity) - Number(old.time_ms) <= HELD_UP_MS;

/**
 * Keeps the racer's race once it is over for them. A solo solve is kept at once, since the tab may
 * be closed before the server answers. Keeping one twice changes nothing.
 * @param {Pick<Client, "room" | "me" | "run" | "alone">} client
 * @param {boolean} leaving If so, a board that is unsolved is a DNF, until they come back to it.
 */
export function keepSolve(client, leaving = false) {
  const solve = solveOf(client);
  if (!solve || !(leaving || solve.unverified || client.me?.status !== "racing")) return;
  if (solve.time_ms !== null && !solve.helped && !hasSolved(solve.size))
    remember("solvedSizes", [...solvedSizes(), solve.size]);
  if (!client.room?.chosen) addSolves([solve]);
}

/** @param {string} race */
export function deleteSolve(race) {
  const solve = keptSolves().find((each) => each.race === race);
  if (solve) addSolves([{ ...solve, deleted: true }]);
}

/**
 * Adds solves to those that are kept, one for each race, and counts them for the bests.
 * @param {Solve[]} solves
 * @param {Record<string, Bests>} [bests] Those of the device that they come from.
 * @returns {number} How many are new.
 */
export function addSolves(solves, bests) {
  const before = new Map(keptSolves().map((solve) => [solve.race, solve]));
  const news = solves.flatMap((solve) => {
    const old = before.get(solve.race);
    if (!old || replaces(solve, old)) return old?.record ? { ...solve, record: old.record } : solve;
    return solve.record && !old.record ? { ...old, record: solve.record } : [];
  });
  if (!news.length && !bests) return 0;
  const byRace = new Map(before);
  for (const solve of news) byRace.set(solve.race, solve);
  const all = [...byRace.values()].sort((a, b) => a.at - b.at);
  const latest = all.slice(-SOLVES_KEPT);
  const corrected = news.filter(({ race }) => before.get(race)?.unverified);
  countBests(all, [...corrected, ...all.filter(({ deleted }) => deleted)], bests);
  remember("solves", latest);
  return latest.filter(({ race, deleted }) => !deleted && !before.has(race)).length;
}

/**
 * Of two accounts of one race, a finish comes before a DNF, then a deletion, then the one that
 * confirms the other, then the longer.
 * @type {(solve: Solve, old: Solve) => boolean}
 */
function replaces(solve, old) {
  const [finished, deleted] = [solve.time_ms !== null, Boolean(solve.deleted)];
  if (finished !== (old.time_ms !== null)) return finished;
  if (deleted !== Boolean(old.deleted)) return deleted;
  return confirms(solve, old) || solve.steps > old.steps;
}

/**
 * The times that count on a size, with Infinity for a DNF.
 * @type {(solves: Solve[], size: string) => number[]}
 */
export const timesOn = (solves, size) =>
  solves
    .filter((solve) => solve.size === size && counts(solve))
    .map(({ time_ms }) => time_ms ?? Infinity);

/**
 * The mean of the latest `count` without their best and worst, so two DNFs make it Infinity.
 * As puzzle timers do, it cuts each time to hundredths of a second, and rounds the mean to them.
 * @type {(times: number[], count: number) => number | null} Null until there are that many.
 */
export function average(times, count) {
  if (times.length < count) return null;
  const sorted = times.slice(-count).sort((a, b) => a - b || 0);
  const hundredths = sorted.slice(1, -1).reduce((sum, ms) => sum + Math.floor(ms / 10), 0);
  return Math.round(hundredths / (count - 2)) * 10;
}

/** @param {Solve[]} solves */
export function spreadsheet(solves) {
  const rows = solves.map(({ at, size, time_ms, steps, helped, unverified, shuffle = "full" }) => {
    const finish = unverified ? "unverified" : "finished";
    const status = helped ? "helped" : time_ms === null ? "dnf" : finish;
    return [new Date(at).toISOString(), size, status, time_ms ?? "", steps, shuffle].join();
  });
  return ["ended_at,size,status,time_ms,steps,shuffle", ...rows, ""].join("\r\n");
}

/**
 * The fastest time and the fewest steps, which are often from two races. Each names its own.
 * @typedef {{ time_ms: number, steps: number, time_race?: string, steps_race?: string }} Bests
 */

/** @returns {Record<string, Bests>} By size. */
export const allBests = () => recall("bests", {});

/**
 * Brings the bests up to date.
 * @param {Solve[]} solves All that are kept, with the deleted ones.
 * @param {Solve[]} withdrawn Deleted or corrected. A best that one held goes to the best solve left.
 * @param {Record<string, Bests>} [others] Another device's.
 */
function countBests(solves, withdrawn, others = {}) {
  const lapsed = new Set(withdrawn.map(({ race }) => race));
  /** @type {Record<string, Bests>} */
  const bests = {};
  /** @type {(size: string, rival: Bests, except?: Set<string>) => void} A tie takes no best. */
  function enter(size, { time_ms, time_race, steps, steps_race }, except) {
    bests[size] ??= { time_ms: Infinity, steps: Infinity };
    const best = bests[size];
    if (time_ms < best.time_ms && !except?.has(time_race ?? ""))
      Object.assign(best, { time_ms, time_race });
    if (steps < best.steps && !except?.has(steps_race ?? ""))
      Object.assign(best, { steps, steps_race });
  }
  for (const [size, kept] of [allBests(), others].flatMap(Object.entries))
    enter(size, kept, lapsed);
  for (const { size, race, time_ms, steps, deleted } of solves.filter(counts)) {
    if (time_ms !== null && !deleted)
      enter(size, { time_ms, steps, time_race: race, steps_race: race });
  }
  const whole = Object.entries(bests).filter(([, best]) => best.time_ms + best.steps < Infinity);
  remember("bests", Object.fromEntries(whole));
}

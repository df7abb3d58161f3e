// This browser's own personal bests, by size. They are kept apart from the solves, and outlast them.

/** @import { Solve } from "./solves.js" */

import { recall, remember } from "./storage.js";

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
export function countBests(solves, withdrawn, others = {}) {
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
  for (const { size, race, time_ms, steps, helped, deleted } of solves) {
    if (time_ms !== null && !helped && !deleted)
      enter(size, { time_ms, steps, time_race: race, steps_race: race });
  }
  const whole = Object.entries(bests).filter(([, best]) => best.time_ms + best.steps < Infinity);
  remember("bests", Object.fromEntries(whole));
}

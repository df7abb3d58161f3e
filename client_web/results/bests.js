// This browser's own personal bests, by size.

import { recall, remember } from "../storage.js";

/** @typedef {{ time_ms: number, steps: number, race: string }} Best `race` set the latest of them. */

/**
 * Counts the racer's finish, and gives the bests on its size. Counting one twice changes nothing.
 * @param {import("../net/client.js").Client} client
 */
export function countBests({ room, me }) {
  if (!room?.size || !me) return null;
  const race = `${room.room} ${room.race}`;
  const bests = recall("bests", /** @type {Record<string, Best>} */ ({}));
  const old = bests[room.size] ?? { time_ms: Infinity, steps: Infinity };
  if (me.time_ms !== null && !room.chosen && (me.time_ms < old.time_ms || me.steps < old.steps)) {
    const time_ms = Math.min(me.time_ms, old.time_ms);
    bests[room.size] = { time_ms, steps: Math.min(me.steps, old.steps), race };
    remember("bests", bests);
  }
  const best = bests[room.size];
  return best ? { ...best, size: room.size, fresh: best.race === race } : null;
}

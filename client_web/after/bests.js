// This browser's own personal bests, by size.

import { recall, remember } from "../storage.js";
import { sizeText, t } from "../words.js";
import { spoken } from "./parts.js";

/** @typedef {{ time_ms: number, steps: number, race: string }} Best `race` set the latest of them. */

/**
 * Counts the racer's finish, and gives the line to show. Counting one twice changes nothing.
 * @param {import("../visit.js").Visit} visit
 */
export function personalBest({ room, me }) {
  if (!room?.size || !me) return "";
  const race = `${room.room} ${room.race}`;
  const bests = recall("bests", /** @type {Record<string, Best>} */ ({}));
  const old = bests[room.size] ?? { time_ms: Infinity, steps: Infinity };
  if (me.time_ms !== null && !room.chosen && (me.time_ms < old.time_ms || me.steps < old.steps)) {
    const time_ms = Math.min(me.time_ms, old.time_ms);
    bests[room.size] = { time_ms, steps: Math.min(me.steps, old.steps), race };
    remember("bests", bests);
  }
  const best = bests[room.size];
  if (!best) return "";
  const line = t("personalBest", {
    ...best,
    size: sizeText(room.size),
    time: spoken(best.time_ms),
  });
  return best.race === race ? `${t("newBest")} ${line}` : line;
}

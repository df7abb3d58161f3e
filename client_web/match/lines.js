// The lines of a match's table: each racer's points, with their part in the latest round.

/** @import { Client } from "../net/client.js" */
/** @import { Match } from "../net/protocol.js" */

import { withDistinctNames } from "../game/names.js";

/** @typedef {ReturnType<typeof linesOf>[number]} Line */

/**
 * @param {Client} client
 * @param {Match} match
 */
export function linesOf(client, match) {
  const raced = client.contenders().filter(({ ghost }) => !ghost);
  // A lone racer's untouched board is no round, so the match still tells of the one before it.
  const counted = raced.length > 1 || raced.some(({ steps }) => steps);
  return withDistinctNames(match.racers).map((entry, at) => {
    const racer = client.room?.racers.find(({ seat }) => seat === entry.seat);
    return {
      ...entry,
      key: entry.seat,
      rank: at + 1,
      name: racer?.name ?? entry.name,
      rose: counted ? entry.rose : 0,
      own: entry.seat === client.seat,
      /** Undefined once the room no longer lists them. */
      racer,
      /** Undefined if they missed the round. */
      result: counted ? raced.find(({ seat }) => seat === entry.seat) : undefined,
    };
  });
}

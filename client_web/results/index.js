// What a room's results gain: the replay, a challenge, par, the score and personal bests.

import * as actions from "../records/actions.js";
import { parOf, recordOf } from "../records/cache.js";
import { countBests } from "./bests.js";
import { resultsView } from "./views/results.js";
import "../records/words.js";
import "./words.js";

export const styles = ["../records/style.css", "style.css"].map(
  (path) => new URL(path, import.meta.url),
);

const drawResults = resultsView(actions);

/**
 * @param {import("../net/client.js").Client} client
 * @returns {boolean} Whether there is anything to show yet.
 */
export function draw(client) {
  const { room, me, alone } = client;
  const finished = room?.phase === "finished";
  const bests = me?.place || finished ? countBests(client) : null;
  // In solo play the host ends a race only to ask for the next board.
  if (!finished || (alone && room.end_reason === "host")) return false;
  const id = room.record;
  drawResults(client, id ? { id, bests, par: parOf(id), record: () => recordOf(id) } : null);
  return true;
}

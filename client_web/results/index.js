// What a room's results gain: the replay, a challenge, par, the score and personal bests.

import * as actions from "../records/actions.js";
import { parOf, recordOf } from "../records/cache.js";
import { state } from "../state.js";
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
  const id = client.room?.record;
  const bests = client.me?.place || id ? countBests(client) : null;
  if (!id) return false;
  const challenge = client.hosting && client.ghosts.length ? recordOf(state.challenge) : null;
  drawResults(client, {
    id,
    bests,
    par: parOf(id),
    record: () => recordOf(id),
    challenge: typeof challenge === "string" ? null : challenge,
  });
  return true;
}

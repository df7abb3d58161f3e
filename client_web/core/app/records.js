// Records and pars, fetched when first asked for. The page is drawn again when one arrives.

/** @import { Par, RaceRecord } from "../net/records.js" */

import { tellApart } from "../game/racers.js";
import { redraw } from "../state.js";

const RETRY_MS = 4000;
const KEPT = 12;

/** @typedef {"loading" | "noRecord" | "recordLater"} Absence The word for why it is not here. */

/** @type {Map<string, unknown>} */
const answers = new Map();

/** @param {string} id */
const recordPath = (id) => `api/races/${encodeURIComponent(id)}`;

/** @param {string} id */
export const recordOf = (id) => /** @type {RaceRecord | Absence} */ (lookUp(recordPath(id)));

/** @param {string} id */
export const parOf = (id) => /** @type {Par | Absence} */ (lookUp(`${recordPath(id)}/par`));

/** @param {string} id Whether a request for this record, or for its par, has found none. */
export const isGone = (id) =>
  ["", "/par"].some((part) => answers.get(recordPath(id) + part) === "noRecord");

/** @param {string} path */
function lookUp(path) {
  if (!answers.has(path)) {
    if (answers.size >= KEPT) answers.delete([...answers.keys()][0]);
    answers.set(path, "loading");
    request(path);
  }
  return answers.get(path);
}

/** @param {string} path */
async function request(path) {
  try {
    const response = await fetch(path);
    if (!response.ok && response.status !== 404) throw new Error(response.statusText);
    const answer = response.ok ? await response.json() : "noRecord";
    tellApart(answer.racers ?? []);
    answers.set(path, answer);
  } catch {
    answers.set(path, "recordLater");
    setTimeout(() => answers.has(path) && request(path), RETRY_MS * (1 + Math.random()));
  }
  redraw();
}

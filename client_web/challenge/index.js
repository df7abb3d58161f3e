// A challenge: the screen where its link lands, and its ghosts' moves.

import { isTodays } from "../daily/days.js";
import * as actions from "../records/actions.js";
import { recordOf } from "../records/cache.js";
import { withMoves } from "../records/moves.js";
import { state } from "../state.js";
import { challengeView } from "./views/challenge.js";
import "../records/words.js";
import "./words.js";

export const styles = [new URL("../records/style.css", import.meta.url)];

const drawChallenge = challengeView(actions);

export function draw() {
  const record = recordOf(state.challenge);
  drawChallenge(record, typeof record === "object" && isTodays(record.seed));
}

/**
 * The room gives its ghosts' results. Their moves are in the challenge's record.
 * @param {import("../net/client.js").Client} client
 */
export function moveGhosts({ room, ghosts }) {
  if (room?.challenge) withMoves(ghosts, recordOf(room.challenge));
}

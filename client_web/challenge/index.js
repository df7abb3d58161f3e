// A challenge: the screen where its link lands, and its ghosts' moves.

import * as actions from "../records/actions.js";
import { recordOf } from "../records/cache.js";
import { withMoves } from "../records/moves.js";
import { state } from "../state.js";
import { challengeView } from "./views/challenge.js";
import "../records/words.js";
import "./words.js";

export const styles = [new URL("../records/style.css", import.meta.url)];

const drawChallenge = challengeView(actions);

export const draw = () => drawChallenge(recordOf(state.challenge));

/**
 * The room gives its ghosts' results. Their moves are in the challenge's record.
 * @param {import("../net/client.js").Client} client
 */
export function moveGhosts({ room, ghosts }) {
  if (room?.challenge) withMoves(ghosts, recordOf(room.challenge));
}

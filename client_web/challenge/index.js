// A challenge: the screen where its link lands, and its ghosts.

import * as actions from "../records/actions.js";
import { recordOf } from "../records/cache.js";
import { playbacks } from "../records/playback.js";
import { state } from "../state.js";
import { challengeView } from "./views/challenge.js";
import "../records/words.js";
import "./words.js";

export const styles = [new URL("../records/style.css", import.meta.url)];

const drawChallenge = challengeView(actions);

export const draw = () => drawChallenge(recordOf(state.challenge));

/**
 * Runs the record's racers beside the live ones, for as long as the room is on its board.
 * @param {import("../net/client.js").Client} client
 */
export function addGhosts(client) {
  const record = recordOf(state.challenge);
  if (typeof record === "string" || record.board !== client.room?.board) client.ghosts = [];
  else if (!client.ghosts.length) client.ghosts = playbacks(record, true);
}

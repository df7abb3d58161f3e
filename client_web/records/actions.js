// What the views of a finished race can ask for, beside the core's actions.

import { go, showRoom, start } from "../app/actions.js";
import { enter } from "../app/navigation.js";
import { state } from "../state.js";
import { t } from "../words/words.js";

export * from "../app/actions.js";

/** @param {string} id A record's. The tab keeps its seat meanwhile. */
export const openReplay = (id) => go(`?replay=${encodeURIComponent(id)}`, history.state);

/**
 * A host takes the whole room along. Anyone else gets a room of their own.
 * @param {import("../net/protocol.js").RaceRecord} record
 */
export function raceAgainst({ id, board }) {
  const { client, preferences } = state;
  if (client?.hosting && !client.alone && client.room?.phase === "finished") {
    state.challenge = id;
    showRoom();
    client.draft.choose("board", board);
    start();
  } else {
    if (state.challenge !== id) go(`?challenge=${id}`);
    enter({ type: "create", name: preferences.name || t("nameless"), settings: { board } });
  }
}

// A record's racers, running beside the live ones. The server knows nothing of them.

/** @import { Visit } from "../visit.js" */
/** @import { Contender } from "../views/standings.js" */

import { state } from "../state.js";
import { playbacks } from "./playback.js";
import { recordOf } from "./records.js";

/** @type {{ id: string, racers: import("./playback.js").Playback[] }} */
let cast = { id: "", racers: [] };

/**
 * The challenge's record, if the room is racing its board.
 * @param {Visit} visit
 */
export function haunting({ room }) {
  const record = state.challenge ? recordOf(state.challenge) : "";
  return typeof record === "object" && record.board === room?.board ? record : null;
}

/** @type {(visit: Visit, live: Contender[]) => Contender[]} */
export function withGhosts(visit, live) {
  const record = haunting(visit);
  if (!record) return live;
  if (cast.id !== record.id) cast = { id: record.id, racers: playbacks(record) };
  const over = visit.room?.phase === "finished";
  const now = Math.max(performance.now() - visit.zero, ...live.map(({ time_ms }) => time_ms ?? 0));
  const ghosts = cast.racers.map((racer) => racer.at(over ? Infinity : now, over));
  const all = [...ghosts.map((ghost) => ({ ...ghost, tag: "ghost" })), ...live];
  const finishers = all.filter(({ place }) => place);
  finishers.sort((a, b) => Number(a.time_ms) - Number(b.time_ms));
  for (const [index, racer] of finishers.entries()) racer.place = index + 1;
  return all;
}

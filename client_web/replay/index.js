// A finished race, played again. It needs no seat.

import { countReplay } from "../daily/days.js";
import * as actions from "../records/actions.js";
import { parOf, recordOf } from "../records/cache.js";
import { state } from "../state.js";
import { RecordedRace } from "./race.js";
import { replayView } from "./views/replay.js";
import "../records/words.js";
import "./words.js";

export const styles = ["../records/style.css", "style.css"].map(
  (path) => new URL(path, import.meta.url),
);

const drawReplay = replayView(actions);

/** @type {WeakMap<object, RecordedRace>} By record. */
const races = new WeakMap();

export function draw() {
  const record = recordOf(state.replay);
  if (typeof record === "string") return drawReplay(record, record);
  const challenge = record.challenge ? recordOf(record.challenge) : null;
  if (challenge === "loading") return drawReplay(challenge, challenge);
  if (!races.has(record)) countReplay(record.seed);
  const race = races.get(record) ?? new RecordedRace(record, challenge);
  races.set(record, race);
  drawReplay(race, parOf(record.id));
}

// A finished race, played again. It needs no seat.

import * as actions from "../records/actions.js";
import { parOf, recordOf } from "../records/cache.js";
import { state } from "../state.js";
import { replayView } from "./views/replay.js";
import "../records/words.js";
import "./words.js";

export const styles = ["../records/style.css", "style.css"].map(
  (path) => new URL(path, import.meta.url),
);

const drawReplay = replayView(actions);

export function draw() {
  const record = recordOf(state.replay);
  drawReplay(record, typeof record === "string" ? record : parOf(record.id));
}

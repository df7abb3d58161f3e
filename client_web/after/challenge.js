// Where a challenge link lands. It shows the time to beat, and neither board nor solutions.

/** @import { RaceRecord } from "../protocol.js" */

import { $, make, onSubmit, write } from "../dom.js";
import { create, go } from "../journey.js";
import { state } from "../state.js";
import { prefer, preferences } from "../storage.js";
import { clock, explain, sizeText, t } from "../words.js";
import { build, note, replayLink } from "./parts.js";
import { recordOf } from "./records.js";

const problem = make("p", { className: "problem", role: "alert" });

/** @param {RaceRecord} record */
export function raceGhosts({ id, board }) {
  if (state.challenge !== id) go(`?challenge=${id}`);
  create({ board });
}

export function drawChallenge() {
  const record = recordOf(state.challenge);
  write(problem, explain(state.problem));
  if (typeof record === "string") {
    build($("challenge"), [record], () => [make("h2", {}, t(record))]);
    return;
  }
  build($("challenge"), [record.id], () => {
    const size = sizeText(record.size);
    const { name = "", time_ms = null } = record.racers[0] ?? {};
    const dare = t(time_ms === null ? "unbeaten" : "challenged", {
      name,
      size,
      time: clock(time_ms ?? 0),
    });
    const input = make("input", { value: preferences.name, enterKeyHint: "go" });
    const form = make(
      "form",
      {},
      make("label", {}, make("span", {}, t("yourName")), input),
      make("button", { type: "submit", className: "primary" }, t("raceThisBoard")),
    );
    onSubmit(form, () => {
      prefer({ name: input.value.trim() });
      raceGhosts(record);
    });
    const spoiler = replayLink(record.id, t("spoil"), "button quiet small");
    return [make("h2", {}, dare), note(t("challengeNote")), problem, form, spoiler];
  });
}

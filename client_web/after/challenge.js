// Where a challenge link lands. It shows the time to beat, and neither board nor solutions.

/** @import { RaceRecord } from "../protocol.js" */

import { $, make, onSubmit, write } from "../dom.js";
import { create, go, showRoom } from "../journey.js";
import { command, state } from "../state.js";
import { preferences } from "../storage.js";
import { complain, takeName } from "../views/entry.js";
import { explain, sizeText, t } from "../words.js";
import { build, homeButton, note, replayLink, spoken } from "./parts.js";
import { recordOf } from "./records.js";

const problem = make("p", { className: "problem", role: "alert" });

/**
 * A host takes the whole room along. Anyone else gets a room of their own.
 * @param {RaceRecord} record
 */
export function raceGhosts({ id, board }) {
  const { visit } = state;
  if (visit?.hosting && !visit.alone && visit.room?.phase === "finished") {
    state.challenge = id;
    showRoom(visit);
    command({ type: "settings", settings: { board } });
    command({ type: "start" });
  } else {
    if (state.challenge !== id) go(`?challenge=${id}`);
    create({ board });
  }
}

export function drawChallenge() {
  const record = recordOf(state.challenge);
  write(problem, explain(state.problem));
  if (typeof record === "string") {
    build($("challenge"), [record], () => [make("h2", {}, t(record)), ...homeButton(record)]);
    return;
  }
  build($("challenge"), [record.id], () => {
    const size = sizeText(record.size);
    const { name = "", time_ms = null } = record.racers[0] ?? {};
    const dare = t(time_ms === null ? "unbeaten" : "challenged", {
      name,
      size,
      time: spoken(time_ms ?? 0),
    });
    const input = make("input", { value: preferences.name, enterKeyHint: "go" });
    const form = make(
      "form",
      {},
      make("label", {}, make("span", {}, t("yourName")), input),
      make("button", { type: "submit", className: "primary" }, t("raceThisBoard")),
    );
    onSubmit(form, () => {
      if (takeName(input)) raceGhosts(record);
      else complain("bad_name", input);
    });
    const spoiler = replayLink(record.id, t("spoil"), "button quiet small");
    return [make("h2", {}, dare), note(t("challengeNote")), problem, form, spoiler];
  });
}

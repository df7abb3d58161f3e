// The next race's settings: a line for everyone, and a form for the host.

/** @import { Client } from "../net/client.js" */
/** @import { Settings } from "../net/protocol.js" */

import { explain, sizeText, t } from "../words/words.js";
import { $, field, fill, make, onSubmit, write } from "./dom.js";

const SIDES = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const TIME_LIMITS = [30, 60, 120, 300, 600, 1800, 3600];

/** @param {number} seconds */
const duration = (seconds) =>
  seconds % 60 ? t("seconds", { count: seconds }) : t("minutes", { count: seconds / 60 });

/** @param {typeof import("../app/actions.js")} actions */
export function settingsView({ resize, choose, changeSettings: change }) {
  const chips = ["3x3", "4x4", "5x5", "6x6"].map((value) =>
    make("button", { type: "button", value, onclick: () => resize(value) }, sizeText(value)),
  );
  $("sizes").append(...chips);
  for (const id of ["columns", "rows"]) {
    $(id).append(...SIDES.map((side) => new Option(String(side))));
    $(id).onchange = () => resize(`${field("columns").value}x${field("rows").value}`);
  }
  $("time-limit").append(...TIME_LIMITS.map((seconds) => new Option("", String(seconds))));
  $("time-limit").onchange = () => change({ time_limit_s: Number(field("time-limit").value) });
  $("max-racers").onchange = () => change({ max_racers: Number(field("max-racers").value) });
  $("corner").onchange = () => change({ blank: field("corner").checked ? "corner" : "anywhere" });
  $("unchoose").onclick = () => choose("board", "");
  $("seed").onchange = () => choose("seed", field("seed").value);
  $("pasted").onchange = () => choose("board", field("pasted").value);
  onSubmit($("settings"), () => {});

  /** @type {(client: Client, settings: Settings) => void} */
  return ({ hosting, draft }, { size, blank, chosen, time_limit_s: limit, max_racers }) => {
    const summary = [sizeText(size), duration(limit)];
    if (blank === "corner") summary.push(t("blankInCorner"));
    if (chosen) summary.push(t("chosenBoard"));
    write($("summary"), summary.join(" · "));
    $("settings").hidden = !hosting;

    for (const chip of chips) chip.setAttribute("aria-pressed", String(chip.value === size));
    for (const option of $("time-limit").querySelectorAll("option")) {
      write(option, duration(Number(option.value)));
    }
    const [columns, rows] = size.split("x");
    const texts = { seed: draft.seed, pasted: draft.board };
    const values = { columns, rows, "time-limit": limit, "max-racers": max_racers, ...texts };
    for (const [id, value] of Object.entries(values)) {
      if ($(id) !== document.activeElement) fill(field(id), value);
    }
    if ($("corner") !== document.activeElement) field("corner").checked = blank === "corner";
    $("unchoose").hidden = !chosen;
    const line = $("settings-problem");
    if (write(line, explain(draft.refusal))) line.scrollIntoView({ block: "nearest" });
  };
}

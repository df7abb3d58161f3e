// The next race's settings: a line for everyone, and a form for the host.

/** @import { Refusal, Room } from "../protocol.js" */

import { $, field, make, onSubmit, write } from "../dom.js";
import { redraw, state } from "../state.js";
import { prefer } from "../storage.js";
import { explain, sizeText, t } from "../words.js";

const SIDES = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const TIME_LIMITS = [30, 60, 120, 300, 600, 1800, 3600];
const LONGEST_TEXT = 4000; // characters, so that a message stays within the socket's 16 KiB

/** @type {Refusal | null} */
let refusal = null;
let changing = Promise.resolve();
let race = 0;

const chips = ["3x3", "4x4", "5x5", "6x6"].map((value) => {
  const onclick = () => resize(value);
  return $("sizes").appendChild(
    make("button", { type: "button", value, onclick }, sizeText(value)),
  );
});

/** @param {number} seconds */
const duration = (seconds) =>
  seconds % 60 ? t("seconds", { count: seconds }) : t("minutes", { count: seconds / 60 });

/** @type {(room: Room, hosting: boolean) => void} */
export function drawSettings({ settings, race: latest }, hosting) {
  const { size, blank, chosen, time_limit_s: limit } = settings;
  const summary = [sizeText(size), duration(limit)];
  if (blank === "corner") summary.push(t("blankInCorner"));
  if (chosen) summary.push(t("chosenBoard"));
  write($("summary"), summary.join(" · "));
  $("settings").hidden = !hosting;
  if (race !== latest) clearChoice();
  race = latest;

  for (const chip of chips) chip.setAttribute("aria-pressed", String(chip.value === size));
  for (const option of $("time-limit").querySelectorAll("option")) {
    write(option, duration(Number(option.value)));
  }
  const [columns, rows] = size.split("x");
  const values = { columns, rows, "time-limit": limit, "max-racers": settings.max_racers };
  for (const [id, value] of Object.entries(values)) {
    if ($(id) !== document.activeElement) field(id).value = String(value);
  }
  if ($("corner") !== document.activeElement) field("corner").checked = blank === "corner";
  $("unchoose").hidden = !chosen;
  const [line, text] = [$("settings-problem"), explain(refusal)];
  const fresh = text && text !== line.textContent;
  write(line, text);
  if (fresh) line.scrollIntoView({ block: "nearest" });
}

/** A seed or board that was typed and refused must not be quietly replaced by a random one. */
export async function settingsHold() {
  await changing;
  const hold = !refusal || !(field("seed").value || field("pasted").value);
  if (!hold) $("settings-problem").scrollIntoView({ block: "center" });
  return hold;
}

/** @param {Record<string, unknown>} settings */
function change(settings) {
  changing = (async () => {
    refusal = (await state.visit?.ask({ type: "settings", settings })) ?? null;
    redraw();
  })();
}

/** @param {string} size */
function resize(size) {
  if (size !== state.visit?.room?.settings.size) field("pasted").value = "";
  prefer({ size });
  change({ size });
}

function clearChoice() {
  field("seed").value = field("pasted").value = "";
  refusal = null;
}

/** @type {(id: string, setting: string) => void} */
function onChoice(id, setting) {
  $(id).onchange = () => {
    const text = field(id).value;
    clearChoice();
    field(id).value = text;
    change({ seed: null, board: null, [setting]: text.trim().slice(0, LONGEST_TEXT) || null });
  };
}

for (const id of ["columns", "rows"]) {
  $(id).append(...SIDES.map((side) => new Option(String(side))));
  $(id).onchange = () => resize(`${field("columns").value}x${field("rows").value}`);
}
$("time-limit").append(...TIME_LIMITS.map((seconds) => new Option("", String(seconds))));
$("time-limit").onchange = () => change({ time_limit_s: Number(field("time-limit").value) });
$("max-racers").onchange = () => change({ max_racers: Number(field("max-racers").value) });
$("corner").onchange = () => change({ blank: field("corner").checked ? "corner" : "anywhere" });
$("unchoose").onclick = () => {
  clearChoice();
  change({ seed: null, board: null });
};
onChoice("seed", "seed");
onChoice("pasted", "board");
onSubmit($("settings"), () => {});

// Each racer's distance over time, and who led when. The first few ride their lines as badges.

/** @import { RecordedRace } from "./recorded-race.js" */

import { Board } from "../core/game/board.js";
import { make } from "../core/ui/dom.js";
import { badge, colourOf } from "../core/ui/tiles.js";
import { box, note, shape } from "../core/ui/widgets.js";
import { fullName } from "../words/sentences.js";
import { clock, t } from "../words/words.js";

const SAMPLES = 160;
const NAMED = 6;
const [LEFT, TOP, WIDTH, HEIGHT] = [26, 12, 302, 130];
const FRAME = { width: 340, height: 180 };

/**
 * At each sample, everyone's distance and the leader's index. A tie leaves the lead as it was.
 * @type {(race: RecordedRace) => { distances: number[], leader: number }[]}
 */
function sample(race) {
  let leader = -1;
  return Array.from({ length: SAMPLES + 1 }, (_, index) => {
    const now = race.at((race.length * index) / SAMPLES);
    const distances = now.map(({ distance }) => distance);
    const [first, second] = [...now].sort((a, b) => a.rank - b.rank);
    const clear = first?.place || (second && first.distance < second.distance);
    const passed = leader >= 0 && first.distance < distances[leader];
    if (clear || passed) leader = now.indexOf(first);
    return { distances, leader };
  });
}

/** @param {RecordedRace} race Gives the plot's parts, and a way to show a moment in it. */
export function plot(race) {
  const { record, length } = race;
  const racers = race.at(length);
  const named = racers.slice(0, NAMED);
  const samples = sample(race);
  const start = new Board(record.board).distance;
  const top = Math.max(start, ...samples.map(({ distances }) => Math.max(...distances)));
  const x = (/** @type {number} */ share) => LEFT + WIDTH * share;
  const y = (/** @type {number} */ distance) => TOP + HEIGHT * (1 - distance / top);
  const colour = (/** @type {number} */ index) =>
    index < NAMED ? colourOf(racers[index].seat, racers[index].ghost) : "var(--line)";

  const viewBox = `0 0 ${FRAME.width} ${FRAME.height}`;
  const svg = shape("svg", { id: "plot", viewBox, role: "img", "aria-label": t("plot") });
  for (const distance of [0, start]) {
    const level = y(distance);
    svg.append(
      shape("path", { class: "grid", d: `M${LEFT} ${level}h${WIDTH}` }),
      shape("text", { x: LEFT - 12, y: level + 3, "text-anchor": "end" }, String(distance)),
    );
  }
  for (const [index, { ghost }] of [...racers.entries()].reverse()) {
    const points = samples.map(({ distances }, at) => `${x(at / SAMPLES)},${y(distances[index])}`);
    const line = shape("polyline", { points: points.join(" "), class: ghost ? "ghost" : "" });
    line.style.stroke = colour(index);
    svg.append(line);
  }
  samples.forEach(({ leader }, at) => {
    if (racers.length < 2 || leader === (samples[at - 1]?.leader ?? -1)) return;
    const band = shape("path", { class: "band", d: `M${x(at / SAMPLES)} ${y(0) + 17}H${x(1)}` });
    band.style.stroke = colour(leader);
    svg.append(band);
  });
  const needle = shape("path", { class: "needle", d: `M${LEFT} ${TOP}v${HEIGHT + 22}` });
  svg.append(
    shape("text", { x: LEFT, y: FRAME.height - 3 }, "0"),
    shape("text", { x: x(1), y: FRAME.height - 3, "text-anchor": "end" }, clock(length, 1)),
    needle,
  );

  const riders = named.map((racer) => badge(racer));
  const legend = named.map((racer) => box("", badge(racer), make("bdi", {}, fullName(racer))));
  return {
    parts: [
      make("h2", {}, t("plot")),
      box("course-plot", svg, ...[...riders].reverse()),
      box("legend", ...legend),
      note(racers.length > 1 ? t("plotNote") : ""),
    ],
    /** @type {(ms: number, now: { distance: number }[]) => void} */
    point(ms, now) {
      needle.setAttribute("transform", `translate(${(WIDTH * ms) / length})`);
      riders.forEach(({ style }, index) => {
        style.left = `${(100 * x(ms / length)) / FRAME.width}%`;
        style.top = `${(100 * y(now[index].distance)) / FRAME.height}%`;
      });
    },
  };
}

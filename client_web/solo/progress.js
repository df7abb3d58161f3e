// How the racer is doing on one size: the best, the averages, and a plot of the latest times.

/** @import { Solve } from "../core/kept/solves.js" */

import { allBests, average, timesOn } from "../core/kept/solves.js";
import { make } from "../core/ui/dom.js";
import { box, shape } from "../core/ui/widgets.js";
import { clock, t, timeText } from "../words/words.js";

const PLOTTED = 50;
const [LEFT, TOP, WIDTH, HEIGHT] = [48, 22, 284, 56];

/** @typedef {ReturnType<typeof progressOn>} Progress Times are in ms, and Infinity for a DNF. */

/**
 * @param {Solve[]} solves
 * @param {string} size
 */
export function progressOn(solves, size) {
  const times = timesOn(solves, size);
  const best = /** @type {number?} */ (allBests()[size]?.time_ms ?? null);
  const [ao5, ao12] = [average(times, 5), average(times, 12)];
  return { size, count: times.length, latest: times.slice(-PLOTTED), best, ao5, ao12 };
}

/** @param {Progress} progress */
export function figures({ best, ao5, ao12 }) {
  const entries = Object.entries({ yourBest: best, averageOf5: ao5, averageOf12: ao12 });
  return make(
    "dl",
    { className: "figures" },
    ...entries.map(([word, ms]) => box("", make("dt", {}, t(word)), make("dd", {}, timeText(ms)))),
  );
}

/**
 * Where each time stands in a plot, from 0 to 1 across and down, and the runs that a line joins.
 * A DNF has no height, and breaks the line.
 * @param {number[]} times
 */
export function layOut(times) {
  const solved = times.filter(Number.isFinite);
  const [least, most] = [Math.min(...solved), Math.max(...solved)];
  /** @type {{ across: number, down: number, best: boolean }[][]} */
  const runs = [[]];
  const dnfs = [];
  for (const [at, ms] of times.entries()) {
    const across = at / (times.length - 1);
    if (ms === Infinity) {
      dnfs.push(across);
      runs.push([]);
    } else
      runs.at(-1)?.push({ across, down: (most - ms) / (most - least || 1), best: ms === least });
  }
  return { least, most, runs: runs.filter((run) => run.length), dnfs };
}

/** @param {number[]} times Gives nothing until there are two, and one of them is a solve. */
export function plot(times) {
  const { least, most, runs, dnfs } = layOut(times);
  if (times.length < 2 || !runs.length) return [];
  const x = (/** @type {number} */ across) => LEFT + 6 + (WIDTH - 6) * across;
  const y = (/** @type {number} */ down) => TOP + HEIGHT * down;
  /** @type {(text: string, level: number) => SVGElement} */
  const label = (text, level) =>
    shape("text", { x: LEFT - 4, y: level + 4, "text-anchor": "end" }, text);

  const name = t("timesPlot", { count: times.length });
  const svg = shape("svg", { viewBox: "0 0 340 86", role: "img", "aria-label": name });
  svg.classList.add("times-plot");
  for (const [down, ms] of [...new Set([most, least])].entries())
    svg.append(shape("path", { d: `M${LEFT} ${y(down)}h${WIDTH}` }), label(clock(ms, 1), y(down)));
  for (const run of runs) {
    const points = run.map(({ across, down }) => `${x(across)},${y(down)}`).join(" ");
    svg.append(shape("polyline", { points }));
  }
  for (const { across, down, best } of runs.flat()) {
    const look = best ? { r: 4, class: "best" } : { r: 2.5, class: "" };
    svg.append(shape("circle", { cx: x(across), cy: y(down), ...look }));
  }
  if (dnfs.length) svg.append(label(t("dnf"), 7));
  for (const across of dnfs)
    svg.append(shape("path", { class: "dnf", d: `M${x(across) - 3} 4l6 6m0-6l-6 6` }));
  return [svg];
}

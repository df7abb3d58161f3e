// The pieces of a day: the way to its board, its week, its result, its lines for a chat, and the
// time to the next board. A league's day is begun, resumed and shared with the same ones.

/** @import { Result } from "../core/kept/days.js" */

import { parOf } from "../core/app/records.js";
import { challengeLink, shareButton } from "../core/app/sharing.js";
import { dayOf, streakOn, untilTomorrow, weekTo } from "../core/kept/days.js";
import { redraw, state } from "../core/state.js";
import { make, write } from "../core/ui/dom.js";
import { box, button, note } from "../core/ui/widgets.js";
import { clock, dayText, dotted, spoken, stepsText, t } from "../words/words.js";

/** A day with no result, one that was solved at the first try, and one that was not. */
const SQUARES = ["⬜", "🟩", "🟨"];

/** @typedef {ReturnType<typeof standingOn>} Standing */

/** @param {string} date Gives all that is shown of that day. */
export function standingOn(date) {
  const { tries, result } = dayOf(date);
  const found = result?.record ? parOf(result.record) : "";
  const par = typeof found === "object" ? found.moves.length : null;
  // With no record there is no ghost to race, or none with this time, but the board is still there.
  const ghost = found !== "noRecord" && !result?.unverified && result?.record;
  const link = ghost ? challengeLink(ghost, result.seat) : `${state.address.url}?daily`;
  const text = result ? shareText(date, result, par, link) : "";
  return { date, tries, result, par, text, streak: streakOn(date), week: weekTo(date) };
}

/**
 * The one button that begins a day's try, or goes on with it if it is `running`.
 * @param {{ running: boolean, word: string, pitch: string, rules: string, main?: boolean }} offer
 * @param {() => void} begin
 */
export const offerOf = ({ running, word, pitch, rules, main = true }, begin) => [
  make("p", {}, running ? t("tryGoesOn") : pitch),
  button(t(running ? "goOn" : word), begin, main ? "primary" : ""),
  note(running ? "" : rules),
];

/** @param {Standing} day Seven tiles, with the streak under them. */
export function weekOf({ week, streak, result }) {
  const tiles = week.map(({ date, attempt }) => {
    const outcome =
      attempt > 1 ? t("attempt", { attempt }) : t(attempt ? "solvedDay" : "missedDay");
    const face = make("b", { role: "img", ariaLabel: `${dayText(date)}: ${outcome}` });
    face.append(attempt ? "✓" : String(Number(date.slice(-2))));
    face.dataset.tries = String(Math.min(attempt, 2));
    return make(
      "li",
      {},
      make("span", { ariaHidden: "true" }, dayText(date, { weekday: "narrow" })),
      face,
    );
  });
  const word = !result ? "keepStreak" : streak > 1 ? "streak" : "firstDay";
  return [
    make("ol", { className: "week" }, ...tiles),
    ...(streak ? [make("p", { className: "streak" }, t(word, { count: streak }))] : []),
  ];
}

/** @type {(day: Standing, result: Result, main: boolean) => HTMLElement[]} */
export function resultOf({ par, text }, { time_ms, steps, attempt, unverified }, main) {
  /** @type {(word: string, figure: string | number, ...remarks: unknown[]) => HTMLElement} */
  function entry(word, figure, ...remarks) {
    const remark = make("small", {}, dotted(...remarks));
    return box("", make("dt", {}, t(word)), make("dd", {}, `${figure}`, remark));
  }
  const marks = [attempt > 1 && t("attempt", { attempt }), unverified && t("unverified")];
  const time = entry("time", clock(time_ms), ...marks);
  return [
    make("dl", { className: "figures" }, time, entry("steps", steps, par && t("parIs", { par }))),
    note(unverified ? t("unverifiedDay") : ""),
    ...shareButton(t("shareResult"), text, main ? "primary" : ""),
  ];
}

/** The time to the next board. It has the page drawn at each full minute, and so at midnight. */
export function nextBoardView() {
  const element = make("p", { id: "next-board", className: "muted note" });
  let timer = 0;
  const close = () => clearTimeout(timer);
  function draw() {
    const left = Math.ceil(untilTomorrow() / 60_000);
    const [hours, minutes] = [Math.floor(left / 60), left % 60];
    write(element, t(hours ? "nextBoardHours" : "nextBoardMinutes", { hours, minutes }));
    close();
    timer = setTimeout(redraw, untilTomorrow() % 60_000 || 60_000);
  }
  return { element, draw, close };
}

/**
 * A day's result for a chat. Each of the `marks` is a day of the week, as an index of SQUARES.
 * @type {(facts: unknown[], marks: number[], link: string, remark?: string) => string}
 */
export function chatLine(facts, marks, link, remark = "") {
  const squares = marks.map((mark) => SQUARES[mark]).join("");
  return [dotted(...facts), `${squares} ${remark}`.trim(), link].join("\n");
}

/**
 * @param {string} date
 * @param {Result} result
 * @param {number?} par In steps, if it is known.
 * @param {string} link
 */
export function shareText(date, result, par, link) {
  const { time_ms, steps, attempt, streak, unverified } = result;
  const facts = [
    spoken(time_ms),
    unverified && t("unverified"),
    par ? t("stepsAndPar", { steps: stepsText(steps), par }) : stepsText(steps),
    attempt > 1 && t("attempt", { attempt }),
  ];
  const marks = weekTo(date).map((day) => Math.min(day.attempt, 2));
  const remark = streak > 1 ? t("streak", { count: streak }) : "";
  return chatLine([t("dailyOf", { date }), ...facts], marks, link, remark);
}

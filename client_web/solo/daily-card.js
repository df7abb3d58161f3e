// The pieces of a day: its week, its result, its lines for a chat, and the time to the next board.

/** @import { Result } from "../core/kept/days.js" */

import { parOf } from "../core/app/records.js";
import { challengeLink, shareButton } from "../core/app/sharing.js";
import { dayOf, streakOn, untilTomorrow, weekTo } from "../core/kept/days.js";
import { state } from "../core/state.js";
import { make } from "../core/ui/dom.js";
import { box, note } from "../core/ui/widgets.js";
import { clock, dayText, dotted, spoken, stepsText, t } from "../words/words.js";

/** A day with no result, one that was solved at the first try, and one that took more. */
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

export function nextBoard() {
  const left = Math.ceil(untilTomorrow() / 60_000);
  const [hours, minutes] = [Math.floor(left / 60), left % 60];
  return t(hours ? "nextBoardHours" : "nextBoardMinutes", { hours, minutes });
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
  const week = weekTo(date).map((day) => SQUARES[Math.min(day.attempt, 2)]);
  return [
    dotted(t("dailyOf", { date }), ...facts),
    [week.join(""), streak > 1 && t("streak", { count: streak })].filter(Boolean).join(" "),
    link,
  ].join("\n");
}

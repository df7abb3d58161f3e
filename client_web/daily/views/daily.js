// The daily board: the screen that offers it, and the card with the day's result.

/** @import { Day, Result } from "../days.js" */

import { state } from "../../state.js";
import { $, make } from "../../views/dom.js";
import { box, build, button, note } from "../../views/widgets.js";
import { clock, explain, t } from "../../words/words.js";
import { shareLine } from "../share.js";

/** @typedef {Day & { date: string, streak: number, par: number? }} Standing */
/** @typedef {{ playDaily: () => void, copy: (field: HTMLInputElement) => void }} Actions */

/** @type {(actions: Actions, day: Standing) => void} */
export function drawScreen(actions, day) {
  const { date, tries, result, streak } = day;
  const problem = explain(state.problem);
  const play = t(tries.length ? "tryAgain" : "playDaily");
  build($("daily"), [day, problem, state.address.url], () => [
    make("p", { className: "muted" }, longDate(date)),
    make("h2", {}, t("dailyBoard")),
    result ? box("card", ...resultParts(actions, day, result)) : make("p", {}, t("dailyPitch")),
    note(!result && streak ? t("keepStreak", { count: streak }) : ""),
    make("p", { className: "problem", role: "alert" }, problem),
    button(play, actions.playDaily, result ? "" : "primary"),
    note(t(result ? "comeBack" : "dailyRules")),
  ]);
}

/** @param {Actions} actions */
export function cardView(actions) {
  const card = make("div", { id: "daily-card", className: "card" });

  /** @type {(parent: HTMLElement, day: Standing?, counted: boolean) => void} */
  return (parent, day, counted) => {
    if (!day) return card.remove();
    if (parent.firstChild !== card) parent.prepend(card);
    const { result } = day;
    build(card, [day, counted, state.address.url], () => [
      make("h2", {}, `${t("dailyBoard")} · ${longDate(day.date)}`),
      note(counted ? "" : t(result ? "firstStands" : "notYetSolved")),
      ...(result ? resultParts(actions, day, result) : [button(t("tryAgain"), actions.playDaily)]),
    ]);
  };
}

/** @type {(actions: Actions, day: Standing, result: Result) => HTMLElement[]} */
function resultParts(actions, { date, par }, result) {
  const value = shareLine(date, result, par, state.address.url);
  const field = make("input", { className: "copyable", readOnly: true, value });
  field.ariaLabel = t("yourResult");
  /** @type {(word: string, figure: string | number, remark: string) => HTMLElement} */
  const entry = (word, figure, remark) =>
    box("", make("dt", {}, t(word)), make("dd", {}, `${figure}`, make("small", {}, remark)));
  // Par's time is a second for each of its steps.
  const figures = make(
    "dl",
    { className: "figures" },
    entry("time", clock(result.time_ms), par ? t("parIs", { par: clock(par * 1000) }) : ""),
    entry("steps", result.steps, par ? t("parIs", { par }) : ""),
    entry(
      "daysInARow",
      result.streak,
      result.attempt > 1 ? t("attempt", { attempt: result.attempt }) : "",
    ),
  );
  const copy = button(t("copyResult"), () => actions.copy(field), "primary");
  return [figures, note(result.record ? t("whatParIs") : ""), field, copy];
}

/** @param {string} date */
const longDate = (date) =>
  new Date(date).toLocaleDateString(t("languageTag"), {
    month: "long",
    day: "numeric",
    timeZone: "UTC",
  });

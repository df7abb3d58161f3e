// What stands under a solo board: the goal and how to move, or the racer's bests, or a hint.

/** @import { Help, Hint } from "./help.js" */
/** @import { Progress } from "./progress.js" */

import { Board } from "../core/game/board.js";
import { $, make, write } from "../core/ui/dom.js";
import { Miniature } from "../core/ui/miniature.js";
import { box, build, button, ConfirmButton, note } from "../core/ui/widgets.js";
import { t } from "../words/words.js";
import { figures } from "./progress.js";

const GOAL_PX = 72;
const TAPS_SHOWN = 4;
/** @type {Record<string, string>} */
const ARROWS = { U: "↑", D: "↓", L: "←", R: "→" };

/**
 * @param {(mode: "hint" | "solve") => void} toggleHelp
 * @param {() => void} showTimes
 */
export function coachView(toggleHelp, showTimes) {
  const goal = new Miniature();
  const [purpose, taps] = ["purpose", "taps"].map((id) => make("p", { id }));
  const hint = make("div", { ariaLive: "polite" }, purpose, taps);
  const standing = box("");
  const [ask, watch] = /** @type {const} */ (["hint", "solve"]).map((mode) => {
    const element = make("button", { type: "button", id: mode, className: "small" });
    const guard = new ConfirmButton(element, () => {
      toggleHelp(mode);
      $("board").focus();
    });
    return { element, guard };
  });
  const times = Object.assign(button("", showTimes, "small"), { id: "show-times" });
  const buttons = box("buttons", ask.element, watch.element, times);
  const advice = box("advice", goal.canvas, box("", standing, hint));
  const coach = make("div", { id: "coach", hidden: true }, advice, buttons);
  goal.canvas.setAttribute("role", "img");
  $("solo-bar").before(coach);

  /** @type {(progress: Progress?, help: Help?, daily: boolean) => void} No progress hides it. */
  return (progress, help, daily) => {
    const board = Board.solved(progress?.size ?? "2x2");
    const shown = help?.hint() ?? null;
    const next = shown && help?.mode === "hint" ? shown.taps : [];
    const { tile = 0, other = 0 } = shown ?? {};
    write(purpose, shown ? t(`purpose.${shown.purpose}`, { tile, other }) : "");
    build(taps, [next], () => [
      next.length ? t("tap") : "",
      ...next.slice(0, TAPS_SHOWN).map(({ tile }) => make("b", {}, `${tile}`)),
      next.length > TAPS_SHOWN ? "…" : "",
    ]);
    markTile(next[0]);
    markTarget(shown?.target, board.width);
    coach.hidden = !progress;
    if (!progress) return;
    const { best, ao5, ao12 } = progress;
    goal.draw(board, GOAL_PX);
    goal.canvas.ariaLabel = t("goal");
    goal.canvas.hidden = !shown && best !== null;
    standing.hidden = Boolean(shown);
    const warning = help?.given ? "helpGiven" : daily ? "helpCostsTry" : "";
    build(standing, [best, `${ao5}`, `${ao12}`, warning], () => [
      best === null ? make("p", { id: "how-to-move" }, t("howToMove")) : figures(progress),
      note(warning && t(warning)),
    ]);
    ask.guard.costly = watch.guard.costly = warning === "helpCostsTry";
    ask.guard.draw("hint");
    ask.element.ariaPressed = String(help?.mode === "hint");
    watch.guard.draw(help?.mode === "solve" ? "stopSolving" : "watchSolved");
    times.hidden = daily;
    write(times, t("yourTimes"));
  };
}

/** @param {Hint["taps"][number] | undefined} tap */
function markTile(tap) {
  const tile = tap && $("board").children[tap.tile - 1];
  const marked = $("board").querySelector("[data-arrow]");
  if (marked !== tile) marked?.removeAttribute("data-arrow");
  if (tap) tile?.setAttribute("data-arrow", ARROWS[tap.letter]);
}

/** @type {(cell: number | undefined, width: number) => void} */
function markTarget(cell, width) {
  const { classList, style } = $("board");
  classList.toggle("aiming", cell !== undefined);
  if (cell === undefined) return;
  style.setProperty("--target-x", String(cell % width));
  style.setProperty("--target-y", String(Math.floor(cell / width)));
}

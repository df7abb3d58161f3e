// What stands under a board for those who need it: the goal, how to move, and hints.

/** @import { Client } from "../core/net/client.js" */
/** @import { Run } from "../core/net/run.js" */
/** @import { Hint } from "./help.js" */

import { Board } from "../core/game/board.js";
import { hasSolved } from "../core/kept/solves.js";
import { $, make, write } from "../core/ui/dom.js";
import { Miniature } from "../core/ui/miniature.js";
import { build, ConfirmButton, note } from "../core/ui/widgets.js";
import { t } from "../words/words.js";
import { Help, helpableRun } from "./help.js";

export const styles = ["solo/coach.css"];

const GOAL_PX = 72;
const TAPS_SHOWN = 4;
/** @type {Record<string, string>} */
const ARROWS = { U: "↑", D: "↓", L: "←", R: "→" };

/** @param {Client} client */
export function attach(client) {
  /** @type {Help?} */
  let help = null;
  const goal = new Miniature();
  const [howTo, cost] = [make("p", { id: "how-to-move" }), note("")];
  const [ask, watch] = /** @type {const} */ (["hint", "solve"]).map((mode) => {
    const element = make("button", { type: "button", id: mode, className: "small" });
    const guard = new ConfirmButton(element, () => {
      help?.toggle(mode);
      $("board").focus();
    });
    return { element, guard };
  });
  const drawHint = hintView();
  goal.canvas.setAttribute("role", "img");
  $("coach").prepend(goal.canvas);
  $("advice").append(howTo, cost);
  $("coach-buttons").prepend(ask.element, watch.element);

  function update() {
    const run = helpableRun(client);
    if (run === (help?.run ?? null)) return;
    // Hints that were on when the race ended go on off the clock.
    const goOn = run === client.offClock && help?.mode === "hint";
    help?.close();
    help = run && new Help(client, run);
    if (goOn) help?.toggle("hint");
  }

  function draw() {
    const { room, alone } = client;
    const size = room?.size ?? room?.settings.size ?? "2x2";
    const shown = help?.hint() ?? null;
    const board = Board.solved(size);
    const newcomer = !hasSolved(size);
    drawHint(shown, help?.mode === "hint", board.width);
    $("coach").hidden = !isSolving(client) || !(alone || newcomer || help);
    if ($("coach").hidden) return;
    $("coach").classList.toggle("hinting", Boolean(shown));
    goal.draw(board, GOAL_PX);
    goal.canvas.ariaLabel = t("goal");
    goal.canvas.hidden = !shown && !newcomer;
    write(howTo, newcomer ? t("howToMove") : "");
    const warning = help ? costOfHelp(client, help.run) : "";
    write(cost, t(warning));
    ask.element.hidden = !help && !alone;
    watch.element.hidden = !alone;
    ask.guard.costly = watch.guard.costly = warning === "helpCostsTry";
    ask.guard.draw("hint");
    ask.element.ariaPressed = String(help?.mode === "hint");
    watch.guard.draw(help?.mode === "solve" ? "stopSolving" : "watchSolved");
  }
  return { update, draw, close: () => help?.close() };
}

/** @param {Client} client Alone, the coach also stays between two boards, so that nothing jumps. */
function isSolving({ alone, offClock, run, me }) {
  const unsolved = (offClock ?? run)?.board.distance !== 0;
  return (
    unsolved && (alone ? $("solo-after").hidden : Boolean(offClock || me?.status === "racing"))
  );
}

/** @type {(client: Client, run: Run) => string} The word for what help does to the result. */
function costOfHelp({ alone, offClock, room }, { helped }) {
  if (offClock) return "";
  if (!alone) return "helpIsMarked";
  return helped ? "helpGiven" : room?.chosen ? "helpCostsTry" : "";
}

/** A hint in words, and as marks on the board. */
function hintView() {
  const [purpose, taps] = ["purpose", "taps"].map((id) => make("p", { id }));
  $("advice").append(make("div", { ariaLive: "polite" }, purpose, taps));

  /** @type {(hint: Hint?, withTaps: boolean, width: number) => void} */
  return (hint, withTaps, width) => {
    const next = hint && withTaps ? hint.taps : [];
    const { tile = 0, other = 0 } = hint ?? {};
    write(purpose, hint ? t(`purpose.${hint.purpose}`, { tile, other }) : "");
    build(taps, [next], () => [
      next.length ? t("tap") : "",
      ...next.slice(0, TAPS_SHOWN).map(({ tile }) => make("b", {}, `${tile}`)),
      next.length > TAPS_SHOWN ? "…" : "",
    ]);
    markTile(next[0]);
    markTarget(hint?.target, width);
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

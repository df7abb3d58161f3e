// The race: countdown, board, clock and standings.

/** @import { Visit } from "../visit.js" */

import { Board } from "../board.js";
import { $, field, write } from "../dom.js";
import { count, savouring } from "../moments.js";
import { command, redraw, state } from "../state.js";
import { prefer } from "../storage.js";
import { clock, sizeText, t } from "../words.js";
import { verdict } from "./results.js";
import { contenders, Standings } from "./standings.js";
import { Tiles } from "./tiles.js";

const TICK_MS = 50; // the clock shows tenths

const tiles = new Tiles($("board"));
const standings = new Standings($("standings"));
let tick = 0;

export function drawRace() {
  const { visit } = state;
  if (!visit?.room) return;
  const { room, me, run } = visit;
  const counting = room.phase === "countdown";
  const through = me?.status !== "racing" && room.phase === "racing" && !visit.alone;
  const watching = !me || (through && !savouring());
  const { classList } = $("race");
  classList.toggle("counting", counting);
  classList.toggle("watching", watching);
  classList.toggle("alone", visit.alone);

  const board = run?.board ?? Board.solved(room.size ?? "4x4");
  if (tiles.draw(board, `${room.room} ${room.race} ${counting}`)) {
    $("board").setAttribute("aria-label", t("board", { rows: run ? `${board}` : "" }));
  }
  $("board").classList.toggle("covered", !run);
  $("board").classList.toggle("solved", Boolean(run) && !board.distance);
  const left = counting ? Math.ceil((visit.zero - performance.now()) / 1000) : 0;
  write($("count"), left > 0 ? left : "");
  if (left > 0) count(left);
  write($("banner"), banner(visit));

  const racers = contenders(visit);
  const [ms, steps] = [elapsed(visit), run?.letters.length ?? 0];
  write($("clock"), clock(ms, me?.place ? 2 : 1));
  write($("steps"), steps);
  write($("pace"), (ms ? (steps * 1000) / Math.max(ms, me?.place ? 1 : 1000) : 0).toFixed(1));
  write($("place"), run ? `${racers.findIndex(({ own }) => own) + 1}/${racers.length}` : "–");
  write($("watch-note"), banner(visit) || t(me ? "racingNext" : "watching"));
  write($("watch-code"), room.room);
  standings.draw(racers, room.board ? new Board(room.board).distance : 1, watching);
  if ($("solo-size") !== document.activeElement) field("solo-size").value = room.settings.size;

  clearTimeout(tick);
  if (!(visit.alone && room.phase === "finished")) tick = setTimeout(redraw, TICK_MS);
}

/** @param {Visit} visit */
function elapsed({ room, me, run, zero }) {
  if (room?.phase === "countdown") return 0;
  const stopped = me?.time_ms ?? (room?.phase === "finished" ? room.elapsed_ms : null);
  const now = (run && !run.board.distance && state.solvedAt) || performance.now();
  return stopped ?? Math.max(now - zero, 0);
}

/** @param {Visit} visit */
function banner(visit) {
  const { me, run } = visit;
  if (me?.place) return verdict(visit);
  if (me?.status === "dnf") return visit.alone ? "" : t("gaveUp");
  return run && !run.board.distance ? t("solved") : "";
}

/** @param {string} [size] */
function newBoard(size) {
  const { visit } = state;
  if (visit?.room?.phase === "countdown") return;
  // Its refusal is no news: the race may have ended on the way.
  visit?.ask({ type: "end" });
  if (size) command({ type: "settings", settings: { size } });
  command({ type: "start" });
  $("board").focus();
}

const squares = [2, 3, 4, 5, 6, 7, 8, 9, 10].map((side) => `${side}x${side}`);
$("solo-size").append(...squares.map((size) => new Option(sizeText(size), size)));
$("solo-size").onchange = () => {
  const size = field("solo-size").value;
  prefer({ size });
  newBoard(size);
};
$("new-board").onclick = () => newBoard();

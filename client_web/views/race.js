// The race: countdown, board, clock and standings.

/** @import { Client } from "../net/client.js" */

import { Board } from "../game/board.js";
import { redraw, state } from "../state.js";
import { clock, sizeText, t } from "../words/words.js";
import { $, field, write } from "./dom.js";
import { verdict } from "./results.js";
import { Standings } from "./standings.js";
import { Tiles } from "./tiles.js";

const TICK_MS = 50; // the clock shows tenths

/** @param {typeof import("../app/actions.js")} actions */
export function raceView(actions) {
  const tiles = new Tiles($("board"));
  const standings = new Standings($("standings"));
  let tick = 0;

  /** @param {string} [size] */
  function newBoard(size) {
    actions.newBoard(size);
    $("board").focus();
  }
  const squares = [2, 3, 4, 5, 6, 7, 8, 9, 10].map((side) => `${side}x${side}`);
  $("solo-size").append(...squares.map((size) => new Option(sizeText(size), size)));
  $("solo-size").onchange = () => newBoard(field("solo-size").value);
  $("new-board").onclick = () => newBoard();

  return () => {
    const { client } = state;
    if (!client?.room) return;
    const { room, me, run } = client;
    const counting = room.phase === "countdown";
    const out = me?.status !== "racing" && room.phase === "racing" && !client.alone;
    const watching = !me || (out && !client.lingering);
    const { classList } = $("race");
    classList.toggle("counting", counting);
    classList.toggle("watching", watching);
    classList.toggle("alone", client.alone);

    const board = run?.board ?? Board.solved(room.size ?? "4x4");
    if (tiles.draw(board, `${room.room} ${room.race} ${counting}`)) {
      $("board").setAttribute("aria-label", t("board", { rows: run ? `${board}` : "" }));
    }
    $("board").classList.toggle("covered", !run);
    $("board").classList.toggle("solved", Boolean(run) && !board.distance);
    const count = counting ? Math.ceil((client.zero - performance.now()) / 1000) : 0;
    if (write($("count"), count > 0 ? count : "") && count > 0) actions.markCount(count);
    write($("banner"), banner(client));

    const racers = client.contenders();
    const [ms, steps] = [elapsed(client), run?.letters.length ?? 0];
    write($("clock"), clock(ms, me?.place ? 2 : 1));
    write($("steps"), steps);
    write($("pace"), (ms ? (steps * 1000) / Math.max(ms, me?.place ? 1 : 1000) : 0).toFixed(1));
    write($("place"), run ? `${racers.findIndex(({ own }) => own) + 1}/${racers.length}` : "–");
    write($("watch-note"), banner(client) || t(me ? "racingNext" : "watching"));
    write($("watch-code"), room.room);
    standings.draw(racers, room.board ? new Board(room.board).distance : 1, watching);
    if ($("solo-size") !== document.activeElement) field("solo-size").value = room.settings.size;

    clearTimeout(tick);
    if (!(client.alone && room.phase === "finished")) tick = setTimeout(redraw, TICK_MS);
  };
}

/** @param {Client} client */
function elapsed({ room, me, run, zero }) {
  if (room?.phase === "countdown") return 0;
  const stopped = me?.time_ms ?? (room?.phase === "finished" ? room.elapsed_ms : null);
  return stopped ?? Math.max((run?.solvedAt ?? performance.now()) - zero, 0);
}

/** @param {Client} client */
function banner(client) {
  const { me, run } = client;
  if (me?.place) return verdict(client);
  if (me?.status === "dnf") return client.alone ? "" : t("gaveUp");
  return run && !run.board.distance ? t("solved") : "";
}

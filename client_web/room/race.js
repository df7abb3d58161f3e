// The race: the countdown, the board, the clock, and the others in lanes or side by side.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room } from "../core/net/protocol.js" */
/** @import { Contender } from "../core/net/room-view.js" */

import { announce, play } from "../core/app/effects.js";
import { move } from "../core/app/racing.js";
import { Board } from "../core/game/board.js";
import { listenToKeys, listenToPointers } from "../core/game/input.js";
import { hasSolved } from "../core/kept/solves.js";
import { movesAreKept, timesAreKept } from "../core/kept/storage.js";
import { isNewPhase } from "../core/net/room-view.js";
import { redraw, state } from "../core/state.js";
import { $, make, mount, write } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";
import { lanesView, Standings } from "../core/ui/standings.js";
import { badge, Tiles } from "../core/ui/tiles.js";
import { build } from "../core/ui/widgets.js";
import {
  ending,
  evenStart,
  fullName,
  ordinal,
  roundOf,
  starters,
  verdict,
} from "../words/sentences.js";
import { clock, paragraph, t } from "../words/words.js";
import { offClockView } from "./off-clock.js";

const TICK_MS = 50; // the clock shows tenths
const CALL_MS = 4000; // for which someone's finish is called out

const MARKUP = `
<section id="race" hidden>
  <dl id="stats">
    <div id="timer"><dt id="clock-label"></dt><dd id="clock"></dd></div>
    <div class="own"><dt data-t="steps"></dt><dd id="steps"></dd></div>
    <div class="own pace"><dt data-t="pace"></dt><dd id="pace"></dd></div>
    <div class="own rivalry"><dt data-t="place"></dt><dd id="place"></dd></div>
    <div class="own round"><dt data-t="round"></dt><dd id="round"></dd></div>
  </dl>
  <div id="status"><h2 id="watch-note"></h2><p id="watch-code" class="muted"></p></div>
  <div id="stage">
    <div id="board" class="board" role="img" aria-label="…" tabindex="-1" data-focus></div>
    <div id="starting"><h2 id="round-name"></h2><p id="count" aria-hidden="true"></p><p id="start-note"></p></div>
    <p id="banner"></p>
  </div>
  <div id="field">
    <div id="coach" hidden><div id="advice"></div><div id="coach-buttons"></div></div>
    <p id="call" role="status"></p>
    <div id="goal">
      <div id="goal-board" class="board" aria-hidden="true"></div>
      <p data-t="theGoal"></p>
    </div>
    <p id="starters"></p>
    <div id="standings" tabindex="0" role="group" data-label="standings">
      <ol id="lanes" class="standings"></ol>
      <ol id="gallery"></ol>
    </div>
  </div>
  <div id="solo-bar" class="buttons"></div>
  <div id="solo-after" hidden></div>
</section>`;

const COUNTED_ALOUD = 10; // the last seconds of a long wait

/** @param {Client} client */
export function attachRace(client) {
  const section = mount($("screens"), MARKUP);
  const tiles = new Tiles($("board"));
  const gallery = new Standings($("gallery"));
  const [drawLanes, drawCountdown] = [lanesView($("lanes")), countdownView(client)];
  const offClock = offClockView(client);
  const listening = new AbortController();
  const game = {
    stage: $("stage"),
    element: $("board"),
    options: state.preferences,
    board() {
      const run = client.me?.status === "racing" ? client.run : client.offClock;
      return section.hidden ? undefined : run?.board;
    },
    move: (/** @type {string} */ letters) => move(client, letters),
  };
  listenToKeys(game, listening.signal);
  listenToPointers(game, listening.signal);
  let tick = 0;
  let before = client.room;

  function update() {
    if (before && client.room !== before) markChange(client, before);
    before = client.room;
    offClock.update();
  }

  /** @param {string} screen */
  function draw(screen) {
    const { room, me } = client;
    const run = client.offClock ?? client.run;
    offClock.draw();
    section.hidden = screen !== "race";
    if (section.hidden || !room) return;
    const counting = room.phase === "countdown";
    const inRace = me?.status === "racing" || client.waiting;
    const out = !inRace && room.phase === "racing" && !client.alone;
    const watching = !me || (me.sit_out && !run && !inRace) || (out && !client.lingering);
    const news = banner(client);
    const over = client.alone && room.phase === "finished" && news !== "";
    const done = over && !client.lingering;
    $("solo-after").hidden = !over;
    const { classList } = $("race");
    if (done && !classList.contains("done")) settle($("solo-after"));
    const modes = { counting, watching, done, alone: client.alone, match: Boolean(room.match) };
    for (const [name, on] of Object.entries(modes)) classList.toggle(name, on);

    const race = `${room.room} ${room.race} ${room.board}`;
    const board = run?.board ?? Board.solved(room.size ?? "4x4");
    if (tiles.draw(board, race)) {
      $("board").setAttribute("aria-label", t("board", { rows: run ? `${board}` : "" }));
    }
    $("board").classList.toggle("covered", !run);
    $("board").classList.toggle("solved", Boolean(run) && !board.distance);
    drawCountdown();
    // Among others the news goes under the board, and leaves it in view.
    const place = $(client.alone ? "stage" : "field");
    if ($("banner").parentElement !== place) place.prepend($("banner"));
    write($("banner"), news);

    const racers = client.contenders();
    const left = watching || !news ? client.clock.timeLeft : null;
    drawClock(client, left);
    // A solve that the server has not heard of has no place, however early it was.
    const heard = run && !client.offClock && (run.board.distance || client.online);
    const placed = heard && racers.length > 1;
    write($("place"), placed ? `${racers.findIndex(({ own }) => own) + 1}/${racers.length}` : "–");
    const { played = 0, rounds = 1, race: counted } = room.match ?? {};
    write($("round"), `${counted === room.race ? played : Math.min(played + 1, rounds)}/${rounds}`);
    write($("call"), news ? "" : call(client, racers));
    drawStatus(client, room, news, left !== null);
    const start = room.board ? new Board(room.board).distance : (me?.distance ?? 1);
    gallery.draw(watching ? racers : [], { race, start });
    drawLanes(watching || !(placed || client.waiting) ? [] : racers, start);

    clearTimeout(tick);
    if (!done && !client.offClock) tick = setTimeout(redraw, TICK_MS);
  }

  function close() {
    listening.abort();
    section.remove();
  }
  return { update, draw, close };
}

/** @type {(client: Client, before: Room) => void} */
function markChange(client, before) {
  const { room, me } = client;
  const newPhase = room && isNewPhase(room, before) ? room.phase : null;
  const placed = me?.place && !before.racers.find(({ seat }) => seat === me.seat)?.place;
  if (newPhase && client.underway && me) /** @type {HTMLDialogElement} */ ($("options")).close();
  if (newPhase === "racing" && !client.waiting) {
    play("go");
    announce(t("go"));
  } else if (placed || newPhase === "finished") announce(`${verdict(client)} ${ending(client)}`);
}

/**
 * Who has only just finished, or else what an even start is doing.
 * @type {(client: Client, racers: Contender[]) => string}
 */
function call(client, racers) {
  const ms = performance.now() - client.clock.zero;
  const latest = racers.filter(({ place }) => place).at(-1);
  if (latest?.place && !latest.own && ms - Number(latest.time_ms) <= CALL_MS)
    return t("hasFinished", { name: fullName(latest), place: ordinal(latest.place) });
  return client.room?.phase === "racing" && !client.waiting ? evenStart(client, ms) : "";
}

/**
 * Near a deadline, the clock gives way to the time that is left.
 * @type {(client: Client, left: number?) => void}
 */
function drawClock({ me, run, clock: { elapsed } }, left) {
  const steps = run?.letters.length ?? 0;
  // In a race's first second a single step would read as a record pace.
  const seconds = Math.max(elapsed, me?.place ? 1 : 1000) / 1000;
  const warning = left !== null;
  if (write($("clock-label"), t(warning ? "timeLeft" : "time")) && warning) {
    play("count");
    announce(`${t("timeLeft")} ${t("seconds", { count: Math.ceil(left / 1000) })}`);
  }
  $("timer").classList.toggle("warning", warning);
  write($("clock"), clock(left ?? elapsed, me?.place && !warning ? 2 : 1));
  write($("steps"), steps);
  write($("pace"), (steps / seconds).toFixed(1));
}

/**
 * The headline for whoever is looking on.
 * @type {(client: Client, room: Room, news: string, warning: boolean) => void}
 */
function drawStatus({ me }, room, news, warning) {
  const code = room.room;
  const round = room.phase === "finished" ? "" : roundOf(room);
  const own = news || (me && !me.sit_out ? t("racingNext") : "");
  const [headline, ...rest] = [
    own,
    round,
    t(me || round ? "roomCode" : "watching", { code }),
  ].filter(Boolean);
  write($("watch-note"), headline);
  write($("watch-code"), (warning && t(`ending.${room.end_reason}`)) || rest.join(" · "));
}

/** @param {Client} client */
export function banner(client) {
  const { room, me, run, offClock } = client;
  if (offClock)
    return offClock.board.distance
      ? paragraph(ending(client), t("goOnOffClock"))
      : t("solvedOffClock");
  if (me?.place) return verdict(client);
  // In solo play the host ends a race only to ask for the next board.
  if (client.alone && room?.end_reason === "host" && !run?.late) return "";
  if (me?.status === "dnf") return ending(client) || t("gaveUp");
  if (run && !run.board.distance) return t(client.online ? "solved" : unsent(client));
  return run && client.clock.timeLeft === 0 ? t("ended.time_limit") : "";
}

/** @param {Client} client The word for a solve that is still to be sent. */
function unsent({ alone }) {
  if (alone) return timesAreKept() ? "solvedOfflineAlone" : "solvedNotKept";
  return movesAreKept() ? "solvedOffline" : "solvedNotKept";
}

/** @param {Client} client Before the clock runs: the round, the count, and a first-timer's goal. */
function countdownView(client) {
  const goal = new Tiles($("goal-board"));

  return () => {
    const { room, me } = client;
    const size = room?.size ?? room?.settings.size ?? "";
    // With no countdown, that phase still lasts a round trip, which is not worth a number.
    const counting = room?.phase === "countdown" && room.settings.countdown_s > 0;
    const newcomer = counting && me && !me.sit_out && !hasSolved(size);
    $("starting").hidden = !counting && !client.waiting;
    $("goal").hidden = !newcomer;
    $("starters").hidden = !counting || !$("goal").hidden;
    if (!room || $("starting").hidden) return void $("count").replaceChildren();

    write($("round-name"), me?.wait_ms ? t("youStartIn") : roundOf(room) || t("getReady"));
    write($("start-note"), evenStart(client, 0));
    goal.draw(Board.solved(size));
    const racers = starters(room);
    build($("starters"), racers, () => racers.map((racer) => badge(racer)));
    const count = Math.max(Math.ceil(client.clock.startsIn / 1000), 1);
    const shown = $("count").textContent;
    if (shown === String(count)) return;
    $("count").replaceChildren(make("span", {}, `${count}`)); // a new element, so that it pops in
    if (shown && count > COUNTED_ALOUD) return;
    play("count");
    announce(count);
  };
}

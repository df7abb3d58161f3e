// The screens on the way to a room: the home page, an invitation, the wait for the server, and the
// end of a connection.

/** @import { Found } from "../core/app/invitation.js" */
/** @import { Part } from "../core/state.js" */

import { trouble } from "../core/app/effects.js";
import {
  createRoom,
  joinRoom,
  nameForm,
  openDaily,
  openTyped,
  playSolo,
  takeName,
  typeName,
} from "../core/app/entering.js";
import { detach, followAddress, go, leave, watch } from "../core/app/navigation.js";
import { OnDemand } from "../core/app/on-demand.js";
import { Board } from "../core/game/board.js";
import { ownRooms, recall, vacantToken } from "../core/kept/storage.js";
import { redraw, state } from "../core/state.js";
import { $, field, fill, mount, onSubmit, Rows, write } from "../core/ui/dom.js";
import { badge, drawBadge, Tiles } from "../core/ui/tiles.js";
import { dotted, explain, fewOf, sizeText, t } from "../words/words.js";

const HOME = `
  <div id="emblem" class="board" aria-hidden="true"></div>
  <h2 data-t="tagline"></h2>
  <p class="muted" data-t="pitch"></p>
  <p id="home-problem" class="problem" role="alert"></p>
  <div id="your-rooms" hidden></div>
  <form id="create-form" novalidate>
    <label><span data-t="yourName"></span><input id="home-name" autocomplete="nickname" enterkeyhint="go"></label>
    <button type="submit" id="enter" class="primary"></button>
    <div class="buttons">
      <button type="button" id="solo" data-t="playSolo"></button>
      <button type="button" id="open-daily" data-t="dailyBoard"></button>
    </div>
  </form>
  <form id="code-form" class="inline" novalidate>
    <label><span data-t="codeOrLink"></span><input id="code" autocomplete="off" autocapitalize="characters" spellcheck="false" enterkeyhint="go"></label>
    <button type="submit" data-t="join"></button>
  </form>`;

/** @type {OnDemand<typeof import("./yours.js")>} A first visit needs none of it. */
const yoursModule = new OnDemand("room/yours.js");

const BADGES = 7;

const INVITED = `
<div id="emblem" class="board" aria-hidden="true"></div>
<div>
  <h2 id="invited-title" class="name"></h2>
  <h2 id="invited-lead"></h2>
  <p id="invited-code" class="muted"></p>
</div>
<div id="company"><p id="company-badges"></p><p id="company-names" class="muted"></p></div>
<p id="invited-problem" class="problem" role="alert"></p>
<form id="join-form" novalidate>
  <label>
    <span data-t="yourName"></span>
    <input id="invited-name" autocomplete="nickname" enterkeyhint="go" data-focus>
  </label>
  <button type="submit" id="take-part" class="primary"></button>
  <p id="played-before" class="muted note"></p>
</form>
<button type="button" id="own-race" class="primary" data-t="newRace"></button>
<button type="button" id="just-watch" class="quiet" data-t="justWatch"></button>`;

const WAITING = `
  <div class="spinner"></div>
  <h2 id="waiting-text" aria-live="polite">…</h2>
  <p id="waiting-help" class="muted"></p>
  <button type="button" id="stop-waiting" class="quiet" data-t="leave"></button>`;

const STOPPED = `
  <h2 id="stopped-text" role="alert">…</h2>
  <button type="button" id="come-back" data-focus class="primary" data-t="continueHere"></button>
  <button type="button" id="as-another" data-t="joinAsAnother"></button>`;

/** @param {HTMLElement} section The three ways to play, and a field for a room's code. */
export function openHome(section) {
  section.className = "entry";
  mount(section, HOME);
  const emblem = new Tiles($("emblem"));
  const returning = () => ownRooms().length || recall("solves", []).length;
  /** @type {Part | undefined} */
  let yours;
  const code = field("code");
  // Whoever has typed a code means that room, in whichever field they press Enter, unless it is dead.
  const joining = () => Boolean(state.typedCode.trim()) && state.problem?.code !== "no_such_room";
  function join() {
    if (!openTyped(state.typedCode)) code.focus();
    return true;
  }
  const drawName = nameForm(field("home-name"), () => (joining() ? join() : createRoom()));
  onSubmit($("code-form"), join);
  code.oninput = () => {
    Object.assign(state, { typedCode: code.value, problem: null });
    redraw();
  };
  $("solo").onclick = playSolo;
  $("open-daily").onclick = openDaily;

  function update() {
    if (!yours && returning()) yours = yoursModule.get()?.open(section);
    yours?.update?.();
  }

  function draw() {
    emblem.draw(new Board("1 2 3/4 0 5/7 8 6"));
    // It makes way for the racer's rooms, or for the code's field, which this error sends people to.
    $("emblem").hidden = state.problem?.code === "no_such_room" || ownRooms().length > 0;
    yours?.draw?.("home");
    drawName();
    fill(code, state.typedCode);
    write($("enter"), t(joining() ? "joinRace" : "raceFriends"));
    write($("home-problem"), explain(state.problem));
  }
  return { update, draw, close: () => yours?.close?.() };
}

/** @param {HTMLElement} section Where a room's link lands: who hosts, who is in, and a name field. */
export function openInvited(section) {
  section.className = "entry";
  mount(section, INVITED);
  const emblem = new Tiles($("emblem"));
  const badges = new Rows($("company-badges"), createBadge);
  const drawName = nameForm(field("invited-name"), joinRoom);
  $("just-watch").onclick = () => watch();
  $("own-race").onclick = () => (takeName() ? createRoom() : go(""));

  function draw() {
    const { found = null, closed, obstacle } = state.invitation ?? {};
    const { seats = [], title, league } = found ?? {};
    const { size = "" } = league ?? found ?? {};
    const room = t("roomCode", { code: state.code });
    const problem = closed ?? state.problem ?? obstacle;
    const welcome = !obstacle && (state.problem?.code ?? "bad_name") === "bad_name";
    const name = seats.find(({ seat }) => seat === found?.host)?.name ?? "";
    write($("invited-lead"), welcome ? t(name ? "invitedBy" : "invited", { name }) : room);
    write($("invited-title"), title ?? "");
    $("invited-title").hidden = !title;
    write($("invited-code"), dotted(league && t("boardEveryDay"), sizeText(size), welcome && room));
    $("emblem").hidden = !size;
    if (size) emblem.draw(sample(size));
    $("company").hidden = !seats.length;
    badges.draw(seats.slice(0, BADGES).map((racer) => ({ ...racer, key: racer.seat })));
    write($("company-names"), company(seats));
    write($("invited-problem"), explain(problem));
    $("join-form").hidden = Boolean(closed);
    write($("take-part"), t(league ? "joinLeague" : "joinRace"));
    // Joining anew would give a member a second row in the table.
    write($("played-before"), league && !vacantToken(state.code) ? t("playedBefore") : "");
    $("own-race").hidden = !closed;
    drawName();
  }
  return { draw };
}

function createBadge() {
  const element = badge();
  return {
    element,
    /** @param {Found["seats"][number] & { key: number }} racer */
    draw: (racer) => drawBadge(element, racer),
  };
}

/** @param {string} size A board of that size, a few steps from solved. It is never the race's. */
function sample(size) {
  const board = Board.solved(size);
  board.play("DRU");
  return board;
}

/** @param {Found["seats"]} seats */
function company(seats) {
  const names = fewOf(seats.map(({ name }) => name));
  return t(seats.length > 1 ? "areIn" : "isIn", { names });
}

/** @param {HTMLElement} section */
export function openWaiting(section) {
  section.className = "entry";
  mount(section, WAITING);
  $("stop-waiting").onclick = leave;

  function draw() {
    write($("waiting-text"), trouble() || t("connecting"));
    write($("waiting-help"), t(`help.${state.entering?.connection.trouble}`));
    $("stop-waiting").hidden = !trouble();
  }
  return { draw };
}

/** @param {HTMLElement} section */
export function openStopped(section) {
  section.className = "entry";
  mount(section, STOPPED);
  $("come-back").onclick = followAddress;
  $("as-another").onclick = () => {
    typeName("");
    detach();
  };

  function draw() {
    write($("stopped-text"), t(`closed.${state.stopped}`));
    $("as-another").hidden = state.stopped !== 4001;
  }
  return { draw };
}

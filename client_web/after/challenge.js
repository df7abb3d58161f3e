// Where a challenge link lands. It shows the time to beat, and neither board nor solutions.

/** @import { Outcome, RaceRecord } from "../core/net/records.js" */

import { createRoom, nameForm } from "../core/app/entering.js";
import { followAddress, go, showRoom } from "../core/app/navigation.js";
import { recordOf } from "../core/app/records.js";
import { shareButton } from "../core/app/sharing.js";
import { withOwnSeats } from "../core/game/racers.js";
import { dateOf, dayOf, roomOfOpenTry, stillCounts, today } from "../core/kept/days.js";
import { heldSeats } from "../core/kept/storage.js";
import { state } from "../core/state.js";
import { $, field, make, mount, write } from "../core/ui/dom.js";
import { badge } from "../core/ui/tiles.js";
import { box, build, button, note } from "../core/ui/widgets.js";
import { boardText, fullName } from "../words/sentences.js";
import { clock, dayText, explain, spoken, t } from "../words/words.js";
import { homeButton, raceNext } from "./actions.js";

export const styles = ["core/ui/cards.css", "after/challenge.css"];

const OTHERS_SHOWN = 3;
/** A seat that was last in use longer ago than this is from an evening that is over. */
const SEATED_MS = 30 * 60_000;

const MARKUP = `
  <div id="dare" class="column"></div>
  <div id="challenge-room" class="column"></div>
  <p id="challenge-problem" class="problem" role="alert"></p>
  <form id="accept" novalidate hidden>
    <label><span data-t="yourName"></span><input id="challenge-name" autocomplete="nickname" enterkeyhint="go"></label>
    <div class="actions">
      <button type="submit" id="race-it"></button>
      <button type="button" id="with-friends" data-t="raceWithFriends"></button>
    </div>
    <p id="challenge-note" class="muted note"></p>
  </form>`;

/** @param {HTMLElement} section */
export function open(section) {
  section.className = "entry";
  mount(section, MARKUP);
  const { challenge } = state;
  const sender = new URLSearchParams(location.search).get("by");
  const input = field("challenge-name");
  const drawName = nameForm(input, raceAlone);
  $("with-friends").onclick = () => createRoom({ challenge }) || input.focus();
  // A link from a chat opens in a tab of its own, which knows of the racer's room only from storage.
  const seat = heldSeats().find(({ company, seen }) => company && Date.now() - seen < SEATED_MS);

  /** The room in which a try at this daily board is still running, if there is one. */
  function openTry() {
    const record = recordOf(challenge);
    const date = typeof record === "object" && dateOf(record);
    return date && roomOfOpenTry(date);
  }

  function raceAlone() {
    const room = openTry();
    if (room) go(`?room=${room}`);
    return Boolean(room) || createRoom({ challenge }, { atOnce: true });
  }

  function raceInRoom() {
    if (state.client) return raceNext(state.client, challenge);
    // The seat is resumed behind this screen, which is opened anew and finds the wish in history.
    history.replaceState({ room: seat?.room, token: seat?.token, wished: true }, "");
    followAddress();
  }

  function update() {
    const { client } = state;
    if (!history.state?.wished || !client?.room) return;
    history.replaceState({ ...history.state, wished: false }, "");
    if (client.hosting) raceNext(client, challenge);
  }

  function draw() {
    const record = recordOf(challenge);
    const { client } = state;
    const found = typeof record === "object";
    const code = (client ? !client.alone && client.code : found && seat?.room) || "";
    const guest = client ? !client.hosting : Boolean(seat?.guest);
    build($("dare"), [found ? today() : record], () =>
      found ? dare(record, sender) : [make("h2", {}, t(record)), ...homeButton(record)],
    );
    $("challenge-room").hidden = !code;
    build($("challenge-room"), [code, guest, found], () => [
      ...(found ? roomOffer(code, guest, raceInRoom) : []),
      ...(client ? [button(t("backToRoom"), showRoom, guest ? "primary" : "quiet")] : []),
    ]);
    write($("challenge-problem"), explain(state.problem));

    const arriving = found && $("accept").hidden;
    $("accept").hidden = !found;
    if (arriving && !state.name) input.focus({ preventScroll: true });
    drawName();
    write($("race-it"), t(openTry() ? "goOn" : code ? "raceAlone" : "raceIt"));
    $("race-it").classList.toggle("primary", !code);
    $("with-friends").hidden = Boolean(code);
    const cost = client ? "leavesRoom" : "keepsSeat";
    write($("challenge-note"), t(code ? cost : "challengeNote", { code }));
  }
  return { update, draw };
}

/** @type {(code: string, guest: boolean, raceInRoom: () => void) => HTMLElement[]} */
function roomOffer(code, guest, raceInRoom) {
  if (!guest) return [button(t("raceInRoom", { code }), raceInRoom, "primary")];
  const link = state.address.url + location.search;
  return [make("p", {}, t("askHost", { code })), ...shareButton(t("sendToHost"), link)];
}

/** @type {(record: RaceRecord, sender: string?) => HTMLElement[]} */
function dare(record, sender) {
  const [first, ...others] = rivalsIn(record, sender);
  const size = boardText(record.size, record.shuffle);
  const ghost = badge({ ...(first ?? record.racers[0]), ghost: true });
  if (!first) return [ghost, make("h2", {}, t("unbeaten", { size })), ...dayNote(record)];
  const chips = others
    .slice(0, OTHERS_SHOWN)
    .map((racer) =>
      box("", badge(racer), make("bdi", {}, fullName(racer)), make("b", {}, clock(racer.own_ms))),
    );
  const more = others.length - chips.length;
  const words = t(first.helped ? "challengedHelped" : "challenged", {
    name: fullName(first),
    size,
  });
  return [
    ghost,
    make("p", { id: "to-beat" }, spoken(first.own_ms)),
    make("h2", {}, words),
    box("rivals", ...chips, ...(more ? [t("andMore", { count: more })] : [])),
    ...dayNote(record),
  ];
}

/** @param {RaceRecord} record Says so if it is of a daily board, and which day's. */
function dayNote(record) {
  const date = dateOf(record);
  if (!date) return [];
  if (dayOf(date).result) return [note(t("solvedChallenge"))];
  if (roomOfOpenTry(date)) return [note(t("tryGoesOn"))];
  if (date === today()) return [note(t("todaysChallenge"))];
  const word = stillCounts(date) ? "laterChallenge" : "pastChallenge";
  const todays = button(t("todaysBoard"), () => go("?daily"), "quiet small");
  return [note(t(word, { date: dayText(date) })), todays];
}

/**
 * A record's finishers, ghosts included, as a challenge shows them: by their own times. The first
 * is the one who sent the link, or else the fastest person.
 * @type {(record: RaceRecord, sender: string?) => (Outcome & { own_ms: number })[]}
 */
export function rivalsIn({ racers, ghosts = [] }, sender) {
  const finishers = withOwnSeats([...racers, ...ghosts])
    .map((racer, at) => ({ ...racer, sent: at in racers && String(racers[at].seat) === sender }))
    .filter(({ place }) => place)
    .map((racer) => ({ ...racer, own_ms: Number(racer.time_ms) - (racer.wait_ms ?? 0) }))
    .sort((a, b) => a.own_ms - b.own_ms);
  const first = finishers.find(({ sent }) => sent) ?? finishers.find(({ bot }) => !bot);
  return first ? [first, ...finishers.filter((racer) => racer !== first)] : finishers;
}

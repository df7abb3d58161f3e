// A finished race, played again, and what can be taken away from it. It needs no seat.

/** @import { Absence } from "../core/app/records.js" */
/** @import { Playback } from "../core/game/playback.js" */
/** @import { Par, RaceRecord } from "../core/net/records.js" */

import { go, showRoom } from "../core/app/navigation.js";
import { parOf, recordOf } from "../core/app/records.js";
import { challengeLink, copy, senderIn, shareButton } from "../core/app/sharing.js";
import { findMoves, ghostsOn } from "../core/game/playback.js";
import { countReplay, replayCostsTry } from "../core/kept/days.js";
import { redraw, state } from "../core/state.js";
import { $, make, mount, write } from "../core/ui/dom.js";
import { box, build, button, note } from "../core/ui/widgets.js";
import { boardText, fullName, resultOf } from "../words/sentences.js";
import { dotted, stepsText, t } from "../words/words.js";
import { homeButton, isLeagueSecret, raceNext, spoilsNext } from "./actions.js";
import { playerView } from "./player.js";
import { parRace, RecordedRace } from "./recorded-race.js";

export const styles = ["core/ui/cards.css", "after/replay.css"];

const MARKUP = `
  <div id="replay-heading" class="heading"></div>
  <div id="ways-on" class="buttons"></div>
  <div id="replay-body" hidden>
    <div class="theatre">
      <div id="boards" tabindex="0" role="group" data-label="standings"><ol id="replay-boards"></ol></div>
      <div id="controls"></div>
    </div>
    <div class="column">
      <div id="graph" class="card"></div>
      <div class="card">
        <button type="button" id="race-this" class="primary" data-t="raceThisBoard"></button>
        <div class="actions"><button type="button" id="watch-par"></button><div id="dare-friend"></div></div>
        <details><summary data-t="solutions"></summary><div id="solutions"></div></details>
        <details id="links"><summary data-t="linkAndFiles"></summary><div id="files" class="actions"></div></details>
        <p id="withheld" class="muted note"></p>
      </div>
    </div>
  </div>`;

/** @param {HTMLElement} section */
export function open(section) {
  mount(section, MARKUP);
  const id = state.replay;
  const player = playerView();
  /** @type {RecordedRace | Absence | "replaySpoils"} */
  let race = "loading";
  /** @type {RecordedRace?} While par is shown in the race's place. */
  let solver = null;
  /** @type {Playback[]?} */
  let ghosts = null;
  let insisted = false;

  // A host makes it the room's next race. Anyone else is asked first.
  $("race-this").onclick = () => {
    const { client } = state;
    if (client?.hosting && !client.alone) raceNext(client, id);
    else go(`?challenge=${id}`, history.state);
  };
  $("watch-par").onclick = () => {
    const par = parOf(id);
    if (typeof race === "string" || typeof par === "string") return;
    solver = solver ? null : parRace(race.record, par.moves, t("par"));
    scrollTo(0, 0);
    redraw();
  };
  addEventListener("keydown", player.press);

  function update() {
    if (race instanceof RecordedRace) return;
    const record = recordOf(id);
    if (typeof record === "string") race = record;
    else if (!insisted && replayCostsTry(record)) race = "replaySpoils";
    else {
      ghosts ??= ghostsOn(record.board, record.ghosts ?? []);
      if (findMoves(ghosts, recordOf)) return;
      countReplay(record);
      race = new RecordedRace(record, ghosts);
    }
  }

  function insist() {
    insisted = true;
    redraw();
  }

  /** @param {string} absence The ways on from a replay that is not shown. */
  function waysOn(absence) {
    if (absence !== "replaySpoils") return homeButton(absence);
    const raceFirst = button(t("raceIt"), () => go(`?challenge=${id}`, history.state), "primary");
    return [raceFirst, button(t("watchAnyway"), insist)];
  }

  function draw() {
    const { client, address } = state;
    const secret = client && spoilsNext(client, { record: id, chosen: false });
    const shown = secret ? "noReplay.next" : race;
    const absent = typeof shown === "string";
    $("replay-body").hidden = absent;
    section.classList.toggle("entry", absent);
    build($("replay-heading"), [absent && shown, Boolean(client)], () => [
      make("h2", {}, ...(absent ? [t(shown)] : caption(shown.record))),
      ...(client ? [button(t("backToRoom"), showRoom, "small")] : []),
    ]);
    build($("ways-on"), [absent && shown], () => (absent ? waysOn(shown) : []));
    if (absent) return;

    player.draw(solver ?? shown);
    const withheld = Boolean(client && isLeagueSecret(client, id));
    for (const each of ["race-this", "dare-friend", "links"]) $(each).hidden = withheld;
    write($("withheld"), withheld ? t("boardIsSecret") : "");
    const par = parOf(id);
    $("watch-par").toggleAttribute("disabled", typeof par === "string");
    write($("watch-par"), t(solver ? "watchRace" : "watchPar"));
    const link = challengeLink(id, client?.room?.record === id ? senderIn(client) : undefined);
    build($("dare-friend"), [link], () => shareButton(t("sendChallenge"), link));
    build($("solutions"), [par], () => solutionsOf(shown, par));
    build($("files"), [address.url], () => filesOf(shown.record));
  }
  return { update, draw, close: () => removeEventListener("keydown", player.press) };
}

/** @param {RaceRecord} record */
function caption({ size, shuffle, started_at, chosen }) {
  const day = new Date(started_at).toLocaleDateString(t("languageTag"), { dateStyle: "medium" });
  const title = dotted(t("replay"), boardText(size, shuffle), chosen && t("chosenBoard"));
  return [title, " ", make("span", { className: "tags" }, day)];
}

/** @param {RaceRecord} record */
function filesOf({ id, size }) {
  /** @type {(word: string, path: string, download?: string) => HTMLElement} */
  const downloadLink = (word, path, download = "") =>
    make("a", { className: "button", href: `api/races/${id}${path}`, download }, t(word));
  return [
    ...shareButton(t("shareReplay"), `${state.address.url}?replay=${id}`, "wide"),
    downloadLink("downloadRecord", "", `tilerace-${size}-${id.slice(0, 8)}.json`),
    downloadLink("downloadResults", "/results.csv"), // which the server names
  ];
}

/** @type {(title: string, details: unknown[], value: string) => HTMLElement} */
function solution(title, details, value) {
  const detail = make("span", { className: "muted" }, dotted(...details));
  const caption = make("p", {}, make("bdi", {}, title), " ", detail);
  if (!value) return box("solution", caption);
  const field = make("input", { className: "copyable", readOnly: true, value, ariaLabel: title });
  const copier = button(t("copy"), () => copy(field), "small");
  copier.ariaLabel = t("copyThis", { what: title });
  return box("solution", caption, field, copier);
}

/** @param {Par | string} par */
function parEntry(par) {
  if (typeof par === "string")
    return solution(t("par"), [t(par === "noRecord" ? par : "loading")], "");
  const kind = t(par.optimal ? "parOptimal" : "parFound");
  return solution(t("par"), [stepsText(par.moves.length), kind], counted(par.moves));
}

/** @type {(race: RecordedRace, par: Par | string) => HTMLElement[]} */
const solutionsOf = ({ record, playbacks }, par) => [
  note(t("notation")),
  parEntry(par),
  ...playbacks.map(({ outcome: racer, recording }) => {
    const remark = racer.place ? racer.helped && t("helped") : resultOf(racer);
    const moves = counted(recording?.moves ?? "");
    return solution(fullName(racer), [stepsText(racer.steps), remark], moves);
  }),
  solution(t("theBoard"), [], record.board),
];

/**
 * Plain letters in the counted notation: RRU becomes R2U.
 * @param {string} moves
 */
const counted = (moves) => moves.replace(/(.)\1+/g, (run, letter) => letter + run.length);

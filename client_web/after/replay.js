// A finished race, played again. It needs no seat.

/** @import { RaceRecord } from "../protocol.js" */

import { Board } from "../board.js";
import { $, make, write } from "../dom.js";
import { showRoom } from "../journey.js";
import { state } from "../state.js";
import { byStanding, Standings } from "../views/standings.js";
import { sizeText, t } from "../words.js";
import { raceGhosts } from "./challenge.js";
import { box, build, button, homeButton, linkCopier, linkField } from "./parts.js";
import { playbacks } from "./playback.js";
import { Player } from "./player.js";
import { plot } from "./plot.js";
import { recordOf, recordPath } from "./records.js";
import { drawPar, drawSolutions } from "./solutions.js";

const [heading, controls, graph, actions] = ["heading", "", "card", "actions"].map((name) =>
  box(name),
);
const [title, par, solutions] = [make("h2"), box(""), box("solutions")];
const list = make("ol", { id: "replay-boards" });
const boards = make("div", { className: "boards", tabIndex: 0, role: "group" }, list);
const body = box(
  "replay",
  box("theatre", boards, controls),
  box("column", graph, box("card", actions), box("card", title, par, solutions)),
);
$("replay").append(heading, body);
const standings = new Standings(list);

/** @type {{ id: string, player: Player, racers: ReturnType<typeof playbacks> } | null} */
let showing = null;
/** @type {(ms: number) => void} */
let point = () => {};

export function drawReplay() {
  const record = recordOf(state.replay);
  const { visit } = state;
  body.hidden = typeof record === "string";
  build(heading, [state.replay, body.hidden && record, Boolean(visit)], () => [
    make("h2", {}, typeof record === "string" ? t(record) : caption(record)),
    ...(visit ? [button(t("backToRoom"), () => showRoom(visit), "small")] : []),
    ...(typeof record === "string" ? homeButton(record) : []),
  ]);
  if (typeof record === "string") return;

  if (showing?.id !== record.id) {
    showing = { id: record.id, player: new Player(record), racers: playbacks(record) };
    controls.replaceChildren(showing.player.element);
  }
  const { player } = showing;
  player.draw();
  // The boards keep their spots, and only the ranks change, so that the eye can follow one.
  const now = showing.racers.map((racer) => racer.at(player.ms, player.ms >= player.length));
  for (const [index, racer] of [...now].sort(byStanding).entries()) racer.rank = index + 1;
  boards.ariaLabel = t("standings");
  boards.classList.toggle("few", now.length === 2);
  standings.draw(now, new Board(record.board).distance, true);

  build(graph, [record.id], () => {
    const drawn = plot(record, player.length);
    point = drawn.point;
    return drawn.parts;
  });
  point(player.ms);
  build(actions, [record.id], () => offers(record));
  write(title, t("solutions"));
  drawPar(par, record.id);
  drawSolutions(solutions, record);
}

/** @param {RaceRecord} record */
function caption({ size, started_at, chosen }) {
  const day = new Date(started_at).toLocaleDateString(document.documentElement.lang, {
    dateStyle: "medium",
  });
  return [t("replay"), sizeText(size), ...(chosen ? [t("chosenBoard")] : []), day].join(" · ");
}

/** @param {RaceRecord} record */
function offers(record) {
  const field = linkField();
  /** @type {(word: string, path: string, extension: string) => HTMLElement} */
  const download = (word, path, extension) => {
    const name = `tilerace-${record.size}-${record.id.slice(0, 8)}.${extension}`;
    return make(
      "a",
      { className: "button", href: recordPath(record.id) + path, download: name },
      t(word),
    );
  };
  return [
    button(t("raceThisBoard"), () => raceGhosts(record), "primary wide"),
    linkCopier("sendChallenge", `?challenge=${record.id}`, field),
    linkCopier("copyReplay", `?replay=${record.id}`, field),
    field,
    download("downloadRecord", "", "json"),
    download("downloadResults", "/results.csv", "csv"),
  ];
}

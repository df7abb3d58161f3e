// The card with a race's places: the racer's own and the gap, and then everyone's.

/** @import { Client } from "../core/net/client.js" */
/** @import { Contender } from "../core/net/room-view.js" */

import { redraw } from "../core/state.js";
import { $, make, mount, Rows, write } from "../core/ui/dom.js";
import { drawName, drawRank } from "../core/ui/standings.js";
import { badge, colourOf, drawBadge } from "../core/ui/tiles.js";
import {
  footnote,
  gapOf,
  resultOf,
  subjectOf,
  tagsOf,
  verdict,
  waited,
} from "../words/sentences.js";
import { clock, stepsText, t } from "../words/words.js";

/** A longer list is folded on a phone, to its first five and the racer. See results.css. */
const FEW = 7;

const MARKUP = `
  <div id="results" class="card" hidden>
    <div id="headline">
      <div id="medal" aria-hidden="true"><span class="badge"></span><span class="rank"></span></div>
      <div><h2 id="verdict">…</h2><p id="gap"></p></div>
    </div>
    <ol id="result-rows"></ol>
    <button type="button" id="all-places" class="quiet small"></button>
    <p id="ending" class="muted note"></p>
  </div>`;

/** @param {Client} client */
export function placesView(client) {
  const card = mount($("room"), MARKUP);
  $("match").before(card);
  const [face, place] = $("medal").getElementsByTagName("span");
  const rows = new Rows($("result-rows"), createRow);
  /** @type {Map<string | number, number>} By seat, on this race's size. */
  let wins = new Map();
  let unfolded = false;
  $("all-places").onclick = () => {
    unfolded = !unfolded;
    redraw();
  };

  return () => {
    const { room, score, alone } = client;
    card.hidden = alone || room?.phase !== "finished";
    if (card.hidden) return;
    // After a single race, the running score says nothing that the places do not.
    if (score?.size === room?.size && score && score.races.length > 1)
      wins = new Map(score.racers.map((racer) => [racer.seat, racer.wins]));

    const racers = client.contenders();
    const subject = subjectOf(racers);
    $("medal").hidden = !subject;
    card.style.setProperty(
      "--wash",
      subject ? colourOf(subject.seat, subject.ghost) : "var(--edge)",
    );
    if (subject) {
      drawBadge(face, subject);
      drawRank(place, subject.place ?? "", subject);
    }
    write($("verdict"), verdict(client));
    write($("gap"), gapOf(racers));

    rows.draw(racers.map((racer) => ({ ...racer, wins: wins.get(racer.key) ?? 0 })));
    card.classList.toggle("many", racers.length > FEW);
    card.classList.toggle("unfolded", unfolded);
    write($("all-places"), t(unfolded ? "showFewer" : "showAll", { count: racers.length }));
    write($("ending"), footnote(client));
  };
}

function createRow() {
  const [rank, face] = [make("span", { className: "rank" }), badge()];
  const [name, tags] = [make("bdi"), make("span", { className: "tags" })];
  const [time, detail] = [make("b"), make("small")];
  const who = make("span", { className: "name" }, name, " ", tags);
  const figures = make("span", { className: "result" }, time, " ", detail);
  const element = make("li", {}, rank, face, who, figures);
  return {
    element,
    /** @param {Contender & { wins: number }} racer */
    draw(racer) {
      const { wins: count, place } = racer;
      const wait = waited(racer) ? t("waited", { time: clock(waited(racer), 1) }) : "";
      element.classList.toggle("own", racer.own);
      element.classList.toggle("unplaced", !place);
      drawRank(rank, place ?? "–", racer);
      drawBadge(face, racer);
      drawName(name, racer);
      write(
        tags,
        tagsOf(racer, wait, count ? t(count > 1 ? "winCount" : "oneWin", { count }) : ""),
      );
      write(time, resultOf(racer));
      write(detail, stepsText(racer.steps));
    },
  };
}

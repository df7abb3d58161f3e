// A match between its rounds: the table of points, and at the end the podium.

/** @import { Client } from "../core/net/client.js" */
/** @import { Match } from "../core/net/protocol.js" */

import { announce } from "../core/app/effects.js";
import { cheer } from "../core/app/racing.js";
import { keepPodium, keptPodium } from "../core/kept/storage.js";
import { redraw } from "../core/state.js";
import { $, mount, Rows, write } from "../core/ui/dom.js";
import { footnote, verdict } from "../words/sentences.js";
import { dotted, t } from "../words/words.js";
import {
  createRow,
  createStep,
  headline,
  linesOf,
  podiumSize,
  slideRows,
  tieBreaks,
} from "./points.js";

export const styles = ["room/match.css"];

const COUNTING_MS = 900;
const LONG_TABLE = 12; // lines, from which a wide screen has two columns

const CEREMONY = `<h2 id="champions"></h2><ol id="podium" class="podium"></ol><p id="tie-breaks" class="muted"></p>`;

const TABLE = `
<div id="match-heading" class="heading">
  <h2 id="match-title"></h2>
  <a id="match-csv" class="button small" download data-t="downloadMatch"></a>
</div>
<p id="latest-round" class="muted"></p>
<ol id="point-rows" class="point-rows"></ol>
<footer>
  <details><summary data-t="howPoints"></summary><p class="muted" data-t="pointsRule"></p></details>
</footer>`;

/** @param {Client} client */
export function attach(client) {
  mount($("ceremony"), CEREMONY);
  const steps = new Rows($("podium"), createStep);
  mount($("match"), TABLE);
  const rows = new Rows($("point-rows"), createRow);
  $("match-csv").setAttribute("href", `api/rooms/${client.code}/match.csv`);
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {Match?} The last one to be played out, until the next has a round. */
  let last = client.room && keptPodium(client.room);
  /** @type {typeof client.room} The one that `last` is up to date with. */
  let seen = null;
  /** The round whose points were shown last, and when they appeared. */
  const shown = { race: /** @type {number?} */ (null), at: 0 };

  function update() {
    const { room } = client;
    if (!room || room === seen) return;
    seen = room;
    const { match } = room;
    if (match?.played) last = match.played === match.rounds ? match : null;
    else if (!match && client.underway) last = null;
    if (last || keptPodium(room)) keepPodium(room, last);
  }

  /** @param {string} screen */
  function draw(screen) {
    const current = client.room?.match?.played ? client.room.match : null;
    const match = current ?? last;
    $("match").hidden = !match;
    $("ceremony").hidden = !match || !podiumSize(match);
    $("room").classList.toggle("in-match", Boolean(match));
    if (screen !== "room" || !match) return;

    const lines = linesOf(client, match);
    const title = headline(match, lines);
    const raised = podiumSize(match);
    write($("champions"), title);
    write($("tie-breaks"), tieBreaks(match));
    steps.draw(lines.slice(0, raised));
    write($("match-title"), raised ? t("finalPoints") : title);
    write($("latest-round"), latestRound(client, match));

    const fresh = shown.race !== match.race;
    if (fresh) Object.assign(shown, { race: match.race, at: performance.now() });
    const moving = !still.matches && !raised;
    const uncounted = moving ? Math.max(1 - (performance.now() - shown.at) / COUNTING_MS, 0) : 0;
    rows.parent.classList.toggle("long", lines.length > LONG_TABLE);
    rows.draw(lines.map((line) => ({ ...line, uncounted })));
    if (uncounted) redraw();
    if (fresh && moving) slideRows(rows.parent, lines, COUNTING_MS);
    if (fresh && match.champions.length) {
      cheer();
      announce(title);
    }
  }
  return { update, draw };
}

/** @type {(client: Client, match: Match) => string} */
function latestRound(client, { race, played, rounds }) {
  if (race !== client.room?.race) return played < rounds ? t("notCounted") : "";
  const outcome = dotted(verdict(client), footnote(client));
  return t("inRound", { round: played, outcome });
}

// The podium of a week that has closed. It is a match's, with a round for each day.

/** @import { League } from "../core/net/protocol.js" */

import { make, Rows, write } from "../core/ui/dom.js";
import { createStep, crowning, podiumSize, tieBreaks } from "../room/points.js";
import { lineOf } from "./grid.js";
import { weekTable } from "./table.js";

/** @param {HTMLElement} card */
export function podiumView(card) {
  const [week, champions] = [make("p", { className: "muted" }), make("h2")];
  const reasons = make("p", { className: "muted note" });
  const steps = new Rows(make("ol", { className: "podium" }), createStep);
  card.append(week, champions, steps.parent, reasons);

  /** @type {(league: League | undefined, title: string, seat: number?) => void} */
  return (league, title, seat) => {
    card.hidden = !league;
    if (!league) return;
    const lines = weekTable(league).rows.map((row) => lineOf(row, seat));
    write(week, title);
    write(champions, crowning(league.champions, lines));
    steps.draw(lines.slice(0, podiumSize(league)));
    write(reasons, tieBreaks(league, "level"));
  };
}

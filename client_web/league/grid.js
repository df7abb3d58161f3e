// The week as a grid: a match's rows, each with a square for every day in its racer's colour.

/** @import { DayResult, Racer } from "../core/net/protocol.js" */
/** @import { Line } from "../room/points.js" */
/** @import { Row, Table } from "./table.js" */

import { make, Rows } from "../core/ui/dom.js";
import { colourOf } from "../core/ui/tiles.js";
import { box, build, button } from "../core/ui/widgets.js";
import { createRow } from "../room/points.js";
import { resultOf } from "../words/sentences.js";
import { dayText, dotted, t } from "../words/words.js";
import { isPlayable, isRunning } from "./table.js";

/** @typedef {{ table: Table, seat: number?, today: string, picked?: string }} View */

/**
 * A row as a match's table and its podium take it. A week has no latest round.
 * @type {(row: Row, seat: number?) => Line}
 */
export const lineOf = (row, seat) => ({
  ...row,
  ...{ key: row.seat, own: row.seat === seat, rank: row.rank ?? 0, gained: 0, rose: 0 },
  ...{ racer: /** @type {Racer} */ ({ bot: row.bot }), result: undefined },
});

/**
 * @param {HTMLElement} parent
 * @param {(date: string) => void} pick Shows a day. It begins no try, so a stray tap costs nothing.
 * @returns {(view: View, rows: Row[]) => void}
 */
export function gridView(parent, pick) {
  const [head, list] = [box("days"), make("ol", { className: "point-rows" })];
  const rows = new Rows(list, () => createWeekRow(pick));
  parent.append(head, list);

  return (view, shown) => {
    const { table, today, picked } = view;
    const reached = table.dates.map((date, at) => Boolean(table.opened[at]) && date <= today);
    build(head, [table.monday, reached], () =>
      table.dates.map((date, at) => {
        const day = button(dayText(date, { weekday: "narrow" }), () => pick(date), "quiet");
        return Object.assign(day, {
          value: date,
          disabled: !reached[at],
          ariaLabel: dayName(date),
        });
      }),
    );
    for (const day of head.querySelectorAll("button"))
      day.ariaPressed = String(day.value === picked);
    rows.draw(shown.map((row) => ({ key: row.seat, row, view })));
  };
}

/** @param {string} date */
const dayName = (date) => dayText(date, { weekday: "long" });

/** @param {(date: string) => void} pick */
function createWeekRow(pick) {
  const { element, draw: drawLine } = createRow();
  const cells = box("days");
  element.lastElementChild?.before(cells);
  return {
    element,
    /** @param {{ key: number, row: Row, view: View }} item */
    draw({ row, view: { table, seat, today } }) {
      // A row has no room to say what parts racers who are level, so a note under the grid does.
      drawLine({ ...lineOf(row, seat), behind_on: null, uncounted: 0 });
      element.classList.toggle("unranked", !row.points);
      element.style.setProperty("--colour", colourOf(row.seat));
      const open = row.cells.map(
        (cell, at) => !cell && row.seat === seat && isPlayable(table, at, today),
      );
      build(cells, [table.monday, row.cells, open, today], () =>
        table.dates.map((date, at) => {
          if (!open[at]) return square(date, row.cells[at]);
          const missed = button("+", () => pick(date), date === today ? "missed today" : "missed");
          return Object.assign(missed, { ariaLabel: dotted(dayName(date), t("notPlayed")) });
        }),
      );
    },
  };
}

/** @type {(date: string, result: DayResult?) => HTMLElement} It has the points of that try. */
function square(date, result) {
  if (!result) return make("b");
  const running = isRunning(result);
  const figures = running ? [t("playingNow")] : [resultOf(result), `+${result.points}`];
  const label = dotted(dayName(date), ...figures);
  const className = result.place ? "solved" : "unsolved";
  const text = running ? "…" : String(result.points);
  return make("b", { className, role: "img", ariaLabel: label, title: label }, text);
}

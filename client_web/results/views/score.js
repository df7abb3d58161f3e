// The room's running score, and its past races.

/** @import { Client } from "../../net/client.js" */
/** @import { Score } from "../../net/protocol.js" */
/** @import * as Actions from "../../records/actions.js" */

import { replayLink } from "../../records/views/links.js";
import { make } from "../../views/dom.js";
import { box, build, button, note } from "../../views/widgets.js";
import { clock, sizeText, t } from "../../words/words.js";

/** @type {(actions: typeof Actions, parent: HTMLElement, client: Client) => void} */
export function drawScore(actions, parent, { score, seat, alone }) {
  parent.hidden = alone || !score?.races.length;
  if (!score) return;
  // The results name the same racers, so the score is folded away.
  const open = parent.querySelector("details")?.open ?? false;
  build(parent, [score, seat], () => {
    const sizes = score.sizes.map((size) => {
      const chip = button(sizeText(size), () => actions.showScore(size), "small");
      chip.ariaPressed = String(size === score.size);
      return chip;
    });
    const races = score.races.map((past) => pastRace(actions, past));
    const content = box(
      "column",
      ...(sizes.length > 1 ? [box("buttons", ...sizes)] : []),
      table(score, seat),
      note(t("scoreNote")),
      make("details", {}, make("summary", {}, t("pastRaces")), ...races),
    );
    const title = make("summary", {}, `${t("score")} · ${sizeText(score.size)}`);
    return [make("details", { id: "score", open }, title, content)];
  });
}

/** @param {number | "dnf" | null} ms */
const time = (ms) => (ms === null ? "–" : ms === "dnf" ? t("dnf") : clock(ms));

/** @type {(score: Score, seat: number | null) => HTMLElement} */
function table({ racers }, seat) {
  const heads = ["racer", "wins", "best", "fewest", "ao5"].map((word) => make("th", {}, t(word)));
  const rows = racers.map((racer) => {
    const figures = [
      racer.wins,
      time(racer.best_ms),
      racer.fewest_steps ?? "–",
      time(racer.ao5_ms),
    ];
    return make(
      "tr",
      { className: racer.seat === seat ? "own" : "" },
      make("td", { className: "name" }, racer.name),
      ...figures.map((figure) => make("td", {}, String(figure))),
    );
  });
  const head = make("thead", {}, make("tr", {}, ...heads));
  return make("table", {}, head, make("tbody", {}, ...rows));
}

/** @type {(actions: typeof Actions, past: Score["races"][number]) => HTMLElement} */
function pastRace(actions, { race, record, size, chosen, winner, time_ms }) {
  const title = t("pastRace", { race });
  const tags = sizeText(size) + (chosen ? ` · ${t("chosenMark")}` : "");
  return box(
    "past",
    record ? replayLink(actions, record, title) : title,
    make("span", { className: "tags" }, tags),
    make("bdi", { className: "name" }, winner ?? ""),
    make("span", { className: "figure" }, time(time_ms ?? "dnf")),
  );
}

// The room's running score, and its past races.

/** @import { Score } from "../protocol.js" */
/** @import { Visit } from "../visit.js" */

import { make } from "../dom.js";
import { clock, sizeText, t } from "../words.js";
import { box, build, button, note, replayLink } from "./parts.js";

let askedFor = "";

/** @type {(parent: HTMLElement, visit: Visit) => void} */
export function drawScore(parent, visit) {
  const wanted = visit.online ? `${visit.room?.record}` : "";
  if (wanted && wanted !== askedFor) visit.line.send({ type: "score" });
  askedFor = wanted;
  const { score } = visit;
  parent.hidden = !score;
  if (!score) return;
  build(parent, [score], () => {
    const sizes = score.sizes.map((size) => {
      const chip = button(sizeText(size), () => visit.line.send({ type: "score", size }), "small");
      chip.ariaPressed = String(size === score.size);
      return chip;
    });
    return [
      make("h2", {}, `${t("score")} · ${sizeText(score.size)}`),
      ...(sizes.length > 1 ? [box("buttons", ...sizes)] : []),
      table(score, visit.seat),
      note(t("scoreNote")),
      make("details", {}, make("summary", {}, t("pastRaces")), ...score.races.map(pastRace)),
    ];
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
  return make("table", { id: "score" }, head, make("tbody", {}, ...rows));
}

/** @param {Score["races"][number]} past */
function pastRace({ race, record, size, chosen, winner, time_ms }) {
  const tags = sizeText(size) + (chosen ? ` · ${t("chosenMark")}` : "");
  return box(
    "past",
    replayLink(record, t("pastRace", { race })),
    make("span", { className: "tags" }, tags),
    make("span", { className: "name" }, winner ?? ""),
    time(time_ms ?? "dnf"),
  );
}

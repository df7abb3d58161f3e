// The room's running score, and its past races. The results name the same racers, so it is folded.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room, Score } from "../core/net/protocol.js" */
/** @import { Marks } from "../words/sentences.js" */

import { command } from "../core/app/racing.js";
import { replayLink } from "../core/app/replay-link.js";
import { make, write } from "../core/ui/dom.js";
import { drawName } from "../core/ui/standings.js";
import { badge } from "../core/ui/tiles.js";
import { box, build, button, note } from "../core/ui/widgets.js";
import { tagsOf } from "../words/sentences.js";
import { sizeText, t, timeText } from "../words/words.js";
import { spoilsNext } from "./actions.js";

/** @type {(client: Client, parent: HTMLElement) => (room: Room) => void} */
export function scoreView(client, parent) {
  const [title, pastTitle] = [make("summary"), make("summary")];
  const [sizes, figures, races] = [box("buttons"), box("column"), box("")];
  const content = box("column", sizes, figures, make("details", {}, pastTitle, races));
  const element = parent.appendChild(make("details", { id: "score" }, title, content));

  /** @param {string} size */
  function chip(size) {
    const choose = () => command(client, { type: "score", size });
    return Object.assign(button(sizeText(size), choose, "small"), { value: size });
  }

  return (room) => {
    const { score, seat, alone, hosting } = client;
    element.hidden = alone || !score?.races.length;
    if (!score) return;
    write(title, `${t("score")} · ${sizeText(score.size)}`);
    write(pastTitle, t("pastRaces"));
    sizes.hidden = score.sizes.length < 2;
    build(sizes, score.sizes, () => score.sizes.map(chip));
    for (const each of sizes.querySelectorAll("button"))
      each.ariaPressed = String(each.value === score.size);
    build(figures, [score.racers, seat, hosting], () => [table(score, seat), note(t("scoreNote"))]);
    build(races, [score.races, score.winners, room.settings.challenge, client.me?.place], () => {
      const winners = new Map(score.winners.map(({ race, name }) => [race, name]));
      return score.races.map((past) => pastRace(past, client, winners.get(past.race)));
    });
  };
}

/** @param {Marks} racer */
const tags = (racer) =>
  tagsOf(racer) ? [" ", make("span", { className: "tags" }, tagsOf(racer))] : [];

/** @type {(score: Score, seat: number | null) => HTMLElement} */
function table({ racers }, seat) {
  const heads = ["racer", "wins", "best", "fewest", "ao5"].map((word) => make("th", {}, t(word)));
  const rows = racers.map((racer) => {
    const { wins, best_ms, fewest_steps, ao5_ms } = racer;
    const figures = [wins, timeText(best_ms), fewest_steps ?? "–", timeText(ao5_ms)];
    const name = make("bdi");
    drawName(name, racer);
    return make(
      "tr",
      { className: racer.seat === seat ? "own" : "" },
      make("td", { className: "name" }, badge(racer), name, ...tags(racer)),
      ...figures.map((figure) => make("td", {}, String(figure))),
    );
  });
  const head = make("thead", {}, make("tr", {}, ...heads));
  return make("table", {}, head, make("tbody", {}, ...rows));
}

/** @type {(past: Score["races"][number], client: Client, winner?: string) => HTMLElement} */
function pastRace(past, client, name = "") {
  const { race, record, size, chosen, seat, time_ms } = past;
  const title = t("pastRace", { race });
  const board = sizeText(size) + (chosen ? ` · ${t("chosenMark")}` : "");
  const face = seat === null ? [] : [badge({ ...past, seat, name })];
  return box(
    "past",
    record && !spoilsNext(client, past) ? replayLink(record, title) : title,
    make("span", { className: "tags" }, board),
    make("span", { className: "name" }, ...face, make("bdi", {}, name), ...tags(past)),
    make("b", {}, timeText(time_ms ?? "dnf")),
  );
}

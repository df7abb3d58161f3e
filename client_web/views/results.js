// How a race came out.

/** @import { Visit } from "../visit.js" */
/** @import { Contender } from "./standings.js" */

import { $, make, Rows, write } from "../dom.js";
import { clock, t } from "../words.js";
import { contenders, drawRank, tagOf } from "./standings.js";

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

const rows = new Rows($("result-rows"), () => {
  const rank = make("span", { className: "rank" });
  const [name, tag] = [make("bdi"), make("span", { className: "tags" })];
  const figures = [make("td"), make("td"), make("td")];
  const who = make("td", { className: "name" }, name, " ", tag);
  const element = make("tr", {}, make("td", {}, rank), who, ...figures);
  return {
    element,
    /** @param {Contender} racer */
    draw(racer) {
      element.classList.toggle("own", racer.own);
      drawRank(rank, racer.place ?? "–", racer);
      write(name, racer.name);
      write(tag, tagOf(racer));
      write(figures[0], racer.time_ms === null ? t("dnf") : clock(racer.time_ms));
      write(figures[1], racer.steps);
      write(figures[2], racer.slides ?? "");
    },
  };
});

/** @param {Visit} visit */
export function drawResults(visit) {
  const finished = visit.room?.phase === "finished";
  $("results").hidden = !finished;
  if (!finished) return;
  write($("verdict"), verdict(visit));
  rows.draw(contenders(visit));
}

/** @param {Visit} visit */
export function verdict(visit) {
  const all = contenders(visit);
  const { place, time_ms } = all.find(({ own }) => own) ?? {};
  if (!place) return all[0]?.place ? t("winner", { name: all[0].name }) : t("nobodyFinished");
  if (all.length === 1) return t("solvedIn", { time: clock(time_ms ?? 0) });
  if (place === 1) return t("youWon");
  return t("youPlaced", { place: t(`place.${ordinals.select(place)}`, { place }) });
}

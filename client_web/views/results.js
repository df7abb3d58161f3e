// How a race came out.

/** @import { Client } from "../net/client.js" */
/** @import { Contender } from "../net/contenders.js" */

import { clock, t } from "../words/words.js";
import { $, make, Rows, write } from "./dom.js";
import { drawRank, fullName, tagOf } from "./standings.js";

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

/** @param {Client} client */
export function drawResults(client) {
  const finished = client.room?.phase === "finished";
  $("results").hidden = !finished;
  if (!finished) return;
  write($("verdict"), verdict(client));
  write($("ending"), ending(client));
  rows.draw(client.contenders());
}

/** @param {Client} client */
export function verdict(client) {
  const all = client.contenders();
  const { place, time_ms } = all.find(({ own }) => own) ?? {};
  if (!place) return all[0]?.place ? t("winner", { name: fullName(all[0]) }) : t("nobodyFinished");
  if (all.length === 1) return t("solvedIn", { time: clock(time_ms ?? 0) });
  if (place === 1) return t("youWon");
  return t("youPlaced", { place: t(`place.${ordinals.select(place)}`, { place }) });
}

/**
 * Why the race was cut short, and why a solve did not count. Empty if there is nothing to explain.
 * @param {Client} client
 */
export function ending({ room, run }) {
  const reason = room?.phase === "finished" ? t(`ended.${room.end_reason}`) : "";
  return [reason, run?.late ? t("solvedLate") : ""].join(" ").trim();
}

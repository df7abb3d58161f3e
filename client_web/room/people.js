// Who is in a room between races, each as a badge.

/** @import { Client } from "../core/net/client.js" */
/** @import { AbsentRacer, Racer, Room } from "../core/net/protocol.js" */

import { toast } from "../core/app/effects.js";
import { watch } from "../core/app/navigation.js";
import { command } from "../core/app/racing.js";
import { $, make, mount, Rows, write } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";
import { drawName } from "../core/ui/standings.js";
import { badge, drawBadge } from "../core/ui/tiles.js";
import { tagsOf } from "../words/sentences.js";
import { duration, t } from "../words/words.js";
import { newcomers, vacancies } from "./seat.js";

const MOST_RACERS = 100;
const CROWD = 12; // more than this get smaller badges

const MARKUP = `
<h2 id="seated-title"></h2>
<ul id="seated"></ul>
<p id="absent-help" class="muted"></p>
<details id="absent"><summary id="absent-title"></summary><ul id="absentees"></ul></details>
<div id="people-buttons"><button type="button" id="change-role" class="quiet small"></button></div>`;

/** @param {Client} client */
export function peopleView(client) {
  mount($("people"), MARKUP);
  const seated = new Rows($("seated"), () => createPerson(client));
  const absentees = new Rows($("absentees"), createAbsentee);
  // A host watches by sitting out, and so keeps the role and the bots.
  $("change-role").onclick = () => {
    settle($("people-buttons"));
    if (client.hosting) command(client, { type: "sit_out", sit_out: !client.me?.sit_out });
    else if (client.online) watch();
    else toast("error.offline"); // the seat would stay taken
  };

  return (/** @type {Room} */ room) => {
    const { me, hosting } = client;
    const racers = room.racers.filter(({ left }) => !left).sort((a, b) => a.seat - b.seat);
    const [count, most] = [racers.length, room.settings.max_racers];
    const racing = racers.filter(({ sit_out }) => !sit_out).length;
    const title =
      most < MOST_RACERS ? t("seatedOf", { count, most }) : t("seated", { count: racing });
    write($("seated-title"), room.settings.locked ? `${title} · ${t("locked")}` : title);
    $("seated").classList.toggle("crowd", count > CROWD);
    if (seated.draw(racers.map((racer) => ({ ...racer, key: racer.seat })))) settle($("seated"));
    $("change-role").hidden = !me;
    write($("change-role"), t(hosting && me?.sit_out ? "stopSittingOut" : "watchInstead"));

    // Whoever can come back can be removed, and whoever was removed can be let back.
    const absent = hosting ? room.absent.filter(({ bot }) => !bot) : [];
    $("absent").hidden = !absent.length;
    write($("absent-title"), t("notHere", { count: absent.length }));
    absentees.draw(absent.map((racer) => ({ ...racer, key: racer.seat })));

    const heirs = vacancies(room).length ? newcomers(room) : [];
    const help = hosting ? heirs.length && "absentHelp" : me && heirs.includes(me) && "heirHelp";
    write($("absent-help"), help ? t(help) : "");
  };
}

function createAbsentee() {
  const [mark, name] = [badge(), make("bdi", { className: "name" })];
  const tags = make("span", { className: "tags" });
  return {
    element: make("li", {}, mark, name, " ", tags),
    /** @param {AbsentRacer & { key: number }} racer */
    draw(racer) {
      drawBadge(mark, racer);
      drawName(name, racer);
      write(tags, tagsOf(racer));
    },
  };
}

/** @param {Client} client */
function createPerson(client) {
  const [mark, name] = [badge(), make("bdi", { className: "name" })];
  const tags = make("span", { className: "tags" });
  const ready = make("span", { className: "tick", role: "img" });
  return {
    element: make("li", {}, mark, name, " ", tags, ready),
    /** @param {Racer & { key: number }} racer */
    draw(racer) {
      const roles = [
        racer.seat === client.seat ? "you" : "",
        racer.seat === client.room?.host ? "host" : "",
        racer.sit_out ? "sittingOut" : "",
      ];
      drawBadge(mark, racer);
      mark.classList.toggle("away", !racer.connected);
      drawName(name, racer);
      const seconds = Math.round(racer.wait_ms / 1000);
      const wait = seconds ? t("waitsFor", { time: duration(seconds) }) : "";
      write(tags, tagsOf(racer, ...roles.map((role) => t(role)), wait));
      ready.hidden = !racer.ready || racer.bot;
      ready.ariaLabel = t("ready");
    },
  };
}

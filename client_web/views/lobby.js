// A room between races: who is here, and the button that leads to the next race.

/** @import { Racer } from "../protocol.js" */
/** @import { Visit } from "../visit.js" */

import { $, make, Rows, write } from "../dom.js";
import { leave, watch } from "../journey.js";
import { command, state } from "../state.js";
import { t } from "../words.js";
import { drawConfirmed, onConfirmed } from "./confirm.js";
import { drawInvitation } from "./invitation.js";
import { drawResults } from "./results.js";
import { drawSettings, settingsHold } from "./settings.js";

let starting = false;

const seated = new Rows($("seated"), () => {
  const name = make("span", { className: "name" });
  const tags = make("span", { className: "tags" });
  const ready = make("span", { className: "ready" });
  const kick = make("button", { type: "button", className: "quiet small" });
  return {
    element: make("li", {}, name, tags, ready, kick),
    /** @param {Racer & { key: number }} racer */
    draw(racer) {
      const own = racer.seat === state.visit?.seat;
      const host = racer.seat === state.visit?.room?.host;
      const marks = [own && "you", host && "host", racer.bot && "bot", !racer.connected && "away"];
      write(name, racer.name);
      write(tags, marks.flatMap((mark) => (mark ? t(mark) : [])).join(" · "));
      write(ready, racer.ready ? t("ready") : "");
      write(kick, t("kick"));
      kick.setAttribute("aria-label", t("kickName", { name: racer.name }));
      kick.hidden = own || !state.visit?.hosting;
      kick.onclick = () => command({ type: "kick", seat: racer.seat });
    },
  };
});

export function drawLobby() {
  const { visit } = state;
  if (!visit?.room) return;
  const { room, me, hosting } = visit;
  const racers = room.racers.filter(({ left }) => !left).sort((a, b) => a.seat - b.seat);
  $("room").classList.toggle("finished", room.phase === "finished");
  drawResults(visit);
  drawInvitation(room.room);
  drawSettings(room, hosting);
  write($("seated-title"), t("seated", { count: racers.length }));
  seated.draw(racers.map((racer) => ({ ...racer, key: racer.seat })));
  drawConfirmed($("change-role"), "watchInstead", "loseScore");
  $("change-role").hidden = !me;

  const next = room.phase === "finished" ? "again" : hosting ? "start" : "imReady";
  write($("go"), t(!me ? "joinRace" : me.ready && !hosting ? "ready" : next));
  if (me && !hosting) $("go").setAttribute("aria-pressed", String(me.ready));
  else $("go").removeAttribute("aria-pressed");
  write($("action-hint"), hint(visit, racers));
}

/** @type {(visit: Visit, racers: Racer[]) => string} */
function hint({ room, hosting }, racers) {
  const host = racers.find(({ seat }) => seat === room?.host);
  if (!hosting) return host ? t("hostStarts", { name: host.name }) : t("noHost");
  const guests = racers.filter((racer) => racer !== host);
  const ready = guests.filter((racer) => racer.ready).length;
  return guests.length ? t("readyCount", { ready, guests: guests.length }) : t("inviteOrStart");
}

$("go").onclick = async () => {
  const me = state.visit?.me;
  if (!me) leave();
  else if (!state.visit?.hosting) command({ type: "ready", ready: !me.ready });
  else if (!starting) {
    starting = true;
    if (await settingsHold()) await command({ type: "start" });
    starting = false;
  }
};
onConfirmed(
  $("change-role"),
  () => {
    leave();
    watch();
  },
  () => state.visit?.room?.race,
);

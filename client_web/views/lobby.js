// A room between races: who is here, and the button that leads to the next race.

/** @import * as Actions from "../app/actions.js" */
/** @import { Client } from "../net/client.js" */
/** @import { Racer } from "../net/protocol.js" */

import { state } from "../state.js";
import { t } from "../words/words.js";
import { ConfirmButton } from "./confirm.js";
import { $, make, Rows, write } from "./dom.js";
import { invitationView } from "./invitation.js";
import { drawResults } from "./results.js";
import { settingsView } from "./settings.js";

/** @param {typeof Actions} actions */
export function lobbyView(actions) {
  const [drawInvitation, drawSettings] = [invitationView(actions), settingsView(actions)];
  const seated = new Rows($("seated"), () => seatRow(actions));
  const watchInstead = new ConfirmButton($("change-role"), () => {
    actions.leave();
    actions.watch();
  });
  $("go").onclick = () => {
    const me = state.client?.me;
    if (!me) actions.leave();
    else if (state.client?.hosting) actions.start();
    else actions.setReady(!me.ready);
  };

  return () => {
    const { client } = state;
    if (!client?.room) return;
    const { room, me, hosting } = client;
    const racers = room.racers.filter(({ left }) => !left).sort((a, b) => a.seat - b.seat);
    $("room").classList.toggle("finished", room.phase === "finished");
    drawResults(client);
    drawInvitation(room.room);
    drawSettings(client, room.settings);
    write($("seated-title"), t("seated", { count: racers.length }));
    seated.draw(racers.map((racer) => ({ ...racer, key: racer.seat })));
    watchInstead.costly = room.race > 0;
    watchInstead.draw("watchInstead", "loseScore");
    $("change-role").hidden = !me;

    const next = room.phase === "finished" ? "again" : hosting ? "start" : "imReady";
    write($("go"), t(!me ? "joinRace" : me.ready && !hosting ? "ready" : next));
    if (me && !hosting) $("go").setAttribute("aria-pressed", String(me.ready));
    else $("go").removeAttribute("aria-pressed");
    write($("action-hint"), hint(client, racers));
  };
}

/** @param {typeof Actions} actions */
function seatRow(actions) {
  const name = make("span", { className: "name" });
  const tags = make("span", { className: "tags" });
  const ready = make("span", { className: "ready" });
  const kick = make("button", { type: "button", className: "quiet small" });
  return {
    element: make("li", {}, name, tags, ready, kick),
    /** @param {Racer & { key: number }} racer */
    draw(racer) {
      const own = racer.seat === state.client?.seat;
      const host = racer.seat === state.client?.room?.host;
      const marks = [own && "you", host && "host", racer.bot && "bot", !racer.connected && "away"];
      write(name, racer.name);
      write(tags, marks.flatMap((mark) => (mark ? t(mark) : [])).join(" · "));
      write(ready, racer.ready ? t("ready") : "");
      write(kick, t("kick"));
      kick.setAttribute("aria-label", t("kickName", { name: racer.name }));
      kick.hidden = own || !state.client?.hosting;
      kick.onclick = () => actions.kick(racer.seat);
    },
  };
}

/** @type {(client: Client, racers: Racer[]) => string} */
function hint({ room, hosting }, racers) {
  const host = racers.find(({ seat }) => seat === room?.host);
  if (!hosting) return host ? t("hostStarts", { name: host.name }) : t("noHost");
  const guests = racers.filter((racer) => racer !== host);
  const ready = guests.filter((racer) => racer.ready).length;
  return guests.length ? t("readyCount", { ready, guests: guests.length }) : t("inviteOrStart");
}

// A room between races: who is here, and the button that leads to the next race.

/** @import * as Actions from "../app/actions.js" */
/** @import { Client } from "../net/client.js" */
/** @import { Racer, Room } from "../net/protocol.js" */

import { state } from "../state.js";
import { t } from "../words/words.js";
import { $, make, Rows, write } from "./dom.js";
import { invitationView } from "./invitation.js";
import { drawName } from "./name.js";
import { settle } from "./settle.js";
import { roundOf, summary } from "./summary.js";

const MOST_RACERS = 100;

/**
 * @param {typeof Actions} actions
 * @param {() => void} showRefusedField Of the host's settings.
 */
export function lobbyView(actions, showRefusedField) {
  const drawInvitation = invitationView(actions);
  const seated = new Rows($("seated"), () => seatRow(actions));
  $("change-role").onclick = () => actions.watch();
  $("room").onclick = ({ target }) => {
    if (target instanceof HTMLButtonElement && target.matches(".seat"))
      actions.pickSeat(+target.value);
  };
  $("go").onclick = () => {
    const me = state.client?.me;
    settle($("action"));
    if (!me) actions.invite();
    else if (state.client?.hosting)
      actions.start().then(() => requestAnimationFrame(showRefusedField));
    else if (me.sit_out) actions.sitOut(false);
    else actions.setReady(!me.ready);
  };

  /** @param {number[]} listed The seats that the results name, which are not named again. */
  return (listed) => {
    const { client } = state;
    if (!client?.room) return;
    const { room, me, hosting } = client;
    const racers = room.racers.filter(({ left }) => !left).sort((a, b) => a.seat - b.seat);
    $("room").classList.toggle("finished", room.phase === "finished");
    drawInvitation(room.room);
    const [count, most] = [racers.length, room.settings.max_racers];
    const others = racers.filter(({ seat }) => !listed.includes(seat));
    const all = most < MOST_RACERS ? "seatedOf" : "seated";
    const title = others.length && others.length < count ? "alsoSeated" : all;
    write($("seated-title"), t(title, { count, most }));
    if (seated.draw(others.map((racer) => ({ ...racer, key: racer.seat })))) settle($("seated"));
    $("change-role").hidden = !me;
    write($("absent-help"), hosting && hasAbsentRacer(room) ? t("absentHelp") : "");
    write($("lag"), lagNote(client));

    write($("summary"), [roundOf(room), summary(room.settings)].filter(Boolean).join(" · "));
    write($("go"), t(nextStep(client, room), { round: Number(room.match?.played) + 1 }));
    if (me && !hosting) $("go").setAttribute("aria-pressed", String(me.ready));
    else $("go").removeAttribute("aria-pressed");
    write($("action-hint"), hint(client, racers));
  };
}

/** @param {typeof Actions} actions */
function seatRow(actions) {
  const name = make("bdi", { className: "name" });
  const tags = make("span", { className: "tags" });
  const ready = make("span", { className: "ready" });
  const kick = make("button", { type: "button", className: "quiet small" });
  return {
    element: make("li", {}, make("span", {}, name, " ", tags), ready, kick),
    /** @param {Racer & { key: number }} racer */
    draw(racer) {
      const own = racer.seat === state.client?.seat;
      const host = racer.seat === state.client?.room?.host;
      const marks = [
        own && "you",
        host && "host",
        racer.bot && "bot",
        racer.sit_out && "sittingOut",
        !racer.connected && "away",
      ];
      drawName(name, racer);
      write(tags, marks.flatMap((mark) => (mark ? t(mark) : [])).join(" · "));
      write(ready, racer.ready ? t("ready") : "");
      write(kick, t("kick"));
      kick.setAttribute("aria-label", t("kickName", { name: racer.name }));
      kick.hidden = own || !state.client?.hosting;
      kick.onclick = () => {
        settle($("seated"));
        actions.kick(racer.seat);
      };
    },
  };
}

/** @param {Room} room Whether it has a seat that could be handed over, and a newcomer to take it. */
function hasAbsentRacer({ race, racers, match }) {
  const here = racers.filter(({ connected }) => connected);
  const seats = [...racers.filter(({ left }) => !left), ...(match?.racers ?? [])];
  const absent = seats.some(({ seat }) => !here.some((racer) => racer.seat === seat));
  return race > 0 && absent && here.some(({ status, sit_out }) => status === "waiting" && !sit_out);
}

/** @param {Client} client */
function lagNote({ me, lag, uncoveredLag }) {
  if (!me || me.sit_out || lag === null) return "";
  return t(uncoveredLag ? "longLag" : "lag", { lag, covered: lag - uncoveredLag });
}

/** @type {(client: Client, room: Room) => string} The word on the main button. */
function nextStep({ me, hosting }, { phase, challenge, settings, match }) {
  if (!me) return "joinRace";
  if (!hosting) return me.sit_out ? "stopSittingOut" : me.ready ? "undoReady" : "imReady";
  if (match) return match.champion === null ? "startRound" : "newMatch";
  if (settings.challenge && settings.challenge === challenge) return "tryAgain";
  return phase === "finished" ? "again" : "start";
}

/** @type {(client: Client, racers: Racer[]) => string} */
function hint({ room, hosting }, racers) {
  const host = racers.find(({ seat }) => seat === room?.host);
  if (!hosting) return host ? t("hostStarts", { name: host.name }) : t("noHost");
  const guests = racers.filter((racer) => racer !== host && !racer.sit_out);
  const ready = guests.filter((racer) => racer.ready).length;
  const latest = guests.at(-1);
  if (!latest) return t("inviteOrStart");
  const count = t("readyCount", { ready, guests: guests.length });
  // On a phone the list of racers may be out of view while friends arrive.
  return room?.race ? count : `${count} · ${t("joined", { name: latest.name })}`;
}

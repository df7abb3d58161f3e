// A room between races: who is here, how to invite more, and the button for the next race.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room } from "../core/net/protocol.js" */

import { toast } from "../core/app/effects.js";
import { invite } from "../core/app/navigation.js";
import { command, start } from "../core/app/racing.js";
import { copy, roomLink, saveSheet, share } from "../core/app/sharing.js";
import { barredFrom, vacantToken } from "../core/kept/storage.js";
import { state } from "../core/state.js";
import { $, field, fill, make, mount, write } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";
import { ConfirmButton } from "../core/ui/widgets.js";
import { summary } from "../words/sentences.js";
import { t } from "../words/words.js";
import { peopleView } from "./people.js";

const MARKUP = `
<section id="room" hidden>
  <h2 id="room-title" class="name" hidden></h2>
  <div id="ceremony" hidden></div>
  <div id="outcome" class="column">
    <div id="match" class="card" hidden></div>
    <div id="kept" class="card" hidden><p id="kept-for"></p></div>
    <div id="after" class="column" hidden></div>
  </div>
  <div id="gathering" class="column">
    <div id="people" class="card"></div>
    <div id="invitation" class="card"></div>
  </div>
  <div id="action">
    <div id="next-race" class="card" hidden></div>
    <button type="button" id="summary" class="quiet" aria-controls="next-race" disabled></button>
    <p id="challenge-gone" class="muted"></p>
    <button type="button" id="go" data-focus></button>
    <p id="action-hint" class="muted"></p>
  </div>
</section>`;

const INVITATION = `
<div id="room-name"><p id="join-at" class="muted"></p><p id="room-code" class="code"></p></div>
<button type="button" id="invite" data-t="invite"></button>
<img id="qr" alt="" data-label="qr" width="200" height="200">
<div id="link-bar">
  <input id="link" readonly data-label="link">
  <button type="button" id="share" data-t="share"></button>
</div>
<p id="local-only" class="muted" data-t="localOnly" hidden></p>`;

/** @param {Client} client */
export function attachLobby(client) {
  const section = mount($("screens"), MARKUP);
  const lag = make("p", { id: "lag", className: "wide muted" });
  $("preferences").querySelector(".fields")?.after(lag);
  const removed = barredFrom(client.code) === "kicked";
  const [drawPeople, drawInvitation] = [peopleView(client), invitationView(client.code)];
  const go = new ConfirmButton($("go"), async () => {
    const { me } = client;
    if (!me) invite();
    else if (client.hosting) {
      await start(client);
      // A setting that was refused holds the start, and the host's form then shows it.
      $("settings")?.dispatchEvent(new Event("invalid"));
    } else if (me.sit_out) command(client, { type: "sit_out", sit_out: false });
    else command(client, { type: "ready", ready: !me.ready });
  });

  section.addEventListener("click", (event) => {
    const sheet = event.target instanceof Element && event.target.closest("a[download]");
    if (!(sheet instanceof HTMLAnchorElement) || !client.room?.settings.locked) return;
    event.preventDefault();
    saveSheet(sheet.href, client.connection.token ?? vacantToken(client.code));
  });

  let { hosting } = client;
  function update() {
    if (hosting === client.hosting) return;
    ({ hosting } = client);
    // A tap that was meant for "I'm ready" must not start the race.
    settle($("action"));
    if (hosting && !client.standingIn) toast("nowHost");
  }

  /** @param {string} screen */
  function draw(screen) {
    const { room, me } = client;
    write(lag, lagNote(client));
    section.hidden = screen !== "room";
    if (section.hidden || !room) return;
    const finished = room.phase === "finished";
    // For a host who is on their own, the next step is to invite someone.
    const lonely = hosting && !finished && room.racers.length === 1;
    section.classList.toggle("finished", finished);
    $("after").hidden = !finished;
    write($("room-title"), room.settings.title ?? "");
    $("room-title").hidden = !room.settings.title;
    $("kept").hidden = !finished || room.race !== client.firstRace || Boolean(room.settings.league);
    write($("kept-for"), t("keptFor", { days: room.kept_days }));
    drawPeople(room);
    drawInvitation(lonely);

    write($("summary"), summary(room));
    write($("challenge-gone"), room.challenge_gone ? t("challengeGone") : "");
    $("go").hidden = !me && removed;
    $("go").classList.toggle("primary", !lonely);
    go.costly = client.spendsCreatorsBoard;
    go.draw(nextStep(client, room), { round: Number(room.match?.played) + 1 });
    if (me && !hosting) $("go").setAttribute("aria-pressed", String(me.ready));
    else $("go").removeAttribute("aria-pressed");
    if (!hosting) write($("action-hint"), $("go").hidden ? t("error.kicked") : awaited(room));
  }

  function close() {
    section.remove();
    lag.remove();
  }
  return { update, draw, close };
}

/** @param {Client} client */
export function lagNote({ me, clock: { lag, uncoveredLag } }) {
  if (!me || me.sit_out || lag === null) return "";
  return t(uncoveredLag ? "longLag" : "lag", { lag, covered: lag - uncoveredLag });
}

/** @type {(client: Client, room: Room) => string} The word on the main button. */
export function nextStep({ me, hosting }, { phase, challenge, settings, match }) {
  if (!me) return settings.league ? "joinLeague" : "joinRace";
  if (!hosting) return me.sit_out ? "stopSittingOut" : me.ready ? "undoReady" : "imReady";
  if (match) return match.played < match.rounds ? "startRound" : "newMatch";
  if (settings.challenge && settings.challenge === challenge) return "tryAgain";
  return phase === "finished" ? "again" : "start";
}

/** @param {Room} room Whom a guest is waiting for. */
export function awaited({ racers, host }) {
  const { name, connected } = racers.find(({ seat }) => seat === host) ?? {};
  return name ? t(connected ? "hostStarts" : "hostAway", { name }) : t("noHost");
}

/** @param {string} code Its one Invite button copies the link, and unfolds the QR code. */
function invitationView(code) {
  const card = $("invitation");
  mount(card, INVITATION);
  write($("room-code"), code);
  $("invite").onclick = () => {
    card.classList.add("unfolded");
    card.scrollIntoView({ block: "nearest" });
    copy(field("link"));
  };
  $("share").onclick = () =>
    share({ text: t("tagline"), url: field("link").value }, () => copy(field("link")));
  $("share").hidden = !navigator.share;

  /** @param {boolean} urgent Whether Invite is the screen's main button. */
  return (urgent) => {
    const { url, shared } = state.address;
    const link = roomLink(code);
    const qr = `api/qr?link=${encodeURIComponent(link)}`;
    const address = url.replace(/^https:\/\/|\/$/g, "");
    write($("join-at"), shared ? t("joinAt", { address }) : t("room"));
    $("invite").classList.toggle("primary", urgent);
    fill(field("link"), link);
    if (shared && $("qr").getAttribute("src") !== qr) $("qr").setAttribute("src", qr);
    $("qr").hidden = !shared;
    $("local-only").hidden = shared !== false;
  };
}

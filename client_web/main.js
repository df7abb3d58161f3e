// Starts the page: picks the screen that the state calls for, and the parts that its room needs.

/** @import { Client } from "./core/net/client.js" */
/** @import { Part } from "./core/state.js" */

import { announce, drawToast, keepAwake, unlockSound } from "./core/app/effects.js";
import { clientModule, connect, findAddress, followAddress } from "./core/app/navigation.js";
import { OnDemand } from "./core/app/on-demand.js";
import { keptPodium } from "./core/kept/storage.js";
import { drawWith, redraw, state } from "./core/state.js";
import { $, make } from "./core/ui/dom.js";
import { guardAgainstStrayInput, settle } from "./core/ui/settle.js";
import { openHome, openInvited, openStopped, openWaiting } from "./room/entrance.js";
import { headerView } from "./room/header.js";
import { speak, t } from "./words/words.js";

/** @typedef {OnDemand<{ attach: (client: Client) => Part | Part[] }>} RoomPart */
/** @typedef {(section: HTMLElement) => Part} Screen */

const languages = { en: new OnDemand("words/en.js"), zh: new OnDemand("words/zh.js") };
const language = () => (state.preferences.language === "zh" ? "zh" : "en");

/** @type {RoomPart} The lobby and the race, which have a place for each of the other parts. */
const roomScreens = new OnDemand("room/index.js");

/** @type {[RoomPart, (client: Client) => unknown][]} Each is attached once a room calls for it. */
const PARTS = [
  [roomScreens, () => true],
  [new OnDemand("room/host.js"), ({ hosting, alone }) => hosting && !alone],
  [new OnDemand("room/match.js"), ({ room }) => room && (room.match ?? keptPodium(room))],
  [
    new OnDemand("room/bots/index.js"),
    ({ room, me, hosting }) => hosting || (me && room?.racers.some(({ bot }) => bot)),
  ],
  [new OnDemand("league/index.js"), ({ room, tryOf }) => tryOf || room?.settings.league],
  [new OnDemand("after/results.js"), ({ room }) => room?.race || room?.challenge],
  [new OnDemand("solo/coach.js"), ({ room, me }) => me && room?.race],
  [new OnDemand("solo/practice.js"), ({ alone }) => alone],
  [new OnDemand("solo/daily.js"), ({ room, alone }) => room?.chosen && (alone || room.challenge)],
];

/** @type {Record<string, Screen>} Those outside a room. */
const SCREENS = {
  home: openHome,
  invited: openInvited,
  waiting: openWaiting,
  stopped: openStopped,
};

/** @type {Record<string, OnDemand<{ open: Screen }>>} */
const LATER_SCREENS = {
  replay: new OnDemand("after/replay.js"),
  challenge: new OnDemand("after/challenge.js"),
  daily: new OnDemand("solo/daily.js"),
};

const main = $("screens");
const drawHeader = headerView();
/** @type {{ client: Client?, sources: Set<RoomPart>, parts: Part[] }} */
const attached = { client: null, sources: new Set(), parts: [] };
/** @type {{ key: string, part?: Part, section?: HTMLElement }} */
const shown = { key: "" };

function wantedScreen() {
  const { client, entering, invitation } = state;
  if (state.replay) return "replay";
  if (entering || state.entry) return "waiting";
  if (state.challenge) return "challenge";
  if (state.daily) return "daily";
  if (state.stopped) return "stopped";
  if (invitation?.known) return "invited";
  if (!client) return invitation ? "waiting" : "home";
  const phase = attached.parts.length && client.room?.phase;
  if (!phase || (client.alone && phase === "lobby")) return "waiting";
  return client.underway || client.alone || client.lingering || client.offClock
    ? "race"
    : client.tryOf
      ? "waiting"
      : "room";
}

/** The screen for the next frame. Its key also tells two rooms or two records apart. */
function nextScreen() {
  const wanted = wantedScreen();
  const name = wanted in LATER_SCREENS && !LATER_SCREENS[wanted].get() ? "waiting" : wanted;
  return { name, key: `${name} ${state.code} ${state.replay} ${state.challenge}` };
}

function update() {
  const { client } = state;
  const { sources, parts } = attached;
  if (client !== attached.client) {
    for (const part of parts.splice(0).reverse()) part.close?.();
    sources.clear();
    attached.client = client;
    announce("");
  }
  connect(); // once the last room's parts have closed their sockets
  if (client || state.entering || state.entry) roomScreens.get();
  for (const [source, wanted] of PARTS) {
    if (!client?.room || sources.has(source) || !wanted(client)) continue;
    const module = source.get();
    if (!module || !roomScreens.get()) continue;
    parts.push(...[module.attach(client)].flat());
    sources.add(source);
  }
  for (const part of [...parts, shown.part]) part?.update?.();
}

/** @type {(name: string, open?: Screen) => void} A room's own screens are there already. */
function show(name, open) {
  const { body, documentElement } = document;
  if (body.dataset.screen) settle(body);
  body.dataset.screen = name;
  documentElement.classList.toggle("racing", name === "race");
  shown.part?.close?.();
  shown.section?.remove();
  shown.section = open && main.appendChild(make("section", { id: name }));
  shown.part = shown.section && open?.(shown.section);
  scrollTo(0, 0);
  redraw();
}

function draw() {
  // Until a language is here, the page stays in the one before it, or blank.
  if (languages[language()].get()) speak(language());
  const { name, key } = nextScreen();
  if (!t("title")) return;

  const opening = key !== shown.key;
  shown.key = key;
  if (opening) show(name, SCREENS[name] ?? LATER_SCREENS[name]?.get()?.open);
  drawHeader();
  for (const part of [...attached.parts, shown.part]) part?.draw?.(name);
  drawToast(name);
  const first = opening && main.querySelector(`#${name} [data-focus]`);
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

// Sound, and in Safari a wake lock, are granted only in answer to a tap or a key. Whoever gives one
// is likely to enter a room, so its code is fetched while they type their name.
function touched() {
  if (!state.preferences.muted) unlockSound();
  keepAwake();
  clientModule.get();
  roomScreens.get();
}
for (const event of ["pointerup", "keydown"]) addEventListener(event, touched);

function wake() {
  if (!document.hidden) (state.entering ?? state.client)?.connection.wake();
  keepAwake();
  redraw();
}
for (const event of ["online", "offline", "pageshow"]) addEventListener(event, wake);
document.addEventListener("visibilitychange", wake);
addEventListener("popstate", followAddress);

guardAgainstStrayInput(() => (nextScreen().key === shown.key ? null : main));
speak(language());
languages[language()].get();
drawWith({ update, draw });
followAddress();
findAddress();

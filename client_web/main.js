// Starts the page: gives the views their actions, and draws the screen that the state calls for.

import * as actions from "./app/actions.js";
import { OnDemand } from "./app/on-demand.js";
import { listenToKeys, listenToPointers } from "./game/input.js";
import { unlockSound } from "./game/sound.js";
import { drawWith, state } from "./state.js";
import { $ } from "./views/dom.js";
import { homeView, invitedView, stoppedView } from "./views/entry.js";
import { headerView } from "./views/header.js";
import { lobbyView } from "./views/lobby.js";
import { drawToast, drawWaiting } from "./views/notices.js";
import { optionsView } from "./views/options.js";
import { raceView } from "./views/race.js";

/** @type {OnDemand<typeof import("./challenge/index.js")>} */
const challenge = new OnDemand("challenge/index.js");
/** @type {OnDemand<typeof import("./replay/index.js")>} */
const replay = new OnDemand("replay/index.js");
/** @type {OnDemand<typeof import("./results/index.js")>} */
const results = new OnDemand("results/index.js");

const [drawHeader, drawOptions] = [headerView(actions), optionsView(actions)];

/** Each screen's drawing, and the element that takes the focus when it opens. */
const SCREENS = {
  home: { draw: homeView(actions), focus: "" },
  invited: { draw: invitedView(actions), focus: "invited-name" },
  waiting: { draw: drawWaiting, focus: "" },
  stopped: { draw: stoppedView(actions), focus: "come-back" },
  room: { draw: lobbyView(actions), focus: "go" },
  race: { draw: raceView(actions), focus: "board" },
  replay: { draw: () => replay.get()?.draw(), focus: "" },
  challenge: { draw: () => challenge.get()?.draw(), focus: "" },
};

/** @returns {keyof typeof SCREENS} */
function screen() {
  const { client, code, problem, stopped } = state;
  if (state.replay) return replay.get() ? "replay" : "waiting";
  if (state.challenge && !code && !client) return challenge.get() ? "challenge" : "waiting";
  if (stopped) return "stopped";
  if (!client) return code && problem?.code !== "no_such_room" ? "invited" : "home";
  const phase = client.room?.phase;
  if (!phase || (client.alone && phase === "lobby")) return "waiting";
  return client.underway || client.alone || client.lingering ? "race" : "room";
}

function draw() {
  const { client } = state;
  const name = screen();
  const opening = document.body.dataset.screen !== name;
  if (opening) {
    document.body.dataset.screen = name;
    for (const id of Object.keys(SCREENS)) $(id).hidden = id !== name;
    scrollTo(0, 0);
  }
  if (client && state.challenge) challenge.get()?.addGhosts(client);
  drawOptions();
  drawHeader(name);
  SCREENS[name].draw();
  // Asked for from the first race's start, so that it is here by the finish.
  const shown = client?.room?.race && results.get()?.draw(client);
  $("after").hidden = $("solo-after").hidden = !shown;
  drawToast(name);
  if (opening) $(SCREENS[name].focus)?.focus({ preventScroll: true });
}

const game = {
  stage: $("stage"),
  element: $("board"),
  options: state.preferences,
  board: () =>
    !$("race").hidden && state.client?.me?.status === "racing"
      ? state.client.run?.board
      : undefined,
  move: actions.move,
};
listenToKeys(game);
listenToPointers(game);
for (const event of ["pointerup", "keydown"]) {
  addEventListener(event, () => state.preferences.muted || unlockSound());
}
const wake = () => document.hidden || state.client?.wake();
for (const event of ["online", "offline", "pageshow"]) addEventListener(event, wake);
document.addEventListener("visibilitychange", wake);
addEventListener("popstate", actions.followAddress);

drawWith(draw);
actions.followAddress();
actions.findAddress();

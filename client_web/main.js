// Starts the page, and draws whichever screen the state calls for.

import { $, write } from "./dom.js";
import { listen } from "./input.js";
import { follow } from "./journey.js";
import { after } from "./later.js";
import { savouring } from "./moments.js";
import { drawWith, state } from "./state.js";
import { drawHome, drawInvited, drawStopped } from "./views/entry.js";
import { drawHeader } from "./views/header.js";
import { drawLobby } from "./views/lobby.js";
import { applyPreferences } from "./views/options.js";
import { drawRace } from "./views/race.js";
import { explain, t } from "./words.js";

/** Each screen's drawing, and the element that takes the focus when it opens. */
const SCREENS = {
  home: { draw: drawHome, focus: "" },
  invited: { draw: drawInvited, focus: "invited-name" },
  waiting: { draw: () => write($("waiting-text"), trouble() || t("connecting")), focus: "" },
  stopped: { draw: drawStopped, focus: "come-back" },
  room: { draw: drawLobby, focus: "go" },
  race: { draw: drawRace, focus: "board" },
  replay: { draw: () => after()?.drawReplay(), focus: "" },
  challenge: { draw: () => after()?.drawChallenge(), focus: "" },
};

/** @returns {keyof typeof SCREENS} */
function screen() {
  const { visit, code, problem, stopped } = state;
  if (state.replay) return after() ? "replay" : "waiting";
  if (state.challenge && !code && !visit) return after() ? "challenge" : "waiting";
  if (stopped) return "stopped";
  if (!visit) return code && problem?.code !== "no_such_room" ? "invited" : "home";
  const phase = visit.room?.phase;
  if (!phase || (visit.alone && phase === "lobby")) return "waiting";
  return phase === "lobby" || (phase === "finished" && !visit.alone && !savouring())
    ? "room"
    : "race";
}

function trouble() {
  const { visit } = state;
  if (!visit?.trouble || visit.online) return "";
  return t(`trouble.${visit.trouble}`) || t(visit.room ? "reconnecting" : "connecting");
}

function draw() {
  const name = screen();
  const opening = document.body.dataset.screen !== name;
  if (opening) {
    document.body.dataset.screen = name;
    for (const id of Object.keys(SCREENS)) $(id).hidden = id !== name;
    scrollTo(0, 0);
  }
  drawHeader(name);
  SCREENS[name].draw();
  const { visit } = state;
  if (visit?.room?.race) after(); // during the race, so that it is here by the finish
  const done = visit?.me?.place || visit?.room?.phase === "finished";
  $("after").hidden = $("solo-after").hidden = !(visit && done && after()?.drawAftermath(visit));
  const news = typeof state.toast === "string" ? t(state.toast) : explain(state.toast);
  write($("toast"), news || (name === "waiting" ? "" : trouble()));
  if (opening) $(SCREENS[name].focus)?.focus({ preventScroll: true });
}

drawWith(draw);
applyPreferences();
listen();
addEventListener("popstate", follow);
follow();

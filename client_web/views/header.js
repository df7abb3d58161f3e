// The bar above every screen.

import { $ } from "../dom.js";
import { go, leave } from "../journey.js";
import { command, state } from "../state.js";
import { drawConfirmed, onConfirmed } from "./confirm.js";

/** @param {string} screen */
export function drawHeader(screen) {
  const { visit } = state;
  const together = screen === "race" && !visit?.alone;
  const racing = together && visit?.me?.status === "racing";
  $("brand").inert = together;
  $("give-up").hidden = !racing;
  $("end").hidden = !(together && visit?.hosting && visit.room?.phase === "racing");
  $("leave").hidden = !visit || screen === "replay" || racing;
  drawConfirmed($("give-up"), "giveUp");
  drawConfirmed($("end"), "endRace");
  drawConfirmed($("leave"), "leave");
}

onConfirmed($("give-up"), () => command({ type: "give_up", race: state.visit?.room?.race }));
onConfirmed($("end"), () => command({ type: "end", race: state.visit?.room?.race }));
onConfirmed(
  $("leave"),
  () => {
    leave();
    go("");
  },
  () => state.visit?.me && state.visit.room?.race && !state.visit.alone,
);
$("brand").onclick = (event) => {
  event.preventDefault();
  go("");
};

// What marks the turns of a race: sounds, confetti and words for screen readers.

/** @import { Room } from "./protocol.js" */
/** @import { Visit } from "./visit.js" */

import { $, make, write } from "./dom.js";
import { play } from "./sound.js";
import { redraw, state } from "./state.js";
import { verdict } from "./views/results.js";
import { t } from "./words.js";

const SAVOUR_MS = 1800;

let counted = 0;

/** A solved board stays a moment before anything replaces it. */
export const savouring = () => state.solvedAt && performance.now() - state.solvedAt < SAVOUR_MS;

/** @param {string | number} text */
export const announce = (text) => write($("announcer"), text);

/** @type {(visit: Visit, before: Room | null) => void} */
export function mark(visit, before) {
  const { room, me } = visit;
  if (!room || !before) return;
  const turned = room.phase !== before.phase || room.race !== before.race;
  const placed = me?.place && !before.racers.find(({ seat }) => seat === me.seat)?.place;
  if (room.race !== before.race) state.solvedAt = counted = 0;
  if (turned && room.phase === "racing") {
    play("go");
    announce(t("go"));
  } else if (placed || (turned && room.phase === "finished")) announce(verdict(visit));
}

/** @param {number} seconds Those left in the countdown. */
export function count(seconds) {
  if (seconds === counted) return;
  counted = seconds;
  play("count");
  announce(seconds);
}

/** @param {string} letters */
export function move(letters) {
  if (!state.visit?.move(letters)) return;
  play("move");
  if (!state.visit.run?.board.distance) {
    state.solvedAt = performance.now();
    play("finish");
    confetti();
  }
  redraw();
}

function confetti() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (let piece = 0; piece < 70; piece++) {
    const scrap = $("confetti").appendChild(make("i"));
    scrap.style.left = `${Math.random() * 100}%`;
    scrap.style.background = `hsl(${piece * 47} 85% 62%)`;
    const landing = {
      translate: `${(Math.random() - 0.5) * 40}vw 105vh`,
      rotate: `${Math.random() * 900}deg`,
    };
    const timing = { duration: 1200 + Math.random() * 1200, delay: piece * 6, easing: "ease-in" };
    scrap.animate([landing], timing).onfinish = () => scrap.remove();
  }
}

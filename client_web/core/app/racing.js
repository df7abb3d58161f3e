// What can be done in a room.

/** @import { Client } from "../net/client.js" */
/** @import { ClientMessage } from "../net/protocol.js" */

import { keepSeat } from "../kept/storage.js";
import { redraw } from "../state.js";
import { $, make } from "../ui/dom.js";
import { play, toast } from "./effects.js";

/**
 * Sends a message, and tells the racer if it is refused.
 * @type {(client: Client, message: ClientMessage) => void}
 */
export function command(client, message) {
  client.ask(message).then(toast);
}

/**
 * Makes a box ask for the settings that its new state stands for. It shows only the room's word.
 * @type {(client: Client, box: HTMLInputElement, settings: (on: boolean) => Record<string, unknown>) => void}
 */
export function askOnTap(client, box, settings) {
  box.onclick = (event) => {
    event.preventDefault();
    command(client, { type: "settings", settings: settings(box.checked) });
  };
}

/**
 * @param {Client} client
 * @param {boolean} replacing Whether a race that is running is ended for it.
 */
export async function start(client, replacing = false) {
  const refusal = await client.start(replacing);
  // A refused setting has its error in the form, and a lost connection has its own notice.
  if (client.online && !client.draft.refusals.size) toast(refusal);
}

/** @type {(client: Client, letters: string) => void} */
export function move(client, letters) {
  const { offClock, run } = client;
  if (!(offClock ? offClock.play(letters) : client.move(letters))) return;
  play("move");
  if (!(offClock ?? run)?.board.distance) cheer();
  redraw();
}

export function cheer() {
  play("finish");
  confetti();
}

/** @type {(client: Client, name: string, value: string, later?: boolean) => void} */
export function editSetting(client, name, value, later) {
  client.draft.edit(name, value, later);
  keepSeat(client.saved);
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

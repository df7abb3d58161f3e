// A room's two screens, the lobby and the race, with the buttons above them and a seat's dialog.

/** @import { Client } from "../core/net/client.js" */

import { toast } from "../core/app/effects.js";
import { invite, leave } from "../core/app/navigation.js";
import { command } from "../core/app/racing.js";
import { barredFrom } from "../core/kept/storage.js";
import { state } from "../core/state.js";
import { $, mount } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";
import { ConfirmButton } from "../core/ui/widgets.js";
import "../words/rooms.js";
import { attachLobby } from "./lobby.js";
import { attachRace } from "./race.js";
import { attachSeat } from "./seat.js";

export const styles = ["core/ui/cards.css", "room/lobby.css", "room/race.css"];

const EXITS = `
  <div id="race-buttons">
    <button type="button" id="take-seat" class="small" data-t="join" hidden></button>
    <button type="button" id="end" class="small" hidden></button>
    <button type="button" id="give-up" class="small" hidden></button>
    <button type="button" id="leave" class="small" hidden></button>
  </div>`;

/** @param {Client} client */
export const attach = (client) =>
  [attachExits, attachLobby, attachRace, attachSeat].map((each) => each(client));

/** @param {Client} client Whether its leaving would make the room someone else's. */
const ownedWithOthers = ({ owning, lasting, room, me }) =>
  owning && (lasting || room?.racers.some((each) => each !== me && !each.bot && !each.left));

/** @param {Client} client Its buttons in the header: the ways out, and a watcher's way in. */
function attachExits(client) {
  const buttons = mount(document.body, EXITS);
  $("language").before(buttons);
  const removed = barredFrom(client.code) === "kicked";
  /** @param {"give_up" | "end"} type */
  const ask = (type) => command(client, { type, race: client.room?.race });
  const givingUp = new ConfirmButton($("give-up"), () => {
    const rivals = client.room?.racers.filter(({ seat, board }) => board && seat !== client.seat);
    ask("give_up");
    // Nobody who gives up against bots alone wants to watch them solve.
    if (client.hosting && rivals?.length && rivals.every(({ bot }) => bot)) ask("end");
  });
  const ending = new ConfirmButton($("end"), () => ask("end"));
  const leaving = new ConfirmButton($("leave"), leave);
  // The client is still here only after the first of two taps, which is told what the second costs.
  $("leave").addEventListener("click", () => {
    if (state.client && ownedWithOthers(client)) toast("givesRoomAway");
    else if (state.client && client.lasting) toast("leavesList");
  });
  $("take-seat").onclick = invite;

  /** @param {string} screen */
  function draw(screen) {
    const together = screen === "race" && !client.alone;
    // Giving up and ending need the server. Leaving does not.
    const inTouch = together && client.online;
    const racing = inTouch && (client.me?.status === "racing" || client.waiting);
    const shown = {
      "take-seat": together && !client.me && !removed,
      end: inTouch && client.hosting && client.room?.phase === "racing",
      "give-up": racing,
      leave: !racing && ["room", "race"].includes(screen),
    };
    for (const [id, on] of Object.entries(shown)) {
      if ($(id).hidden === on) settle(buttons);
      $(id).hidden = !on;
    }
    $("brand").inert = together;
    // Alone, leaving costs nothing but a try at the daily board, which is a chosen one.
    const atStake = !client.alone || (client.underway && client.room?.chosen);
    const placed = client.lasting || (client.me && client.room?.race && atStake);
    leaving.costly = !client.tryOf && Boolean(placed || ownedWithOthers(client));
    givingUp.draw("giveUp");
    ending.draw("endRace");
    leaving.draw("leave");
  }

  function close() {
    buttons.remove();
    $("brand").inert = false;
  }
  return { draw, close };
}

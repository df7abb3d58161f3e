// Finishing a board after its race has ended. The server hears nothing of it, so no result changes.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room } from "../core/net/protocol.js" */

import { raceKey, recall, remember } from "../core/kept/storage.js";
import { Run } from "../core/net/run.js";
import { redraw } from "../core/state.js";
import { $, mount } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";

const OFFER = `<button type="button" id="finish-board" data-t="finishBoard" hidden></button>`;
const BAR = `
  <div id="off-clock" hidden>
    <h2 data-t="offClock"></h2>
    <button type="button" id="see-results" data-t="seeResults"></button>
  </div>`;

/** @param {Client} client */
export function offClockView(client) {
  const [offer, bar] = [mount($("outcome"), OFFER), mount($("race"), BAR)];
  $("outcome").prepend(offer);
  $("stats").after(bar);
  /** @type {Run?} */
  let run = null;
  let before = client.room;

  /** @param {boolean} inView */
  function show(inView) {
    client.offClock = inView ? run : null;
    redraw();
  }
  offer.onclick = () => show(true);
  $("see-results").onclick = () => show(false);

  function update() {
    const { room } = client;
    const start = unfinishedBoard(client);
    if (!room || !start) run = client.offClock = null;
    else {
      const race = raceKey(room);
      if (run?.race !== room.race) {
        // A try has no results screen from which to come back to its board.
        const stays = Boolean(client.tryOf) || wasCutOff(client, before);
        const fresh = { race, board: start, inView: stays };
        const kept = recall("offClock", fresh, "sessionStorage");
        const { board, inView } = kept.race === race ? kept : fresh;
        run = new Run({ race: room.race, start, letters: "", board });
        settle(bar);
        show(inView);
      }
      const inView = Boolean(client.offClock);
      remember("offClock", { race, board: `${run.board}`, inView }, "sessionStorage");
    }
    before = room;
  }

  function draw() {
    offer.hidden = !run?.board.distance;
    bar.hidden = !client.offClock;
    $("see-results").classList.toggle("primary", offer.hidden);
  }
  return { update, draw };
}

/**
 * The board on which the race's end left the racer, if they may finish it. They may not while a
 * challenge is next, since hints could give that board away.
 * @param {Client} client
 */
export function unfinishedBoard({ room, me, run, alone }) {
  const open = room?.phase === "finished" && !room.settings.challenge && !alone;
  return open && me?.status === "dnf" && !run?.late ? me.board : null;
}

/**
 * Whether the race has just ended under the racer's hands, and not at their own wish.
 * @type {(client: Client, before: Room?) => boolean}
 */
export function wasCutOff({ room, me, hosting }, before) {
  const atWork = before?.phase === "racing" && me?.dnf_reason === "out_of_time" && me.steps > 0;
  return atWork && !(hosting && room?.end_reason === "host");
}

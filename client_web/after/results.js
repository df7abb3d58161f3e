// A race's results. Under the places stand the racer's bests, par, the replay, a challenge, and the
// running score.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room } from "../core/net/protocol.js" */

import { command } from "../core/app/racing.js";
import { isGone, parOf, recordOf } from "../core/app/records.js";
import { replayLink } from "../core/app/replay-link.js";
import { challengeLink, senderIn, shareButton } from "../core/app/sharing.js";
import { findMoves } from "../core/game/playback.js";
import { allBests, isEased, keepSolve } from "../core/kept/solves.js";
import { raceKey, timesAreKept } from "../core/kept/storage.js";
import { $, field, mount, write } from "../core/ui/dom.js";
import { build } from "../core/ui/widgets.js";
import { sizeText, spoken, stepsText, t } from "../words/words.js";
import { spoilsNext } from "./actions.js";
import { placesView } from "./places.js";
import { scoreView } from "./score.js";

export const styles = ["after/results.css"];

const MARKUP = `
<div id="offers" class="card" hidden>
  <label id="offer-even" class="check"><input id="even-now" type="checkbox" role="switch"><span data-t="offerEven"></span></label>
  <p id="new-best"></p>
  <p id="your-bests" class="muted note"></p>
  <p id="not-kept" class="problem note"></p>
  <p id="par" class="muted note"></p>
  <div id="record-buttons" class="actions"></div>
  <p id="no-replay" class="muted note"></p>
</div>`;

/** @param {Client} client */
export function attach(client) {
  const drawPlaces = placesView(client);
  const card = mount($("after"), MARKUP);
  const drawScore = scoreView(client, card);
  const even = field("even-now");
  even.onchange = () => command(client, { type: "settings", settings: { even: even.checked } });
  /** @type {{ room?: Room?, solvedAt?: number }} The latest state that was taken in. */
  let seen = {};

  // The next race may begin before a frame has shown this one's end.
  function update() {
    const [{ room }, solvedAt] = [client, client.run?.solvedAt];
    // The room gives its ghosts with their results, and their moves are in their records.
    if (client.underway) findMoves(client.ghosts, recordOf);
    if (room === seen.room && solvedAt === seen.solvedAt) return;
    seen = { room, solvedAt };
    keepSolve(client);
    // Only a new word from the server moves the switch, so it does not spring back under a finger.
    even.checked = Boolean(room?.settings.even);
  }

  function draw() {
    const { room, alone } = client;
    drawPlaces();
    // A try's result is shown in its league.
    if (room?.phase !== "finished" || client.tryOf) return;
    // In solo play the host ends a race only to ask for the next board.
    if (alone && room.end_reason === "host") return;
    // Solo play has no results screen, so the card goes under its board.
    const parent = $(alone ? "solo-after" : "after");
    if (card.parentElement !== parent) parent.append(card);
    // An even start is offered to the host of a room in which one racer keeps winning by far.
    $("offer-even").hidden = !room.offer_even || !client.hosting;
    even.disabled = !client.online;
    drawBests(client, room);
    drawRecord(client, room);
    drawScore(room);
    card.hidden = !card.querySelector(":scope > :not([hidden], :empty)");
  }
  return { update, draw };
}

/** @type {(client: Client, room: Room) => void} */
function drawBests({ me }, room) {
  const size = room.size ?? "";
  const best = me && !isEased(room.shuffle) ? allBests()[size] : undefined;
  const [faster, fewer] = [best?.time_race, best?.steps_race].map((by) => by === raceKey(room));
  write($("new-best"), faster ? t("newFastest") : fewer ? t("newFewestSteps") : "");
  const values = best && { time: spoken(best.time_ms), steps: stepsText(best.steps) };
  write($("your-bests"), values ? t("yourBests", { size: sizeText(size), ...values }) : "");
  write($("not-kept"), timesAreKept() ? "" : t("timesNotKept"));
}

/** @type {(client: Client, room: Room) => void} Its par, replay and challenge, or why it has none. */
function drawRecord(client, room) {
  const { record } = room;
  // The server may know that a record is gone a few seconds before the room says so.
  const id = record && !isGone(record) ? record : "";
  const secret = spoilsNext(client, room);
  const par = id && !secret ? parOf(id) : "";
  const steps = typeof par === "object" && stepsText(par.moves.length);
  write($("par"), steps ? t("parTakes", { steps }) : "");
  const reason = id ? secret && "next" : record ? "gone" : room.no_record;
  write($("no-replay"), reason ? t(`noReplay.${reason}`) : "");
  const link = id && challengeLink(id, senderIn(client));
  $("record-buttons").hidden = !id;
  build($("record-buttons"), [link, secret], () => [
    ...(secret ? [] : [replayLink(id, t("watchReplay"), "button")]),
    ...shareButton(t("sendChallenge"), link),
  ]);
}

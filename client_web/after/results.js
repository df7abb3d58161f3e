// A race's results: the places, and under them the offers and the running score.

import { keepSolve } from "../core/kept/solves.js";
import { $, make } from "../core/ui/dom.js";
import { evenView } from "./even.js";
import { offersView } from "./offers.js";
import { placesView } from "./places.js";
import { scoreView } from "./score.js";

export const styles = [new URL("results.css", import.meta.url)];

/** @param {import("../core/net/client.js").Client} client */
export function attach(client) {
  const drawPlaces = placesView(client);
  const [even, offers, score] = [evenView(client), offersView(client), scoreView(client)];
  const card = make("div", { id: "offers", className: "card" });
  card.append(even.element, ...offers.elements, score.element);
  /** @type {{ room?: typeof client.room, solvedAt?: number }} The latest state that was counted. */
  let counted = {};

  // The next race may begin before a frame has shown this one's end.
  function update() {
    const [{ room }, solvedAt] = [client, client.run?.solvedAt];
    if (room === counted.room && solvedAt === counted.solvedAt) return;
    counted = { room, solvedAt };
    keepSolve(client);
  }

  function draw() {
    const { room, alone } = client;
    drawPlaces();
    // In solo play the host ends a race only to ask for the next board.
    if (room?.phase !== "finished" || (alone && room.end_reason === "host")) return;
    // Solo play has no results screen, so the card goes under its board.
    const parent = $(alone ? "solo-after" : "after");
    if (card.parentElement !== parent) parent.append(card);
    for (const view of [even, offers, score]) view.draw(room);
    card.hidden = !card.querySelector(":scope > :not([hidden], :empty)");
  }
  return { update, draw };
}

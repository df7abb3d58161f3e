// What stands under a race's places: the racer's bests, par, the replay and a challenge.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room } from "../core/net/protocol.js" */

import { challengeLink, isGone, parOf, senderIn } from "../core/app/records.js";
import { shareButton } from "../core/app/share-button.js";
import { allBests } from "../core/kept/bests.js";
import { raceKey, timesAreKept } from "../core/kept/storage.js";
import { make, write } from "../core/ui/dom.js";
import { box, build } from "../core/ui/widgets.js";
import { stepsText } from "../words/figures.js";
import { sizeText, spoken, t } from "../words/words.js";
import { replayLink } from "./actions.js";
import { spoilsNext } from "./outcome.js";

/** @param {Client} client */
export function offersView(client) {
  const news = make("p", { id: "new-best" });
  const [parLine, bests, noReplay] = ["par", "your-bests", "no-replay"].map((id) =>
    make("p", { id, className: "muted note" }),
  );
  const notKept = make("p", { id: "not-kept", className: "problem note" });
  const buttons = box("actions");

  /** @param {Room} room */
  function draw(room) {
    // The server may know that a record is gone a few seconds before the room says so.
    const id = room.record && !isGone(room.record) ? room.record : "";
    const secret = spoilsNext(room, room);
    const par = id && !secret ? parOf(id) : "";
    const size = room.size ?? "";
    const best = client.me ? allBests()[size] : undefined;
    const [faster, fewer] = [best?.time_race, best?.steps_race].map((by) => by === raceKey(room));
    write(news, faster ? t("newFastest") : fewer ? t("newFewestSteps") : "");
    const values = best && { time: spoken(best.time_ms), steps: stepsText(best.steps) };
    write(bests, values ? t("yourBests", { size: sizeText(size), ...values }) : "");
    write(notKept, timesAreKept() ? "" : t("timesNotKept"));
    write(
      parLine,
      typeof par === "object" ? t("parTakes", { steps: stepsText(par.moves.length) }) : "",
    );

    const reason = id ? secret && "next" : room.record ? "gone" : room.no_record;
    write(noReplay, reason ? t(`noReplay.${reason}`) : "");
    const link = id && challengeLink(id, senderIn(client));
    buttons.hidden = !id;
    build(buttons, [link, secret], () => [
      ...(secret ? [] : [replayLink(id, t("watchReplay"), "button")]),
      ...shareButton(t("sendChallenge"), link),
    ]);
  }
  return { elements: [news, bests, notKept, parLine, buttons, noReplay], draw };
}

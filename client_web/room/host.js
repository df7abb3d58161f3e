// What only a room's host sees: the settings, the lock, who is ready, and whom they stand in for.

/** @import { Client } from "../core/net/client.js" */
/** @import { Room } from "../core/net/protocol.js" */

import { askOnTap } from "../core/app/racing.js";
import { $, make, mount, write } from "../core/ui/dom.js";
import { t } from "../words/words.js";
import { ownerView } from "./owner.js";
import { settingsView } from "./settings.js";

const LOCK = `<label class="wide check"><input type="checkbox"><span data-t="lock"></span></label>`;

/** @param {Client} client */
export function attach(client) {
  const drawSettings = settingsView(client);
  const standIn = make("p", { id: "stand-in", role: "status" });
  $("summary").before(standIn);
  // The lock is among the settings, and in the options too, which open during a race.
  const [inSettings, inOptions] = ["lock", "lock-in-options"].map((id) => lockView(client, id));
  $("more-settings").prepend(inSettings.label);
  const drawOwner = ownerView(client);
  $("preferences").querySelector(".fields")?.append(inOptions.label);

  /** @param {string} screen */
  function draw(screen) {
    const { room, hosting } = client;
    for (const { box, label } of [inSettings, inOptions]) {
      label.hidden = !hosting || client.alone;
      box.checked = Boolean(room?.settings.locked);
    }
    drawSettings(screen);
    if (screen !== "room" || !room) return;
    drawOwner(room);
    const name = client.listed.find(({ seat }) => seat === room.creator)?.name ?? "";
    const role = client.spendsCreatorsBoard ? "standingInOnBoard" : "standingIn";
    write(standIn, client.standingIn ? t(role, { name }) : "");
    if (hosting) write($("action-hint"), readiness(room));
  }
  return { draw, close: () => inOptions.label.remove() };
}

/** @param {Room} room */
function readiness({ racers, host }) {
  const guests = racers.filter(({ seat, left, sit_out }) => seat !== host && !left && !sit_out);
  const ready = guests.filter((racer) => racer.ready).length;
  return guests.length ? t("readyCount", { ready, guests: guests.length }) : "";
}

/** @type {(client: Client, id: string) => { label: HTMLElement, box: HTMLInputElement }} */
function lockView(client, id) {
  const label = mount(make("div"), LOCK);
  const [box] = label.getElementsByTagName("input");
  box.id = id;
  askOnTap(client, box, (locked) => ({ locked }));
  return { label, box };
}

// What only a room's owner sees: its name, its league's switch, and what a stand-in did meanwhile.

/** @import { Client } from "../core/net/client.js" */
/** @import { ClientMessage, Room } from "../core/net/protocol.js" */

import { askOnTap, command } from "../core/app/racing.js";
import { markTold, wasTold } from "../core/kept/storage.js";
import { redraw } from "../core/state.js";
import { $, field, fill, make, mount, write } from "../core/ui/dom.js";
import { box, build, button, offer } from "../core/ui/widgets.js";
import { explain, sizeText, t } from "../words/words.js";
import { SHUFFLES, SIZES } from "./settings.js";

const SWITCH = `<label class="check"><input id="league-on" type="checkbox" role="switch"><span data-t="league"></span></label>`;

const OFFER = `<button type="button" id="offer-league" data-t="offerLeague"></button>`;

const MORE = `
<div id="owners" class="wide fields">
  <label class="wide"><span data-t="roomTitle"></span><input id="title" autocomplete="off" enterkeyhint="done" aria-describedby="title-problem"></label>
  <p id="title-problem" class="wide problem" role="alert"></p>
  <label><span data-t="leagueSize"></span><select id="league-size"></select></label>
  <label><span data-t="leagueShuffle"></span><select id="league-shuffle"></select></label>
</div>`;

/** @param {Client} client */
export function ownerView(client) {
  const [label, more] = [SWITCH, MORE].map((markup) => mount(make("div"), markup));
  const notices = $("room").appendChild(make("div", { id: "notices", className: "card" }));
  $("more").before(label);
  $("more-settings").prepend(more);
  const [on, title, size, shuffle] = ["league-on", "title", "league-size", "league-shuffle"].map(
    field,
  );
  const offering = mount($("kept"), OFFER);
  /** A league begins with the kind of board that the room races. */
  const asRaced = () => ({
    size: client.room?.settings.size,
    shuffle: client.room?.settings.shuffle,
  });
  /** @param {object} league */
  const setLeague = (league) => command(client, { type: "settings", settings: { league } });
  askOnTap(client, on, (wanted) => ({ league: wanted ? asRaced() : null }));
  offering.onclick = () => setLeague(asRaced());
  size.onchange = shuffle.onchange = () => setLeague({ size: size.value, shuffle: shuffle.value });
  title.onchange = async () => {
    const settings = { title: title.value.trim() || null };
    const refused = await client.ask({ type: "settings", settings });
    write($("title-problem"), refused?.code === "bad_settings" ? t("badTitle") : explain(refused));
  };
  /** @type {string | null | undefined} The room's title when the field was last filled. */
  let filled;

  return (/** @type {Room} */ room) => {
    const { league } = room.settings;
    label.hidden = more.hidden = offering.hidden = !client.owning;
    on.checked = Boolean(league);
    if (filled !== room.settings.title) fill(title, room.settings.title ?? "");
    filled = room.settings.title;
    for (const list of [size, shuffle]) list.parentElement?.toggleAttribute("hidden", !league);
    if (league) {
      offer(size, SIZES, league.size, sizeText);
      offer(shuffle, SHUFFLES, league.shuffle, (name) => t(`shuffle.${name}`));
    }
    const deeds = client.owning ? deedsOfOthers(room).filter(({ id }) => !wasTold(id)) : [];
    build(notices, deeds, () => deeds.map((deed) => notice(client, deed)));
  };
}

/** @typedef {{ id: string, text: string, remedy: string, undo: ClientMessage }} Deed */

/** @type {(room: Room) => Deed[]} The removals and the lock that are not the owner's doing. */
export function deedsOfOthers({ room, racers, absent, creator, locked_by, settings }) {
  /** @param {number?} seat */
  const byOther = (seat) => seat !== null && seat !== creator;
  /** @param {number?} by */
  const nameOf = (by) => [...racers, ...absent].find(({ seat }) => seat === by)?.name ?? "";
  /** @type {Deed[]} */
  const deeds = absent
    .filter(({ removed, removed_by, bot }) => removed && !bot && byOther(removed_by))
    .map(({ seat, name, removed_by }) => ({
      id: `${room} ${removed_by} removed ${seat}`,
      text: t("removedBy", { by: nameOf(removed_by), name }),
      remedy: "letBack",
      undo: { type: "readmit", seat },
    }));
  if (settings.locked && byOther(locked_by))
    deeds.push({
      id: `${room} ${locked_by} locked`,
      text: t("lockedBy", { by: nameOf(locked_by) }),
      remedy: "unlock",
      undo: { type: "settings", settings: { locked: false } },
    });
  return deeds;
}

/** @type {(client: Client, deed: Deed) => HTMLElement} */
function notice(client, { id, text, remedy, undo }) {
  function accept() {
    markTold(id);
    redraw();
  }
  return box(
    "notice",
    make("p", {}, text),
    button(t(remedy), () => command(client, undo), "small"),
    button(t("noted"), accept, "quiet small"),
  );
}

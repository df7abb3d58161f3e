// The dialog behind a racer's name: renaming, and for the host removing and handing over.

/** @import { Client } from "../core/net/client.js" */
/** @import { ClientMessage, HandOver, Kick, Racer, Readmit, Refusal, Rename, Room } from "../core/net/protocol.js" */

import { prefer, typeName } from "../core/app/entering.js";
import { roomLink, shareButton } from "../core/app/sharing.js";
import { readName } from "../core/game/typed.js";
import { redraw } from "../core/state.js";
import { $, closeOnTapOutside, field, mount, onSubmit, write } from "../core/ui/dom.js";
import { settle } from "../core/ui/settle.js";
import { ConfirmButton, note, offer } from "../core/ui/widgets.js";
import { fullName } from "../words/sentences.js";
import { explain, refusal, t } from "../words/words.js";

const MARKUP = `
<dialog id="seat" aria-labelledby="seat-title">
  <h2 id="seat-title" class="name"></h2>
  <form id="renaming">
    <label><span id="whose-name"></span><input id="seat-name" autocomplete="off" enterkeyhint="done"></label>
    <button type="submit" id="rename" class="primary" data-t="rename"></button>
  </form>
  <p id="name-fixed" class="muted"></p>
  <details id="personal"><summary data-t="personalLink"></summary><div id="key"></div></details>
  <details id="handing">
    <summary data-t="otherDevice"></summary>
    <div>
      <label><span data-t="handTo"></span><select id="heir"></select></label>
      <p id="hand-note" class="muted"></p>
      <button type="button" id="hand-over"></button>
    </div>
  </details>
  <p id="seat-problem" class="problem" role="alert"></p>
  <div class="buttons">
    <button type="button" id="remove"></button>
    <button type="button" id="readmit" data-t="letBack"></button>
    <button type="button" id="close-seat" data-t="close"></button>
  </div>
</dialog>`;

/** @param {Client} client */
export function attachSeat(client) {
  const dialog = /** @type {HTMLDialogElement} */ (mount(document.body, MARKUP));
  const handing = /** @type {HTMLDetailsElement} */ ($("handing"));
  const personal = /** @type {HTMLDetailsElement} */ ($("personal"));
  const [name, heir, give] = ["seat-name", "heir", "hand-over"].map(field);
  const [renaming, remove, problem] = ["renaming", "remove", "seat-problem"].map($);

  /** @type {number?} */
  let picked = null;
  $("room").onclick = ({ target }) => {
    const button = target instanceof Element && target.closest("button.seat, #own-seat");
    if (button) picked = Number(button.getAttribute("value"));
    if (button && button.id === "own-seat") personal.open = true;
    redraw();
  };

  /**
   * Makes a change to the picked seat. The dialog stays open if it is refused.
   * @type {(change: Partial<Rename | HandOver | Kick | Readmit>) => Promise<Refusal?>}
   */
  async function submit(change) {
    const refused = await client.ask(/** @type {ClientMessage} */ ({ ...change, seat: picked }));
    write(problem, explain(refused));
    if (!refused) dismiss();
    // The room does not show a change to someone whom only the running score lists.
    if (!refused && client.score) client.ask({ type: "score", size: client.score.size });
    return refused;
  }
  onSubmit(renaming, async () => {
    const [typed, own] = [readName(name.value), picked === client.seat];
    if (!typed) return write(problem, explain(refusal("bad_name")));
    if ((await submit({ type: "rename", name: typed })) || !own) return;
    prefer({ name: typed });
    typeName(typed);
  });
  const giving = new ConfirmButton(give, () => submit({ type: "hand_over", to: +heir.value }));
  const removing = new ConfirmButton(remove, () => submit({ type: "kick" }));
  $("readmit").onclick = () => submit({ type: "readmit" });
  // The link is a key, so it is on the page only while its racer asks for it.
  personal.ontoggle = () => {
    const link = `${roomLink(client.code)}#seat=${client.connection.token}`;
    const key = [note(t("linkIsKey")), ...shareButton(t("copyKey"), link, "primary")];
    $("key").replaceChildren(...(personal.open ? key : []));
    $("rename").classList.toggle("primary", !personal.open);
  };
  heir.onchange = redraw;
  closeOnTapOutside(dialog, dismiss);
  $("close-seat").onclick = dialog.oncancel = dismiss;

  function dismiss() {
    dialog.close();
    personal.open = false;
    for (const button of [giving, removing]) button.disarm();
    settle(document.body);
    picked = null;
  }

  /** @param {string} screen */
  function draw(screen) {
    if (picked === null) return;
    const { room } = client;
    const racer = room?.racers.find(({ seat }) => seat === picked);
    const named = client.listed.find(({ seat }) => seat === picked);
    const own = picked === client.seat;
    if (screen !== "room" || !room || !named || !(own || client.hosting)) return dismiss();

    const removed = [...room.racers, ...room.absent].some(
      (each) => each.seat === picked && each.removed,
    );
    const spared = client.standingIn && picked === room.creator;
    const { heirs, likely } = heirsOf(room, named.seat);
    const names = new Map(heirs.map((each) => [String(each.seat), each.name]));
    // A choice is kept while the dialog is open, whoever else arrives.
    const chosen = dialog.open && names.has(heir.value) ? heir.value : String(likely?.seat ?? "");
    offer(heir, [...names.keys()], chosen, (seat) => names.get(seat) ?? t("chooseHeir"));
    handing.hidden = give.hidden = !client.hosting || own || spared || removed || !heirs.length;
    give.disabled = !chosen;
    renaming.hidden = spared || (!client.hosting && Boolean(racer?.named_by_host));
    remove.hidden = !client.mayRemove(named.seat) || removed;
    $("readmit").hidden = !removed;
    personal.hidden = !own;
    write(
      $("name-fixed"),
      renaming.hidden ? t(spared ? "ownersSeat" : "reason.named_by_host") : "",
    );
    write($("seat-title"), fullName(named));
    write($("whose-name"), t(own ? "yourName" : "theirName"));
    write($("hand-note"), t("handNote", { name: named.name }));
    giving.draw("handOver");
    removing.draw("kick");

    if (dialog.open) return;
    name.value = named.given ?? "";
    handing.open = !handing.hidden && !racer?.connected;
    write(problem, "");
    settle(dialog);
    dialog.showModal();
    if (handing.open) heir.focus();
    else if (personal.open) personal.querySelector("summary")?.focus();
    else name.select();
  }
  return { draw, close: () => dialog.remove() };
}

/** @param {Racer} racer */
const isHere = ({ connected, left, bot }) => connected && !left && !bot;

/**
 * The seats of people who are away, once there is a result to take over. The owner's is never one.
 * @param {Room} room
 */
export function vacancies({ race, racers, match, creator }) {
  const seats = [...racers.filter(({ left }) => !left), ...(match?.racers ?? [])];
  const taken = [creator, ...racers.filter(isHere).map(({ seat }) => seat)];
  return race ? seats.filter(({ seat, bot }) => !bot && !taken.includes(seat)) : [];
}

/** @param {Room} room The guests who have not raced yet, the latest first. */
export function newcomers(room) {
  const raced = room.racers.filter(({ board, member }) => board || member);
  const known = [...raced, ...(room.match?.racers ?? [])].map(({ seat }) => seat);
  return room.racers
    .filter((racer) => isHere(racer) && !racer.sit_out && racer.seat !== room.host)
    .filter(({ seat }) => !known.includes(seat))
    .sort((a, b) => b.seat - a.seat);
}

/**
 * The other people who are here, newcomers first. The seat itself may still look connected, as that
 * of a phone that has just died does. Only a newcomer who came after it is `likely`.
 * @type {(room: Room, handed: number) => { heirs: Racer[], likely?: Racer }}
 */
export function heirsOf(room, handed) {
  const first = newcomers(room).filter(({ seat }) => seat > handed);
  const others = room.racers.filter((racer) => isHere(racer) && racer.seat !== handed);
  // A stand-in cannot give the owner another's seat.
  const heirs = [...new Set([...first, ...others])].filter(
    ({ seat }) => seat !== room.creator || seat === room.host,
  );
  return { heirs, likely: first[0] };
}

// What can be done in a room.

import { redraw, state } from "../state.js";
import { keepSeat } from "../storage.js";
import { markMove, toast } from "./effects.js";
import { prefer } from "./entering.js";

/**
 * Sends a message, and tells the racer if it is refused.
 * @param {import("../net/protocol.js").Outgoing} message
 */
function command(message) {
  state.client?.ask(message).then(toast);
}

export const giveUp = () => command({ type: "give_up", race: state.client?.room?.race });

export const endRace = () => command({ type: "end", race: state.client?.room?.race });

/** @param {boolean} ready */
export const setReady = (ready) => command({ type: "ready", ready });

/** @param {boolean} sit_out */
export const sitOut = (sit_out) => command({ type: "sit_out", sit_out });

/** @param {number?} seat The one whose dialog to open. Null closes it. */
export function pickSeat(seat) {
  state.pickedSeat = seat;
  redraw();
}

/** @param {number} seat */
export const kick = (seat) => command({ type: "kick", seat });

/** @param {string} size */
export const showScore = (size) => command({ type: "score", size });

/** @param {boolean} replacing Whether a race that is running is ended for it. */
export async function start(replacing = false) {
  const { client } = state;
  const refusal = await client?.start(replacing);
  // A refused setting has its error in the form.
  if (refusal && client === state.client && !client?.draft.refusals.size) toast(refusal);
}

/** @param {string} letters */
export function move(letters) {
  const { client } = state;
  if (!client?.move(letters)) return;
  markMove(!client.run?.board.distance);
  redraw();
}

/** @param {string} [size] */
export function newBoard(size) {
  if (state.client?.room?.phase === "countdown") return;
  if (size) {
    prefer({ size });
    editSetting("size", size, true); // sent once the running race is ended
  }
  start(true);
}

/** @type {(name: string, value: string, later?: boolean) => void} */
export function editSetting(name, value, later) {
  const { client } = state;
  client?.draft.edit(name, value, later);
  if (client) keepSeat(client.saved);
  redraw();
}

/** @param {string} size */
export function resize(size) {
  prefer({ size });
  const { draft, room } = state.client ?? {};
  if (size !== (draft?.value("size") ?? room?.settings.size)) editSetting("size", size);
}

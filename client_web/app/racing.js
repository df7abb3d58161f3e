// What can be done in a room.

import { redraw, state } from "../state.js";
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

/** @param {number} seat */
export const kick = (seat) => command({ type: "kick", seat });

/** @param {string} size */
export const showScore = (size) => command({ type: "score", size });

export async function start() {
  const { client } = state;
  const refusal = await client?.start();
  if (refusal && client === state.client) toast(refusal);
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
  const { client } = state;
  if (size) prefer({ size });
  if (!client || client.room?.phase === "countdown") return;
  client.ask({ type: "end" }); // refused, harmlessly, if the race is over already
  if (size) command({ type: "settings", settings: { size } });
  command({ type: "start" });
}

/** @param {object} settings */
export const changeSettings = (settings) => state.client?.draft.change(settings).then(redraw);

/** @type {(name: "seed" | "board", text: string) => void} */
export const choose = (name, text) => state.client?.draft.choose(name, text).then(redraw);

/** @param {string} size */
export function resize(size) {
  const { client } = state;
  if (client && size !== client.room?.settings.size) client.draft.board = "";
  prefer({ size });
  changeSettings({ size });
}

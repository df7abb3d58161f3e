// What a seat's dialog can ask for. Each change gives its refusal, or null.

import { prefer, typeName } from "../app/actions.js";
import { readName } from "../game/names.js";
import { refusal } from "../net/client.js";
import { state } from "../state.js";

export { pickSeat } from "../app/actions.js";

/** @param {import("../net/protocol.js").Outgoing} message */
const ask = async (message) => (await state.client?.ask(message)) ?? null;

/**
 * @param {number} seat
 * @param {string} typed
 */
export async function rename(seat, typed) {
  const name = readName(typed);
  const refused = name ? await ask({ type: "rename", seat, name }) : refusal("bad_name");
  if (!refused && seat === state.client?.seat) {
    prefer({ name });
    typeName(name);
  }
  return refused;
}

/** @param {number} seat */
export const remove = (seat) => ask({ type: "kick", seat });

/**
 * @param {number} seat An absent racer's.
 * @param {number} to
 */
export const handOver = (seat, to) => ask({ type: "hand_over", seat, to });

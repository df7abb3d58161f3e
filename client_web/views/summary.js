// The next race's settings, in a line.

/** @import { Settings } from "../net/protocol.js" */

import { duration, sizeText, t } from "../words/words.js";

/** @param {Settings} settings Whether they name the very board, so that `blank` has no effect. */
export const fixedBoard = ({ choice }) => choice === "board" || choice === "challenge";

/** @param {Settings} settings */
export function summary(settings) {
  const { size, blank, choice, time_limit_s, countdown_s } = settings;
  const notes = [
    choice && `choice.${choice}`,
    blank === "corner" && !fixedBoard(settings) && "blankInCorner",
    countdown_s === 0 && "noCountdown",
  ];
  const words = notes.flatMap((note) => (note ? t(note) : []));
  return [sizeText(size), duration(time_limit_s), ...words].join(" · ");
}

// The board, par and every racer's moves, ready to copy.

/** @import { RaceRecord } from "../protocol.js" */

import { make } from "../dom.js";
import { copy } from "../views/invitation.js";
import { t } from "../words.js";
import { box, build, button } from "./parts.js";
import { counted } from "./playback.js";
import { parOf } from "./records.js";

/** @type {(title: string, detail: string, value: string) => HTMLElement} */
function entry(title, detail, value) {
  const field = make("input", { className: "copyable", readOnly: true, value, ariaLabel: title });
  const copier = button(t("copy"), () => copy(field), "small");
  copier.ariaLabel = t("copyThis", { what: title });
  const caption = [make("bdi", {}, title), " ", make("span", { className: "muted" }, detail)];
  return box("solution", make("p", {}, ...caption), field, copier);
}

/** @type {(parent: HTMLElement, record: string) => void} */
export function drawPar(parent, record) {
  const par = parOf(record);
  build(parent, [record, par], () => {
    if (typeof par === "string") return [entry(t("par"), t("loading"), "")];
    const steps = t("stepCount", { count: par.moves.length });
    const detail = `${steps} · ${t(par.optimal ? "parOptimal" : "parFound")}`;
    return [entry(t("par"), detail, counted(par.moves))];
  });
}

/** @type {(parent: HTMLElement, record: RaceRecord) => void} */
export function drawSolutions(parent, { id, board, racers }) {
  build(parent, [id], () => [
    ...racers.map(({ name, steps, status, moves }) => {
      const detail = t("stepCount", { count: steps }) + (status === "dnf" ? ` · ${t("dnf")}` : "");
      return entry(name, detail, counted(moves));
    }),
    entry(t("theBoard"), "", board),
  ]);
}

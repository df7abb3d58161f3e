// A board on a canvas. Only the cells that changed are painted, so a hundred of these stay smooth.

/** @import { Board } from "../game/board.js" */

import { state } from "../state.js";
import { make } from "./dom.js";
import { faceOf, INK } from "./tiles.js";

const LEGIBLE_PX = 15;

export class Miniature {
  canvas = make("canvas");
  /** @type {number[]} */
  #drawn = [];
  #look = "";

  /**
   * @param {Board} board
   * @param {number} pixels The side of the canvas on the page.
   */
  draw(board, pixels) {
    const { canvas } = this;
    const { width, height, tiles } = board;
    const side = Math.round(pixels * devicePixelRatio);
    const look = `${width}x${height} ${side} ${state.preferences.plain}`;
    if (look !== this.#look) {
      this.#look = look;
      this.#drawn = [];
      canvas.width = canvas.height = side;
    }
    if (tiles.every((tile, cell) => tile === this.#drawn[cell])) return;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const unit = Math.floor((side * 0.96) / Math.max(width, height));
    const gap = unit > 4 ? Math.ceil(unit / 18) : 0;
    const legible = unit >= LEGIBLE_PX * devicePixelRatio;
    if (!this.#drawn.length) {
      const font = `700 ${unit * 0.48}px system-ui, sans-serif`;
      Object.assign(pen, { font, textAlign: "center", textBaseline: "middle" });
    }
    tiles.forEach((tile, cell) => {
      if (tile === this.#drawn[cell]) return;
      const x = Math.round((side - width * unit + gap) / 2) + (cell % width) * unit;
      const y = Math.round((side - height * unit + gap) / 2) + Math.floor(cell / width) * unit;
      const span = unit - gap;
      pen.clearRect(x, y, span, span);
      if (!tile) return;
      pen.fillStyle = faceOf(board, cell);
      pen.beginPath();
      pen.roundRect(x, y, span, span, unit * 0.13);
      pen.fill();
      pen.fillStyle = INK;
      if (legible) pen.fillText(String(tile), x + span / 2, y + span * 0.53);
    });
    this.#drawn = [...tiles];
  }
}

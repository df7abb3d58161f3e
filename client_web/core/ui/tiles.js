// Tiles: a board of them that slide, and the one that is a racer's badge.
//
// A board's are coloured by fringe: the first row, the rest of the first column, the rest of the
// second row, and so on. That is the order in which most people solve.

/** @import { Board } from "../game/board.js" */

import { state } from "../state.js";
import { make } from "./dom.js";

const HUES = [25, 80, 150, 240, 310, 195, 50, 350, 120, 280];

export const INK = "#1f1d2b";
const VISIBLE = /[^\s\p{C}\p{M}]/u;

/**
 * A tile is pale until it is home, so that solving colours the board in.
 * @param {Board} board
 * @param {number} cell One with a tile.
 */
export function faceOf({ tiles, width }, cell) {
  const [row, column] = [Math.floor((tiles[cell] - 1) / width), (tiles[cell] - 1) % width];
  const fringe = row <= column ? 2 * row : 2 * column + 1;
  const home = tiles[cell] === cell + 1;
  if (state.preferences.plain) return home ? "#a7a2ff" : "#f4f2ec";
  return `oklch(${home ? "0.73 0.165" : "0.89 0.075"} ${HUES[fringe % HUES.length]})`;
}

export class Tiles {
  /** @type {HTMLElement[]} Tile 1 comes first. */
  #tiles = [];
  /** @type {number[]} The tile last drawn in each cell. */
  #drawn = [];
  #look = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    // For the numbers' size. WebKit would zoom a font that is sized in container units twice.
    new ResizeObserver(([{ contentRect }]) =>
      element.style.setProperty("--width", `${contentRect.width}px`),
    ).observe(element);
  }

  /**
   * @param {Board} board
   * @param {string} [race] When this changes, the tiles appear in place and do not slide there.
   * @returns {boolean} Whether anything changed.
   */
  draw(board, race = "") {
    const look = [board.width, board.height, state.preferences.plain, race].join();
    if (look !== this.#look) {
      this.#look = look;
      this.#drawn = [];
      this.#tiles = board.tiles
        .slice(1)
        .map((_, at) => make("div", { className: "tile" }, `${at + 1}`));
      this.element.replaceChildren(...this.#tiles);
      this.element.style.setProperty("--columns", String(board.width));
      this.element.style.setProperty("--rows", String(board.height));
    }
    const moved = [...board.tiles.keys()].filter((cell) => board.tiles[cell] !== this.#drawn[cell]);
    this.#drawn = [...board.tiles];
    for (const cell of moved.filter((cell) => cell !== board.blank)) {
      const { style, classList } = this.#tiles[board.tiles[cell] - 1];
      classList.toggle("home", board.tiles[cell] === cell + 1);
      Object.assign(style, { background: faceOf(board, cell), color: INK });
      style.setProperty("--x", String(cell % board.width));
      style.setProperty("--y", String(Math.floor(cell / board.width)));
    }
    return moved.length > 0;
  }
}

/**
 * The ghost of a `member` of the room, as in a league, has that member's own colour.
 * @typedef {{ seat: number, name: string, bot?: boolean, ghost?: boolean, member?: boolean }} Wearer
 */

/** @param {string} name Gives its first visible character, whole. Firefox 124 has no segmenter. */
export function initialOf(name) {
  const segments = Intl.Segmenter && new Intl.Segmenter().segment(name);
  const characters = segments ? Array.from(segments, ({ segment }) => segment) : [...name];
  return characters.find((character) => VISIBLE.test(character)) ?? "";
}

/**
 * Steps of the golden angle keep the seats' hues far apart. A ghost has the opposite hue, since
 * its seat in its own race may be a live racer's in this one.
 * @type {(seat: number, ghost?: boolean) => string}
 */
export const colourOf = (seat, ghost) =>
  `oklch(0.76 0.14 ${((ghost ? 105 : 285) + seat * 137.5) % 360})`;

/**
 * A tile in the seat's colour, with the name's first character. A bot and a ghost each have a shape
 * of their own. It is decoration, so a name must stand near it. Its size is 1.75 times the font's,
 * unless `--badge` gives another.
 * @param {Wearer} [racer]
 */
export function badge(racer) {
  const element = make("span", { className: "badge", ariaHidden: "true" });
  if (racer) drawBadge(element, racer);
  return element;
}

/** @type {(element: HTMLElement, racer: Wearer) => void} */
export function drawBadge({ dataset, style }, { seat, name, bot, ghost, member }) {
  const kind = ghost ? "ghost" : bot ? "bot" : "person";
  const look = { seat: String(seat), name, kind };
  if (Object.entries(look).every(([key, value]) => dataset[key] === value)) return;
  Object.assign(dataset, look, { initial: initialOf(name) });
  style.setProperty("--colour", colourOf(seat, ghost && !member));
}

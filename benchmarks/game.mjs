// The race's rules, shared by the driver and both peers, so that only the framework differs.
// A board is 16 hex digits in row order, with 0 for the blank. A move is the cell of the tile.

export const HOST = "127.0.0.1";
export const ROOM_SIZE = 8;
export const TICK_MS = 100;

const HEX = "0123456789abcdef";
const SOLVED = "123456789abcdef0";
const SCRAMBLE_STEPS = 400;
const NEIGHBOURS = Array.from({ length: 16 }, (_, cell) =>
  [
    cell > 3 && cell - 4,
    cell < 12 && cell + 4,
    cell % 4 > 0 && cell - 1,
    cell % 4 < 3 && cell + 1,
  ].filter((neighbour) => neighbour !== false),
);

export class Board {
  steps = 0;
  /** The moves since the last save, one hex digit each. */
  unsaved = "";

  /** @param {string} hex */
  constructor(hex) {
    this.tiles = Array.from(hex, (digit) => HEX.indexOf(digit));
    this.blank = this.tiles.indexOf(0);
    /** How many tiles are home. */
    this.placed = this.tiles.filter((tile, cell) => tile === cell + 1).length;
  }

  /**
   * @param {number} cell
   * @returns {boolean} False, with nothing changed, if the move is not legal.
   */
  move(cell) {
    if (!NEIGHBOURS[this.blank].includes(cell)) return false;
    const tile = this.tiles[cell];
    this.placed += Number(tile === this.blank + 1) - Number(tile === cell + 1);
    this.tiles[this.blank] = tile;
    this.tiles[cell] = 0;
    this.blank = cell;
    this.steps++;
    this.unsaved += HEX[cell];
    return true;
  }

  randomMove() {
    const cells = NEIGHBOURS[this.blank];
    return cells[Math.floor(Math.random() * cells.length)];
  }

  get hex() {
    let hex = "";
    for (const tile of this.tiles) hex += HEX[tile];
    return hex;
  }
}

export function scramble() {
  const board = new Board(SOLVED);
  for (let step = 0; step < SCRAMBLE_STEPS; step++) board.move(board.randomMove());
  return board.hex;
}

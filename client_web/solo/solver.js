// Solves as people do: row by row, the last two rows column by column, and then the last square.
// A stage depends only on the board, so a solve can be taken up from any position.

import { Board, OPPOSITE } from "../core/game/board.js";

/** A pair that is this few steps from home is finished at once, without being lined up first. */
const NEARLY_HOME = 6;
/** The positions that the search for a shortcut may visit, which a phone does without a pause. */
const SHORTCUT_POSITIONS = 30_000;

/**
 * A group of moves with one purpose.
 * @typedef {object} Stage
 * @property {string} purpose The words have a sentence for each.
 * @property {number} tile The one that it is about.
 * @property {number} other The tile that it goes next to, or goes in with.
 * @property {number} [target] The cell that `tile` is in afterwards.
 * @property {string} moves
 */

/**
 * @param {Board} board A solvable one.
 * @returns {Stage?} Null if it is solved.
 */
export function nextStage(board) {
  /** @type {Set<number>} */
  const fixed = new Set();
  for (const homes of order(board)) {
    if (homes.some((cell) => board.tiles[cell] !== cell + 1)) {
      return [single, pair, lastSquare][homes.length - 1](board, homes, fixed);
    }
    for (const cell of homes) fixed.add(cell);
  }
  return null;
}

/**
 * The shortest way to the goal, as one stage. Going row by row would often lead a board that is a
 * few steps from the goal far away from it first.
 * @param {Board} start
 * @returns {Stage?} Null if it is solved, or the way is too long to find.
 */
export function shortcut(start) {
  const board = new Board(`${start}`);
  let budget = SHORTCUT_POSITIONS;
  /** @type {(moves: string, most: number) => string?} */
  function search(moves, most) {
    if (!board.distance) return moves;
    if (moves.length + board.distance > most || --budget < 0) return null;
    for (const letter of "UDLR") {
      if (moves.endsWith(OPPOSITE[letter]) || !board.move(letter)) continue;
      const found = search(moves + letter, most);
      board.undo(letter);
      if (found) return found;
    }
    return null;
  }
  for (let most = board.distance; most && budget > 0; most += 2) {
    const moves = search("", most);
    if (moves) return { purpose: "shortcut", tile: 0, other: 0, moves };
  }
  return null;
}

/**
 * Each stage is worked out only when it is asked for, so a large board causes no long pause.
 * @param {Board} start It is left as it is.
 */
export function* stages(start) {
  const board = new Board(`${start}`);
  for (let stage = nextStage(board); stage; stage = nextStage(board)) {
    board.play(stage.moves);
    yield stage;
  }
}

/**
 * The cells in the order in which they are filled. A line's last tile cannot enter without moving
 * the one before it, so those two go together.
 * @param {Board} board
 */
function* order({ width, height }) {
  const lastRows = (height - 2) * width;
  for (let row = 0; row < lastRows; row += width) {
    for (let cell = row; cell < row + width - 2; cell++) yield [cell];
    yield [row + width - 2, row + width - 1];
  }
  const square = lastRows + width - 2;
  for (let cell = lastRows; cell < square; cell++) yield [cell, cell + width];
  yield [square, square + 1, square + width];
}

/** @typedef {(board: Board, homes: number[], fixed: Set<number>) => Stage} Method */

/** @type {Method} */
function single(board, [target], fixed) {
  const tile = target + 1;
  const moves = certain(bring(board, [tile], [target], fixed));
  if (target % board.width) return { purpose: "beside", tile, other: tile - 1, target, moves };
  return { purpose: target ? "below" : "first", tile, other: tile - board.width, target, moves };
}

/**
 * The first tile is parked in the second's home, the second lines up behind it, and both turn in.
 * @type {Method}
 */
function pair(board, homes, fixed) {
  const tiles = homes.map((cell) => cell + 1);
  const [[first, second], [start, end]] = [tiles, homes];
  const inRow = end === start + 1;
  const behind = end + (inRow ? board.width : 1);
  const parked = board.tiles[end] === first;
  const linedUp = parked && board.tiles[behind] === second;

  const turn = bring(board, tiles, homes, fixed, linedUp ? Infinity : NEARLY_HOME);
  if (turn) return { purpose: "turn", tile: first, other: second, target: start, moves: turn };
  if (!parked) {
    const moves = certain(bring(board, [first], [end], fixed));
    const purpose = inRow ? "parkInRow" : "parkInColumn";
    return { purpose, tile: first, other: second, target: end, moves };
  }
  const stage = { tile: second, other: first, target: behind };
  const direct = bring(board, [second], [behind], new Set([...fixed, end]));
  if (direct) return { ...stage, purpose: inRow ? "below" : "beside", moves: direct };
  // The second tile is in the dead end beside the first, which must make way and come back.
  const moves = certain(bring(board, tiles, [end, behind], fixed));
  return { ...stage, purpose: inRow ? "freeBelow" : "freeBeside", moves };
}

/** @type {Method} */
function lastSquare(board, homes, fixed) {
  const tiles = homes.map((cell) => cell + 1);
  const moves = certain(bring(board, tiles, homes, fixed));
  return { purpose: "last", tile: tiles[0], other: tiles[1], target: homes[0], moves };
}

/** @param {string?} moves */
function certain(moves) {
  if (moves === null) throw new Error("This board is unsolvable.");
  return moves;
}

/** @typedef {{ blank: number, cells: number[], moves: string }} Position */

/**
 * A breadth-first search over where the blank and those tiles are.
 * @param {Board} board
 * @param {number[]} tiles
 * @param {number[]} targets A cell for each of the tiles.
 * @param {Set<number>} fixed The cells whose tiles must not move.
 * @param {number} [most] Steps.
 * @returns {string?} Null if there is no such way.
 */
function bring(board, tiles, targets, fixed, most = Infinity) {
  const sources = sourcesOf(board, fixed);
  /** @type {(blank: number, cells: number[]) => number} */
  const key = (blank, cells) => cells.reduce((sum, cell) => sum * sources.length + cell, blank);
  const start = tiles.map((tile) => board.tiles.indexOf(tile));
  /** @type {Position[]} */
  const queue = [{ blank: board.blank, cells: start, moves: "" }];
  const seen = new Set([key(board.blank, start)]);
  for (const { blank, cells, moves } of queue) {
    if (cells.every((cell, at) => cell === targets[at])) return moves;
    if (moves.length === most) continue;
    for (const { letter, source } of sources[blank]) {
      const moved = cells.includes(source)
        ? cells.map((at) => (at === source ? blank : at))
        : cells;
      const next = key(source, moved);
      if (seen.has(next)) continue;
      seen.add(next);
      queue.push({ blank: source, cells: moved, moves: moves + letter });
    }
  }
  return null;
}

/**
 * For each cell that the blank can be in, the moves and the cells that their tiles come from.
 * @type {(board: Board, fixed: Set<number>) => { letter: string, source: number }[][]}
 */
function sourcesOf({ tiles, width }, fixed) {
  return tiles.map((_, cell) =>
    [
      { letter: "D", source: cell - width },
      { letter: "R", source: cell % width > 0 ? cell - 1 : -1 },
      { letter: "L", source: cell % width < width - 1 ? cell + 1 : -1 },
      { letter: "U", source: cell + width },
    ].filter(({ source }) => source in tiles && !fixed.has(source)),
  );
}

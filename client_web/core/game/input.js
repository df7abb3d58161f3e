// Turns taps, swipes, hovers and keys into moves. They are read against the board as it is, not as
// it is drawn, so none is lost while a tile is still sliding.

/** @import { Board } from "./board.js" */

import { OPPOSITE } from "./board.js";

const SWIPE_PX = 16;

/** @type {Record<string, string>} By the key's place, whatever the layout or input method. */
const KEYS = {
  ArrowUp: "U",
  ArrowDown: "D",
  ArrowLeft: "L",
  ArrowRight: "R",
  Numpad8: "U",
  Numpad2: "D",
  Numpad4: "L",
  Numpad6: "R",
  KeyW: "U",
  KeyS: "D",
  KeyA: "L",
  KeyD: "R",
};

/**
 * @typedef {object} Game
 * @property {HTMLElement} stage The area that takes taps.
 * @property {HTMLElement} element The board within it.
 * @property {{ hover: boolean, reversed: boolean }} options
 * @property {() => Board | undefined} board None unless it can be played.
 * @property {(letters: string) => void} move
 */

/** @type {(game: Game, signal: AbortSignal) => void} */
export function listenToKeys({ element, options, board, move }, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const { target, code, ctrlKey, metaKey, altKey } = event;
    const typing = target instanceof Element && target.closest("input, textarea, dialog");
    const letter = KEYS[code];
    if (!letter || typing || ctrlKey || metaKey || altKey || !board()) return;
    // A list that still has the focus would take the arrow for a choice.
    event.preventDefault();
    if (target instanceof HTMLSelectElement) element.focus();
    move(options.reversed ? OPPOSITE[letter] : letter);
  }
  addEventListener("keydown", press, { signal });
}

/** @type {(game: Game, signal: AbortSignal) => void} */
export function listenToPointers(game, signal) {
  const { stage, options, move } = game;
  /** @type {Map<number, PointerEvent>} Where each finger that has not yet moved a tile came down. */
  const touches = new Map();
  // A pointer that a new board appears under moves nothing until it has clicked, or has left it.
  /** @type {ReturnType<Game["board"]>} */
  let hovered;
  /** @param {PointerEvent} event */
  function takeHold({ type, target }) {
    const outside = !(target instanceof Node && game.element.contains(target));
    if (type === "pointerdown" || outside) hovered = game.board();
  }
  for (const type of /** @type {const} */ (["pointerdown", "pointermove"]))
    addEventListener(type, takeHold, { signal, capture: true });

  stage.onpointerdown = (event) => {
    if (event.button) return;
    if (event.pointerType === "mouse" || options.hover) move(slideAt(game, event));
    else touches.set(event.pointerId, event);
  };
  stage.onpointermove = (event) => {
    if (options.hover && hovered === game.board()) {
      const passed = event.getCoalescedEvents?.() ?? [];
      for (const point of passed.length ? passed : [event]) move(slideAt(game, point));
    }
    const start = touches.get(event.pointerId);
    const letter = start && swipe(start, event);
    if (!letter) return;
    touches.delete(event.pointerId);
    // Pushing a tile toward the blank takes along all the tiles between them.
    const slide = slideAt(game, start);
    move(slide[0] === letter ? slide : letter);
  };
  stage.onpointerup = ({ pointerId }) => {
    const start = touches.get(pointerId);
    touches.delete(pointerId);
    if (start) move(slideAt(game, start));
  };
  stage.onpointercancel = ({ pointerId }) => touches.delete(pointerId);
  stage.oncontextmenu = (event) => event.preventDefault();
}

/** @type {(start: PointerEvent, end: PointerEvent) => string} A letter, if it went far enough. */
function swipe(start, end) {
  const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
  if (Math.hypot(across, down) < SWIPE_PX) return "";
  return Math.abs(across) > Math.abs(down) ? "LR"[+(across > 0)] : "UD"[+(down > 0)];
}

/** @type {(game: Game, point: PointerEvent) => string} */
function slideAt(game, { clientX, clientY }) {
  const board = game.board();
  if (!board) return "";
  const box = game.element.getBoundingClientRect();
  const column = Math.floor(((clientX - box.left) / box.width) * board.width);
  const row = Math.floor(((clientY - box.top) / box.height) * board.height);
  const inside = column >= 0 && column < board.width && row >= 0 && row < board.height;
  return inside ? board.slideFrom(row * board.width + column) : "";
}

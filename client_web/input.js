// Taps, swipes, hovers and keys become letters. They are read against the board as it is, not as
// it is drawn, so an animation never swallows one.

import { OPPOSITE } from "./board.js";
import { $ } from "./dom.js";
import { move } from "./moments.js";
import { state } from "./state.js";
import { preferences } from "./storage.js";

const SWIPE_PX = 16;

/** @type {Record<string, string>} By the key's place, whatever the layout or input method. */
const KEYS = {
  ArrowUp: "U",
  ArrowDown: "D",
  ArrowLeft: "L",
  ArrowRight: "R",
  KeyW: "U",
  KeyS: "D",
  KeyA: "L",
  KeyD: "R",
};

/** @type {Map<number, PointerEvent>} Where each finger that has not yet moved a tile came down. */
const touches = new Map();

export function listen() {
  addEventListener("keydown", press);
  const stage = $("stage");
  stage.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (event.pointerType === "mouse" || preferences.hover) move(slideAt(event));
    else touches.set(event.pointerId, event);
  });
  stage.addEventListener("pointermove", drag);
  stage.addEventListener("pointerup", ({ pointerId }) => {
    const start = touches.get(pointerId);
    touches.delete(pointerId);
    if (start) move(slideAt(start));
  });
  stage.addEventListener("pointercancel", ({ pointerId }) => touches.delete(pointerId));
  stage.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** @param {KeyboardEvent} event */
function press(event) {
  const typing =
    event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  // The Enter that picks a pinyin candidate. Safari sends it after the composition, as key 229.
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
  const letter = KEYS[event.code];
  if (!letter || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if ($("race").hidden || state.visit?.me?.status !== "racing") return;
  event.preventDefault();
  move(preferences.reversed ? OPPOSITE[letter] : letter);
}

/** @param {PointerEvent} event */
function drag(event) {
  if (preferences.hover) {
    const passed = event.getCoalescedEvents?.() ?? [];
    for (const point of passed.length ? passed : [event]) move(slideAt(point));
  }
  const start = touches.get(event.pointerId);
  if (!start) return;
  const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
  if (Math.hypot(across, down) < SWIPE_PX) return;
  touches.delete(event.pointerId);
  const letter = Math.abs(across) > Math.abs(down) ? "LR"[+(across > 0)] : "UD"[+(down > 0)];
  // Pushing a tile toward the blank takes its whole run along.
  const slide = slideAt(start);
  move(slide[0] === letter ? slide : letter);
}

/** @param {PointerEvent} event */
function slideAt({ clientX, clientY }) {
  const board = state.visit?.run?.board;
  if (!board) return "";
  const box = $("board").getBoundingClientRect();
  const column = Math.floor(((clientX - box.left) / box.width) * board.width);
  const row = Math.floor(((clientY - box.top) / box.height) * board.height);
  const inside = column >= 0 && column < board.width && row >= 0 && row < board.height;
  return inside ? board.slideFrom(row * board.width + column) : "";
}

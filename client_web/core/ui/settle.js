// When what lies under a finger changes, the next tap or Enter was probably meant for what was there
// before. So that part of the page takes none until there has been a pause. Moves are never held.

const PAUSE_MS = 500; // as long as systems allow for a double click
const LONGEST_MS = 2500; // whoever is still tapping by then has seen the change, and means it

/** @type {Map<HTMLElement, { since: number, timer: number }>} */
const settling = new Map();

/** @type {(element: HTMLElement, since?: number) => void} */
export function settle(element, since = performance.now()) {
  element.dataset.settling = "";
  clearTimeout(settling.get(element)?.timer);
  settling.set(element, { since, timer: setTimeout(release, PAUSE_MS, element) });
}

/** @param {HTMLElement} element */
function release(element) {
  delete element.dataset.settling;
  clearTimeout(settling.get(element)?.timer);
  settling.delete(element);
}

/**
 * @param {() => HTMLElement?} outdated Gives what the next frame will replace, if anything. On a
 *   slow device that frame may be a second away, and a form must not be sent again meanwhile.
 */
export function guardAgainstStrayInput(outdated) {
  // Enter and Space also arrive as clicks, in a form's field as on a button.
  // The second mousedown of a double click would select the text that has just appeared.
  for (const type of ["pointerdown", "mousedown", "click"])
    addEventListener(type, (event) => hold(event, outdated()), { capture: true });
  // Whoever types into a field has seen it.
  addEventListener("input", () => [...settling.keys()].map(release), { capture: true });
}

/** @type {(event: Event, outdated: HTMLElement?) => void} */
function hold(event, outdated) {
  if (outdated) settle(outdated);
  const element = event.target instanceof Element && event.target.closest("[data-settling]");
  if (!(element instanceof HTMLElement)) return;
  for (const [each, { since }] of settling) {
    if (each.contains(element) && performance.now() - since < LONGEST_MS) settle(each, since);
  }
  if (event.type === "pointerdown") return;
  event.preventDefault();
  event.stopPropagation();
}

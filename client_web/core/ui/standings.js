// Everyone in a race, as cards for a watcher or as lanes under a racer's board. Each has a live board,
// a place, and a badge on its way to the flag.

/** @import { Contender } from "../net/room-view.js" */

import { tagsOf } from "../../words/sentences.js";
import { clock, t } from "../../words/words.js";
import { redraw, state } from "../state.js";
import { make, Rows, write } from "./dom.js";
import { Miniature } from "./miniature.js";
import { badge, drawBadge } from "./tiles.js";

const CROWD = 16;
const RESORT_MS = 10_000;
/** In a gallery: what a card adds to its board's side in px, and the least side. See cards.css. */
const CARD = { width: 20, height: 18, least: 88 };
/** The height of a card's text, as a share of that side, and its bounds in px. */
const TEXT = { share: 0.36, least: 44, most: 101 };

/** A lane's height in px. From `roomy` up, it has a live board too. */
const LANE = { least: 30, roomy: 56, most: 96 };
const LANE_PADDING = 12;

/** @type {(element: HTMLElement, rank: number | string, racer: { place: number? }) => void} */
export function drawRank(element, rank, { place }) {
  write(element, rank);
  if (element.dataset.place !== String(place)) element.dataset.place = String(place);
}

/**
 * A name between races. For that racer and the host, it opens the seat's dialog.
 * @type {(element: HTMLElement, racer: { name: string, seat: number, ghost?: boolean }) => void}
 */
export function drawName(element, { name, seat, ghost }) {
  const editable = !ghost && (state.client?.hosting || seat === state.client?.seat);
  let button = element.querySelector("button");
  if (editable !== Boolean(button)) {
    button = editable ? make("button", { type: "button", className: "seat" }) : null;
    element.replaceChildren(button ?? "");
  }
  write(button ?? element, name);
  if (button) Object.assign(button, { value: seat, title: t("rename") });
}

export class Standings {
  #space = { width: 0, height: 0 };
  #pixels = 0;
  #sortedAt = 0;
  #sortedFor = "";
  /** @type {Map<string | number, number>} */
  #spots = new Map();

  /** @param {HTMLElement} list An `ol` whose parent bounds it. */
  constructor(list) {
    this.list = list;
    this.rows = new Rows(list, createCard);
    list.classList.add("standings", "gallery");
    new ResizeObserver(([{ contentRect }]) => {
      this.#space = contentRect;
      redraw();
    }).observe(list.parentElement ?? list);
  }

  /**
   * @param {(Contender & { rank?: number })[]} racers In order, or each with its rank.
   * @param {object} view
   * @param {string} view.race Any text that is another for the next race.
   * @param {number} view.start The board's distance at the start.
   */
  draw(racers, { race, start }) {
    const pixels = this.#largestSide(racers.length);
    if (pixels !== this.#pixels) this.list.style.setProperty("--miniature", `${pixels}px`);
    this.#pixels = pixels;
    const crowded = racers.length > CROWD;
    const rows = racers.map((racer, at) => ({ rank: at + 1, ...racer, start, pixels, crowded }));
    this.rows.draw(this.#steadied(rows, `${race} ${racers.length}`));
  }

  /**
   * Cards keep their spots while their ranks change, so that the eye can follow one. Only a crowd,
   * whose leaders could be out of view, is sorted again now and then.
   * @type {<Row extends Contender>(rows: Row[], race: string) => Row[]}
   */
  #steadied(rows, race) {
    const due = rows.length > CROWD && performance.now() - this.#sortedAt > RESORT_MS;
    if (due || race !== this.#sortedFor) {
      this.#sortedAt = performance.now();
      this.#sortedFor = race;
      this.#spots = new Map(rows.map(({ key }, at) => [key, at]));
    }
    return rows.sort((a, b) => (this.#spots.get(a.key) ?? 0) - (this.#spots.get(b.key) ?? 0));
  }

  /** @param {number} count */
  #largestSide(count) {
    const { width, height } = this.#space;
    let side = CARD.least;
    for (let columns = 1; columns <= count; columns++) {
      const free = height / Math.ceil(count / columns) - CARD.height;
      const tall = Math.min(free - TEXT.least, Math.max(free / (1 + TEXT.share), free - TEXT.most));
      side = Math.max(side, Math.min(width / columns - CARD.width, tall));
    }
    return Math.floor(side);
  }
}

/** A racer's card in a gallery, or their lane: only the style tells the two apart. */
function createStanding() {
  const [miniature, mark] = [new Miniature(), badge()];
  const rank = make("span", { className: "rank" });
  const [name, tag] = [make("span", { className: "name" }), make("span", { className: "tags" })];
  const [track, figure] = [
    make("span", { className: "track" }, mark),
    make("span", { className: "figure" }),
  ];
  const element = make("li", {}, miniature.canvas, rank, name, tag, track, figure);
  let covered = -1;
  return {
    element,
    /** @param {Contender & { rank: number | string, start: number, pixels: number }} racer */
    draw(racer) {
      const { board, status, own_ms } = racer;
      element.classList.toggle("own", racer.own);
      element.classList.toggle("finished", status === "finished");
      element.classList.toggle("faded", ["dnf", "waiting"].includes(status) || !racer.connected);
      if (board && racer.pixels) miniature.draw(board, racer.pixels);
      drawRank(rank, status === "dnf" ? "–" : racer.rank, racer);
      drawBadge(mark, racer);
      write(name, racer.name);
      write(tag, tagsOf(racer));
      const unfinished = status === "racing" ? racer.steps : t(status);
      write(figure, own_ms === null ? unfinished : clock(own_ms));
      const progress = Math.max(1 - racer.distance / racer.start, 0);
      if (progress !== covered) track.style.setProperty("--progress", String(progress));
      covered = progress;
    },
  };
}

/** In a crowd, a card is drawn only while it is in view. */
function createCard() {
  const { element, draw } = createStanding();
  let inView = false;
  new IntersectionObserver((changes) => {
    inView = changes[changes.length - 1].isIntersecting;
    redraw();
  }).observe(element);
  return {
    element,
    /** @param {Parameters<typeof draw>[0] & { crowded: boolean }} racer */
    draw(racer) {
      if (inView || !racer.crowded) draw(racer);
    },
  };
}

/** @param {HTMLElement} list An `ol` whose parent bounds it. */
export function lanesView(list) {
  const rows = new Rows(list, createStanding);
  let space = 0;
  new ResizeObserver(([{ contentRect }]) => {
    space = contentRect.height;
    redraw();
  }).observe(list.parentElement ?? list);

  /** @type {(racers: Contender[], start: number) => void} */
  return (racers, start) => {
    const shown = inLanes(racers, Math.max(Math.floor(space / LANE.least), 1));
    const height = Math.floor(Math.min(space / shown.length || 0, LANE.most));
    const roomy = height >= LANE.roomy && shown.every(({ board }) => board);
    const pixels = roomy ? height - LANE_PADDING : 0;
    list.classList.toggle("roomy", roomy);
    list.style.setProperty("--lane", `${Math.max(height, LANE.least)}px`);
    list.style.setProperty("--miniature", `${pixels}px`);
    rows.draw(shown.map((racer) => ({ ...racer, start, pixels })));
  };
}

/**
 * The racers to show, with their ranks. If all fit, each keeps a lane. If not, they are in order:
 * oneself, the leader, the two next to oneself, and then more leaders and more neighbours in turn.
 * @type {<Racer extends Pick<Contender, "own" | "seat" | "ghost">>(racers: Racer[], lanes: number)
 *   => (Racer & { rank: number })[]}
 */
export function inLanes(racers, lanes) {
  const ranked = racers.map((racer, at) => ({ ...racer, rank: at + 1 }));
  if (racers.length <= lanes) return ranked.sort((a, b) => +a.ghost - +b.ghost || a.seat - b.seat);
  const own = Math.max(
    racers.findIndex(({ own }) => own),
    0,
  );
  const wanted = [own, ...racers.flatMap((_, at) => [at, own - at - 1, own + at + 1])];
  const shown = [...new Set(wanted)].filter((at) => at in racers).slice(0, lanes);
  return ranked.filter((_, at) => shown.includes(at));
}

// Every board of a recorded race on one clock, and the controls that move that clock.

/** @import { RecordedRace } from "./recorded-race.js" */

import { Board } from "../core/game/board.js";
import { redraw } from "../core/state.js";
import { $, make, write } from "../core/ui/dom.js";
import { Standings } from "../core/ui/standings.js";
import { box, build, button, shape } from "../core/ui/widgets.js";
import { clock, t } from "../words/words.js";
import { plot } from "./plot.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const LONGEST_FRAME_MS = 250; // a replay waits while its tab is hidden
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h2v14H7zm8 0h2v14h-2z",
  stepBack: "M6 6v12M18 6v12l-8-6z",
  stepOn: "M18 6v12M6 6v12l8-6z",
};

export function playerView() {
  const standings = new Standings($("replay-boards"));
  /** @type {Player?} */
  let player = null;
  /** @type {ReturnType<typeof plot>?} */
  let plotted = null;

  /** @param {RecordedRace} race Another one than before is played from its start. */
  function draw(race) {
    const { id, board } = race.record;
    if (player?.race !== race) {
      player = new Player(race);
      $("controls").replaceChildren(player.element);
    }
    player.draw();
    const now = race.at(player.ms);
    $("boards").classList.toggle("few", now.length === 2);
    standings.draw(now, { race: id, start: new Board(board).distance });
    build($("graph"), [id], () => {
      plotted = plot(race);
      return plotted.parts;
    });
    plotted?.point(player.ms, now);
  }
  return { draw, press: (/** @type {KeyboardEvent} */ event) => player?.press(event) };
}

class Player {
  ms = 0;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #drawnAt = performance.now();

  /** @param {RecordedRace} race */
  constructor(race) {
    this.race = race;
    this.length = race.length;
    this.toggle = button("", () => this.#toggle());
    this.back = button("", () => this.#step(-1));
    this.on = button("", () => this.#step(1));
    this.speed = make("select", {}, ...SPEEDS.map((speed) => new Option(`${speed}×`, `${speed}`)));
    this.speed.value = "1";
    this.scrub = make("input", { id: "scrub", type: "range", max: String(this.length) });
    this.scrub.oninput = () => this.#seek(this.scrub.valueAsNumber);
    this.time = make("span", { id: "replay-clock" });
    const buttons = box("transport", this.back, this.toggle, this.on);
    this.element = box("player", this.scrub, this.time, buttons, this.speed);
  }

  /** @param {KeyboardEvent} event From anywhere on the page, but for a control that needs it. */
  press(event) {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const typing = "dialog, select, textarea, input:not(#scrub)";
    const needs = key === " " ? `${typing}, button, summary` : typing;
    // Left to itself, an arrow key would move the slider by a millisecond.
    const upright = target === this.scrub && { ArrowUp: "ArrowRight", ArrowDown: "ArrowLeft" }[key];
    const action = new Map([
      [" ", () => this.#toggle()],
      ["ArrowLeft", () => this.#step(-1)],
      ["ArrowRight", () => this.#step(1)],
      ["Home", () => this.#seek(0)],
      ["End", () => this.#seek(this.length)],
    ]).get(upright || key);
    const taken = target instanceof Element && target.closest(needs);
    if (!action || taken || altKey || ctrlKey || metaKey) return;
    event.preventDefault();
    action();
  }

  /** Moves the clock on by the time since the last frame, and draws the controls. */
  draw() {
    const passed = Math.min(performance.now() - this.#drawnAt, LONGEST_FRAME_MS);
    this.#drawnAt = performance.now();
    if (this.playing) this.ms = Math.min(this.ms + passed * Number(this.speed.value), this.length);
    this.playing &&= this.ms < this.length;
    if (this.playing) redraw();
    this.scrub.valueAsNumber = this.ms;
    this.scrub.ariaValueText = clock(this.ms);
    write(this.time, clock(this.ms));
    this.scrub.ariaLabel = t("position");
    this.speed.ariaLabel = t("speed");
    drawIcon(this.toggle, this.playing ? "pause" : "play");
    drawIcon(this.back, "stepBack");
    drawIcon(this.on, "stepOn");
  }

  #toggle() {
    if (this.ms >= this.length) this.ms = 0;
    this.playing = !this.playing;
    this.#drawnAt = performance.now();
    redraw();
  }

  /** @param {number} way 1 for the next move that anyone made, and -1 for the one before. */
  #step(way) {
    const { moveTimes } = this.race;
    if (way > 0) this.#seek(moveTimes.find((ms) => ms > this.ms) ?? this.length);
    else this.#seek(moveTimes.filter((ms) => ms < this.ms).at(-1) ?? 0);
  }

  /** @param {number} ms */
  #seek(ms) {
    this.ms = ms;
    this.playing = false;
    redraw();
  }
}

/** @type {(control: HTMLElement, word: keyof typeof ICONS) => void} */
function drawIcon(control, word) {
  if (control.ariaLabel === t(word)) return;
  const icon = shape("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" });
  icon.append(shape("path", { d: ICONS[word] }));
  control.replaceChildren(icon);
  control.ariaLabel = t(word);
}

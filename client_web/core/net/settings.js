// The host's edits to the next race's settings. The form shows a setting's edit if it has one, and
// else the room's value. A race starts only once every edit is accepted, so it is what was shown.

/** @import { Refusal } from "./protocol.js" */

const TYPING_PAUSE_MS = 400;
const NUMBERS = ["countdown_s", "time_limit_s", "max_racers"];
/** Numbers that an empty value turns off. */
const OPTIONAL = ["rounds", "finish_window_s"];
/** Switches, which an empty value turns off. */
const SWITCHES = ["wait_for_bots", "even", "hints"];
/** The ways to choose a board. Each replaces the others. */
const CHOICES = ["seed", "board", "challenge"];
/** The server never sends these back, so their edits are kept until the race starts. */
const SECRETS = ["seed", "board"];

/** @typedef {{ value: string, refusal?: Refusal?, answer?: Promise<Refusal?>? }} Edit */
/** @typedef {{ race: number, edits: [string, string][] }} SavedDraft */

export class SettingsDraft {
  /** @type {Map<string, Edit>} The latest last. */
  #edits;
  #race;
  #timer = 0;
  #ask;

  /**
   * @param {(settings: Record<string, unknown>) => Promise<Refusal?>} ask
   * @param {SavedDraft} [saved]
   */
  constructor(ask, saved) {
    this.#ask = ask;
    this.#race = saved?.race ?? 0;
    this.#edits = new Map(saved?.edits.map(([name, value]) => [name, { value }]));
  }

  /** @returns {SavedDraft} */
  get saved() {
    // A reload sends these again, and only a refused board or seed is worth keeping for mending.
    const kept = [...this.#edits].filter(
      ([name, { refusal }]) => !refusal || SECRETS.includes(name),
    );
    return { race: this.#race, edits: kept.map(([name, { value }]) => [name, value]) };
  }

  /** The edits that the server refused, as [setting, refusal]. */
  get refusals() {
    return new Map(
      [...this.#edits].flatMap(([name, { refusal }]) => (refusal ? [[name, refusal]] : [])),
    );
  }

  /** @param {string} name */
  value(name) {
    return this.#edits.get(name)?.value;
  }

  /**
   * @param {string} name
   * @param {string} value
   * @param {boolean} later If so, it is sent only after a pause in typing, or by `send`.
   */
  edit(name, value, later = false) {
    if (name === "size" && this.value("board")) this.edit("board", "", true);
    for (const replaced of CHOICES.includes(name) ? CHOICES : [name]) this.#edits.delete(replaced);
    this.#edits.set(name, { value });
    clearTimeout(this.#timer);
    if (later) this.#timer = setTimeout(() => this.send(), TYPING_PAUSE_MS);
    else this.send();
  }

  /** Sends each edit that has no answer yet. Gives the first refusal, which stands until mended. */
  async send() {
    clearTimeout(this.#timer);
    const answers = [...this.#edits].map(([name, edit]) => {
      edit.answer ??= this.#submit(name, edit);
      return edit.answer;
    });
    return (await Promise.all(answers)).find(Boolean) ?? null;
  }

  /** Asks again for what was refused, since a racer's leaving may have made it possible. */
  retry() {
    if (this.refusals.size) this.send();
  }

  /** Has every edit sent anew, since another host may have changed the settings meanwhile. */
  resend() {
    for (const edit of this.#edits.values()) if (!edit.refusal) edit.answer = null;
    this.send();
  }

  /**
   * Drops a chosen board once its race has begun, and everything once the host's role is lost.
   * @type {(race: number, hosting: boolean) => void}
   */
  follow(race, hosting) {
    if (!hosting) this.#edits.clear();
    if (race !== this.#race) for (const name of CHOICES) this.#edits.delete(name);
    this.#race = race;
  }

  /** @type {(name: string, edit: Edit) => Promise<Refusal?>} */
  async #submit(name, edit) {
    const refusal = await this.#ask(settingsFor(name, edit.value));
    // Only a fault of the value itself belongs under its field.
    edit.refusal = ["bad_settings", "too_long"].includes(refusal?.code ?? "") ? refusal : null;
    // A challenge whose record is gone cannot be mended, and must not hold up the next race.
    const gone = name === "challenge" && refusal?.reason === "no_such_record";
    const done = refusal ? gone : !SECRETS.includes(name);
    if (refusal && !edit.refusal) edit.answer = null;
    if (done && this.#edits.get(name) === edit) this.#edits.delete(name);
    return refusal;
  }
}

/** @type {(name: string, value: string) => Record<string, unknown>} */
function settingsFor(name, value) {
  if (SWITCHES.includes(name)) return { [name]: Boolean(value) };
  if (OPTIONAL.includes(name)) return { [name]: Number(value) || null };
  if (!CHOICES.includes(name))
    return { [name]: NUMBERS.includes(name) ? Number(value.normalize("NFKC")) : value };
  // Not trimmed: a board from a spreadsheet may begin or end with an empty cell.
  return value.trim() ? { [name]: value } : { seed: null, board: null, challenge: null };
}

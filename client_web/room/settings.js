// The form for the next race's settings, which unfolds from the sentence that sums them up.

/** @import { Client } from "../core/net/client.js" */

import { toast } from "../core/app/effects.js";
import { prefer } from "../core/app/entering.js";
import { editSetting } from "../core/app/racing.js";
import { redraw } from "../core/state.js";
import { $, field, fill, make, mount, onSubmit, write } from "../core/ui/dom.js";
import { ConfirmButton, offer, reveal } from "../core/ui/widgets.js";
import { fixedBoard } from "../words/sentences.js";
import { duration, explain, paragraph, sizeText, t } from "../words/words.js";

const SIDES = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const TIME_LIMITS = [30, 60, 120, 300, 600, 1800, 3600];
const FINISH_WINDOWS = ["", 10, 30, 60, 120, 300];
export const SIZES = ["3x3", "4x4", "5x5", "6x6"];
export const SHUFFLES = ["easy", "medium", "full"];
const SWITCHES = ["even", "hints"];
const COUNTDOWNS = [0, 3, 5, 10];
/** The typed settings: each one's field, and the line for its error. */
const TYPED = {
  max_racers: ["max-racers", "max-racers-problem"],
  seed: ["seed", "seed-problem"],
  board: ["pasted", "board-problem"],
};

const MARKUP = `
  <form id="settings" novalidate>
    <div id="sizes" class="chips" role="group" data-label="size"><span data-t="size"></span></div>
    <div id="shuffles" class="chips" role="group" data-label="shuffle"><span data-t="shuffle"></span></div>
    <div id="rounds" class="chips" role="group" data-label="rounds"><span data-t="rounds"></span></div>
    <p id="rounds-warning" class="problem" role="alert"></p>
    <label class="check"><input id="hints" type="checkbox" role="switch"><span data-t="allowHints"></span></label>
    <label class="check"><input id="even" type="checkbox" role="switch"><span data-t="offerEven"></span></label>
    <details id="more">
      <summary data-t="moreSettings"></summary>
      <div id="more-settings" class="fields">
        <label><span data-t="columns"></span><select id="columns"></select></label>
        <label><span data-t="rows"></span><select id="rows"></select></label>
        <label><span data-t="timeLimit"></span><select id="time-limit"></select></label>
        <label><span data-t="countdown"></span><select id="countdown"></select></label>
        <label class="wide check"><input id="corner" type="checkbox"><span data-t="blankInCorner"></span></label>
        <label><span data-t="finishWindow"></span><select id="finish-window"></select></label>
        <label><span data-t="roomSize"></span><input id="max-racers" inputmode="numeric" autocomplete="off" aria-describedby="max-racers-problem"></label>
        <p id="max-racers-problem" class="wide problem" role="alert"></p>
        <label class="wide"><span data-t="seed"></span><input id="seed" autocomplete="off" autocapitalize="none" aria-describedby="seed-problem"></label>
        <p id="seed-problem" class="wide problem" role="alert"></p>
        <label class="wide"><span data-t="pasteBoard"></span><textarea id="pasted" rows="3" spellcheck="false" aria-describedby="board-problem"></textarea></label>
        <p id="board-problem" class="wide problem" role="alert"></p>
      </div>
    </details>
    <p id="settings-problem" class="problem" role="alert"></p>
    <button type="button" id="unchoose" data-t="randomBoard"></button>
  </form>`;

const ROUNDS = [1, 3, 5, 10]; // one round is no match

/** @param {Client} client */
export function settingsView(client) {
  mount($("next-race"), MARKUP);
  const drawRounds = roundsView(client);
  /** @param {string} size */
  function resize(size) {
    prefer({ size });
    const { draft, room } = client;
    if (size === (draft.value("size") ?? room?.settings.size)) return;
    if (draft.value("board") || (room && fixedBoard(room.settings))) toast("boardDropped");
    editSetting(client, "size", size);
  }
  const chips = SIZES.map((value) =>
    make("button", { type: "button", value, onclick: () => resize(value) }, sizeText(value)),
  );
  $("sizes").append(...chips);
  const shuffles = SHUFFLES.map((value) =>
    make("button", { type: "button", value, onclick: () => editSetting(client, "shuffle", value) }),
  );
  $("shuffles").append(...shuffles);
  for (const id of ["columns", "rows"]) {
    $(id).onchange = () => resize(`${field("columns").value}x${field("rows").value}`);
  }
  for (const [name, [id]] of Object.entries(TYPED)) {
    $(id).oninput = () => {
      const rival = { seed: "board", board: "seed" }[name];
      if (rival && client.draft.value(rival)) toast(`replaced.${rival}`);
      editSetting(client, name, field(id).value, true);
    };
  }
  $("time-limit").onchange = () => editSetting(client, "time_limit_s", field("time-limit").value);
  $("countdown").onchange = () => editSetting(client, "countdown_s", field("countdown").value);
  $("finish-window").onchange = () =>
    editSetting(client, "finish_window_s", field("finish-window").value);
  $("corner").onchange = () =>
    editSetting(client, "blank", field("corner").checked ? "corner" : "anywhere");
  for (const name of SWITCHES)
    $(name).onchange = () => editSetting(client, name, field(name).checked ? "true" : "");
  $("unchoose").onclick = () => editSetting(client, "board", "");
  onSubmit($("settings"), () => {});
  $("more").firstElementChild?.addEventListener("click", () => reveal($("more")));

  let unfolded = false;
  /** @param {boolean} open */
  function unfold(open) {
    unfolded = open;
    redraw();
  }
  $("summary").onclick = () => unfold(!unfolded);
  $("action").onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    unfold(false);
    $("summary").focus();
  };
  $("settings").oninvalid = () => {
    if (!client.draft.refusals.size) return;
    unfold(true);
    $("more").setAttribute("open", "");
    requestAnimationFrame(() => {
      /** @type {HTMLElement?} */ (document.querySelector("[aria-invalid=true]"))?.focus();
      $("settings").querySelector(".problem:not(:empty)")?.scrollIntoView({ block: "nearest" });
    });
  };

  return (/** @type {string} */ screen) => {
    const { draft, room, hosting } = client;
    unfolded &&= hosting && screen === "room";
    $("next-race").hidden = !unfolded;
    $("summary").toggleAttribute("disabled", !hosting);
    $("summary").setAttribute("aria-expanded", String(unfolded));
    if (!room || !hosting || screen !== "room") return;
    const { settings } = room;
    const { refusals } = draft;
    /** @param {string} name */
    const shown = (name) => draft.value(name) ?? String(Reflect.get(settings, name) ?? "");

    for (const chip of chips)
      chip.setAttribute("aria-pressed", String(chip.value === shown("size")));
    for (const chip of shuffles) {
      write(chip, t(`shuffle.${chip.value}`));
      chip.disabled = fixedBoard(settings);
      chip.ariaPressed = String(!chip.disabled && chip.value === shown("shuffle"));
    }
    const [columns, rows] = shown("size").split("x");
    offer($("columns"), SIDES, columns, String);
    offer($("rows"), SIDES, rows, String);
    offer($("time-limit"), TIME_LIMITS, shown("time_limit_s"), duration);
    offer($("countdown"), COUNTDOWNS, shown("countdown_s"), duration);
    offer($("finish-window"), FINISH_WINDOWS, shown("finish_window_s"), (seconds) =>
      seconds ? duration(seconds) : t("noWindow"),
    );
    drawRounds();
    for (const name of SWITCHES) field(name).checked = shown(name) === "true";
    field("corner").disabled = fixedBoard(settings);
    field("corner").checked = shown("blank") === "corner" && !fixedBoard(settings);

    for (const [name, [id, line]] of Object.entries(TYPED)) {
      fill(field(id), shown(name));
      $(id).setAttribute("aria-invalid", String(refusals.has(name)));
      const refusal = refusals.get(name);
      const error = paragraph(explain(refusal), t(`goal.${refusal?.args?.other_goal}`));
      if (write($(line), error) && error) $(line).scrollIntoView({ block: "nearest" });
      refusals.delete(name);
    }
    // Another host chose these, and the server tells nobody what they are.
    field("seed").placeholder = settings.choice === "seed" ? t("chosenElsewhere") : "";
    field("pasted").placeholder =
      settings.choice === "board" ? t("chosenElsewhere") : "1 2 3/4 5 6/7 0 8";
    write($("settings-problem"), explain([...refusals.values()][0]));
    $("unchoose").hidden = !settings.choice;
  };
}

/** @param {Client} client */
function roundsView(client) {
  const chosen = () => Number(client.draft.value("rounds") ?? client.room?.match?.rounds) || 1;
  const chips = ROUNDS.map((count) => {
    const button = $("rounds").appendChild(make("button", { type: "button" }));
    function choose() {
      if (count !== chosen() || confirm.costly)
        editSetting(client, "rounds", count > 1 ? String(count) : "");
    }
    const confirm = new ConfirmButton(button, choose);
    return { count, button, confirm };
  });

  return () => {
    const match = client.room?.match;
    for (const { count, button, confirm } of chips) {
      // Naming the rounds begins the match anew.
      confirm.costly = Boolean(match?.played) && match?.played !== match?.rounds;
      confirm.draw("roundCount", { count });
      button.setAttribute("aria-pressed", String(count === chosen()));
    }
    write($("rounds-warning"), $("rounds").querySelector(".problem") ? t("restartsMatch") : "");
  };
}

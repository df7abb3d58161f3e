// "Your times": a dialog with every solve, and the files that hold them.

/** @import { Solve } from "../core/kept/solves.js" */

import { replayLink } from "../core/app/replay-link.js";
import { today } from "../core/kept/days.js";
import { allBests, allSolves, deleteSolve, spreadsheet } from "../core/kept/solves.js";
import { timesAreKept } from "../core/kept/storage.js";
import { redraw } from "../core/state.js";
import { $, closeOnTapOutside, field, make, mount, Rows, write } from "../core/ui/dom.js";
import { build, ConfirmButton, note, offer, reveal } from "../core/ui/widgets.js";
import { sizeText, stepsText, t, timeText } from "../words/words.js";
import { figures, plot, progressOn } from "./progress.js";
import { FileFault, LARGEST_BYTES, loadTimes, writeTimes } from "./times-file.js";

const FIRST_SHOWN = 5;

const MARKUP = `
  <dialog id="times" aria-labelledby="times-title">
    <div class="column">
      <div class="heading">
        <h2 id="times-title" data-t="yourTimes" tabindex="-1">…</h2>
        <select id="times-size" data-label="size"></select>
        <button type="button" id="close-times" class="primary" data-t="done" autofocus></button>
      </div>
      <div id="times-summary" class="column"></div>
      <ol id="solves"></ol>
      <button type="button" id="older" class="quiet small" data-t="olderSolves"></button>
      <p id="file-note"></p>
      <div class="actions">
        <button type="button" id="save-times" data-t="saveTimes"></button>
        <button type="button" id="load-times" data-t="loadTimes"></button>
      </div>
      <p id="loaded" class="note" role="status"></p>
      <button type="button" id="download-solves" class="quiet small" data-t="downloadSolves"></button>
      <input id="times-file" type="file" hidden>
    </div>
  </dialog>`;

/** @param {() => void} [changed] Called once a solve is deleted or a file is loaded. */
export function timesDialog(changed) {
  /** @type {ReturnType<typeof openDialog>?} It is made for each look, and thrown away after it. */
  let shown = null;

  function close() {
    shown?.dialog.remove();
    shown = null;
  }

  /** @param {string} size */
  function open(size) {
    close();
    shown = openDialog(size, changed);
    shown.dialog.onclose = close;
  }
  return { open, draw: () => shown?.draw(), close };
}

/**
 * @param {string} size
 * @param {() => void} [changed]
 */
function openDialog(size, changed) {
  const dialog = /** @type {HTMLDialogElement} */ (mount(document.body, MARKUP));
  const rows = new Rows($("solves"), () => solveRow(remove));
  let count = FIRST_SHOWN;
  let [solves, progress] = [allSolves(), progressOn(allSolves(), size)];
  /** @type {{ word: string, values?: Record<string, string | number>, failed?: boolean }} */
  let report = { word: "" };

  function refresh() {
    solves = allSolves();
    progress = progressOn(solves, size);
    changed?.();
    redraw();
  }

  /** @param {string} race */
  function remove(race) {
    deleteSolve(race);
    refresh();
    $("times-title").focus({ preventScroll: true });
  }

  closeOnTapOutside(dialog);
  $("solves").onclick = ({ target }) => {
    if (target instanceof HTMLAnchorElement) dialog.close();
  };
  $("close-times").onclick = () => dialog.close();
  $("times-size").onchange = () => {
    [size, count] = [field("times-size").value, FIRST_SHOWN];
    refresh();
  };
  $("older").onclick = () => {
    count *= 4;
    redraw();
  };
  $("download-solves").onclick = () => save("tilerace-solves.csv", spreadsheet(solves), "text/csv");
  $("save-times").onclick = () =>
    save(`tilerace-times-${today()}.json`, writeTimes(), "application/json");
  $("load-times").onclick = () => $("times-file").click();
  $("times-file").onchange = async () => {
    const input = field("times-file");
    const file = input.files?.[0];
    if (file) report = await load(file);
    input.value = ""; // so that the same file can be chosen again
    const all = allSolves();
    if (!all.some((solve) => solve.size === size)) size = all.at(-1)?.size ?? size;
    refresh();
    reveal($("loaded"));
  };

  function draw() {
    const sizes = [...Object.keys(allBests()), ...solves.map((solve) => solve.size)];
    const inOrder = [...new Set(sizes)].sort(new Intl.Collator("en", { numeric: true }).compare);
    offer($("times-size"), inOrder, size, sizeText);
    const onSize = solves.filter((solve) => solve.size === size).reverse();
    build($("times-summary"), [progress, !onSize.length], () => [
      figures(progress),
      ...plot(progress.latest),
      note(t(onSize.length ? "averagesNote" : "noSolves")),
    ]);
    rows.draw(onSize.slice(0, count).map((solve) => ({ ...solve, key: solve.race })));
    $("older").hidden = onSize.length <= count;
    $("download-solves").hidden = !solves.length;
    $("file-note").className = timesAreKept() ? "muted note" : "problem note";
    write($("file-note"), t(timesAreKept() ? "fileNote" : "saveTimesNow"));
    $("loaded").classList.toggle("problem", Boolean(report.failed));
    write($("loaded"), t(report.word, report.values));
  }

  draw();
  dialog.showModal();
  return { dialog, draw };
}

/** @param {(race: string) => void} remove */
function solveRow(remove) {
  const [time, detail] = [make("b"), make("span", { className: "muted" })];
  const control = make("button", { type: "button", className: "quiet small" });
  const deleting = new ConfirmButton(control, () => remove(control.value));
  return {
    element: make("li", {}, time, detail, control),
    /** @param {Solve & { key: string }} solve */
    draw({ race, at, time_ms, steps, shuffle, record, helped, unverified }) {
      const day = new Date(at).toLocaleDateString(t("languageTag"), {
        month: "short",
        day: "numeric",
      });
      const marks = [
        t(`shuffle.${shuffle}`),
        helped ? t("helped") : "",
        unverified ? t("unverified") : "",
      ];
      const parts = [stepsText(steps), day, ...marks].filter(Boolean);
      const text = timeText(time_ms ?? "dnf");
      build(time, [text, record], () => [
        record ? Object.assign(replayLink(record, text), { title: t("watchReplay") }) : text,
      ]);
      write(detail, parts.map((part) => part.replaceAll(" ", "\u00a0")).join(" · "));
      control.value = race;
      deleting.draw("deleteSolve");
    },
  };
}

/** @param {File} file Gives what to tell the racer. */
async function load(file) {
  try {
    if (file.size > LARGEST_BYTES) throw new FileFault("file.other");
    const values = loadTimes(await textOf(file));
    if (!timesAreKept()) return { word: "file.notKept", failed: true };
    return { word: values.solves || values.days ? "file.loaded" : "file.known", values };
  } catch (fault) {
    if (!(fault instanceof FileFault)) throw fault;
    return { word: fault.message, values: { where: fault.where }, failed: true };
  }
}

/** @type {(file: File) => Promise<string>} Unlike `file.text()`, this follows a byte order mark. */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new FileFault("file.unreadable"));
    reader.readAsText(file);
  });

/** @type {(name: string, text: string, type: string) => void} */
function save(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  make("a", { href, download: name }).click();
  // Safari reads the file only once the racer has agreed to save it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

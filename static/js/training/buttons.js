/** Train mode: its transport buttons and its scrubber. One of Play, Step, Solve and Choose λ drives the document at a time. */

import { find, on } from "../dom.js";
import { holdHeights } from "../editing/steady.js";
import { notify } from "../notices.js";
import { choose } from "./choosing.js";
import { panelsInSight } from "./in-sight.js";
import { play, step } from "./playing.js";
import { solve } from "./solving.js";
import { Timeline } from "./timeline.js";

/** @typedef {import("../state/workbench.js").Workbench} Workbench */

const DRIVERS = { play, step, solve, choose };
const SCRUBBING = Symbol("one step to undo");
const SAVE_EVERY_MS = 3000;
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** @param {Workbench} bench */
export function bindTraining(bench) {
  const { root } = bench;
  const button = (/** @type {string} */ name) => find(root, `[data-drive="${name}"]`, HTMLButtonElement);
  const timeline = new Timeline(bench);
  const inSight = panelsInSight(root);
  /** @type {{name: string, mode: string, control: AbortController} | null} */
  let driving = null;

  function show() {
    const { view, run } = bench.document;
    if (root.dataset.mode !== view.mode) root.dataset.mode = view.mode;
    const name = driving?.name ?? "";
    if (root.dataset.driving !== name) root.dataset.driving = name;
    label(button("play"), name === "play" ? "Pause" : "Play");
    label(button("solve"), name === "solve" ? "Stop" : "Solve");
    button("reset").ariaDisabled = run ? null : "true";
  }

  function stop() {
    driving?.control.abort();
    driving = null;
    show();
  }

  /** @param {keyof typeof DRIVERS} name */
  async function start(name) {
    const mine = { name, mode: bench.document.view.mode, control: new AbortController() };
    driving = mine;
    holdHeights(root.querySelectorAll(".results > .panel"), mine.control.signal);
    timeline.follow(bench.document);
    show();
    // Pausing leaves a run one step to undo; a solve, like a scrub, is a step of its own.
    const gesture = name === "solve" ? mine : timeline;
    let [frames, saved] = [0, -Infinity];
    const frame = () => {
      const quiet = performance.now() - saved < SAVE_EVERY_MS;
      if (!quiet) saved = performance.now();
      return { gesture, undoable: !frames++, quiet, panels: [...inSight] };
    };
    try {
      await DRIVERS[name](bench, {
        signal: mine.control.signal,
        frame,
        advanced: () => timeline.advance(bench.document),
      });
    } catch (error) {
      notify(/** @type {Error} */ (error));
    }
    if (driving === mine) stop();
    bench.refresh();
  }

  on(root, "click", "[data-drive]", HTMLButtonElement, ({ dataset }) => {
    const [name, was] = [/** @type {keyof typeof DRIVERS | "reset"} */ (dataset.drive), driving?.name];
    stop();
    if (name === "reset") bench.act({ type: "rewind" }).catch(notify);
    else if (name !== was || name === "step") start(name);
  });

  on(root, "focusin", "input[data-weight]", HTMLInputElement, () => driving?.name === "play" && stop());
  on(root, "pointerdown", "[data-scrub]", HTMLInputElement, stop);
  on(root, "input", "[data-scrub]", HTMLInputElement, ({ valueAsNumber }) => {
    stop();
    bench.update((doc) => timeline.seek(doc, valueAsNumber), { gesture: SCRUBBING });
  });
  on(root, "keydown", "[data-scrub]", HTMLInputElement, (_, event) => {
    const steps = ARROWS[event.key];
    if (!steps) return;
    event.preventDefault();
    stop();
    bench.update((doc) => timeline.seek(doc, doc.run?.position.epoch ?? 0, steps), { gesture: SCRUBBING });
  });

  bench.addEventListener("travel", stop);
  addEventListener("hashchange", stop);
  bench.addEventListener("change", () => {
    if (driving && bench.document.view.mode !== driving.mode) stop();
  });
  // Opening something else is no request to train it.
  root.addEventListener(
    "click",
    ({ target }) =>
      target instanceof Element &&
      target.closest(".presets button:not(.opens-menu), .logic button, [data-dialog]") &&
      stop(),
    { capture: true },
  );
  bench.addEventListener("patched", show);
  show();
}

/**
 * @param {HTMLButtonElement} button
 * @param {string} text
 */
function label(button, text) {
  if (button.textContent === text) return;
  button.textContent = text;
  button.dataset.shows = text.toLowerCase();
}

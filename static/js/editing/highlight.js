/** Pointing at a weight, a unit or an example lights it wherever it appears. */

const SUBJECT = "[data-weight], [data-edge], [data-unit], [data-about], [data-example], [data-penalised]";

/** @param {import("../state/workbench.js").Workbench} bench */
export function bindHighlight(bench) {
  const { root } = bench;
  let selector = "";

  function light() {
    for (const element of root.querySelectorAll(selector ? `.lit, ${selector}` : ".lit")) {
      element.classList.toggle("lit", Boolean(selector) && element.matches(selector));
    }
  }

  /** @param {EventTarget | null} target */
  function pointAt(target) {
    const subject = target instanceof Element ? target.closest(SUBJECT) : null;
    const next = subject ? appearancesOf(subject) : "";
    if (next === selector) return;
    selector = next;
    light();
  }

  root.addEventListener("pointerover", (event) => pointAt(event.target));
  root.addEventListener("focusin", (event) => pointAt(event.target));
  root.addEventListener("pointerleave", () => pointAt(null));
  root.addEventListener("focusout", () => pointAt(null));
  bench.addEventListener("patched", () => selector && light());
}

/** @param {Element} subject */
function appearancesOf(subject) {
  const read = (/** @type {string} */ name) => subject.getAttribute(`data-${name}`);
  const [weight, unit, example] = [read("weight") ?? read("edge"), read("unit") ?? read("about"), read("example")];
  const factor = !weight && read("factor");
  if (factor) return `[data-factor="${factor}"], [data-unit="${unit}"]`;
  if (weight) return `[data-weight="${weight}"], [data-edge="${weight}"]`;
  if (unit) return `[data-unit="${unit}"], [data-about="${unit}"]`;
  if (example) return `[data-example="${example}"]`;
  return '[data-weight]:not([data-weight$=",0"])';
}

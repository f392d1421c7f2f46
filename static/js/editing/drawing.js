/** Drawing on the input picture. The pad shows the strokes, and the network is fed them as ink.js fits them. */

import { data, find, followPointer, fractionsOf, on } from "../dom.js";
import { pictureOf } from "./ink.js";

// As a share of the pad. Points closer than this add work and no shape.
const SHORTEST_STEP = 0.01;

/** @param {import("../state/workbench.js").Workbench} bench */
export function bindDrawing(bench) {
  const { root } = bench;
  /** @type {import("./ink.js").Point[][]} */
  let strokes = [];
  /** @type {Record<string, number>} The input that they made. */
  let drawn = {};

  /** Once something else is fed, such as an example, the next stroke starts a new picture. */
  function showStrokes() {
    const { input } = bench.document.view;
    if (strokes.length && input !== drawn && JSON.stringify(input) !== JSON.stringify(drawn)) strokes = [];
    const path = strokes.map((points) => `M${points.join(" ")}h.001`).join("");
    root.querySelector("[data-drawing] path")?.setAttribute("d", path);
  }
  bench.addEventListener("patched", () => strokes.length && showStrokes());

  on(root, "click", "[data-erase]", HTMLElement, () => {
    const { side } = data(find(root, "[data-drawing]", SVGElement), "drawing");
    bench.set({ "view.input": { ...new Array(side * side).fill(0) } });
    showStrokes();
  });

  on(root, "pointerdown", "[data-drawing]", SVGElement, (pad, press) => {
    if (press.button) return;
    const { side, order, darkest, box } = data(pad, "drawing");
    /** @type {import("./ink.js").Point[]} */
    const points = [];

    /** @param {PointerEvent} event */
    function draw(event) {
      const [[x, y], [lastX, lastY]] = [fractionsOf(pad, event), points.at(-1) ?? [-1, -1]];
      if (Math.hypot(x - lastX, y - lastY) < SHORTEST_STEP) return;
      points.push([x, y]);
      if (!strokes.includes(points)) strokes.push(points);
      const shares = pictureOf(strokes, side, box);
      const inOrder =
        order === "rows" ? shares : shares.map((_, i) => shares[(i % side) * side + Math.floor(i / side)]);
      drawn = Object.fromEntries(inOrder.map((share = 0, i) => [i, Number((share * darkest).toPrecision(2))]));
      bench.set({ "view.input": drawn });
      showStrokes();
    }
    draw(press);
    followPointer(press, draw);
  });
}

/**
 * Play: ten rounds of training a second. A round's reply holds all of its frames, and Python computes the next round
 * while the browser shows them.
 */

/** @typedef {import("../state/workbench.js").Workbench} Workbench */
/**
 * @typedef {object} Drive
 * @property {AbortSignal} signal
 * @property {() => import("../state/workbench.js").ActionOptions} frame The options for the next change.
 * @property {() => void} advanced To be called after each change.
 */

// Six frames of a 60 Hz screen, less a little, so that a round does not wait for a seventh.
const ROUND_MS = 95;
const MOST_FRAMES = 10;
// A round that takes longer than this gets fewer frames, and the server is given as much again to serve others.
const SLOW_MS = 170;
const LONGEST_REST_MS = 1000;
const WEIGHT_IN_HAND = '.edge-editor, [role="spinbutton"]:active';

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
// A hidden tab has no frames, and still trains.
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), sleep(ROUND_MS)]);

/**
 * @param {Workbench} bench
 * @param {Drive} drive
 */
export async function play(bench, { signal, frame, advanced }) {
  const pressed = performance.now();
  let [owed, began] = [1, pressed - ROUND_MS];
  // A round asks for as many frames as the screen has just managed to show, if that many can come in time.
  let [screenFrames, framesInTime] = [0, MOST_FRAMES];
  requestAnimationFrame(function count() {
    screenFrames++;
    if (!signal.aborted) requestAnimationFrame(count);
  });
  for (; !signal.aborted; await nextFrame()) {
    const [now, { speed }] = [performance.now(), bench.document.view];
    // Training would overwrite the weight being typed or dragged, so it waits.
    if (now - began < ROUND_MS || bench.root.querySelector(WEIGHT_IN_HAND)) continue;
    const lasts = Math.min(now - began, SLOW_MS);
    const frames = Math.max(Math.min(screenFrames, framesInTime, MOST_FRAMES), 1);
    [owed, began, screenFrames] = [owed + (speed * lasts) / 1000, now, 0];
    if (owed < 1) continue;
    const epochs = Math.floor(owed);
    owed -= epochs;
    const action = { type: "descend", epochs, frames, played: (began - pressed) / 1000 };
    const { glimpses = [] } = await bench.act(action, { ...frame(), signal, lasts });
    if (signal.aborted) return;
    advanced();
    if (bench.document.run?.stopped) return;
    const took = performance.now() - began;
    framesInTime = Math.floor(((glimpses.length + 1) * SLOW_MS) / took);
    if (took > SLOW_MS) await sleep(Math.min(took - SLOW_MS, LONGEST_REST_MS));
  }
}

/**
 * To the end of one epoch, which on much data takes several slices.
 * @param {Workbench} bench
 * @param {Drive} drive
 */
export async function step(bench, { signal, frame, advanced }) {
  do {
    await bench.act({ type: "descend" }, frame());
    advanced();
  } while (!signal.aborted && bench.document.run?.position.row && !bench.document.run.stopped);
}

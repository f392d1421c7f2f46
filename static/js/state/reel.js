/** The frames of Play that wait to be shown. They come a round at a time, and go on the screen at an even pace. */

/** @typedef {Record<string, string>} Panels HTML by name. */

// As in app/figures/printing/parts.py.
const CUT = "<!--cut-->";
// With more than this waiting, the screen would lag behind the document.
const MOST_WAITING = 15;
// A frame that is almost due goes now, and not a whole frame of the screen later.
const EARLY_MS = 5;

export class Reel {
  /** @type {{panels: Panels, lasts: number}[]} */
  #frames = [];
  #nextAt = 0;
  #request = 0;

  /** @param {(panels: Panels) => void} show */
  constructor(show) {
    this.show = show;
  }

  /**
   * @param {import("../transport.js").Reply} round
   * @param {number} lasts How many milliseconds it should take to show.
   */
  add(round, lasts) {
    if (!this.#frames.length) this.#request = requestAnimationFrame(this.#advance);
    const frames = framesOf(round).map((panels, _, { length }) => ({ panels, lasts: lasts / length }));
    this.#frames = [...this.#frames, ...frames].slice(-MOST_WAITING);
  }

  clear() {
    cancelAnimationFrame(this.#request);
    [this.#frames, this.#nextAt] = [[], 0];
  }

  /** @param {number} now */
  #advance = (now) => {
    const frame = now >= this.#nextAt - EARLY_MS && this.#frames.shift();
    if (this.#frames.length) this.#request = requestAnimationFrame(this.#advance);
    if (!frame) return;
    this.#nextAt = now + frame.lasts;
    this.show(frame.panels);
  };
}

/**
 * A panel with moving pieces is in every frame, with the digits of the round's end. The other panels take turns, since
 * together they would make one frame late.
 * @param {import("../transport.js").Reply} round
 * @returns {Panels[]}
 */
export function framesOf({ panels, glimpses = [] }) {
  const all = Object.entries(panels).map(([name, html]) => ({ name, pieces: html.split(CUT) }));
  const moving = all.filter(({ pieces }) => pieces.length > 1);
  const still = all.filter(({ pieces }) => pieces.length === 1);
  return [...glimpses, {}].map((glimpse, frame, { length }) => {
    const due = [...moving, ...still.filter((_, turn) => (turn + 1) % length === frame)];
    return Object.fromEntries(due.map(({ name, pieces }) => [name, spliced(pieces, glimpse[name])]));
  });
}

/**
 * @param {string[]} pieces A panel's HTML, in which every second piece moves.
 * @param {string[]} [earlier] What the moving pieces were a little before.
 */
function spliced(pieces, earlier = []) {
  return pieces.map((piece, index) => (index % 2 ? (earlier[(index - 1) / 2] ?? piece) : piece)).join("");
}

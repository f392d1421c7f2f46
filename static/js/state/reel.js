/** The frames of Play that wait to be shown. They come a round at a time, and go on the screen at an even pace. */

/** @typedef {Record<string, string>} Panels HTML by name. */

// As in app/figures/printing/parts.py.
const CUT = "<!--cut-->";
// With more than this waiting, the screen would lag behind the document.
const MOST_WAITING = 10;
// A frame that is almost due goes now, and not a whole frame of the screen later.
const EARLY_MS = 5;

export class Reel {
  /** @type {{panels: Panels, lasts: number}[]} */
  #frames = [];
  #nextAt = 0;

  get isEmpty() {
    return !this.#frames.length;
  }

  /**
   * @param {import("../transport.js").Reply} round
   * @param {number} lasts How many milliseconds it should take to show.
   */
  add({ panels, glimpses = [] }, lasts) {
    const frames = [...glimpses, {}].map(() => ({ panels: /** @type {Panels} */ ({}), lasts: lasts / (glimpses.length + 1) }));
    let turn = 0;
    for (const [name, html] of Object.entries(panels)) {
      const pieces = html.split(CUT);
      if (pieces.length > 1) {
        for (const [index, frame] of frames.entries()) frame.panels[name] = spliced(pieces, glimpses[index]?.[name]);
      } else {
        // All at once, the panels of digits would make one frame late. So they take turns.
        const frame = frames[++turn % frames.length];
        if (frame) frame.panels[name] = html;
      }
    }
    this.#frames.push(...frames);
  }

  /**
   * What to show in this frame of the screen, if anything is due.
   * @param {number} now
   */
  takeDue(now) {
    if (now < this.#nextAt - EARLY_MS) return null;
    this.#nextAt = now + (this.#frames[0]?.lasts ?? 0);
    return this.#take(Math.max(this.#frames.length - MOST_WAITING, 1));
  }

  takeAll() {
    this.#nextAt = 0;
    return this.#take(this.#frames.length);
  }

  /**
   * @param {number} count
   * @returns {Panels} The newest of each panel in that many frames.
   */
  #take(count) {
    return Object.assign({}, ...this.#frames.splice(0, count).map(({ panels }) => panels));
  }
}

/**
 * @param {string[]} pieces A panel's HTML, in which every second piece moves.
 * @param {string[]} [moving] What those pieces were a little earlier.
 */
function spliced(pieces, moving = []) {
  return pieces.map((piece, index) => (index % 2 ? (moving[(index - 1) / 2] ?? piece) : piece)).join("");
}

/** A workbench's panels on the page, and whether they are up to date. */

import { parseNumber } from "../editing/numbers.js";
import { patch } from "../editing/patch.js";
import { showOffline } from "../notices.js";
import { valueAt } from "./document.js";
import { setLocked } from "./lock.js";

const NOTICEABLE_MS = 600;
const OVERDUE_MS = 5000;

export class Screen {
  /** Whether controls may hold values that were refused. */
  #doubtful = false;
  /** A selector for the controls that take no input. */
  #locked = "";
  /** @type {number[]} */
  #timers = [];

  /**
   * @param {HTMLElement} root
   * @param {() => void} patched
   */
  constructor(root, patched) {
    this.root = root;
    this.patched = patched;
  }

  get panelNames() {
    return this.#panels().map((panel) => panel.getAttribute("data-panel") ?? "");
  }

  /**
   * @param {Record<string, string>} panels HTML by name.
   * @param {boolean} stale Whether values have been set since they were asked for.
   */
  paint(panels, stale) {
    const locked = this.#locked;
    this.lock("");
    for (const panel of this.#panels()) {
      const html = panels[panel.getAttribute("data-panel") ?? ""];
      if (html !== undefined) patch(panel, html, { stale, thorough: this.#doubtful });
    }
    this.lock(locked);
    this.#doubtful &&= stale;
    this.patched();
  }

  /** @param {string} selector What to lock. Everything else is unlocked. */
  lock(selector) {
    if (selector === this.#locked) return;
    this.#locked = selector;
    this.root.toggleAttribute("data-locked", Boolean(selector));
    for (const control of this.root.querySelectorAll(".locked")) setLocked(control, false);
    if (selector) for (const control of this.root.querySelectorAll(selector)) setLocked(control, true);
  }

  /** Have the next painting put every control right. */
  doubt() {
    this.#doubtful = true;
  }

  /** What was typed is no longer in the document, and fades with the rest. */
  disown() {
    for (const element of this.root.querySelectorAll(".pending")) element.classList.remove("pending");
    this.doubt();
  }

  /** @param {import("./document.js").Doc} doc What an action gave. It may have overwritten what was typed before it. */
  disownOverwritten(doc) {
    for (const field of this.root.querySelectorAll("input.pending[data-path]")) {
      if (!(field instanceof HTMLInputElement) || field.type !== "text" || field.ariaInvalid) continue;
      const held = valueAt(doc, field.dataset.path ?? "");
      if (held === undefined || held === parseNumber(field.value)) continue;
      field.classList.remove("pending");
      this.doubt();
    }
  }

  /** The numbers on show belong to an older document. They fade unless an answer comes soon. */
  wait() {
    if (this.#timers.length) return;
    this.#timers = [setTimeout(() => this.#fade(true), NOTICEABLE_MS), setTimeout(() => this.unanswered(), OVERDUE_MS)];
  }

  unanswered() {
    this.#fade(true);
    showOffline(true);
  }

  answered() {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
    this.#fade(false);
    showOffline(false);
  }

  /** @param {boolean} faded */
  #fade(faded) {
    this.root.toggleAttribute("data-stale", faded);
  }

  #panels() {
    return [...this.root.querySelectorAll("[data-panel]")];
  }
}

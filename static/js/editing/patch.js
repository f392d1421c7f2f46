/** Puts the server's HTML into the page without disturbing what the user is doing. */

import morphdom from "../../vendor/morphdom/morphdom-esm.js";
import { isSameNumber } from "./numbers.js";
import { setValues } from "./values.js";

/** @type {WeakMap<Element, {html: string, pieces: string[]}>} */
const shown = new WeakMap();
/** @type {WeakSet<Element>} Fields whose text, such as a name or a shape, is still being typed. */
export const drafts = new WeakSet();

/**
 * @param {Element} panel
 * @param {string} html
 * @param {{stale: boolean, thorough: boolean}} options `stale`: a newer edit is on its way. `thorough`: controls may
 *   hold values that the server refused.
 */
export function patch(panel, html, { stale, thorough }) {
  const before = thorough ? undefined : shown.get(panel);
  const pending = panel.getElementsByClassName("pending");
  if (before?.html === html && !pending.length) return;
  const pieces = html.split("<");
  shown.set(panel, { html, pieces });
  // What the user has a hand in differs from the HTML that it came from.
  const isInHand = (stale && pending.length) || html.includes(" data-keep");
  if (before && !isInHand && setValues(panel, before.pieces, pieces) && [...pending].every(holdsItsValue)) {
    for (const field of [...pending]) field.classList.remove("pending");
    return;
  }
  if (stale) shown.delete(panel);

  const focused = panel.querySelector("input:focus");
  const typed = focused instanceof HTMLInputElement && focused.value;
  const template = document.createElement("template");
  template.innerHTML = `<div>${html}</div>`;
  morphdom(panel, /** @type {Element} */ (template.content.firstChild), {
    childrenOnly: true,
    getNodeKey: (node) => (node instanceof Element && (node.getAttribute("data-part") ?? node.id)) || undefined,
    onBeforeElUpdated(from, to) {
      if (stale && from.classList.contains("pending")) return false;
      if (from.hasAttribute("data-keep") && to.id === from.id) return false;
      if (from instanceof HTMLDetailsElement) to.toggleAttribute("open", from.open);
      if (from === document.activeElement && from instanceof HTMLInputElement) keepTyping(from, to, stale);
      return thorough || !from.isEqualNode(to);
    },
  });
  // The next key replaces a number that has changed under the caret, and is not added to its end.
  if (focused instanceof HTMLInputElement && focused.matches(":focus") && focused.value !== typed) focused.select();
}

/** @param {Element} control */
function holdsItsValue(control) {
  return control instanceof HTMLInputElement && isSameNumber(control.value, control.defaultValue);
}

/**
 * The focused field keeps its text and caret, unless something else (undo, a paste) changed its value.
 * @param {HTMLInputElement} field
 * @param {Element} fresh
 * @param {boolean} stale
 */
function keepTyping(field, fresh, stale) {
  if (!(fresh instanceof HTMLInputElement) || fresh.dataset.path !== field.dataset.path) return;
  // A number with a newer edit is marked as pending, and never comes here.
  const isNewer = stale && !field.dataset.path;
  if (isNewer || field.ariaInvalid || drafts.has(field) || isSameNumber(field.value, fresh.value)) {
    fresh.value = field.value;
    fresh.ariaInvalid = field.ariaInvalid;
    if (field.ariaInvalid) fresh.title = field.title;
  }
}

/** @param {Element} control It goes back to what its panel's HTML says. */
export function restore(control) {
  if (control instanceof HTMLSelectElement) {
    for (const option of control.options) option.selected = option.defaultSelected;
  } else if (control instanceof HTMLInputElement) {
    control.checked = control.defaultChecked;
    if (control.type !== "checkbox" && control.value !== control.defaultValue) control.value = control.defaultValue;
  }
}

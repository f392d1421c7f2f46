/**
 * Most edits, and every frame of training, change a panel's numbers and leave its shape alone. Setting just those is
 * several times as fast as parsing the new HTML and comparing two trees.
 */

import { isSameNumber } from "./numbers.js";

const ATTRIBUTE = /\s([^\s=/]+)(?:="([^"]*)"|='([^']*)')?/g;
// These hold state of their own, which an attribute does not set.
const STATEFUL = ["details", "option", "select", "textarea"];

/**
 * Turn a panel that shows the HTML `before` into one that shows `after`. Both are split at each "<".
 * @param {Element} panel
 * @param {string[]} before
 * @param {string[]} after
 * @returns {boolean} False if the shapes differ. The panel may then be partly changed.
 */
export function setValues(panel, before, after) {
  if (before.length !== after.length || before[0] !== after[0]) return false;
  // The HTML and the page list their elements and texts in the same order.
  const nodes = document.createTreeWalker(panel);
  if (after[0]) nodes.nextNode();
  for (let index = 1; index < after.length; index++) {
    const [old = "", fresh = ""] = [before[index], after[index]];
    const element = old[0] === "/" ? null : nodes.nextNode();
    const text = old.endsWith(">") ? null : nodes.nextNode();
    if (old === fresh) continue;
    const [[oldTag, oldText], [freshTag, freshText]] = [halves(old), halves(fresh)];
    if (oldTag !== freshTag && !(element instanceof Element && setAttributes(element, oldTag, freshTag))) return false;
    if (oldText === freshText) continue;
    if (!(text instanceof Text) || !freshText || freshText.includes("&")) return false;
    text.data = freshText;
  }
  return !nodes.nextNode();
}

/**
 * @param {string} piece
 * @returns {[string, string]} A tag, and the text that follows it.
 */
function halves(piece) {
  const end = piece.indexOf(">");
  return [piece.slice(0, end), piece.slice(end + 1)];
}

/**
 * @param {Element} element
 * @param {string} oldTag
 * @param {string} freshTag
 */
function setAttributes(element, oldTag, freshTag) {
  const name = element.localName;
  if (freshTag.split(/[\s/]/, 1)[0] !== name || STATEFUL.includes(name) || freshTag.includes("&")) return false;
  const [old, fresh] = [attributesOf(oldTag), attributesOf(freshTag)];
  if (old.get("id") !== fresh.get("id")) return false;
  const field = element instanceof HTMLInputElement ? element : null;
  const isTyped = field === document.activeElement;
  if (field && old.has("checked") !== fresh.has("checked")) return false;
  if (field && isTyped && !isSameNumber(field.value, fresh.get("value") ?? "")) return false;
  for (const key of old.keys()) if (!fresh.has(key)) element.removeAttribute(key);
  for (const [key, value] of fresh) if (old.get(key) !== value) element.setAttribute(key, value);
  if (field && !isTyped && field.value !== field.defaultValue) field.value = field.defaultValue;
  return true;
}

/** @param {string} tag */
function attributesOf(tag) {
  /** @type {Map<string, string>} */
  const attributes = new Map();
  for (const [, key = "", double, single] of tag.matchAll(ATTRIBUTE)) attributes.set(key, double ?? single ?? "");
  return attributes;
}

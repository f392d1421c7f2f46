/** Numbers as people type them. */

const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

/**
 * "−20", "1e-3", "0,5" and "1/2" are numbers; "-", "1e", "1/0" and "1e999" are not.
 * @param {string} text
 * @returns {number | null}
 */
export function parseNumber(text) {
  // Only full-width characters are made plain: 2² must not become 22.
  const plain = text.replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).replace(/[−–‐]/g, "-");
  const parts = plain.split("/").map((part) => part.trim());
  if (parts.length > 2 || !parts.every((part) => DECIMAL.test(part))) return null;
  const value = parts.map((part) => Number(part.replace(",", "."))).reduce((above, below) => above / below);
  return Number.isFinite(value) ? value + 0 : null;
}

/** @param {number} value */
export function formatNumber(value) {
  return String(value).replaceAll("-", "−");
}

/**
 * `value + change` without binary noise: 0.2 + 0.1 is 0.3.
 * @param {number} value
 * @param {number} change
 */
export function nudge(value, change) {
  return Number((value + change).toFixed(12));
}

/**
 * A step that suits a number's size, made larger by Shift and smaller by Alt.
 * @param {number} value
 * @param {{shiftKey: boolean, altKey: boolean}} keys
 * @param {number} [step]
 */
export function stepFor(value, { shiftKey, altKey }, step = Math.abs(value) >= 5 ? 1 : 0.1) {
  return step * (shiftKey ? 10 : altKey ? 0.1 : 1);
}

/**
 * Whether two texts, such as 0.50 and 1/2, are one number.
 * @param {string} one
 * @param {string} other
 */
export function isSameNumber(one, other) {
  const value = parseNumber(one);
  return value !== null && value === parseNumber(other);
}

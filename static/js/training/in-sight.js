/** Training draws only the panels that it changes, and of those only the ones on the screen. */

const UNMOVED_BY_TRAINING = ["presets", "modes", "settings", "data"];

/**
 * @param {HTMLElement} root
 * @returns {Set<string>} Their names, kept up to date.
 */
export function panelsInSight(root) {
  /** @type {Set<string>} */
  const names = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const name = target.getAttribute("data-panel") ?? "";
      if (isIntersecting && !UNMOVED_BY_TRAINING.includes(name)) names.add(name);
      else names.delete(name);
    }
  });
  for (const panel of root.querySelectorAll("[data-panel]")) observer.observe(panel);
  return names;
}

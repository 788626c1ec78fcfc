/** An author's colours were chosen for white paper. In the dark theme each keeps its hue. */

/** Text is always light there and grounds are always dark, so that any pair can be read. */
const LIGHTNESS = {
  color: "max(l, 0.95 - l * 0.3, 0.8) min(c, 0.12)",
  "background-color": "min(l, 0.24 + c, 0.36) min(c, 0.08)",
};
const ATTRIBUTES = { color: "color", "background-color": "bgcolor" };
const NO_COLOUR = /^(inherit|initial|unset|revert|transparent|currentcolor)$/i;

/** @param {HTMLElement} element */
export function adaptColours(element) {
  for (const property of /** @type {const} */ (["color", "background-color"])) {
    const colour =
      element.style.getPropertyValue(property) || element.getAttribute(ATTRIBUTES[property]);
    if (!colour || NO_COLOUR.test(colour) || !/^[\w\s#(),./%-]+$/.test(colour)) continue;
    const dark = `oklch(from ${colour} ${LIGHTNESS[property]} h)`;
    element.style.setProperty(property, `light-dark(${colour}, ${dark})`);
  }
}

/** Errors and warnings, with links to the lines that they are about. */

import { button, h } from "../dom.js";
import { allowScrolling } from "./long-text.js";

/** @import { Diagnostic, Place, Traceback } from "../kernel/protocol.js" */
/** @typedef {{reveal: (place: Place) => void}} Context */

const SEVERITIES = { error: "Error", warning: "Warning", info: "Note" };

/**
 * @param {Place | null | undefined} place
 * @param {Context} context
 */
export function placeLink(place, { reveal }) {
  return (
    place && button(`${place.cell}, line ${place.line}`, () => reveal(place), "link-button place")
  );
}

/**
 * @param {Pick<Diagnostic, "severity" | "message"> & {place?: Place | null}} diagnostic
 * @param {Context} context
 */
export function renderMessage({ severity, message, place }, context) {
  const level = Object.hasOwn(SEVERITIES, severity) ? severity : "error";
  return h(
    "div",
    { class: `message ${level}` },
    h("strong", {}, SEVERITIES[level]),
    place && [" in ", placeLink(place, context)],
    ": ",
    String(message),
    "\n",
  );
}

/** @param {Traceback} traceback @param {Context} context */
export function renderTraceback({ message, text, place }, context) {
  const element = renderMessage({ severity: "error", message, place }, context);
  const frames = h("pre", { class: "text" }, String(text));
  allowScrolling(frames);
  if (text) element.append(frames);
  return element;
}

/** Icons, from Lucide. */

import { createElement } from "lucide";
import { h } from "../dom.js";

/** @import { IconNode } from "lucide" */

/** @param {IconNode} shape */
export const icon = (shape) => createElement(shape, { class: "icon", "aria-hidden": "true" });

/**
 * @param {IconNode} shape
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(shape, label, onclick, className = "") {
  const attributes = {
    type: "button",
    class: `icon-button ${className}`,
    "aria-label": label,
    title: label,
    onclick,
  };
  return h("button", attributes, icon(shape));
}

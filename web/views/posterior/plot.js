/** The frame that a posterior's small pictures share. */

import * as Plot from "@observablehq/plot";
import { rounded } from "../../format.js";

export const INK = "var(--accent)";

/** @param {number} number */
export const tickFormat = (number) => rounded(number, 6);

/** An axis of numbers with as many ticks as there is room for. @param {number} room In pixels. */
export const numbers = (room) => ({ ticks: Math.max(2, room / 75), tickFormat, label: null });

/** @param {string} ariaLabel @param {Plot.PlotOptions} options */
export function plot(ariaLabel, options) {
  const picture = Plot.plot({
    style: { fontSize: "11px", fontFamily: "inherit", background: "none", overflow: "visible" },
    ariaLabel,
    marginTop: 6,
    marginBottom: 24,
    marginLeft: 12,
    marginRight: 12,
    ...options,
  });
  picture.querySelector("style")?.remove(); // it would count as text of the output
  picture.role = "img";
  for (const mark of picture.querySelectorAll("[aria-label]")) mark.removeAttribute("aria-label");
  return picture;
}

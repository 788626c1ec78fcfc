/** What a notebook is called. */

import { markdownToHtml } from "../render/markdown.js";
import { isProse } from "./content.js";

/** @typedef {Pick<import("./content.js").Content, "title" | "cells">} Titled */

export const UNTITLED = "Untitled notebook";

const CHARACTERS_READ = 2000;
const LONGEST_HEADING = 120;

/** The title is asked for at each keystroke, and its cell seldom changes. */
let last = { source: "", heading: "" };

/** The title that the user gave, or else the first heading. @param {Titled} content */
export function titleOf({ title, cells }) {
  if (title) return title;
  const cell = cells.find(isProse);
  const text = cell?.text.slice(0, CHARACTERS_READ) ?? "";
  const source = `${cell?.kind} ${text}`;
  if (source !== last.source)
    last = { source, heading: headingOf(cell?.kind === "html" ? text : markdownToHtml(text)) };
  return last.heading || UNTITLED;
}

/** The parser's document is inert: it runs and loads nothing. @param {string} markup */
function headingOf(markup) {
  const page = new DOMParser().parseFromString(markup, "text/html");
  const text = page.querySelector("h1, h2, h3, h4, h5, h6")?.textContent ?? "";
  const plain = text.replace(/\\\((.*?)\\\)/g, "$1").replace(/\s+/g, " ");
  return plain.trim().slice(0, LONGEST_HEADING);
}

/** @param {Titled} content @returns {string} With no extension. */
export function filenameOf(content) {
  const words = titleOf(content)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ["notebook"];
  return words.join("_").slice(0, 60);
}

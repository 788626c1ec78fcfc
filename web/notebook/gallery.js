/** The notebooks in `examples/`. They are small, so they all come with the page. */

import { titleOf } from "./content.js";
import { readSwinb } from "./swinb.js";

export const WELCOME = "welcome";

/** A path for a newcomer. Notebooks that are not named here come after it. */
const READING_ORDER = [WELCOME, "tour", "bayesian_network", "causal_effects", "decisions"];

/** @type {Record<string, string>} */
const files = import.meta.glob("../../examples/*.swinb", {
  query: "?raw",
  import: "default",
  eager: true,
});

const texts = new Map(
  Object.entries(files).map(([path, text]) => [path.replace(/^.*\/|\.swinb$/g, ""), text]),
);

/** @param {string} name */
export const isExample = (name) => texts.has(name);

/** @param {string} name */
export function readExample(name) {
  const text = texts.get(name);
  if (!text) throw new Error(`The gallery has no notebook named “${name}”.`);
  return readSwinb(text);
}

/** Each notebook's title, and as its description the first sentence after the heading. */
export function listExamples() {
  const names = new Set([...READING_ORDER.filter((name) => texts.has(name)), ...texts.keys()]);
  return [...names].map((name) => {
    const content = readExample(name);
    const sentence = content.cells[0].text.match(/^[^#\n].*?[.?](?=\s|$)/m)?.[0] ?? "";
    return { name, title: titleOf(content), description: sentence.replaceAll("`", "") };
  });
}

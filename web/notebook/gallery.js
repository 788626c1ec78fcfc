/** The notebooks in `examples/`. They are small, so they all come with the page. */

import { readSwinb } from "./swinb.js";
import { titleOf } from "./title.js";

export const WELCOME = "welcome";

/** The values of a notebook's `data-aim`, in the order of the gallery. */
const AIMS = {
  start: "Get started",
  probability: "Ask how likely, and why",
  sample: "Simulate",
  fit: "Fit a model to data",
  learn: "Learn probabilities and rules",
  decide: "Decide",
  data: "Use tables and Python",
  prolog: "Program in Prolog",
  "": "More",
};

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

/** A notebook's title, and as its description the first sentence after the heading. @param {string} name */
function describe(name) {
  const content = readExample(name);
  const { "data-aim": aim = "", "data-order": order } = content.attributes;
  const sentence = content.cells[0].text.match(/^[^#\n].*?[.?](?=\s|$)/m)?.[0] ?? "";
  return {
    name,
    title: titleOf(content),
    description: sentence.replaceAll("`", ""),
    aim: Object.hasOwn(AIMS, aim) ? aim : "",
    order: Number(order) || Number.MAX_SAFE_INTEGER,
  };
}

/** The notebooks, grouped by what one wants to do. */
export function listExamples() {
  const all = [...texts.keys()].map(describe).sort((a, b) => a.order - b.order);
  return Object.entries(AIMS)
    .map(([aim, heading]) => ({ heading, examples: all.filter((each) => each.aim === aim) }))
    .filter(({ examples }) => examples.length);
}

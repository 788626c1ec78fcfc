/** Why? How an answer comes about, and what moves it. */

import { placeLink } from "../cells/messages.js";
import { h } from "../dom.js";
import { plural, rounded } from "../format.js";

/** @import { ViewContext } from "../cells/views.js" */
/** @import { Place } from "../kernel/protocol.js" */

/** @typedef {{text: string, probability: number | null, place: Place | null}} Choice */
/** @typedef {{probability: number, choices: Choice[], omitted?: number}} Proof */

/**
 * The parts from `prior` on are there only with evidence.
 * @typedef {object} Explanation
 * @property {string} query
 * @property {number} value The query's probability.
 * @property {Proof[]} explanations The likeliest first.
 * @property {(Choice & {derivative: number})[]} sensitivities The largest first.
 * @property {number} [prior] The query's probability before the evidence.
 * @property {{text: string, without: number}[]} [observations] With the answer if it is left out.
 * @property {(Proof & {holds: boolean})[]} [stories] Of the evidence, with the query true or false.
 */

/** @param {Explanation} item @param {ViewContext} context */
export default function show(item, context) {
  const { query, value, prior, observations = [], stories = [], sensitivities } = item;
  const asked = () => h("code", {}, String(query));

  /** @param {Choice} choice */
  const clause = ({ text, probability, place }) => {
    const chance =
      probability !== null && h("span", { class: "quiet" }, ` (${rounded(probability)})`);
    const words = h("span", {}, h("code", {}, String(text)), chance);
    return h("div", { class: "choice" }, words, " ", placeLink(place, context), "\n");
  };

  /** @param {Proof[]} proofs */
  const ways = (proofs) =>
    proofs.map(({ probability, choices, omitted }) =>
      ranked(rounded(probability), probability, [
        ...(choices.length ? choices.map(clause) : ["No random choice is needed."]),
        omitted ? h("div", { class: "quiet" }, `and ${plural(omitted, "likelier choice")}\n`) : "",
      ]),
    );

  const moves = observations.map(({ text, without }) =>
    ranked(signed(value - without), value - without, [
      h("code", {}, String(text)),
      h("span", { class: "quiet" }, ` Without it the answer would be ${rounded(without)}.\n`),
    ]),
  );
  const steepest = Math.max(...sensitivities.map(({ derivative }) => Math.abs(derivative)));
  const slopes = sensitivities.map((choice) =>
    ranked(signed(choice.derivative), choice.derivative / steepest, [clause(choice)]),
  );
  const [supporting, rival] = [true, false].map((side) => stories.filter((s) => s.holds === side));
  const chains =
    "Causes come first. The figure is the probability, given the evidence, that all of this" +
    " happens; each step's own probability is in brackets.";
  return h(
    "div",
    { class: "explanation" },
    prior !== undefined &&
      h("p", {}, "The evidence takes ", asked(), ` from ${rounded(prior)} to ${rounded(value)}.\n`),
    section(
      ["What each observation does"],
      "The figure is how much higher the answer is with it than with only the others.",
      moves,
    ),
    supporting.length
      ? section(["How the evidence comes about with ", asked()], chains, ways(supporting))
      : section(
          ["The likeliest ways for ", asked(), " to hold"],
          "The figure is the probability that all of a way's steps happen; each one's own is in" +
            " brackets. The ways can overlap, so they need not add up to the answer.",
          ways(item.explanations),
        ),
    !value && h("p", { class: "quiet" }, "The query holds in no world.\n"),
    section(["How it comes about without ", asked()], supporting.length ? "" : chains, ways(rival)),
    section(
      ["The probabilities that matter most"],
      "The figure is a slope: at +2, a small rise in the clause's probability raises the answer" +
        " twice as much.",
      slopes,
    ),
  );
}

/** @param {number} number */
const signed = (number) => `${number > 0 ? "+" : ""}${rounded(number)}`;

/** @param {(Node | string)[]} title @param {string} key What the figures are. @param {Node[]} rows */
function section(title, key, rows) {
  if (!rows.length) return [];
  return [
    h("div", { class: "heading" }, title, "\n"),
    key && h("div", { class: "quiet" }, key, "\n"),
    h("ol", {}, rows),
  ];
}

/** @param {string} number @param {number} share From -1 to 1. @param {(Node | string)[]} content */
function ranked(number, share, content) {
  const bar = h("span", { class: share < 0 ? "meter negative" : "meter" });
  bar.style.setProperty("--share", `${Math.abs(share || 0) * 100}%`);
  return h("li", {}, h("span", { class: "figure" }, number, " ", bar), h("div", {}, content));
}

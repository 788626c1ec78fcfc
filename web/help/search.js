/** Searching the reference and the manual. */

/** @import { PredicateHelp } from "../kernel/protocol.js" */

/** @typedef {{page: string, title: string, heading: string, anchor: string, text: string}} Section */

/** Hornbook's own subjects come before general Prolog. */
const OWN_TOPIC = /sampl|inference|posterior|learn|model|pita|exploring|distributions/;

/** The pages for those who work on Hornbook come after those on using it. */
const INSIDE = ["performance", "architecture", "solver", "compiler"];

/** What someone who searches a subject most likely wants, best first. */
const EVERYDAY = [
  "prob",
  "posterior",
  "mc_sample",
  "mc_mh_sample",
  "mc_gibbs_sample",
  "mc_lw_sample",
  "mc_expectation",
  "mc_sample_arg",
  "learn",
  "sweep",
  "histogram",
];

/** Words of the field that the manual spells out. An entry has `keywords` instead. @type {Record<string, RegExp>} */
const SYNONYMS = {
  mcmc: /mcmc|metropolis|gibbs|hamiltonian|markov chain monte/,
  smc: /\bsmc|particle|sequential monte/,
};

/** @param {string} word @returns {(text: string) => boolean} Whether a word in the text starts like it. */
function matcher(word) {
  const stem = /^[a-z]{6,}$/.test(word) ? word.replace(/(ing|ers?|es|s|e)$/, "") : word;
  if (!/^[a-z]/.test(stem)) return (text) => text.includes(stem);
  const pattern = new RegExp(`(?<![a-z])${stem.replace(/\W/g, "\\$&")}`);
  return (text) => pattern.test(text);
}

/** @param {string} query */
const wordsOf = (query) => query.toLowerCase().match(/\S+/g) ?? [];

/** @param {string} query @returns {((text: string) => boolean)[]} One for each word, on lower case. */
const matchers = (query) =>
  wordsOf(query).map((word) =>
    Object.hasOwn(SYNONYMS, word) ? (text) => SYNONYMS[word].test(text) : matcher(word),
  );

/**
 * @template T
 * @param {T[]} things
 * @param {(thing: T) => number} score 0 leaves it out.
 */
const ranked = (things, score) =>
  things
    .map((thing) => ({ thing, score: score(thing) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ thing }) => thing);

/**
 * Each word counts by where it is found: in the name, the keywords, the topic or the text.
 * @param {(PredicateHelp & {keywords?: string})[]} entries
 * @param {string} query
 */
export function searchReference(entries, query) {
  const words = wordsOf(query).map(matcher);
  const wanted = query.trim().toLowerCase();
  const best = ranked(entries, ({ name, arity, doc, topic, kind, keywords = "" }) => {
    const indicator = `${name}/${arity}`.toLowerCase();
    /** @type {[string, number][]} */
    const fields = [
      [indicator, 6],
      [keywords, 5],
      [kind === "option" || kind === "field" ? kind : `${topic} ${kind ?? ""}`.toLowerCase(), 3],
      [doc.toLowerCase(), 1],
    ];
    const weights = words.map((matches) => fields.find(([text]) => matches(text))?.[1] ?? 0);
    if (weights.includes(0)) return 0;
    const found = weights.reduce((sum, weight) => sum + weight, 0) / (weights.length || 1);
    const exact = indicator === wanted ? 20 : name.toLowerCase() === wanted ? 4 : 0;
    const own = kind !== "option" && (keywords || OWN_TOPIC.test(topic)) ? 2 : 0;
    const usual = !kind && EVERYDAY.includes(name) ? 3 - EVERYDAY.indexOf(name) / 10 : 0;
    return 1 + found + exact + own + usual + 1 / (10 + name.length + arity);
  });
  // Unless it was asked for, one name's further arities would crowd the other names out.
  const seen = new Set();
  const further = new Set(
    best.filter(({ name, kind }) => {
      const isFurther = seen.has(`${kind} ${name}`) && name.toLowerCase() !== wanted;
      seen.add(`${kind} ${name}`);
      return isFurther;
    }),
  );
  return [...best.filter((entry) => !further.has(entry)), ...further];
}

/** @param {Section[]} sections @param {string} query */
export function searchSections(sections, query) {
  const words = matchers(query);
  return ranked(sections, ({ page, title, heading, text }) => {
    const [top, lines] = [heading.toLowerCase(), text.toLowerCase().split("\n")];
    const all = `${title.toLowerCase()} ${top} ${lines.join(" ")}`;
    if (!words.every((matches) => matches(all))) return 0;
    const mentions = lines.filter((line) => words.some((matches) => matches(line))).length;
    const score = 1 + 5 * words.filter((matches) => matches(top)).length + Math.log1p(mentions);
    return INSIDE.includes(page) ? score / 100 : score;
  });
}

/** The line of a section that has most of the words. @param {Section} section @param {string} query */
export function excerpt({ text }, query) {
  const words = matchers(query);
  const lines = text.split("\n").filter((line) => line.trim());
  const [best = lines[0] ?? ""] = ranked(
    lines,
    (line) => words.filter((matches) => matches(line.toLowerCase())).length,
  );
  return best.trim();
}

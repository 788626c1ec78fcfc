/** Searching the reference and the manual. */

/** @import { PredicateHelp } from "../kernel/protocol.js" */

/** @typedef {{page: string, title: string, heading: string, anchor: string, text: string}} Section */

/** Hornbook's own subjects come before general Prolog. */
const OWN_TOPIC = /sampl|inference|posterior|learn|model/;

/** Words of the field that the help spells in other ways. @type {Record<string, RegExp>} */
const SYNONYMS = {
  mcmc: /mcmc|metropolis|gibbs|hamiltonian|markov chain monte|\bmc_mh_/,
  smc: /\bsmc|particle|sequential monte/,
};

/** @param {string} query @returns {((text: string) => boolean)[]} One for each word, on lower case. */
function matchers(query) {
  return (query.toLowerCase().match(/\S+/g) ?? []).map((word) => {
    if (Object.hasOwn(SYNONYMS, word)) return (text) => SYNONYMS[word].test(text);
    const stem = /^[a-z]{6,}$/.test(word) ? word.replace(/(ing|ers?|es|s|e)$/, "") : word;
    return (text) => text.includes(stem);
  });
}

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

/** @param {PredicateHelp[]} entries @param {string} query */
export function searchReference(entries, query) {
  const words = matchers(query);
  const wanted = query.trim().toLowerCase();
  return ranked(entries, ({ name, arity, doc, topic, kind }) => {
    const indicator = `${name}/${arity}`.toLowerCase();
    const text = `${indicator} ${doc} ${topic} ${kind ?? ""}`.toLowerCase();
    if (!words.every((matches) => matches(text))) return 0;
    const own = !kind && OWN_TOPIC.test(topic);
    // A bare word that merely happens to be a name does not pass the predicates that do the thing.
    const exact = indicator === wanted ? 20 : name.toLowerCase() === wanted ? 3 : 0;
    const inName = words.every((matches) => matches(indicator)) ? 4 : 0;
    const onTopic = own && words.some((matches) => matches(topic)) ? 3 : 0;
    return 1 + exact + inName + onTopic + Number(own) * 2 + 1 / (1 + name.length);
  });
}

/** @param {Section[]} sections @param {string} query */
export function searchSections(sections, query) {
  const words = matchers(query);
  return ranked(sections, ({ title, heading, text }) => {
    const [top, lines] = [heading.toLowerCase(), text.toLowerCase().split("\n")];
    const all = `${title.toLowerCase()} ${top} ${lines.join(" ")}`;
    if (!words.every((matches) => matches(all))) return 0;
    const mentions = lines.filter((line) => words.some((matches) => matches(line))).length;
    return 1 + 5 * words.filter((matches) => matches(top)).length + Math.log1p(mentions);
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

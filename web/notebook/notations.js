/** The program cells whose text is not Prolog. The engine tells them in the same way. */

/** @import { Cell } from "./content.js" */

const COMMENT = /\/\*[^]*?\*\/|(?:\/\/|%).*/g;
const BIF = /^\s*(network\b([^{}()\n.]|\.(?=\S))*\n?\s*\{|variable\s[^{(]+\{\s*(type|property)\s)/;
const START = 5000;

/** A Bayesian network in BIF. @param {string} text */
export const isBif = (text) => BIF.test(text.slice(0, START).replace(COMMENT, ""));

/** ProbLog's examples to learn from. @param {Cell} cell */
export const isExamples = ({ name, text }) =>
  name.endsWith(".ev") ||
  (text.includes("evidence(") && /^[ \t]*-{3,}[ \t]*$/m.test(text.replace(COMMENT, "")));

/** The probabilities written in a program, and how the others of a choice make room when one moves. */

/** @typedef {{from: number, to: number, value: number}} Probability */
/** @typedef {{text: string, from: number}} Token */

const TOKEN =
  /%.*|\/\*[^]*?(?:\*\/|$)|0'(?:\\.|''|.)|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|\d+r\d+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?: ?\/ ?\d+(?![.\d]\d))?|[\p{L}_][\p{L}\p{N}_]*|[-+*/\\^<>=~:.?@#&$]+|\S/gu;
/** The terms whose list argument is a distribution. */
const TAKES_A_LIST = /^(discrete|finite|multinomial|set_sw)$/;
/** The distributions whose last argument is a probability. */
const TAKES_A_CHANCE = /^(bernoulli|binomial|geometric|negative_binomial|pascal)$/;
const NECK = /^(:-|<-|:=|-->)/;
/** A choice that adds up to within this of 1 is meant to have no other outcome. */
const ROUNDING = 0.0011;

/**
 * Groups of probabilities that exclude each other: the heads of a clause, or a distribution's list.
 * @param {string} text
 * @returns {Probability[][]}
 */
export function choicesIn(text) {
  const tokens = tokensOf(text);
  /** @type {Probability[][]} */
  const groups = [[]];
  let heads = groups[0];
  let inBody = false;
  let distributional = false;
  /** @type {{name: string, group?: Probability[]}[]} */
  const open = [];
  tokens.forEach((token, index) => {
    const [before = ".", after = "."] = [tokens[index - 1]?.text, tokens[index + 1]?.text];
    if (token.text === "." && !/[^\s%]/.test(text[token.from + 1] ?? "")) {
      groups.push((heads = []));
      open.length = 0;
      inBody = distributional = false;
    } else if (token.text === "~") {
      distributional = true;
    } else if (/^[([{]$/.test(token.text)) {
      const name = open.at(-1)?.name ?? "";
      // PRISM's `values/3` lists the outcomes first.
      const isSecondList = name === "values" && tokens[index - 2]?.text === "]";
      const isDistribution = token.text === "[" && (TAKES_A_LIST.test(name) || isSecondList);
      const group = isDistribution ? groups[groups.push([]) - 1] : undefined;
      open.push({ name: token.text === "(" ? before : token.text, group });
    } else if (/^[)\]}]$/.test(token.text)) {
      open.pop();
    } else if (NECK.test(token.text) && !open.length) {
      inBody = true;
    } else if (/^\d/.test(token.text)) {
      const listed = open.at(-1)?.group;
      const inHead = !inBody && open.every(({ name }) => /^[.;]$/.test(name));
      const alone = TAKES_A_CHANCE.test(open.at(-1)?.name ?? "");
      const probability = read(token);
      if (!(probability.value <= 1)) return;
      if (alone && /^[(,]$/.test(before) && after === ")") groups.push([probability]);
      else if (listed && isListed(before, after, distributional)) listed.push(probability);
      else if (!listed && inHead && isHead(before, after)) heads.push(probability);
    }
  });
  return groups.filter((group) => group.length);
}

/** Without comments, or the brackets of `(1/2)`. @param {string} text @returns {Token[]} */
function tokensOf(text) {
  const tokens = [...text.matchAll(TOKEN)]
    .filter(([piece]) => !/^(%|\/\*)/.test(piece))
    .map((match) => ({ text: match[0], from: match.index }));
  /** @param {number} index */
  const isBracketed = (index) =>
    /^[.;:,[(]$/.test(tokens[index - 2]?.text ?? ".") &&
    tokens[index - 1]?.text === "(" &&
    /^\d/.test(tokens[index]?.text) &&
    tokens[index + 1]?.text === ")";
  return tokens.filter((_, index) => !isBracketed(index + 1) && !isBracketed(index - 1));
}

/** `0.3::a` or `a:0.3`, and not part of a longer expression. @param {string} before @param {string} after */
const isHead = (before, after) =>
  (/^([.;(]|map_query)$/.test(before) && after.startsWith("::")) ||
  (before === ":" && (/^[.;)]$/.test(after) || NECK.test(after)));

/**
 * `[0.3, 0.7]`, `[a:0.3]` or, in a distributional clause, `[0.3:a]`.
 * @param {string} before
 * @param {string} after
 * @param {boolean} chanceFirst
 */
function isListed(before, after, chanceFirst) {
  const [starts, ends] = [/^[[,]$/.test(before), /^[\],]$/.test(after)];
  return (starts && ends) || (chanceFirst ? starts && after === ":" : ends && before === ":");
}

/** @param {Token} token @returns {Probability} */
function read({ text, from }) {
  const [top, bottom = 1] = text.split(/[/r]/).map(Number);
  return { from, to: from + text.length, value: top / bottom };
}

/** The rows of a BIF file's tables. @param {string} text @returns {Probability[][]} */
export function rowsIn(text) {
  const rows = [...text.matchAll(/(?<=\)|\btable|\bdefault)[\d\s.,eE+-]+(?=;)/g)].map((row) =>
    [...row[0].matchAll(/[^\s,]+/g)].map((each) =>
      read({ text: each[0], from: row.index + each.index }),
    ),
  );
  return rows.filter((row) => Math.abs(total(row) - 1) < 0.01);
}

/** @param {{value: number}[]} group */
const total = (group) => group.reduce((sum, { value }) => sum + value, 0);

/** A hundredth, or less near 0 and 1. @param {number} value */
export function stepFor(value) {
  const nearness = Math.min(value, 1 - value) + 1e-15;
  return nearness < 1e-12 ? 0.01 : Math.min(0.01, 10 ** Math.floor(Math.log10(nearness)));
}

/**
 * The edits that move one probability by some steps. If the group adds up to 1, or would pass it,
 * the others shrink or grow in proportion.
 * @param {Probability[]} group
 * @param {Probability} moved
 * @param {number} steps
 * @returns {{from: number, to: number, insert: string}[]} In the order of the text.
 */
export function moveProbability(group, moved, steps) {
  if (!steps) return [];
  const step = stepFor(moved.value);
  // Counting in whole units keeps the sum exact.
  const digits = Math.round(-Math.log10(step)) + 2;
  const whole = 10 ** digits;
  const units = Math.min(Math.max(100 * (Math.round(moved.value / step) + steps), 0), whole);
  const shares = new Map([[moved, units]]);
  const others = group.filter((each) => each !== moved);
  const rest = total(others);
  if (Math.abs(total(group) - 1) < ROUNDING || rest + units / whole > 1 + 1e-12) {
    let [given, sum] = [0, 0];
    for (const other of others) {
      sum += rest ? other.value / rest : 1 / others.length;
      const upTo = Math.round(sum * (whole - units));
      shares.set(other, upTo - given);
      given = upTo;
    }
  }
  return group.flatMap((each) => {
    const share = shares.get(each);
    if (share === undefined) return [];
    const insert = (share / whole).toFixed(digits).replace(/(?<=\.\d+?)0+$/, "");
    return { from: each.from, to: each.to, insert };
  });
}

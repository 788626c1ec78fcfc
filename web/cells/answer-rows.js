/** A query's answers as rows: as the page shows them, and as a spreadsheet should get them. */

/** @import { Answer, Binding, Estimate } from "../kernel/protocol.js" */
/** @typedef {{columns: string[], rows: (string | number | null)[][]}} Rows */

/** @type {Record<string, (estimate: Estimate) => string | number | null | undefined>} */
const ESTIMATE_COLUMNS = {
  "95% interval from": ({ interval }) => interval?.[0],
  "95% interval to": ({ interval }) => interval?.[1],
  Samples: ({ samples }) => samples,
  Warnings: ({ warnings }) => warnings?.join(" "),
};

/**
 * @template T
 * @param {Answer[]} answers
 * @param {(binding: Binding | undefined) => T} valueOf A variable that is unbound has no binding.
 */
function tabulate(answers, valueOf) {
  const names = [...new Set(answers.flatMap(({ bindings }) => bindings.map(({ name }) => name)))];
  const constrained = answers.some(({ residuals }) => residuals.length);
  const rows = answers.map(({ bindings, residuals }) => [
    ...names.map((name) => valueOf(bindings.find((binding) => binding.name === name))),
    ...(constrained ? [residuals.join(", ")] : []),
  ]);
  return { columns: constrained ? [...names, "Constraints"] : names, rows };
}

/** @param {Answer[]} answers @returns {Rows} */
export const shownRows = (answers) =>
  tabulate(answers, (binding) =>
    !binding ? "_" : binding.cut ? `${binding.text}… (cut short)` : binding.text,
  );

/**
 * Whole values, without Prolog's quotes, and each estimate's error in columns of its own.
 * @param {Answer[]} answers
 * @param {(id: number) => Promise<string>} fetchRest
 * @returns {Promise<Rows>}
 */
export async function exportedRows(answers, fetchRest) {
  const table = tabulate(answers, async (binding) =>
    binding ? unquoted(binding.cut ? await fetchRest(binding.cut.id) : binding.text) : null,
  );
  /** @type {Rows} */
  const { columns, rows } = {
    columns: table.columns,
    rows: await Promise.all(table.rows.map((row) => Promise.all(row))),
  };
  const estimates = answers.map(({ reports }) => reports.filter((r) => r.type === "estimate"));
  const most = estimates.reduce((most, { length }) => Math.max(most, length), 0);
  for (let position = 0; position < most; position += 1) {
    for (const [title, read] of Object.entries(ESTIMATE_COLUMNS)) {
      const values = estimates.map((each) => (each[position] && read(each[position])) ?? null);
      if (values.every((value) => value === null || value === "")) continue;
      columns.push(most > 1 ? `${title} (${position + 1})` : title);
      values.forEach((value, index) => rows[index].push(value));
    }
  }
  return { columns, rows };
}

/** @type {Record<string, string>} */
const ESCAPES = { a: "\x07", b: "\b", e: "\x1b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** The characters of an atom or a string that Prolog has quoted; any other term as it is. @param {string} text */
export function unquoted(text) {
  const quote = text[0];
  if ((quote !== "'" && quote !== '"') || text.length < 2 || !text.endsWith(quote)) return text;
  let compound = false;
  const pieces = new RegExp(`\\\\(x[\\da-fA-F]+|\\d+)\\\\|\\\\([^])|${quote}${quote}?`, "g");
  const plain = text.slice(1, -1).replace(pieces, (piece, code, letter) => {
    if (code) return String.fromCodePoint(Number(code[0] === "x" ? `0${code}` : `0o${code}`));
    if (letter) return ESCAPES[letter] ?? letter;
    compound ||= piece === quote;
    return quote;
  });
  return compound ? text : plain;
}

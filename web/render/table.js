/** Tables, a page of rows at a time, with a CSV download. */

import { button, download, h } from "../dom.js";
import { count, messageOf, plural } from "../format.js";

/** @import { Table } from "../kernel/protocol.js" */
/** @typedef {Table["rows"][number][number]} Value */

const FIRST_ROWS = 100;
const MORE_ROWS = 200;
const NUMBER = /^-?\d+(\.\d+)?([eE][-+]?\d+)?$/;

/** @param {Value} value */
const isNumber = (value) => typeof value === "number" || NUMBER.test(value ?? "");

/**
 * @param {Table} table
 * @param {{name: string, fetchRest: (id: number) => Promise<string>}} context
 * @param {object} [options]
 * @param {number} [options.firstRows] How many rows show at first.
 * @param {Node[][]} [options.remarks] To show at the end of each row. They are no part of the data.
 * @param {() => Promise<Pick<Table, "columns" | "rows">>} [options.exported] What the CSV holds, if not what is shown.
 */
export function renderTable(
  { columns, rows, total, caption, cut },
  { name, fetchRest },
  { firstRows = FIRST_ROWS, remarks = [], exported } = {},
) {
  const sample = rows.slice(0, MORE_ROWS);
  const alignments = (columns.length ? columns : (rows[0] ?? [])).map((_, column) =>
    sample.every((row) => isNumber(row[column]) || !row[column]) ? "number" : undefined,
  );
  const head = columns.map((text, column) =>
    h("th", { scope: "col", class: alignments[column] }, String(text), " "),
  );
  const remarked = remarks.some((nodes) => nodes.length);
  if (remarked) head.push(h("th", { scope: "col" }, "Inference"));
  const body = h("tbody");
  const status = h("span", { class: "quiet" });

  async function allRows() {
    if (cut && rows.length < total) rows = JSON.parse(await fetchRest(cut.id));
    return rows;
  }

  /** @param {number} number */
  function showMore(number) {
    for (const row of rows.slice(body.rows.length, body.rows.length + number)) {
      const cells = row.map((value, column) =>
        h("td", { class: alignments[column] }, String(value ?? ""), " "),
      );
      if (remarked) cells.push(h("td", { class: "remarks" }, remarks[body.rows.length]));
      body.append(h("tr", {}, cells, "\n"));
    }
    const shown = body.rows.length;
    status.textContent =
      shown < total ? `${count(shown)} of ${plural(total, "row")}` : plural(total, "row");
    more.hidden = shown >= (cut ? total : rows.length);
  }

  /** @param {() => Promise<void>} action */
  const attempt = (action) => () =>
    action().catch((error) => (status.textContent = messageOf(error)));
  const showNext = attempt(async () => {
    if (body.rows.length >= rows.length) await allRows();
    showMore(MORE_ROWS);
  });
  const more = button("Show more rows", showNext, "link-button");
  const save = attempt(async () => {
    const table = (await exported?.()) ?? { columns, rows: await allRows() };
    download(`${name}.csv`, toCsv(table.columns, table.rows), "text/csv");
  });
  showMore(firstRows);

  return h(
    "div",
    { class: "table" },
    caption && h("div", { class: "caption" }, caption, "\n"),
    h(
      "div",
      { class: "scroller", tabindex: 0, role: "group", "aria-label": "Table" },
      h("table", {}, head.length > 0 && h("thead", {}, h("tr", {}, head, "\n")), body),
    ),
    h(
      "div",
      { class: "tools" },
      status,
      " ",
      more,
      " ",
      button("Download CSV", save, "link-button"),
      "\n",
    ),
  );
}

/**
 * The byte-order mark makes Excel read it as UTF-8. An empty line would be no row to most readers.
 * @param {string[]} columns
 * @param {Value[][]} rows
 */
export function toCsv(columns, rows) {
  const lines = [...(columns.length ? [columns] : []), ...rows].map(
    (row) => `${row.map(csvField).join(",") || '""'}\r\n`,
  );
  return `\uFEFF${lines.join("")}`;
}

/** A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. @param {Value} value */
function csvField(value) {
  let text = String(value ?? "");
  if (!isNumber(value) && /^\s*[=+\-@]|^[\t\r]/.test(text)) text = `'${text}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

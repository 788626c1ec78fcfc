/** The readers of `.swinb` and `.pl` files, and scope, on the fixtures that the engine's share. */

import "./dom.js";
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { firstAnswers, isProse } from "../../web/notebook/content.js";
import { readNotebookText } from "../../web/notebook/files.js";
import { cellsSeenBy, kernelCells } from "../../web/notebook/scope.js";

const FOLDER = new URL("../fixtures/formats/", import.meta.url);
const UNSET = { background: false, below: false, chunk: 1 };
const SETTINGS = ["background", "below", "predicate", "decimal", "header", "rows", "chunk"];

const textOf = (name) => readFileSync(new URL(name, FOLDER), "utf8");

for (const name of readdirSync(FOLDER).filter((name) => !name.endsWith(".json"))) {
  test(`${name} gives the cells and scopes of its fixture`, () => {
    const expected = JSON.parse(textOf(name.replace(/\.\w+$/, ".json")));
    const read = () => readNotebookText(textOf(name), name);
    if (expected.error) return assert.throws(read);
    const { cells, seed } = read();
    const code = cells.filter((cell) => !isProse(cell));
    assert.equal(code.length, expected.cells.length);
    code.forEach((cell, index) => {
      const sent = {
        ...kernelCells(cells, cell).find(({ name }) => name === cell.name),
        chunk: firstAnswers(cell),
      };
      const wanted = expected.cells[index];
      for (const key of new Set([...Object.keys(wanted), ...SETTINGS]))
        assert.equal(sent[key] ?? UNSET[key], wanted[key] ?? UNSET[key], `${key} of ${cell.name}`);
    });
    if (expected.seed) assert.equal(seed, expected.seed);
    for (const [name, names] of Object.entries(expected.scope ?? {})) {
      const seen = cellsSeenBy(
        cells,
        cells.find((cell) => cell.name === name),
      );
      assert.deepEqual(
        seen.map((cell) => cell.name),
        names,
      );
    }
  });
}

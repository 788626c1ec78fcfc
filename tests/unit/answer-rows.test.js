import assert from "node:assert/strict";
import { test } from "node:test";
import { exportedRows, unquoted } from "../../web/cells/answer-rows.js";
import { toCsv } from "../../web/render/table.js";

const answer = (values, reports = []) => ({
  bindings: Object.entries(values).map(([name, text]) => ({ name, text })),
  residuals: [],
  reports,
});

async function csv(...answers) {
  const { columns, rows } = await exportedRows(answers, async () => "'the whole, of it'");
  return toCsv(columns, rows).slice(1).split("\r\n").slice(0, -1);
}

test("an atom or a string loses Prolog's quotes, and no other term does", () => {
  for (const [text, plain = text] of [
    ["'New York'", "New York"],
    [String.raw`'it\'s\n\\'`, "it's\n\\"],
    ["'it''s'", "it's"],
    [String.raw`"a\x1\'b\e\0\"`, "a\x01'b\x1b\0"],
    ["''", ""],
    ["'A'-'B'"],
    ["'A'('B')"],
    ["f('A')"],
  ])
    assert.equal(unquoted(text), plain);
});

test("a value that was cut is fetched whole", async () => {
  const cut = answer({ X: "'the wh" });
  cut.bindings[0].cut = { id: 1, length: 18 };
  assert.deepEqual(await csv(cut), ["X", '"the whole, of it"']);
});

test("an answer with unbound values keeps its row", async () => {
  assert.deepEqual(await csv(answer({}), answer({ X: "1" })), ["X", '""', "1"]);
});

test("an estimate keeps its interval, its count and its doubts", async () => {
  const estimate = { type: "estimate", interval: [0, 0.2], samples: 50, warnings: ["Few."] };
  assert.deepEqual(await csv(answer({ P: "0.1" }, [estimate]), answer({ P: "1" })), [
    "P,95% interval from,95% interval to,Samples,Warnings",
    "0.1,0,0.2,50,Few.",
    "1,,,,",
  ]);
});

test("text that would be a formula once unquoted stays text", async () => {
  assert.deepEqual(await csv(answer({ X: "'=1+1'", Y: "-1" })), ["X,Y", "'=1+1,-1"]);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeContent } from "../../web/notebook/content.js";
import { readKept, writeKept } from "../../web/notebook/kept.js";
import { Notebook } from "../../web/notebook/notebook.js";
import { Provenance } from "../../web/notebook/provenance.js";

/** A notebook that has been run from the top. Each cell is its kind, and what it reads and writes. */
function ranAll(...cells) {
  const fields = cells.map(([kind]) => ({ kind, text: kind, attributes: {} }));
  const notebook = new Notebook(makeContent(fields));
  const provenance = new Provenance(notebook);
  const names = new Map(notebook.cells.map(({ name }, index) => [name, cells[index][1] ?? {}]));
  const run = (name) => provenance.begin(notebook.find(name))(names.get(name));
  const edit = (name) => notebook.setText(notebook.find(name), "changed");
  const stale = (judge = provenance) =>
    notebook.cells.filter((cell) => judge.isStale(cell)).map(({ name }) => name);
  for (const name of names.keys()) run(name);
  return { notebook, provenance, run, edit, stale };
}

const [X, Y, P] = ["variable x", "variable y", "predicate p"];
const chain = () =>
  ranAll(
    ["python", { writes: [X] }],
    ["python", { reads: [X], writes: [P] }],
    ["query", { reads: [P] }],
    ["python", { writes: [Y] }],
    ["query"],
  );

test("a Python cell that is run again makes stale all that rests on it, and nothing else", () => {
  const { run, stale } = chain();
  assert.deepEqual(stale(), []);
  run("py1");
  assert.deepEqual(stale(), ["py2", "q1"]);
  run("py2");
  assert.deepEqual(stale(), ["q1"]);
});

test("so does one that is edited, deleted or lost in a restart", () => {
  const [edited, deleted, lost] = [chain(), chain(), chain()];
  edited.edit("py1");
  assert.deepEqual(edited.stale(), ["py1", "py2", "q1"]);
  deleted.notebook.remove(deleted.notebook.find("py2"));
  assert.deepEqual(deleted.stale(), ["q1"]);
  lost.provenance.lose(lost.notebook.find("py2"));
  assert.deepEqual(lost.stale(), ["py2", "q1"]);
});

test("cells further down may reuse a name, and a run from the top leaves nothing stale", () => {
  const pair = [
    ["python", { writes: [X, P] }],
    ["python", { reads: [X] }],
    ["query", { reads: [P] }],
  ];
  const { run, stale } = ranAll(...pair, ...pair);
  assert.deepEqual(stale(), []);
  run("py3");
  assert.deepEqual(stale(), ["py4", "q2"]);
});

test("an error for want of a predicate is stale once a cell supplies it", () => {
  const { stale } = ranAll(["query", { reads: [P] }], ["python", { writes: [P] }]);
  assert.deepEqual(stale(), ["q1"]);
});

test("a Python cell rests only on the program and data cells that it loaded", () => {
  const { edit, stale } = ranAll(
    ["program"],
    ["data"],
    ["python"],
    ["python", { reads: ["cell data1"] }],
    ["python", { reads: ["cell p1", "cell data1"] }],
  );
  edit("p1");
  assert.deepEqual(stale(), ["p1", "py3"]);
  edit("data1");
  assert.deepEqual(stale(), ["p1", "data1", "py2", "py3"]);
});

test("kept outputs are stale after a reload just where they were before it", () => {
  const { notebook, provenance, run, stale } = chain();
  run("py2");
  const output = (cell) => ({ items: [], ending: {}, run: provenance.runOf(cell) });
  const json = writeKept(notebook.cells.map((cell) => [cell.name, output(cell)]));
  const reloaded = new Provenance(notebook);
  for (const [name, kept] of readKept(JSON.parse(json)))
    reloaded.restore(notebook.find(name), kept.run);
  assert.deepEqual(stale(reloaded), ["q1"]);
});

test("kept outputs are bounded, and what is left out says so", () => {
  const run = { time: 1, sources: "", reads: {}, writes: [] };
  const output = (size) => ({ items: [{ type: "text", text: "x".repeat(size) }], ending: {}, run });
  const sizes = [1_000_001, ...Array(7).fill(900_000), 10];
  const kept = readKept(JSON.parse(writeKept(sizes.map((size, i) => [`q${i}`, output(size)]))));
  const whole = [...kept.values()].map(({ items }) => Number(items[0].type === "text"));
  assert.deepEqual(whole, [0, 1, 1, 1, 1, 1, 0, 0, 1]);
  assert.match(kept.get("q0").items[0].message, /too large to keep/);
});

test("damaged or later outputs are as good as none", () => {
  for (const data of [
    undefined,
    { version: 2, cells: [] },
    { version: 1, cells: [null, ["q", {}]] },
  ])
    assert.equal(readKept(data).size, 0);
});

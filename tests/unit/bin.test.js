import assert from "node:assert/strict";
import { test } from "node:test";
import { makeContent } from "../../web/notebook/content.js";
import { Notebook } from "../../web/notebook/notebook.js";

const notebookOf = (texts) =>
  new Notebook(makeContent([...texts].map((text) => ({ kind: "query", text }))));
const texts = ({ cells }) => cells.map(({ text }) => text).join("");
const orders = (items) =>
  items.length
    ? items.flatMap((item) => orders(items.filter((x) => x !== item)).map((r) => [item, ...r]))
    : [[]];

test("cells come back in their old order, whatever the order of deleting and of restoring", () => {
  for (const chosen of [
    ["q1", "q2", "q3", "q4"],
    ["q2", "q3", "q4", "q5"],
    ["q1", "q3", "q4", "q5"],
  ]) {
    for (const deleting of orders(chosen)) {
      for (const restoring of orders(chosen)) {
        const before = notebookOf("abcde");
        for (const name of deleting) before.remove(before.find(name));
        const reloaded = new Notebook(before.content(), structuredClone(before.bin));
        for (const name of restoring) reloaded.restore(name);
        assert.equal(texts(reloaded), "abcde", `${deleting} then ${restoring}`);
        assert.deepEqual(reloaded.bin, []);
      }
    }
  }
});

test("a cell comes back beside its neighbour, though cells were added above", () => {
  const notebook = notebookOf("abc");
  notebook.remove(notebook.find("q2"));
  const added = notebook.insert(0, { kind: "query", text: "x" });
  notebook.restore("q2");
  assert.equal(texts(notebook), "xabc");
  assert.equal(added.name, "q4");
});

test("undoing the adding of a cell that has text puts it in the bin, and says so", () => {
  const notebook = notebookOf("a");
  const changes = [];
  notebook.setText(notebook.insert(1, { kind: "query" }), "b");
  notebook.subscribe((change) => changes.push(change));
  notebook.undo();
  assert.equal(changes[0].binned[0].text, "b");
  assert.equal(notebook.bin[0].cell.text, "b");
  notebook.redo();
  assert.deepEqual([texts(notebook), notebook.bin], ["ab", []]);
});

test("a cell that undo has brought back is not restored twice", () => {
  const notebook = notebookOf("ab");
  notebook.remove(notebook.find("q1"));
  notebook.undo();
  notebook.restore("q1");
  assert.equal(texts(notebook), "ab");
});

test("undo leaves the values of a form alone", () => {
  const notebook = notebookOf("ab");
  const [cell] = notebook.cells;
  notebook.move(cell, 1);
  notebook.setParameters(cell, { N: "3" });
  notebook.undo();
  assert.deepEqual(notebook.cells[0].attributes, { "data-parameters": '{"N":"3"}' });
});

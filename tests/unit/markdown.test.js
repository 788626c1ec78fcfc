import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { markdownToHtml } from "../../web/render/markdown.js";

globalThis.HTMLUnknownElement = globalThis.window.HTMLUnknownElement;

function render(text) {
  const element = document.createElement("div");
  element.innerHTML = markdownToHtml(text);
  return element;
}
const texts = (text, selector) =>
  [...render(text).querySelectorAll(selector)].map((element) => element.textContent.trim());

for (const inside of [
  "a\n+ b\n- c",
  "a\n=\nb",
  "a\n\nb",
  "a\n==\nb\n==\nc",
  "a\n> b\n1. c_1 *d*",
]) {
  test(`Markdown leaves a displayed ${JSON.stringify(inside)} whole`, () => {
    assert.deepEqual(texts(`$$\n${inside}\n$$`, "*"), [`\\[\n${inside}\n\\]`]);
  });
}

test("an environment needs no delimiters", () => {
  const source = "\\begin{align}\na &= b \\\\\n  &< c\n\\end{align}";
  assert.deepEqual(texts(source, "*"), [`\\[${source}\\]`]);
});

test("a bar in a formula does not end a table's cell, and one between prices does", () => {
  const table = "|a|b|\n|-|-|\n| $P(a|b)$ | $|x|$ |\n|$5|$10|\n|US$|CA$|\n|$|$|";
  const cells = ["\\(P(a|b)\\)", "\\(|x|\\)", "$5", "$10", "US$", "CA$", "$", "$"];
  assert.deepEqual(texts(table, "td"), cells);
});

test("a formula in a quotation loses the quotation's marks", () => {
  assert.deepEqual(texts("> $$\n> a\n> + b\n> $$", "blockquote"), ["\\[\na\n+ b\n\\]"]);
});

test("code keeps its dollars, and opens no formula", () => {
  const text = "`$a$` =|$b$|= =$c$=\n\n    $d$\n\n```\n$$\n```\n\n==\n$$\n==\n\n$$e$$ \\$f$";
  assert.deepEqual(texts(text, "code"), ["$a$", "$b$", "$c$", "$d$", "$$", "$$"]);
  assert.equal(texts(text, "p").at(-1), "\\[e\\] $f$");
});

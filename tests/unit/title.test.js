import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { titleOf } from "../../web/notebook/title.js";

test("the automatic title is the first heading, as the page shows it", () => {
  for (const [text, title, kind = "markdown"] of [
    ["# A* search", "A* search"],
    ["# The **bold** `code_name` [link](https://example.org) #", "The bold code_name link"],
    ["```python\n# a comment\n```\n## Real", "Real"],
    ["==\n# a comment\n==\nText", "Untitled notebook"],
    ["Title\n=====\nText", "Title"],
    ["Title ===== Text", "Title"],
    ["# Odds of $P(a)$", "Odds of P(a)"],
    ["<h2>A <em>b</em> &amp; c</h2>", "A b & c", "html"],
  ])
    assert.equal(titleOf({ title: "", cells: [{ kind, text }] }), title);
});

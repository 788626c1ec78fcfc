import assert from "node:assert/strict";
import { test } from "node:test";
import { makeContent } from "../../web/notebook/content.js";
import {
  differencesAsOneProgram,
  readMarkedProlog,
  writeMarkedProlog,
} from "../../web/notebook/marked-prolog.js";

const BACKGROUND = { "data-background": "true" };
const contentOf = (...cells) =>
  makeContent(
    cells.map(([kind, text, attributes = {}]) => ({ kind, text, attributes })),
    { title: 'A "title"\n*/', seed: 7, attributes: { "data-theirs": "x" } },
  );
/** What a Prolog reader is left with. */
const clauses = (text) =>
  text
    .replace(/%.*|\/\*[^]*?\*\//g, "")
    .replace(/\s+/g, " ")
    .trim();

test("any text in any kind of cell comes back as it was", () => {
  const texts = [
    ...[
      "",
      "\n",
      "\n\na.\n\n",
      "%",
      "% a\n%%",
      "?- a",
      "X = '*/'.",
      "a /* b */.",
      "é\u2028%% cell {}",
    ],
    ...['%% cell {"kind":"query"}', "%%% facts\n%% facts", "/** <examples>\n?- a.\n*/", "---"],
  ];
  for (const kind of ["program", "query", "markdown", "html", "python", "data"]) {
    for (const text of texts) {
      const content = contentOf([kind, text], ["query", "a."], [kind, text]);
      const written = writeMarkedProlog(content, new Map([["data1", "row(1).\n"]]));
      assert.deepEqual(readMarkedProlog(written), content, `${kind} ${JSON.stringify(text)}`);
    }
  }
});

test("as plain Prolog, the file is the programs and the data's facts", () => {
  const content = contentOf(
    ["markdown", "# Text\nb."],
    ["program", "a :- row(_).", BACKGROUND],
    ["query", "X = '*/', c."],
    ["query", "a."],
    ["data", "x\n1"],
    ["python", "d = 1"],
    ["program", "/*\n-----\n*/\nevidence(a).", BACKGROUND],
    ["program", "evidence(b).\n---\nevidence(c).", BACKGROUND],
    ["program", "// A comment\nnetwork unknown {\n}", BACKGROUND],
  );
  const written = writeMarkedProlog(content, new Map([["data1", "row(1).\n"]]));
  assert.equal(clauses(written), "a :- row(_). row(1). evidence(a).");
});

test("clauses that someone adds between the cells or at the end are kept", () => {
  const content = contentOf(["markdown", "Text"], ["query", "a."], ["data", "x\n1"]);
  const written = writeMarkedProlog(content, new Map([["data1", "row(1).\n"]]));
  const edited = `${written.replace("% Text\n", "% Text\nb.\n").replace("\n*/\n", "\n*/\nc.\n")}d.\n`;
  const texts = readMarkedProlog(edited).cells.map(({ text }) => text);
  assert.deepEqual(texts, ["Text", "b.", "a.", "c.", "x\n1", "d."]);
});

test("a damaged marker is named", () => {
  const written = writeMarkedProlog(contentOf(["query", "a."]), new Map());
  assert.throws(() => readMarkedProlog(written.replace('"kind"', "kind")), /q1.* is damaged/);
});

test("what one program cannot mean is told", () => {
  const differences = (...cells) => differencesAsOneProgram(contentOf(...cells).cells).join(" ");
  const query = ["query", "prob(a, P)."];
  assert.equal(differences(["program", "a."], query, ["program", "b.", BACKGROUND]), "");
  assert.match(differences(["program", "a:0.5."], query, ["program", "a:0.9."], query), /q1, q2/);
  assert.match(differences(["python", "1"]), /Python.*py1/);
});

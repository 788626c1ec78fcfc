/** Sizes that CPython takes in its stride can kill Pyodide, so these run in the browser. */

import { expect, program, python, query, test } from "../page/page.js";

/** Runs `[goal, expected]` pairs over one program; each output must hold its expected text. */
async function expectAnswers(app, text, ...pairs) {
  await app.openAndRun(program(text), ...pairs.map(([goal]) => query(goal)));
  for (const [i, [goal, expected]] of pairs.entries()) {
    await expect.soft(app.output(`q${i + 1}`), goal).toContainText(expected, { timeout: 1 });
  }
}

const HANDLE = `
  :- table echo/2.
  echo(T, T).
  handle(T, Order, Length) :-
      copy_term(T-_, Copy-_), compare(Order, T, Copy), T = Copy,
      sort([T, Copy, a], [a, _]),
      assertz(kept(T)), kept(Stored), Stored == T,
      echo(T, Tabled), Tabled == T,
      format(string(Text), "~q", [T]), string_length(Text, Length).`;

test("a list of a million is copied, compared, sorted, asserted, tabled and printed", async ({
  live,
}) => {
  await expectAnswers(
    live,
    HANDLE,
    ["numlist(1, 1000000, _L), handle(_L, Order, Length).", /Order = \(?=\)?.*Length = 6888897/s],
    ["numlist(1, 1000000, _L), reverse(_L, _R), msort(_R, _S), _S == _L.", "true"],
  );
});

test("so is a term that is 200,000 deep, to the left or to the right", async ({ live }) => {
  await expectAnswers(
    live,
    `${HANDLE}
    right(0, z) :- !.
    right(N, s(T)) :- M is N - 1, right(M, T).
    left(0, z) :- !.
    left(N, T+a) :- M is N - 1, left(M, T).`,
    ["right(200000, T), handle(T, _, Length).", "Length = 600001"],
    ["left(200000, _T), handle(_T, _, Length).", "Length = 400001"],
  );
});

test("recursion goes a million deep", async ({ live }) => {
  await expectAnswers(
    live,
    "depth(0, 0) :- !.\ndepth(N, D) :- M is N - 1, depth(M, E), D is E + 1.",
    ["depth(1000000, D).", "D = 1000000"],
  );
});

test("a program may have 100,000 facts, and a clause 1,000 goals", async ({ live }) => {
  const facts = Array.from({ length: 100_000 }, (_, i) => `fact(${i},k${i % 1000}).`);
  const goals = Array.from({ length: 1000 }, (_, i) => `next(X${i}, X${i + 1})`);
  await expectAnswers(
    live,
    [
      `long(X0, X1000) :- ${goals.join(",\n")}.`,
      "next(X, Y) :- Y is X + 1.",
      "next(_, 0).",
      ...facts,
    ].join("\n"),
    ["fact(99999, K), aggregate_all(count, fact(_, K), N).", /K = k999.*N = 100/s],
    ["long(0, X).", "X = 1000"],
  );
});

test("a deterministic loop of ten million steps runs in constant memory", async ({ live }) => {
  const heap = "pyodide_js._module._sbrk(0)";
  await live.openAndRun(
    program(`count(N, N) :- !.
      count(I, N) :- step(I, J), count(J, N).
      step(I, J) :- J is I + 1.`),
    query("count(0, 1000)."),
    python(`import pyodide_js\nbefore = ${heap}`),
    query("count(0, 10000000)."),
    python(`print("Megabytes =", (${heap} - before) / 1e6)`),
  );
  await expect(live.output("q2")).toContainText("true");
  // Keeping even one word for each step would take 40.
  expect(await live.number("py2", "Megabytes")).toBeLessThan(10);
});

test("runaway recursion and memory end in resource errors, and the kernel lives", async ({
  live,
}) => {
  await live.open(
    program(`deeper(N) :- M is N + 1, deeper(M), M > N.
      wider(L) :- wider([f(L, L, L, L, L, L, L, L)|L]).`),
    python("kept = 'alive'"),
    query("deeper(0)."),
    query("catch(wider([]), error(Error, _), true)."),
    query("numlist(1, 100000, _L), sum_list(_L, Sum)."),
    python("kept"),
  );
  await live.runAll();
  await expect(live.cell("q1")).toHaveAttribute("data-state", "error");
  await expect(live.output("q1")).toContainText("deeper/1");
  await expect(live.output("q2")).toContainText("Error = resource_error(");
  await expect(live.output("q3")).toContainText("Sum = 5000050000");
  await expect(live.output("py2")).toContainText("alive");
});

test("a cyclic term never hangs or crashes the kernel", async ({ live }) => {
  const goals = [
    "true",
    "copy_term(X, _)",
    "Y = f(Y), X = Y",
    "Y = f(Y), X == Y",
    "print(X)",
    "assertz(kept(X))",
    "findall(X, true, _)",
    "term_variables(X, _)",
    "msort([X, X, a], _)",
    "echo(X, _)",
    "throw(X)",
    "L = [a|L], length(L, _)",
    "E = E + 1, _ is E",
  ];
  await live.openAndRun(
    program(HANDLE),
    ...goals.map((goal) => query(`X = f(X), ${goal}.`)),
    query("Answer = 42."),
  );
  await expect(live.output(`q${goals.length + 1}`)).toContainText("Answer = 42");
  await expect(live.page.locator("main")).not.toContainText(/kernel|Traceback|internal/i);
});

/** Learning, and joins over many facts, in the real engine: its integers have 32 bits. */

import { data, expect, program, query, test } from "./page.js";

const WEATHER = program("t(_)::rain.\nt(_)::wet :- rain.\n0.1::wet.", "");
const DAYS = data("days", "rain,wet\nyes,yes\nyes,\nno,no\n,yes\nno,no\nyes,no\nyes,yes\nno,yes");

test("a fitted program is shown with its support, and a button makes it a cell", async ({
  live,
}) => {
  await live.openAndRun(DAYS, WEATHER, query("learn."));
  const rows = live.output("q1").locator(".learnt tbody tr");
  await expect(rows).toHaveText([/^0\.6\d+::rain\.± 0\.1\d/, /::wet :- rain\./]);
  await live.expectAccessible();
  await live.button("Make a program cell").click();
  await expect(live.cell("p2")).toContainText(/0\.6\d+::rain\..*0\.1::wet\./s);
});

const GRAPH = program(`:- use_module(library(slipcover)).
:- sc.
:- dynamic edge/3.
:- forall(between(1, 3000, N), (To is N * N mod 2999 * 1000003, assertz(edge(g, N, To)))).
fold(all, [m]). output(big/1). modeh(*, big(+n)).
modeb(*, size(+n, -s)). modeb(*, +s >= #s).
size(m, N, S) :- between(1, 200, N), S is N * 7 mod 200.
big(m, N) :- size(m, N, S), S >= 150.`);

test("rules are found and drawn, and large codes join rightly", async ({ live }) => {
  await live.openAndRun(
    GRAPH,
    query("induce([all], _P), test(_P, [all], _, Area, ROC, _, _)."),
    query("aggregate_all(count, (edge(g, A, X), edge(g, B, X), A < B), Pairs)."),
  );
  await expect(live.output("q1")).toContainText(/big\(A\):0\.9\d+ :- size\(A,B\), B>=1[45]\d/);
  await expect(live.output("q1").locator("svg").first()).toBeVisible();
  expect(await live.number("q2", "Pairs")).toBe(1501);
});

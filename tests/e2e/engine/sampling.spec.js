/** NumPy's integers have 32 bits in Pyodide, so traces, tempering and long series run here too. */

import { expect, program, query, test } from "../page/page.js";

const MODEL = program(`
  mu(M):gaussian(M, 0, 100).
  th(_, T):gaussian(T, M, 1) :- mu(M).
  y(I, Y):gaussian(Y, T, 0.01) :- th(I, T).
  data :- y(1, 0.5), y(2, 1.5), y(3, 0.0), y(4, 2.0), y(5, 1.0).

  bad(_):0.001.
  outage :- aggregate_all(count, (between(1, 40, I), bad(I)), N), N >= 4.
  load(_, L):gaussian(L, 0, 1).
  overload :- load(1, A), load(2, B), A + B > 6*sqrt(2).

  state(0, S):gaussian(S, 0, 1).
  state(T, S):gaussian(S, R, 1) :- T > 0, U is T - 1, state(U, R).
  seen(T, Y):gaussian(Y, S, 2) :- state(T, S).`);

test("chains, rare events and a long filter give their known answers", async ({ live }) => {
  await live.openAndRun(
    MODEL,
    query("mc_mh_expectation(mu(M), data, 2000, M, X)."),
    query("posterior_prob(overload, true, _P), X is log10(_P)."),
    query("mc_lw_sample(bad(1), outage, 2000, X)."),
    query(
      "findall(seen(T, 3.0), between(1, 500, T), _Seen), " +
        "mc_particle_expectation(state(500, S), _Seen, 1000, S, X).",
    ),
  );
  // Each tolerance is at least five standard errors.
  const expected = [
    [0.998, 0.12],
    [-9.006, 0.15],
    [0.1, 0.06],
    [3, 0.25],
  ];
  for (const [i, [value, tolerance]] of expected.entries()) {
    expect(Math.abs((await live.number(`q${i + 1}`, "X")) - value)).toBeLessThan(tolerance);
  }
});

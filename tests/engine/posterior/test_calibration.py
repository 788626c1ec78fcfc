"""Simulation-based calibration (Talts, Betancourt, Simpson, Vehtari and Gelman 2018).

The truth is drawn from the prior and the data from the truth, so its rank among the posterior's
draws is uniform. HORNBOOK_SIMULATIONS=500 makes the test far more searching.
"""

import os

import numpy as np
import pytest
from fitting import report
from scipy import stats

from hornbook import Prolog

SIMULATIONS = int(os.environ.get("HORNBOOK_SIMULATIONS", 20))

REGRESSION = """
w(_, W):normal(W, 0, 2).
s(S):gamma(S, 3, 0.5).
y(I, Y):normal(Y, M, S) :- row(I, X, _), w(1, A), w(2, B), s(S), M is A + B*X.
truth([A, B, S]) :- w(1, A), w(2, B), s(S).
seen :- forall(row(I, _, Y), y(I, Y)).
"""
HIERARCHY = """
m(M):normal(M, 0, 2).
s(S):half_normal(S, 1.5).
a(_, A):normal(A, M, S) :- m(M), s(S).
y(I, Y):normal(Y, A, 1) :- row(I, G, _), a(G, A).
truth([M, S, A]) :- m(M), s(S), a(0, A).
seen :- forall(row(I, _, Y), y(I, Y)).
"""
MIXTURE = """
p(P):beta(P, 4, 4).
m(1, M):normal(M, -2, 0.7).
m(2, M):normal(M, 2, 0.7).
z(_, 1):P ; z(_, 2):Q :- p(P), Q is 1 - P.
y(I, Y):normal(Y, M, 1) :- z(I, K), m(K, M).
truth([P, A, B]) :- p(P), m(1, A), m(2, B).
seen :- forall(row(I, _, Y), y(I, Y)).
"""


def regression(rng):
    (a, b), s, x = rng.normal(0, 2, 2), rng.gamma(3, 0.5), rng.normal(1, 1, 10)
    return [a, b, s], x, rng.normal(a + b * x, s)


def hierarchy(rng):
    m, s, groups = rng.normal(0, 2), abs(rng.normal(0, 1.5)), np.arange(10) % 4
    levels = rng.normal(m, s, 4)
    return [m, s, levels[0]], groups, rng.normal(levels[groups], 1)


def mixture(rng):
    p, (a, b) = rng.beta(4, 4), rng.normal([-2, 2], 0.7)
    return [p, a, b], np.zeros(12), rng.normal(np.where(rng.random(12) < p, a, b), 1)


@pytest.mark.parametrize(
    ("model", "simulate"),
    [(REGRESSION, regression), (HIERARCHY, hierarchy), (MIXTURE, mixture)],
    ids=["regression", "hierarchy", "mixture"],
)
def test_the_truth_has_a_uniform_rank_among_the_draws(model, simulate):
    rng, ranks = np.random.default_rng(1), []
    for seed in range(SIMULATIONS):
        truth, xs, ys = simulate(rng)
        pairs = zip(xs.tolist(), ys.tolist(), strict=True)
        rows = "".join(f"row({i}, {x}, {y}).\n" for i, (x, y) in enumerate(pairs))
        fit = report(Prolog(model + rows, seed=seed), "posterior(truth(T), seen)")
        draws = fit["python"]["draws"].values()
        ranks.append(
            [((own < x).sum() + 0.5) / (own.size + 1) for own, x in zip(draws, truth, strict=True)]
        )
    for column in np.array(ranks).T:
        assert stats.kstest(column, "uniform").pvalue > 0.001
        # Draws that are too narrow or too wide show best in the scores' spread.
        assert 0.0005 < stats.chi2.cdf((stats.norm.ppf(column) ** 2).sum(), len(column)) < 0.9995

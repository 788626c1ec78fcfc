"""Models in many styles, each with one unknown whose posterior is worked out by quadrature.

A style is its clauses, the log density of `x(X)` and the data up to a constant, and X's range.
"""

from typing import NamedTuple

import numpy as np
from scipy import special, stats
from scipy.stats import norm

XS = np.array([0.5, 1.0, -1.5, 2.0, 0.0, 1.2])
YS = np.array([1.1, 1.9, -2.0, 3.5, 0.4, 1.0])
KS = np.array([1, 3, 0, 5, 0, 2])
DATA = "".join(
    f"{name}({i + 1}, {XS[i]}, {values[i]}).\n"
    for name, values in (("row", YS), ("count", KS))
    for i in range(6)
)
HMC, TEMPERED = "Hamiltonian Monte Carlo", "tempered particles"


class Style(NamedTuple):
    clauses: str
    log_joint: object
    low: float = -8
    high: float = 8
    method: str = HMC

    def exact(self):
        """The mean, the deviation and the log evidence."""
        edges = np.linspace(self.low, self.high, 8001)
        grid = (edges[1:] + edges[:-1]) / 2
        with np.errstate(all="ignore"):
            logs = self.log_joint(grid[:, None]).ravel()
        weights = special.softmax(logs)
        mean = weights @ grid
        total = special.logsumexp(logs) + np.log(edges[1] - edges[0])
        return mean, np.sqrt(weights @ (grid - mean) ** 2), total


def rows(logs):
    return logs.sum(1, keepdims=True)


def prior(b):
    return norm.logpdf(b, 0, 2)


def line(b):
    return prior(b) + rows(norm.logpdf(YS, b * XS, 0.8))


def logistic(b):
    return prior(b) + rows(stats.bernoulli.logpmf(KS > 1, special.expit(b * XS)))


def mixture(b):
    return prior(b) + rows(np.log(0.3 * norm.pdf(YS, b, 1) + 0.7 * norm.pdf(YS, 0, 3)))


def markov(b):
    forward = np.array([0.5, 0.5]) + 0 * b
    for y in YS:
        forward = forward @ [[0.8, 0.2], [0.4, 0.6]] * norm.pdf(y, b * [1, 0], [1, 3])
    return prior(b) + np.log(rows(forward))


def moving_average(b):
    total, error = prior(b), 0
    for y in np.tile(YS, 4):
        error = y - 0.2 * b * error
        total = total + norm.logpdf(error, 0, 2)
    return total


def change_point(b):
    before = [rows(norm.logpdf(YS, b * (np.arange(1, 7) < t), 2)) for t in range(1, 7)]
    return prior(b) + special.logsumexp(before, 0) - np.log(6)


X = "x(B):normal(B, 0, 2).\n"
RATE = "x(R):gamma(R, 2, 1).\n"
SHARE = "x(P):beta(P, 2, 2).\n"
LINE = X + "y(I, Y):normal(Y, M, 0.8) :- row(I, X, _), x(B), M is B*X.\n"
EACH = "seen :- forall(row(I, _, Y), y(I, Y))."
PAIRS = "findall(I-Y, row(I, _, Y), Rows)"
FLAGS = "seen :- forall(count(I, _, K), (K > 1 -> y(I) ; \\+ y(I)))."
NOISE = X + "e(_, E):normal(E, 0, 0.4).\n"
HIDDEN = X + "z(_):0.3.\ny(I, Y):normal(Y, M, S) :- ( z(I) -> x(M), S = 1 ; M = 0, S = 3 ).\n"
MOVES = X + (
    "next(_, a, S):discrete(S, [a:0.8, b:0.2]).\nnext(_, b, S):discrete(S, [a:0.4, b:0.6]).\n"
    "first(S):uniform(S, [a, b]).\n"
    "emit(_, a, Y):normal(Y, B, 1) :- x(B).\nemit(_, b, Y):normal(Y, 0, 3).\n"
)
COUNTS = "seen :- forall(count(I, _, K), y(I, K))."


def rate(r):
    return stats.gamma.logpdf(r, 2)


def share(p):
    return stats.beta.logpdf(p, 2, 2)


STYLES = {
    "forall": Style(LINE + EACH, line),
    "recursion": Style(
        LINE + f"all([]). all([I-Y|R]) :- y(I, Y), all(R). seen :- {PAIRS}, all(Rows).", line
    ),
    "maplist with a lambda": Style(LINE + f"seen :- {PAIRS}, maplist([I-Y]>>y(I, Y), Rows).", line),
    "foreach": Style(LINE + "seen :- foreach(row(I, _, Y), y(I, Y)).", line),
    "drawn, then compared": Style(LINE + "seen :- forall(row(I, _, Y), (y(I, Z), Z =:= Y)).", line),
    "listed, then unified": Style(
        LINE + "seen :- findall(Z, (row(I, _, _), y(I, Z)), Zs), findall(Y, row(_, _, Y), Zs).",
        line,
    ),
    "a sum by aggregate_all": Style(
        X + "y(I, Y):normal(Y, M, 0.8) :- row(I, X, _),\n"
        "  aggregate_all(sum(B*X/4), (member(_, [a, a, b, b]), x(B)), M).\n" + EACH,
        line,
    ),
    "a mean in the head, with a variance": Style(
        X + "y(I, Y):gaussian(Y, B*X, 0.64) :- row(I, X, _), x(B).\n" + EACH, line
    ),
    "distributional clauses": Style(
        "b ~ gaussian(0, 4).\nv(I) ~ gaussian(M, 0.64) := row(I, X, _), b ~= B, M is B*X.\n"
        "x(B) :- b ~= B.\nseen :- forall(row(I, _, Y), v(I) ~= Y).",
        line,
    ),
    "noise solved by a constraint": Style(
        NOISE + "y(I, Y) :- row(I, X, _), x(B), {Y = B*X + 2*E}, e(I, E).\n" + EACH, line
    ),
    "a constraint posted first": Style(
        NOISE + "y(I, Y) :- row(I, X, _), {Y = B*X + 2*E}, x(B), e(I, E).\n" + EACH, line
    ),
    "a constraint posted last": Style(
        NOISE + "y(I, Y) :- row(I, X, _), x(B), e(I, E), {Y = B*X + 2*E}.\n" + EACH, line
    ),
    "noise added by is": Style(
        NOISE + "y(I, Y) :- row(I, X, _), e(I, E), x(B), Y is B*X + 2*E.\n" + EACH, line
    ),
    "noise with an unknown scale": Style(
        RATE + "e(_, E):normal(E, 0, 1).\ny(I, Y) :- x(S), e(I, E), Y is S*E.\n" + EACH,
        lambda s: rate(s) + rows(norm.logpdf(YS, 0, s)),
        0,
        15,
    ),
    "a missing outcome": Style(
        LINE.replace("row(I", "more(I") + "more(I, X, Y) :- row(I, X, Y). more(7, 3.0, missing).\n"
        "seen :- forall(more(I, _, Y), y(I, Y)).",
        line,
    ),
    "an imputed predictor": Style(
        LINE + "gap(G):normal(G, 1, 0.5).\nz(Y):normal(Y, M, 1) :- x(B), gap(G), M is B*G.\n"
        "seen :- forall(row(I, _, Y), y(I, Y)), z(4).",
        lambda b: line(b) + norm.logpdf(4, b, np.sqrt(1 + b * b / 4)),
    ),
    "logistic by a head": Style(
        X + "y(I):P :- count(I, X, _), x(B), P is 1/(1 + exp(-B*X)).\n" + FLAGS, logistic
    ),
    "logistic in ProbLog's notation": Style(
        X + "P::y(I) :- count(I, X, _), x(B), P is exp(B*X)/(1 + exp(B*X)).\n" + FLAGS, logistic
    ),
    "logistic by bernoulli": Style(
        X + "y(I, K):bernoulli(K, P) :- count(I, X, _), x(B), P is 1/(1 + e**(-B*X)).\n"
        "seen :- forall(count(I, _, K), (F is min(K//2, 1), y(I, F))).",
        logistic,
    ),
    "probit by a threshold": Style(
        X + "z(I, Z):normal(Z, M, 1) :- count(I, X, _), x(B), M is B*X.\n"
        "y(I) :- z(I, Z), Z > 0.\n" + FLAGS,
        lambda b: prior(b) + rows(norm.logcdf(np.where(KS > 1, 1, -1) * b * XS)),
    ),
    "a softmax": Style(
        X + "y(I, K):discrete(K, [0:P, 1:Q, 2:Q]) :- count(I, X, _), x(B),\n"
        "  P is exp(B*X)/(exp(B*X) + 2), Q is (1 - P)/2.\n"
        "seen :- forall(count(I, _, K), (C is K mod 3, y(I, C))).",
        lambda b: prior(b) + rows(b * XS * (KS % 3 == 0) - np.log(np.exp(b * XS) + 2)),
    ),
    "poisson": Style(
        X + "y(I, K):poisson(K, R) :- count(I, X, _), x(B), R is exp(B*X).\n" + COUNTS,
        lambda b: prior(b) + rows(stats.poisson.logpmf(KS, np.exp(b * XS))),
    ),
    "inflated zeros": Style(
        RATE + "off(_):0.3.\nn(_, K):poisson(K, R) :- x(R).\n"
        "y(I, K) :- ( off(I) -> K = 0 ; n(I, K) ).\n" + COUNTS,
        lambda r: rate(r) + rows(np.log(0.3 * (KS == 0) + 0.7 * stats.poisson.pmf(KS, r))),
        0,
        15,
    ),
    "a censored count": Style(
        RATE + "n(_, K):poisson(K, R) :- x(R).\nseen :- n(1, 2), n(2, K), K >= 4.",
        lambda r: rate(r) + stats.poisson.logpmf(2, r) + stats.poisson.logsf(3, r),
        0,
        25,
    ),
    "a hidden binomial count": Style(
        SHARE + "n(N):binomial(N, 6, P) :- x(P).\ny(_, K):binomial(K, N, 0.5) :- n(N).\n"
        "seen :- y(1, 3), y(2, 2).",
        lambda p: (
            share(p)
            + np.log(
                rows(
                    stats.binom.pmf(range(7), 6, p)
                    * stats.binom.pmf(3, range(7), 0.5)
                    * stats.binom.pmf(2, range(7), 0.5)
                )
            )
        ),
        0,
        1,
    ),
    "a noisy or": Style(
        SHARE + "a(_):P :- x(P).\na(_):0.2.\nseen :- a(1), a(2), \\+ a(3).",
        lambda p: share(p) + 2 * np.log(1 - 0.8 * (1 - p)) + np.log(0.8 * (1 - p)),
        0,
        1,
    ),
    "a count of successes": Style(
        SHARE + "a(_):P :- x(P).\nseen :- aggregate_all(count, (between(1, 8, I), a(I)), 6).",
        lambda p: share(p) + stats.binom.logpmf(6, 8, p),
        0,
        1,
    ),
    "censored lives": Style(
        RATE + "life(_, T):exponential(T, R) :- x(R).\n"
        "seen :- life(1, 0.7), life(2, 2), life(3, T), T > 3, life(4, U), U > 1, U < 2.",
        lambda r: rate(r) + 2 * np.log(r) - 5.7 * r + np.log(np.exp(-r) - np.exp(-2 * r)),
        0,
    ),
    "a censored life with no simple tail": Style(
        RATE + "life(_, T):gamma(T, 3, S) :- x(S).\nseen :- life(1, 2.5), life(2, T), T > 6.",
        lambda s: rate(s) + stats.gamma.logpdf(2.5, 3, 0, s) + stats.gamma.logsf(6, 3, 0, s),
        0,
        25,
    ),
    "cured or censored": Style(
        RATE + "cured:0.3.\nlife(_, T):exponential(T, R) :- x(R).\n"
        "seen :- life(1, 1.5), ( cured ; life(2, T), T > 2 ).",
        lambda r: rate(r) + np.log(r) - 1.5 * r + np.log(0.3 + 0.7 * np.exp(-2 * r)),
        0,
    ),
    "readings cut off at zero": Style(
        LINE + "seen :- forall(row(I, _, Y), (Seen is max(0, Y), y(I, Z), Seen =:= max(0, Z))).",
        lambda b: (
            prior(b)
            + rows(np.where(YS > 0, norm.logpdf(YS, b * XS, 0.8), norm.logcdf(0, b * XS, 0.8)))
        ),
    ),
    "an inequality in the evidence": Style(
        LINE + "seen :- x(B), 2*B < 2.6, forall(row(I, _, Y), y(I, Y)).", line, -8, 1.3
    ),
    "an unknown end of a uniform": Style(
        RATE + "y(_, Y):uniform(Y, -3, H) :- x(H).\n" + EACH,
        lambda h: rate(h) - 6 * np.log(h + 3),
        3.5,
        25,
    ),
    "a mixture by if-then-else": Style(HIDDEN + EACH, mixture),
    "a mixture with shared noise": Style(
        X + "z(_):0.3.\ne(_, E):normal(E, 0, 1).\n"
        "y(I, Y) :- e(I, E), ( z(I) -> x(B), Y is B + E ; Y is 3*E ).\n" + EACH,
        mixture,
    ),
    "a chain passed along a list": Style(
        MOVES + "run([], _).\nrun([I-Y|R], S) :- next(I, S, N), emit(I, N, Y), run(R, N).\n"
        f"seen :- {PAIRS}, first(S), run(Rows, S).",
        markov,
    ),
    "a chain by foldl": Style(
        MOVES + "step(I-Y, S, N) :- next(I, S, N), emit(I, N, Y).\n"
        f"seen :- {PAIRS}, first(S), foldl(step, Rows, S, _).",
        markov,
    ),
    "a chain indexed by time": Style(
        MOVES + "at(0, S) :- first(S).\nat(T, S) :- T > 0, U is T - 1, at(U, R), next(T, R, S).\n"
        "y(T, Y) :- at(T, S), emit(T, S, Y).\n" + EACH,
        markov,
    ),
    "a change point": Style(
        X + "t(T):uniform(T, [1, 2, 3, 4, 5, 6]).\n"
        "y(I, Y):normal(Y, M, 2) :- t(T), ( I < T -> x(M) ; M = 0 ).\n" + EACH,
        change_point,
    ),
    "an autoregression on its own past": Style(
        X + "y(1, Y):normal(Y, 0, 1).\n"
        "y(T, Y):normal(Y, M, 2) :- T > 1, U is T - 1, y(U, Z), x(B), M is B*Z.\n" + EACH,
        lambda b: prior(b) + norm.logpdf(YS[0]) + rows(norm.logpdf(YS[1:], b * YS[:-1], 2)),
    ),
    "a moving average": Style(
        X + "y(_, M, Y):normal(Y, M, 2).\n"
        "step(T-Y, E, Next) :- x(B), M is 0.2*B*E, y(T, M, Y), Next is Y - M.\n"
        "seen :- findall(K/I-Y, (between(1, 4, K), row(I, _, Y)), Rows), foldl(step, Rows, 0, _).",
        moving_average,
    ),
    "a random walk seen through noise": Style(
        RATE + "at(0, 0).\nat(T, L):normal(L, K, S) :- T > 0, U is T - 1, at(U, K),\n"
        "  x(R), S is R + 0.5.\n"
        "y(T, Y):normal(Y, L, 1) :- at(T, L).\n" + EACH,
        lambda r: rate(r) + gaussian(np.minimum.outer(*[np.arange(1, 7)] * 2), r + 0.5),
        0,
        15,
    ),
    "a centred hierarchy": Style(
        RATE + "a(_, A):normal(A, 0, S) :- x(S).\ny(I, Y):normal(Y, A, 1) :- a(I, A).\n" + EACH,
        lambda s: rate(s) + gaussian(np.eye(6), s),
        0,
        15,
    ),
    "a hidden Gaussian vector": Style(
        RATE + "v(V):gaussian(V, [0, 0], [[A, C], [C, A]]) :- x(S), A is S*S, C is A/2.\n"
        "y(I, Y):normal(Y, M, 1) :- v([P, Q]), ( I =< 3 -> M = P ; M = Q ).\n" + EACH,
        lambda s: rate(s) + gaussian(np.kron([[1, 0.5], [0.5, 1]], np.ones((3, 3))), s),
        0,
        15,
    ),
    "a dirichlet and a multinomial": Style(
        "w(W):dirichlet(W, [1, 2, 3]).\nx(P) :- w([P|_]).\nn(N):multinomial(N, 9, W) :- w(W).\n"
        "seen :- n([4, 5, 0]).",
        lambda p: (
            stats.beta.logpdf(p, 5, 10)
            + stats.dirichlet_multinomial.logpmf([4, 5, 0], [1, 2, 3], 9)
        ),
        0,
        1,
    ),
    "a jump at an unknown place": Style(
        X + "y(I, Y):normal(Y, M, 1) :- row(I, X, _), x(B), ( X > B -> M = 2 ; M = 0 ).\n" + EACH,
        lambda b: prior(b) + rows(norm.logpdf(YS, 2 * (b < XS), 1)),
        -10,
        10,
        TEMPERED,
    ),
    "a logarithm behind a guard": Style(
        X + "y(Y):normal(Y, M, 1) :- x(B), ( B > 0 -> M is log(B) ; M = 0 ).\nseen :- y(0.5).",
        lambda b: prior(b) + norm.logpdf(0.5, np.where(b > 0, np.log(b), 0)),
        -10,
        10,
        TEMPERED,
    ),
    "two modes of unequal width": Style(
        X + "y(Y):normal(Y, M, 0.1) :- x(B), M is (B - 1)*(B + 2)*exp(B/4).\nseen :- y(0.0).",
        lambda b: prior(b) + norm.logpdf(0, (b - 1) * (b + 2) * np.exp(b / 4), 0.1),
        method=TEMPERED,
    ),
}


def gaussian(shape, scale):
    """The log density of the data when its covariance is scale^2 shape + 1."""
    sizes, axes = np.linalg.eigh(shape)
    return rows(norm.logpdf(YS @ axes, 0, np.sqrt(1 + scale**2 * sizes)))

"""Rare explanations, hierarchies and rare events: relatives of the cases, against closed forms."""

from itertools import product
from math import comb, exp, log, sqrt

import numpy as np
import pytest
from scipy import stats
from test_distributions import SCALARS, parse
from test_sampling_methods import assert_agrees, normal

from hornbook.inference import automatic
from hornbook.inference.drivers import rare, starts, tempering, weighing
from hornbook.inference.drivers.pieces import pieces_of
from hornbook.model.distributions import batch
from hornbook.terms.writer import format_term
from hornbook.worlds.steering.flattening import Flattening
from models import Loaded


@pytest.fixture(autouse=True)
def small_populations(monkeypatch):
    monkeypatch.setattr(weighing, "_MOST_CANDIDATES", 0)  # or the easier models are not tempered
    monkeypatch.setattr(rare, "_SIZE", 1024)
    monkeypatch.setattr(rare, "_MOST_ROUNDS", 1)
    monkeypatch.setattr(starts, "_FEWEST_TEMPERED", 512)
    monkeypatch.setattr(tempering, "_FEWEST_TO_SPLIT", 2048)


def terms(program, text):
    return program.loader.read_query(f"t({text})", "query").term[1:]


TAIL = stats.gamma.sf(14, 2)
RARE_CAUSES = {
    "a head that is asked for second": (
        "kind(ok):0.9999 ; kind(bad):0.0001. y(Y):gaussian(Y,0,1) :- kind(ok)."
        " y(Y):gaussian(Y,6,1) :- kind(bad).",
        "kind(bad), y(4.5)",
        1e-4 * normal(4.5, 6, 1) / (1e-4 * normal(4.5, 6, 1) + 0.9999 * normal(4.5, 0, 1)),
    ),
    "the tail of a gamma": (
        "x(X):gamma(X,2,1). f:0.00001. e :- f. e :- x(X), X > 14.",
        "f, e",
        1e-5 / (1e-5 + TAIL - 1e-5 * TAIL),
    ),
    "a large count": (
        "n(N):poisson(N,2). f:0.00005. e :- f ; n(N), N >= 10.",
        "f, e",
        5e-5 / (5e-5 + stats.poisson.sf(9, 2) * (1 - 5e-5)),
    ),
    "a cause behind a count, beside a leak": (
        "k(N):poisson(N,1). big:0.9 :- k(N), N >= 8. big:0.000001.",
        "(k(N), N > 7), big",
        1 / (1 + 1e-6 * stats.poisson.cdf(7, 1) / (0.9 * stats.poisson.sf(7, 1))),
    ),
    "the end of an interval": (
        "u(U):uniform(U,0,1). f:0.00002. e :- f ; u(U), U > 0.99997.",
        "f, e",
        0.4,
    ),
}


@pytest.mark.parametrize("method", ["lw", "mh", "particle"])
@pytest.mark.parametrize("kind", RARE_CAUSES)
def test_an_explanation_that_is_rare_beforehand_gets_its_due(kind, method):
    text, question, truth = RARE_CAUSES[kind]
    assert_agrees(Loaded(text).estimate(f"mc_{method}_sample({question}, 1000, X)"), truth, 0.3)


SEEN = [0.5, 1.5, 2.5]
PRECISION = 1 / 100 + 3 / 1.01
HIERARCHIES = {
    "centred": "mu(M):normal(M,0,10). th(_,T):normal(T,M,1) :- mu(M)."
    " y(I,Y):normal(Y,T,0.1) :- th(I,T).",
    "tight": "mu(M):normal(M,0,10). th(_,T):normal(T,M,0.1) :- mu(M)."
    " y(I,Y):normal(Y,T,1) :- th(I,T).",
    "by constraint": "mu(M):normal(M,0,10). off(_,D):normal(D,0,1). err(_,E):normal(E,0,0.1)."
    " y(I,Y) :- mu(M), off(I,D), {Y = M + D + E}, err(I,E).",
}


@pytest.mark.parametrize(
    ("kind", "worlds"), [*((kind, "auto") for kind in HIERARCHIES), ("tight", "single")]
)
def test_chains_move_the_parent_of_a_hierarchy(kind, worlds):
    evidence = ",".join(f"y({i},{y})" for i, y in enumerate(SEEN))
    program = Loaded(HIERARCHIES[kind], worlds=worlds)
    estimate = program.estimate(f"mc_mh_expectation(mu(M), ({evidence}), 1500, M, X)")
    assert_agrees(estimate, sum(SEEN) / 1.01 / PRECISION, 0.5)


def test_tempered_weights_estimate_the_evidence_and_positive_numbers_keep_their_density():
    program = Loaded("rate(R):gamma(R,2,1). wait(_,W):exponential(W,R) :- rate(R).")
    goals = terms(program, "rate(R), R, forall(between(1,20,I), wait(I,0.002))")
    with program.machine.running():
        draws = automatic.draws_given(program.machine, *goals, effective=200)
    rates = np.array([rate for [rate] in draws.answers])
    error = sqrt(22 / 1.04**2 / draws.effective_size(rates))
    assert draws.method == automatic.TEMPERED
    assert draws.weights @ rates == pytest.approx(22 / 1.04, abs=4.5 * error)
    expected = sum(map(log, range(1, 22))) - 22 * log(1.04)
    assert draws.log_evidence == pytest.approx(expected, abs=4.5 * draws.log_evidence_error)


def test_a_diagnosis_with_many_findings_is_settled_by_imitating_the_first_try(monkeypatch):
    monkeypatch.setattr(tempering, "_FEWEST_ISLANDS", 17)
    monkeypatch.setattr(starts, "BUDGET", 300_000)
    causes = [(j % 5, (j + 2) % 5) for j in range(15)]
    text = "d(_):0.002." + "".join(
        f" f({j}):0.01. f({j}):0.7 :- d({a}). f({j}):0.4 :- d({b})."
        for j, (a, b) in enumerate(causes)
    )
    seen = [j in (0, 1, 3, 4, 5, 6, 7, 10, 11, 13) for j in range(15)]
    states = np.array(list(product([0, 1], repeat=5)))
    mass = np.where(states, 0.002, 0.998).prod(1)
    for (a, b), is_seen in zip(causes, seen, strict=True):
        absent = 0.99 * 0.3 ** states[:, a] * 0.6 ** states[:, b]
        mass *= 1 - absent if is_seen else absent
    evidence = ",".join("\\+ " * (not is_seen) + f"f({j})" for j, is_seen in enumerate(seen))
    estimate = Loaded(text).estimate(f"mc_lw_sample(d(2), ({evidence}), 1000, X)")
    assert "tempering" in estimate["notes"][0]
    assert_agrees(estimate, mass @ states[:, 2] / mass.sum(), 0.3)


def test_a_quantity_that_never_varied_has_no_r_hat_and_is_not_taken_as_known():
    estimate = Loaded("a:0.5. b:0.000001.").estimate("mc_mh_sample(b, a, 400, X)")
    assert "rHat" not in estimate
    assert estimate["interval"][1] > 3 / 400
    assert "succeeded in none" in estimate["warnings"][0]


@pytest.mark.parametrize("worlds", ["single", "batch"])
def test_a_mean_names_an_outcome_that_was_never_drawn(worlds):
    text = """win(1000000):0.000001 ; win(0):0.999999.
    bonus(B):discrete(B, [0:0.9999999, 77:0.0000001]).
    tip(1):0.03 ; tip(0):0.97."""
    goal = "mc_expectation((win(W), bonus(B), tip(T)), 1000, W+B+T, X)"
    [warning] = Loaded(text, worlds=worlds).estimate(goal)["warnings"]
    assert "win(1000000) at line 1 of model (probability 1e-06), 77 at line 2" in warning
    assert "tip" not in warning


def test_the_interval_of_a_skewed_mean_reaches_further_on_the_side_of_the_tail():
    estimate = Loaded("x(X):lognormal(X,0,2).").estimate("mc_expectation(x(V), 1000, V, X)")
    low, high = estimate["interval"]
    assert high - estimate["value"] > 1.3 * (estimate["value"] - low)


# Two cuts of the same size, found by searches of very different lengths
LADDER = """
up(_,_):0.999.
link(s,N) :- member(N,[1,2,3]).
link(A,B) :- integer(A), A =< 12, between(1,3,D), B is A+D, B =< 15.
link(N,t) :- member(N,[13,14,15]).
:- table reach/1.
reach(s).  reach(B) :- reach(A), link(A,B), up(A,B).
"""
RARE_EVENTS = {
    "a sum of counts": (
        "n(_,N):poisson(N,1).",
        "(n(1,A), n(2,B), A+B >= 15)",
        stats.poisson.sf(14, 2),
    ),
    "either tail": (
        "x(X):normal(X,0,1).",
        "(x(X), (X > 6 ; X < -6.1))",
        stats.norm.sf([6, 6.1]).sum(),
    ),
    "a heavy tail": ("x(X):cauchy(X,0,1).", "(x(X), X > 1.0e9)", stats.cauchy.sf(1e9)),
    "many parts": (
        "bad(_,B):bernoulli(B,0.001).",
        "(aggregate_all(count, (between(1,40,I), bad(I,1)), N), N >= 5)",
        sum(comb(40, k) * 0.001**k * 0.999 ** (40 - k) for k in range(5, 41)),
    ),
    "two cuts": (LADDER, "\\+ reach(t)", 2e-9),
}


@pytest.mark.parametrize("kind", RARE_EVENTS)
def test_a_rare_event_is_reached_with_a_relative_error(kind):
    text, query, truth = RARE_EVENTS[kind]
    program = Loaded(text)
    with program.machine.running():
        chance = automatic.probability_given(program.machine, *terms(program, f"{query}, true"))
    width = log(chance.interval[1] / chance.interval[0])
    assert width < 1.6
    assert abs(log(chance.value / truth)) < 1.1 * width


def test_a_rare_event_given_evidence_is_a_ratio_of_two_chances():
    program = Loaded("x(X):normal(X,0,1). y(Y):normal(Y,X,1) :- x(X).")
    with program.machine.running():
        goals = terms(program, "(x(X), X > 4.5), y(1.0)")
        low, high = automatic.probability_given(program.machine, *goals).interval
    assert low * exp(-0.3) < stats.norm.sf(4.5, 0.5, sqrt(0.5)) < high * exp(0.3) < 4 * low


def test_evidence_is_taken_apart_through_predicates_forall_and_maplist():
    program = Loaded("c(_):0.5. row(1). row(2). seen :- forall(row(I), c(I)), maplist(c, [a,b]).")
    pieces = pieces_of(program.machine, *terms(program, "(seen, c(X), c(z))"))
    shown = [format_term(piece[1] if piece[0] == "->" else piece[0]) for piece in pieces]
    assert shown == ["c(1)", "c(2)", "c(a)", "c(b)", "c", "c(z)"]


@pytest.mark.parametrize(
    "text", [text for text in SCALARS if parse(text)[0].widened or parse(text)[0].continuous]
)
def test_weights_bring_draws_from_a_flattened_law_back_to_the_prior(text):
    law, generator, count = parse(text), np.random.default_rng(2), 4000
    flat = Flattening(
        batch.ARRAYS,
        law,
        lambda wide: wide[0].draw(generator, count, *wide[1]),
        lambda wide, x: batch.log_density(*wide, x),
    )
    with np.errstate(all="ignore"):
        values = flat.value(0.3, batch.draw(*law, generator, count).values)
        weights = np.exp(flat.log_density(1, values) - flat.log_density(0.3, values))
    edge = SCALARS[text].ppf(0.4)
    terms = np.where(flat.admits(values) & (values <= edge), weights, 0)
    expected = SCALARS[text].cdf(edge)
    assert terms.mean() == pytest.approx(expected, abs=4.5 * terms.std() / count**0.5 + 1e-9)

"""Every method against closed forms, in batches and world by world.

The tolerance is the estimate's own interval, widened to about four and a half standard errors.
`test_error_bars.py` shows that those intervals can be believed.
"""

import re
from itertools import product
from math import exp, pi, prod, sqrt

import pytest

from models import Loaded, checks

BOTH_WAYS = pytest.mark.parametrize("worlds", ["single", "batch"])


def assert_agrees(estimate, truth, widest):
    low, high = estimate["interval"]
    assert high - low < widest
    assert abs(estimate["value"] - truth) <= 1.15 * (high - low) + 1e-9


def normal(x, mean, variance):
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


@pytest.mark.parametrize(("text", "check"), checks("sample_*.pl"))
def test_the_cases_also_hold_world_by_world(text, check):
    goal, _, expected = check.rpartition(" = ")
    count = 150 if "specks" in goal else 1500
    estimate = Loaded(text, worlds="single").estimate(re.sub(r",\d+000,", f",{count},", goal))
    truth, _, tolerance = expected.partition(" +- ")
    if tolerance != "0.5":
        assert_agrees(estimate, float(truth), max(0.25, 0.2 * float(truth)))


# The number of variables differs from world to world, which a chain must correct for.
STAIRS = """
climb(_):0.6.
height(N, N) :- \\+ climb(N).
height(N, H) :- climb(N), M is N + 1, height(M, H).
odd :- height(0, H), H mod 2 =:= 1.
"""


@BOTH_WAYS
@pytest.mark.parametrize(
    "goal",
    [
        "mc_rejection_expectation(height(0,H), odd, 2000, H, X)",
        "mc_lw_expectation(height(0,H), odd, 2000, H, X)",
        "mc_particle_expectation(height(0,H), [odd], 3000, H, X)",
        "mc_mh_expectation(height(0,H), odd, 4000, H, X)",
        "mc_mh_expectation(height(0,H), odd, 4000, H, X, [lag(3), mix(50)])",
        "mc_gibbs_expectation(height(0,H), odd, 4000, H, X, [])",
        "mc_gibbs_expectation(height(0,H), odd, 4000, H, X, [block(2)])",
    ],
)
def test_worlds_of_different_sizes_get_their_due(goal, worlds):
    assert_agrees(Loaded(STAIRS, worlds=worlds).estimate(goal), 1 + 2 * 0.36 / 0.64, 0.7)


CONJUGATE = """
bias(B):beta(B, 2, 3).
toss(_, B):B.
tosses([], _).
tosses([S|Ss], I) :- bias(B), ( S == h -> toss(I, B) ; \\+ toss(I, B) ), J is I + 1, tosses(Ss, J).

rate(R):gamma(R, 3, 2).
count(_, R, K):poisson(K, R).
counted(I, K) :- rate(R), count(I, R, K).

level(M):gaussian(M, 0, 4).
noise(_, M, Y):gaussian(Y, M, 1).
reading(I, Y) :- level(M), noise(I, M, Y).

shares(S):dirichlet(S, [1, 1, 2]).
ballots(S, V):multinomial(V, 6, S).
votes(V) :- shares(S), ballots(S, V).

spot(P):gaussian(P, [0, 0], [[1, 0.5], [0.5, 1]]).
blur(P, Q):gaussian(Q, P, [[1, 0], [0, 1]]).
photo(Q) :- spot(P), blur(P, Q).
"""


@BOTH_WAYS
@pytest.mark.parametrize("method", ["lw", "mh", "particle"])
@pytest.mark.parametrize(
    ("query", "evidence", "truth"),
    [
        ("bias(V)", "tosses([h,h,t,h,h,h,t,h],1)", 8 / 13),
        ("rate(V)", "counted(1,4), counted(2,7)", 14 / 2.5),
        ("level(V)", "reading(1,1.5), reading(2,2.5)", 4 / 2.25),
        ("shares([V|_])", "votes([4,1,1])", 0.5),
        ("spot([V,_])", "photo([1.0,2.0])", 2.75 / 3.75),
    ],
)
def test_conjugate_models_agree_with_their_closed_forms(query, evidence, truth, method, worlds):
    evidence = f"[{evidence}]" if method == "particle" else f"({evidence})"
    count = 3000 if worlds == "batch" else 600
    goal = f"mc_{method}_expectation({query}, {evidence}, {count}, V, X)"
    assert_agrees(
        Loaded(CONJUGATE, worlds=worlds).estimate(goal),
        truth,
        truth if worlds == "single" else truth / 2,
    )


KALMAN = """
start(S):gaussian(S, 0, 1).
drift(_, D):gaussian(D, 0, 2).
jitter(_, J):gaussian(J, 0, 1).
state(0, S) :- start(S).
state(T, S) :- T > 0, U is T - 1, state(U, R), {S = 0.9*R + D}, drift(T, D).
seen(T, Y) :- state(T, S), {Y = S + 2*J}, jitter(T, J).
"""
SEEN = [1.0, 2.5, 0.5, 3.0, 4.5]


def kalman_means():
    mean, variance = 0.0, 1.0
    for seen in SEEN:
        mean, variance = 0.9 * mean, 0.81 * variance + 2
        gain = variance / (variance + 4)
        mean, variance = mean + gain * (seen - mean), (1 - gain) * variance
        yield mean


@BOTH_WAYS
def test_a_particle_filter_follows_the_kalman_filter_at_every_step(worlds):
    steps = range(1, len(SEEN) + 1)
    queries = ",".join(f"state({t},S{t})" for t in steps)
    evidence = ",".join(f"seen({t},{y})" for t, y in zip(steps, SEEN, strict=True))
    arguments = ",".join(f"S{t}" for t in steps)
    program = Loaded(KALMAN, worlds=worlds)
    program.ask(f"mc_particle_expectation([{queries}], [{evidence}], 200, [{arguments}], X)")
    estimates = [report for report in program.reports if report["type"] == "estimate"]
    for estimate, truth in zip(estimates, kalman_means(), strict=True):
        assert_agrees(estimate, truth, 1.2)


@BOTH_WAYS
def test_weighting_agrees_with_the_kalman_filter(worlds):
    evidence = ",".join(f"seen({t},{y})" for t, y in enumerate(SEEN[:3], 1))
    goal = f"mc_lw_expectation(state(3,S), ({evidence}), 250, S, X)"
    assert_agrees(Loaded(KALMAN, worlds=worlds).estimate(goal), list(kalman_means())[2], 1.5)


@BOTH_WAYS
def test_the_densities_of_two_explanations_add(worlds):
    program = """
    loud:0.5.
    near(Y):gaussian(Y, 0, 1).
    far(Y):gaussian(Y, 1, 1) :- loud.
    heard(Y) :- near(Y).
    heard(Y) :- far(Y).
    """
    near, far = normal(1, 0, 1), normal(1, 1, 1)
    estimate = Loaded(program, worlds=worlds).estimate("mc_lw_sample(loud, heard(1.0), 3000, X)")
    assert_agrees(estimate, (near + far) / (2 * near + far), 0.07)


@BOTH_WAYS
def test_a_censored_reading_is_found_behind_the_density_that_could_also_explain_it(worlds):
    program = """
    high:0.5.
    raw(_, Y):gaussian(Y, 1, 1) :- high.
    raw(_, Y):gaussian(Y, 0, 1) :- \\+ high.
    shown(I, Y) :- raw(I, Y), Y < 1.
    shown(I, 1.0) :- raw(I, Y), Y >= 1.
    """
    evidence = "shown(1,0.2), shown(2,1.0), shown(3,0.7), shown(4,1.0), shown(5,-0.1)"
    odds = (0.5 / 0.158655) ** 2 * exp(0.2 + 0.7 - 0.1 - 1.5)
    estimate = Loaded(program, worlds=worlds).estimate(f"mc_lw_sample(high, ({evidence}), 1000, X)")
    assert_agrees(estimate, odds / (1 + odds), 0.4)


@BOTH_WAYS
def test_weighting_reaches_rare_evidence_when_one_rule_is_both_hidden_and_observed(worlds):
    program = """
    P::coin(_, P).
    ill :- coin(ill, 0.3).
    test(I) :- ill, coin(I, 0.02).
    test(I) :- \\+ ill, coin(I, 0.015).
    calm(I) :- \\+ coin(I, 0.99).
    """
    evidence = "test(1), test(2), calm(a), test(3), calm(b), test(4), calm(c)"
    odds = 3 / 7 * (4 / 3) ** 4
    estimate = Loaded(program, worlds=worlds).estimate(f"mc_lw_sample(ill, ({evidence}), 1000, X)")
    assert_agrees(estimate, odds / (1 + odds), 0.1)


@BOTH_WAYS
def test_weighting_keeps_an_unlikely_explanation_that_cannot_be_forced(worlds):
    program = """
    fault:0.01.
    load(L):uniform_dens(L, 0, 1).
    alarm :- fault.
    alarm :- load(L), L > 0.98.
    """
    estimate = Loaded(program, worlds=worlds).estimate("mc_lw_sample(fault, alarm, 2000, X)")
    assert_agrees(estimate, 0.01 / (1 - 0.99 * 0.98), 0.3)


@BOTH_WAYS
@pytest.mark.parametrize("method", ["rejection", "lw", "mh", "particle"])
def test_an_action_cuts_an_atom_off_from_its_causes(method, worlds):
    program = Loaded("rain:0.3. wet:0.9 :- rain. slip:0.5 :- wet.", worlds=worlds)
    assert_agrees(program.estimate(f"mc_{method}_sample((rain,slip), do(wet), 1000, X)"), 0.15, 0.1)
    assert program.ask(f"mc_{method}_sample(slip, (rain, do(\\+ wet)), 100, X)") == 0
    assert program.ask(f"mc_{method}_sample(rain, wet, 100, X)") == 1


@BOTH_WAYS
def test_a_cyclic_model_keeps_no_table_from_one_world_to_the_next(worlds):
    program = """
    0.5::link(a,b). 0.5::link(b,a). 0.5::link(b,c). 0.5::link(a,c).
    path(X,Y) :- path(X,Z), link(Z,Y).
    path(X,Y) :- link(X,Y).
    """
    program = Loaded(program, worlds=worlds)
    assert_agrees(program.estimate("mc_sample(path(a,c), 1000, X)"), 0.625, 0.07)
    assert_agrees(program.estimate("mc_mh_sample(link(a,c), path(a,c), 2000, X)"), 0.8, 0.15)


def test_a_nested_query_has_worlds_of_its_own_and_reports_nothing():
    program = Loaded("""
    :- table coin/0.
    coin:0.5.
    steady :- ( coin -> A = 1 ; A = 0 ), mc_sample(coin, 30, P), P > 0, P < 1,
              ( coin -> A = 1 ; A = 0 ).
    """)
    assert program.ask("mc_sample(steady, 40, X)") == 1
    assert [report["type"] for report in program.reports].count("estimate") == 1


def test_a_distribution_defined_in_prolog_is_drawn_and_weighted():
    program = Loaded("""
    steep:0.5.
    x(X):user(X, power(3)) :- steep.
    x(X):user(X, power(1)) :- \\+ steep.
    n(N):user(N, die(2)) :- steep.
    n(N):user(N, die(600)) :- \\+ steep.
    power(K, X) :- random(U), X is U ** (1/K).
    power(K, X, D) :- D is K * X ** (K-1).
    die(Sides, N) :- random_between(1, Sides, N).
    die(Sides, N, P) :- ( N =< Sides -> P is 1/Sides ; P = 0 ).
    disc(die).
    """)
    assert_agrees(program.estimate("mc_expectation(x(V), 500, V, X)"), 0.625, 0.06)
    assert_agrees(program.estimate("mc_lw_sample(steep, x(0.5), 500, X)"), 3 / 7, 0.11)
    assert_agrees(program.estimate("mc_lw_sample(steep, n(2), 500, X)"), 300 / 301, 0.03)


@BOTH_WAYS
def test_switches_and_distributional_clauses_are_sampled(worlds):
    prism = Loaded("values(c,[h,t]). :- set_sw(c,[0.8,0.2]).", worlds=worlds)
    assert_agrees(prism.estimate("mc_sample((msw(c,h), msw(c,h)), 1000, X)"), 0.64, 0.07)
    clauses = """
    :- use_module(library(mcintyre)).
    kind ~ finite([0.25:big, 0.75:small]).
    size ~ gaussian(2, 1) := kind ~= big.
    size ~ gaussian(0, 1) := kind ~= small.
    """
    estimate = Loaded(clauses, worlds=worlds).estimate("mc_lw_sample(kind~=big, size~=1.0, 999, X)")
    assert_agrees(estimate, 0.25, 0.07)


@BOTH_WAYS
def test_a_proposal_never_makes_a_recursion_endless(worlds):
    program = """
    forks(_):0.3.
    leaves(P, N) :- forks(P), leaves(l(P), L), leaves(r(P), R), N is L + R.
    leaves(P, 1) :- \\+ forks(P).
    """
    goal = "mc_lw_sample((forks(l(top)), forks(r(top))), (leaves(top, N), N =:= 4), 500, X)"
    assert_agrees(Loaded(program, worlds=worlds).estimate(goal), 1 / 5, 0.2)


@BOTH_WAYS
def test_weighting_copes_with_thirty_signs_that_each_have_several_causes(worlds):
    seen = [i % 4 == 0 or i % 7 == 1 for i in range(30)]
    clauses = "sign({0}):0.6 :- cause({1}). sign({0}):0.2 :- cause({2}). sign({0}):0.1.\n"
    program = "cause(_):0.3.\n" + "".join(clauses.format(i, i % 4, (i + 1) % 4) for i in range(30))
    evidence = ",".join("\\+ " * (not is_seen) + f"sign({i})" for i, is_seen in enumerate(seen))
    mass = [0, 0]
    for causes in product([0, 1], repeat=4):
        absent = [0.4 ** causes[i % 4] * 0.8 ** causes[(i + 1) % 4] * 0.9 for i in range(30)]
        likelihood = prod(1 - p if is_seen else p for p, is_seen in zip(absent, seen, strict=True))
        mass[causes[1]] += likelihood * prod(0.3 if cause else 0.7 for cause in causes)
    goal = f"mc_lw_sample(cause(1), ({evidence}), 600, X)"
    assert_agrees(Loaded(program, worlds=worlds).estimate(goal), mass[1] / sum(mass), 0.3)


@pytest.mark.parametrize("method", ["rejection", "lw", "mh", "particle"])
def test_a_cycle_through_negation_that_no_world_closes_is_sampled(method):
    program = """
    move(a,b):0.5 ; move(b,a):0.3.
    move(b,c):0.5.
    wins(X) :- move(X,Y), \\+ wins(Y).
    """
    estimate = Loaded(program).estimate(f"mc_{method}_sample(wins(a), \\+ wins(b), 150, X)")
    assert_agrees(estimate, 0.25 / 0.35, 0.5)


@BOTH_WAYS
@pytest.mark.parametrize("first", ["a:0.00001.", "a :- x, y. x:0.002. y:0.005."])
def test_weighting_finds_a_rare_explanation_that_no_failure_points_to(first, worlds):
    program = Loaded(first + " b:0.01. c:0.01. d:0.5. e :- a. e :- b, c, \\+ d.", worlds=worlds)
    assert_agrees(program.estimate("mc_lw_sample(a, e, 1000, X)"), 1 / 6, 0.2)

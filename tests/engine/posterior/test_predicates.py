"""The choice of method, the table, and queries in the fitted worlds."""

import math

import numpy as np
import pytest
from fitting import is_near, report, table
from scipy import stats

from hornbook import HornbookError, Prolog
from hornbook.inference.posterior.samplers.chains import Chains
from models import Loaded, checks, run_check

# The posterior of the mean is N(1.5, 0.5^2).
LEVEL = """
level(M):normal(M, 0, 1).
reading(_, Y):normal(Y, M, 1) :- level(M).
seen :- reading(1, 1.0), reading(2, 2), reading(3, 3.0).
"""
GROUPS = """
rate(_Group, P):beta(P, 1, 1).
wins(Group, K):binomial(K, 10, P) :- rate(Group, P).
best(G) :- rate(a, A), rate(b, B), ( A > B -> G = a ; G = b ).
seen :- wins(a, 7), wins(b, 2).
"""
LAWN = "rain:0.3.\nhose:0.5.\nwet :- rain.\nwet :- hose.\ndie(N):uniform(N, [1, 2, 3])."


@pytest.mark.parametrize(("text", "check"), checks("fit_*.pl"))
def test_a_case(text, check):
    run_check(Loaded(text), check)


def test_an_unbound_key_has_a_row_for_each_variable_that_the_evidence_met():
    rows = table(GROUPS, "posterior(rate(G, P), seen)")
    assert list(rows) == ["rate(a, P)", "rate(b, P)"]
    assert is_near(rows["rate(a, P)"], 8 / 12)
    assert rows["rate(b, P)"]["interval"] == pytest.approx(
        stats.beta.interval(0.95, 3, 9), abs=0.05
    )


def test_a_discrete_value_has_its_probabilities():
    rows = table(GROUPS, "posterior(best(G), seen)")
    grid = np.linspace(0.0005, 0.9995, 1000)
    assert is_near(
        rows["best(b)"], (stats.beta.pdf(grid, 3, 9) * stats.beta.cdf(grid, 8, 4)).mean()
    )
    assert rows["best(a)"]["mean"] + rows["best(b)"]["mean"] == pytest.approx(1)


def test_each_number_of_a_conjunction_has_one_row():
    rows = table(GROUPS, "posterior((rate(G, P), rate(a, A), _B is A*2, D is P - A), seen)")
    assert len(rows) == 5
    assert {"rate(a, P)", "rate(b, P)", "rate(a, A)"} < set(rows)


def test_a_query_sees_observed_values_and_predicts_new_ones():
    prolog = Prolog(LEVEL, seed=1)
    rows = table(prolog, "posterior((member(I, [2, new]), reading(I, Y)), seen)")
    assert (rows["reading(2, Y)"]["mean"], rows["reading(2, Y)"]["sd"]) == (2, 0)
    assert is_near(rows["reading(new, Y)"], 1.5)
    assert rows["reading(new, Y)"]["sd"] == pytest.approx(1.25**0.5, rel=0.1)
    assert prolog.once("posterior_prob(seen, seen, P)")["P"] == 1


def test_a_variable_named_by_computed_numbers_is_found_again():
    model = LEVEL + (
        "next(_, Last, Y):normal(Y, M, 1) :- level(L), M is (L + 0.1)/3*Last + exp(L)/7.\n"
        "series([A, B]) :- next(1, 0.3, A), next(2, A, B)."
    )
    assert Prolog(model).once("posterior_mean(series(S), series([0.7, 1.9]), S, M)")["M"] == [
        0.7,
        1.9,
    ]


def test_hidden_choices_are_drawn_given_the_evidence():
    model = LEVEL + (
        "odd(_):0.2.\ny(I, Y):normal(Y, M, 1) :- ( odd(I) -> M = 0 ; level(M) ).\n"
        "all :- seen, y(1, 0.2)."
    )
    joint = 0.2 * stats.norm.pdf(0.2), 0.8 * stats.norm.pdf(0.2, 1.5, 1.25**0.5)
    assert is_near(table(model, "posterior(odd(I), all)")["odd(1)"], joint[0] / sum(joint))


def test_a_censored_value_is_drawn_beyond_its_limit():
    model = "life(T):exponential(T, 2).\nn(K):poisson(K, 1).\nseen :- life(T), T > 30, n(K), K > 9."
    rows = table(model, "posterior((life(T), n(K)), seen)")
    assert is_near(rows["life(T)"], 30.5)
    assert is_near(rows["n(K)"], stats.poisson.expect(lambda k: k, (1,), lb=10, conditional=True))


def test_a_query_with_side_effects_runs_in_the_same_fitted_worlds():
    goal = "(level(M), b_setval(v, M), b_getval(v, V), reading(2, Y), Z is V + Y)"
    fit = report(LEVEL, f"posterior_mean({goal}, seen, Z, _)")
    assert fit["method"] == "Hamiltonian Monte Carlo"
    assert fit["value"] == pytest.approx(3.5, abs=4.5 * 0.5 / 1000**0.5)


def test_an_action_in_the_evidence_is_obeyed():
    assert is_near(
        table(LEVEL, "posterior(reading(9, Y), (do(level(5)), seen))")["reading(9, Y)"], 5
    )


def test_a_small_discrete_model_is_exact():
    prolog = Prolog(LAWN)
    assert report(prolog, "posterior_prob(rain, wet, _)")["method"] == "exact"
    assert prolog.once("posterior_prob(rain, wet, P)")["P"] == pytest.approx(0.3 / 0.65)
    assert prolog.once("posterior_mean((die(N), N > 1), wet, [N, 2*N], M)")["M"] == pytest.approx(
        [2.5, 5]
    )
    assert prolog.once("posterior_prob((rain | wet), true, P)")["P"] == pytest.approx(0.3 / 0.65)
    assert prolog.once("log_evidence(wet, L)")["L"] == pytest.approx(math.log(0.65))
    assert table(prolog, "posterior(die(N), wet)")["die(2)"]["mean"] == pytest.approx(1 / 3)


def test_with_no_evidence_the_prior_is_sampled():
    fit = report(LEVEL, "posterior(level(M), true)")
    assert fit["method"] == "forward sampling"
    assert is_near(fit["rows"][0], 0)


def test_evidence_that_cannot_be_traced_falls_back_and_says_why():
    model = "n(N):poisson(N, 3).\ny(Y):normal(Y, N, 1) :- n(N)."
    fit = report(model, "posterior(n(N), y(5.0))")
    weights = stats.poisson.pmf(range(30), 3) * stats.norm.pdf(5, range(30))
    assert "hidden count" in fit["notes"][0]
    assert is_near(fit["rows"][0], np.average(range(30), weights=weights))


def test_an_unbound_key_has_its_rows_when_the_evidence_cannot_be_traced():
    model = "w(_, W):normal(W, 0, 1).\nseen :- w(a, A), w(b, B), msort([A, B], [A, B])."
    rows = table(model, "posterior(w(K, W), seen)")
    assert is_near(rows["w(a, W)"], -(math.pi**-0.5))
    assert is_near(rows["w(b, W)"], math.pi**-0.5)


def test_a_gap_in_an_array_is_left_unobserved():
    fit = report(LEVEL, "posterior(level(M), (seen, reading(4, Y)))", Y=math.nan)
    assert is_near(fit["rows"][0], 1.5)


def test_a_series_that_is_not_linear_is_sampled_by_its_values():
    model = (
        "s(S):gamma(S, 20, 0.05).\nat(0, 0).\n"
        "at(T, L):normal(L, M, S) :- T > 0, U is T - 1, at(U, K), s(S), M is sin(K).\n"
        "y(T, Y):normal(Y, L, 0.01) :- at(T, L).\n"
        "seen :- forall(between(1, 50, T), (Y is cos(T), y(T, Y)))."
    )
    grid, path = np.linspace(0.2, 2, 500), np.append(0, np.cos(np.arange(1, 51)))
    steps = stats.norm.pdf(path[1:], np.sin(path[:-1]), grid[:, None]).prod(1)
    mean = np.average(grid, weights=steps * stats.gamma.pdf(grid, 20, 0, 0.05))
    assert is_near(table(model, "posterior(s(S), seen)")["s(S)"], mean)


def test_a_probability_too_small_for_the_draws_is_still_found():
    found = report(LEVEL, "posterior_prob((level(M), M > 4), seen, _)")
    assert found["value"] == pytest.approx(stats.norm.sf(5), rel=0.5)


def test_an_argument_that_the_clause_computes_with_is_taken_from_the_evidence():
    model = (
        "at(0, L):normal(L, 0, 1).\nat(T, L):normal(L, K, 1) :- T > 0, U is T - 1, at(U, K).\n"
        "y(Y):normal(Y, L, 1) :- at(2, L)."
    )
    rows = table(model, "posterior(at(T, L), y(4.0))")
    assert all(is_near(rows[f"at({t}, L)"], t + 1) for t in range(3))


def test_components_that_can_swap_places_get_the_same_posterior():
    model = (
        "m(_, M):normal(M, 0, 5).\nz(_, K):uniform(K, [1, 2, 3]).\n"
        "y(I, Y):normal(Y, M, 0.3) :- z(I, K), m(K, M).\n"
        "seen :- forall(nth1(I, [-4, -4.2, -3.8, 0, 0.1, -0.1, 4, 4.1, 3.9], Y), y(I, Y))."
    )
    fit = report(model, "posterior(m(K, M), seen)")
    assert fit["method"] == "tempered particles"
    assert all(is_near(row, 0) for row in fit["rows"])


def test_chains_that_do_not_mix_are_reported_by_variable(monkeypatch):
    monkeypatch.setattr("hornbook.inference.posterior.fit._MOST_WORK", 1e6)
    model = "w(_, W):normal(W, 0, 10).\ny(Y):normal(Y, R, 0.001) :- w(a, A), w(b, B), R is A*A+B*B."
    with pytest.warns(UserWarning, match=r"w\([ab], W\)|modes"):
        report(model, "posterior(w(K, W), y(25.0))")


def test_posterior_sample_gives_as_many_draws_as_asked():
    draws = Prolog(LEVEL, seed=1).once("posterior_sample(level(M), seen, 3000, M, D)")["D"]
    assert len(draws) == 3000
    assert stats.kstest(draws[:300], "norm", (1.5, 0.5)).pvalue > 0.001


def test_python_gets_arrays_by_chain():
    draws = Prolog(GROUPS, seed=1).once("posterior(rate(G, P), seen)").draws
    assert list(draws) == ["rate(a, P)", "rate(b, P)"]
    assert draws["rate(a, P)"].shape[0] == 16


def test_queries_share_a_fit_until_the_program_or_a_chosen_seed_changes():
    prolog = Prolog(
        ":- dynamic row/2.\nrow(1, 1.0).\n" + LEVEL + "all :- forall(row(I, Y), reading(I, Y))."
    )
    goal = "posterior_mean(level(M), all, M, _)"

    def is_shared(goal=goal, **options):
        return any("shared" in note for note in report(prolog, goal, **options)["notes"])

    assert [is_shared(), is_shared(), is_shared(seed=1), is_shared(seed=1)] == [
        False,
        True,
        False,
        True,
    ]
    assert not is_shared(f"assertz(row(2, 9.0)), {goal}")
    assert report(prolog, goal)["value"] == pytest.approx(0.5, abs=0.1)
    assert report(prolog, goal, seed=2)["value"] == report(prolog, goal, seed=2)["value"]
    assert report(prolog, goal, seed=2)["value"] != report(prolog, goal, seed=3)["value"]


def test_stop_keeps_the_draws_so_far(monkeypatch):
    move, program = Chains.move, Loaded(LEVEL)

    def stopping(chains, *arguments):
        if chains.gradients > 150:
            raise KeyboardInterrupt
        return move(chains, *arguments)

    monkeypatch.setattr(Chains, "move", stopping)
    with pytest.raises(KeyboardInterrupt):
        program.ask("posterior(level(M), seen)")
    assert program.reports[-1]["partial"]
    assert is_near(program.reports[-1]["rows"][0], 1.5)


def test_simulated_data_is_counted_beside_the_data_seen():
    (check,) = report(LEVEL, "posterior_check(seen)")["checks"]
    assert (check["label"], sum(check["seen"]), len(check["simulated"])) == ("reading(_, Y)", 3, 30)


@pytest.mark.parametrize(
    ("model", "words", "line"),
    [
        (
            "m(M):normal(M, 0, 1).\ny(Y):normal(Y, M, 1) :- m(M).\nseen :- y(1.0), y(2.0).",
            "both 1.0 and 2.0",
            2,
        ),
        (
            "m(M):gamma(M, 1, 1).\ny(Y):exponential(Y, M) :- m(M).\nseen :- y(-3.0).",
            "seen to be -3.0",
            2,
        ),
        (
            "m(M):normal(M, 0, 1).\ny(Y):normal(Y, 0, M) :- m(M).\nseen :- y(1.0).",
            "standard deviation",
            2,
        ),
        ("m(M):gamma(M, 1, 1).\nn(K):poisson(K, M) :- m(M).\nseen :- n(3.0).", "as an integer", 2),
        ("m(M):normal(M, 0, 1).\nseen :- Y is inf, m(Y).", "normal never gives", 1),
        ("m(M):normal(M, 0, 1).\nseen :- m(x).", "seen to be x", 1),
        ("m(M):normal(M, 0, 1).\ny:M :- m(M).\nseen :- y.", "from 0 to 1", 2),
        ("m(M):normal(M, 0, 1).\n\nseen :- m(M), _ is M*missing.", "missing", 3),
    ],
)
def test_a_fault_in_the_model_is_named_at_its_line(model, words, line):
    with pytest.raises(HornbookError, match=words) as raised:
        Prolog(model).once("posterior(m(M), seen)")
    assert raised.value.diagnostic.place.line == line

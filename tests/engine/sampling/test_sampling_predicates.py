"""The shapes of cplint's results, its options and settings, and what bad input is told."""

from math import log, pi

import pytest

from models import Loaded

BOTH_WAYS = pytest.mark.parametrize("worlds", ["single", "batch"])
SHOP = """
open:0.8.
stocked(tea):0.5 :- open.
stocked(jam) :- open.
price(P):gaussian(P, 10, 1) :- open.
noise(Y):gaussian(Y, 0, 1).
pair([1, 2.5]) :- open.
"""


def pairs(answer):
    return [(value, number) for _, value, number in answer]


@BOTH_WAYS
@pytest.mark.parametrize(
    "goal",
    [
        "mc_sample_arg(stocked(G), 600, G, X)",
        "mc_mh_sample_arg(stocked(G), true, 600, 2, G, X)",
        "mc_gibbs_sample_arg(stocked(G), 600, G, X)",
        "mc_rejection_sample_arg(stocked(G), true, 600, G, X)",
        "mc_mh_sample_arg(stocked(G), (open ; true), 600, G, X, [lag(2)])",
    ],
)
def test_all_answers_are_counted_most_frequent_first(goal, worlds):
    counted = pairs(Loaded(SHOP, worlds=worlds).ask(goal))
    assert sorted(answers for answers, _ in counted) == [[], ["jam"], ["tea", "jam"]]
    counts = [count for _, count in counted]
    assert counts == sorted(counts, reverse=True)
    assert (sum(counts), counted[-1][0]) == (600, [])


@BOTH_WAYS
@pytest.mark.parametrize(("which", "tea"), [("first", 0.4), ("one", 0.2)])
def test_one_answer_a_world_is_counted_and_a_failure_is_named(which, tea, worlds):
    goal = f"mc_sample_arg_{which}(stocked(G), 2000, G, X)"
    shares = {value: count / 2000 for value, count in pairs(Loaded(SHOP, worlds=worlds).ask(goal))}
    expected = {"tea": tea, "jam": 0.8 - tea, "failure": 0.2}
    assert shares == pytest.approx(expected, abs=5 * 0.5 / 2000**0.5)


@BOTH_WAYS
def test_raw_samples_may_be_any_terms_and_keep_integers_apart_from_floats(worlds):
    program = Loaded("n(1):0.4 ; n(1.0):0.4.", worlds=worlds)
    values = program.ask("mc_sample_arg_raw(n(N), 300, f(N, a), X)")
    assert len(values) == 300
    assert set(map(repr, values)) == {"('f', 1, 'a')", "('f', 1.0, 'a')", "'failure'"}
    assert len(program.ask("mc_sample_arg_first(n(N), 300, N, X)")) == 3


@BOTH_WAYS
@pytest.mark.parametrize("method", ["lw", "particle"])
def test_there_is_a_weight_for_each_sample_and_they_add_up_to_their_number(method, worlds):
    goal = f"mc_{method}_sample_arg(price(P), (open, noise(0.3)), 250, P, X)"
    weights = [weight for _, weight in pairs(Loaded(SHOP, worlds=worlds).ask(goal))]
    assert (len(weights), sum(weights)) == (250, pytest.approx(250))


def test_raw_log_weights_estimate_the_likelihood():
    weighted = pairs(Loaded(SHOP).ask("mc_lw_sample_arg_log(true, (open, noise(40)), 2000, a, X)"))
    assert weighted[0][1] == pytest.approx(log(0.8) - 800 - log(2 * pi) / 2, abs=0.05)


@BOTH_WAYS
def test_lists_are_averaged_item_by_item_and_a_failure_adds_zero(worlds):
    program = Loaded(SHOP, worlds=worlds)
    one, other = program.ask("mc_expectation(pair(L), 1000, L, X)")
    assert one == pytest.approx(1 - program.reports[-1]["failed"] / 1000)
    assert other == pytest.approx(2.5 * one)
    assert program.ask("mc_lw_expectation(pair(L), noise(0.1), 300, L, X)") == [1, 2.5]
    assert program.ask("mc_expectation(fail, 10, _, X)") == 0


@pytest.mark.parametrize(
    "goal",
    [
        "mc_sample(open, 100, P, [successes(S), failures(F)])",
        "mc_sample(open, 1.0e2, S, F, P)",
        "mc_rejection_sample(stocked(tea), open, 100, S, F, P)",
        "mc_mh_sample(stocked(tea), open, 100, 10, 2, S, F, P)",
        "mc_gibbs_sample(open, 100, P, [mix(5), block(2), successes(S), failures(F)])",
    ],
)
def test_successes_and_failures_add_up(goal):
    share, successes, failures = Loaded(SHOP).ask(f"{goal}, X = [P, S, F]")
    assert (successes + failures, share) == (100, successes / 100)


def test_the_bar_option_gives_a_chart():
    program = Loaded(SHOP)
    program.ask("mc_sample(open, 50, _, [bar(B)]), is_dict(B, c3)")
    program.ask("mc_sample_arg(stocked(G), 50, G, _, [bar(B)]), is_dict(B, c3)")


def test_mc_prob_samples_until_its_interval_is_narrow_or_its_limit():
    program = Loaded(
        ":- set_mc(min_error, 0.05). :- set_mc(k, 100). :- set_mc(max_samples, 1500). a:0.8.",
        worlds="single",
    )
    estimate = program.estimate("mc_prob(a, X)")
    assert 0.045 < estimate["interval"][1] - estimate["interval"][0] < 0.05
    assert estimate["samples"] % 100 == 0
    assert program.estimate("mc_prob(fail, X)")["samples"] == 1500


@BOTH_WAYS
def test_the_same_seed_gives_the_same_digits(worlds):
    program = Loaded(SHOP, worlds=worlds)
    goal = "set_random(seed({})), mc_lw_expectation(price(P), noise(1.0), 300, P, X)"
    assert program.ask(goal.format(4)) == program.ask(goal.format(4)) != program.ask(goal.format(5))


def test_outside_any_sampler_a_query_runs_in_one_world():
    goal = "noise(A), noise(B), mc_sample(noise(_), 5, _), noise(C), X = [A, B, C]"
    assert len(set(Loaded(SHOP).ask(goal))) == 1


@BOTH_WAYS
def test_a_constraint_posted_before_the_query_holds_in_every_world(worlds):
    goal = "dif(G, jam), mc_sample(stocked(G), 1000, X)"
    assert Loaded(SHOP, worlds=worlds).ask(goal) == pytest.approx(0.4, abs=5 * 0.5 / 1000**0.5)


def test_side_effects_happen_once_for_each_sample():
    program = Loaded("a:0.5.")
    program.ask("mc_sample((write(x), a), 300, _)")
    assert "".join(program.output) == "x" * 300


@BOTH_WAYS
def test_a_binomial_out_of_range_is_counted_and_placed(worlds):
    program = Loaded("p(-1):0.25 ; p(2):0.75.\nn(N):binomial(N, 5, P) :- p(P).", worlds=worlds)
    estimate = program.estimate("mc_expectation(n(N), 400, N, X)")
    above, below = estimate["notes"][:2]
    assert estimate["value"] == 0
    assert f"line 2 of model was {estimate['failed']} times given a probability above 1" in above
    assert f"{400 - estimate['failed']} times given a probability below 0" in below


@BOTH_WAYS
def test_a_bad_parameter_names_its_clause_and_the_next_query_works(worlds):
    program = Loaded("v(1):0.9 ; v(-1):0.1.\n\nx(X):gaussian(X, 0, V) :- v(V).", worlds=worlds)
    problem = program.error("mc_expectation(x(X), 300, X, _)")
    assert "variance of gaussian must be above 0, but it is -1" in problem.message
    assert problem.place.line == 3
    assert program.ask("mc_sample(v(_), 300, X)") == 1


@BOTH_WAYS
@pytest.mark.parametrize("method", ["rejection", "lw", "mh", "particle"])
def test_evidence_that_is_never_met_ends_in_a_message(method, worlds):
    program = Loaded(SHOP, worlds=worlds, max_tries=2000)
    message = program.error(f"mc_{method}_sample(open, (stocked(tea), \\+ open), 100, X)").message
    assert "was never met in 200 tries" in message or "was never met in 2,000 tries" in message
    assert "weighting" in message or "particle" in message


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("mc_sample(open, 0, X)", "number of samples must be a whole number from 1"),
        ("mc_sample(open, 2.5, X)", "but it is 2.5"),
        ("mc_mh_sample(open, open, 9, X, [lags(2)])", "lags(2) is not an option"),
        ("mc_mh_sample(open, open, 9, X, [lag(0)])", "lag or block must be"),
        ("mc_expectation(stocked(G), 50, G, X)", "Only numbers and lists of numbers"),
        ("mc_expectation(open, 50, _, X)", "without giving a value"),
        ("mc_expectation((open -> L = [1] ; L = [1,2]), 90, L, X)", "different lengths"),
        ("mc_lw_expectation(price(P), \\+ open, 50, P, X)", "nothing to average"),
        ("mc_particle_sample(open, [open], 1.0e9, X)", "at most 5,000,000"),
        ("mc_particle_sample_arg([open, open], [open], 9, [a, b], X)", "one piece of evidence"),
    ],
)
def test_bad_input_is_named(goal, words):
    assert words in Loaded(SHOP).error(goal).message


@pytest.mark.parametrize(
    "goal",
    [
        "mc_sample(a | c, 4000, X)",
        "mc_prob(a | c, X)",
        "mc_lw_sample(a | c, true, 4000, X)",
        "mc_particle_sample(a | c, [true], 6000, X)",
    ],
)
def test_a_bar_in_the_query_means_given(goal):
    program = Loaded("0.3::a. 0.5::b. c :- a. c :- b.")
    assert program.ask(goal) == pytest.approx(0.3 / 0.65, abs=4.5 * 0.5 / 3000**0.5)

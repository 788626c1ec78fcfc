"""Evidence on a cascade, against exact inference and against a simulation in NumPy."""

from math import exp, sqrt

import pytest
from cascade_reference import friendships, weighted_cascades
from test_sampling_methods import assert_agrees

from hornbook.inference.drivers import weighing
from hornbook.worlds.local import tables
from models import Loaded

START = "knows(X,Y) :- friend(X,Y) ; friend(Y,X). seed(0). seed(5). seed(17). a(X) :- seed(X).\n"
WAYS = {
    "forward": "sways(X,Y):0.1 :- knows(X,Y). a(Y) :- a(X), sways(X,Y).",
    "backward": "a(Y):0.1 :- knows(X,Y), a(X).",
    "three heads": "t(X,Y,on):0.1 ; t(X,Y,off):0.6 :- knows(X,Y). a(Y) :- a(X), t(X,Y,on).",
}
LADDER = [(i, i + step) for i in range(17, 29) for step in (1, 2)]


def cascade(way, pairs):
    return Loaded(START + WAYS[way] + "".join(f"\nfriend({a},{b})." for a, b in pairs))


@pytest.fixture
def small_cascades_count(monkeypatch):
    monkeypatch.setattr(tables, "_LONG", 0)


@pytest.mark.usefixtures("small_cascades_count")
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("query", "evidence"),
    [("a(23)", "a(30), a(18)"), ("a(25)", r"a(29), \+ a(22)"), ("a(20)", "(a(28) ; a(29))")],
)
def test_unlikely_evidence_gives_the_exact_posterior(way, query, evidence):
    program = cascade(way, LADDER)
    estimate = program.estimate(f"mc_lw_sample({query}, ({evidence}), 5000, X)")
    assert "tempering" in estimate["notes"][0]
    assert_agrees(estimate, program.ask(f"prob({query}, ({evidence}), X)"), 0.2)


@pytest.mark.usefixtures("small_cascades_count")
def test_the_query_sees_the_worlds_that_met_the_evidence():
    assert cascade("forward", LADDER).ask("mc_lw_sample(a(30), a(30), 5000, X)") == 1


@pytest.mark.usefixtures("small_cascades_count")
def test_raw_weights_give_the_chance_of_the_evidence():
    program = cascade("backward", LADDER)
    weight = program.ask("mc_lw_sample_arg_log(true, a(30), 10, t, [_-X|_])")
    assert exp(weight) == pytest.approx(program.ask("prob(a(30), X)"), rel=0.35)  # 4 errors


@pytest.mark.usefixtures("small_cascades_count")
def test_a_rare_query_is_split_for_too():
    program = cascade("backward", LADDER)
    found = program.ask("posterior_prob(a(30), a(19), X)")
    assert found == pytest.approx(program.ask("prob(a(30), a(19), X)"), rel=0.35)


@pytest.mark.usefixtures("small_cascades_count")
def test_impossible_evidence_is_an_error():
    program, evidence = cascade("backward", LADDER), r"a(30), \+ a(28), \+ a(29)"
    program.machine.model.settings["max_tries"] = 2000
    assert "never met" in str(program.error(f"mc_lw_sample(a(20), ({evidence}), 100, X)"))


@pytest.mark.parametrize("way", ["forward", "backward"])
@pytest.mark.parametrize("targets", [(40,), (40, 70, 90)])
def test_a_network_agrees_with_numpy(way, targets, monkeypatch):
    monkeypatch.setattr(weighing, "tempered_start", None)  # it would take many times as long
    pairs = friendships(100, 250)
    adopted, weights = weighted_cascades(100, pairs, 0.1, targets, 5000)
    sizes, weights = adopted.sum(1), weights / weights.sum()
    mean = weights @ sizes
    its_error = sqrt(((weights * (sizes - mean)) ** 2).sum())
    evidence = ",".join(f"a({person})" for person in targets)
    goal = f"mc_lw_expectation(aggregate_all(count, a(_), N), ({evidence}), 3000, N, X)"
    estimate = cascade(way, pairs).estimate(goal)
    low, high = estimate["interval"]
    assert high - low < 0.1 * mean
    assert abs(estimate["value"] - mean) < 4 * sqrt(its_error**2 + ((high - low) / 4) ** 2)

"""Every way of judging plans against the exact values, and searches against the best plan."""

from itertools import combinations
from random import Random

import pytest

from hornbook.inference.decisions import predicates
from hornbook.inference.decisions.circuit import CircuitJudge
from hornbook.inference.decisions.coverage import CoverageJudge, spreading_gates
from hornbook.inference.decisions.problem import Plan, ground_problem
from hornbook.inference.decisions.sampled import Gates, SampledJudge
from hornbook.inference.decisions.search import Search
from models import Loaded, checks, run_check

PEOPLE = 6


def market(seed, rivals=False):
    random = Random(seed)
    ties = random.sample([(a, b) for a in range(PEOPLE) for b in range(PEOPLE) if a != b], 9)
    lines = [f"{random.randint(2, 8) / 10}::sways({a}, {b})." for a, b in ties]
    lines += [
        f"? :: gift({p}).\nutility(gift({p}), -{random.randint(1, 4)})." for p in range(PEOPLE)
    ]
    lines += [f"utility(buys({p}), {random.choice([5, 3, -1])})." for p in range(PEOPLE)]
    lines += ["0.7::buys(X) :- gift(X).", "0.2::buys(0).", "buys(Y) :- sways(X, Y), buys(X)."]
    if rivals:
        lines += ["pair :- buys(1), gift(2), \\+ gift(3).", "utility(pair, 6)."]
    return "\n".join(lines)


def value_of(model, taken):
    actions = ", ".join([f"do(gift({p}))" for p in taken] or ["true"])
    return model.ask(f"aggregate_all(sum(U*P), (utility(A, U), prob(A, ({actions}), P)), X)")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("budget", [0, 2])
def test_a_budget_gives_the_best_of_the_plans_that_it_allows(seed, budget):
    model = Loaded(market(seed, rivals=True))
    plans = [plan for size in range(budget + 1) for plan in combinations(range(PEOPLE), size)]
    _, strategy, value = model.ask(f"dt_solve(S, V, [budget({budget})]), X = S-V")
    assert model.reports[-1]["proved"] and len(strategy) <= budget
    assert value == pytest.approx(max(value_of(model, plan) for plan in plans))
    assert value == pytest.approx(value_of(model, [atom[1] for [atom] in strategy]))


@pytest.mark.parametrize("seed", range(4))
def test_the_judges_agree_and_a_search_finds_the_best_plan(seed, monkeypatch):
    monkeypatch.setattr("hornbook.inference.decisions.coverage._MOST_WALKS", 60_000)
    model = Loaded(market(seed, rivals=seed % 2))
    best = model.ask("dt_solve(_, X)")
    with model.machine.running():
        problem = ground_problem(model.machine, None)
        exact, gates = CircuitJudge(problem), Gates(problem)
        assert exact.best_of_all()[0] == pytest.approx(best)
        assert Search(exact, Random(1)).value == pytest.approx(best)
        plan, sampled = Plan({1, 4}), SampledJudge(problem, gates, 8192, seed)
        # A utility's deviation is at most half its range, and each walk's is the sum of worths.
        error = 15 / 8192**0.5
        assert sampled.neighbours(plan) == pytest.approx(exact.neighbours(plan), abs=4 * error)
        spreading = spreading_gates(problem, gates.groups)
        assert (spreading is None) == bool(seed % 2)
        if spreading:
            found = CoverageJudge(sampled, spreading, seed).neighbours(plan)
            assert found == pytest.approx(sampled.neighbours(plan), abs=4 * 30 / 60_000**0.5)


def test_a_sampled_value_has_an_interval_that_holds_the_plans_worth(monkeypatch):
    monkeypatch.setattr(predicates, "proved_best", lambda _: None)
    monkeypatch.setattr(predicates, "_searched", predicates._sampled)
    model = Loaded(market(3))
    strategy = model.ask("dt_solve(X, _, [budget(2)])")
    report = model.reports[-1]
    low, high = report["interval"]
    assert not report["proved"] and "not proved" in report["summary"]
    worth = value_of(model, [atom[1] for [atom] in strategy])
    assert report["value"] == pytest.approx(worth, abs=high - low)


@pytest.mark.parametrize(("text", "check"), checks("hard_decisions*.pl"))
def test_decisions_on_a_network(text, check):
    run_check(Loaded(text), check)


def test_a_bad_option_is_named():
    assert "budget(K)" in Loaded(market(0)).error("dt_solve(_, _, [budget(-1)])").message

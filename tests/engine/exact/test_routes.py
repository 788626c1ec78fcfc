"""Tables and diagrams against enumeration of worlds, and against each other."""

import os
from contextlib import contextmanager
from math import comb, log
from random import Random

import numpy as np
import pytest
from random_networks import layered_program

from enumeration import UNDEFINED, Enumeration
from generated import program
from hornbook.inference.exact.grounding import grounding
from hornbook.inference.exact.routes import circuit_for, weights_of
from hornbook.worlds.diagrams.ground_clauses import GroundClauses
from models import Loaded

COUNT = int(os.environ.get("HORNBOOK_PROGRAMS", "6"))
ROUTES = ["tables", "diagrams"]


def close(value):
    return pytest.approx(value, abs=1e-12)


def possible_evidence(seed, oracle, atoms):
    random = Random(seed)
    for _ in range(8):
        literals = [f"{random.choice(['', '', '~'])}v{a}" for a in random.sample(atoms, 2)]
        evidence = "(" + ", ".join(literals).replace("~", "\\+ ") + ")"
        if oracle.probability(evidence):
            return evidence
    return "true"


def marginals(model, evidence):
    found = model.ask(f"findall(f(V, S, P), (prob(v(V, S), {evidence}, P), nonvar(V)), X)")
    return {(variable, state): chance for _, variable, state, chance in found}


@pytest.mark.parametrize("seed", range(COUNT + 4))
def test_every_marginal_agrees_with_enumeration_by_either_route(seed, monkeypatch):
    text, atoms = layered_program(seed)
    oracle = Enumeration(text)
    evidence = possible_evidence(seed, oracle, atoms)
    shares = oracle.distribution("v(V, S)", "V-S", evidence)
    expected = {a: sum(p for found, p in shares.items() if ("-", *a) in found) for a in atoms}
    results = [marginals(Loaded(text, exact=route), evidence) for route in ROUTES]
    monkeypatch.setattr(GroundClauses, "answers", lambda *_: None)
    results.append(marginals(Loaded(text, exact="tables"), evidence))
    for found in results:
        assert {atom: found.get(atom, 0) for atom in atoms} == close(expected)
        assert found.keys() == results[0].keys()


@pytest.mark.parametrize("seed", range(COUNT))
def test_the_routes_agree_on_programs_too_large_to_enumerate(seed):
    text, atoms = layered_program(seed, variables=14)
    tables, diagrams = [Loaded(text, exact=route) for route in ROUTES]
    likeliest = sorted(marginals(tables, "true").items(), key=lambda pair: abs(pair[1] - 0.5))
    evidence = f"v{likeliest[0][0]}"
    assert marginals(tables, evidence) == close(marginals(diagrams, evidence))
    goal = f"prob((v{atoms[-1]} ; \\+ v{atoms[-3]}, v{atoms[1]}), {evidence}, X)"
    assert tables.ask(goal) == close(diagrams.ask(goal))


@pytest.mark.parametrize("seed", range(COUNT))
@pytest.mark.parametrize("kind", [{}, {"cycles": True}], ids=["plain", "cycles"])
def test_tables_serve_programs_with_cuts_negation_and_recursion(seed, kind):
    generated = program(seed, **kind)
    assert generated.enumeration.probability("q(_)", "e") != UNDEFINED
    model = Loaded(generated.text, exact="tables")
    found = dict(pair[1:] for pair in model.ask("findall(Y-P, prob(q(Y), e, P), X)"))
    shares = generated.enumeration.distribution("q(X)", "X", "e")
    for value in range(3):
        expected = sum(share for answers, share in shares.items() if value in answers)
        assert found.get(value, 0) == pytest.approx(expected, abs=1e-9)


SUMMARIES = """
count(N) :- findall(V, v(V, _), L), length(L, N).
sum(N) :- findall(W, (v(V, S), W is V * S - 1), L), sum_list(L, N).
whole(N) :- findall(W, (v(V, S), W is V * S - 1), L), sum_list(L, N), L = L.
"""


@pytest.mark.parametrize("seed", range(COUNT // 2))
@pytest.mark.parametrize("route", ROUTES)
def test_running_totals_agree_with_enumeration(seed, route, monkeypatch):
    monkeypatch.setattr("hornbook.worlds.networks.network._SMALL_FUNCTION", 16 * (seed % 2))
    text, atoms = layered_program(seed, variables=4)
    oracle, model = Enumeration(text + SUMMARIES), Loaded(text + SUMMARIES, exact=route)
    evidence = possible_evidence(seed, oracle, atoms)
    summed = "aggregate_all(sum(V * S - 1), v(V, S), N)"
    for goal, same in [("count(N)", "count(N)"), ("sum(N)", "whole(N)"), (summed, "whole(N)")]:
        expected = {found[0]: p for found, p in oracle.distribution(same, "N", evidence).items()}
        found = model.ask(f"findall(N-P, prob({goal}, {evidence}, P), X)")
        assert {n: p for _, n, p in found if p} == close({n: p for n, p in expected.items() if p})


@pytest.mark.parametrize("route", ROUTES)
def test_totals_keep_integers_apart_from_floats_and_errors_in_their_worlds(route):
    model = Loaded("c(_):0.5.\nw(1, 1). w(2, 1.0). w(3, 2). w(4, 0.5).\n", exact=route)
    goal = "aggregate_all({}, (w(I, W), c(I)), {})"
    assert model.ask(f"prob({goal.format('sum(W)', 1)}, X)") == close(1 / 16)
    assert model.ask(f"prob({goal.format('sum(W)', 1.0)}, X)") == close(1 / 16)
    assert model.ask(f"prob({goal.format('max(W)', 2)}, X)") == close(1 / 2)
    assert model.ask(f"prob(\\+ {goal.format('min(W)', '_')}, X)") == close(1 / 16)
    assert "zero" in model.error(f"prob({goal.format('sum(1/(W-2))', 1)}, X)").message


def test_a_count_over_hundreds_of_coins_is_binomial():
    model = Loaded(
        "coin(_):0.3.\nheads(N) :- findall(I, (between(1, 300, I), coin(I)), L), length(L, N)."
    )
    found = model.ask("findall(N-P, prob(heads(N), P), X)")
    expected = {n: comb(300, n) * 0.3**n * 0.7 ** (300 - n) for n in range(301)}
    assert {n: p for _, n, p in found} == pytest.approx(expected, rel=1e-9, abs=0)


MANY_SIGNS = """
ill:0.3.
sign(_):0.001 :- ill.
sign(_):0.5 :- \\+ ill.
other(_):0.5 :- ill.
other(_):0.001 :- \\+ ill.
seen :- forall(between(1, 200, I), sign(I)), forall(between(1, 201, I), other(I)).
"""


@pytest.mark.parametrize("route", ROUTES)
def test_evidence_far_below_the_range_of_floats_conditions_as_any_other(route):
    model = Loaded(MANY_SIGNS, exact=route)
    weights = 0.3 * 0.5, 0.7 * 0.001
    assert model.ask("prob(ill, seen, X)") == pytest.approx(weights[0] / sum(weights), rel=1e-9)
    assert model.ask("log_prob(seen, X)") == pytest.approx(200 * log(0.0005) + log(sum(weights)))
    tiny = model.ask("log_prob(ill, forall(between(1, 200, I), sign(I)), X)")
    assert tiny == pytest.approx(200 * log(0.002) + log(3 / 7))


@contextmanager
def grounded(model, goals):
    with model.machine.running(), grounding(model.machine, "true") as ground:
        terms = [model.loader.read_query(goal).term for goal in goals]
        yield ground.sets, [ground.holds(term) for term in terms]


@pytest.mark.parametrize("seed", range(COUNT))
@pytest.mark.parametrize("route", ROUTES)
def test_a_circuit_gives_each_example_its_probability_and_counts_are_its_gradient(seed, route):
    text, atoms = layered_program(seed, variables=4)
    oracle, goals = Enumeration(text), [f"v{atom}" for atom in atoms[-3:]]
    with grounded(Loaded(text, exact=route), goals) as (sets, formulas):
        circuit = circuit_for(sets, formulas[:1], formulas[1:])
        weights = np.repeat(weights_of(sets, circuit)[:, None], 2, axis=1)
    weights[-3, 1] = weights[-2, 1] = 0
    run = circuit.run(weights)
    expected = [goals[0], f"{goals[0]}, {goals[1]}, \\+ {goals[2]}"]
    assert np.exp(run.logs[0]) == close([oracle.probability(goal) for goal in expected])
    counts, step = run.counts(), 1e-6
    for slot in range(circuit.inputs) if run.logs[0, 0] > -np.inf else ():
        moved = weights[:, 0].copy()
        moved[slot] *= np.exp(-step)
        slope = (run.logs[0, 0] - circuit.run(moved).logs[0, 0]) / step
        assert counts[slot, 0] == pytest.approx(slope, abs=1e-5)


@pytest.mark.parametrize("seed", range(2 * COUNT))
def test_proofs_from_a_circuit_are_those_that_search_finds(seed, monkeypatch):
    text, atoms = layered_program(seed)
    goal = f"kbest((v{atoms[-1]}, v{atoms[-4]}), 4, L), findall(P, member(P-_, L), X)"
    searched = Loaded(text).ask(goal)
    monkeypatch.setattr("hornbook.inference.exact.proofs._SMALL", 0)
    assert Loaded(text).ask(goal) == pytest.approx(searched, rel=1e-12)


@pytest.mark.parametrize("seed", range(COUNT))
@pytest.mark.parametrize("share", [0.4, 1])
def test_map_is_the_same_by_either_route(seed, share):
    random, (text, atoms) = Random(seed), layered_program(seed)
    lines = [
        f"map_query {x}" if ":0" in x and random.random() < share else x for x in text.splitlines()
    ]
    marked = "\n".join([*lines, "map_query spare:0.5."])
    goal = f"findall(P, map((v{atoms[-1]} ; v{atoms[-2]}), P, _), X)"
    tables, diagrams = [Loaded(marked, exact=route).ask(goal) for route in ROUTES]
    assert tables == pytest.approx(diagrams, rel=1e-12)


def test_a_second_query_grounds_only_what_is_new_and_sees_every_change():
    model = Loaded(":- dynamic e/1.\nc(_):0.5.\ne(1).\nq :- e(I), c(I).\n")
    assert model.ask("prob(q, X)") == 0.5
    first = model.machine.kept_grounding.sets
    assert model.ask("prob(c(1), q, X)") == 1
    assert model.machine.kept_grounding.sets is first
    assert model.ask("assertz(e(2)), prob(q, X)") == 0.75
    assert model.ask("prob(q, do(\\+ c(1)), X)") == 0.5
    assert model.ask("prob(q, X)") == 0.75

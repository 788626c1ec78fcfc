"""Every way of building a diagram gives the same function, and the right one is cheap."""

from itertools import product
from math import prod
from random import Random

import pytest

from hornbook.worlds.diagrams import compiler, sweep
from hornbook.worlds.diagrams.formulas import Formulas
from hornbook.worlds.diagrams.network import Network
from hornbook.worlds.diagrams.ordering import Walks, by_first_use, plan
from hornbook.worlds.diagrams.sweep import Paused, Sweep
from models import Loaded


def random_formulas(seed):
    """Formulas, some roots, and each root's truth table as the bits of an integer."""
    random, formulas = Random(seed), Formulas()
    widths = [random.choice([2, 2, 2, 3]) for _ in range(8)]
    worlds = list(product(*map(range, widths)))
    pool = []
    for variable, width in enumerate(widths):
        for outcome, literal in enumerate(formulas.new_variable(width)):
            pool.append(
                (literal, sum(1 << i for i, w in enumerate(worlds) if w[variable] == outcome))
            )
    for _ in range(60):
        (a, in_a), (b, in_b) = random.choice(pool[-12:]), random.choice(pool)
        options = [
            (formulas.both(a, b), in_a & in_b),
            (formulas.either(a, b), in_a | in_b),
            (formulas.either(b, a), in_a | in_b),
            (formulas.without(a, b), in_a & ~in_b),
        ]
        pool.append(random.choice(options))
    assert prod(widths) == len(worlds)
    return formulas, pool[-3:], worlds


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("below", "layered"), [(False, False), (True, False), (True, True)])
def test_a_sweep_gives_the_truth_table_however_often_it_pauses(seed, below, layered, monkeypatch):
    monkeypatch.setattr(sweep, "_LAYER_DEPTH", 2)
    formulas, roots, worlds = random_formulas(seed)
    network = Network(formulas, [root for root, _ in roots], lambda: None)
    walk = Walks(network).all()[seed % 3]
    steps = plan(network, by_first_use(walk()))
    running = Sweep(network, steps, 10_000, lambda: None, below=below, layered=layered)
    diagrams = None
    while diagrams is None:
        try:
            diagrams = running.run(1)
        except Paused:
            continue
    variable_at = {level: variable for variable, level in running.levels.items()}
    for diagram, (_, truth) in zip(diagrams, roots, strict=True):
        for i, world in enumerate(worlds):
            number = diagram
            while number > 1:
                node = running.diagrams.nodes[number]
                number = node[1 + world[variable_at[node[0]]]]
            assert number == truth >> i & 1


def work_for(text, goal, monkeypatch):
    sweeps = []

    class Recorded(Sweep):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            sweeps.append(self)

    monkeypatch.setattr(compiler, "Sweep", Recorded)
    return Loaded(text, exact="diagrams").ask(goal), sum(one.work for one in sweeps)


STEP = """
step(_, S, T):discrete(T, [S:0.5, U:0.3, V:0.2]) :- U is (S + 1) mod 6, V is (S + 3) mod 6.
"""
RECURSES_FIRST = STEP + "at(0, 0).\nat(N, T) :- N > 0, M is N - 1, at(M, S), step(N, S, T).\n"
CHOOSES_FIRST = STEP + "at(N, T) :- go(N, 0, T).\ngo(0, S, S).\n"
CHOOSES_FIRST += "go(N, S, E) :- N > 0, M is N - 1, step(N, S, T), go(M, T, E).\n"


@pytest.mark.parametrize("text", [RECURSES_FIRST, CHOOSES_FIRST])
def test_the_work_for_a_chain_grows_with_its_length_and_no_faster(text, monkeypatch):
    _, short = work_for(text, "prob(at(50, 2), X)", monkeypatch)
    value, long = work_for(text, "prob(at(200, 2), X)", monkeypatch)
    assert value == pytest.approx(1 / 6)
    assert long < 6 * short


def test_a_hidden_markov_model_agrees_with_the_forward_algorithm():
    model = Loaded("""
        wet(0):0.5.
        wet(T):0.7 :- T > 0, S is T - 1, wet(S).
        wet(T):0.3 :- T > 0, S is T - 1, \\+ wet(S).
        coat(T):0.9 :- wet(T).
        coat(T):0.2 :- \\+ wet(T).
        seen(0).
        seen(T) :- T > 0, (T mod 3 =:= 0 -> \\+ coat(T) ; coat(T)), S is T - 1, seen(S).
    """)
    belief = 0.5
    for time in range(1, 151):
        belief = 0.3 + 0.4 * belief
        if_wet, if_dry = (0.1, 0.8) if time % 3 == 0 else (0.9, 0.2)
        belief = belief * if_wet / (belief * if_wet + (1 - belief) * if_dry)
    assert model.ask("prob(wet(150), seen(150), X)") == pytest.approx(belief, abs=1e-12)


def test_a_long_ring_is_solved_without_iterating_round_it():
    model = Loaded("""
        link(_):0.99.
        next(A, B) :- B is (A + 1) mod 200, link(A).
        next(A, B) :- B is (A + 199) mod 200, link(B).
        reach(0).
        reach(B) :- reach(A), next(A, B).
    """)
    assert model.ask("prob(reach(100), X)") == pytest.approx(1 - (1 - 0.99**100) ** 2, abs=1e-12)

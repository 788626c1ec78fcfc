"""Importance measures and minimal cut sets, against every combination of a tree's events."""

from itertools import combinations
from math import inf, prod
from random import Random

import pytest

from models import Loaded

EVENTS = range(6)


def fault_tree(seed):
    """Its text, its events' probabilities, and whether the top holds when some have happened."""
    random = Random(seed)
    chances = [random.choice([0.3, 0.02, 1e-4, 1e-7]) * (1 + i / 10) for i in EVENTS]
    gates = []
    for number in range(5):
        names = [f"e({i})" for i in EVENTS] + [f"g({i})" for i in range(number)]
        inputs = [*random.sample(names, 2), names[-1]]
        negated = inputs[0] if seed % 2 and number == 3 else None
        gates.append((random.choice([any, all]), inputs, negated))

    def holds(happened):
        true = {f"e({i})" for i in happened}
        for number, (join, inputs, negated) in enumerate(gates):
            if join((name in true) != (name == negated) for name in inputs):
                true.add(f"g({number})")
        return "g(4)" in true

    lines = [f"e({i}):{p!r}." for i, p in enumerate(chances)]
    for number, (join, inputs, negated) in enumerate(gates):
        literals = ["\\+ " * (name == negated) + name for name in inputs]
        lines.append(f"g({number}) :- {(' ; ' if join is any else ', ').join(literals)}.")
    return "\n".join(lines), chances, holds


SUBSETS = [set(s) for size in range(len(EVENTS) + 1) for s in combinations(EVENTS, size)]


@pytest.mark.parametrize("route", ["tables", "diagrams"])
@pytest.mark.parametrize("seed", range(6))
def test_the_measures_follow_their_definitions(seed, route):
    text, chances, holds = fault_tree(seed)

    def top(changed):
        ps = [changed.get(i, p) for i, p in enumerate(chances)]
        return sum(
            prod(p if i in s else 1 - p for i, p in enumerate(ps)) for s in SUBSETS if holds(s)
        )

    table = Loaded(text, exact=route).ask("importance(g(4), X)")
    for event in EVENTS:
        whole, up, down = top({}), top({event: 1}), top({event: 0})
        row = next((row[1:] for row in table if row[0] == ("e", event)), [0, 0, 1, 1])
        assert row[:2] == pytest.approx([up - down, 1 - down / whole], abs=1e-10)
        assert row[2:] == pytest.approx([up / whole, whole / down if down else inf], rel=1e-9)
    assert [round(row[2], 12) for row in table] == sorted(round(r[2], 12) for r in table)[::-1]


@pytest.mark.parametrize("seed", range(8))
def test_cut_sets_are_minimal_and_come_likeliest_first(seed):
    text, chances, holds = fault_tree(seed)
    cuts = [s for s in SUBSETS if holds(s)]
    minimal = [sorted(s) for s in cuts if not any(other < s for other in cuts)]
    expected = sorted(minimal, key=lambda s: -prod(chances[i] for i in s))[:3]
    found = Loaded(text).ask("cut_sets(g(4), 3, X)")
    assert [sorted(event[1] for event in events) for _, _, events in found] == expected
    assert [p for _, p, _ in found] == pytest.approx(
        [prod(chances[i] for i in s) for s in expected]
    )


def test_a_part_with_several_modes_fails_in_any_but_its_likeliest():
    model = Loaded(
        "v(ok):0.9; v(stuck):0.07; v(leaks):0.03.\np:0.1.\ntop :- v(leaks) ; v(stuck), p."
    )
    assert model.ask("cut_sets(top, 5, X)") == [
        ("-", pytest.approx(0.03), [("v", "leaks")]),
        ("-", pytest.approx(0.007), [("v", "stuck"), "p"]),
    ]
    assert model.reports[-1]["rows"][1][:2] == ["v(stuck), p", 2]

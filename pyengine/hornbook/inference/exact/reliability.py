"""For fault trees: how much each basic event matters, and the likeliest minimal cut sets.

A basic event is a head of a random choice. It *works* where the choice falls on none of its heads
or, if it always falls on one, on the likeliest.
"""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from math import inf, prod

import numpy as np

from ...circuits.circuit import Circuit
from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import Term, make_list
from ...terms.walk import copy, variant_key
from ...worlds.diagrams.variables import NO_OUTCOME, RandomVariable
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Worlds
from .cut_sets import CutSets
from .grounding import grounding, is_outermost, is_true, show
from .probability import as_float
from .routes import ExactSets, circuit_for, weights_of
from .search import Choice
from .wording import instance

_DOUBTFUL = 1e-5  # a share that is found by subtraction from 1, and has lost digits there
_MEASURES = ["Birnbaum", "Fussell-Vesely", "Risk achievement worth", "Risk reduction worth"]


def _top(machine: WorldsMachine, top: Term) -> tuple[ExactSets, Worlds]:
    with grounding(machine, top) as ground:
        worlds = ground.holds(top)
    for conditional in ground.sets.conditionals:
        for row in range(len(conditional.table.chances) // conditional.width):
            conditional.outcomes(row)
    return ground.sets, worlds


def _working(variable: RandomVariable) -> int:
    last = variable.outcomes[-1]
    if variable.rule.sampled is None and last == NO_OUTCOME:
        return len(variable.outcomes) - 1
    return variable.probabilities.index(max(variable.probabilities))


def _events(sets: ExactSets) -> dict[Choice, Term]:
    """Each is its head; or its clause, where several choices can give that head."""
    clauses = {
        (number, outcome): (":-", head, body)
        for number, (heads, body, _) in enumerate(map(instance, sets.variables))
        for outcome, head in enumerate(heads)
    }
    givers = Counter(variant_key(clause[1]) for clause in clauses.values())
    return {
        choice: copy(
            clause[1] if givers[variant_key(clause[1])] == 1 or is_true(clause[2]) else clause
        )
        for choice, clause in clauses.items()
    }


def _show_table(
    machine: WorldsMachine, columns: list[str], rows: Sequence[Sequence[object]]
) -> None:
    if is_outermost(machine):
        cells = [[_rounded(cell) for cell in row] for row in rows]
        machine.report({"type": "table", "columns": columns, "rows": cells, "total": len(rows)})


def _rounded(cell: object) -> object:
    if type(cell) is not float:
        return cell
    return "inf" if cell == inf else float(f"{cell:.6g}")


@builtin("importance(:Top:apart, -Table) is det", pure=True)
def importance(machine: WorldsMachine, top: Term) -> Term:
    """Table has a row `[Event, Birnbaum, FussellVesely, AchievementWorth, ReductionWorth]` for
    each basic event of Top, the highest Fussell-Vesely first. They compare the probability of Top
    if the event happens, if it does not, and as it is."""
    sets, worlds = _top(machine, top)
    circuit = circuit_for(sets, [worlds])
    run = circuit.run(weights := weights_of(sets, circuit))
    if not (total := run.root()):
        message = f"{show(machine, top)} is true in no world, so no event matters to it."
        raise explained(("evaluation_error", "undefined"), message)
    counts, events, rows = run.counts()[:, 0], _events(sets), []
    for number, variable in enumerate(sets.variables):
        slots, working = list(variable.slots), _working(variable)
        if not (consulted := counts[slots].sum()):
            continue
        given_top = counts[slots] + max(0.0, 1 - consulted) * weights[slots]
        for outcome in [i for i in range(len(slots)) if i != working]:
            happens = np.arange(len(slots)) == outcome
            ratios = [
                float(share / weights[slots][side].sum())
                if (share := given_top[side].sum()) > _DOUBTFUL * weights[slots][side].sum()
                else float(Decimal(_restricted(circuit, weights, slots, side)) / Decimal(total))
                for side in (happens, ~happens)
            ]
            up, down = ratios
            measures = [(up - down) * float(total), 1 - down, up, 1 / down if down else inf]
            rows.append([events[number, outcome], *measures])
    rows.sort(key=lambda row: -round(row[2], 12))
    _show_table(machine, ["Event", *_MEASURES], [[show(machine, r[0]), *r[1:]] for r in rows])
    return make_list([make_list(row) for row in rows])


def _restricted(
    circuit: Circuit, weights: np.ndarray, slots: list[int], allowed: np.ndarray
) -> float | Decimal:
    changed = weights.copy()
    changed[slots] *= allowed / weights[slots][allowed].sum()
    return circuit.run(changed).root()


@builtin("cut_sets(:Top:apart, +K:nonneg, -Sets) is det", pure=True)
def cut_sets(machine: WorldsMachine, top: Term, k: int) -> Term:
    """The K likeliest minimal cut Sets of Top, as `Probability-Events` pairs. If the events of one
    happen and no other does, Top holds; and no smaller set of them will do."""
    sets, worlds = _top(machine, top)
    working = [_working(variable) for variable in sets.variables]
    named, pairs = _events(sets), []
    for choices in CutSets(sets, sets.compile([worlds]), working).likeliest(k):
        chances = [Decimal(sets.variables[v].probabilities[outcome]) for v, outcome in choices]
        events = [named[choice] for choice in sorted(choices)]
        pairs.append((as_float(machine, prod(chances, start=Decimal(1))), events))
    rows = [[", ".join(show(machine, e) for e in events), len(events), p] for p, events in pairs]
    _show_table(machine, ["Cut set", "Order", "Probability"], rows)
    return make_list([("-", chance, make_list(events)) for chance, events in pairs])

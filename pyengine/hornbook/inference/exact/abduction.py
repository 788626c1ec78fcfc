"""Abduction: the assumptions that make a query likeliest without breaking a constraint."""

from decimal import Decimal

from ...model.rules import VIOLATED, Kind
from ...prolog.registry import generator
from ...terms.errors import resource_error
from ...terms.term import Term, make_list
from ...terms.walk import copy
from ...worlds.diagrams.diagram import FALSE
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Worlds
from .grounding import grounding
from .likeliest import Optimum
from .probability import as_float
from .routes import ExactSets
from .weights import Weighing
from .wording import instance

_TIE = 1 - Decimal("1e-12")
_MOST_EXPLANATIONS = 1_000


def best_assumptions(machine: WorldsMachine, query: Term) -> list[Optimum]:
    with grounding(machine, query, open_kind=Kind.ABDUCIBLE) as ground:
        answers = ground.instances(query)
        violated = ground.holds(VIOLATED) if (VIOLATED, 0) in machine.predicates else FALSE
    sets = ground.sets
    allowed = sets.negate(violated)
    return [_maximise(sets, answer, sets.both(worlds, allowed)) for answer, worlds in answers]


def _maximise(sets: ExactSets, answer: Term, worlds: Worlds) -> Optimum:
    abducibles = {i for i, v in enumerate(sets.variables) if v.rule.kind is Kind.ABDUCIBLE}
    compiled = sets.compile([worlds], abducibles)
    weighing = Weighing(sets, compiled, decimal=True)
    best = dict(weighing.of)
    nothing: list[frozenset[int]] = [frozenset()]
    smallest: dict[int, list[frozenset[int]]] = {}
    for number in weighing.inner:
        level, *children = compiled.nodes[number]
        if (variable := compiled.variables[level]) in abducibles:
            assumed, denied = children
            best[number] = max(best[assumed], best[denied])
            without, within = [
                smallest.get(child, nothing) if best[child] >= best[number] * _TIE else []
                for child in (denied, assumed)
            ]
            needed = [s | {variable} for s in within if not any(t <= s for t in without)]
            smallest[number] = needed + without
            if len(smallest[number]) > _MOST_EXPLANATIONS:
                cause = f"More than {_MOST_EXPLANATIONS:,} sets of assumptions are equally good."
                raise resource_error("explanations", cause)
    root = compiled.roots[0]
    explanations = [
        make_list([copy(instance(sets.variables[i]).heads[0]) for i in sorted(assumptions)])
        for assumptions in (smallest.get(root, nothing) if root != FALSE else [])
    ]
    probability = as_float(sets.machine, best[root])
    return Optimum(answer, probability, make_list(explanations), sets, worlds, abducibles)


@generator("abd_prob(?Query:apart, -Probability, -Explanations)", pure=True)
def abd_prob(machine: WorldsMachine, query: Term) -> list[tuple[Term, float, Term]]:
    """Explanations are the smallest lists of abducibles that give Query, with no constraint
    broken, its highest Probability."""
    return [optimum[:3] for optimum in best_assumptions(machine, query)]

"""MAP and MPE: the outcomes of the `map_query` clauses that are likeliest together with a query."""

from decimal import Decimal
from math import prod
from typing import NamedTuple

from ...circuits.derivations import derivations
from ...circuits.layers import Arithmetic
from ...prolog.registry import generator
from ...terms.errors import explained
from ...terms.term import Term, make_list
from ...worlds.diagrams.compiler import Compiled
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Worlds
from .circuits import diagram_circuit
from .grounding import grounding
from .probability import as_float
from .routes import ExactSets, route, weights_of
from .tables import Roots
from .wording import rule_term


class Optimum(NamedTuple):
    """What a search over some of a query's choices found, and the formula that it searched."""

    answer: Term
    probability: float
    result: Term
    sets: ExactSets
    worlds: Worlds
    searched: set[int]


def likeliest_outcomes(machine: WorldsMachine, query: Term) -> list[Optimum]:
    if not any(rule.map_query for rule in machine.model.rules):
        message = "map/3 chooses among the clauses marked with map_query, and none is marked."
        raise explained(("existence_error", "clause", "map_query"), message)
    with grounding(machine, query) as ground:
        answers = ground.instances(query)
    found = [_maximise(ground.sets, answer, worlds) for answer, worlds in answers]
    return [optimum for optimum in found if optimum]


def _maximise(sets: ExactSets, answer: Term, worlds: Worlds) -> Optimum | None:
    asked = {i: v for i, v in enumerate(sets.variables) if v.rule.map_query}
    is_all = len(asked) == len(sets.variables) and not sets.conditionals
    first = set() if is_all else set(asked)
    found = route(sets, lambda: [worlds], lambda: Roots.plan(sets, [worlds], (), first), first)
    if isinstance(found, Compiled):
        circuit = diagram_circuit(sets, found, 0, first)
    else:
        circuit = found.circuit()
    # A variable that is not consulted takes its likeliest outcome, so weights are relative to that.
    weights = weights_of(sets, circuit)
    for variable in asked.values():
        weights[list(variable.slots)] /= max(variable.probabilities)
    run = circuit.run(weights, Arithmetic.BEST if is_all else Arithmetic.LOGS)
    if (best := next(derivations(run), None)) is None:
        return None
    outcomes = {i: v.probabilities.index(max(v.probabilities)) for i, v in asked.items()}
    picked = dict(filter(None, map(sets.choice_at, best[1])))
    outcomes.update({i: picked[i] for i in picked.keys() & asked.keys()})
    for i, variable in asked.items():
        weights[list(variable.slots)] = [j == outcomes[i] for j in range(len(variable.slots))]
    chances = [Decimal(asked[i].probabilities[outcome]) for i, outcome in outcomes.items()]
    probability = prod(
        chances, start=Decimal(1) if is_all else Decimal(circuit.run(weights).root())
    )
    chosen = sorted(asked, key=lambda i: asked[i].rule.id)
    rules = make_list([rule_term(asked[i], outcomes[i]) for i in chosen])
    return Optimum(answer, as_float(sets.machine, probability), rules, sets, worlds, set(asked))


@generator("map(?Query:apart, -Probability, -Choices)", pure=True)
def map_query(machine: WorldsMachine, query: Term) -> list[tuple[Term, float, Term]]:
    """Choices are the outcomes of the clauses marked `map_query` that, together with Query, have
    the highest Probability. Each is `rule(Number, Head, Heads, Body)`."""
    return [optimum[:3] for optimum in likeliest_outcomes(machine, query)]

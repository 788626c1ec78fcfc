"""MAP and MPE: the outcomes of the `map_query` clauses that are likeliest together with a query."""

from decimal import Decimal
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ...model.rules import Model
from ...prolog.registry import generator
from ...terms.errors import explained
from ...terms.term import Term, make_list
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.compiler import Compiled
from ...worlds.diagrams.diagram import FALSE, TRUE
from ...worlds.sets import Worlds
from .grounding import grounding
from .probability import as_float
from .weights import Weighing
from .wording import rule_term

if TYPE_CHECKING:
    from ...prolog.machine import Machine


class Optimum(NamedTuple):
    """What a search over some of a query's choices found, and the diagram that it searched."""

    answer: Term
    probability: float
    result: Term
    sets: SymbolicSets
    compiled: Compiled
    searched: set[int]


def likeliest_outcomes(machine: "Machine", query: Term) -> list[Optimum]:
    if not any(rule.map_query for rule in machine.state(Model).rules):
        message = "map/3 chooses among the clauses marked with map_query, and none is marked."
        raise explained(("existence_error", "clause", "map_query"), message)
    with grounding(machine, query) as ground:
        answers = ground.instances(query)
    found = [_maximise(ground.sets, answer, worlds) for answer, worlds in answers]
    return [optimum for optimum in found if optimum.compiled.roots != [FALSE]]


def _maximise(sets: SymbolicSets, answer: Term, worlds: Worlds) -> Optimum:
    asked = {i: v for i, v in enumerate(sets.variables) if v.rule.map_query}
    compiled = sets.compile([worlds], asked.keys() if len(asked) < len(sets.variables) else ())
    weighing = Weighing(sets, compiled, decimal=True)
    # A variable that a path skips takes its likeliest outcome, so weights are relative to that.
    best = dict(weighing.of)
    picks = {}
    for number in weighing.inner:
        level, *children = compiled.nodes[number]
        if compiled.variables[level] in asked:
            chances = weighing.chances[level]
            values = [p * best[child] for p, child in zip(chances, children, strict=True)]
            picks[number] = values.index(max(values))
            best[number] = max(values) / max(chances)
    outcomes = {i: v.probabilities.index(max(v.probabilities)) for i, v in asked.items()}
    number = root = compiled.roots[0]
    while number > TRUE and number in picks:
        node = compiled.nodes[number]
        outcomes[compiled.variables[node[0]]] = picks[number]
        number = node[1 + picks[number]]
    probability = prod((Decimal(max(v.probabilities)) for v in asked.values()), start=best[root])
    chosen = sorted(asked, key=lambda i: asked[i].rule.id)
    rules = make_list([rule_term(asked[i], outcomes[i]) for i in chosen])
    return Optimum(answer, as_float(sets.machine, probability), rules, sets, compiled, set(asked))


@generator("map(?Query, -Probability, -Choices)", pure=True)
def map_query(machine: "Machine", query: Term) -> list[tuple[Term, float, Term]]:
    """Choices are the outcomes of the clauses marked `map_query` that, together with Query, have
    the highest Probability. Each is `rule(Number, Head, Heads, Body)`."""
    return [optimum[:3] for optimum in likeliest_outcomes(machine, query)]

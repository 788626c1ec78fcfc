"""Exact answers from a forest of proofs, for a query whose only choices are switches."""

from decimal import Decimal
from math import exp, prod
from typing import NamedTuple

from ...terms.term import Term, make_list
from ...terms.walk import is_ground
from ...worlds.diagrams.variables import RandomVariable
from ...worlds.forests.forest import Forest
from ...worlds.forests.grounding import answer_of, forest_of
from ...worlds.forests.sets import Switch
from ...worlds.machine import WorldsMachine
from .grounding import is_true
from .wording import rule_term

_SMALLEST_LOG = -700.0  # of a float that keeps all its digits


class Proof(NamedTuple):
    answer: Term
    probability: Decimal
    choices: Term


def _forest(machine: WorldsMachine, query: Term, template: Term = None) -> Forest | None:
    if type(query) not in (str, tuple):
        return None
    machine.world.depth += 1
    try:
        return forest_of(machine, query, template)
    finally:
        machine.world.depth -= 1


def inside_probabilities(
    machine: WorldsMachine, query: Term, evidence: Term
) -> list[tuple[Term, float | Decimal]] | None:
    """Each instance of `Query-Evidence` with its probability; None if there is no forest."""
    forest = _forest(machine, query) if is_true(evidence) else None
    if forest is None:
        return None
    logs = [(("-", answer, evidence), forest.inside[root]) for answer, root in forest.answers]
    rows: list[tuple[Term, float | Decimal]]
    rows = [(pair, exp(x) if x > _SMALLEST_LOG else Decimal(x).exp()) for pair, x in logs]
    return rows or [(("-", query, evidence), 0.0)]


def likeliest_parse(machine: WorldsMachine, query: Term) -> list[Proof] | None:
    """The likeliest proof if there is one, with its choices in the order in which it makes them."""
    forest = _forest(machine, query, "true") or _forest(machine, query)
    if forest is None or not forest.answers:
        return None if forest is None else []
    position, readings = forest.likeliest()
    answer = forest.answers[position][0]
    if is_true(answer):  # the answers were not told apart, which spares a tree for each parse
        answer = query if is_ground(query) else answer_of(machine, query, forest, readings)
    variables = [_variable(switch) for switch in forest.switches]
    chances = [Decimal(forest.switches[s].probabilities[outcome]) for s, outcome in readings]
    choices = make_list([rule_term(variables[s], o, listed_body=True) for s, o in readings])
    return [Proof(answer, prod(chances, start=Decimal(1)), choices)]


def _variable(switch: Switch) -> RandomVariable:
    return RandomVariable(
        switch.rule, make_list([switch.name]), switch.outcomes, switch.probabilities, ()
    )

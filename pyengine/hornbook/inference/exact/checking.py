"""Check exactly: the numbers that the sampling predicates estimate."""

from math import fsum
from typing import TYPE_CHECKING

from ...model.analysis import analysis_of
from ...model.distributions import DISTRIBUTIONS
from ...model.distributions.finite import SPELLINGS
from ...model.rules import DRAW
from ...prolog.arithmetic import evaluate
from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import CONS, Term, deref, indicator, is_compound, operands
from ...worlds.diagrams.diagram import TRUE
from .grounding import Grounding, grounding
from .probability import as_float, conditional

if TYPE_CHECKING:
    from ..machine import InferenceMachine


def can_be_exact(machine: "InferenceMachine", goal: Term) -> bool:
    """Whether nothing that the goal can be seen to call rules exact inference out."""
    analysis = analysis_of(machine)
    traits = analysis.of_goal(goal)
    if traits.changes_state or traits.chance:
        return False
    drawn: list[Term] = []
    for predicate in analysis.reach(goal):
        if predicate.key == ("msw", 2):
            drawn += [rule.annotations[1] for rule in machine.switches.declared]
        elif predicate.not_ground:
            goals = [part for clause in predicate.clauses for part in operands(clause.body, ",")]
            drawn += [deref(part[3]) for part in goals if is_compound(part, DRAW, 4)]
    return all(map(_is_finite, drawn))


def _is_finite(distribution: Term) -> bool:
    key = indicator(distribution)
    if key in DISTRIBUTIONS:
        return DISTRIBUTIONS[key].listed is not None
    return key in SPELLINGS or key in ((CONS, 2), ("uniform", 0))


@builtin("exact_prob(+Query, +Evidence, -Probability)", pure=True)
def exact_prob(machine: "InferenceMachine", query: Term, evidence: Term) -> float:
    """The Probability that Query has an answer, given that Evidence has one: what mc_sample/3 and
    its conditional forms estimate. Unlike prob/3, it binds neither goal."""
    with grounding(machine, query, evidence) as ground:
        given = ground.holds(ground.evidence)
        rows = conditional(ground, [(query, ground.holds(query))], given)
        if rows is None:
            raise ground.impossible_evidence(ground.evidence)
    return as_float(machine, rows[0].probability)


@builtin("exact_expectation(+Query, +Argument, -Mean)", pure=True)
def exact_expectation(machine: "InferenceMachine", query: Term, argument: Term) -> float:
    """The Mean of Argument in Query's first answer, where a world with no answer adds 0: what
    mc_expectation/4 estimates."""
    with grounding(machine, query) as ground:
        return _mean(ground, query, argument, TRUE) or 0.0


@builtin("exact_expectation(+Query, +Evidence, +Argument, -Mean)", pure=True)
def conditional_expectation(
    machine: "InferenceMachine", query: Term, evidence: Term, argument: Term
) -> float:
    """The Mean of Argument in Query's first answer, over the worlds where both goals hold."""
    with grounding(machine, query, evidence) as ground:
        given = ground.holds(ground.evidence)
        mean = _mean(ground, query, argument, ground.sets.both(given, ground.holds(query)))
        if mean is None and not ground.sets.is_possible(given):
            raise ground.impossible_evidence(ground.evidence)
    if mean is None:
        message = (
            "The query has no answer in any world where the evidence holds, so it has no mean."
        )
        raise explained(("evaluation_error", "undefined"), message)
    return mean


def _mean(ground: Grounding, query: Term, argument: Term, given: int) -> float | None:
    rows = conditional(ground, ground.solver.first(query, argument, TRUE), given)
    return None if rows is None else fsum(evaluate(value) * float(p) for value, p in rows if p)

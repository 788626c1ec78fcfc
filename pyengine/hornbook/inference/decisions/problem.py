"""A decision problem as formulas, in which each decision is a variable that is left open."""

from typing import NamedTuple, TypeAlias

from ...model.rules import Kind
from ...prolog.arithmetic import evaluate
from ...terms.errors import explained
from ...terms.term import new_var
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Worlds
from ..exact.grounding import grounding
from ..exact.problog import evidence_for_decisions, stakes_given_evidence
from ..exact.routes import ExactSets

Plan: TypeAlias = frozenset[int]  # positions among the problem's decisions


class Problem(NamedTuple):
    sets: ExactSets
    stakes: list[tuple[Worlds, float]]  # where a utility is gained, and its worth
    decisions: list[int]  # variables, whose outcome 0 is to be taken
    budget: int  # the most that may be taken


def ground_problem(machine: WorldsMachine, budget: int | None) -> Problem:
    if ("utility", 2) not in machine.predicates:
        message = "dt_solve/2 needs facts such as utility(dry, 60), and the program has none."
        raise explained(("existence_error", "clause", ("/", "utility", 2)), message)
    goal = ("utility", new_var(), new_var())
    evidence = evidence_for_decisions(machine)
    with grounding(machine, goal, open_kind=Kind.DECISION) as ground:
        stakes = [
            (ground.sets.both(applies, worlds), float(evaluate(utility[2])))
            for utility, applies in ground.instances(goal)
            if applies
            for _, worlds in ground.instances(utility[1])
        ]
        stakes = stakes_given_evidence(ground, evidence, stakes)
    decisions = [i for i, v in enumerate(ground.sets.variables) if v.rule.kind is Kind.DECISION]
    most = len(decisions) if budget is None else min(budget, len(decisions))
    return Problem(ground.sets, stakes, decisions, most)

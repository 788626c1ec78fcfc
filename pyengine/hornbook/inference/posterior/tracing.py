"""Running evidence on symbolic numbers, within a budget in proportion to its data."""

from __future__ import annotations

from collections import Counter
from itertools import islice
from math import inf
from typing import TYPE_CHECKING

from ...circuits.tape.nodes import Node
from ...model.analysis import analysis_of
from ...prolog.clauses import Predicate
from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError, explained
from ...terms.term import Term, make_list
from ...terms.walk import subterms
from ...terms.writer import format_term
from ...worlds.sets import Unbatchable
from ...worlds.solver import Solver
from ...worlds.tracing.events import TRUE
from ...worlds.tracing.paths import ways_of
from ...worlds.tracing.sets import Trace
from ...worlds.tracing.variables import SIMULTANEOUS, Draw, Untraceable
from . import room
from .gaps import first_gap
from .joint.density import Density
from .labels import variable_label
from .progress import Progress

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_LEAST_STEPS = 250_000
_STEPS_A_DATUM = 300
_STEPS_AN_OBSERVATION = 60
_MOST_OBSERVATIONS_CREDITED = 200_000
_STEPS_A_VERTEX = 4
_MOST_NAMES_KEPT = 2000


def predicates_behind(machine: InferenceMachine, evidence: Term) -> list[Predicate]:
    analysis = analysis_of(machine)
    if analysis.of_goal(evidence).open:
        return list(machine.predicates.values())
    return [predicate for predicate in analysis.reach(evidence) if predicate.module is None]


class _Budget:
    """Hidden structure that has no end, or that doubles with each row, must be found out soon."""

    def __init__(self, machine: InferenceMachine, evidence: Term, progress: Progress) -> None:
        self.machine, self.evidence, self.progress = machine, evidence, progress
        self.trace = Trace(machine, self.step)
        self.allowed: int | None = None
        self.vertices = 0
        self.is_large = False

    def _data(self) -> int:
        count = sum(1 for _ in subterms(self.evidence))
        for predicate in predicates_behind(self.machine, self.evidence):
            heads = [clause.head for clause in predicate.clauses[:50]]
            size = sum(1 for head in heads for _ in subterms(head))
            count += size * predicate.count // max(len(heads), 1)
        return count

    def _spend(self, steps: int, cause: str) -> None:
        if steps > _LEAST_STEPS:
            self.allowed = self.allowed or _LEAST_STEPS + _STEPS_A_DATUM * self._data()
            seen = min(self.trace.observed, _MOST_OBSERVATIONS_CREDITED)
            credit = 0 if self.trace.has_hidden_choices else _STEPS_AN_OBSERVATION * seen
            if steps > self.allowed + credit:
                raise Untraceable(cause)

    def step(self, steps: int) -> None:
        self._spend(steps, "its proofs are too many, or have no end")
        if not self.is_large and room.bulk_of(self.trace) > room.LARGE:
            self.is_large = True
            room.make_room()
        self.progress.show("Tracing the evidence", len(self.trace.variables), "random variables")

    def vertex(self) -> None:
        self.vertices += 1
        if not self.vertices % 1000:
            self._spend(_STEPS_A_VERTEX * self.vertices, "its hidden choices are too entangled")
            self.progress.show("Summing out hidden choices", self.vertices, "cases")


def _event(machine: InferenceMachine, trace: Trace, evidence: Term) -> int:
    solver = Solver(machine, trace)
    try:
        return solver.holds(evidence, TRUE)
    except Unbatchable as obstacle:
        raise Untraceable(str(obstacle)) from None
    except PrologError as error:
        if isinstance(error, Interruption) or not trace.has_branched():
            raise
        raise Untraceable("one of its branches raises an error") from None
    finally:
        solver.close()


def density_of(machine: InferenceMachine, evidence: Term, progress: Progress) -> Density:
    """Raises `Untraceable` for whatever the samplers on the solver should be left to answer."""
    budget = _Budget(machine, evidence, progress)
    try:
        return _density(budget)
    except Untraceable as obstacle:
        obstacle.met = tuple(islice(budget.trace.named, _MOST_NAMES_KEPT))
        raise


def _density(budget: _Budget) -> Density:
    machine, evidence = budget.machine, budget.evidence
    event = _event(machine, trace := budget.trace, evidence)
    # Only now is it known which clause has a variable for each row.
    counts = Counter([name[0] for name in trace.named] if trace.rivals else [])
    if any(counts[rule] > counts[rules[0]] for rules in trace.rivals for rule in rules):
        budget = _Budget(machine, evidence, budget.progress)
        budget.trace.preference = counts
        event = _event(machine, trace := budget.trace, evidence)
    ways = ways_of(trace, trace.variables, event, budget.vertex)
    if ways is None and not trace.rivals:
        raise _impossible(machine, trace, evidence)
    if ways is None and _is_solved_for_twice(trace):
        raise Untraceable(SIMULTANEOUS)
    density = ways and Density(trace, ways)
    if not density or density.log == -inf:
        raise Untraceable("it seems to have probability 0")
    trace.finish()
    return density


def _is_solved_for_twice(trace: Trace) -> bool:
    return any(
        type(draw) is Draw
        and len(draw.observations) > 1
        and any(type(seen.value) is Node for seen in draw.observations)
        for draw in trace.variables
    )


def _impossible(machine: InferenceMachine, trace: Trace, evidence: Term) -> PrologError:
    shown = format_term(evidence, machine.operators, True, priority=999, max_length=200)
    cause, culprit = f"{shown} is true in no world", None
    draws = [variable for variable in trace.variables if type(variable) is Draw]
    twice = next((d for d in draws if d.distribution.continuous and len(d.observations) > 1), None)
    if trace.refused:
        culprit, value = trace.refused
        is_count = type(value) is float and value % 1 == 0 and not culprit.distribution.continuous
        advice = f". A count is written as an integer, such as {int(value)}" if is_count else ""
        value = format_term(make_list(value) if type(value) is list else value)
        name = culprit.distribution.name
        cause = (
            f"{variable_label(machine, culprit)} is seen to be {value}, which {name} never gives"
            f"{advice}"
        )
    elif twice and all(type(seen.value) in (int, float) for seen in twice.observations):
        culprit, (first, second, *_) = twice, twice.observations
        cause = (
            f"{variable_label(machine, twice)} is one random variable, and is seen to be both"
            f" {first.value} and {second.value}. Give it an argument that tells the rows apart"
        )
    place = trace.rules[culprit.name[0]].place if culprit else None  # type: ignore[call-overload]
    if not culprit and (gap := first_gap(evidence, predicates_behind(machine, evidence))):
        place = gap.place
        cause += (
            f". The likely cause is a gap, as in {gap.holder}, which is left unobserved only in"
            f" place of a drawn number. {gap.advice}"
        )
    return explained(
        ("impossible_evidence", evidence), f"The evidence has probability 0: {cause}.", place
    )

"""Remembering, from one observation to the next, the answers of calls that recur on time.

`state(T, S)` asks for `state(T-1, R)`, and so on down. Without this each step would go all the way
down again. A pure call has the same answers whenever one world makes it, so they can be kept.
"""

from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from ...model.analysis import analysis_of
from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.term import Term, Var, deref
from ...terms.walk import copy, is_ground, variant_key
from ..local.calls import LocalCall
from ..machine import WorldsMachine
from ..masks.sets import Masks
from ..masks.space import Space
from ..nature import DUPLICATES, SET
from ..search import Branch, Frame, Search
from ..sets import Outcomes, Worlds
from ..solver import Solver
from ..terms import is_constrained
from .history import History

_DEEPEST = 400  # calls solved one inside another
_MOST_STEPS = 100_000  # for all the answers of one call


class _Unfit(Exception):
    """A call's answers cannot all be had, or cannot be kept."""


class SeriesCall(LocalCall):
    _is_series: bool | None = None

    def _recurs_purely(self, machine: WorldsMachine) -> bool:
        if self._is_series is None:
            predicate, nature, analysis = self.predicate, self.nature, analysis_of(machine)
            self._is_series = (
                predicate is not None
                and predicate.module is None
                and nature.chooses
                and not (nature.impure or nature.switches)
                and any(predicate in analysis.reach(clause.body) for clause in predicate.clauses)
            )
        return self._is_series

    def merge(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        sets = solver.sets
        assert isinstance(sets, SeriesMasks)
        if sets.is_entering:
            sets.is_entering = False
        elif self._recurs_purely(sets.machine) and _names_a_time(goal):
            numbered: dict[Var, int] = {}
            call, observed = variant_key(goal, numbered), self.observed(solver, frame)
            is_fit = self.predicate not in sets.unfit and not is_constrained(numbered)
            if is_fit and observed != DUPLICATES:
                answers = sets.answers_to(self.predicate, goal, call, worlds)
                if answers is not None and (observed == SET or _are_disjoint(answers)):
                    return self.unify_each(solver, frame, goal, answers)
        return super().merge(solver, goal, frame, worlds)


def _are_disjoint(answers: Outcomes) -> bool:
    """Then no world can tell in which order they come."""
    parts = [part for _, part in answers]
    return sum(parts) == reduce(or_, parts, 0)


def _names_a_time(goal: Term) -> bool:
    kinds = {type(deref(part)) for part in goal[1:]} if type(goal) is tuple else set()
    # Not with a real number, whose copy would no longer be known as observed.
    return int in kinds and kinds <= {int, str, Var}


class SeriesMasks(Masks):
    strategy = replace(Masks.strategy, call=SeriesCall)

    def __init__(
        self, machine: WorldsMachine, space: Space, generator: np.random.Generator, history: History
    ) -> None:
        super().__init__(machine, space, generator)
        self.history = history
        self.unfit: set[object] = set()  # predicates
        self.is_entering = False  # the next call is the one being solved for its answers
        self._open: set[tuple[object, ...]] = set()
        self._last_step = 0

    def answers_to(
        self, predicate: object, goal: Term, call: tuple[object, ...], worlds: Worlds
    ) -> Outcomes | None:
        """Its distinct answers, or None if it has to be run in the usual way."""
        answers, missing = self.history.recall(call, worlds)
        if not missing:
            return answers
        if self.history.has_met(call):  # it is asked again and again, so settle it for all
            missing = self.history.recall(call, self.everything)[1]
        is_outermost = not self._open
        if is_outermost:
            self._last_step = self.thinning.steps + _MOST_STEPS
        try:
            solved = self._solved(goal, call, missing)
        except (_Unfit, PrologError) as error:
            if isinstance(error, Interruption):
                raise
            if not is_outermost:
                raise _Unfit from None
            self.unfit.add(predicate)
            return None
        return answers + [(term, part) for term, of in solved if (part := of & worlds)]

    def _solved(self, goal: Term, call: tuple[object, ...], worlds: Worlds) -> Outcomes:
        if call in self._open or len(self._open) > _DEEPEST:
            raise _Unfit
        solver, goal = Solver(self.machine, self), copy(goal)
        self._open.add(call)
        self.is_entering = True
        try:
            answers = solver.answers(goal, goal, worlds)
        finally:
            self.is_entering = False
            self._open.remove(call)
            solver.close()
        if not all(is_ground(answer) for answer, _ in answers):
            raise _Unfit
        self.history.remember(call, worlds, answers)
        return answers

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        if self._open and self.thinning.steps > self._last_step:
            raise _Unfit
        return super().review(steps, worlds)

"""The solver over sets of worlds: its entry points, and the loop that drives the search."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..prolog.attributes import attributes, mentions_coroutining, woken_goals
from ..prolog.faults import as_prolog_error
from ..prolog.watchdog import Interruption
from ..terms.errors import PrologError
from ..terms.term import Term, conjunction
from ..terms.unify import trail, undo
from .calls import CALL
from .merging import Layers
from .program import Nature, program_of
from .search import DUPLICATES, ORDER, SET, Branch, Frame, Options, Point, Step
from .sets import Outcomes, Sets, Split, Worlds
from .tabling import Postponed, Tables
from .terms import first_varying, substitute

if TYPE_CHECKING:
    from ..prolog.machine import Machine


class Solver:
    """Answers goals in many worlds at once. Its tables last as long as it does.

    No entry point leaves a binding behind; answers are copies of the template.
    """

    def __init__(self, machine: Machine, sets: Sets) -> None:
        self.machine = machine
        self.sets = sets
        self.program = program_of(machine)
        self.tables = Tables(self)
        self.points: list[Point] = []
        self.steps = 0
        self.abandoned: Worlds = 0  # the worlds that `Sets.review` gave up on
        self.repeatable = True  # whether a goal, run again in a world, does the same

    def holds(self, goal: Term, worlds: Worlds) -> Worlds:
        """The part of `worlds` in which a goal succeeds."""
        holds = 0
        for _, part in self._solve(goal, "true", worlds, SET, not self.sets.symbolic):
            holds = self.sets.either(holds, part)
        return holds

    def first(self, goal: Term, template: Term, worlds: Worlds) -> Outcomes:
        """Each world's first answer. The sets are disjoint."""
        return self._solve(goal, template, worlds, ORDER, True)

    def all(self, goal: Term, template: Term, worlds: Worlds) -> Outcomes:
        """Every answer. A world finds its own in Prolog's order, duplicates included."""
        return self._solve(goal, template, worlds, DUPLICATES, False)

    def answers(self, goal: Term, template: Term, worlds: Worlds) -> Outcomes:
        """The distinct answers, in no promised order."""
        return self._solve(goal, template, worlds, SET, False)

    def close(self) -> None:
        """Break the cycle with the tables, or a batch's arrays would wait for the collector."""
        del self.tables

    def _solve(
        self, goal: Term, template: Term, worlds: Worlds, observed: int, stops: bool
    ) -> Outcomes:
        if not worlds:
            return []
        if mentions_coroutining(goal):
            self.machine.linker.enable_coroutining()
        self.repeatable = not self.program.analysis.of_goal(goal).fresh
        start, starts_again = trail[-1], False
        root = _Root(self, template, worlds, observed, stops)
        try:
            frame = Frame([("call", goal)], 1, root, None, observed)
            with self.machine.running():
                self._search((CALL, frame, worlds))
        except _Uncaught as uncaught:
            raise uncaught.error from None
        except Postponed:  # what was drawn is remembered, so starting again changes nothing
            self.tables, starts_again = Tables(self, may_postpone=False), True
        finally:
            if self.tables.open:
                self.tables = Tables(self)
            self.points.clear()
            undo(start)
        if starts_again:
            worlds &= ~self.abandoned
            return self._solve(goal, template, worlds, observed, stops)
        answers = root.layers.merged()
        if self.abandoned:
            return [(term, part) for term, of in answers if (part := of & ~self.abandoned)]
        return answers

    def _search(self, branch: Branch) -> None:
        points, sets = self.points, self.sets
        countdown = sets.review_period
        while branch is not None or points:
            if branch is None:
                point = points[-1]
                if point.worlds:
                    undo(point.mark)
                    branch = point.resume(self)
                else:
                    points.pop()
                continue
            step, frame, worlds = branch
            if attributes and (woken := woken_goals()):
                frame = Frame([("call", conjunction(woken))], 0, step, frame, frame.observed)
                step = CALL
            countdown -= 1
            if not countdown:
                countdown = sets.review_period
                self.steps += countdown
                if lost := sets.review(self.steps, worlds):
                    self.abandoned |= lost
                    self.cut(0, lost)
                    worlds &= ~lost
                    branch = (step, frame, worlds) if worlds else None
                    continue
            try:
                branch = step.run(self, frame, worlds)
            except Split as split:
                branch = self._split(step, frame, split.parts)
            except PrologError as error:
                branch = self.throw(error, frame, worlds, step)

    def _split(self, step: Step, frame: Frame, parts: list[Worlds]) -> Branch:
        options = [(step, part) for part in parts]
        return Options(self, options, lambda step, part: (step, frame, part)).resume(self)

    def cut(self, barrier: int, worlds: Worlds) -> None:
        """Take these worlds out of every point from a barrier up."""
        points = self.points
        for position in range(barrier, len(points)):
            if points[position].worlds:
                points[position].lose(self, worlds)
        while len(points) > barrier and not points[-1].worlds:
            points.pop()

    def throw(
        self, error: PrologError, frame: Frame, worlds: Worlds, step: Step | None = None
    ) -> Branch:
        """Pass an error to the nearest receiver that takes it. Only these worlds see it."""
        if step is not None:
            error = as_prolog_error(error)
            if site := step.site or frame.site:
                error.place = error.place or site.place()
                error.predicate = error.predicate or site.predicate
        if isinstance(error, Interruption):  # a limit stops every world
            raise _Uncaught(error)
        if step is None or not step.intercept(self, error, worlds):
            while not frame.after.intercept(self, error, worlds):
                assert frame.parent is not None
                frame = frame.parent
        return None

    def can_collect(self, nature: Nature, frame: Frame) -> bool:
        """Whether a goal's answers may be gathered for merging, in sampled worlds."""
        # A goal that may not end has to be run twice, and open tables grow in between.
        return nature.ends or (self.repeatable and not (frame.table and nature.reaches_tables))

    def may_cycle(self, nature: Nature) -> bool:
        """Whether a goal may come back to a table that is being filled."""
        return nature.random and (nature.reaches_tables or (self.sets.symbolic and not nature.ends))

    def in_one_world(self, term: Term, worlds: Worlds) -> Term:
        """A term as one of these worlds has it."""
        while (varying := first_varying(term)) is not None:
            value = varying.split(worlds & -worlds)[0][0]
            term = substitute(term, varying, value)
        return term


class _Uncaught(Exception):
    """Carries an error out past the solver's own handlers."""

    def __init__(self, error: PrologError) -> None:
        super().__init__()
        self.error = error


class _Root(Point):
    merges = True

    def __init__(
        self, solver: Solver, template: Term, worlds: Worlds, observed: int, stops: bool
    ) -> None:
        super().__init__(solver, worlds)
        self.template = template
        self.stops = stops
        self.is_test = observed == SET and type(template) is str
        self.layers = Layers(solver.sets, SET if stops else observed)

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        self.layers.add(self.template, worlds)
        if self.stops or (self.is_test and worlds == self.worlds):
            solver.cut(1, worlds)
        return None

    def intercept(self, solver: Solver, error: PrologError, worlds: Worlds) -> bool:
        sets = solver.sets
        if sets.symbolic and self.is_test:
            worlds = sets.without(worlds, self.layers.worlds)
        if sets.is_possible(worlds):
            error.term = solver.in_one_world(error.term, worlds)
            raise _Uncaught(error)
        return True

    def resume(self, solver: Solver) -> Branch:
        solver.points.pop()
        return None

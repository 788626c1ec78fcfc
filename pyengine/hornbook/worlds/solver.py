"""The solver over sets of worlds: its entry points."""

from __future__ import annotations

from ..prolog.attributes import mentions_coroutining
from ..prolog.proof_state import START
from ..terms.errors import PrologError
from ..terms.term import Term
from ..terms.unify import mark, this_thread, undo
from .calls import CALL
from .layers import Layers
from .machine import WorldsMachine
from .nature import DUPLICATES, ORDER, SET
from .program import program_of
from .search import Branch, Frame, Point, Search, Step, Uncaught
from .sets import Outcomes, Worlds
from .strategy import Kind
from .tabling import StartAgain, Tables
from .terms import first_varying, substitute


class Solver(Search):
    """Answers goals in many worlds at once. Its tables last as long as it does.

    No entry point leaves a binding behind; answers are copies of the template.
    """

    tables: Tables

    def __init__(self, machine: WorldsMachine, sets: Kind) -> None:
        super().__init__(machine, sets)
        self.strategy = sets.strategy
        self.program = program_of(machine, self.strategy)
        self.tables = self.strategy.tables(self)

    def holds(self, goal: Term, worlds: Worlds) -> Worlds:
        """The part of `worlds` in which a goal succeeds."""
        holds = 0
        for _, part in self._solve(goal, "true", worlds, SET, False):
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
        start, starts_again = mark(), False
        self.trail = this_thread.trail
        self.machine.tables.proof_state.set(START)
        root = _Root(self, template, worlds, observed, stops)
        try:
            frame = Frame([("call", goal)], 1, root, None, observed)
            with self.machine.running():
                self.explore((CALL, frame, worlds))
        except Uncaught as uncaught:
            raise uncaught.error from None
        except StartAgain as again:
            self.tables, starts_again = again.tables, True
        finally:
            if self.tables.open:
                self.tables = self.strategy.tables(self)
            self.points.clear()
            undo(start)
        if starts_again:
            worlds &= ~self.abandoned
            return self._solve(goal, template, worlds, observed, stops)
        answers = root.layers.merged()
        if self.abandoned:
            return [(term, part) for term, of in answers if (part := of & ~self.abandoned)]
        return answers

    def prepared(self, goal: Term, module: Term = None) -> tuple[Step, list[Term]]:
        return self.program.goal(goal, module)

    def layers(self, observed: int) -> Layers:
        return self.strategy.layers(self.sets, observed)

    def bag(self, unites: bool) -> Layers:
        return self.strategy.bag(self.sets, unites)


def _in_one_world(term: Term, worlds: Worlds) -> Term:
    while (varying := first_varying(term)) is not None:
        value = varying.split(worlds & -worlds)[0][0]
        term = substitute(term, varying, value)
    return term


class _Root(Point):
    merges = True

    def __init__(
        self, solver: Search, template: Term, worlds: Worlds, observed: int, stops: bool
    ) -> None:
        super().__init__(solver, worlds)
        self.template = template
        self.stops = stops
        self.is_test = observed == SET and type(template) is str
        self.layers = solver.layers(SET if stops else observed)

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        self.layers.add(self.template, worlds)
        if self.stops or (self.is_test and worlds == self.worlds):
            solver.cut(1, worlds)
        elif self.is_test and (settled := solver.sets.settled(worlds)):
            solver.cut(1, settled)
        return None

    def intercept(self, solver: Search, error: PrologError, worlds: Worlds) -> bool:
        sets = solver.sets
        if self.is_test:
            worlds = sets.without(worlds, self.layers.worlds)
        if sets.is_possible(worlds):
            error.term = _in_one_world(error.term, worlds)
            raise Uncaught(error)
        return True

    def resume(self, solver: Search) -> Branch:
        solver.points.pop()
        return None

"""Depth-first search that carries a set of worlds. All of the solver's control is here.

A branch is a step, a frame and the worlds in which it is alive. A step narrows the set or leaves a
point to come back to. A point holds the worlds that may still come back: a cut takes its worlds
out of the points above its barrier, and leaves the other worlds their alternatives. So each world
sees just what Prolog would do in it. Both stacks are on the heap.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from ..terms.errors import PrologError
from ..terms.place import Origin, Place
from ..terms.term import Term, Var
from ..terms.unify import trail
from .sets import Worlds

if TYPE_CHECKING:
    from .solver import Solver
    from .table import Table

Branch: TypeAlias = "tuple[Step, Frame, Worlds] | None"  # None: this branch has ended

# What the caller can observe of a goal's answers.
SET, ORDER, DUPLICATES = range(3)
# Whether a cut lies ahead in the clause.
NO_CUT, MAY_CUT, MUST_CUT = range(3)


class Site:
    """A goal in one of the user's clauses."""

    __slots__ = ("goal", "origin", "predicate")

    def __init__(self, goal: Term, origin: Origin | None, predicate: tuple[str, int]) -> None:
        self.goal = goal
        self.origin = origin
        self.predicate = predicate

    def place(self) -> Place | None:
        return self.origin.place_of(self.goal) if self.origin else None


class Step:
    """Something to do next: a goal of a prepared clause, or the receiver of a goal's answers."""

    site: Site | None = None
    cut_ahead = NO_CUT
    merges = False  # whether the answers that it receives are merged, or have no need to be
    is_lazy = False  # whether it merges by taking first answers, and running the goal again
    next_call: Var | None = None  # if set, a recursive last call is bound to this, and not made

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        raise NotImplementedError

    def intercept(self, solver: Solver, error: PrologError, worlds: Worlds) -> bool:
        """Take an error from the goal whose answers this receives, or let it pass."""
        return False


class Frame:
    """A running clause body: its variables, its cut barrier and where its answers go."""

    __slots__ = ("after", "barrier", "depth", "observed", "parent", "site", "slots", "table")

    def __init__(
        self, slots: list[Term], barrier: int, after: Step, parent: Frame | None, observed: int
    ) -> None:
        self.slots = slots
        self.barrier = barrier
        self.after = after
        self.parent = parent
        self.observed = observed
        self.depth: int = parent.depth + 1 if parent else 0
        self.table: Table | None = parent.table if parent else None  # the one being filled
        self.site: Site | None = parent.site if parent else None  # the user's latest call


class _Return(Step):
    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        return frame.after, frame.parent or frame, worlds


RETURN = _Return()


def observed_before(step: Step, frame: Frame) -> int:
    """What can be observed of the answers of a goal that this step follows."""
    if step.cut_ahead == NO_CUT:
        return frame.observed
    return ORDER if step.cut_ahead == MUST_CUT else max(ORDER, frame.observed)


class Point(Step):
    """A place to come back to. Making one puts it on the stack."""

    def __init__(self, solver: Solver, worlds: Worlds) -> None:
        self.worlds = worlds
        self.mark = trail[-1]
        self.height = len(solver.points)
        solver.points.append(self)

    def resume(self, solver: Solver) -> Branch:
        """Go on, from the top of the stack with the bindings taken back; pop it when finished."""
        raise NotImplementedError

    def lose(self, solver: Solver, worlds: Worlds) -> None:
        self.worlds = solver.sets.without(self.worlds, worlds)

    def inner_frame(self, slots: list[Term], frame: Frame, observed: int) -> Frame:
        """A frame for a goal whose answers come to this point, and whose cuts stop above it."""
        return Frame(slots, self.height + 1, self, frame, observed)


class Options(Point):
    """Alternatives to take in order, each in its own worlds."""

    def __init__(
        self,
        solver: Solver,
        options: list[tuple[Any, Worlds]],
        enter: Callable[[Any, Worlds], Branch],
    ) -> None:
        either = solver.sets.either
        self.enter = enter
        self.is_cut = False
        # Last first, each with the worlds of those that follow it.
        self.options = []
        later = 0
        for option, worlds in reversed(options):
            self.options.append((option, worlds, later))
            if later is not worlds:
                later = either(later, worlds) if later else worlds
        super().__init__(solver, later)

    def lose(self, solver: Solver, worlds: Worlds) -> None:
        super().lose(solver, worlds)
        self.is_cut = True

    def resume(self, solver: Solver) -> Branch:
        option, worlds, later = self.options.pop()
        if self.is_cut:
            worlds = solver.sets.both(worlds, self.worlds)
            later = later and solver.sets.both(later, self.worlds)
        self.worlds = later
        if not later:
            solver.points.pop()
        return self.enter(option, worlds) if worlds else None


def each_of(
    solver: Solver, options: list[tuple[Any, Worlds]], enter: Callable[[Any, Worlds], Branch]
) -> Branch:
    """Enter each option in turn, leaving no point behind the last."""
    if len(options) > 1:
        return Options(solver, options, enter).resume(solver)
    return enter(*options[0]) if options else None

"""Depth-first search that carries a set of worlds. All of the solver's control is here.

A branch is a step, a frame and the worlds in which it is alive. A step narrows the set or leaves a
point to come back to. A point holds the worlds that may still come back: a cut takes its worlds
out of the points above its barrier, and leaves the other worlds their alternatives. So each world
sees just what Prolog would do in it. Both stacks are on the heap.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from ..prolog.attributes import attributes, woken_goals
from ..prolog.faults import as_prolog_error
from ..prolog.solver_attribute import SolverAttribute
from ..prolog.watchdog import Interruption
from ..terms.errors import PrologError
from ..terms.term import Compound, Term, Var, conjunction
from ..terms.unify import this_thread, undo
from .layers import Layers
from .machine import WorldsMachine
from .nature import ORDER, Nature, Site
from .sets import Sets, Split, Unbatchable, Worlds
from .table import Table
from .terms import first_varying

Branch: TypeAlias = "tuple[Step, Frame, Worlds] | None"  # None: this branch has ended

# Whether a cut lies ahead in the clause.
NO_CUT, MAY_CUT, MUST_CUT = range(3)


class Step:
    """Something to do next: a goal of a prepared clause, or the receiver of a goal's answers."""

    site: Site | None = None
    cut_ahead = NO_CUT
    merges = False  # whether the answers that it receives are merged, or have no need to be
    is_lazy = False  # whether it merges by taking first answers, and running the goal again
    next_call: Var | None = None  # if set, a recursive last call is bound to this, and not made

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        raise NotImplementedError

    def intercept(self, solver: Search, error: PrologError, worlds: Worlds) -> bool:
        """Take an error from the goal whose answers this receives, or let it pass."""
        return False


class Frame:
    """A running clause body: its variables, its cut barrier and where its answers go."""

    __slots__ = (
        "after",
        "barrier",
        "depth",
        "observed",
        "parent",
        "path",
        "site",
        "slots",
        "table",
    )

    def __init__(
        self, slots: list[Term], barrier: int, after: Step, parent: Frame | None, observed: int
    ) -> None:
        self.slots = slots
        self.barrier = barrier
        self.after = after
        self.parent = parent
        self.observed = observed
        self.depth: int = parent.depth + 1 if parent else 0
        self.table: Table[Step] | None = parent.table if parent else None  # the one being filled
        self.path: Any = parent.path if parent else None  # the guarded calls that it is inside
        self.site: Site | None = parent.site if parent else None  # the user's latest call

    def with_slots(self, slots: list[Term]) -> Frame:
        """A frame in the same place, for another goal."""
        twin = Frame(slots, self.barrier, self.after, self.parent, self.observed)
        twin.table, twin.path, twin.site = self.table, self.path, self.site
        return twin


class _Return(Step):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        return frame.after, frame.parent or frame, worlds


RETURN = _Return()


def observed_before(step: Step, frame: Frame) -> int:
    """What can be observed of the answers of a goal that this step follows."""
    if step.cut_ahead == NO_CUT:
        return frame.observed
    return ORDER if step.cut_ahead == MUST_CUT else max(ORDER, frame.observed)


class Point(Step):
    """A place to come back to. Making one puts it on the stack."""

    def __init__(self, solver: Search, worlds: Worlds) -> None:
        self.worlds = worlds
        self.mark = solver.trail[-1]
        self.height = len(solver.points)
        solver.points.append(self)

    def resume(self, solver: Search) -> Branch:
        """Go on, from the top of the stack with the bindings taken back; pop it when finished."""
        raise NotImplementedError

    def lose(self, solver: Search, worlds: Worlds) -> None:
        self.worlds = solver.sets.without(self.worlds, worlds)

    def inner_frame(self, slots: list[Term], frame: Frame, observed: int) -> Frame:
        """A frame for a goal whose answers come to this point, and whose cuts stop above it."""
        return Frame(slots, self.height + 1, self, frame, observed)


class Options(Point):
    """Alternatives to take in order, each in its own worlds."""

    def __init__(
        self,
        solver: Search,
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

    def lose(self, solver: Search, worlds: Worlds) -> None:
        super().lose(solver, worlds)
        self.is_cut = True

    def resume(self, solver: Search) -> Branch:
        option, worlds, later = self.options.pop()
        if self.is_cut:
            worlds = solver.sets.both(worlds, self.worlds)
            later = later and solver.sets.both(later, self.worlds)
        self.worlds = later
        if not later:
            solver.points.pop()
        return self.enter(option, worlds) if worlds else None


def each_of(
    solver: Search, options: list[tuple[Any, Worlds]], enter: Callable[[Any, Worlds], Branch]
) -> Branch:
    """Enter each option in turn, leaving no point behind the last."""
    if len(options) > 1:
        return Options(solver, options, enter).resume(solver)
    return enter(*options[0]) if options else None


class Uncaught(Exception):
    """Carries an error out past the solver's own handlers."""

    def __init__(self, error: PrologError) -> None:
        super().__init__()
        self.error = error


def _require_terms(woken: list[Term]) -> None:
    """A solver written in Python reads its variables itself, and knows nothing of varying ones."""
    for _, module, (_, attribute, value) in woken:
        if isinstance(attribute, SolverAttribute) and first_varying(value):
            raise Unbatchable(f"a variable of library({module}) is given a value that was drawn")


class Tabling(Protocol):
    def call(self, step: Any, goal: Term, body: Step, frame: Frame, worlds: Worlds) -> Branch:
        """Solve a step's goal through its table. `body` runs the goal in its one slot."""

    def refute(self, step: Any, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        """Negate a goal that may depend on a table that is being filled."""

    def key_of(self, goal: Term, nature: Nature, worlds: Worlds) -> tuple[Term, ...]:
        """What tells a call from every other that may have different answers."""

    def may_cycle(self, nature: Nature) -> bool:
        """Whether a goal may come back to a table that is being filled."""


class Search(ABC):
    """The stack of points and the loop that runs branches: all that a step sees of the solver."""

    tables: Tabling

    def __init__(self, machine: WorldsMachine, sets: Sets) -> None:
        self.machine = machine
        self.sets = sets
        self.points: list[Point] = []
        self.steps = 0
        self.abandoned: Worlds = 0  # the worlds that `Sets.review` gave up on
        self.trail = this_thread.trail
        # How often the proof has read each switch; None if the sets have no use for that.
        self.proof_state = machine.tables.proof_state if sets.counts_readings else None

    @abstractmethod
    def prepared(self, goal: Term, module: Term = None) -> tuple[Step, list[Term]]:
        """The first step of a goal that is called as it stands, and the slots to run it with."""

    @abstractmethod
    def layers(self, observed: int) -> Layers:
        """Somewhere to gather and merge a goal's answers."""

    @abstractmethod
    def bag(self, unites: bool) -> Layers:
        """Somewhere to gather the answers of an all-solutions goal."""

    def state_output(self, nature: Nature) -> tuple[Var, ...]:
        """What a goal that is about to run binds besides its variables: see `with_state`."""
        return (self.proof_state.successor(),) if nature.switches and self.proof_state else ()

    def with_state(self, outputs: Compound, nature: Nature) -> Compound:
        """An answer to keep, from outputs that end with those of `state_output`."""
        if nature.switches and self.proof_state:
            return (*outputs[:-1], self.proof_state.snapshot())
        return outputs

    def explore(self, branch: Branch) -> None:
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
                _require_terms(woken)
                first, slots = self.prepared(conjunction(woken))
                step, frame = first, Frame(slots, len(points), step, frame, frame.observed)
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

    def placed(self, error: PrologError, frame: Frame, step: Step | None) -> PrologError:
        """The error, knowing where it arose if that was in this step."""
        if step is not None:
            error = as_prolog_error(error)
            if site := step.site or frame.site:
                error.place = error.place or site.place()
                error.predicate = error.predicate or site.predicate
        return error

    def throw(
        self, error: PrologError, frame: Frame, worlds: Worlds, step: Step | None = None
    ) -> Branch:
        """Pass an error to the nearest receiver that takes it. Only these worlds see it."""
        error = self.placed(error, frame, step)
        if isinstance(error, Interruption):  # a limit stops every world
            raise Uncaught(error)
        if step is None or not step.intercept(self, error, worlds):
            while not frame.after.intercept(self, error, worlds):
                assert frame.parent is not None
                frame = frame.parent
        return None

"""Merging a subgoal's answers before going on.

Without this, each answer would run the rest of the program for its own few worlds, and n coins in
a row would cost 2^n branches. Answers of one shape become one answer, whose differing atomic parts
vary by world. Each world still gets its own answers in its own order.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from ..terms.errors import PrologError
from ..terms.term import Term, Var, new_var
from ..terms.walk import variant_key
from .search import DUPLICATES, ORDER, SET, Branch, Frame, Point, Site, Step, each_of
from .sets import Outcomes, Sets, Unbatchable, Worlds
from .terms import assemble, is_constrained, shape_of, unify_in, variables_at

if TYPE_CHECKING:
    from .solver import Solver

Flat = tuple[Term, ...]

# A goal with more answers than this in one world is searched lazily, as Prolog would search it.
_MOST_LAYERS = 64


class _Layer:
    """Answers of one shape, in disjoint sets."""

    def __init__(self, shape: Hashable, variables: int, error: PrologError | None = None) -> None:
        self.shape = shape
        self.variables = variables
        self.error = error
        self.worlds: Worlds = 0
        self.answers: list[tuple[Flat, Worlds]] = []

    def term(self, sets: Sets) -> Term:
        flat = list(self.answers[0][0])
        if len(self.answers) > 1 and not sets.symbolic:
            for position, kind in enumerate(self.shape):  # type: ignore[arg-type,var-annotated]
                if isinstance(kind, type):
                    parts = [(answer[position], worlds) for answer, worlds in self.answers]
                    values = [(x[0] if type(x) is tuple else x, worlds) for x, worlds in parts]
                    flat[position] = sets.gather(values)
        return assemble(flat, [new_var() for _ in range(self.variables)])


class Layers:
    """Copies of answers, each put in the earliest layer that keeps every world's order."""

    def __init__(self, sets: Sets, observed: int) -> None:
        self.sets = sets
        self.observed = observed
        self.layers: list[_Layer] = []
        self.worlds: Worlds = 0
        self._earliest: dict[Hashable, _Layer] = {}
        self._seen: dict[Flat, Worlds] = {}

    def add(self, answer: Term, worlds: Worlds) -> dict[Var, int]:
        """Returns the answer's variables."""
        sets = self.sets
        variables: dict[Var, int] = {}
        flat = variant_key(answer, variables)
        if self.observed != DUPLICATES and not sets.symbolic:
            seen = self._seen.get(flat, 0)
            self._seen[flat] = sets.either(seen, worlds)
            if not (worlds := sets.without(worlds, seen)):
                return variables
        shape = flat if sets.symbolic else shape_of(flat)
        for layer, part in self._places(shape, worlds):
            if layer is None:
                layer = _Layer(shape, len(variables))
                self.layers.append(layer)
                self._earliest.setdefault(shape, layer)
            layer.answers.append((flat, part))
            layer.worlds = sets.either(layer.worlds, part)
        self.worlds = sets.either(self.worlds, worlds)
        return variables

    def _places(self, shape: Hashable, worlds: Worlds) -> list[tuple[_Layer | None, Worlds]]:
        """Parts of a set, each with the layer that takes it; None stands for a new one."""
        sets = self.sets
        earliest = self._earliest.get(shape)
        if earliest is None or (sets.symbolic and self.observed == SET):
            return [(earliest, worlds)]
        if not sets.both(worlds, self.worlds):
            return [(earliest, worlds)]
        places: dict[_Layer | None, Worlds] = {}
        best = None
        for layer in reversed(self.layers):
            fits = layer.shape == shape
            if fits and sets.symbolic and self.observed == ORDER:
                best = layer  # a duplicate may as well join its twin
            elif sets.is_possible(behind := sets.both(worlds, layer.worlds)):
                places[best] = sets.either(places.get(best, 0), behind)
                if not sets.is_possible(worlds := sets.without(worlds, behind)):
                    return list(places.items())
            best = layer if fits else best
            if layer is earliest:
                break
        places[best] = sets.either(places.get(best, 0), worlds)
        return list(places.items())

    def add_error(self, error: PrologError, worlds: Worlds) -> None:
        self.layers.append(_Layer(None, 0, error))
        self.layers[-1].worlds = worlds
        self.worlds = self.sets.either(self.worlds, worlds)

    def merged(self) -> Outcomes:
        """Each layer's term, or its error, and its worlds."""
        return [(layer.error or layer.term(self.sets), layer.worlds) for layer in self.layers]


class Collector(Point):
    """Runs a goal, and hands on its merged answers.

    A goal that is known to end is run to its end. Any other gives only its first answer in each
    world; if a world backtracks into it, it is run again there, skipping that answer. What was
    drawn is remembered, so the second run retraces the first.
    """

    merges = True

    def __init__(
        self,
        solver: Solver,
        goal: Term,
        body: Step,
        following: Step,
        frame: Frame,
        worlds: Worlds,
        observed: int,
        ends: bool,
    ) -> None:
        sets = solver.sets
        # Symbolic answers are compared apart from the caller's set, which may not be solved yet.
        super().__init__(solver, sets.everything if sets.symbolic else worlds)
        self.callers = worlds
        self.goal, self.body, self.following, self.frame = goal, body, following, frame
        self.observed = observed
        self.ends = ends
        self.is_lazy = not ends
        self.variables: Term = None  # of the goal, found when first needed
        self.layers: Layers | None = None
        self.unfinished: Worlds = 0  # those that may have more answers than were collected
        self.transparent = False
        self.given_up = False

    def start(self, slots: list[Term], site: Site | None) -> Branch:
        self.slots = slots
        self.site = site or self.frame.site
        frame = self.inner_frame(slots, self.frame, self.observed)
        frame.site = self.site
        return self.body, frame, self.worlds

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        sets = solver.sets
        if self.transparent or (self.layers is None and self._is_alone(solver, worlds)):
            self.transparent = True
            if solver.points[-1] is self:
                solver.points.pop()
            if sets.symbolic and not (worlds := sets.both(self.callers, worlds)):
                return None
            return self.following, frame, worlds
        if self.variables is None:
            self.variables = ("answer", *variables_at(self.mark, self.goal))
        self.layers = self.layers or Layers(sets, self.observed)
        left_unbound = self.layers.add(self.variables, worlds)
        too_many = len(self.layers.layers) > _MOST_LAYERS and self.ends and solver.repeatable
        # A copy would lose what constraints know of a variable, or of a number that they solved.
        if is_constrained(left_unbound) or sets.is_observed(self.variables):
            return self._give_up(solver)
        if too_many and not sets.symbolic:
            return self._give_up(solver)
        is_only_answer = len(self.variables) == 1 and self.observed != DUPLICATES
        if not self.ends and not is_only_answer:
            for point in solver.points[self.height + 1 :]:
                self.unfinished |= point.worlds & worlds
        if not self.ends or (is_only_answer and not sets.symbolic):
            solver.cut(self.height + 1, worlds)
        return None

    def _is_alone(self, solver: Solver, worlds: Worlds) -> bool:
        """Whether there is nothing to merge this first answer with."""
        points = solver.points
        if points[-1] is self:
            return True
        if self.ends:
            return False
        others = self.worlds & ~worlds
        if others:
            for position in range(len(points) - 1, self.height, -1):
                if points[position].worlds & others:
                    return False
        self.worlds = worlds
        return True

    def _give_up(self, solver: Solver) -> Branch:
        if not solver.repeatable:
            raise Unbatchable("a goal that calls msw/2 leaves constraints in several answers")
        del solver.points[self.height + 1 :]
        self.given_up = True
        return None

    def intercept(self, solver: Solver, error: PrologError, worlds: Worlds) -> bool:
        """An error waits its turn: a world may be content with an answer that came before it."""
        if self.transparent:
            return False
        self.layers = self.layers or Layers(solver.sets, self.observed)
        self.layers.add_error(error, worlds)
        solver.cut(self.height + 1, worlds)
        return True

    def lose(self, solver: Solver, worlds: Worlds) -> None:
        super().lose(solver, worlds)
        self.callers = solver.sets.without(self.callers, worlds)

    def resume(self, solver: Solver) -> Branch:
        solver.points.pop()
        if self.given_up:
            return self._run_again(solver, self.following, self.callers)
        if self.layers is None:
            return None
        both, frame = solver.sets.both, self.frame
        answers = [*self.layers.merged(), (None, self.unfinished)]

        def enter(answer: Term, worlds: Worlds) -> Branch:
            if answer is None:
                return self._run_again(solver, _SkipFirst(self), worlds)
            if isinstance(answer, PrologError):
                return solver.throw(answer, frame, worlds)
            worlds = unify_in(self.variables, answer, worlds)
            return (self.following, frame, worlds) if worlds else None

        live = [(answer, part) for answer, of in answers if (part := both(self.callers, of))]
        return each_of(solver, live, enter)

    def _run_again(self, solver: Solver, receiver: Step, worlds: Worlds) -> Branch:
        frame = Frame(self.slots, len(solver.points), receiver, self.frame, self.observed)
        frame.site = self.site
        return self.body, frame, worlds


class _SkipFirst(Step):
    merges = is_lazy = True  # so that the goal's last call runs just as it did the first time

    def __init__(self, collector: Collector) -> None:
        self.following = collector.following
        self.next_call = collector.next_call
        self.answered: Worlds = 0

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        later = worlds & self.answered
        self.answered |= worlds
        return (self.following, frame, later) if later else None

"""Merging a subgoal's answers before going on.

Without this, each answer would run the rest of the program for its own few worlds, and n coins in
a row would cost 2^n branches. Answers of one shape become one answer, whose differing atomic parts
vary by world. Each world still gets its own answers in its own order.
"""

from __future__ import annotations

from functools import partial

from ..terms.errors import PrologError
from ..terms.term import Term
from .layers import Layers
from .nature import DUPLICATES, Nature, Site
from .search import Branch, Frame, Point, Search, Step, each_of
from .sets import Outcomes, Worlds
from .terms import is_constrained, unify_in, variables_at


class Collector(Point):
    """Runs a goal, and hands on its merged answers.

    A goal that is known to end is run to its end. Any other gives only its first answer in each
    world; if a world backtracks into it, it is run again there, skipping that answer. What was
    drawn is remembered, so the second run retraces the first.
    """

    merges = True

    def __init__(
        self,
        solver: Search,
        goal: Term,
        nature: Nature,
        following: Step,
        frame: Frame,
        worlds: Worlds,
        observed: int,
        ends: bool,
    ) -> None:
        self.ground = solver.sets.ground_terms(goal)
        self.state_output = solver.state_output(nature)
        super().__init__(solver, solver.sets.scope(worlds))
        self.is_wider = self.worlds != worlds
        self.callers = worlds
        self.goal, self.nature, self.following, self.frame = goal, nature, following, frame
        self.observed = observed
        self.ends = ends
        self.is_lazy = not ends
        self.variables: Term = None  # of the goal, found when first needed
        self.layers: Layers | None = None
        self.unfinished: Worlds = 0  # those that may have more answers than were collected
        self.transparent = False
        self.given_up = False

    def start(self, body: Step, slots: list[Term], site: Site | None) -> Branch:
        self.body, self.slots = body, slots
        self.site = site or self.frame.site
        frame = self.inner_frame(slots, self.frame, self.observed)
        frame.site = self.site
        return self.body, frame, self.worlds

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        sets = solver.sets
        if self.transparent or (self.layers is None and self._is_alone(solver, worlds)):
            self.transparent = True
            if solver.points[-1] is self:
                solver.points.pop()
            if self.is_wider and not (worlds := sets.both(self.callers, worlds)):
                return None
            return self.following, frame, worlds
        if self.variables is None:
            unbound = variables_at(self.mark, self.goal, self.ground)
            self.variables = ("answer", *unbound, *self.state_output)
        self.layers = self.layers or solver.layers(self.observed)
        left_unbound = self.layers.add(solver.with_state(self.variables, self.nature), worlds)
        # A copy would lose what constraints know of a variable, or of a number that they solved.
        if is_constrained(left_unbound) or sets.is_observed(self.variables):
            return self._give_up(solver)
        if self.layers.is_crowded and self.ends:
            return self._give_up(solver)
        is_only_answer = len(self.variables) == 1 and self.observed != DUPLICATES
        if not self.ends and not is_only_answer:
            for point in solver.points[self.height + 1 :]:
                self.unfinished |= point.worlds & worlds
        if not self.ends:
            solver.cut(self.height + 1, worlds)
        elif is_only_answer and (settled := sets.settled(worlds)):
            solver.cut(self.height + 1, settled)
        return None

    def _is_alone(self, solver: Search, worlds: Worlds) -> bool:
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

    def _give_up(self, solver: Search) -> Branch:
        del solver.points[self.height + 1 :]
        self.given_up = True
        return None

    def intercept(self, solver: Search, error: PrologError, worlds: Worlds) -> bool:
        """An error waits its turn: a world may be content with an answer that came before it."""
        if self.transparent:
            return False
        self.layers = self.layers or solver.layers(self.observed)
        self.layers.add_error(error, worlds)
        solver.cut(self.height + 1, worlds)
        return True

    def lose(self, solver: Search, worlds: Worlds) -> None:
        super().lose(solver, worlds)
        self.callers = solver.sets.without(self.callers, worlds)

    def resume(self, solver: Search) -> Branch:
        solver.points.pop()
        if self.given_up:
            return self._run_again(solver, self.following, self.callers)
        if self.layers is None:
            return None
        both = solver.sets.both
        answers = [*self.layers.merged(), (None, self.unfinished)]
        live = [(answer, part) for answer, of in answers if (part := both(self.callers, of))]
        return each_of(solver, self.arranged(live), partial(self.enter, solver))

    def arranged(self, answers: Outcomes) -> Outcomes:
        """The options to `enter`. None stands for running the goal again."""
        return answers

    def enter(self, solver: Search, answer: Term, worlds: Worlds) -> Branch:
        if answer is None:
            return self._run_again(solver, _SkipFirst(self), worlds)
        if isinstance(answer, PrologError):
            return solver.throw(answer, self.frame, worlds)
        worlds = unify_in(self.variables, answer, worlds)
        return (self.following, self.frame, worlds) if worlds else None

    def _run_again(self, solver: Search, receiver: Step, worlds: Worlds) -> Branch:
        frame = Frame(self.slots, len(solver.points), receiver, self.frame, self.observed)
        frame.site = self.site
        return self.body, frame, worlds


class _SkipFirst(Step):
    merges = is_lazy = True  # so that the goal's last call runs just as it did the first time

    def __init__(self, collector: Collector) -> None:
        self.following = collector.following
        self.next_call = collector.next_call
        self.answered: Worlds = 0

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        later = worlds & self.answered
        self.answered |= worlds
        return (self.following, frame, later) if later else None

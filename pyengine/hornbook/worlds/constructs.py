"""Prolog's control constructs, each with its usual meaning in every world."""

from __future__ import annotations

from ..terms.errors import PrologError
from ..terms.term import Term
from .merging import Collector
from .nature import ORDER, SET, Nature
from .search import (
    MAY_CUT,
    MUST_CUT,
    RETURN,
    Branch,
    Frame,
    Point,
    Search,
    Step,
    each_of,
    observed_before,
)
from .sets import Meeting, Outcomes, Worlds
from .templates import Template
from .terms import unify_in


class Goal(Step):
    """A step of a clause, with the step that follows it."""

    needs_whole_table = False  # as its callers do not know that it has a table

    def __init__(self, following: Step) -> None:
        self.following = following
        self.cut_ahead = following.cut_ahead

    def observed(self, solver: Search, frame: Frame) -> int:
        return observed_before(self.following, frame)

    def is_merged(self, frame: Frame, ends: bool) -> bool:
        """Whether this goal's answers go straight to something that merges them as well."""
        return (
            self.following is RETURN and frame.after.merges and not (ends and frame.after.is_lazy)
        )

    def callee_frame(self, slots: list[Term], barrier: int, frame: Frame, observed: int) -> Frame:
        """A frame whose answers go on from this goal. A last call leaves its caller's behind."""
        if self.following is RETURN:
            callee = Frame(slots, barrier, frame.after, frame.parent, observed)
            callee.table, callee.path = frame.table, frame.path
        else:
            callee = Frame(slots, barrier, self.following, frame, observed)
        callee.site = self.site or frame.site
        return callee

    def unify_each(self, solver: Search, frame: Frame, term: Term, values: Outcomes) -> Branch:
        def enter(value: Term, worlds: Worlds) -> Branch:
            if isinstance(value, PrologError):
                return solver.throw(value, frame, worlds, self)
            worlds = unify_in(term, value, worlds)
            return (self.following, frame, worlds) if worlds else None

        return each_of(solver, values, enter)


class Fail(Step):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        return None


FAIL = Fail()


class Cut(Goal):
    def __init__(self, following: Step) -> None:
        super().__init__(following)
        self.cut_ahead = MUST_CUT

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        solver.cut(frame.barrier, worlds)
        return self.following, frame, worlds


class _Otherwise(Point):
    """The branch to take in the worlds that come back."""

    def __init__(self, solver: Search, step: Step, frame: Frame, worlds: Worlds) -> None:
        super().__init__(solver, worlds)
        self.step = step
        self.frame = frame

    def resume(self, solver: Search) -> Branch:
        solver.points.pop()
        return self.step, self.frame, self.worlds


class Either(Step):
    def __init__(self, first: Step, second: Step) -> None:
        self.first = first
        self.second = second
        self.cut_ahead = first.cut_ahead if first.cut_ahead == second.cut_ahead else MAY_CUT

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        _Otherwise(solver, self.second, frame, worlds)
        return self.first, frame, worlds


class _Commit(_Otherwise):
    construct: IfThenElse

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        if self.construct.is_soft:
            self.lose(solver, worlds)
        else:
            solver.cut(self.height, worlds)
        return self.construct.first, frame, worlds


class IfThenElse(Either):
    def __init__(self, condition: Step, then: Step, otherwise: Step, is_soft: bool) -> None:
        super().__init__(then, otherwise)
        self.condition = condition
        self.is_soft = is_soft

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        point = _Commit(solver, self.second, frame, worlds)
        point.construct = self
        observed = max(ORDER, frame.observed) if self.is_soft else ORDER
        return self.condition, point.inner_frame(frame.slots, frame, observed), worlds


class _Refute(_Otherwise):
    merges = True

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        solver.cut(self.height, worlds)
        return None


class Not(Goal):
    def __init__(self, goal: Template, body: Step, nature: Nature, following: Step) -> None:
        super().__init__(following)
        self.goal, self.body, self.nature = goal, body, nature

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        if frame.table and solver.tables.may_cycle(self.nature):
            return solver.tables.refute(self, self.goal.build(frame.slots), frame, worlds)
        point = _Refute(solver, self.following, frame, worlds)
        return self.body, point.inner_frame(frame.slots, frame, SET), worlds


class Merge(Goal):
    """A disjunction or an if-then-else whose branches meet again before the clause goes on."""

    def __init__(self, goal: Template, body: Step, nature: Nature, following: Step) -> None:
        super().__init__(following)
        self.goal, self.body, self.nature = goal, body, nature

    def plan(self, solver: Search, frame: Frame, observed: int) -> tuple[bool, bool]:
        """Whether to merge the branches' answers, and whether to run them to their end for it."""
        raise NotImplementedError

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        observed = self.observed(solver, frame)
        merges, ends = self.plan(solver, frame, observed)
        if not merges or self.is_merged(frame, ends):
            inner = self.callee_frame(frame.slots, len(solver.points), frame, observed)
            return self.body, inner, worlds
        goal = self.goal.build(frame.slots)
        point = Collector(solver, goal, self.nature, self.following, frame, worlds, observed, ends)
        return point.start(self.body, frame.slots, self.site)


class Catch(Goal):
    def __init__(
        self, body: Step, catcher: Template, recovery: Step, nature: Nature, following: Step
    ) -> None:
        super().__init__(following)
        self.body, self.catcher, self.recovery, self.nature = body, catcher, recovery, nature

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        observed = self.observed(solver, frame)
        # An error cuts off the answers after it, so their order shows. In a cycle they have none.
        if not (frame.table and self.nature.reaches_tables):
            observed = max(observed, ORDER)
        point = Handler(solver, self, frame, worlds)
        return self.body, point.inner_frame(frame.slots, frame, observed), worlds


class Handler(Point):
    """Holds the errors of some worlds until the others have finished with the goal."""

    def __init__(self, solver: Search, step: Catch, frame: Frame, worlds: Worlds) -> None:
        super().__init__(solver, worlds)
        self.step = step
        self.frame = frame
        self.errors: Outcomes = []

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        if solver.points[-1] is self and not self.errors:
            solver.points.pop()
        return self.step.following, frame, worlds

    def intercept(self, solver: Search, error: PrologError, worlds: Worlds) -> bool:
        if isinstance(error, Meeting):
            return False
        self.errors.append((error, worlds))
        solver.cut(self.height + 1, worlds)
        return True

    def resume(self, solver: Search) -> Branch:
        solver.points.pop()
        step, frame, sets = self.step, self.frame, solver.sets
        catcher = step.catcher.build(frame.slots)

        def enter(error: PrologError, worlds: Worlds) -> Branch:
            passing = _Pass(solver, error, frame, worlds)
            caught = unify_in(catcher, error.term, worlds)
            passing.lose(solver, caught)
            observed = step.observed(solver, frame)
            inner = step.callee_frame(frame.slots, len(solver.points), frame, observed)
            return (step.recovery, inner, caught) if caught else None

        live = [(error, part) for error, of in self.errors if (part := sets.both(self.worlds, of))]
        return each_of(solver, live, enter)


class _Pass(Point):
    """Throws an error on, in the worlds where the catcher did not match it."""

    def __init__(self, solver: Search, error: PrologError, frame: Frame, worlds: Worlds) -> None:
        super().__init__(solver, worlds)
        self.error = error
        self.frame = frame

    def resume(self, solver: Search) -> Branch:
        solver.points.pop()
        return solver.throw(self.error, self.frame, self.worlds)

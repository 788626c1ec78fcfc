"""Calling a predicate: on the compiled engine, through a table, or clause by clause."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from ..prolog.attributes import attributes
from ..prolog.registry import Builtin, wrong_type
from ..prolog.watchdog import Exhaustion
from ..terms.term import Term, deref, extended, is_compound
from ..terms.walk import is_ground, variables
from .constructs import Goal
from .engine import made_constant, require_plain_constraints, run_builtin, run_compiled
from .merging import Collector
from .nature import DUPLICATES, SET, Nature
from .probes import probe
from .procedures import PreparedClause, Procedure
from .search import RETURN, Branch, Frame, Search, Step, each_of
from .sets import Unbatchable, Varying, Worlds
from .templates import Template
from .terms import first_varying, is_constrained, is_small

THE_GOAL = Template(0, [])  # of a frame whose one slot holds the goal to run


class Call(Goal):
    """`run` merges its answers, `solve` tables it, `resolve` tries clauses.

    A strategy says when to do the first two.
    """

    deepest = 1_500_000

    def __init__(
        self,
        goal: Template,
        target: Procedure | Builtin | None,
        module: str | None,
        nature: Nature,
        following: Step,
    ) -> None:
        super().__init__(following)
        self.goal, self.target, self.module, self.nature = goal, target, module, nature
        self.predicate = predicate = target.predicate if isinstance(target, Procedure) else None
        is_users = predicate is not None and predicate.module is None and module is None
        self.is_recursion = is_users and nature.random and not nature.ends
        self.has_table = predicate is not None and predicate.tabled
        self.cycle = predicate.table_plan.cycle if predicate else None  # if it is only guarded
        self.twin: Call | None = None  # does as well for a ground goal, if only success matters
        self.recurs_plainly = False  # from a clause of a predicate that is not random

    def merge(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        """Go on to `collect` or to `solve`."""
        raise NotImplementedError

    def is_worth_remembering(self, goal: Term) -> bool:
        """Whether to keep the answers of a call that has no table of its own."""
        raise NotImplementedError

    def too_deep(self) -> Exception:
        return Exhaustion("stack_depth")

    @cached_property
    def _alone(self) -> Call:
        return type(self)(THE_GOAL, self.target, self.module, self.nature, RETURN)

    @cached_property
    def unmerged(self) -> Step:
        """This call as the whole body of a collector."""
        return _Body(self._alone.solve)

    @cached_property
    def untabled(self) -> Step:
        """This call as the whole body of a table."""
        return _Body(self._alone.resolve)

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        goal = self.goal.build(frame.slots)
        nature, sets = self.nature, solver.sets
        if not nature.random:
            if nature.impure:
                sets.side_effect(goal)
            if not (sets.has_varying_terms and self.may_vary(goal)):
                return self._run_compiled(solver, goal, frame, worlds)
        if self.cycle and frame.path and frame.path.probe.cycle == self.cycle:
            return self.solve(solver, goal, frame, worlds)  # the probe needs each proof by itself
        if self.twin and self.observed(solver, frame) != DUPLICATES and is_ground(goal):
            return self.twin.solve(solver, goal, frame, worlds)
        return self.merge(solver, goal, frame, worlds)

    def _run_compiled(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        nature = self.nature
        counts = (
            not nature.reaches_tables or nature.counts or self.observed(solver, frame) == DUPLICATES
        )
        return run_compiled(solver, self, goal, self.module, frame, worlds, counts=counts)

    def may_vary(self, goal: Term) -> bool:
        # Its caller had something that varies. To search a long list at each turn is quadratic.
        if self.recurs_plainly and not is_small(goal):
            return True
        is_varying = first_varying(goal) is not None
        # A constraint on a variable may hold varying numbers too.
        return is_varying or (bool(attributes) and is_constrained(variables(goal)))

    def collect(
        self, solver: Search, goal: Term, frame: Frame, worlds: Worlds, ends: bool
    ) -> Branch:
        observed = self.observed(solver, frame)
        point = Collector(solver, goal, self.nature, self.following, frame, worlds, observed, ends)
        return point.start(self.unmerged, [goal], self.site)

    def is_tabled(self, solver: Search, goal: Term, frame: Frame) -> bool:
        """Whether to go through a table: one that was declared, or one that could never show."""
        if self.has_table and not self.cycle:
            return True
        nature = self.nature
        if self.predicate is None or self.predicate.module or nature.has_one_answer:
            return False
        if not self.cycle and not self.is_worth_remembering(goal):
            return False
        observed = self.observed(solver, frame)
        if observed == DUPLICATES or (observed != SET and (nature.switches or not is_ground(goal))):
            return False
        if nature.constrains:
            return False
        return not (attributes and is_constrained(variables(goal)))

    def solve(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        target, predicate = self.target, self.predicate
        if predicate is not None and (self.nature.random or not predicate.tabled):
            if self.is_tabled(solver, goal, frame):
                if predicate.table_modes:
                    shown = f"{predicate.name}/{predicate.arity}"
                    raise Unbatchable(f"{shown} is tabled with answer modes")
                return solver.tables.call(self, goal, self.untabled, frame, worlds)
            if self.cycle:
                return probe(solver, self, goal, frame, worlds)
            return self.unfold(solver, goal, frame, worlds)
        if not isinstance(target, Builtin):
            goal = made_constant(goal, worlds)
            require_plain_constraints(goal)
            return self._run_compiled(solver, goal, frame, worlds)
        if self.nature.random:
            raise Unbatchable(f"{target.name}/{target.arity} is given a goal that may be random")
        constrained = solver.sets.constrain(goal, worlds)
        if constrained is not None:
            return (self.following, frame, constrained) if constrained else None
        return run_builtin(solver, self, target, goal, frame, worlds)

    def resolve(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        assert isinstance(self.target, Procedure)
        if frame.depth > self.deepest:
            raise self.too_deep()
        barrier, observed = len(solver.points), self.observed(solver, frame)
        arguments = [deref(argument) for argument in goal] if type(goal) is tuple else [goal]

        def enter(clause: PreparedClause, worlds: Worlds) -> Branch:
            slots, worlds = clause.enter(arguments, worlds)
            if not worlds:
                return None
            if clause.body is RETURN:
                return self.following, frame, worlds
            return clause.body, self.callee_frame(slots, barrier, frame, observed), worlds

        return each_of(solver, self.target.matches(solver.sets, arguments, worlds), enter)

    unfold = resolve  # how a call with no table starts


class _Body(Step):
    """Runs the goal in its frame's one slot."""

    def __init__(self, enter: Callable[[Search, Term, Frame, Worlds], Branch]) -> None:
        self.enter = enter

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        return self.enter(solver, frame.slots[0], frame, worlds)


class MetaCall(Goal):
    """call/N, and any goal that is not known until it runs."""

    def __init__(self, goal: Template, following: Step) -> None:
        super().__init__(following)
        self.goal = goal

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        _, closure, *more = self.goal.build(frame.slots)
        module = None
        while is_compound(closure := deref(closure), ":", 2):
            module, closure = deref(closure[1]), closure[2]
        if isinstance(closure, Varying):
            closure = made_constant(closure, worlds)
        if type(closure) is not tuple and type(closure) is not str:
            raise wrong_type("callable", closure)
        body, slots = solver.prepared(extended(closure, tuple(more)), module)
        observed = self.observed(solver, frame)
        return body, self.callee_frame(slots, len(solver.points), frame, observed), worlds


CALL = MetaCall(THE_GOAL, RETURN)  # runs the call/1 goal in a frame's one slot

"""Calling a predicate: on the compiled engine, through a table, or clause by clause."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ..prolog.attributes import attributes
from ..prolog.clauses import Clause, Predicate, principal_key
from ..prolog.registry import Builtin, wrong_type
from ..prolog.watchdog import Exhaustion
from ..terms.term import Term, Var, deref, extended, is_compound, new_var
from ..terms.unify import bind
from ..terms.walk import is_ground, variables
from .constructs import Goal
from .engine import made_constant, run_builtin, run_compiled
from .merging import Collector
from .search import DUPLICATES, RETURN, SET, Branch, Frame, Step, each_of
from .sets import Unbatchable, Varying, Worlds
from .templates import Template
from .terms import first_varying, is_constrained, is_small, stand_in, unify_in

if TYPE_CHECKING:
    from .program import Nature, PreparedClause
    from .solver import Solver

_DEEPEST = 1_500_000
# A recursion this deep has most likely run away, which compiled code finds out much sooner.
_DEEPEST_BATCH = 300_000
_FEW_CLAUSES = 12
THE_GOAL = Template(0, [])  # of a frame whose one slot holds the goal to run


class Argument(NamedTuple):
    """In a clause's guard: what the call passes at a position."""

    position: int


class Call(Goal):
    """`run` merges its answers, `solve` tables it, `resolve` tries clauses."""

    def __init__(
        self,
        goal: Template,
        target: Predicate | Builtin | None,
        module: str | None,
        nature: Nature,
        following: Step,
    ) -> None:
        super().__init__(following)
        self.goal, self.target, self.module, self.nature = goal, target, module, nature
        is_users = isinstance(target, Predicate) and target.module is None and module is None
        self.is_recursion = is_users and nature.random and not nature.ends
        self.is_declared_tabled = isinstance(target, Predicate) and target.tabled
        self.recurs_plainly = False  # from a clause of a predicate that is not random
        self._inner: dict[type[Call], Call] = {}

    def inner(self, kind: type[Call]) -> Call:
        """This call as the whole body of a collector or a table."""
        if kind not in self._inner:
            self._inner[kind] = kind(THE_GOAL, self.target, self.module, self.nature, RETURN)
        return self._inner[kind]

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        goal = self.goal.build(frame.slots)
        nature, sets = self.nature, solver.sets
        if not nature.random:
            if nature.impure:
                sets.side_effect(goal)
            if sets.symbolic or not self._may_vary(goal):
                return run_compiled(solver, self, goal, self.module, frame, worlds)
        if frame.after.next_call and self.following is RETURN and self.is_recursion:
            bind(frame.after.next_call, goal)
            return RETURN, frame, worlds
        if self.is_merged(frame, nature.ends) or (
            sets.symbolic and self._is_tabled(solver, goal, frame)
        ):
            return self.solve(solver, goal, frame, worlds)
        if not sets.symbolic and (nature.has_one_answer or not solver.can_collect(nature, frame)):
            return self.solve(solver, goal, frame, worlds)
        observed, ends = self.observed(solver, frame), nature.ends or sets.symbolic
        body = self.inner(_Unmerged)
        point = Collector(solver, goal, body, self.following, frame, worlds, observed, ends)
        return point.start([goal], self.site)

    def _may_vary(self, goal: Term) -> bool:
        # Its caller had something that varies. To search a long list at each turn is quadratic.
        if self.recurs_plainly and not is_small(goal):
            return True
        is_varying = first_varying(goal) is not None
        # A constraint on a variable may hold varying numbers too.
        return is_varying or (bool(attributes) and is_constrained(variables(goal)))

    def _is_tabled(self, solver: Solver, goal: Term, frame: Frame) -> bool:
        target = self.target
        if not isinstance(target, Predicate):
            return False
        if target.tabled:
            return True
        if target.module or self.nature.has_one_answer:
            return False
        if not solver.sets.symbolic and not (self.nature.repeats and _is_flat(goal)):
            return False
        observed = self.observed(solver, frame)
        if observed == DUPLICATES or (observed != SET and not is_ground(goal)):
            return False
        return not self.nature.constrains and not (attributes and is_constrained(variables(goal)))

    def solve(self, solver: Solver, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        target = self.target
        if isinstance(target, Predicate) and (self.nature.random or not target.tabled):
            if not self._is_tabled(solver, goal, frame):
                step = None if solver.sets.symbolic else solver.program.forking_step(target)
                if step and solver.can_collect(step, frame):
                    return self._take_step(solver, goal, step.ends, frame, worlds)
                return self.resolve(solver, target, goal, frame, worlds)
            if target.table_modes:
                raise Unbatchable(f"{target.name}/{target.arity} is tabled with answer modes")
            return solver.tables.call(self, goal, self.inner(_Untabled), frame, worlds)
        if not isinstance(target, Builtin):
            goal = made_constant(goal, worlds)
            return run_compiled(solver, self, goal, self.module, frame, worlds)
        if self.nature.random:
            raise Unbatchable(f"{target.name}/{target.arity} is given a goal that may be random")
        constrained = solver.sets.constrain(goal, worlds)
        if constrained is not None:
            return (self.following, frame, constrained) if constrained else None
        return run_builtin(solver, self, target, goal, frame, worlds)

    def _take_step(
        self, solver: Solver, goal: Term, ends: bool, frame: Frame, worlds: Worlds
    ) -> Branch:
        """Run a loop's clauses up to their last calls, and merge those calls before making them."""
        next_call, observed = new_var(), self.observed(solver, frame)
        outer = self.callee_frame([next_call], len(solver.points), frame, observed)
        both, body = ("-", goal, next_call), self.inner(_Untabled)
        point = Collector(solver, both, body, _GO_ON, outer, worlds, observed, ends)
        point.next_call = next_call
        return point.start([goal], self.site)

    def resolve(
        self, solver: Solver, predicate: Predicate, goal: Term, frame: Frame, worlds: Worlds
    ) -> Branch:
        if frame.depth > _DEEPEST_BATCH and not solver.sets.symbolic:
            raise Unbatchable(f"{predicate.name}/{predicate.arity} recurs very deeply")
        if frame.depth > _DEEPEST:
            raise Exhaustion("stack_depth")
        barrier, observed = len(solver.points), self.observed(solver, frame)
        arguments = [deref(argument) for argument in goal] if predicate.arity else [goal]

        def enter(clause: PreparedClause, worlds: Worlds) -> Branch:
            slots, worlds = clause.enter(arguments, worlds)
            if not worlds:
                return None
            if clause.body is RETURN:
                return self.following, frame, worlds
            return clause.body, self.callee_frame(slots, barrier, frame, observed), worlds

        return each_of(solver, _matches(solver, predicate, arguments, worlds), enter)


class _Unmerged(Call):
    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        return self.solve(solver, frame.slots[0], frame, worlds)


class _Untabled(Call):
    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        assert isinstance(self.target, Predicate)
        return self.resolve(solver, self.target, frame.slots[0], frame, worlds)


def _is_flat(goal: Term) -> bool:
    return type(goal) is str or all(type(deref(part)) in (str, int) for part in goal)


def _matches(
    solver: Solver, predicate: Predicate, arguments: list[Term], worlds: Worlds
) -> list[tuple[PreparedClause, Worlds]]:
    """The clauses whose heads agree with the goal at the top of each argument, and where."""
    prepared = solver.program.clause
    if predicate.count <= _FEW_CLAUSES:
        candidates = solver.program.clauses(predicate)
    else:
        candidates = [prepared(predicate, c) for c in _indexed(predicate, arguments, worlds)]
    matches: list[tuple[PreparedClause, Worlds]] = []
    for clause in candidates:
        part = worlds
        for position, key, value in clause.tests:
            argument = arguments[position]
            if type(argument) is Var:
                continue
            if isinstance(argument, Varying):
                if not (part := argument.same(value, part)):
                    break
            elif principal_key(argument) != key:
                break
        else:
            if matches and clause.guards:  # a clause that is sure to fail should leave no point
                part = _guarded(solver, clause, arguments, part)
            if part:
                matches.append((clause, part))
    return matches


def _guarded(
    solver: Solver, clause: PreparedClause, arguments: list[Term], worlds: Worlds
) -> Worlds:
    """The worlds that pass those of a clause's opening tests that compare numbers."""
    for relation, *operands in clause.guards:
        left, right = [arguments[x.position] if type(x) is Argument else x for x in operands]
        if type(stand_in(left)) not in (int, float) or type(stand_in(right)) not in (int, float):
            if relation == "=":
                continue
            break  # it may raise an error
        if relation == "=":
            worlds = unify_in(left, right, worlds)
        else:
            worlds = solver.sets.compare(relation, left, right, worlds)
        if not worlds:
            break
    return worlds


def _indexed(predicate: Predicate, arguments: list[Term], worlds: Worlds) -> list[Clause]:
    """Candidates from the engine's index, looked up for each value of a varying argument."""
    # The index looks inside compounds, where it would take a varying part for a constant.
    known = [None if first_varying(argument) else argument for argument in arguments]
    candidates = predicate.visible(known)
    found = list(islice(candidates, _FEW_CLAUSES + 1))
    if len(found) > _FEW_CLAUSES:
        for position, argument in enumerate(arguments):
            is_discrete = isinstance(argument, Varying) and argument.kind is not float
            if is_discrete and type(found[0].head[position]) is not Var:
                clauses: set[Clause] = set()
                for known[position], _ in argument.split(worlds):
                    clauses.update(predicate.visible(known))
                return sorted(clauses, key=lambda clause: clause.rank)
    return [*found, *candidates]


class MetaCall(Goal):
    """call/N, and any goal that is not known until it runs."""

    def __init__(self, goal: Template, following: Step) -> None:
        super().__init__(following)
        self.goal = goal

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        _, closure, *more = self.goal.build(frame.slots)
        module = None
        while is_compound(closure := deref(closure), ":", 2):
            module, closure = deref(closure[1]), closure[2]
        if isinstance(closure, Varying):
            closure = made_constant(closure, worlds)
        if type(closure) is not tuple and type(closure) is not str:
            raise wrong_type("callable", closure)
        body, slots = solver.program.goal(extended(closure, tuple(more)), module)
        observed = self.observed(solver, frame)
        return body, self.callee_frame(slots, len(solver.points), frame, observed), worlds


CALL = MetaCall(THE_GOAL, RETURN)  # runs the call/1 goal in a frame's one slot


class _GoOn(Step):
    """Makes the last call that a loop's step came to, if it came to one."""

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        goal = deref(frame.slots[0])
        if type(goal) is Var:
            return RETURN, frame, worlds
        return CALL, CALL.callee_frame([("call", goal)], 0, frame, frame.observed), worlds


_GO_ON = _GoOn()

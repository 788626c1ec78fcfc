"""Tabling, with a set of worlds for each answer.

A table records the worlds for which it is complete, and a later call fills in only the others.
Tables that depend on one another are found as Tarjan finds components; the oldest then refills
those whose sources have changed, until none has. Negation inside a component takes the alternating
fixpoint. Symbolic sets are not iterated at all: an answer in a cycle is named by an unknown, and
the algebra solves the equations.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..terms.errors import PrologError, explained
from ..terms.term import Term, Var
from ..terms.walk import copy, variant_key
from .calls import CALL, Call
from .constructs import Goal
from .search import SET, Branch, Frame, Point, Step, observed_before
from .sets import Outcomes, Sets, Split, Varying, Worlds
from .table import NEGATED, Answer, Table, alternate, incomplete_error
from .terms import is_constrained, shape_of, substitute, unify_in

if TYPE_CHECKING:
    from .solver import Solver

_PROMPT_FILLINGS = 2


class Postponed(Exception):
    """A table is needed whole, and may be open only because its filling was put off."""


class Tables:
    def __init__(self, solver: Solver, may_postpone: bool = True) -> None:
        self.solver = solver
        self.may_postpone = may_postpone
        self.has_postponed = False
        self.sets = solver.sets
        self.by_goal: dict[tuple[Term, ...], Table] = {}
        self.open: list[Table] = []

    def call(self, step: Goal, goal: Term, body: Step, frame: Frame, worlds: Worlds) -> Branch:
        """Solve a goal through its table. `body` runs the goal that it finds in its one slot."""
        return self._enter(step, goal, body, frame, worlds, False)

    def refute(self, step: Goal, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        """Negate a goal that may depend on a table that is being filled."""
        return self._enter(step, ("call", goal), CALL, frame, worlds, True)

    def _enter(
        self, step: Goal, goal: Term, body: Step, frame: Frame, worlds: Worlds, negated: bool
    ) -> Branch:
        sets = self.sets
        numbered: dict[Var, int] = {}
        key = variant_key(goal, numbered)
        if not sets.symbolic:
            while (constant := _discrete_part(key, worlds)) is not None:
                goal = substitute(goal, *constant)
                key = variant_key(goal, numbered)
        variables = ("answer",) if negated else ("answer", *numbered)
        table = self.by_goal.get(key := (NEGATED, *key) if negated else key)
        if table is None:
            table = self.by_goal[key] = Table(goal, variables, body)
            table.is_negation = negated
            table.is_memo = isinstance(body, Call) and not body.is_declared_tabled
        if sets.symbolic:
            missing = 0 if table.complete else sets.everything
        else:
            missing = worlds & ~table.complete
        if missing and table.position is None:
            self._open(table, missing, step, frame)
            is_prompt = table.fillings <= _PROMPT_FILLINGS or table.root == table.position
            if is_prompt or table.is_memo or not self.may_postpone:
                return _Filling(self, table, (step, variables, frame), worlds).resume(self.solver)
            # It is asked for a few worlds at a time: let them gather, as if it were in a cycle.
            table.oldest, table.is_stale = table.root, True
            self.has_postponed = True
        if missing and not sets.symbolic and missing & ~table.wanted:
            table.wanted |= missing
            table.is_stale = True
        return self.consume(table, step, variables, frame, worlds, is_open=bool(missing))

    def _open(self, table: Table, wanted: Worlds, step: Goal, frame: Frame) -> None:
        table.site, table.caller = step.site or frame.site, frame.table
        table.wanted = wanted
        table.fillings += 1
        table.position = table.oldest = table.root = len(self.open)
        self.open.append(table)
        is_plain = not table.is_negation and step.observed(self.solver, frame) == SET
        if frame.table and is_plain and not frame.table.is_memo:
            table.root = frame.table.root

    def consume(
        self, table: Table, step: Goal, variables: Term, frame: Frame, worlds: Worlds, is_open: bool
    ) -> Branch:
        sets, solver = self.sets, self.solver
        if is_open:
            consumer = frame.table
            assert consumer is not None
            consumer.oldest = min(consumer.oldest, table.oldest)
            table.consumers[consumer] = None
            if observed_before(step.following, frame) != SET or (
                table.is_memo and not sets.symbolic
            ):
                if self.has_postponed:
                    raise Postponed
                return solver.throw(
                    incomplete_error(table, solver.machine.operators), frame, worlds, step
                )
            if sets.symbolic:
                for answer in table.answers:
                    self._name(table, answer)
        errors = [] if is_open else table.errors
        errors = [(error, part) for error, of in errors if (part := sets.both(worlds, of))]
        if table.is_negation:
            holds = table.answers[0].worlds if table.answers else 0
            if is_open and not sets.symbolic:
                holds = holds & table.complete | table.assumed
            worlds = sets.without(worlds, holds)
            errors = [(error, part) for error, of in errors if (part := sets.without(of, holds))]
            answers = [(variables, worlds)] if worlds else []
            return step.unify_each(solver, frame, variables, errors + answers)
        if is_open:
            return _Reading(solver, table, (step, variables, frame), worlds).resume(solver)
        answers = [(a.term(), part) for a in table.answers if (part := sets.both(worlds, a.worlds))]
        return step.unify_each(solver, frame, variables, answers + errors)

    def _name(self, table: Table, answer: Answer) -> None:
        if not answer.worlds:
            answer.worlds = self.sets.unknown(table.instance(answer), table.place())

    def add(self, table: Table, term: Term, worlds: Worlds) -> None:
        sets = self.sets
        numbered: dict[Var, int] = {}
        flat = variant_key(term, numbered)
        if is_constrained(numbered):
            message = "An answer of this tabled predicate has a variable that is still constrained."
            raise explained(("type_error", "free_of_attvar", table.goal), message)
        if not sets.symbolic:
            while (constant := _discrete_part(flat, worlds)) is not None:
                flat = tuple([constant[1] if part is constant[0] else part for part in flat])
            if any(isinstance(part, Varying) for part in flat):
                worlds = _where_new(table, flat, term, worlds)
                if not worlds:
                    return
        answer = table.known.get(flat)
        changed = answer is None
        if answer is None:
            answer = table.known[flat] = Answer(flat, len(numbered))
            table.answers.append(answer)
            if sets.symbolic and table.consumers:
                self._name(table, answer)
        if sets.symbolic:
            answer.proofs = sets.either(answer.proofs, worlds)
        elif worlds & ~answer.worlds:
            answer.worlds |= worlds
            changed = True
        if changed and (sets.symbolic or not table.is_negation):
            for consumer in table.consumers:
                consumer.is_stale = True

    def close(self, members: list[Table]) -> None:
        sets = self.sets
        is_cycle = any(table.consumers for table in members)
        errors = [error for table in members for error in table.errors]
        for table in members:
            if is_cycle:  # an error anywhere in it leaves every table unfinished
                table.errors += [error for error in errors if not _has(table.errors, error)]
            table.errors += table.undefined
            table.undefined = []
            for answer in table.answers if sets.symbolic else ():
                if is_cycle:
                    self._name(table, answer)
                    sets.define(answer.worlds, answer.proofs)
                else:
                    answer.worlds = answer.proofs
            table.complete = sets.either(table.complete, table.wanted)
            table.position = table.caller = None
            table.consumers = {}
            table.assumed = 0
        del self.open[-len(members) :]


def _discrete_part(flat: tuple[Term, ...], worlds: Worlds) -> tuple[Varying, Term] | None:
    """A varying integer or atom and its one value here. Cycles are found by comparing constants."""
    for part in flat:
        if isinstance(part, Varying) and part.kind is not float:
            values = part.split(worlds)
            if len(values) > 1:
                raise Split([of for _, of in values])
            return part, values[0][0]
    return None


def _stops_at_one_proof(table: Table, sets: Sets) -> bool:
    return len(table.variables) == 1 and (table.is_memo or not sets.draws_by_world)


def _has(errors: Outcomes, error: tuple[Term, Worlds]) -> bool:
    return any(known is error for known in errors)


def _where_new(table: Table, flat: tuple[Term, ...], term: Term, worlds: Worlds) -> Worlds:
    shape = shape_of(flat)
    for answer in table.answers:
        if (shared := answer.worlds & worlds) and shape_of(answer.flat) == shape:
            worlds &= ~unify_in(copy(term), answer.term(), shared)
    return worlds


Caller = tuple[Goal, Term, Frame]


class _Filling(Point):
    """Fills a table, and if it is the oldest of a component, refills that to its fixpoint."""

    merges = True

    def __init__(self, tables: Tables, table: Table, caller: Caller, worlds: Worlds) -> None:
        super().__init__(tables.solver, tables.sets.everything)
        self.tables, self.table, self.caller, self.callers = tables, table, caller, worlds
        self.turns = self._turns(len(tables.open) - 1)

    def _turns(self, position: int) -> Iterator[Table]:
        tables, leader = self.tables, self.table
        operators = tables.solver.machine.operators
        assumptions: list[list[Worlds]] = []
        yield leader
        while leader.oldest == position:
            members = tables.open[position:]
            leader.oldest = min(table.oldest for table in members)
            if leader.oldest < position:
                return
            if any(table.is_stale for table in members):
                for table in reversed(members):
                    if table.is_stale:
                        yield table
            elif tables.sets.symbolic or not alternate(members, assumptions, operators):
                tables.close(members)
                return

    def lose(self, solver: Solver, worlds: Worlds) -> None:
        self.callers = solver.sets.without(self.callers, worlds)  # it must still close its tables

    def resume(self, solver: Solver) -> Branch:
        table = next(self.turns, None)
        if table is None:
            solver.points.pop()
            is_open = self.table.position is not None
            return self.tables.consume(self.table, *self.caller, self.callers, is_open)
        table.is_stale = False
        self.current = table
        worlds = table.wanted
        if solver.sets.symbolic:
            table.errors = []
            for answer in table.answers:
                answer.proofs = 0
        else:
            worlds &= ~solver.abandoned
            for _, part in table.errors:
                worlds &= ~part
            if table.answers and _stops_at_one_proof(table, solver.sets):
                worlds &= ~table.answers[0].worlds
        _, goal, self.variables = copy(("call", table.goal, table.variables))
        frame = self.inner_frame([goal], self.caller[2], SET)
        frame.table = table
        frame.site = table.site
        return (table.body, frame, worlds) if worlds else None

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        self.tables.add(self.current, self.variables, worlds)
        sets = solver.sets
        if _stops_at_one_proof(self.current, sets) and (
            not sets.symbolic or worlds == sets.everything
        ):
            solver.cut(self.height + 1, worlds)
        return None

    def intercept(self, solver: Solver, error: PrologError, worlds: Worlds) -> bool:
        table = self.current
        table.errors.append((error, worlds))
        solver.cut(self.height + 1, worlds)
        return True


class _Reading(Point):
    """Goes through the answers of an open table, and those that it gains meanwhile."""

    def __init__(self, solver: Solver, table: Table, caller: Caller, worlds: Worlds) -> None:
        super().__init__(solver, worlds)
        self.table = table
        self.step, self.variables, self.frame = caller
        self.read = 0

    def resume(self, solver: Solver) -> Branch:
        answers, both = self.table.answers, solver.sets.both
        if self.read == len(answers):
            solver.points.pop()
            return None
        answer = answers[self.read]
        self.read += 1
        worlds = both(self.worlds, answer.worlds)
        worlds = worlds and unify_in(self.variables, answer.term(), worlds)
        return (self.step.following, self.frame, worlds) if worlds else None

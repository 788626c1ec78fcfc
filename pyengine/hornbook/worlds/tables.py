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
from ..terms.place import Place
from ..terms.term import Term, Var, new_var
from ..terms.walk import copy, variant_key
from ..terms.writer import format_term
from .calls import CALL
from .constructs import Goal
from .search import SET, Branch, Frame, Point, Site, Step, observed_before
from .sets import Outcomes, Split, Varying, Worlds
from .terms import assemble, first_varying, is_constrained, shape_of, substitute, unify_in

if TYPE_CHECKING:
    from .solver import Solver

_NEGATED = "\\+"


class Answer:
    __slots__ = ("earlier", "flat", "ground", "proofs", "variables", "worlds")

    def __init__(self, flat: tuple[Term, ...], variables: int) -> None:
        self.flat = flat
        self.variables = variables
        self.ground = None if variables else assemble(list(flat), [])
        self.worlds: Worlds = 0  # what consumers are given
        self.proofs: Worlds = 0  # symbolic sets: what the latest filling found
        self.earlier: Worlds = 0  # in the alternating fixpoint: `worlds` of the phase before

    def term(self) -> Term:
        return self.ground or assemble(list(self.flat), [new_var() for _ in range(self.variables)])


class Table:
    def __init__(self, goal: Term, variables: Term, body: Step) -> None:
        _, self.goal, self.variables = copy(("call", goal, variables))
        self.body = body
        self.is_negation = False
        self.answers: list[Answer] = []
        self.known: dict[tuple[Term, ...], Answer] = {}
        self.errors: Outcomes = []
        self.complete: Worlds = 0
        # While it is being filled
        self.wanted: Worlds = 0
        self.position: int | None = None  # among the open tables
        self.oldest = 0  # the position of the oldest open table that it depends on
        self.consumers: dict[Table, None] = {}
        self.is_stale = False
        self.assumed: Worlds = 0  # where a negated goal is taken to hold
        self.undefined: Outcomes = []
        self.site: Site | None = None  # of the call that opened it
        self.caller: Table | None = None

    def place(self) -> Place | None:
        return self.site.place() if self.site else None


class Tables:
    def __init__(self, solver: Solver) -> None:
        self.solver = solver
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
        table = self.by_goal.get(key := (_NEGATED, *key) if negated else key)
        if table is None:
            table = self.by_goal[key] = Table(goal, variables, body)
            table.is_negation = negated
        if sets.symbolic:
            missing = 0 if table.complete else sets.everything
        else:
            missing = worlds & ~table.complete
        if missing and table.position is None:
            filling = _Filling(self, table, missing, (step, variables, frame), worlds)
            return filling.resume(self.solver)
        if missing and not sets.symbolic and missing & ~table.wanted:
            table.wanted |= missing
            table.is_stale = True
        return self.consume(table, step, variables, frame, worlds, is_open=bool(missing))

    def consume(
        self, table: Table, step: Goal, variables: Term, frame: Frame, worlds: Worlds, is_open: bool
    ) -> Branch:
        sets, solver = self.sets, self.solver
        if is_open:
            consumer = frame.table
            assert consumer is not None
            consumer.oldest = min(consumer.oldest, table.oldest)
            table.consumers[consumer] = None
            if observed_before(step.following, frame) != SET:
                return solver.throw(self._incomplete_error(table), frame, worlds, step)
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
            answer.worlds = self.sets.unknown(_instance(table, answer), table.place())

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

    def alternate(self, members: list[Table], assumptions: list[list[Worlds]]) -> bool:
        """Start the next phase of the alternating fixpoint; False if there is no need of one.

        Each phase takes a negated goal to hold just where the phase before proved it, so the
        phases prove by turns too much and too little, and close in on the well-founded model.
        """
        negations = [table for table in members if table.is_negation]
        proved = [t.answers[0].worlds & t.wanted if t.answers else 0 for t in negations]
        assumptions.append([table.assumed for table in negations])
        if proved == assumptions[-1]:
            return False
        if len(assumptions) > 1 and proved == assumptions[-2]:
            pairs = zip(negations, proved, strict=True)
            self._refuse_undefined(members, next(t for t, holds in pairs if holds != t.assumed))
            return False
        for table, worlds in zip(negations, proved, strict=True):
            table.assumed = worlds
        for table in members:
            table.is_stale = True
            table.errors = [(e, part) for e, of in table.errors if (part := of & ~table.wanted)]
            for answer in table.answers:
                answer.earlier = answer.worlds
                answer.worlds &= ~table.wanted
        return True

    def _refuse_undefined(self, members: list[Table], negation: Table) -> None:
        message = (
            "In some worlds this is neither true nor false, as it depends on its own negation:"
            f" {self._cycle(negation)}."
        )
        error = explained(("evaluation_error", "undefined"), message, negation.place())
        for table in members:
            undefined = 0
            for answer in table.answers:
                differs = (answer.worlds ^ answer.earlier) & table.wanted
                answer.worlds &= ~differs
                undefined |= differs
            if undefined:
                table.undefined = [(error, undefined)]

    def _incomplete_error(self, table: Table) -> PrologError:
        message = (
            "A cut, a condition or an all-solutions goal needs every answer of a call that depends"
            f" on it, in the cycle {self._cycle(table)}."
        )
        return explained(("permission_error", "access", "incomplete_table", "cycle"), message)

    def _cycle(self, start: Table) -> str:
        """A shortest way from a table back to itself, as text."""
        calls: dict[Table, Table] = {}
        frontier = [start]
        for table in frontier:
            for caller in (*table.consumers, table.caller):
                if caller is not None and caller not in calls:
                    calls[caller] = table
                    frontier.append(caller)
        path = [start]
        while (callee := calls.get(path[-1], start)) is not start:
            path.append(callee)
        operators = self.solver.machine.operators
        goals = [(_NEGATED, t.goal[1]) if t.is_negation else t.goal for t in (*path, start)]
        shown = [_without_varying(goal) for goal in goals]
        return " -> ".join(format_term(goal, operators, quoted=True) for goal in shown)


def _discrete_part(flat: tuple[Term, ...], worlds: Worlds) -> tuple[Varying, Term] | None:
    """A varying integer or atom and its one value here. Cycles are found by comparing constants."""
    for part in flat:
        if isinstance(part, Varying) and part.kind is not float:
            values = part.split(worlds)
            if len(values) > 1:
                raise Split([of for _, of in values])
            return part, values[0][0]
    return None


def _without_varying(goal: Term) -> Term:
    while (varying := first_varying(goal)) is not None:
        goal = substitute(goal, varying, "...")
    return goal


def _has(errors: Outcomes, error: tuple[Term, Worlds]) -> bool:
    return any(known is error for known in errors)


def _where_new(table: Table, flat: tuple[Term, ...], term: Term, worlds: Worlds) -> Worlds:
    shape = shape_of(flat)
    for answer in table.answers:
        if (shared := answer.worlds & worlds) and shape_of(answer.flat) == shape:
            worlds &= ~unify_in(copy(term), answer.term(), shared)
    return worlds


def _instance(table: Table, answer: Answer) -> Term:
    if table.is_negation:
        return copy(table.goal[1])
    return copy(table.goal, dict(zip(table.variables[1:], answer.term()[1:], strict=True)))


Caller = tuple[Goal, Term, Frame]


class _Filling(Point):
    """Fills a table, and if it is the oldest of a component, refills that to its fixpoint."""

    merges = True

    def __init__(
        self, tables: Tables, table: Table, missing: Worlds, caller: Caller, worlds: Worlds
    ) -> None:
        super().__init__(tables.solver, tables.sets.everything)
        self.tables, self.table, self.caller, self.callers = tables, table, caller, worlds
        step, _, frame = caller
        table.site, table.caller = step.site or frame.site, frame.table
        table.wanted = missing
        table.position = table.oldest = len(tables.open)
        tables.open.append(table)
        self.turns = self._turns(table.position)

    def _turns(self, position: int) -> Iterator[Table]:
        tables, leader = self.tables, self.table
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
            elif tables.sets.symbolic or not tables.alternate(members, assumptions):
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
            if len(table.variables) == 1 and table.answers:
                worlds &= ~table.answers[0].worlds
        _, goal, self.variables = copy(("call", table.goal, table.variables))
        frame = self.inner_frame([goal], self.caller[2], SET)
        frame.table = table
        frame.site = table.site
        return (table.body, frame, worlds) if worlds else None

    def run(self, solver: Solver, frame: Frame, worlds: Worlds) -> Branch:
        self.tables.add(self.current, self.variables, worlds)
        sets = solver.sets
        if len(self.variables) == 1 and (not sets.symbolic or worlds == sets.everything):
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

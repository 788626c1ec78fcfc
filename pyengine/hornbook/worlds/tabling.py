"""Tabling, with a set of worlds for each answer.

Tables that depend on one another are found as Tarjan finds components; the oldest then refills
those whose sources have changed, until none has. A strategy says for which worlds a table is
filled, and what its consumers are given meanwhile.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Self

from ..terms.errors import PrologError, explained
from ..terms.term import Term, Var, indicator
from .calls import CALL, Call
from .constructs import Goal, Not
from .keys import Flat
from .nature import SET, Nature
from .search import Branch, Frame, Point, Search, Step, observed_before
from .sets import Outcomes, Unbatchable, Worlds
from .table import NEGATED, Table, incomplete_error
from .terms import is_constrained, unify_in

Caller = tuple[Goal, Term, Frame]


class StartAgain(Exception):
    """The goal is to be solved anew, with these tables. What was drawn is remembered."""

    def __init__(self, tables: Tables) -> None:
        super().__init__()
        self.tables = tables


class Tables(ABC):
    def __init__(self, solver: Search, may_postpone: bool = True) -> None:
        self.solver = solver
        self.may_postpone = may_postpone
        self.has_postponed = False
        self.sets = solver.sets
        self.by_goal: dict[Flat, Table[Step]] = {}
        self._by_goal_alone: dict[Flat, list[Table[Step]]] = {}  # whatever the proof's state
        self.open: list[Table[Step]] = []

    @abstractmethod
    def may_cycle(self, nature: Nature) -> bool: ...

    @abstractmethod
    def missing(self, table: Table[Step], worlds: Worlds) -> Worlds:
        """The worlds to fill a table for, when these call it."""

    @abstractmethod
    def is_readable(self, table: Table[Step], missing: Worlds) -> bool:
        """Make an open table ready for one more consumer, if it can have one."""

    @abstractmethod
    def assumed(self, negation: Table[Step]) -> Worlds:
        """Where a negated goal is taken to hold, while its table is open."""

    @abstractmethod
    def restart(self, table: Table[Step]) -> Worlds:
        """Begin to fill a table, once more perhaps: the worlds to run its goal in."""

    @abstractmethod
    def record(self, table: Table[Step], flat: Flat, variables: int, worlds: Worlds) -> bool:
        """Note a proof. Says whether the table's consumers must run again."""

    @abstractmethod
    def finisher(self) -> Callable[[list[Table[Step]]], bool]:
        """For one component: what to ask when none of its tables is stale. True ends it."""

    def successor(self, may_postpone: bool) -> Self:
        """Empty tables to take the place of these."""
        return type(self)(self.solver, may_postpone)

    def stops_at_one_proof(self, table: Table[Step]) -> bool:
        return not table.outputs and (table.is_memo or not self.sets.draws_by_world)

    def postpones(self, table: Table[Step]) -> bool:
        """Whether to leave a table that has just been opened for its root to fill."""
        return False

    def made_constant(self, key: Flat, worlds: Worlds) -> Flat:
        """A key without the varying parts that would hide a cycle."""
        return key

    def key_of(
        self, goal: Term, nature: Nature, worlds: Worlds, numbered: dict[Var, int] | None = None
    ) -> Flat:
        state = self.solver.proof_state
        call = ("call", goal, state.value) if nature.switches and state else ("call", goal)
        return self.made_constant(
            self.sets.key_of(call, {} if numbered is None else numbered, 2), worlds
        )

    def call(self, step: Call, goal: Term, body: Step, frame: Frame, worlds: Worlds) -> Branch:
        numbered: dict[Var, int] = {}
        key = self.key_of(goal, step.nature, worlds, numbered)
        variables = ("answer", *numbered, *self.solver.state_output(step.nature))
        table = self.by_goal.get(key)
        if table is None:
            table = self.by_goal[key] = Table(key, len(variables) - 1, body)
            table.is_memo, table.is_guard = not step.has_table, step.cycle is not None
            table.nature = step.nature
            if len(variables) > len(numbered) + 1 and self.sets.follows_every_outcome:
                self._require_an_end(table, goal, frame)
        return self.enter(table, (step, variables, frame), worlds)

    def _require_an_end(self, table: Table[Step], goal: Term, frame: Frame) -> None:
        """A call that comes back to itself further along the switches will do so for ever."""
        callers = self._by_goal_alone.setdefault(self.sets.key_of(goal, {}), [])
        callers[:] = [caller for caller in callers if caller.position is not None]
        caller = frame.table if callers else None
        while caller is not None and caller not in callers:
            caller = caller.caller
        if caller is not None:
            name, arity = indicator(goal)
            raise Unbatchable(
                f"{name}/{arity} calls itself after reading a switch, and so has endless proofs."
                " Those can be summed only for a query with no evidence, whose choices are all"
                " switches or grammar rules, and whose proofs exclude each other"
            )
        callers.append(table)

    def refute(self, step: Not, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        key = self.key_of(("call", goal), step.nature, worlds)
        table = self.by_goal.get((NEGATED, *key))
        if table is None:
            table = self.by_goal[(NEGATED, *key)] = Table(key, 0, CALL)
            table.is_negation = True
        return self.enter(table, (step, ("answer",), frame), worlds)

    def enter(self, table: Table[Step], caller: Caller, worlds: Worlds) -> Branch:
        missing = self.missing(table, worlds)
        if missing and table.position is None:
            self._open(table, missing, caller[0], caller[2])
            if not self.postpones(table):
                return _Filling(self, table, caller, worlds).resume(self.solver)
            table.oldest, table.is_stale = table.root, True
            self.has_postponed = True
        return self.consume(table, caller, worlds, missing)

    def _open(self, table: Table[Step], wanted: Worlds, step: Goal, frame: Frame) -> None:
        table.site, table.caller = step.site or frame.site, frame.table
        table.wanted = wanted
        table.fillings += 1
        table.position = table.oldest = table.root = len(self.open)
        self.open.append(table)
        is_plain = not table.is_negation and step.observed(self.solver, frame) == SET
        if frame.table and is_plain and not frame.table.is_memo and not step.needs_whole_table:
            table.root = frame.table.root

    def consume(
        self, table: Table[Step], caller: Caller, worlds: Worlds, missing: Worlds
    ) -> Branch:
        """Give a caller a table's answers. It is still open if any worlds are missing."""
        sets, solver = self.sets, self.solver
        step, variables, frame = caller
        if missing:
            consumer = frame.table
            assert consumer is not None
            consumer.oldest = min(consumer.oldest, table.oldest)
            table.consumers[consumer] = None
            is_plain = observed_before(step.following, frame) == SET
            if not (self.is_readable(table, missing) and is_plain):
                if self.has_postponed:  # it may be open only because its filling was put off
                    raise StartAgain(self.successor(may_postpone=False))
                error = incomplete_error(table, solver.machine.operators)
                return solver.throw(error, frame, worlds, step)
        errors = [] if missing else table.errors
        errors = [(error, part) for error, of in errors if (part := sets.both(worlds, of))]
        if table.is_negation:
            holds = self.assumed(table) if missing else table.holds()
            worlds = sets.without(worlds, holds)
            errors = [(error, part) for error, of in errors if (part := sets.without(of, holds))]
            answers = [(variables, worlds)] if worlds else []
            return step.unify_each(solver, frame, variables, errors + answers)
        if missing:
            return _Reading(solver, table, caller, worlds).resume(solver)
        answers = [(a.term(), part) for a in table.answers if (part := sets.both(worlds, a.worlds))]
        return step.unify_each(solver, frame, variables, answers + errors)

    def add(self, table: Table[Step], term: Term, worlds: Worlds) -> None:
        numbered: dict[Var, int] = {}
        flat = self.sets.key_of(term, numbered)
        if is_constrained(numbered):
            message = "An answer of this tabled predicate has a variable that is still constrained."
            raise explained(("type_error", "free_of_attvar", table.goal), message)
        known = len(table.answers)
        if not self.record(table, self.made_constant(flat, worlds), len(numbered), worlds):
            return
        if len(table.answers) == known or table.is_negation:
            for consumer in table.consumers:
                consumer.is_stale = True
        else:  # those that are still reading will come to it
            for consumer, turn in table.left_by.items():
                consumer.is_stale |= turn == consumer.turn

    def close(self, members: list[Table[Step]]) -> None:
        is_cycle = any(table.consumers for table in members)
        errors = [error for table in members for error in table.errors]
        for table in members:
            if is_cycle:  # an error anywhere in it leaves every table unfinished
                table.errors += [error for error in errors if not _has(table.errors, error)]
            table.errors += table.undefined
            table.undefined = []
            table.complete = self.sets.either(table.complete, table.wanted)
            table.position = table.caller = None
            table.consumers, table.left_by = {}, {}
            table.assumed = 0
        del self.open[-len(members) :]


def _has(errors: Outcomes, error: tuple[Term, Worlds]) -> bool:
    return any(known is error for known in errors)


class _Filling(Point):
    """Fills a table, and if it is the oldest of a component, refills that to its fixpoint."""

    merges = True

    def __init__(self, tables: Tables, table: Table[Step], caller: Caller, worlds: Worlds) -> None:
        super().__init__(tables.solver, tables.sets.everything)
        self.tables, self.table, self.caller, self.callers = tables, table, caller, worlds
        self.turns = self._turns(len(tables.open) - 1)

    def _turns(self, position: int) -> Iterator[Table[Step]]:
        tables, leader = self.tables, self.table
        yield leader
        is_finished = tables.finisher()
        while leader.oldest == position:
            members = tables.open[position:]
            leader.oldest = min(table.oldest for table in members)
            if leader.oldest < position:
                return
            if any(table.is_stale for table in members):
                for table in reversed(members):
                    if table.is_stale:
                        yield table
            elif is_finished(members):
                tables.close(members)
                return

    def lose(self, solver: Search, worlds: Worlds) -> None:
        self.callers = solver.sets.without(self.callers, worlds)  # it must still close its tables

    def resume(self, solver: Search) -> Branch:
        table = next(self.turns, None)
        if table is None:
            solver.points.pop()
            missing = 0 if self.table.position is None else self.table.wanted
            return self.tables.consume(self.table, self.caller, self.callers, missing)
        table.is_stale = False
        self.current = table
        worlds = self.tables.restart(table)
        table.turn += 1
        (_, goal, *state), self.variables = table.renamed()
        frame = self.inner_frame([goal], self.caller[2], SET)
        frame.table, frame.path = table, None
        if state and solver.proof_state:
            solver.proof_state.set(state[0])
        frame.site = table.site
        return (table.body, frame, worlds) if worlds else None

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        nature = self.current.nature
        answer = solver.with_state(self.variables, nature) if nature else self.variables
        self.tables.add(self.current, answer, worlds)
        if self.tables.stops_at_one_proof(self.current) and (
            settled := solver.sets.settled(worlds)
        ):
            solver.cut(self.height + 1, settled)
        return None

    def intercept(self, solver: Search, error: PrologError, worlds: Worlds) -> bool:
        self.current.errors.append((error, worlds))
        solver.cut(self.height + 1, worlds)
        return True


class _Reading(Point):
    """Goes through the answers of an open table, and those that it gains meanwhile."""

    def __init__(self, solver: Search, table: Table[Step], caller: Caller, worlds: Worlds) -> None:
        super().__init__(solver, worlds)
        self.table = table
        self.step, self.variables, self.frame = caller
        self.read = 0

    def resume(self, solver: Search) -> Branch:
        answers, both = self.table.answers, solver.sets.both
        if self.read == len(answers):
            solver.points.pop()
            if (consumer := self.frame.table) is not None:
                self.table.left_by[consumer] = consumer.turn
            return None
        answer = answers[self.read]
        self.read += 1
        worlds = both(self.worlds, answer.worlds)
        worlds = worlds and unify_in(self.variables, answer.term(), worlds)
        return (self.step.following, self.frame, worlds) if worlds else None

"""Tabling, as SLG resolution over the continuations that a signal gathers.

A call to a table that is still open returns a signal. That gathers the rest of the clause on its
way out and becomes a consumer, which runs once for each answer. Tables that depend on each other
are completed together by the oldest of them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from ..terms.errors import explained
from ..terms.term import Compound, Term, Var, deref
from ..terms.unify import this_thread, undo, unify
from ..terms.walk import copy, variant_key
from ..terms.walk import variables as variables_in
from .attributes import attributes
from .clauses import Predicate
from .compiler.linker import Linker
from .database import Database, Key
from .guards import Guards, Subgoal, Worker, answer_key
from .moded_answers import ModedAnswers
from .proof_state import ProofState
from .results import (
    DEFERRED,
    FAIL,
    Native,
    Result,
    Signal,
    and_then,
    incomplete_table_error,
    is_cut,
    resume,
)
from .table import Component, Consumer, Table, answers_of, constrained_answer_error, decide
from .wellfounded import Delay, Delays


class Host(Protocol):
    database: Database
    linker: Linker

    def once(self, goal: Term) -> bool: ...


def _has_conditions(tables: list[Table]) -> bool:
    return any(table.conditions for table in tables)


def _bind_inputs(answer: Term, variables: Compound) -> Result:
    return answer[1] if unify(answer[2], variables) else FAIL


def _bind_outputs(answer: Term, targets: Compound) -> Result:
    """Bind the targets that are variables, and return the values of those that are None."""
    if len(targets) == 2:
        return unify(targets[1], answer) or FAIL
    kept = [""]
    for target, value in zip(targets[1:], answer[1:], strict=True):
        if target is None:
            kept.append(value)
        elif not unify(target, value):
            return FAIL
    return True if len(kept) == 1 else kept[1] if len(kept) == 2 else tuple(kept)


_BIND_INPUTS = Native(_bind_inputs)
_BIND_OUTPUTS = Native(_bind_outputs)


class Tables:
    def __init__(self, machine: Host) -> None:
        self._machine = machine
        self._tables: dict[Predicate, dict[Hashable, Table]] = defaultdict(dict)
        self._stack: list[Table] = []
        self._components: list[Component] = []
        # May give all the answers of a new table at once, in the order that they would come in.
        self.shortcut: Callable[[Predicate, str, Compound], list[Term] | None] = lambda *_: None
        self.proof_state = ProofState()
        self.delays = Delays()
        self._negated: set[Table] = set()  # the open tables that a delay is about
        self.guards = Guards(self._solve_cycle)
        self._solving: set[Key | None] = set()  # guarded cycles that are being solved by tables
        self._changes = -1  # of the database, when the guarded answers were found
        self._add_state = Native(lambda value, _: ("-", value, self.proof_state.value))
        self._take_state = Native(self._taking_state)

    def abolish(self, predicates: Iterable[Predicate] | None = None) -> None:
        for kept in (self._tables, self.guards.streams):
            if predicates is None:
                kept.clear()
            for predicate in predicates or ():
                kept.pop(predicate, None)

    def of(self, predicate: Predicate) -> dict[Hashable, Any]:
        """A predicate's tables. What else is put here is abolished with them."""
        return self._tables[predicate]

    @contextmanager
    def set_aside(self, predicates: Sequence[Predicate]) -> Iterator[None]:
        """Give these predicates empty tables for a while."""
        tables, streams, changes = self._tables, self.guards.streams, self._changes
        saved = [(p, tables.pop(p, {}), streams.pop(p, {})) for p in predicates]
        try:
            yield
        finally:
            for predicate, its_tables, its_streams in saved:
                tables[predicate], streams[predicate] = its_tables, its_streams
            self._changes = min(self._changes, changes)

    def call(self, predicate: Predicate, modes: str, worker: Worker, inputs: Compound) -> Result:
        """`inputs` is a compound named by the modes; `worker` runs the clauses on such a term."""
        numbered: dict[Var, int] = {}
        key = answer_key(inputs, numbered)
        if numbered or predicate.table_plan.cycle or predicate.table_plan.carries_state:
            return self._call_generally(predicate, modes, key, worker, inputs, numbered)
        table = self._tables[predicate].get(key)
        if table is None:
            table = self._new_table(predicate, modes, key, inputs, None)
            if not table.complete:
                self._evaluate(table, worker, inputs, None)
        if table.complete and table.ground and len(table.answers) == 1 and not table.conditions:
            return table.answers[0]
        return answers_of(table, self.delays)

    def _call_generally(
        self,
        predicate: Predicate,
        modes: str,
        key: Hashable,
        worker: Worker,
        inputs: Compound,
        numbered: dict[Var, int],
    ) -> Result:
        cycle, _, carries_state = predicate.table_plan
        variables = ("", *numbered) if numbered else None
        if numbered and (result := self._as_outputs(predicate, modes, inputs)) is not None:
            return result
        if carries_state and predicate.table_modes:
            message = (
                f"{predicate.name}/{predicate.arity} reads a switch, so each of its proofs counts,"
                " and its table cannot have answer modes."
            )
            raise explained(("permission_error", "table", "procedure", predicate.name), message)
        if carries_state:
            key, modes = (key, variant_key(self.proof_state.value)), modes + "o"
            worker = self._with_state(worker)
        subgoal = Subgoal(predicate, modes, key, worker, inputs, variables)
        if cycle is None or cycle in self._solving:
            result = answers_of(self._table(subgoal), self.delays)
        else:
            if self._changes != self._machine.database.changes:
                self._forget_guarded()
            result = self.guards.call(subgoal)
        if variables:
            result = and_then(result, _BIND_INPUTS, variables)
        return and_then(result, self._take_state, ("",)) if carries_state else result

    def delay_negation(self, table: Table) -> Delay:
        """That an open table has no answer, which is then decided when it completes."""
        component = self._components[-1]
        component.oldest_needed = min(component.oldest_needed, table.depth)
        self._negated.add(table)
        return Delay(table, is_negative=True)

    def _with_state(self, worker: Worker) -> Worker:
        state = self.proof_state.value

        def run(inputs: Compound) -> Result:
            self.proof_state.set(state)
            return and_then(worker(inputs), self._add_state, ("",))

        return run

    def _taking_state(self, answer: Term, _: Compound) -> Result:
        self.proof_state.set(answer[2])
        return answer[1]

    def _forget_guarded(self) -> None:
        """An answer that nobody asked to keep must not outlive the facts that it rests on."""
        self._changes = self._machine.database.changes
        self.guards.streams.clear()
        self.abolish([predicate for predicate in self._tables if predicate.table_plan.cycle])

    def _solve_cycle(self, subgoal: Subgoal) -> Result:
        cycle = subgoal.predicate.table_plan.cycle
        self._solving.add(cycle)
        try:
            return answers_of(self._table(subgoal), self.delays)
        finally:
            self._solving.discard(cycle)

    def _table(self, subgoal: Subgoal) -> Table:
        predicate, modes, key, worker, inputs, variables = subgoal
        if table := self._tables[predicate].get(key):
            return table
        if variables and attributes:  # later calls share the table, but not these constraints
            _, inputs, variables = copy(("", inputs, variables))
        table = self._new_table(predicate, modes, key, inputs, variables)
        if not table.complete:
            self._evaluate(table, worker, inputs, variables)
        return table

    def _as_outputs(self, predicate: Predicate, modes: str, inputs: Compound) -> Result:
        """Make outputs of the inputs that are lone variables, so that such calls share a table
        however they were compiled. None if there are none."""
        args = [deref(arg) for arg in inputs[1:]]
        uses = Counter(var for arg in args for var in variables_in(arg))
        given = iter(args)
        slots = [next(given) if mode == "i" else None for mode in modes]
        is_output = [arg is None or (type(arg) is Var and uses[arg] == 1) for arg in slots]
        general = "".join("o" if output else "i" for output in is_output)
        if general == modes:
            return None
        function = self._machine.linker.with_packed_inputs(predicate, general)
        result = function(
            ("", *[arg for arg, out in zip(slots, is_output, strict=True) if not out])
        )
        targets = ("", *[arg for arg, out in zip(slots, is_output, strict=True) if out])
        return and_then(result, _BIND_OUTPUTS, targets)

    def _new_table(
        self, predicate: Predicate, modes: str, key: Hashable, inputs: Compound, variables: Term
    ) -> Table:
        stack = self._stack
        table = Table(predicate, key, stack)
        if predicate.table_modes:
            table.moded = ModedAnswers(self._machine.once, predicate, modes, bool(variables))
        elif not variables and "o" not in modes:
            table.yes_or_no = True
        elif stack and stack[-1].predicate is predicate and stack[-1].is_without_shortcut:
            table.is_without_shortcut = True  # a recursion fares as its first call did
        elif not variables and len(modes) == predicate.arity:
            if (answers := self.shortcut(predicate, modes, inputs)) is None:
                table.is_without_shortcut = True
            else:
                table.answers, table.complete = answers, True
        self._tables[predicate][key] = table
        return table

    def _evaluate(self, table: Table, worker: Worker, inputs: Compound, variables: Term) -> None:
        """Complete a table, unless it waits for an older one. A recursion holds many of these
        frames, whose size shows in its time."""
        depth = table.depth
        component = Component(depth)
        self._stack.append(table)
        self._components.append(component)
        if outer_delays := self.delays.value:
            self.delays.set(())
        start = this_thread.trail[-1]
        try:
            result = worker(inputs)
            if type(result) is list or variables:
                self._collect(table, result, variables)
            else:
                self._add(table, result)
            if this_thread.trail[-1] is not start:
                undo(start)
            while component.work and component.oldest_needed == depth:
                self._feed(component.work.popleft())
        except BaseException:
            self._close(depth, abandoned=True)
            raise
        finally:
            self._components.pop()
        if outer_delays:
            self.delays.set(outer_delays)
        if component.oldest_needed != depth:
            self._components[-1].take_in(component)
            return
        if (table.conditions or self._stack[-1] is not table) and _has_conditions(
            self._stack[depth:]
        ):
            decide(self._stack[depth:], self._negated)
        self._close(depth, abandoned=False)

    def _close(self, depth: int, abandoned: bool) -> None:
        stack = self._stack
        while len(stack) > depth:
            table = stack.pop()
            if abandoned and not table.complete:
                self._tables.get(table.predicate, {}).pop(table.key, None)
            if table.moded:
                table.answers = [answer for answer in table.answers if answer is not None]
            table.complete = True
            if self._negated:
                self._negated.discard(table)
            table.consumers.clear()
            table.known.clear()

    def _feed(self, consumer: Consumer) -> None:
        source, owner, variables = consumer.source, consumer.owner, consumer.variables
        trail = this_thread.trail
        start = trail[-1]
        while (position := consumer.seen) < len(source.answers) and not owner.complete:
            answer = source.answers[position]
            consumer.seen = position + 1
            if answer is not None:
                if consumer.delays:
                    self.delays.set(consumer.delays)
                if source.conditions and position in source.conditions:
                    self.delays.add(Delay((source, position)))
                result = resume(answer if source.ground else copy(answer), consumer.frames)
                if type(result) is not list and not variables:
                    self._add(owner, result)
                elif result is not FAIL:
                    self._collect(owner, result, variables)
                if trail[-1] is not start:
                    undo(start)
        consumer.queued = False

    def _collect(self, table: Table, result: Result, variables: Term) -> None:
        while result is not FAIL:
            value = result[0] if type(result) is list else result
            if type(value) is not Signal:
                self._add(table, ("-", value, variables) if variables else value)
                if table.complete:
                    return
            elif value is not DEFERRED:
                self._suspend(table, value, variables)
            if type(result) is not list:
                return
            result = result[1](result)

    def _suspend(self, owner: Table, signal: Signal, variables: Term) -> None:
        if is_cut(signal):
            raise incomplete_table_error(signal, owner.cycle())
        source = signal.subject
        consumer = Consumer(source, owner, signal.frames, variables)
        consumer.delays = self.delays.value
        source.consumers.append(consumer)
        self._components[-1].suspend(consumer)

    def _add(self, table: Table, answer: Term) -> None:
        delays = self.delays.value
        if moded := table.moded:
            if delays:
                message = "A table with answer modes cannot rest on a cycle through tnot/1."
                raise explained(("permission_error", "delay", "moded_table", "tnot"), message)
            answer = moded.improve(table.answers, answer)
            if answer is None:
                return
            if not moded.is_ground:
                table.ground, answer = False, copy(answer)
        else:
            key = answer if type(answer) is int or type(answer) is str else answer_key(answer)
            if key in table.known:
                if table.conditions and (position := table.known[key]) in table.conditions:
                    table.conditions[position].append(delays)
                    if not delays:
                        del table.conditions[position]
                    table.complete = table.yes_or_no and not table.conditions
                return
            table.known[key] = len(table.answers)
            if delays:
                table.conditions[len(table.answers)] = [delays]
            elif table.yes_or_no:
                table.complete = True
            if key is not answer:
                renamed: dict[Var, Term] = {}
                answer = copy(answer, renamed)
                if renamed:
                    table.ground = False
                    if attributes and any(var in attributes for var in renamed):
                        raise constrained_answer_error(table.predicate)
        table.answers.append(answer)
        for consumer in table.consumers:
            if not consumer.queued:
                consumer.queued = True
                self._components[-1].work.append(consumer)

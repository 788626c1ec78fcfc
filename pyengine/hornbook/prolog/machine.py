"""A Prolog system: a program, its state, and the ways to run goals on it."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from ..terms.errors import resource_error
from ..terms.operators import Operators
from ..terms.place import Diagnostic, Origin
from ..terms.term import Term, indicator
from ..terms.unify import mark, undo
from . import watchdog
from .attributes import attributes
from .bodies import mentioned
from .catalogue import predicates_with
from .clauses import Clause, Row, TablePlan
from .compiler.linker import Linker
from .database import Journal, make_clause
from .definitions import Definitions
from .faults import CATCHABLE, as_prolog_error
from .foresight import Foresight
from .global_state import GlobalState
from .linear.slopes import Slopes
from .modes import Effect, Key
from .query import Query
from .randomness import Randomness, drawing
from .registry import Builtin
from .results import FAIL, Native, Result, and_then, each, first
from .streams import Streams
from .tabling import Tables

# Python code that calls back into Prolog recurses in C, where Pyodide has little room.
MAX_NESTED_CALLBACKS = 60
_MOST_FACTS_WITH_TEXT = 500
_CHANGING_ALL_CODE = Effect.CONSTRAINS | Effect.REDEFINES
_STORED_BY_PROGRAMS = ("operators", "flags", "global_state")


class _Thread(threading.local):
    def __init__(self) -> None:
        self.running: list[Machine] = []  # the innermost last


_thread = _Thread()


@dataclass(frozen=True)
class Checkpoint:
    journal: Journal
    parts: dict[str, Any]


class Machine(Definitions):
    """Any thread may use a machine, and one at a time does. Two machines share nothing.

    A layer above adds its own parts by subclass, and names in `ROLLED_BACK` those that a
    checkpoint saves with their `copy` method.
    """

    ROLLED_BACK: ClassVar[tuple[str, ...]] = (*_STORED_BY_PROGRAMS, "streams", "loaded_files")

    def __init__(self) -> None:
        self.linker: Linker
        super().__init__(lambda key: self.linker.forget(key), self.once)
        self.operators = Operators()
        self.streams = Streams()
        self.global_state = GlobalState()
        self.randomness = Randomness()
        self.slopes = Slopes()
        self.clock_readings: dict[str, int] = {}  # what statistics/2 last showed
        self.relations: Any = None  # facts as columns, which `relations` makes on first use
        self.loaded_files: set[Path] = set()
        # How consult/1 loads: as the program itself was loaded.
        self.consult: Callable[[Term], list[Diagnostic]] | None = None
        self.output: Callable[[str], object] = lambda text: sys.stdout.write(text)
        self.reporter: Callable[[dict[str, Any]], object] = lambda _: None
        self.tables = Tables(self)
        self.linker = Linker(self, self.tables.call)
        self.call: Callable[[Term], Result] = self.linker.meta.call
        self._lock = threading.RLock()
        self._callbacks = 0
        self._constraints: set[Key] = set()  # those that the program's clauses mention
        self._foresight = Foresight(self.predicates)
        self._wake_at_last = Native(lambda *_: self.call("$wake") if attributes else True)

    def define(self, builtin: Builtin) -> None:
        """Give this machine alone a builtin."""
        self.defined[builtin.name, builtin.arity] = builtin
        self._foresight.note_outside_names()
        self.linker.forget((builtin.name, builtin.arity))

    def add_clause(self, term: Term, origin: Origin | None = None) -> None:
        """Add a clause as loading a file does."""
        clause = make_clause(term, origin)
        predicate = self.database.redefine(indicator(clause.head))
        if origin and clause.ground and predicate.count >= _MOST_FACTS_WITH_TEXT:
            predicate.add(row := Row(clause.head))
            row.locate(origin.place)
        else:
            predicate.add(clause)
        self._foresight.note_loaded(predicate.key)
        self.notice(clause)

    def notice(self, clause: Clause) -> None:
        """Tell the compiler of what in a clause changes how all code must be compiled."""
        if type(clause.body) is not tuple:
            return
        if not self.linker.wakes:
            self._foresight.note_rule(clause)
        if found := mentioned(clause.body, _CHANGING_ALL_CODE):
            if found & predicates_with(Effect.REDEFINES):
                self.linker.stop_unfolding()
            self._constraints |= found & predicates_with(Effect.CONSTRAINS)
        if clause.origin is None:  # while loading, the program may yet define these itself
            self.linker.notice(self._constraints)

    def prepare_waking(self, goal: Term = "true") -> None:
        """Turn waking on if the program or a goal mentions a constraint, or could build one."""
        if not self.linker.coroutining:
            self.linker.notice(self._constraints | mentioned(goal, Effect.CONSTRAINS))
        if not self.linker.wakes and self._foresight.may_build_constraint(goal):
            self.linker.enable_waking()

    def _with_late_waking(self, start: Callable[[], Result]) -> Result:
        """Python that the goal calls may post a constraint, which no clause foretells."""
        if self.linker.wakes:
            return start()
        return and_then(start(), self._wake_at_last, ("",))

    def set_facts(self, name: str, arity: int, rows: Iterable[Sequence[Term]]) -> None:
        """Make these rows a dynamic predicate's only clauses."""
        clauses = [make_clause((name, *row) if arity else name) for row in rows]
        self.replace_clauses(name, arity, clauses)
        self.predicates[name, arity].dynamic = True

    def replace_clauses(self, name: str, arity: int, clauses: Iterable[Clause]) -> None:
        self.database.replace((name, arity), clauses)
        self._foresight.note_loaded((name, arity))
        self.tables.abolish()

    def declare_dynamic(self, name: str, arity: int) -> None:
        self.database.redefine((name, arity)).dynamic = True

    def declare_tabled(self, name: str, arity: int, modes: dict[int, Term] | None = None) -> None:
        """`modes` says how answers aggregate, by argument position from 1."""
        predicate = self.database.redefine((name, arity))
        predicate.tabled, predicate.table_modes = True, modes or {}
        predicate.table_plan = TablePlan()

    def checkpoint(self) -> Checkpoint:
        parts = {name: getattr(self, name).copy() for name in self.ROLLED_BACK}
        return Checkpoint(self.database.checkpoint(), parts)

    def rollback(self, checkpoint: Checkpoint) -> None:
        self.database.rollback(checkpoint.journal)
        self.tables.abolish()
        self._put_back(checkpoint)

    def savepoint(self) -> Checkpoint:
        """A checkpoint of only what a program can store, cheap enough to go back to in each world.

        Tables are left to the caller, who can tell from `database.changes` whether they stand.
        """
        parts = {name: getattr(self, name).copy() for name in _STORED_BY_PROGRAMS}
        return Checkpoint(self.database.checkpoint(), parts)

    def restore(self, savepoint: Checkpoint, *, release: bool = False) -> None:
        """Go back to a savepoint. The last time, `release` it."""
        (self.database.release if release else self.database.rollback)(savepoint.journal)
        self._put_back(savepoint)

    def _put_back(self, checkpoint: Checkpoint) -> None:
        for name, saved in checkpoint.parts.items():
            setattr(self, name, saved.copy())

    def write(self, text: str) -> None:
        self.output(text)

    def report(self, item: dict[str, Any]) -> None:
        self.reporter(item)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run Prolog under the watchdog; what leaves is a PrologError that knows its place."""
        running = _thread.running
        with self._lock, ExitStack() as stack:
            self.linker.use_this_thread()
            if not running:
                stack.enter_context(watchdog.watching())
            running.append(self)
            outer, drawing.generator = drawing.generator, self.randomness.generator
            outer_flags, drawing.flags = drawing.flags, lambda: self.flags
            try:
                yield
            except CATCHABLE as exception:
                raise as_prolog_error(exception) from None
            finally:
                drawing.generator, drawing.flags = outer, outer_flags
                running.pop()

    def query(self, goal: Term, origin: Origin | None = None) -> Query:
        def start() -> Result:
            self.prepare_waking(goal)
            return self._with_late_waking(self.linker.meta.prepare(goal, origin))

        return Query(self.running, start)

    def _run(self, step: Callable[[], Result]) -> Result:
        running = _thread.running
        if not running or running[-1] is not self:
            with self.running():
                return step()
        if self._callbacks >= MAX_NESTED_CALLBACKS:
            message = f"Builtins that call goals are nested more than {MAX_NESTED_CALLBACKS} deep."
            raise resource_error("nested_calls", message)
        self._callbacks += 1
        try:
            return step()
        finally:
            self._callbacks -= 1

    def _start(self, goal: Term) -> Result:
        if len(_thread.running) == 1 and not self._callbacks:
            self.prepare_waking(goal)
            return self._with_late_waking(lambda: self.call_whole(goal))
        return self.call_whole(goal)

    def call_whole(self, goal: Term) -> Result:
        """As `call`, and with the goals that its last bindings wake."""
        result = self.call(goal)
        return and_then(result, self._wake_at_last, ("",)) if self.linker.wakes else result

    def _first(self, start: Callable[[], Result]) -> bool:
        before = mark()
        if self._run(lambda: first(start())) is FAIL:
            undo(before)
            return False
        return True

    def once(self, goal: Term) -> bool:
        """Run a goal to its first solution, whose bindings stay."""
        return self._first(lambda: self._start(goal))

    def prepare(self, goal: Term) -> Callable[[], bool]:
        """As `once`, for a goal that will run many times."""
        self.prepare_waking(goal)
        start = self._run(lambda: self.linker.meta.prepare(goal))
        return lambda: self._first(start)

    def solve(self, goal: Term) -> Iterator[bool]:
        """Yield at each solution. The bindings are undone at the end, but not on leaving early."""
        before = mark()
        solutions = each(self._run(lambda: self._start(goal)))
        while self._run(lambda: next(solutions, FAIL)) is not FAIL:
            yield True
        undo(before)

"""A Prolog system: a program, its state, and the ways to run goals on it."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from ..terms.errors import resource_error
from ..terms.operators import Operators
from ..terms.place import Origin
from ..terms.term import Term, indicator
from ..terms.unify import mark, undo
from . import catalogue, watchdog
from .attributes import mentions_coroutining
from .clauses import Clause, Predicate
from .compiler.linker import Linker
from .database import Database, Journal, Key, make_clause
from .faults import CATCHABLE, as_prolog_error
from .libraries import Libraries
from .modes import Declaration
from .query import Query
from .randomness import Randomness, drawing
from .registry import BUILTINS, Builtin, load_builtins
from .results import FAIL, Result, each, first
from .tabling import Tables

State = TypeVar("State")

# Python code that calls back into Prolog recurses in C, where Pyodide has little room.
MAX_NESTED_CALLBACKS = 60

# All machines share the trail, so only one thread runs Prolog at a time.
_engine = threading.RLock()
_running: list["Machine"] = []


@dataclass(frozen=True)
class Checkpoint:
    journal: Journal
    operators: Operators
    flags: dict[str, Term]
    states: dict[type, Any]


class _States(dict[type, Any]):
    def __missing__(self, kind: type) -> Any:
        self[kind] = kind()
        return self[kind]


class _StateOf(Protocol):
    def __call__(self, kind: type[State], /) -> State: ...


def _copies(states: dict[type, Any]) -> dict[type, Any]:
    return {kind: state.copy() for kind, state in states.items() if hasattr(state, "copy")}


class Machine:
    def __init__(self) -> None:
        load_builtins()
        self.operators = Operators()
        self.flags: dict[str, Term] = {}
        self.output: Callable[[str], object] = lambda text: sys.stdout.write(text)
        self.reporter: Callable[[dict[str, Any]], object] = lambda _: None
        self.libraries = Libraries(self.once)
        self.linker = Linker(self)
        self.database = Database(self.linker.forget)
        self.predicates = self.database.predicates
        self.tables = Tables(self)
        self.defined: dict[Key, Builtin] = {}
        self.call: Callable[[Term], Result] = self.linker.meta.call
        self._states = _States()
        # This machine's one instance of a class. With a `copy` method, it is rolled back too.
        self.state: _StateOf = self._states.__getitem__
        self._callbacks = 0

    def lookup(
        self, name: str, arity: int, module: str | None = None
    ) -> Predicate | Builtin | None:
        """What a name means to the user or, if one is named, inside a library."""
        key, libraries = (name, arity), self.libraries
        users = self.predicates.get(key)
        if module is not None and module in libraries:
            own = libraries.predicates(module).get(key)
            return own or self._builtin(key) or libraries.exported(key) or users
        return users or self._builtin(key) or libraries.exported(key)

    def declaration(self, key: Key, module: str | None = None) -> Declaration | None:
        """The mode line of what a name means; None if that is the user's or has none."""
        found = self.lookup(*key, module)
        if isinstance(found, Builtin):
            return found.declaration
        home = found and found.module and catalogue.libraries()[found.module].documented.get(key)
        return home.declaration if home else None

    def _builtin(self, key: Key) -> Builtin | None:
        return self.defined.get(key) or BUILTINS.get(key)

    def may_be_builtin(self, key: Key) -> bool:
        return self._builtin(key) is not None

    def all_predicates(self) -> list[Predicate]:
        return [*self.predicates.values(), *self.libraries.loaded_predicates()]

    @property
    def generation(self) -> int:
        """Moves whenever the program changes, other than by asserting or retracting facts."""
        return self.database.generation

    def define(self, builtin: Builtin) -> None:
        """Give this machine alone a builtin."""
        self.defined[builtin.name, builtin.arity] = builtin
        self.linker.forget((builtin.name, builtin.arity))

    def add_clause(self, term: Term, origin: Origin | None = None) -> None:
        """Add a clause as loading a file does."""
        clause = make_clause(term, origin)
        self.database.redefine(indicator(clause.head)).add(clause)
        self.notice(clause)

    def notice(self, clause: Clause) -> None:
        if type(clause.body) is tuple and mentions_coroutining(clause.body):
            self.linker.enable_coroutining()

    def set_facts(self, name: str, arity: int, rows: Iterable[Sequence[Term]]) -> None:
        """Make these rows a dynamic predicate's only clauses."""
        clauses = [make_clause((name, *row) if arity else name) for row in rows]
        self.replace_clauses(name, arity, clauses)
        self.predicates[name, arity].dynamic = True

    def replace_clauses(self, name: str, arity: int, clauses: Iterable[Clause]) -> None:
        self.database.replace((name, arity), clauses)
        self.tables.abolish()

    def declare_dynamic(self, name: str, arity: int) -> None:
        self.database.redefine((name, arity)).dynamic = True

    def declare_tabled(self, name: str, arity: int, modes: dict[int, Term] | None = None) -> None:
        """`modes` says how answers aggregate, by argument position from 1."""
        predicate = self.database.redefine((name, arity))
        predicate.tabled, predicate.table_modes = True, modes or {}

    def checkpoint(self) -> Checkpoint:
        journal = self.database.checkpoint()
        return Checkpoint(journal, self.operators.copy(), dict(self.flags), _copies(self._states))

    def rollback(self, checkpoint: Checkpoint) -> None:
        self.database.rollback(checkpoint.journal)
        self.tables.abolish()
        self.operators = checkpoint.operators.copy()
        self.flags = dict(checkpoint.flags)
        for kind in [kind for kind, state in self._states.items() if hasattr(state, "copy")]:
            del self._states[kind]
        self._states.update(_copies(checkpoint.states))

    def write(self, text: str) -> None:
        self.output(text)

    def report(self, item: dict[str, Any]) -> None:
        self.reporter(item)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run Prolog under the watchdog; what leaves is a PrologError that knows its place."""
        with _engine, ExitStack() as stack:
            if not _running:
                stack.enter_context(watchdog.watching())
            _running.append(self)
            outer, drawing.generator = drawing.generator, self.state(Randomness).generator
            try:
                yield
            except CATCHABLE as exception:
                raise as_prolog_error(exception) from None
            finally:
                drawing.generator = outer
                _running.pop()

    def query(self, goal: Term, origin: Origin | None = None) -> Query:
        return Query(self, goal, origin)

    def _run(self, step: Callable[[], Result]) -> Result:
        if not _running or _running[-1] is not self:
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
        if len(_running) == 1 and not self._callbacks and mentions_coroutining(goal):
            self.linker.enable_coroutining()
        return self.call_whole(goal)

    def call_whole(self, goal: Term) -> Result:
        """As `call`, and with the goals that its last bindings wake."""
        return self.call((",", goal, "true") if self.linker.coroutining else goal)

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
        start = self._run(lambda: self.linker.meta.prepare(goal))
        return lambda: self._first(start)

    def solve(self, goal: Term) -> Iterator[bool]:
        """Yield at each solution. The bindings are undone at the end, but not on leaving early."""
        before = mark()
        solutions = each(self._run(lambda: self._start(goal)))
        while self._run(lambda: next(solutions, FAIL)) is not FAIL:
            yield True
        undo(before)

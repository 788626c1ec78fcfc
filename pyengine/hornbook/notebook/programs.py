"""Loaded programs, kept by scope so that a query seldom waits for loading."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from importlib import import_module
from typing import NamedTuple, TextIO, cast

from ..learning.declared import DataTable
from ..prolog.loader import Source
from ..terms.place import Diagnostic, Place
from ..terms.term import Term
from .cells import Cell, HornbookError
from .discovery import modules_in
from .display.stream import Item
from .loading import CellLoader
from .machine import NotebookMachine
from .mentions import Mentions
from .python.values import to_rows
from .supplies import Facts, Supplies, Supply
from .tables import facts as tables
from .tables.reader import read_data

KEPT_PROGRAMS = 4
_KEPT_ITEMS = 1_000_000
_PREDICATE_MODULES = (
    "..inference.predicates",
    "..inference.exact",
    ".display.pictures",
    ".projection",
)

Indicator = tuple[str, int]
Watcher = Callable[[str, Item], None]  # gets what a directive writes or reports, with its cell


@cache
def register_predicates() -> None:
    """Add inference and charts to plain Prolog."""
    for module in _PREDICATE_MODULES:
        import_module(module, __package__)
    modules_in(f"{__package__}.library")


def new_machine() -> NotebookMachine:
    register_predicates()
    return NotebookMachine()


def sources(cells: Sequence[Cell]) -> list[Source]:
    return [Source(cell.name, cell.text) for cell in cells if cell.kind == "program"]


class Scope(NamedTuple):
    """All that a program is loaded from."""

    cells: tuple[Cell, ...]
    supplies: tuple[Supply, ...] = ()


class _ErrorStream(io.TextIOBase):
    """Prolog's `user_error`, which reaches the front as a report."""

    def __init__(self, machine: NotebookMachine) -> None:
        self._machine = machine

    def write(self, text: str) -> int:
        self._machine.report({"type": "text", "stream": "error", "text": text})
        return len(text)


class Program:
    """A machine with one scope loaded, and what loading it had to say."""

    def __init__(self, scope: Scope, seed: int, watch: Watcher) -> None:
        self.cells, self.supplies = scope
        self._watch = watch
        self.machine = new_machine()
        self.machine.streams.user_error.target = cast(TextIO, _ErrorStream(self.machine))
        self.loader = CellLoader(self.machine)
        self.diagnostics: list[Diagnostic] = []
        self.items: list[tuple[str, Item]] = []  # what directives wrote and reported, by cell
        self._remarks: dict[str, list[Diagnostic]] = {}  # on how tables were read, by predicate
        self._row_counts: dict[Indicator, int] = {}
        self._seed = seed
        self._randomness = self.machine.randomness
        self._randomness.seed(seed)
        before = self._randomness.generator.getstate()
        with self.connected(self._note_text, self._note), self.machine.running():
            self._supply()
            self.diagnostics += self.loader.load(sources(self.cells))
        after = self._randomness.generator.getstate()
        # A directive that sets the seed, or draws from it, decides where every query starts.
        self._loaded_state = None if after == before else after
        self.checkpoint = self.machine.checkpoint()
        self.busy = False

    @property
    def errors(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "error"]

    def serves(self, seed: int) -> bool:
        return self._loaded_state is None or seed == self._seed

    def seed(self, seed: int, is_chosen: bool) -> None:
        if self._loaded_state is None:
            self._randomness.seed(seed, is_chosen)
        else:
            self._randomness.generator.setstate(self._loaded_state)

    def grounds_of(self, goal: Term) -> "Grounds":
        """What an answer to the goal rests on."""
        damaged = self.loader.damaged
        if not (self.supplies or self._remarks or damaged):
            return Grounds([], [], {})
        names = self._mentions.behind(goal)
        return Grounds(
            [supply for supply in self.supplies if supply.name in names],
            [remark for name, found in self._remarks.items() if name in names for remark in found],
            {name: error for name, error in damaged.items() if name in names},
        )

    @cached_property
    def _mentions(self) -> Mentions:
        predicates = self.machine.predicates
        rows_only = {k for k, n in self._row_counts.items() if len(predicates[k].clauses) == n}
        return Mentions(self.machine, self.loader.directives, rows_only)

    @contextmanager
    def connected(
        self, write: Callable[[str], None], report: Callable[[Item], None]
    ) -> Iterator[None]:
        machine = self.machine
        previous = machine.output, machine.reporter
        machine.output, machine.reporter = write, report
        try:
            yield
        finally:
            machine.output, machine.reporter = previous

    def _note(self, item: Item) -> None:
        self._watch(self.loader.cell, item)
        if item["type"] != "progress" and len(self.items) < _KEPT_ITEMS:
            self.items.append((self.loader.cell, item))

    def _note_text(self, text: str) -> None:
        self._note({"type": "text", "stream": "output", "text": text})

    def _supply(self) -> None:
        self.machine.declared.shared_sources = {cell.name for cell in self.cells if cell.background}
        rows = {(s.name, s.arity): s.rows for s in self.supplies if isinstance(s, Facts)}
        places: dict[Indicator, Place] = {}
        for cell in self.cells:
            if cell.kind == "data" and (table := self._read_table(cell)):
                key, found = table
                rows[key] = rows.get(key, []) + found
                places[key] = Place(cell.name, 1, 1)
        for key, facts in rows.items():
            self._row_counts[key] = len(facts)
            if key not in places:
                self.machine.set_facts(*key, facts)
            elif tables.define(self.machine, *key, facts):
                message = (
                    f"The table {key[0]}/{key[1]} has the name of a built-in predicate, which "
                    "still answers a call that holds a goal, a list or another compound term."
                )
                self._remark(key[0], Diagnostic("info", message, places[key]))
        for supply in self.supplies:
            if not isinstance(supply, Facts):
                self.machine.define(supply.builtin)

    def _read_table(self, cell: Cell) -> tuple[Indicator, list[tuple[Term, ...]]] | None:
        try:
            data = read_data(cell)
        except HornbookError as error:
            self.diagnostics.append(error.diagnostic)
            self.loader.damaged[cell.predicate or cell.name] = error.diagnostic
            return None
        if not data.columns:
            return None
        name, arity = tables.name_of(data), len(data.columns)
        table = DataTable(name, data.columns, data.rows, cell.name, data.gap_words)
        self.machine.declared.tables.append(table)
        for remark in data.diagnostics:
            self._remark(name, remark)
        if name != data.predicate:
            message = f"{data.predicate}/{arity} is built in, so this table is {name}/{arity}."
            self._remark(data.predicate, Diagnostic("info", message, Place(cell.name, 1, 1)))
        return (name, arity), to_rows(data.rows)

    def _remark(self, name: str, remark: Diagnostic) -> None:
        self.diagnostics.append(remark)
        self._remarks.setdefault(name, []).append(remark)


class Grounds(NamedTuple):
    supplies: list[Supply]
    remarks: list[Diagnostic]  # on how its tables were read
    damaged: dict[str, Diagnostic]  # the predicates that lack a clause or their rows, and why


class Programs:
    def __init__(self) -> None:
        self.supplies = Supplies()
        self._loaded: dict[Scope, Program] = {}

    def get(self, scope: Scope, seed: int, watch: Watcher | None = None) -> Program:
        program = self._loaded.pop(scope, None)
        # A Python function that Prolog has called may ask a query of its own.
        if program is None or program.busy or not program.serves(seed):
            program = Program(scope, seed, watch or (lambda cell, item: None))
        elif watch:
            for source, item in program.items:
                watch(source, item)
        for other in self._loaded.values():
            other.machine.kept_grounding = None  # one may take a third of the page's memory
        self._loaded[scope] = program
        if len(self._loaded) > KEPT_PROGRAMS:
            del self._loaded[next(iter(self._loaded))]
        return program

    def forget(self) -> None:
        self._loaded.clear()

"""Loaded programs, kept by scope so that a query seldom waits for loading."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import TextIO, cast

from ..model.loader import ModelLoader
from ..prolog.loader import Source
from ..prolog.messages import describe
from ..prolog.registry import Builtin
from ..terms.errors import PrologError
from ..terms.place import Diagnostic, Origin, Place
from ..terms.term import Term
from .cells import Cell, HornbookError
from .discovery import modules_in
from .display.stream import Item
from .machine import NotebookMachine
from .python.values import to_rows
from .tables.reader import read_data

KEPT_PROGRAMS = 4
_KEPT_ITEMS = 1_000_000
_PREDICATE_MODULES = (
    "..inference.predicates",
    "..inference.exact",
    ".display.pictures",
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


@dataclass
class Supplies:
    """What Python has handed to Prolog. Every program sees it."""

    facts: dict[Indicator, list[tuple[Term, ...]]] = field(default_factory=dict)
    functions: dict[Indicator, Builtin] = field(default_factory=dict)


class _CellLoader(ModelLoader):
    cell = ""  # whose directive is running

    def run_directive(self, goal: Term, origin: Origin) -> None:
        self.cell = origin.place.cell
        super().run_directive(goal, origin)


class _ErrorStream(io.TextIOBase):
    """Prolog's `user_error`, which reaches the front as a report."""

    def __init__(self, machine: NotebookMachine) -> None:
        self._machine = machine

    def write(self, text: str) -> int:
        self._machine.report({"type": "text", "stream": "error", "text": text})
        return len(text)


class Program:
    """A machine with one scope loaded, and what loading it had to say."""

    def __init__(
        self, cells: Sequence[Cell], supplies: Supplies, seed: int, watch: Watcher
    ) -> None:
        self.cells = cells
        self._watch = watch
        self.machine = new_machine()
        self.machine.streams.user_error.target = cast(TextIO, _ErrorStream(self.machine))
        self.loader = _CellLoader(self.machine)
        self.diagnostics: list[Diagnostic] = []
        self.items: list[tuple[str, Item]] = []  # what directives wrote and reported, by cell
        self._seed = seed
        self._randomness = self.machine.randomness
        self._randomness.seed(seed)
        before = self._randomness.generator.getstate()
        with self.connected(self._note_text, self._note), self.machine.running():
            self._supply(supplies)
            self.diagnostics += self.loader.load(sources(cells))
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

    def seed(self, seed: int) -> None:
        if self._loaded_state is None:
            self._randomness.seed(seed)
        else:
            self._randomness.generator.setstate(self._loaded_state)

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

    def _supply(self, supplies: Supplies) -> None:
        facts = dict(supplies.facts)
        places: dict[Indicator, Place] = {}
        for cell in self.cells:
            if cell.kind == "data":
                try:
                    data = read_data(cell)
                except HornbookError as error:
                    self.diagnostics.append(error.diagnostic)
                    continue
                self.diagnostics += data.diagnostics
                key = (data.predicate, len(data.columns))
                facts[key] = facts.get(key, []) + to_rows(data.rows)
                places[key] = Place(cell.name, 1, 1)
        for key, rows in facts.items():
            try:
                self.machine.set_facts(*key, rows)
            except PrologError as error:
                error.place = places.get(key)
                self.diagnostics.append(describe(self.machine, error))
        for function in supplies.functions.values():
            self.machine.define(function)


class Programs:
    def __init__(self) -> None:
        self.supplies = Supplies()
        self._loaded: dict[tuple[Cell, ...], Program] = {}

    def get(self, cells: tuple[Cell, ...], seed: int, watch: Watcher | None = None) -> Program:
        program = self._loaded.pop(cells, None)
        # A Python function that Prolog has called may ask a query of its own.
        if program is None or program.busy or not program.serves(seed):
            program = Program(cells, self.supplies, seed, watch or (lambda cell, item: None))
        elif watch:
            for source, item in program.items:
                watch(source, item)
        self._loaded[cells] = program
        if len(self._loaded) > KEPT_PROGRAMS:
            del self._loaded[next(iter(self._loaded))]
        return program

    def forget(self) -> None:
        """Drop every program, as the supplies that they were loaded with have changed."""
        self._loaded.clear()

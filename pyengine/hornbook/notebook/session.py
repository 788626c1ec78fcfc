"""Running a notebook's cells. The page, the command line and the Python API all come here."""

import random
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..inference.exact import problog_rows
from ..prolog.registry import builtin
from ..terms.term import Term
from ..terms.writer import format_term
from .cells import Cell, HornbookError, as_fault, position_of, scope
from .display.answers import answer_item
from .display.pictures import table_cell
from .display.reports import prepared
from .display.stream import SILENCE, Display, Item, table_item
from .machine import NotebookMachine
from .programs import Program, Programs
from .queries import OpenQuery
from .tables.reader import read_data

if TYPE_CHECKING:
    from .python.cell_runner import PythonCells


class Outcome(NamedTuple):
    status: str  # true, false, error or stopped
    more: bool = False


def fresh_seed() -> int:
    return random.SystemRandom().getrandbits(31)


class Session:
    def __init__(self, executor: Executor | None = None, workers: int = 1) -> None:
        self.programs = Programs()
        self._executor = executor
        self._workers = workers
        self.answers_problog = True  # running a program cell answers its query/1 facts
        # An open query's asserts are still in its program, so it ends before anything else runs.
        self._paused: tuple[object, OpenQuery] | None = None

    @cached_property
    def python(self) -> "PythonCells":
        from .python.cell_runner import PythonCells

        return PythonCells(self)

    def run(
        self,
        cells: Sequence[Cell],
        name: str,
        display: Display,
        seed: int,
        limit: int = 1,
        skip: int = 0,
        goal: str | None = None,
    ) -> Outcome:
        """Run one cell. Whatever goes wrong in it is shown on the display, and not raised."""
        try:
            position = position_of(cells, name)
            cell, seen = cells[position], scope(cells, position)
            if goal is not None:
                cell = Cell(name, "query", goal)
            if cell.kind == "query":
                return self._ask(cell, seen, cells, display, seed, limit, skip)
            self.close()
            succeeded = True
            if cell.kind == "program":
                succeeded = self._load(cell, seen, display, seed)
            elif cell.kind == "data":
                _preview(cell, display)
            elif cell.kind == "python":
                succeeded = self.python.run(cell, seen, cells, display, seed)
            return Outcome("true" if succeeded else "error")
        except Exception as error:
            if not isinstance(error, HornbookError):
                self.programs.forget()  # they may be in any state
            display.diagnose(as_fault(error).diagnostic)
            return Outcome("error")
        except KeyboardInterrupt:
            return Outcome("stopped")
        finally:
            display.finish()

    def open(
        self,
        program: Program,
        cell: Cell,
        notebook: Sequence[Cell],
        seed: int,
        inputs: Mapping[str, Term] | None = None,
    ) -> OpenQuery:
        program.seed(seed)
        if self._executor:
            program.machine.workers.use(self._executor, self._workers)
        return OpenQuery(program, cell, notebook, inputs)

    def close(self, display: Display = SILENCE) -> None:
        """End the query that is waiting to be asked for more."""
        if paused := self._paused:
            self._paused = None
            paused[1].close(display)

    def _load(self, cell: Cell, seen: tuple[Cell, ...], display: Display, seed: int) -> bool:
        # What belongs to no cell, such as a fault in a consulted file, goes with each of them.
        others = {other.name for other in seen} - {cell.name}

        def watch(source: str, item: Item) -> None:
            if source not in others or item["type"] == "progress":
                display.relay(prepared(item))

        program = self.programs.get(seen, seed, watch)
        own = [d for d in program.diagnostics if d.place is None or d.place.cell not in others]
        asks = self.answers_problog and _asks_as_problog(program, others)
        if asks:
            own += [error for error in program.errors if error not in own]
        for diagnostic in own:
            display.diagnose(diagnostic)
        if any(diagnostic.severity == "error" for diagnostic in own):
            return False
        if asks:
            self._answer_problog(program, cell, display, seed)
        return True

    def _answer_problog(self, program: Program, cell: Cell, display: Display, seed: int) -> None:
        query = self.open(program, Cell(cell.name, "query", "'$show_problog_results'"), (), seed)
        try:
            with query.running(display):
                query.next()
        finally:
            query.close(display)

    def _ask(
        self,
        cell: Cell,
        seen: tuple[Cell, ...],
        notebook: Sequence[Cell],
        display: Display,
        seed: int,
        limit: int,
        skip: int,
    ) -> Outcome:
        if self._paused and self._paused[0] == (cell, seen, seed, skip):
            query, self._paused = self._paused[1], None
        else:
            self.close()
            program = self.programs.get(seen, seed)
            for diagnostic in () if skip else program.errors:
                display.diagnose(diagnostic)
            query = self.open(program, cell, notebook, seed)
        more = False
        try:
            more = _answer(query, display, skip, skip + limit)
            return Outcome("true" if query.count > skip else "false", more)
        finally:
            if more:
                self._paused = ((cell, seen, seed, query.count), query)
            else:
                query.close(display)


def _answer(query: OpenQuery, display: Display, start: int, stop: int) -> bool:
    """Show the answers from `start` to `stop`, and say whether there may be more."""
    machine = query.program.machine
    if query.count < start:
        with query.running(SILENCE):
            while query.count < start and query.next():
                query.take_reports()
    with query.running(display):
        while query.count < stop and query.next():
            reports = query.take_reports()
            display.show(answer_item(machine, query.variables, reports, display.pictures))
    return query.has_more


def _asks_as_problog(program: Program, other_cells: set[str]) -> bool:
    if not program.machine.model.is_problog:
        return False
    clauses = program.machine.predicates["query", 1].clauses
    return any(each.origin and each.origin.place.cell not in other_cells for each in clauses)


@builtin("'$show_problog_results'")
def _show_problog_results(machine: NotebookMachine) -> bool:
    """Show each of ProbLog's ground queries with its probability."""
    rows = [
        [format_term(atom, machine.operators, quoted=True), probability]
        for atom, probability in problog_rows(machine) or ()
    ]
    machine.report(table_item(["Query", "Probability"], rows) | {"results": True})
    return True


def _preview(cell: Cell, display: Display) -> None:
    data = read_data(cell)
    for diagnostic in data.diagnostics:
        display.diagnose(diagnostic)
    rows = [[None if value is None else table_cell(value) for value in row] for row in data.rows]
    facts = "fact" if len(rows) == 1 else "facts"
    caption = f"{data.predicate}/{len(data.columns)}: {len(rows):,} {facts}"
    display.show(table_item(data.columns, rows) | {"caption": caption})

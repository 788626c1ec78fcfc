"""Running a notebook's cells. The page, the command line and the Python API all come here."""

import random
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..terms.place import Diagnostic, Place
from ..terms.term import Term
from . import problog_results
from .cells import Cell, HornbookError, as_fault, background, position_of, scope
from .display.actions import question_of
from .display.answers import answer_item
from .display.pictures import table_cell
from .display.reports import prepared
from .display.stream import SILENCE, Display, Item, table_item
from .programs import Program, Programs, Scope
from .queries import OpenQuery
from .supplies import Function
from .tables.facts import name_of
from .tables.reader import read_data
from .uses import Uses

if TYPE_CHECKING:
    from .python.cell_runner import PythonCells


class Outcome(NamedTuple):
    status: str  # true, false, error or stopped
    more: bool = False


class _Run(NamedTuple):
    """All that decides what a cell gives."""

    cell: Cell
    scope: Scope
    seed: int
    parameters: dict[str, str]


class _Answered(BaseException):
    """Ends a query that ran only to put the program in its state."""


def fresh_seed() -> int:
    return random.SystemRandom().getrandbits(31)


class Session:
    def __init__(self, executor: Executor | None = None, workers: int = 1) -> None:
        self.programs = Programs()
        self.is_seed_chosen = True  # by the user; a fit made under another may serve if not
        self.uses = Uses()  # of the last run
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
        parameters: Mapping[str, str] | None = None,
    ) -> Outcome:
        """Run one cell. Whatever goes wrong in it is shown on the display, and not raised."""
        self.uses = Uses()
        try:
            position = position_of(cells, name)
            self.programs.supplies.keep_only(cells)
            cell = cells[position]
            seen = Scope(scope(cells, position), self.programs.supplies.seen_from(name, cells))
            run = _Run(cell, seen, seed, dict(parameters or {}))
            if goal is not None:
                action = run._replace(cell=Cell(name, "query", goal))
                if number := question_of(goal):
                    return self._ask_at_question(run, number, action, display)
                run = action
            if run.cell.kind == "query":
                return self._ask(run, cells, display, limit, skip)
            self.close()
            succeeded = True
            if cell.kind == "program":
                succeeded = self._load(run, cells, display)
            elif cell.kind == "data":
                _preview(cell, display)
            elif cell.kind == "python":
                succeeded = self.python.run(cell, seen.cells, cells, display, seed)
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
        parameters: Mapping[str, str] | None = None,
    ) -> OpenQuery:
        program.seed(seed, self.is_seed_chosen)
        if self._executor:
            program.machine.workers.use(self._executor, self._workers)
        query = OpenQuery(program, cell, notebook, self.uses, inputs, parameters)
        self._note_variables(query)
        return query

    def _note_variables(self, query: OpenQuery) -> None:
        """A Python function that the query calls may read the cells' variables."""
        for supply in query.grounds.supplies:
            if isinstance(supply, Function) and "python" in vars(self):
                for name in self.python.variables_behind(supply.source):
                    self.uses.read("variable", name)

    def has_examples_to_learn_from(self, cells: Sequence[Cell], seed: int) -> bool:
        program = self.programs.get(Scope(background(cells)), seed)
        declared = program.machine.declared
        return bool(
            declared.tunables and (declared.examples or declared.tables) and not program.errors
        )

    def close(self, display: Display = SILENCE) -> None:
        """End the query that is waiting to be asked for more."""
        if paused := self._paused:
            self._paused = None
            paused[1].close(display)

    def _load(self, run: _Run, notebook: Sequence[Cell], display: Display) -> bool:
        # What belongs to no cell, such as a fault in a consulted file, goes with each of them.
        others = {other.name for other in run.scope.cells} - {run.cell.name}

        def watch(source: str, item: Item) -> None:
            if source not in others or item["type"] == "progress":
                display.relay(prepared(item))

        program = self.programs.get(run.scope, run.seed, watch)
        own = [d for d in program.diagnostics if d.place is None or d.place.cell not in others]
        asks = problog_results.goals(program, others, notebook) if self.answers_problog else ""
        if asks:
            own += [error for error in program.errors if error not in own]
        for diagnostic in own:
            display.diagnose(diagnostic)
        if any(diagnostic.severity == "error" for diagnostic in own):
            return False
        if asks:
            self._answer_problog(program, Cell(run.cell.name, "query", asks), display, run.seed)
        return True

    def _answer_problog(self, program: Program, cell: Cell, display: Display, seed: int) -> None:
        query = self.open(program, cell, (), seed)
        try:
            for remark in query.grounds.remarks:
                display.diagnose(remark)
            with query.running(display):
                query.next()
        finally:
            query.close(display)

    def _ask(
        self, run: _Run, notebook: Sequence[Cell], display: Display, limit: int, skip: int
    ) -> Outcome:
        if self._paused and self._paused[0] == (run, skip):
            query, self._paused = self._paused[1], None
            self.uses.reads |= query.uses.reads
        else:
            self.close()
            program = self.programs.get(run.scope, run.seed)
            query = self.open(program, run.cell, notebook, run.seed, parameters=run.parameters)
            for diagnostic in () if skip else (*program.errors, *query.grounds.remarks):
                display.diagnose(diagnostic)
        more = False
        try:
            more = _answer(query, display, skip, skip + limit)
            return Outcome("true" if query.count > skip else "false", more)
        finally:
            if more:
                self._paused = ((run, query.count), query)
            else:
                query.close(display)

    def _ask_at_question(self, run: _Run, number: int, action: _Run, display: Display) -> Outcome:
        """Replay a query up to one of its reports, and there run the goal of a button."""
        self.close()
        program = self.programs.get(run.scope, run.seed)

        def on_question(reached: int) -> None:
            if reached == number:
                inner = OpenQuery(program, action.cell, (), self.uses)
                try:
                    _answer(inner, display, 0, 1)
                finally:
                    inner.close(display)
                raise _Answered

        query = self.open(program, run.cell, (), run.seed, parameters=run.parameters)
        query.on_question = on_question
        try:
            with query.running(SILENCE):
                while query.next():
                    query.take_reports()
        except _Answered:
            return Outcome("true")
        finally:
            query.close(SILENCE)
        raise HornbookError("The query no longer gives this answer. Run it again.")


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


def _preview(cell: Cell, display: Display) -> None:
    data = read_data(cell)
    if not data.columns:
        message = "There is no data here yet. Paste or drop a CSV or TSV file."
        display.diagnose(Diagnostic("info", message, Place(cell.name, 1, 1)))
        return
    for diagnostic in data.diagnostics:
        display.diagnose(diagnostic)
    rows = [[None if value is None else table_cell(value) for value in row] for row in data.rows]
    facts = "fact" if len(rows) == 1 else "facts"
    caption = f"{name_of(data)}/{len(data.columns)}: {len(rows):,} {facts}"
    display.show(table_item(data.columns, rows) | {"caption": caption})

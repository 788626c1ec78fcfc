"""ProbLog's library(db): tables that a program loads for itself."""

from contextlib import closing
from pathlib import Path

from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import Term
from ...terms.writer import format_term
from ..cells import Cell, HornbookError
from ..display.stream import diagnostic_item
from ..formats.table import identifier
from ..machine import NotebookMachine
from ..python.values import to_rows
from ..text_files import text_of
from .reader import read_data


def _find(machine: NotebookMachine, file: Term) -> Path:
    """A file is looked for beside the program that names it, then in the working folder."""
    name = format_term(file)
    beside = machine.folder / name
    return beside if beside.is_file() else Path(name)


@builtin("sqlite_csv(+File, +Name)")
@builtin("csv_load(+File, +Name)")
def csv_load(machine: NotebookMachine, file: Term, name: Term) -> bool:
    """Make a fact of Name for each row of a CSV File, below its header. Where there is no such
    file, as in the page, the data cell that is named after it serves."""
    path = _find(machine, file)
    cell = next((t for t in machine.declared.tables if t.name == identifier(path.stem)), None)
    if cell and not path.is_file():
        machine.set_facts(format_term(name), len(cell.columns), to_rows(cell.rows))
        return True
    try:
        table = read_data(Cell(str(path), "data", text_of(path), header=True))
    except HornbookError as error:
        found = error.diagnostic
        raise explained(("existence_error", "table", file), found.message, found.place) from None
    for remark in table.diagnostics:
        machine.report(diagnostic_item(remark))
    machine.set_facts(format_term(name), len(table.columns), to_rows(table.rows))
    return True


@builtin("sqlite_load(+File)")
def sqlite_load(machine: NotebookMachine, file: Term) -> bool:
    """Make a predicate of each table in an SQLite File."""
    import sqlite3

    address = _find(machine, file).resolve().as_uri() + "?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            listed = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
            for (name,) in database.execute(listed).fetchall():
                rows = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
                machine.set_facts(name, len(rows.description), to_rows(rows.fetchall()))
    except (sqlite3.Error, TypeError) as error:
        message = f"Cannot read {format_term(file)} as an SQLite database: {error}"
        raise explained(("existence_error", "database", file), message) from None
    return True

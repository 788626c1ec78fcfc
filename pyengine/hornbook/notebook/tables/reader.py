"""Data cells: CSV and TSV text, as people save it, read into typed rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...terms.place import Diagnostic
from ..cells import Cell
from . import layout
from .columns import Column, Marks, Value
from .notes import Notes
from .records import Record, split, without_margin
from .spelling import MARKS, decimal_mark, numeral
from .totals import Totals

MAX_CHARACTERS = 50_000_000
ROW_SETTINGS = ("all", "no-totals")


@dataclass(frozen=True)
class Dataset:
    predicate: str
    columns: list[str]  # none, if the cell is empty
    rows: list[tuple[Value, ...]]
    diagnostics: list[Diagnostic]
    gap_words: dict[tuple[int, int], str]  # by row and column: what stood in a gap, such as None


@lru_cache(maxsize=16)
def read_data(cell: Cell) -> Dataset:
    """The rows of a data cell. Raises HornbookError where the text has no one likely meaning."""
    notes, predicate = Notes(cell.name), cell.predicate or cell.name
    _check_settings(cell, notes)
    records, delimiter = split(cell.text, notes)
    if not records:
        return Dataset(predicate, [], [], [], {})
    header, records = _header_and_rows(cell, records, notes)
    names = _names(header, records, delimiter, notes)
    shown = (numeral(text) for record in records[:1000] for text in record.fields)
    marks = Marks(cell.decimal, decimal_mark(filter(None, shown)), delimiter)
    typing = Notes(cell.name)
    columns = _typed(names, records, marks, typing)
    if cell.rows != "all" and records:
        totals = Totals(records, columns, notes).rows(when_in_doubt=cell.rows == "no-totals")
        if totals:  # a mean must not leave its column in floats, nor a label earn a warning
            records = [record for row, record in enumerate(records) if row not in totals]
            typing = Notes(cell.name)
            columns = _typed(names, records, marks, typing)
    rows = list(zip(*columns, strict=True))
    gap_words = {
        (row, index): word
        for index, values in enumerate(columns)
        if None in values
        for row, value in enumerate(values)
        if value is None and (word := records[row].fields[index])
    }
    return Dataset(predicate, names, rows, notes.diagnostics + typing.diagnostics, gap_words)


def _check_settings(cell: Cell, notes: Notes) -> None:
    if len(cell.text) > MAX_CHARACTERS:
        raise notes.error(1, f"The data is over the limit of {MAX_CHARACTERS:,} characters.")
    if cell.decimal not in (None, *MARKS):
        raise notes.error(1, "The decimal mark must be a point or a comma.")
    if cell.rows not in (None, *ROW_SETTINGS):
        raise notes.error(1, f"The Rows setting must be {' or '.join(ROW_SETTINGS)}.")


def _header_and_rows(
    cell: Cell, records: list[Record], notes: Notes
) -> tuple[Record | None, list[Record]]:
    records = without_margin(records)
    if cell.rows != "all":
        records = layout.without_footnotes(layout.without_titles(records, notes), notes)
        records = without_margin(records)
    if not (layout.has_header(records, notes) if cell.header is None else cell.header):
        return None, records
    if cell.rows == "all":
        return records[0], records[1:]
    return layout.below_header(records[0], records[1:], notes)


def _names(header: Record | None, records: list[Record], delimiter: str, notes: Notes) -> list[str]:
    """A name for each column, once every row is known to have them all."""
    first = header or records[0]
    width = len(first.fields)
    while not first.fields[width - 1] and not any(any(r.fields[width - 1 :]) for r in records):
        width -= 1
    for line, fields, _ in records:
        if len(fields) < width or any(fields[width:]):
            raise notes.error(
                line,
                f"This row has {len(fields)} field{'s' * (len(fields) > 1)}, "
                f"but line {first.line} has {width}. "
                f"Put quotes around a value that holds {delimiter!r}, "
                "and keep the separators around an empty one.",
            )
    names: list[str] = []
    for index in range(width):
        name = (header and header.fields[index]) or f"column{index + 1}"
        names.append(f"{name}_{index + 1}" if name in names else name)
    return names


def _typed(
    names: Sequence[str], records: list[Record], marks: Marks, notes: Notes
) -> list[list[Value]]:
    lines = [record.line for record in records]
    return [
        Column(name, [record.fields[index] for record in records], lines, notes).values(marks)
        for index, name in enumerate(names)
    ]

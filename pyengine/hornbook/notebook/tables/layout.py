"""Which rows of a sheet are the table: not its title, its header, its units or its footnotes."""

import re
from collections.abc import Sequence

from .notes import HEADER_SETTING, KEEP_ALL, Notes
from .records import Record, commonest
from .spelling import EXCUSES, is_value

_LOOKED_AT = 200
_NO_WORDS = re.compile(r"[-:=]*")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
_COLUMN_NAME = re.compile(
    r"(?:.*[ _])?(?:name|id|key|label|type|kind|class|category|group|value|from|to|source|target"
    r"|src|dst|parent|child|node|person|user|item|word|text|city|country|subject|object|cause"
    r"|effect|title|status|state|part|product)s?[ _]?\d?"
)


def without_titles(records: list[Record], notes: Notes) -> list[Record]:
    """Skip what stands above the table: rows that are narrow, or sparse and set apart."""
    width = commonest([len(record.fields) for record in records[:_LOOKED_AT]])
    filled = max(record.filled for record in records[:_LOOKED_AT])
    start = 0
    for index, record in enumerate(records[: min(20, len(records) - 1)]):
        following = records[index + 1]
        lone = record.filled == 1 and record.fields[0] != "" and filled > 1
        # Directly above a row of data, it is a header or a row with gaps.
        lone &= (
            following.set_apart
            or len(record.fields) < width
            or not any(map(is_value, following.fields))
        )
        set_apart = following.set_apart and record.filled < following.filled
        comment = record.fields[0].startswith("# ") and len(record.fields) != width
        if lone or comment or (set_apart and 2 * record.filled <= width + 1):
            start = index + 1
        elif record.filled >= filled - 1:
            break
    if start:
        message = f"The table starts on line {records[start].line}, below a title. {KEEP_ALL}"
        notes.inform(records[0].line, message)
    return records[start:]


def without_footnotes(records: list[Record], notes: Notes) -> list[Record]:
    """Leave out the lone remarks that a blank row sets apart from a table of several columns."""
    if max(record.filled for record in records[:_LOOKED_AT]) < 2:
        return records
    end = len(records)
    for index in range(len(records) - 1, 1, -1):
        if records[index].filled > 1 or not records[index].fields[0]:
            break
        if records[index].set_apart and not is_value(records[index].fields[0]):
            end = index
    if end < len(records):
        first = records[end]
        message = f'From "{first.fields[0]}" on, the rows are taken for footnotes. {KEEP_ALL}'
        notes.warn(first.line, message)
    return records[:end]


def has_header(records: list[Record], notes: Notes) -> bool:
    """Whether the first row names the columns. Where it could be either, a warning says so."""
    first, rest = records[0], [r for r in records[1:_LOOKED_AT] if r.fields != records[0].fields]
    columns = [
        (top, [r.fields[index] for r in rest if index < len(r.fields) and r.fields[index]])
        for index, top in enumerate(first.fields)
    ]
    names_rows = not first.fields[0] and len(columns[0][1]) == len(rest)
    over_values = [top for top, below in columns if _holds_values(below)]
    if names_rows or _are_years(columns) or any(map(_is_name, over_values)):
        return True
    if not any(map(is_value, first.fields)):
        words = {text for _, below in columns for text in below}
        if not over_values and all(map(_is_usual_name, filter(None, first.fields))):
            return True
        if not over_values and words.isdisjoint(first.fields):
            if not any(_stands_out(top, below) for top, below in columns):
                _doubt(first, "the names of the columns, and gives no fact", "data", notes)
            return True
    elif all(is_value(top) for top in over_values) and over_values:
        message = f"This row is like those below, so it is data. If not, use {HEADER_SETTING}."
        notes.inform(first.line, message)
        return False
    _doubt(first, "data", "a header", notes)
    return False


def _doubt(row: Record, taken: str, other: str, notes: Notes) -> None:
    notes.warn(
        row.line,
        f'The first row, "{", ".join(row.fields)[:60]}", is taken for {taken}, but it might be '
        f"{other}. Say which with {HEADER_SETTING}.",
    )


def _is_name(text: str) -> bool:
    return text.lower() not in EXCUSES and not text.startswith("#DIV") and not is_value(text)


def _is_usual_name(text: str) -> bool:
    return bool(_COLUMN_NAME.fullmatch(text.lower()))


def _holds_values(texts: Sequence[str]) -> bool:
    values = sum(map(is_value, texts))
    return values > 0 and 2 * values >= sum(text.lower() not in EXCUSES for text in texts)


def _stands_out(top: str, below: list[str]) -> bool:
    """Whether the column repeats a few words, or has a pattern such as p12, and its top is none."""
    answers = {text.lower() for text in [top, *below]} - EXCUSES
    if answers - {top.lower()} == {"yes", "no"} and top.lower() in answers:
        return True
    numbered = len(below) > 1 and all(re.search(r"\d", text) for text in below)
    return (len(below) >= 8 and 4 * len(set(below)) <= len(below)) or (
        numbered and not re.search(r"\d", top)
    )


def _are_years(columns: list[tuple[str, list[str]]]) -> bool:
    year = re.compile(r"(19|20)\d\d").fullmatch
    dated = [below for top, below in columns if year(top)]
    return len(dated) > 1 and not any(year(text) for below in dated for text in below)


def below_header(
    header: Record, records: list[Record], notes: Notes
) -> tuple[Record, list[Record]]:
    """The row that names the columns, and the data: without units, or copies of the header."""
    if _is_second_header(header, records):
        second, *records = records
        notes.warn(second.line, f"This row is taken for a part of the header. {KEEP_ALL}")
        header = second if second.filled > header.filled else header
    kept = [record for record in records if record.fields != header.fields]
    if len(kept) < len(records):
        notes.inform(header.line, f"Later copies of this header are left out. {KEEP_ALL}")
    return header, kept


def _is_second_header(header: Record, records: list[Record]) -> bool:
    """Whether the first row gives units, rules a line, or names what a row of groups does not."""
    if len(records) < 2:
        return False
    fields = records[0].fields
    if all(map(_NO_WORDS.fullmatch, fields)) and "--" in "".join(fields):
        return True
    if len(records) < 3 or any(map(is_value, fields)):
        return False
    columns = zip(*(record.fields for record in records[:50]), strict=False)
    over_values: list[str] = []
    labels: list[str] = []
    for top, *below in columns:
        (over_values if all(map(is_value, below)) else labels).append(top)
    units = [top for top in over_values if not _NO_WORDS.fullmatch(top)]
    if not over_values or not all(map(_is_name, units)):
        return False
    if units and (records[0].filled > header.filled or all(map(_BRACKETED.fullmatch, units))):
        return True
    # A row with a label of its own is data, whatever stands where its numbers should.
    unlabelled = all(_NO_WORDS.fullmatch(top) or top.lower() in ("unit", "units") for top in labels)
    return unlabelled and (bool(labels) or len(units) > 1)

"""Data cells: CSV and TSV text, as people save it, read into typed rows."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ...terms.place import Diagnostic, Place
from ..cells import Cell, HornbookError

MAX_CHARACTERS = 50_000_000
Value = str | int | float | None

_DELIMITERS = "\t;|,"  # where two fit equally well, the comma is the likelier to be data
_NO_NUMBER = frozenset(["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"])
_PLAIN_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,999})")
_WHOLE = re.compile(r"[-+]?[0-9]+(?:\.0*)?")
_CODE = re.compile(r"0[0-9]+")
_AMOUNT = re.compile(r"-?[$€£¥] ?-?[0-9][0-9., ]*|-?[0-9][0-9., ]*\s?[%$€£¥]")
_SPACES = " \u00a0\u202f'\u2019"  # marks that can only group thousands


def _number_pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    # A leading zero marks a code, such as 007, which stays text.
    whole = rf"0|[1-9][0-9]{{0,999}}|[1-9][0-9]{{0,2}}(?:[{grouping}{_SPACES}][0-9]{{3}}){{1,99}}"
    digits = rf"(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return re.compile(rf"[-+\u2212]?(?:{digits})(?:[eE][-+]?[0-9]{{1,3}})?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("\u2212", "-", "," + _SPACES),
    ",": str.maketrans("\u2212,", "-.", "." + _SPACES),
}


@dataclass(frozen=True)
class Dataset:
    predicate: str
    columns: list[str]
    rows: list[tuple[Value, ...]]
    diagnostics: list[Diagnostic]


class _Record(NamedTuple):
    line: int
    fields: list[str]

    @property
    def filled(self) -> int:
        return len(self.fields) - self.fields.count("")


@lru_cache(maxsize=16)
def read_data(cell: Cell) -> Dataset:
    """The rows of a data cell. Raises HornbookError where the text could mean two things."""
    return _Reader(cell).read()


class _Reader:
    def __init__(self, cell: Cell) -> None:
        self.cell = cell
        self.diagnostics: list[Diagnostic] = []
        self.delimiter = ","

    def read(self) -> Dataset:
        records = self._without_titles(self._records())
        header = records.pop(0) if self._has_header(records) else None
        if header:
            records = self._without_repeats(header, records)
        records = self._without_footer(header, records)
        if header and _is_second_header(records):
            second = records.pop(0)
            self._warn(second.line, "This row has none of the numbers below it, and is left out.")
            header = second if second.filled > header.filled else header
        names, columns = self._columns(header, records)
        file_mark = self.cell.decimal or _decimal_mark([text for c in columns for text in c[:1000]])
        lines = [record.line for record in records]
        typed = [
            self._typed(name, column, lines, file_mark)
            for name, column in zip(names, columns, strict=True)
        ]
        rows = list(zip(*typed, strict=True))
        return Dataset(self.cell.predicate or self.cell.name, names, rows, self.diagnostics)

    def _error(self, line: int, message: str) -> HornbookError:
        return HornbookError(message, Place(self.cell.name, line, 1))

    def _warn(self, line: int, message: str) -> None:
        self.diagnostics.append(Diagnostic("warning", message, Place(self.cell.name, line, 1)))

    def _inform(self, line: int, message: str) -> None:
        self.diagnostics.append(Diagnostic("info", message, Place(self.cell.name, line, 1)))

    def _records(self) -> list[_Record]:
        text = self.cell.text.removeprefix("\ufeff")
        if len(text) > MAX_CHARACTERS:
            raise self._error(1, f"The data is over the limit of {MAX_CHARACTERS:,} characters.")
        if self.cell.decimal not in (None, *_NUMBER):
            raise self._error(1, "The decimal mark must be a point or a comma.")
        if "\0" in text or "\ufffd" in text:
            line = text.count("\n", 0, max(text.find("\0"), text.find("\ufffd"))) + 1
            raise self._error(line, "This is not UTF-8 text. Save the file as CSV in UTF-8.")
        if fenced := re.fullmatch(r"\s*```\w*(\r?\n.*)```\s*", text, re.DOTALL):
            text = fenced[1]
        if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
            self.delimiter, text = declared[1], text[declared.end() :]
        elif _is_column_of_decimal_commas(text[:50_000]):
            self.delimiter = ";"
        else:
            self.delimiter = max(_DELIMITERS, key=lambda mark: _fit(text[:50_000], mark))
        source = io.StringIO(text, newline=None)
        reader = csv.reader(source, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        records = []
        line = 1
        try:
            for row in reader:
                fields = [field.strip() for field in row]
                if any(fields):
                    records.append(_Record(line, fields))
                line = reader.line_num + 1
        except csv.Error as error:
            raise self._error(line, f"The quotes in this row do not pair up ({error}).") from None
        if not records:
            raise self._error(1, "There is no data here. Paste or drop a CSV or TSV file.")
        return records

    def _without_titles(self, records: list[_Record]) -> list[_Record]:
        """Skip what stands above the table: rows that are narrow, or sparse and set apart."""
        width = _commonest([len(record.fields) for record in records[:200]])
        filled = max(record.filled for record in records[:200])
        start = 0
        for index, record in enumerate(records[: min(20, len(records) - 1)]):
            following = records[index + 1]
            lone = record.filled == 1 and record.fields[0] != "" and filled > 1
            set_apart = following.line > record.line + 1 and record.filled < following.filled
            comment = record.fields[0].startswith("# ") and len(record.fields) != width
            if lone or comment or (set_apart and 2 * record.filled <= width + 1):
                start = index + 1
            elif record.filled >= filled - 1:
                break
        if start:
            self._inform(1, f"The table starts on line {records[start].line}, below a title.")
        return records[start:]

    def _has_header(self, records: list[_Record]) -> bool:
        if self.cell.header is not None:
            return self.cell.header
        first = records[0].fields
        names_rows = not first[0] and all(record.fields[0] for record in records[1:50])
        if names_rows or not any(map(_is_number, first)):
            return True
        for index, text in enumerate(first):
            below = [r.fields[index] for r in records[1:50] if index < len(r.fields)]
            named = text.lower() not in _NO_NUMBER and not _is_number(text)
            if named and below and all(map(_is_number, below)):
                return True
        self._inform(records[0].line, "This row holds numbers, so it is data and not a header.")
        return False

    def _without_repeats(self, header: _Record, records: list[_Record]) -> list[_Record]:
        kept = [record for record in records if record.fields != header.fields]
        if len(kept) < len(records):
            self._inform(header.line, "Later copies of this header are left out.")
        return kept

    def _without_footer(self, header: _Record | None, records: list[_Record]) -> list[_Record]:
        """Leave out a last row of totals, and notes under a table of several columns."""
        width = len((header or records[0]).fields)
        while len(records) > 1:
            last, before = records[-1], records[-2]
            is_note = last.filled == 1 < width and last.fields[0] and last.line > before.line + 1
            if not (is_note or re.fullmatch(r"(grand )?totals?:?", last.fields[0], re.IGNORECASE)):
                break
            self._warn(last.line, f'"{last.fields[0]}" looks like a footer, and is left out.')
            records.pop()
        return records

    def _columns(
        self, header: _Record | None, records: list[_Record]
    ) -> tuple[list[str], list[Sequence[str]]]:
        first = header or records[0]
        width = len(first.fields)
        while not first.fields[width - 1] and not any(
            any(record.fields[width - 1 :]) for record in records
        ):
            width -= 1
        for line, fields in records:
            if len(fields) < width or any(fields[width:]):
                raise self._error(
                    line,
                    f"This row has {len(fields)} field{'s' * (len(fields) > 1)}, "
                    f"but line {first.line} has {width}. "
                    f"Put quotes around a value that holds {self.delimiter!r}, "
                    "and keep the separators around an empty one.",
                )
        columns: list[Sequence[str]] = [[r.fields[i] for r in records] for i in range(width)]
        names: list[str] = []
        for index in range(width):
            name = (header and header.fields[index]) or f"column{index + 1}"
            names.append(f"{name}_{index + 1}" if name in names else name)
        return names, columns

    def _typed(
        self, name: str, column: Sequence[str], lines: list[int], file_mark: str | None
    ) -> Sequence[Value]:
        """A column is of numbers or of text as a whole, so that like values unify."""
        if all(map(_PLAIN_INTEGER.fullmatch, column)):
            return list(map(int, column))
        present = [text for text in set(column) if text.lower() not in _NO_NUMBER]
        numeric = {text: spelt for text in present if _is_number(spelt := _respelt(text))}
        is_code = any(_CODE.fullmatch(text) for text in present)
        if is_code or 2 * len(numeric) <= len(present):
            if present and all(map(_AMOUNT.fullmatch, present)):
                message = f"Column {name} is text, because its numbers carry a % or a currency."
                self._warn(lines[0], message)
            return [text or None for text in column]

        mark = self.cell.decimal or _decimal_mark(list(numeric.values())) or file_mark
        if mark is None:
            doubtful = "," if self.delimiter != ";" else ",."
            for line, text in zip(lines, column, strict=True):
                if text in numeric and any(character in text for character in doubtful):
                    raise self._error(
                        line,
                        f"In column {name}, the mark in {text} could be a decimal mark or could "
                        "group thousands. Choose the data cell's decimal mark, or save the "
                        "numbers without grouping and with a decimal point.",
                    )
            mark = "."
        plain = {
            text: spelt.translate(_TO_PYTHON[mark])
            for text, spelt in numeric.items()
            if _NUMBER[mark].fullmatch(spelt)
        }
        whole = all(map(_WHOLE.fullmatch, plain.values()))
        values: dict[str, Value] = {
            text: int(number.partition(".")[0]) if whole else float(number)
            for text, number in plain.items()
        }
        if odd := set(present) - set(plain):
            line, text = next(pair for pair in zip(lines, column, strict=True) if pair[1] in odd)
            if text in numeric:
                raise self._error(line, f"Column {name} mixes decimal marks: {text} differs.")
            self._warn(line, f'Column {name} holds numbers, but "{text}" is text, and stays so.')
            values.update((text, text) for text in odd)
        return [values.get(text) for text in column]


def _fit(sample: str, delimiter: str) -> int:
    """How many rows a delimiter splits into the same number of fields, if that is several."""
    reader = csv.reader(io.StringIO(sample, newline=None), delimiter=delimiter)
    widths = [len(row) for row in islice(reader, 200) if row]
    width = _commonest(widths) if widths else 0
    if width < 2:
        return -(delimiter != ",")
    return 2 * widths.count(width)


def _is_column_of_decimal_commas(sample: str) -> bool:
    header, *lines = sample.strip().splitlines()[:200] or [""]
    return not re.search(f"[{_DELIMITERS}]", header) and all(
        _NUMBER[","].fullmatch(line.strip()) for line in lines if line.strip()
    )


def _commonest(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _respelt(text: str) -> str:
    """With plain digits, and a plain sign in place of an accountant's `(5)` or `5-`."""
    if not text.isascii():
        text = re.sub(r"[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    if text[0] == "(" and text[-1] == ")":
        return "-" + text[1:-1]
    return "-" + text[:-1] if text[-1] == "-" else text


def _is_second_header(records: list[_Record]) -> bool:
    """Whether the first row names units or columns: no digits in it, above columns of numbers."""
    if len(records) < 3 or re.search(r"\d", "".join(records[0].fields)):
        return False
    columns = zip(*(record.fields for record in records[:50]), strict=False)
    tops = [top for top, *below in columns if all(map(_is_number, below))]
    lacks_words = all(field in ("", "-") for field in records[0].fields)
    return bool(tops) and (lacks_words or any(top.lower() not in _NO_NUMBER for top in tops))


def _is_number(text: str) -> bool:
    return bool(_NUMBER["."].fullmatch(text) or _NUMBER[","].fullmatch(text))


def _decimal_mark(texts: list[str]) -> str | None:
    """The mark shown by the numbers that can be read only one way."""
    votes = Counter(
        "." if point else ","
        for text in texts
        if (point := bool(_NUMBER["."].fullmatch(text))) != bool(_NUMBER[","].fullmatch(text))
    )
    return max(sorted(votes), key=lambda mark: votes[mark], default=None)

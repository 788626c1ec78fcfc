"""A table's text as rows of fields, whatever separates them."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from .notes import Notes
from .spelling import Numeral

_DELIMITERS = "\t;|,"  # where two fit equally well, the comma is the likelier to be data
_SAMPLE = 50_000


class Record(NamedTuple):
    line: int
    fields: list[str]
    set_apart: bool  # a blank row stands above it

    @property
    def filled(self) -> int:
        return len(self.fields) - self.fields.count("")


def split(text: str, notes: Notes) -> tuple[list[Record], str]:
    """The rows that are not blank, and the delimiter."""
    text = text.removeprefix("\ufeff")
    if "\0" in text or "\ufffd" in text:
        line = text.count("\n", 0, max(text.find("\0"), text.find("\ufffd"))) + 1
        raise notes.error(line, "A character here is damaged. Save the file as CSV in UTF-8.")
    if fenced := re.fullmatch(r"\s*```\w*(\r?\n.*)```\s*", text, re.DOTALL):
        text = fenced[1]
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        delimiter, text = declared[1], text[declared.end() :]
    elif _is_column_of_decimal_commas(text[:_SAMPLE]):
        delimiter = ";"
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _fit(text[:_SAMPLE], mark))
    source = io.StringIO(text, newline=None)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    records = []
    line, after_blank = 1, False
    try:
        for row in reader:
            fields = [field.strip() for field in row]
            if any(fields):
                records.append(Record(line, fields, after_blank))
            line, after_blank = reader.line_num + 1, not any(fields)
    except csv.Error as error:
        raise notes.error(line, f"The quotes in this row do not pair up ({error}).") from None
    return records, delimiter


def without_margin(records: list[Record]) -> list[Record]:
    """Without the empty columns on the left."""
    while records and not any(record.fields[0] for record in records):
        records = [record._replace(fields=record.fields[1:]) for record in records]
    return records


def commonest(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _fit(sample: str, delimiter: str) -> int:
    """How many rows a delimiter splits into the same number of fields, if that is several."""
    reader = csv.reader(io.StringIO(sample, newline=None), delimiter=delimiter)
    widths = [len(row) for row in islice(reader, 200) if row]
    width = commonest(widths) if widths else 0
    if width < 2:
        return -(delimiter != ",")
    return 2 * widths.count(width)


def _is_column_of_decimal_commas(sample: str) -> bool:
    header, *lines = sample.strip().splitlines()[:200] or [""]
    return not re.search(f"[{_DELIMITERS}]", header) and all(
        Numeral(line.strip(" %"), "").fits(",") for line in lines if line.strip()
    )

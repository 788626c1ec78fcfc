"""A cell from the attributes that `.swinb` files and marked `.pl` files give it."""

import re
from collections.abc import Iterator, Mapping
from itertools import count

from ..cells import Cell, HornbookError

SUFFIXES = ()
FORMAT_VERSION = 1
NAME_PREFIXES = {
    "program": "p",
    "query": "q",
    "markdown": "md",
    "html": "htm",
    "python": "py",
    "data": "data",
}


def make_cell(name: str, kind: str, text: str, attributes: Mapping[str, str]) -> Cell:
    header = attributes.get("data-header")
    return Cell(
        name,
        kind,
        text,
        background=attributes.get("data-background") == "true",
        below=attributes.get("data-below") == "true",
        predicate=attributes.get("data-predicate"),
        decimal=attributes.get("data-decimal"),
        header=None if header is None else header == "true",
        rows=attributes.get("data-rows"),
        chunk=whole_number(attributes.get("data-chunk")) or 1,
    )


def whole_number(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"[0-9]{1,30}", str(value)) else None


def refuse_newer(version: object, file: str) -> None:
    if (whole_number(version) or 0) > FORMAT_VERSION:
        raise HornbookError(f"{file} was saved by a later release of Hornbook. Upgrade to run it.")


def uniquely_named(cells: list[Cell]) -> Iterator[Cell]:
    taken = {cell.name for cell in cells}
    seen = {""}
    for cell in cells:
        if cell.name in seen:
            names = (f"{NAME_PREFIXES[cell.kind]}{number}" for number in count(1))
            cell = cell._replace(name=next(name for name in names if name not in taken))
            taken.add(cell.name)
        seen.add(cell.name)
        yield cell

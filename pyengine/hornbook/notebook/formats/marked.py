"""A notebook that was downloaded as Prolog, whose `%% cell` comments say where each cell starts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ...terms.place import Place
from ..cells import Cell, HornbookError, Notebook
from .attributes import NAME_PREFIXES, make_cell, refuse_newer, uniquely_named, whole_number

SUFFIXES = ()
OPENING = "%% hornbook "
_MARKER = re.compile(r"^%% (?:hornbook|cell) (.*)\n?", re.MULTILINE)
_GENERATED = re.compile(r"(?:\A|\n)%% facts\b.*(?:\n.*\S.*)*")
_ESCAPED = re.compile(r"^%(?=%%+ (?:hornbook|cell|facts)\b)", re.MULTILINE)
_EXAMPLE = re.compile(r"/\*\* <examples>[ \t]*\n\?- (.*)\n\*/(.*)", re.DOTALL)


def read(text: str, name: str) -> Notebook:
    markers = list(_MARKER.finditer(text))
    details = _details(markers[0], name)
    refuse_newer(details.get("version"), name)
    cells: list[Cell] = []
    for marker, following in zip(markers, [*markers[1:], None], strict=True):
        body = text[marker.end() : following.start() if following else None]
        body = body.removesuffix("\n").removesuffix("\n") if following else body.removesuffix("\n")
        body = _ESCAPED.sub("", _GENERATED.sub("", body))
        cells += _cells(_details(marker, name), body) if marker is not markers[0] else _added(body)
    seed = whole_number(details.get("seed"))
    return Notebook(list(uniquely_named(cells)), seed, title=str(details.get("title") or ""))


def _details(marker: re.Match[str], file: str) -> dict[str, Any]:
    try:
        details = json.loads(marker[1])
        attributes = details.get("attributes", {}).values()
        is_cell = marker[0].startswith("%% cell")
        if all(type(v) is str for v in attributes) and (
            not is_cell or details["kind"] in NAME_PREFIXES
        ):
            return dict(details)
    except (ValueError, AttributeError, KeyError, TypeError, RecursionError):
        pass
    place = Place(file, marker.string.count("\n", 0, marker.start()) + 1, 1)
    message = "This marker of a cell is damaged. Without the file's first line, it is plain Prolog."
    raise HornbookError(message, place)


def _cells(details: dict[str, Any], body: str) -> Iterator[Cell]:
    kind, added = details["kind"], ""
    if kind == "query" and (example := _EXAMPLE.fullmatch(body)):
        text, added = example.groups()
    elif kind == "program" and not details.get("commented"):
        text = body
    else:
        lines = body.split("\n")
        text = "\n".join(line[1:].removeprefix(" ") for line in lines if line.startswith("%"))
        added = "\n".join(line for line in lines if not line.startswith("%"))
    yield make_cell(str(details.get("name", "")), kind, text, details.get("attributes", {}))
    yield from _added(added)


def _added(text: str) -> list[Cell]:
    """Clauses that someone has typed between the cells."""
    return [Cell("", "program", text.strip(), background=True)] if text.strip() else []

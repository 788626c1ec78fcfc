"""SWISH's `.swinb` notebooks."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import count

from ..cells import Cell, HornbookError, Notebook

FORMAT_VERSION = 1
SUFFIXES = (".swinb",)
_NAME_PREFIXES = {
    "program": "p",
    "query": "q",
    "markdown": "md",
    "html": "htm",
    "python": "py",
    "data": "data",
}
_FENCED = re.compile(r"\s*(`{3,})[^\n`]*\n(.*?)\n?\1\s*", re.DOTALL)


def read(text: str, name: str = "The file") -> Notebook:
    parser = _SwinbParser()
    parser.feed(text)
    parser.close()
    if parser.notebook is None:
        raise HornbookError(f'{name} is not a notebook: it has no <div class="notebook">.')
    if parser.in_text_cell:
        raise HornbookError(f"{name} is cut off: it ends in the middle of a cell.")
    if (_integer(parser.notebook, "data-hornbook") or 0) > FORMAT_VERSION:
        raise HornbookError(f"{name} was saved by a later release of Hornbook. Upgrade to run it.")
    cells = [_cell(attributes, "".join(parts)) for attributes, parts in parser.cells]
    return Notebook(list(_uniquely_named(cells)), _integer(parser.notebook, "data-seed"))


class _SwinbParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.notebook: dict[str, str] | None = None
        self.cells: list[tuple[dict[str, str], list[str]]] = []
        self.in_text_cell = False
        self._depth = 0  # of divs, counted from the open cell

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "div":
            return
        attributes = {key: value or "" for key, value in attrs}
        classes = attributes.get("class", "").split()
        if self._depth:
            self._depth += 1
        elif "nb-cell" in classes:
            self.cells.append((attributes, []))
            self._depth = 1
            if "html" not in classes:
                # Text copied from the web has its entities decoded, and `X<Y` is not a tag.
                self.in_text_cell = True
                self.set_cdata_mode("div")
        elif "notebook" in classes:
            self.notebook = attributes

    def handle_endtag(self, tag: str) -> None:
        if tag == "div" and self._depth:
            self._depth -= 1
            self.in_text_cell = False

    def handle_data(self, data: str) -> None:
        if self.in_text_cell:
            self.cells[-1][1].append(data)


def _cell(attributes: dict[str, str], source: str) -> Cell:
    classes = attributes["class"].split()
    kind = next((name for name in ("program", "query", "html") if name in classes), "markdown")
    text = html.unescape(source).removeprefix("\n").removesuffix("\n")
    if kind == "markdown" and attributes.get("data-kind") in ("python", "data"):
        kind = attributes["data-kind"]
        if fenced := _FENCED.fullmatch(text):
            text = fenced[2]
    return Cell(
        attributes.get("name", ""),
        kind,
        text,
        background=attributes.get("data-background", "false") != "false",
        below=attributes.get("data-below", "false") != "false",
        predicate=attributes.get("data-predicate"),
        decimal=attributes.get("data-decimal"),
        header={"true": True, "false": False}.get(attributes.get("data-header", "")),
        rows=attributes.get("data-rows"),
        chunk=_integer(attributes, "data-chunk") or 1,
    )


def _integer(attributes: dict[str, str], key: str) -> int | None:
    value = attributes.get(key, "")
    return int(value) if re.fullmatch(r"[0-9]{1,30}", value) else None


def _uniquely_named(cells: list[Cell]) -> Iterator[Cell]:
    taken = {cell.name for cell in cells}
    seen = {""}
    for cell in cells:
        if cell.name in seen:
            names = (f"{_NAME_PREFIXES[cell.kind]}{number}" for number in count(1))
            cell = cell._replace(name=next(name for name in names if name not in taken))
            taken.add(cell.name)
        seen.add(cell.name)
        yield cell

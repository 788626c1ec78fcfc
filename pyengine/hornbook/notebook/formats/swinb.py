"""SWISH's `.swinb` notebooks."""

import re
from html.parser import HTMLParser

from ..cells import Cell, HornbookError, Notebook
from .attributes import make_cell, refuse_newer, uniquely_named, whole_number

SUFFIXES = (".swinb",)
_FENCED = re.compile(r"\s*(`{3,})\w*[ \n](.*?)[ \n]?\1\s*", re.DOTALL)
_TEXT_CELL = re.compile(
    r'(<div class="nb-cell (?:program|query|markdown)"[^<>]*>)(.*?)'
    r"(?=</div>\s*(?:<div[^<>]*nb-cell|</div>|\Z)|\Z)",
    re.DOTALL,
)


def read(text: str, name: str = "The file") -> Notebook:
    parser = _SwinbParser()
    # Text copied from the web has its entities decoded, and there `X<Y` is no tag.
    parser.feed(_TEXT_CELL.sub(lambda cell: cell[1] + cell[2].replace("<", "&lt;"), text))
    parser.close()
    if parser.notebook is None:
        raise HornbookError(f'{name} is not a notebook: it has no <div class="notebook">.')
    if parser.depth and "html" not in parser.cells[-1][0]["class"].split():
        raise HornbookError(f"{name} is cut off: it ends in the middle of a cell.")
    refuse_newer(parser.notebook.get("data-hornbook"), name)
    cells = [_cell(attributes, "".join(parts)) for attributes, parts in parser.cells]
    seed, title = whole_number(parser.notebook.get("data-seed")), parser.notebook.get("data-title")
    return Notebook(list(uniquely_named(cells)), seed, title=title or "")


class _SwinbParser(HTMLParser):
    """Gathers each cell's text. That of an HTML cell is the text that a reader would see."""

    def __init__(self) -> None:
        super().__init__()
        self.notebook: dict[str, str] | None = None
        self.cells: list[tuple[dict[str, str], list[str]]] = []
        self.depth = 0  # of divs, counted from the open cell

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "div":
            return
        attributes = {key: value or "" for key, value in attrs}
        classes = attributes.get("class", "").split()
        if "nb-cell" in classes:  # even inside another, whose </div> is then missing
            self.cells.append((attributes, []))
            self.depth = 1
        elif self.depth:
            self.depth += 1
        elif "notebook" in classes and self.notebook is None:
            self.notebook = attributes

    def handle_endtag(self, tag: str) -> None:
        if tag == "div" and self.depth:
            self.depth -= 1

    def handle_data(self, data: str) -> None:
        if self.depth and self.cdata_elem is None:  # which a script or a style would set
            self.cells[-1][1].append(data)


def _cell(attributes: dict[str, str], source: str) -> Cell:
    classes = attributes["class"].split()
    kinds = ("program", "query", "markdown", "html")
    kind = next((name for name in kinds if name in classes), "markdown")
    text = source[1:].removesuffix("\n") if source.startswith("\n") else source.strip()
    if kind == "markdown" and attributes.get("data-kind") in ("python", "data", "html"):
        kind = attributes["data-kind"]
        if fenced := _FENCED.fullmatch(text):
            text = fenced[2]
    return make_cell(attributes.get("name", ""), kind, text, attributes)

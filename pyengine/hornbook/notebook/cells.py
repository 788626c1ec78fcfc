"""A notebook's cells, and which of them a query sees."""

import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from ..terms.place import Diagnostic, Place


class Cell(NamedTuple):
    name: str
    kind: str  # program, query, python, data, markdown or html
    text: str = ""
    background: bool = False
    below: bool = False
    predicate: str | None = None
    decimal: str | None = None
    header: bool | None = None
    rows: str | None = None
    chunk: int = 1
    start: Place | None = None  # where the text begins, if it is a part of a file


class Notebook(NamedTuple):
    cells: list[Cell]
    seed: int | None = None
    title: str = ""
    accompanies: bool = False  # data or examples, for the programs of the files given with it


class HornbookError(Exception):
    """A fault in a file, a cell or a query, in words for the user."""

    def __init__(self, message: str, place: Place | None = None, end: Place | None = None) -> None:
        super().__init__(f"{where(place)}: {message}" if place else message)
        self.diagnostic = Diagnostic("error", message, place, end)

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the user's own calls, without a screenful of the engine's."""
        import traceback

        engine = __file__.removesuffix("cells.py")
        frames = traceback.extract_tb(self.__traceback__)[1:]  # the first is IPython's
        own = takewhile(lambda frame: not frame.filename.startswith(engine), frames)
        return [*map(str.rstrip, traceback.format_list(list(own))), f"HornbookError: {self}"]


def as_fault(error: Exception) -> HornbookError:
    """Any exception as a message, for a front that must answer whatever happens."""
    if isinstance(error, HornbookError):
        return error
    if sys.flags.dev_mode:  # `python -X dev` is for those who want the traceback
        raise error
    if isinstance(error, MemoryError):
        return HornbookError("There is not enough memory for this.")
    return HornbookError(
        f"Hornbook itself went wrong here ({type(error).__name__}: {error}). "
        "This is not a fault in your program; please report it."
    )


def where(place: Place) -> str:
    return f"{place.cell}, line {place.line}, column {place.column}"


def position_of(cells: Sequence[Cell], name: str) -> int:
    for position, cell in enumerate(cells):
        if cell.name == name:
            return position
    raise HornbookError(f"There is no cell named {name}.")


def scope(cells: Sequence[Cell], position: int) -> tuple[Cell, ...]:
    """The program and data cells that are seen from a position, in page order.

    These are SWISH's rules: every background program (unless it is marked `below` and comes
    later), and the nearest program at or above the position. Data cells are seen from everywhere.
    """
    above = range(min(position, len(cells) - 1), -1, -1)
    nearest = next((index for index in above if cells[index].kind == "program"), None)
    return tuple(
        cell
        for index, cell in enumerate(cells)
        if cell.kind == "data"
        or index == nearest
        or (cell.kind == "program" and cell.background and not (cell.below and index > position))
    )


def with_table_settings(cells: Sequence[Cell], **settings: Any) -> list[Cell]:
    """The cells, with those settings of their tables changed that are not None."""
    given = {key: value for key, value in settings.items() if value is not None}
    return [cell._replace(**given) if cell.kind == "data" else cell for cell in cells]


def background(cells: Sequence[Cell]) -> tuple[Cell, ...]:
    """What a goal from outside the notebook sees."""
    return tuple(
        cell
        for cell in cells
        if cell.kind == "data" or (cell.kind == "program" and cell.background)
    )

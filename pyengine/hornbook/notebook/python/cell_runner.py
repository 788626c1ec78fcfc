"""A notebook's Python cells, with `prolog` and `data` at hand."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..cells import Cell
from ..display.stream import Display
from ..tables.reader import Value, read_data
from .api import Prolog
from .interpreter import Interpreter

if TYPE_CHECKING:
    from ..session import Session

Rows = list[dict[str, Value]]


class Data(Mapping[str, Rows]):
    """The data cells' rows by predicate name: a dict for each fact."""

    def __init__(self) -> None:
        self.cells: list[Cell] = []

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(cell.predicate or cell.name for cell in self.cells))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, name: str) -> Rows:
        tables = [read_data(cell) for cell in self.cells if (cell.predicate or cell.name) == name]
        if not tables:
            raise KeyError(f"No data cell is named {name}. There are: {', '.join(self) or 'none'}.")
        return [dict(zip(t.columns, row, strict=True)) for t in tables for row in t.rows]

    def __repr__(self) -> str:
        return f"<data: {', '.join(self)}>"


class PythonCells:
    def __init__(self, session: "Session") -> None:
        self._prolog = Prolog.sharing(session)
        self._data = Data()
        self._interpreter = Interpreter(prolog=self._prolog, data=self._data)

    def run(
        self,
        cell: Cell,
        seen: tuple[Cell, ...],
        notebook: Sequence[Cell],
        display: Display,
        seed: int,
    ) -> bool:
        self._prolog.move_to(seen, notebook, display, seed)
        self._data.cells = [each for each in seen if each.kind == "data"]
        return self._interpreter.run(cell, display, seed)

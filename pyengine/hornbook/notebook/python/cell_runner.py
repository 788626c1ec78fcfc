"""A notebook's Python cells, with `prolog` and `data` at hand."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..cells import Cell
from ..display.stream import SILENCE, Display
from ..tables.columns import Value
from ..tables.reader import read_data
from .api import Prolog
from .generators import Generators
from .interpreter import Interpreter
from .variables import variables_behind

if TYPE_CHECKING:
    from ..session import Session

Rows = list[dict[str, Value]]


class Data(Mapping[str, Rows]):
    """The data cells' rows by predicate name: a dict for each fact."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        self.cells: list[Cell] = []
        self.display = SILENCE

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(cell.predicate or cell.name for cell in self.cells))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, name: str) -> Rows:
        tables, uses = [], self._session.uses
        for cell in self.cells:
            if (cell.predicate or cell.name) == name:
                is_new = f"cell {cell.name}" not in uses.reads
                uses.read("cell", cell.name)
                tables.append(read_data(cell))
                for remark in tables[-1].diagnostics if is_new else ():
                    self.display.diagnose(remark)
        if not tables:
            raise KeyError(f"No data cell is named {name}. There are: {', '.join(self) or 'none'}.")
        return [dict(zip(t.columns, row, strict=True)) for t in tables for row in t.rows]

    def __repr__(self) -> str:
        return f"<data: {', '.join(self)}>"


class PythonCells:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._prolog = Prolog.sharing(session)
        self._data = Data(session)
        self._generators = Generators()
        self._interpreter = Interpreter(prolog=self._prolog, data=self._data)

    def run(
        self,
        cell: Cell,
        seen: tuple[Cell, ...],
        notebook: Sequence[Cell],
        display: Display,
        seed: int,
    ) -> bool:
        self._session.programs.supplies.withdraw(cell.name)
        self._prolog.move_to(cell.name, seen, notebook, display, seed)
        self._data.cells = [each for each in seen if each.kind == "data"]
        self._data.display = display
        self._generators.start(cell, notebook, seed)
        try:
            names = {each.name for each in notebook}
            return self._interpreter.run(cell, display, self._session.uses, names)
        finally:
            self._generators.end(cell, seed)

    def variables_behind(self, function: object) -> set[str]:
        return variables_behind(function, self._interpreter.namespace)

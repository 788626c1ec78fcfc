"""What Python has handed to Prolog, kept by the cell that did it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from ..prolog.registry import Builtin
from ..terms.term import Term
from .cells import Cell


@dataclass(frozen=True, eq=False)
class Facts:
    name: str
    arity: int
    rows: list[tuple[Term, ...]]

    @property
    def replaces(self) -> Hashable:
        return self.name


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    builtin: Builtin
    source: object  # the Python function itself

    @property
    def replaces(self) -> Hashable:
        return self.name, self.builtin.arity


Supply = Facts | Function
SCRIPT = ""  # the supplier where there is no notebook


class Supplies:
    def __init__(self) -> None:
        self._by_cell: dict[str, dict[Hashable, Supply]] = {}

    def give(self, cell: str, supply: Supply) -> None:
        self._by_cell.setdefault(cell, {})[supply.replaces] = supply

    def withdraw(self, cell: str) -> None:
        self._by_cell.pop(cell, None)

    def keep_only(self, notebook: Sequence[Cell]) -> None:
        """Withdraw what came from cells that are gone."""
        for name in self._by_cell.keys() - {c.name for c in notebook if c.kind == "python"}:
            self.withdraw(name)

    def seen_from(self, cell: str, notebook: Sequence[Cell]) -> tuple[Supply, ...]:
        """For each name, the supply of the nearest cell at or above, or else of the first below.

        So a cell that is run again sees what it saw when the notebook ran from top to bottom.
        """
        names = [each.name for each in notebook]
        position = names.index(cell) if cell in names else len(names)
        seen: dict[Hashable, Supply] = {}
        for supplier in [*names[:position:-1], *names[:position], cell]:
            seen |= self._by_cell.get(supplier, {})
        return tuple(seen.values())

"""Reading one world's old trace and writing its new one, address by address."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp
from typing import TYPE_CHECKING, Any

from ...terms.term import Term
from ..naming import Name
from ..steering.addresses import Address, Frame, Kind, without_reals

if TYPE_CHECKING:
    from ..steering.traces import Offer, Trace

_MOST_NAMES_REMEMBERED = 50_000


class Replay:
    """Serves a row of worlds in turn."""

    def __init__(self, offer: Offer, parts_by_name: dict[Name, list[Any]]) -> None:
        self.offer = offer
        self.addresses = offer.trace.addresses
        self._parts_by_name = parts_by_name  # of names without real numbers
        self._written: list[tuple[float, ...]] = []  # a row, a world and the fields
        self.enter(0)

    def enter(self, world: int) -> None:
        offer = self.offer
        self.world = world
        self.carries = offer.carries is not None and bool(offer.carries[world])
        self._kept: list[bool] = offer.kept[:, world].tolist()
        self._alike: dict[Address, int] = {}
        self._old: list[list[float]] = offer.trace.cells[:2, :, world].tolist()

    def row(self, head: Address, name: Name, key: Term, kind: Kind, width: int = 1) -> int:
        parts = self._parts_by_name.get(name)
        if parts is None:
            parts, has_reals = without_reals(key)
            if has_reals:
                alike = (*head, *parts)
                self._alike[alike] = (before := self._alike.get(alike, 0)) + 1
                parts.append(before)
            elif len(self._parts_by_name) < _MOST_NAMES_REMEMBERED:
                self._parts_by_name[name] = parts
        return self.addresses.row((*head, *parts), kind, width)

    def kept_choice(self, name: Name, shares: Sequence[float]) -> int | None:
        """A short cut for an unsteered choice that keeps its outcome under the same law."""
        row = self.addresses.choices_by_name.get(name, 0)
        if row >= len(self._kept) or not self._kept[row]:
            return None
        values, log_laws = self._old
        position, log_law = int(values[row]), log_laws[row]
        if abs(exp(log_law) - shares[position]) > 1e-5 * shares[position]:
            return None
        self._written.append((row, self.world, position, log_law, 0.0, 1.0))
        return position

    def note_choice(self, name: Name, row: int) -> None:
        if name in self._parts_by_name:  # it holds no real number, and so has one address
            self.addresses.choices_by_name[name] = row

    def keeps(self, row: int) -> bool:
        return row < len(self._kept) and self._kept[row]

    def read(self, row: int) -> list[float]:
        """The fields of a cell."""
        return self.offer.trace.cells[:, row, self.world].tolist()  # type: ignore[no-any-return]

    def shift(self, row: int) -> float:
        return 0.0 if self.offer.shifts is None else self.offer.shifts.item(row, self.world)

    def write(self, row: int, value: float, log_law: float, frame: Frame | None = None) -> None:
        self._written.append((row, self.world, value, log_law, *(frame or (0.0, 1.0))))

    def trace(self) -> Trace:
        import numpy as np

        trace = self.offer.trace.empty(self.addresses, self.offer.trace.size)
        if self._written:
            table = np.array(self._written, float).T
            rows, worlds = table[:2].astype(np.intp)
            trace.cells[:, rows, worlds] = table[2 : 2 + len(trace.cells)]
        return trace

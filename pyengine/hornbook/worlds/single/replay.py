"""Reading one world's old trace and writing its new one, address by address."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import exp, log
from typing import TYPE_CHECKING, Any

from ...model.distributions.finite import pick
from ...terms.term import Term
from ..naming import Name
from ..steering.addresses import Address, Frame, Kind, without_reals

if TYPE_CHECKING:
    from ..steering.traces import Offer, Trace

_MOST_NAMES_REMEMBERED = 50_000
_UNKNOWN = 0, 0


class Replay:
    """Serves a row of worlds in turn."""

    def __init__(self, offer: Offer, parts_by_name: dict[Name, list[Any]]) -> None:
        self.offer = offer
        self.addresses = offer.trace.addresses
        self._parts_by_name = parts_by_name  # of names without real numbers
        # End to end: a row, a world and two fields. A frame is the last two.
        self._written: list[float] = []
        self._frames: list[float] = []
        worlds, rows = offer.kept.T.nonzero()
        self._rows, self._cells = rows.tolist(), offer.trace.cells[:, rows, worlds].T.tolist()
        self._starts = worlds.searchsorted(range(offer.trace.size + 1)).tolist()
        self.enter(0)

    def enter(self, world: int) -> None:
        start, end = self._starts[world : world + 2]
        self.world = world
        # By row: the fields of each cell that this world keeps
        self.kept: dict[int, list[float]] = dict(
            zip(self._rows[start:end], self._cells[start:end], strict=True)
        )
        self._alike: dict[Address, int] = {}

    @property
    def carries(self) -> bool:
        return self.offer.carries is not None and bool(self.offer.carries[self.world])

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

    def plain_choice(
        self, name: Name, shares: Sequence[float], uniform: Callable[[], float]
    ) -> int | None:
        """A short cut for an unsteered choice of a known name, unless its law has changed."""
        row, outcomes = self.addresses.choices_by_name.get(name, _UNKNOWN)
        if outcomes != len(shares):
            return None
        if old := self.kept.get(row):
            position, log_law = int(old[0]), old[1]
            if abs(exp(log_law) - shares[position]) > 1e-5 * shares[position]:
                return None
        else:
            position = 0 if (point := uniform()) < shares[0] else pick(shares, point)
            log_law = log(shares[position])
        self._written += (row, self.world, position, log_law)
        return position

    def note_choice(self, name: Name, row: int, outcomes: int) -> None:
        if name in self._parts_by_name:  # it holds no real number, and so has one address
            self.addresses.choices_by_name[name] = row, outcomes

    def read(self, row: int) -> list[float]:
        """The fields of a cell."""
        return self.offer.trace.cells[:, row, self.world].tolist()  # type: ignore[no-any-return]

    def shift(self, row: int) -> float:
        return 0.0 if self.offer.shifts is None else self.offer.shifts.item(row, self.world)

    def write(self, row: int, value: float, log_law: float, frame: Frame | None = None) -> None:
        self._written += (row, self.world, value, log_law)
        if frame:
            self._frames += (row, self.world, *frame)

    def trace(self) -> Trace:
        import numpy as np

        trace = self.offer.trace.empty(self.addresses, self.offer.trace.size)
        for fields, written in ((trace.cells[:2], self._written), (trace.cells[2:], self._frames)):
            if written:
                table = np.fromiter(written, float, len(written)).reshape(-1, 4).T
                rows, worlds = table[:2].astype(np.intp)
                fields[:, rows, worlds] = table[2:]
        return trace

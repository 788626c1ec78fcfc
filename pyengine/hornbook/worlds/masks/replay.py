"""Reading a batch's old trace and writing its new one, address by address."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...terms.term import Term
from ..arrays import picked
from ..sets import Unbatchable
from ..steering.addresses import Address, Frame, Kind, without_reals
from ..steering.traces import LOCATION, LOG_LAW, SCALE, VALUE, Offer, Trace
from .column import Column
from .rows import joint_codes
from .space import Array, Members

_MOST_CELLS = 12_000_000


class Place:
    """One variable in some worlds: its row, or a row for each world."""

    def __init__(self, offer: Offer, rows: Any, worlds: Any, width: int) -> None:
        self.offer = offer
        self.rows, self.worlds, self.width = rows, worlds, width
        self._old = rows * (rows < len(offer.kept))  # row 0 for an address that is new
        self.kept = self._at(offer.kept, 0)
        self.keeps = bool(self.kept.any())
        self.written: tuple[list[Array], Array, Frame | None] = ([], np.empty(0), None)

    def _at(self, table: Array, item: int) -> Any:
        if type(self._old) is int and type(self.worlds) is not slice:
            return picked(table[self._old + item], self.worlds)
        return table[self._old + item, self.worlds]

    @property
    def stands_still(self) -> bool:
        return self.offer.shifts is None and self.offer.carries is None

    def read(self, field: int, item: int = 0) -> Any:
        return self._at(self.offer.trace.cells[field], item)

    def shifts(self, item: int = 0) -> Any:
        shifts = self.offer.shifts
        return 0.0 if shifts is None else self._at(shifts, item)

    def carries(self) -> Any:
        return False if self.offer.carries is None else self.offer.carries[self.worlds]

    def write(self, items: list[Array], log_law: Array, frame: Frame | None) -> None:
        self.written = items, log_law, frame

    def put(self, table: Array, values: Any, item: int = 0) -> None:
        if type(self.rows) is int:  # one index and one type take NumPy's fast path
            table[self.rows + item][self.worlds] = np.asarray(values, table.dtype)
        else:
            table[self.rows + item, self.worlds] = values


class Replay:
    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        self.addresses = offer.trace.addresses
        self.size = offer.trace.size
        self._places: list[Place] = []
        self._alike: dict[Address, Array] = {}  # how many each world has had so far

    def place(
        self, head: Address, key: Term, members: Members, kind: Kind, width: int = 1
    ) -> Place:
        parts, has_reals = without_reals(key)
        worlds = members.rows
        groups = _by_value((*head, *parts), members)
        if has_reals:
            groups = [part for group in groups for part in self._by_occurrence(*group, worlds)]
        rows: Any = np.empty(len(worlds), np.intp)
        for address, chosen in groups:
            if chosen is None:
                rows = self.addresses.row(address, kind, width)
            else:
                rows[chosen] = self.addresses.row(address, kind, width)
        if len(self.addresses.kinds) * self.size > _MOST_CELLS:
            raise Unbatchable("its worlds have too many variables to be traced together")
        is_whole = type(rows) is int and len(worlds) == self.size
        place = Place(self.offer, rows, slice(None) if is_whole else worlds, width)
        self._places.append(place)
        return place

    def _by_occurrence(self, address: Address, chosen: Any, worlds: Array) -> list[_Group]:
        if address not in self._alike:
            self._alike[address] = np.zeros(self.size, np.intp)
        counts = self._alike[address]
        before = counts[worlds if chosen is None else worlds[chosen]]
        counts[worlds if chosen is None else worlds[chosen]] += 1
        if (first := int(before.min())) == before.max():
            return [((*address, first), chosen)]
        among = np.arange(len(worlds)) if chosen is None else chosen
        return [((*address, n), among[before == n]) for n in np.unique(before).tolist()]

    def trace(self) -> Trace:
        trace = Trace.empty(self.addresses, self.size)
        cells = trace.cells
        for place in self._places:
            items, log_law, frame = place.written
            for item, values in enumerate(items):
                place.put(cells[VALUE], values, item)
            if items:
                place.put(cells[LOG_LAW], log_law)
            if frame:
                place.put(cells[LOCATION], frame.location)
                place.put(cells[SCALE], frame.scale)
        return trace


_Group = tuple[Address, Any]  # with the positions of its worlds among the members; None for all


def _by_value(address: tuple[Any, ...], members: Members) -> list[_Group]:
    """An address of constants for each value that its columns take."""
    columns = {i: part for i, part in enumerate(address) if type(part) is Column}
    if not columns:
        return [(address, None)]
    count, codes = joint_codes([column.at(members) for column in columns.values()], members)
    order = codes.astype(np.min_scalar_type(count)).argsort(kind="stable")  # short ones, by radix
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    values = {i: column.decode(column.at(members)[order[starts]]) for i, column in columns.items()}
    return [
        (tuple([values[i][n] if i in values else part for i, part in enumerate(address)]), chosen)
        for n, chosen in enumerate(np.split(order, starts[1:]))
    ]

"""An integer, a float or an atom that differs from world to world, standing inside a term."""

from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from ...terms.term import Term
from ..arrays import picked
from ..sets import Outcomes, Varying, Worlds
from .space import Array, Members, Space

_FEW_VALUES = 12


class Column(Varying):
    """Values of one kind for a set of worlds; it is read only in that set or a part of it.

    A column made of a few constants starts as a set for each, and makes its array when first
    asked. So a model that only tests its discrete values never leaves bit logic.
    """

    __slots__ = ("_array", "_bound", "_cases", "_listed", "_members", "_read", "_read_at", "space")

    def __init__(
        self, space: Space, kind: type, members: Members | None, array: Any, bound: int = -1
    ) -> None:
        self.kind = kind
        self.space = space
        self._bound = bound
        if members is not None:
            space.allocated += array.nbytes
        self._members = self._read_at = members
        self._array = self._read = array
        self._cases: dict[Term, Worlds] = {}
        self._listed = False  # whether every value is in `_cases`

    @classmethod
    def of_cases(cls, space: Space, kind: type, cases: dict[Term, Worlds]) -> "Column":
        column = cls(space, kind, None, None)
        column._cases = cases
        column._listed = True
        return column

    @property
    def is_listed(self) -> bool:
        """Whether it has a few values, and a set for each."""
        return self._listed and len(self._cases) <= _FEW_VALUES

    def at(self, members: Members) -> Array:
        """The values in these worlds, with atoms as their codes. The array is not to be changed."""
        if members is not self._read_at:
            own = self._members or self._make_array()
            if members is own or len(members.rows) == len(own.rows):
                self._read = self._array
            else:
                self._read = picked(self._array, self.space.positions(members, own))
            self._read_at = members
        return self._read  # type: ignore[no-any-return]

    def _make_array(self) -> Members:
        self._members, self._array = _scatter(self.space, self.kind, list(self._cases.items()))
        return self._members

    def bound(self) -> int:
        """For integers that have been read: none is larger in size."""
        if self._bound < 0:
            self._bound = int(abs(self._array).max())
        return self._bound

    def where(self, value: Term) -> Worlds:
        """The worlds in which it is this constant, which is of its kind."""
        worlds = self._cases.get(value)
        if worlds is None:
            if self._listed or self._members is None:
                return 0
            if self.kind is int and not -(1 << 63) <= value < 1 << 63:
                return 0
            code = self.space.atoms.code(value) if self.kind is str else value
            worlds = self._cases[value] = self.space.subset(self._members, self._array == code)
        return worlds

    def same(self, other: Term, worlds: Worlds) -> Worlds:
        if type(other) is self.kind:
            return worlds & self.where(other)
        if type(other) is not Column or other.kind is not self.kind:
            return 0
        if other is self:
            return worlds
        if self._listed and other._listed:
            equal = 0
            for value, part in self._cases.items():
                equal |= part & other._cases.get(value, 0)
            return worlds & equal
        members = self.space.members(worlds)
        return self.space.subset(members, self.at(members) == other.at(members))

    def split(self, worlds: Worlds) -> Outcomes:
        if self._listed:
            return [(value, part) for value, of in self._cases.items() if (part := of & worlds)]
        members = self.space.members(worlds)
        array = self.at(members)
        codes, counts = np.unique(array, return_counts=True)
        values = self.decode(codes)
        if len(values) == 1:
            return [(values[0], worlds)]
        if len(values) <= _FEW_VALUES:
            return [(value, self.where(value) & worlds) for value in values]
        groups = np.split(members.rows[array.argsort(kind="stable")], counts.cumsum()[:-1])
        return [(v, self.space.of_rows(rows)) for v, rows in zip(values, groups, strict=True)]

    def decode(self, array: Array) -> list[Term]:
        """Some of its values as terms."""
        values: list[Term] = array.tolist()
        if self.kind is str:
            names = self.space.atoms.names
            return [names[code] for code in values]
        return values


def gather(space: Space, values: Outcomes) -> Term:
    """One term for constants and columns of one kind, each in its own set."""
    first = values[0][0]
    if all(value is first for value, _ in values):
        return first
    kind = first.kind if type(first) is Column else type(first)
    cases: dict[Term, Worlds] = {}
    for value, worlds in values:
        if type(value) is not Column:
            cases[value] = cases.get(value, 0) | worlds
        elif value._listed:
            for constant, part in value.split(worlds):
                cases[constant] = cases.get(constant, 0) | part
        else:
            return Column(space, kind, *_scatter(space, kind, values))
    return next(iter(cases)) if len(cases) == 1 else Column.of_cases(space, kind, cases)


def _scatter(space: Space, kind: type, values: Outcomes) -> tuple[Members, Array]:
    union = space.members(reduce(or_, [worlds for _, worlds in values]))
    among = union if 8 * len(union.rows) < space.size else space.whole
    array = None
    for value, worlds in values:
        members = space.members(worlds)
        if type(value) is Column:
            value = value.at(members)
        elif kind is str:
            value = space.atoms.code(value)
        if array is None:
            shape = (len(among.rows), *np.shape(value)[1:])
            array = np.empty(shape, np.float64 if kind is float else np.int64)
        array[space.positions(members, among)] = value
    assert array is not None
    return union, array if union is among else picked(array, union.rows)

"""Telling which variable of a changed world stands for which of the old one.

A variable's name holds the values of its parents, so it changes when a real parent moves. Its
*address* leaves the real numbers out, and counts the variables that then look alike. That lets a
child keep its value.
"""

from collections.abc import Hashable, Sequence
from enum import IntEnum
from math import inf
from typing import Any, NamedTuple, TypeAlias

from ...model.distributions import Distribution, Support
from ...model.distributions.functions import Functions, Numbers
from ...terms.term import Term
from ...terms.walk import variant_key
from ..sets import Varying
from .flattening import Law

Address: TypeAlias = tuple[Hashable, ...]

FORCED = inf  # in place of the value of a variable that took what its call asked for


class Kind(IntEnum):
    """How a variable can be moved."""

    OBSERVED = 0  # hardly at all
    LABEL = 1  # by being drawn again
    COUNT = 2  # also by a whole step
    REAL = 3  # by any step
    POSITIVE = 4  # by any factor


def kind_of(distribution: Distribution, parameters: list[Any]) -> Kind:
    if not distribution.continuous:
        return Kind.COUNT if distribution.support is Support.INTEGER else Kind.LABEL
    if distribution.simplex:
        return Kind.POSITIVE
    low, high = distribution.bounds(*parameters)
    is_open_above = type(high) is float and high == inf
    return Kind.POSITIVE if is_open_above and low == 0 else Kind.REAL


def without_reals(key: Term) -> tuple[list[Any], bool]:
    """The parts of a key with None for each real number, and whether there was one."""
    parts: list[Any] = list(variant_key(key))
    has_reals = False
    for position, part in enumerate(parts):
        if (type(part) is tuple and len(part) == 1) or (
            isinstance(part, Varying) and part.kind is float
        ):
            parts[position], has_reals = None, True
    return parts, has_reals


class Addresses:
    """A row of a trace for each address, or one for each item of a vector. Row 0 stays empty."""

    def __init__(self) -> None:
        self.kinds = bytearray([Kind.OBSERVED])
        self.leaders = [0]  # the first row of each row's variable
        self.rules: list[Any] = [0]
        self.has_reals = False
        self.has_only_labels = True
        self.terms: list[Term] = []  # values that are not numbers; a trace holds their positions
        # For single worlds to find quickly: a row, and the number of its outcomes
        self.choices_by_name: dict[Hashable, tuple[int, int]] = {}
        self._rows: dict[Address, int] = {}
        self._free: list[int] = []
        self._after_release = 0

    def row(self, address: Address, kind: Kind, width: int = 1) -> int:
        row = self._rows.get(address)
        if row is None:
            if self._free and width == 1:
                row = self._free.pop()
                self.kinds[row], self.rules[row] = kind, address[0]
            else:
                row = len(self.kinds)
                self.kinds.extend([kind] * width)
                self.leaders += [row] * width
                self.rules += [address[0]] * width
            self._rows[address] = row
            self.has_only_labels &= kind is Kind.LABEL
            self.has_reals |= kind >= Kind.REAL
        return row

    def items(self) -> list[tuple[Any, int]]:
        return list(self._rows.items())

    @property
    def has_doubled(self) -> bool:
        return len(self._rows) > 2 * self._after_release + 64

    def release_labels(self, in_use: Sequence[bool]) -> None:
        """Let the rows of choices that no world has be used again."""
        for address, row in list(self._rows.items()):
            is_unused = row >= len(in_use) or not in_use[row]
            is_alone = row + 1 == len(self.leaders) or self.leaders[row + 1] != row
            if is_unused and is_alone and self.kinds[row] <= Kind.LABEL:
                del self._rows[address]
                self._free.append(row)
        self._after_release = len(self._rows)
        free = set(self._free)
        self.choices_by_name = {
            name: known for name, known in self.choices_by_name.items() if known[0] not in free
        }


class Frame(NamedTuple):
    """Where a law puts its values, or their logarithms if they are positive."""

    location: Numbers = 0.0
    scale: Numbers = 1.0


def frame_of(f: Functions, law: Law, kind: Kind) -> Frame:
    distribution, parameters = law
    if distribution.frame:
        return Frame(*distribution.frame(f, *parameters))
    location = 0.0 if distribution.location is None else parameters[distribution.location]
    if distribution.variance is not None:
        return Frame(location, f.sqrt(parameters[distribution.variance]))
    scale = 1.0 if distribution.scale is None else parameters[distribution.scale]
    return Frame(f.log(scale)) if kind is Kind.POSITIVE else Frame(location, scale)


def moved(
    f: Functions, kind: Kind, x: Numbers, shift: Numbers, carried: Numbers, old: Frame, new: Frame
) -> tuple[Numbers, Numbers]:
    """A kept number after a step, and the logarithm of the step's Jacobian.

    Where it is `carried` it keeps its place in its law, and so follows its parents.
    """
    stretch = carried * (new.scale / old.scale - 1)
    place = f.log(x) if kind is Kind.POSITIVE else x
    step = shift + carried * (new.location - old.location) + stretch * (place - old.location)
    if kind is Kind.POSITIVE:
        return x * f.exp(step), step + f.log1p(stretch)
    return x + step, f.log1p(stretch)


def moved_vector(
    f: Functions, kind: Kind, items: list[Numbers], shifts: list[Numbers]
) -> tuple[list[Numbers], Numbers]:
    """The same for a vector. Positive items are shares, and go on adding up to 1."""
    if kind is not Kind.POSITIVE:
        return [x + shift for x, shift in zip(items, shifts, strict=True)], 0.0
    grown = [x * f.exp(shift) for x, shift in zip(items, shifts, strict=True)]
    total = f.total(grown)
    return [x / total for x in grown], f.total(shifts) - len(items) * f.log(total)

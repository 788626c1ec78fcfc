"""Going between a set of worlds and the rows of arrays.

A set is a Python integer with a bit for each world: logic on it costs a tenth of what it does on
an array of booleans, and emptiness costs nothing. Values are held only for the worlds that made
them, so that work and memory shrink as a set thins out.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import packed, picked
from ..sets import Worlds

Array: TypeAlias = NDArray[Any]

_SETS_REMEMBERED = 48
_SMALL = 8192
_BITS = 2.0 ** np.arange(8)


class Members:
    """A set with its rows in increasing order."""

    __slots__ = ("positions", "rows", "worlds")

    def __init__(self, worlds: Worlds, rows: Array) -> None:
        self.worlds = worlds
        self.rows = rows
        self.positions: dict[Members, Array] = {}  # where its rows are among a larger set's


class Atoms:
    """Numbers for atoms, so that an array can hold them."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._codes: dict[str, int] = {}

    def code(self, name: str) -> int:
        code = self._codes.get(name)
        if code is None:
            code = self._codes[name] = len(self.names)
            self.names.append(name)
        return code


class Space:
    """The worlds of one batch, numbered from 0."""

    def __init__(self, size: int, atoms: Atoms | None = None) -> None:
        self.size = size
        self.atoms = atoms or Atoms()
        self.everything = (1 << size) - 1
        self.whole = Members(self.everything, np.arange(size))
        self.allocated = 0  # bytes in the columns made so far
        self._bytes = (size + 7) // 8
        # A set of fewer worlds is converted by its bytes, without a pass over every world.
        self._few = size // 64 if size > _SMALL else 0
        self._latest = self.whole
        self._known = {self.everything: self.whole}
        self._scratch = np.empty(size, np.intp)

    def mask(self, worlds: Worlds) -> Array:
        octets = np.frombuffer(worlds.to_bytes(self._bytes, "little"), np.uint8)
        return np.unpackbits(octets, count=self.size, bitorder="little").view(bool)

    def of_mask(self, mask: Array) -> Worlds:
        return int.from_bytes(packed(mask), "little")

    def of_masks(self, masks: Array) -> list[Worlds]:
        return self.of_bytes(np.packbits(masks, axis=1, bitorder="little").tobytes(), len(masks))

    def of_bytes(self, octets: bytes, count: int) -> list[Worlds]:
        """So many sets, laid end to end."""
        self.allocated += 2 * len(octets)  # as each is kept with its complement
        length = len(octets) // count
        starts = range(0, len(octets), length)
        return [int.from_bytes(octets[start : start + length], "little") for start in starts]

    def of_rows(self, rows: Array) -> Worlds:
        """The set of these distinct rows."""
        if len(rows) < self._few:
            octets = np.bincount(rows >> 3, _BITS[rows & 7]).astype(np.uint8)
            return int.from_bytes(octets.tobytes(), "little")
        mask = np.zeros(self.size, bool)
        mask[rows] = True
        return self.of_mask(mask)

    def _rows(self, worlds: Worlds) -> Array:
        if not self._few or worlds.bit_count() >= self._few:
            return self.mask(worlds).nonzero()[0]
        octets = np.frombuffer(worlds.to_bytes(self._bytes, "little"), np.uint8)
        places = (octets != 0).nonzero()[0]
        bits = np.unpackbits(picked(octets, places), bitorder="little").view(bool).nonzero()[0]
        return (picked(places, bits >> 3) << 3) + (bits & 7)  # type: ignore[no-any-return]

    def members(self, worlds: Worlds) -> Members:
        found = self._latest
        if found.worlds != worlds:
            known = self._known.get(worlds)
            found = known or self._remember(Members(worlds, self._rows(worlds)))
            self._latest = found
        return found

    def subset(self, members: Members, keep: Array) -> Worlds:
        """The members for which `keep` is true."""
        if members is self.whole:
            return self.of_mask(keep)
        count = np.count_nonzero(keep)
        if count == len(keep):
            return members.worlds
        if not count:
            return 0
        if count < self._few or 3 * count < len(keep):
            rows = picked(members.rows, keep.nonzero()[0])
            worlds = self.of_rows(rows)
            self._latest = self._known.get(worlds) or self._remember(Members(worlds, rows))
            return worlds
        mask = np.zeros(self.size, bool)
        mask[members.rows] = keep
        return self.of_mask(mask)

    def positions(self, part: Members, among: Members) -> Array:
        """Where the rows of a set stand among those of a set that contains it."""
        if among is self.whole:
            return part.rows
        found = part.positions.get(among)
        if found is None:
            if 8 * len(part.rows) < len(among.rows):
                found = among.rows.searchsorted(part.rows)
            else:
                self._scratch[among.rows] = self.whole.rows[: len(among.rows)]
                found = picked(self._scratch, part.rows)
            part.positions[among] = found
        return found

    def _remember(self, members: Members) -> Members:
        if len(self._known) > _SETS_REMEMBERED:
            for old in self._known.values():
                old.positions.clear()
            self._known = {self.everything: self.whole}
        self._known[members.worlds] = members
        return members


class Tally:
    """A count for each world, kept as one set for each binary digit."""

    def __init__(self, space: Space, sets: Iterable[Worlds] = ()) -> None:
        self.space = space
        self.digits: list[Worlds] = []
        for worlds in sets:
            self.add(worlds)

    def add(self, carry: Worlds) -> None:
        """Count one more in these worlds."""
        for place, digit in enumerate(self.digits):
            self.digits[place], carry = digit ^ carry, digit & carry
            if not carry:
                break
        if carry:
            self.digits.append(carry)

    def array(self) -> Array:
        counts = np.zeros(self.space.size, np.int64)
        for digit in reversed(self.digits):
            counts += counts + self.space.mask(digit)
        return counts

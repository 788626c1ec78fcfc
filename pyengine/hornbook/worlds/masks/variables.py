"""Remembering the values of random variables, so that a name means one value in each world."""

from typing import NamedTuple

import numpy as np

from ...terms.term import Term
from ..arrays import picked
from ..sets import Worlds
from .column import Column
from .space import Array, Members, Space
from .trend import Trend

Entry = tuple[list[Term], Column, Worlds]
Found = list[tuple[Column, Worlds]]

_MOST_CHAINS = 1 << 21  # in one hash table, over all worlds
_MIXER = 0x9E3779B97F4A7C15


class Layer(NamedTuple):
    """Variables laid out flat, no two of them in the same world."""

    rows: Array
    keys: Array  # a row of 64-bit integers for each part of the name that differs among worlds
    values: Array

    def part(self, positions: Array) -> "Layer":
        return Layer(self.rows[positions], self.keys[:, positions], self.values[positions])


def joined(layers: list[Layer]) -> Layer:
    if len(layers) == 1:
        return layers[0]
    rows, keys, values = zip(*layers, strict=True)
    return Layer(np.concatenate(rows), np.concatenate(keys, axis=1), np.concatenate(values))


def key_array(space: Space, parts: list[Term], members: Members) -> Array:
    """Parts of a name as integers that are equal just where the parts are."""
    keys = np.empty((len(parts), len(members.rows)), np.int64)
    for position, part in enumerate(parts):
        kind = type(part)
        if kind is Column:
            kind, part = part.kind, part.at(members)
        elif kind is str:
            part = space.atoms.code(part)
        if kind is float:
            np.add(part, 0.0, out=keys[position].view(np.float64))  # adding 0.0 clears -0.0
        else:
            keys[position] = part
    return keys


def column_of(space: Space, members: Members, values: Array) -> Column:
    return Column(space, float if values.dtype.kind == "f" else int, members, values)


class Variable:
    """A random variable whose name is the same in every world."""

    __slots__ = ("draws", "pieces", "space", "spare", "worlds")

    def __init__(self, space: Space) -> None:
        self.space = space
        self.worlds: Worlds = 0  # those that have asked for it
        self.pieces: Found = []
        self.draws = 0
        self.spare: Column | None = None  # drawn ahead, for worlds that may ask later

    def find(self, parts: list[Term], worlds: Worlds) -> tuple[Found, Worlds]:
        """The values that some of these worlds have, and the worlds that have none."""
        known = worlds & self.worlds
        if not known:
            return [], worlds
        return [
            (column, part) for column, of in self.pieces if (part := of & known)
        ], worlds ^ known

    def add(self, parts: list[Term], column: Column, worlds: Worlds) -> None:
        self.worlds |= worlds
        if self.pieces and self.pieces[-1][0] is column:
            worlds |= self.pieces.pop()[1]
        self.pieces.append((column, worlds))

    def as_added(self) -> list[Entry] | None:
        return [([], column, worlds) for column, worlds in self.pieces]

    def layers(self) -> list[Layer]:
        layers = []
        for column, worlds in self.pieces:
            members = self.space.members(worlds)
            layers.append(
                Layer(members.rows, key_array(self.space, [], members), column.at(members))
            )
        return [joined(layers)] if layers else []

    def add_layer(self, layer: Layer) -> None:
        space = self.space
        members = space.members(space.of_rows(layer.rows))
        spread = np.empty((space.size, *layer.values.shape[1:]), layer.values.dtype)
        spread[layer.rows] = layer.values
        self.add([], column_of(space, members, picked(spread, members.rows)), members.worlds)


class Variables:
    """Random variables whose names differ only in parts that vary among worlds.

    Each world has its own hash chains, so one step never puts two entries in one chain. A name is
    compared in full: the hash only finds it. Nothing is indexed while the names follow a `Trend`.
    """

    __slots__ = ("_latest", "_table", "_trend", "_unindexed", "space", "worlds")

    def __init__(self, space: Space) -> None:
        self.space = space
        self.worlds: Worlds = 0
        self._unindexed: list[Entry] = []
        self._latest: tuple[list[Term], Found] = ([], [])
        self._table: _Table | None = None
        self._trend: Trend | None = None  # while no name has been looked up

    def find(self, parts: list[Term], worlds: Worlds) -> tuple[Found, Worlds]:
        found: Found = []
        latest_parts, latest = self._latest
        if latest and _identical(parts, latest_parts):
            for column, of in latest:
                if part := of & worlds:
                    found.append((column, part))
                    worlds ^= part
        else:
            latest = []
            self._latest = (parts, latest)
        if worlds and not self._is_new(parts, worlds) and worlds & self.worlds:
            space = self.space
            members = space.members(worlds)
            if known := self._indexed().find(members.rows, key_array(space, parts, members)):
                hits, values = known
                part = space.subset(members, hits)
                found.append((column_of(space, space.members(part), values), part))
                latest.append(found[-1])
                worlds ^= part
        return found, worlds

    def _is_new(self, parts: list[Term], worlds: Worlds) -> bool:
        if not self.worlds and self._table is None:
            self._trend = Trend(self.space, len(parts))
        if self._trend and not self._trend.continues(parts, worlds):
            self._trend = None
        return self._trend is not None

    def add(self, parts: list[Term], column: Column, worlds: Worlds) -> None:
        """Add what the last `find` did not find."""
        self.worlds |= worlds
        self._latest[1].append((column, worlds))
        self._unindexed.append((parts, column, worlds))

    def as_added(self) -> list[Entry] | None:
        """Its variables in the order in which they came, unless some have been indexed."""
        return None if self._table else self._unindexed

    def _waiting(self) -> list[Layer]:
        layers = []
        for parts, column, worlds in self._unindexed:
            members = self.space.members(worlds)
            keys = key_array(self.space, parts, members)
            layers.append(Layer(members.rows, keys, column.at(members)))
        return layers

    def _indexed(self) -> "_Table":
        waiting = self._waiting()
        self._unindexed.clear()
        for layer in waiting:
            self._index(layer)
        assert self._table is not None
        return self._table

    def _index(self, layer: Layer) -> None:
        if self._table is None:
            self._table = _Table(self.space.size, layer)
        self._table.add(layer)
        self.space.allocated += layer.keys.nbytes + layer.values.nbytes

    def layers(self) -> list[Layer]:
        return (self._table.layers() if self._table else []) + self._waiting()

    def add_layer(self, layer: Layer) -> None:
        self.worlds |= self.space.of_rows(layer.rows)
        self._trend = None
        self._index(layer)


def _identical(these: list[Term], those: list[Term]) -> bool:
    return these == those  # columns are equal only to themselves, and constants agree in kind


class _Table:
    """Entries in flat arrays, chained by world and hash. Entry 0 ends a chain."""

    def __init__(self, worlds: int, like: Layer) -> None:
        width = len(like.keys)
        self._worlds = worlds
        self._mixers = np.array([[pow(_MIXER, i + 1, 1 << 64)] for i in range(width)], np.uint64)
        self._bits = 2
        self._first = np.zeros(worlds << self._bits, np.int32)
        self._spans: list[tuple[Array, int, int]] = []  # each layer's rows and entries
        self._used = 1
        self._keys = np.zeros((width, 1), np.int64)
        self._values = np.zeros((1, *like.values.shape[1:]), like.values.dtype)
        self._hashes = np.zeros(1, np.uint32)
        self._next = np.zeros(1, np.int32)

    def _hash(self, keys: Array) -> Array:
        mixed = np.add.reduce(keys.view(np.uint64) * self._mixers, axis=0)
        return (mixed >> np.uint64(32)).astype(np.uint32)  # type: ignore[no-any-return]

    def _chains(self, rows: Array, hashes: Array) -> Array:
        return (hashes >> (32 - self._bits)).astype(np.intp) * self._worlds + rows

    def find(self, rows: Array, keys: Array) -> tuple[Array, Array] | None:
        """Which of these names are known, and their values; None if there are none."""
        hashes = self._hash(keys)
        entries = picked(self._first, self._chains(rows, hashes))
        asking = entries.nonzero()[0]
        entries = picked(entries, asking)
        found = None
        while len(asking):
            alike = (picked(self._hashes, entries) == picked(hashes, asking)).nonzero()[0]
            following = picked(self._next, entries)
            if len(alike):
                equal = self._keys[:, entries[alike]] == keys[:, asking[alike]]
                alike = alike[equal.all(axis=0)]
                if found is None:
                    found = np.zeros(len(rows), np.int32)
                found[asking[alike]] = entries[alike]
                following[alike] = 0
            more = following.nonzero()[0]
            asking, entries = picked(asking, more), picked(following, more)
        if found is None or not found.any():
            return None
        hits = found != 0
        return hits, self._values[found[hits]]

    def add(self, layer: Layer) -> None:
        start, end = self._used, self._used + len(layer.rows)
        if end > len(self._next):
            self._make_room(end + max(end, len(layer.rows) * 3))
        self._used = end
        self._keys[:, start:end] = layer.keys
        self._values[start:end] = layer.values
        self._hashes[start:end] = self._hash(layer.keys)
        self._spans.append((layer.rows, start, end))
        if len(self._spans) > 1 << self._bits and 4 * len(self._first) <= _MOST_CHAINS:
            self._bits += 2
            self._first = np.zeros(self._worlds << self._bits, np.int32)
            for span in self._spans:
                self._link(*span)
        else:
            self._link(layer.rows, start, end)

    def _link(self, rows: Array, start: int, end: int) -> None:
        chains = self._chains(rows, self._hashes[start:end])
        self._next[start:end] = picked(self._first, chains)
        self._first[chains] = np.arange(start, end, dtype=np.int32)

    def _make_room(self, size: int) -> None:
        def grown(old: Array) -> Array:
            new = np.empty((size, *old.shape[1:]), old.dtype)
            new[: self._used] = old[: self._used]
            return new

        keys = np.empty((len(self._keys), size), np.int64)
        keys[:, : self._used] = self._keys[:, : self._used]
        self._keys = keys
        self._values, self._hashes = grown(self._values), grown(self._hashes)
        self._next = grown(self._next)

    def layers(self) -> list[Layer]:
        return [
            Layer(rows, self._keys[:, start:end], self._values[start:end])
            for rows, start, end in self._spans
        ]

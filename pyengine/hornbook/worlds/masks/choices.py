"""Everything that the worlds of a batch have drawn, by name.

Names of one shape form a family. Where a part of the name has ever varied among worlds, it is kept
in arrays for the whole family, so that a constant there meets a column with the same value.
"""

from collections.abc import Callable, Hashable
from itertools import zip_longest
from typing import TypeAlias

import numpy as np

from ...terms.term import Term
from ..sets import LARGEST_VARYING, Worlds
from .column import Column
from .space import Array, Members, Space
from .variables import Found, Layer, Variable, Variables, joined, key_array

Name: TypeAlias = tuple[Hashable, ...]  # as `model.rules.variable_key` gives it
Store: TypeAlias = Variable | Variables


class _Family:
    __slots__ = ("space", "stores", "varying")

    def __init__(self, space: Space, varying: list[int]) -> None:
        self.space = space
        self.varying = varying  # positions among the atomic parts of a name
        self.stores: dict[tuple[Term, ...], Store] = {}  # by the other parts

    def store(self, parts: list[Term]) -> Store:
        """The store for a name, whose varying parts are set to None."""
        constants = tuple(parts)
        store = self.stores.get(constants)
        if store is None:
            kind = Variables if self.varying else Variable
            store = self.stores[constants] = kind(self.space)
        return store

    def widen(self, varying: list[int]) -> None:
        """Let more parts vary, and file everything again."""
        added = [position for position in varying if position not in self.varying]
        if not added:
            return
        order = np.argsort(self.varying + added)
        stores, self.stores = self.stores, {}
        self.varying = sorted(self.varying + added)
        for constants, old in stores.items():
            new = self.store([None if i in added else part for i, part in enumerate(constants)])
            for rows, keys, values in old.layers():
                more = key_array(self.space, [constants[i] for i in added], Members(0, rows))
                new.add_layer(Layer(rows, np.concatenate([keys, more])[order], values))


class Choices:
    def __init__(self, space: Space) -> None:
        self.space = space
        self._families: dict[Name, _Family] = {}
        self._constant_names: dict[Name, Store] = {}

    def locate(self, name: Name) -> tuple[Store, list[Term]]:
        """Where a variable is kept, and the parts of its name that tell it apart there."""
        store = self._constant_names.get(name)
        if store is not None:
            return store, []
        shape, parts, varying = _take_apart(name)
        family = self._families.get(shape)
        if family is None:
            family = self._families[shape] = _Family(self.space, varying)
        elif varying != family.varying:
            if not family.varying:
                self._constant_names.clear()
            family.widen(varying)
        differing = [parts[position] for position in family.varying]
        for position in family.varying:
            parts[position] = None
        store = family.store(parts)
        if not differing:
            self._constant_names[name] = store
        return store, differing

    def find(self, name: Name, worlds: Worlds) -> tuple[Found, Worlds]:
        """The values that some of these worlds have, and the worlds that have none."""
        if not self._families:
            return [], worlds
        store, parts = self.locate(name)
        return store.find(parts, worlds)

    def counts(self) -> Array:
        """How many variables each world has."""
        stores = [store for family in self._families.values() for store in family.stores.values()]
        counts = self.space.tally([store.worlds for store in stores if type(store) is Variable])
        for store in stores:
            for layer in store.layers() if type(store) is Variables else ():
                counts[layer.rows] += 1
        return counts

    def _rebuilt(self, space: Space, change: Callable[[Layer], Layer]) -> "Choices":
        rebuilt = Choices(space)
        for shape, family in self._families.items():
            new = rebuilt._families[shape] = _Family(space, family.varying)
            for constants, store in family.stores.items():
                for layer in store.layers():
                    if len((layer := change(layer)).rows):
                        new.store(list(constants)).add_layer(layer)
        return rebuilt

    def select(self, space: Space, sources: Array) -> "Choices":
        """The choices of a new batch, whose world `i` is a copy of world `sources[i]`."""

        def copied(layer: Layer) -> Layer:
            positions = np.full(self.space.size, -1)
            positions[layer.rows] = np.arange(len(layer.rows))
            positions = positions.take(sources)
            rows = (positions >= 0).nonzero()[0]
            return layer.part(positions[rows])._replace(rows=rows)

        return self._rebuilt(space, copied)

    def forget(self, ranks: Array, restart: Array) -> "Choices":
        """A copy in which each world lacks its `ranks[:, world]`-th variables, or all of them."""
        seen = np.zeros(self.space.size, np.int64)

        def kept(layer: Layer) -> Layer:
            rows = layer.rows
            dropped = (ranks[:, rows] == seen[rows]).any(axis=0) | restart[rows]
            seen[rows] += 1
            return layer.part((~dropped).nonzero()[0])

        return self._rebuilt(self.space, kept)

    def mix(self, other: "Choices", taken: Array) -> "Choices":
        """The other's choices in the worlds `taken`, and these in the rest."""
        mixed = Choices(self.space)
        empty = _Family(self.space, [])
        left = ~taken
        for shape in self._families | other._families:
            ours, theirs = self._families.get(shape, empty), other._families.get(shape, empty)
            varying = sorted({*ours.varying, *theirs.varying})
            new = mixed._families[shape] = _Family(self.space, varying)
            for family in (ours, theirs):
                if family is not empty:
                    family.widen(varying)
            for constants in ours.stores | theirs.stores:
                kept = _within(ours.stores.get(constants), left)
                for pair in zip_longest(kept, _within(theirs.stores.get(constants), taken)):
                    layer = joined([layer for layer in pair if layer is not None])
                    new.store(list(constants)).add_layer(layer)
        self._constant_names.clear()
        other._constant_names.clear()
        return mixed

    def export(
        self, worlds: Worlds, as_terms: Callable[[Hashable, list[Term]], list[Term]]
    ) -> dict[int, dict[Name, Term]]:
        """What each of these worlds has drawn. `as_terms` gets a rule and some of its values."""
        wanted = self.space.mask(worlds)
        drawn: dict[int, dict[Name, Term]] = {row: {} for row in wanted.nonzero()[0].tolist()}
        for shape, family in self._families.items():
            for constants, store in family.stores.items():
                if store.worlds & worlds:
                    for layer in _within(store, wanted):
                        names = self._names(shape, constants, layer)
                        rows, values = (
                            layer.rows.tolist(),
                            as_terms(shape[0], layer.values.tolist()),
                        )
                        for row, name, value in zip(rows, names, values, strict=True):
                            drawn[row][name] = value
        return drawn

    def _names(self, shape: Name, constants: tuple[Term, ...], layer: Layer) -> list[Name]:
        count = len(layer.rows)
        parts, keys = iter(constants), iter(layer.keys)
        columns: list[list[Hashable]] = []
        for item in shape:
            if not isinstance(item, type):
                columns.append([item] * count)
            elif (part := next(parts)) is not None:
                columns.append([(part,) if item is float else part] * count)
            elif item is float:
                columns.append([(x,) for x in next(keys).copy().view(np.float64).tolist()])
            elif item is str:
                columns.append([self.space.atoms.names[code] for code in next(keys).tolist()])
            else:
                columns.append(next(keys).tolist())
        return list(zip(*columns, strict=True))


def _within(store: Store | None, wanted: Array) -> list[Layer]:
    layers = [] if store is None else store.layers()
    parts = [layer.part(wanted[layer.rows].nonzero()[0]) for layer in layers]
    return [part for part in parts if len(part.rows)]


def _take_apart(name: Name) -> tuple[Name, list[Term], list[int]]:
    """A name's shape, with a kind for each atomic part; those parts; and which of them vary."""
    shape: list[Hashable] = [name[0]]
    parts: list[Term] = []
    varying = []
    items: tuple[Term, ...] = name[1:]
    for item in items:
        kind = type(item)
        if kind is str or (kind is int and abs(item) <= LARGEST_VARYING):
            parts.append(item)
        elif kind is Column:
            varying.append(len(parts))
            parts.append(item)
            kind = item.kind
        elif kind is tuple and len(item) == 1:
            parts.append(item[0])
            kind = float
        else:
            kind = item
        shape.append(kind)
    return tuple(shape), parts, varying

"""Everything that the worlds of a batch have drawn, by name.

Names of one shape form a family. Where a part of the name has ever varied among worlds, it is kept
in arrays for the whole family, so that a constant there meets a column with the same value.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import TypeAlias

import numpy as np

from ...terms.term import Term
from ..naming import LONGEST, Name
from ..sets import LARGEST_VARYING, Worlds
from .coins import column_of_heads
from .column import Column
from .folds import Fold, length_unfolded, outline, unfolded
from .space import Array, Members, Space
from .variables import Found, Layer, Variable, Variables, key_array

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
            entries = old.as_added()
            for parts, column, worlds in entries or ():
                joint = [*parts, *[constants[i] for i in added]]
                name = [joint[position] for position in order.tolist()]
                new.find(name, worlds)
                new.add(name, column, worlds)
            for rows, keys, values in old.layers() if entries is None else ():
                more = key_array(self.space, [constants[i] for i in added], Members(0, rows))
                new.add_layer(Layer(rows, np.concatenate([keys, more])[order], values))


class Choices:
    def __init__(self, space: Space) -> None:
        self.space = space
        self._families: dict[Name, _Family] = {}
        self._constant_names: dict[Name, Store] = {}
        self._has_others = False  # whether it may hold a name that is not among those
        self._unfiled: dict[Name, list[Worlds]] = {}
        # Long names, by shape, for as long as no two of them have the same one.
        self._folded: dict[Hashable, tuple[Name, Variable]] | None = {}
        self._folded_lengths: set[int] = set()

    def lacks(self, name: Name) -> bool:
        """Whether it is sure that no world has a variable of this constant name."""
        if len(name) > LONGEST:
            return False
        return not (self._has_others or name in self._constant_names or name in self._unfiled)

    def keep_for_later(self, name: Name, heads: list[Worlds]) -> None:
        """A new choice, by the worlds of each head. It is filed only if one is looked for."""
        self._unfiled[name] = heads

    def _file(self) -> None:
        unfiled, self._unfiled = self._unfiled, {}
        for name, heads in unfiled.items():
            store, parts = self.locate(name)
            store.find(parts, self.space.everything)
            store.add(parts, column_of_heads(self.space, heads), self.space.everything)

    def _unfold(self) -> None:
        folded, self._folded = self._folded or {}, None
        for name, variable in folded.values():
            store, parts = self.locate(unfolded(name))
            for column, worlds in variable.pieces:
                store.find(parts, worlds)
                store.add(parts, column, worlds)

    def locate(self, name: Name) -> tuple[Store, list[Term]]:
        """Where a variable is kept, and the parts of its name that tell it apart there."""
        store = self._constant_names.get(name)
        if store is not None:
            return store, []
        if self._unfiled:
            self._file()
        if Fold in map(type, name):
            if self._folded is not None:
                first, variable = self._folded.setdefault(
                    (name[0], outline(name)), (name, Variable(self.space))
                )
                if first == name:
                    self._folded_lengths.add(length_unfolded(name))
                    return variable, []
            self._unfold()
            return self.locate(unfolded(name))
        if self._folded and len(name) in self._folded_lengths:
            self._unfold()
        shape, parts, varying = _take_apart(name)
        self._has_others |= bool(varying)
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
        if not self._families and not self._unfiled and not self._folded:
            return [], worlds
        store, parts = self.locate(name)
        return store.find(parts, worlds)

    def _stores(self) -> Iterator[tuple[Name, _Family, tuple[Term, ...], Store]]:
        self._file()
        if self._folded:
            self._unfold()
        for shape, family in self._families.items():
            for constants, store in family.stores.items():
                yield shape, family, constants, store

    def _store_like(self, shape: Name, family: _Family, constants: tuple[Term, ...]) -> Store:
        if shape not in self._families:
            self._families[shape] = _Family(self.space, family.varying)
        return self._families[shape].store(list(constants))

    def select(self, space: Space, sources: Array) -> "Choices":
        """The choices of a new batch, whose world `i` is a copy of world `sources[i]`."""
        selected = Choices(space)
        selected._has_others, selected._folded = True, None
        for shape, family, constants, store in self._stores():
            for layer in store.layers():
                positions = np.full(self.space.size, -1)
                positions[layer.rows] = np.arange(len(layer.rows))
                positions = positions.take(sources)
                if len(rows := (positions >= 0).nonzero()[0]):
                    copied = layer.part(positions[rows])._replace(rows=rows)
                    selected._store_like(shape, family, constants).add_layer(copied)
        return selected

    def export(
        self, worlds: Worlds, as_terms: Callable[[Hashable, list[Term]], list[Term]]
    ) -> dict[int, dict[Name, Term]]:
        """What each of these worlds has drawn. `as_terms` gets a rule and some of its values."""
        wanted = self.space.mask(worlds)
        drawn: dict[int, dict[Name, Term]] = {row: {} for row in wanted.nonzero()[0].tolist()}
        for shape, _, constants, store in self._stores():
            for layer in _within(store, wanted) if store.worlds & worlds else ():
                names = self._names(shape, constants, layer)
                values = as_terms(shape[0], layer.values.tolist())
                for row, name, value in zip(layer.rows.tolist(), names, values, strict=True):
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


def _within(store: Store, wanted: Array) -> list[Layer]:
    parts = [layer.part(wanted[layer.rows].nonzero()[0]) for layer in store.layers()]
    return [part for part in parts if len(part.rows)]


def _take_apart(name: Name) -> tuple[Name, list[Term], list[int]]:
    """A name's shape, with a kind for each atomic part; those parts; and which of them vary."""
    shape: list[Term] = [name[0]]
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

"""The bindings of a conjunction so far: a column for each variable, a row for each solution."""

from collections.abc import Collection, Sequence

import numpy as np

from ..terms.term import Term, Var, deref
from ..terms.walk import is_ground, resolve
from .codes import Codes, Column, Declined, Mask, Positions
from .relation import Relation


class TooManyRows(Declined):
    def __init__(self, rows: int) -> None:
        super().__init__()
        self.rows = rows


class Table:
    """Rows stay in the order in which Prolog would find them."""

    __slots__ = ("codes", "columns", "size")

    def __init__(self, codes: Codes, columns: dict[Var, Column], size: int) -> None:
        self.codes = codes
        self.columns = columns
        self.size = size

    def take(self, rows: Positions, wanted: Collection[Var] | None = None) -> "Table":
        """These rows, and only the `wanted` columns if that is given."""
        columns = {v: c[rows] for v, c in self.columns.items() if wanted is None or v in wanted}
        return Table(self.codes, columns, len(rows))

    def where(self, mask: Mask, wanted: Collection[Var] | None = None) -> "Table":
        return self if mask.all() else self.take(np.flatnonzero(mask), wanted)

    def adding(self, variable: Var, column: Column) -> "Table":
        return Table(self.codes, {**self.columns, variable: column}, self.size)

    def value(self, term: Term) -> Column | None:
        """A bound variable's column, or a ground term's; None for a variable still free."""
        term = deref(term)
        if type(term) is Var:
            return self.columns.get(term)
        if type(term) is tuple and not is_ground(term):
            raise Declined
        return np.full(self.size, self.codes.of(resolve(term)), np.int64)

    def bound(self, term: Term) -> Column:
        column = self.value(term)
        if column is None:
            raise Declined
        return column

    def unified(self, term: Term, column: Column) -> "Table":
        own = self.value(term)
        return self.adding(deref(term), column) if own is None else self.where(own == column)

    def matches(
        self, relation: Relation, arguments: Sequence[Term], most: int
    ) -> tuple[Positions, Positions, dict[Var, int]]:
        """Each row here beside each fact that matches it, and where the free variables stand."""
        keys: dict[int, Column] = {}
        free: dict[Var, int] = {}
        repeated = []
        for position, argument in enumerate(arguments):
            if (column := self.value(argument)) is not None:
                keys[position] = column
            elif (first := free.setdefault(deref(argument), position)) != position:
                repeated.append((first, position))
        if not self.size or not relation.size:
            which = facts = np.zeros(0, np.intp)
        elif keys:
            index = relation.index(tuple(keys))
            starts, sizes = index.find(list(keys.values()))
            _require_room(int(sizes.sum(dtype=np.int64)), most)
            which, facts = index.pairs(starts, sizes)
        else:
            _require_room(self.size * relation.size, most)
            which = np.repeat(np.arange(self.size), relation.size)
            facts = np.tile(np.arange(relation.size), self.size)
        for first, second in repeated:
            same = relation.column(first)[facts] == relation.column(second)[facts]
            which, facts = which[same], facts[same]
        return which, facts, free

    def join(
        self,
        relation: Relation,
        arguments: Sequence[Term],
        most: int,
        wanted: Collection[Var] | None = None,
    ) -> "Table":
        """The solutions after a call to a relation, unless they are more than `most`."""
        which, facts, free = self.matches(relation, arguments, most)
        joined = self.take(which, wanted)
        for variable, position in free.items():
            if wanted is None or variable in wanted:
                joined.columns[variable] = relation.column(position)[facts]
        return joined


def _require_room(rows: int, most: int) -> None:
    if rows > most:
        raise TooManyRows(rows)

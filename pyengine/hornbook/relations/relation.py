"""A predicate's facts as columns, made when a join first needs them and kept until they change."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

from ..prolog.clauses import Predicate
from ..terms.term import Term
from .codes import Codes, Column
from .keys import Index, first_of_each
from .state import gate_of

if TYPE_CHECKING:
    from ..prolog.machine import Machine

# Codes are never given back, so a machine starts afresh once it has met this many terms.
_MOST_CODES = 4_000_000


class Relation:
    """Rows in order, duplicates and all. Arguments count from 0."""

    def __init__(self, size: int, arity: int, read: Callable[[int], Column]) -> None:
        self.size = size
        self.arity = arity
        self._read = read
        self._columns: dict[int, Column] = {}
        self._indexes: dict[tuple[int, ...], Index] = {}

    @classmethod
    def of_columns(cls, columns: Sequence[Column], size: int) -> "Relation":
        return cls(size, len(columns), columns.__getitem__)

    @classmethod
    def of_atoms(cls, atoms: Sequence[Term], arity: int, codes: Codes) -> "Relation":
        return cls(len(atoms), arity, lambda i: codes.column(list(map(itemgetter(i + 1), atoms))))

    def column(self, position: int) -> Column:
        if position not in self._columns:
            self._columns[position] = self._read(position)
        return self._columns[position]

    def index(self, positions: tuple[int, ...]) -> Index:
        if positions not in self._indexes:
            self._indexes[positions] = Index([self.column(position) for position in positions])
        return self._indexes[positions]

    def distinct(self) -> "Relation":
        columns = [self.column(position) for position in range(self.arity)]
        rows = first_of_each(columns, self.size)
        if len(rows) == self.size:
            return self
        return Relation.of_columns([column[rows] for column in columns], len(rows))


class Store:
    """One machine's relations. Get it from `store_of`."""

    def __init__(self) -> None:
        self.codes = Codes()
        self.facts_read = 0
        self._relations: dict[tuple[str, int], tuple[Predicate, int, Relation]] = {}

    def facts(self, predicate: Predicate) -> Relation:
        """The clauses of a predicate that has only ground facts."""
        known = self._relations.get(predicate.key)
        if known is None or known[0] is not predicate or known[1] != predicate.version:
            heads = [clause.head for clause in predicate.clauses]
            self.facts_read += len(heads)
            relation = Relation.of_atoms(heads, predicate.arity, self.codes)
            known = self._relations[predicate.key] = predicate, predicate.version, relation
        return known[2]


def store_of(machine: "Machine") -> Store:
    gate = gate_of(machine)
    if gate.store is None or len(gate.store.codes) > _MOST_CODES:
        gate.store = Store()
    store: Store = gate.store
    return store

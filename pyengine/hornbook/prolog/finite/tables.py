"""Constraints that look a value up: tuples_in and element."""

from ...terms.term import Term, make_list
from . import domains
from .distinct import terms_of
from .domains import contains
from .store import DOMAIN, Failure, Propagator, Store, Unknown


class Relation:
    """Rows of one length. For each column, the rows that have each value are a bit mask."""

    def __init__(self, rows: list[list[int]], width: int) -> None:
        self.rows = [row for row in rows if len(row) == width]
        self.columns: list[dict[int, int]] = [{} for _ in range(width)]
        for index, row in enumerate(self.rows):
            for column, value in zip(self.columns, row, strict=True):
                column[value] = column.get(value, 0) | 1 << index


class Tuple(Propagator):
    """Its state is the rows that still fit, as in the compact table of Demeulenaere and others."""

    WAKES_ON = DOMAIN

    def __init__(self, items: list[Unknown], relation: Relation) -> None:
        self.unknowns = self.items = items
        self.relation = relation
        self.state = (1 << len(relation.rows)) - 1

    def run(self, store: Store) -> None:
        live = self.state
        options = []
        for x, column in zip(self.items, self.relation.columns, strict=True):
            few = domains.size(x.domain) < len(column)
            candidates = domains.values(x.domain) if few else column
            found = [v for v in candidates if column.get(v, 0) & live and contains(x.domain, v)]
            options.append((x, column, found))
            live &= sum([column[value] for value in found])
        if not live:
            raise Failure
        if live != self.state:
            store.set_state(self, live)
        for x, column, found in options:
            kept = [value for value in found if column[value] & live]
            if len(kept) != domains.size(x.domain) or len(found) > len(kept):
                store.within(x, domains.of_values(kept))

    def goal(self) -> Term:
        rows = [row for index, row in enumerate(self.relation.rows) if self.state >> index & 1]
        return ("tuples_in", make_list([terms_of(self.items)]), make_list(map(make_list, rows)))


class Element(Propagator):
    WAKES_ON = DOMAIN

    def __init__(self, index: Unknown, items: list[Unknown], value: Unknown) -> None:
        self.index, self.items, self.value = index, items, value
        self.unknowns = [index, value, *items]

    def run(self, store: Store) -> None:
        index, value = self.index, self.value
        shared = {
            position: common
            for position in domains.values(index.domain)
            if (common := domains.intersection(self.items[position - 1].domain, value.domain))
        }
        store.within(index, domains.of_values(shared))
        store.within(value, domains.union(shared.values()))
        if index.low == index.high:
            store.within(self.items[index.low - 1], value.domain)

    def goal(self) -> Term:
        if self.index.low == self.index.high:
            return ("#=", self.items[self.index.low - 1].term, self.value.term)
        return ("element", self.index.term, terms_of(self.items), self.value.term)

    def is_shown(self) -> bool:
        return any(x.low != x.high for x in (self.index, self.value))

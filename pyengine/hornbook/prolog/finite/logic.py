"""Propagators that tie a truth value, 0 or 1, to a constraint."""

from collections.abc import Callable
from functools import cache
from itertools import product

from ...terms.term import Term
from . import domains, linear
from .domains import Domain
from .store import DOMAIN, FIXED, Failure, Propagator, Store, Unknown

CONNECTIVES: dict[str, Callable[[int, int], int]] = {
    "#/\\": lambda p, q: p & q,
    "#\\/": lambda p, q: p | q,
    "#\\": lambda p, q: p ^ q,
    "#<==>": lambda p, q: int(p == q),
    "#==>": lambda p, q: int(p <= q),
    "#<==": lambda p, q: int(p >= q),
}


def _equivalence(constraint: Term, truth: Unknown) -> Term:
    return constraint if truth.low == 1 else ("#<==>", constraint, truth.term)


@cache
def _consequences(
    name: str, known: tuple[Domain, ...]
) -> tuple[list[tuple[int, int]], bool] | None:
    """The values that follow, by position, and whether the rest are then free. None: no values."""
    rows = product(*map(domains.values, known))
    possible = [row for row in rows if CONNECTIVES[name](row[0], row[1]) == row[2]]
    columns = [set(column) for column in zip(*possible, strict=True)]
    forced = [(at, min(column)) for at, column in enumerate(columns) if len(column) == 1]
    return (forced, len(possible) == 2 ** (3 - len(forced))) if possible else None


class Gate(Propagator):
    WAKES_ON = FIXED

    def __init__(self, name: str, p: Unknown, q: Unknown, truth: Unknown) -> None:
        self.name = name
        self.unknowns = self.wires = (p, q, truth)

    def run(self, store: Store) -> None:
        p, q, truth = wires = self.wires
        found = _consequences(self.name, (p.domain, q.domain, truth.domain))
        if found is None:
            raise Failure
        for position, value in found[0]:
            store.fix(wires[position], value)
        if found[1]:
            store.retire(self)

    def goal(self) -> Term:
        p, q, truth = self.wires
        return _equivalence((self.name, p.term, q.term), truth)


class ReifiedLinear(Propagator):
    WAKES_ON = DOMAIN

    def __init__(self, truth: Unknown, terms: linear.Terms, constant: int, relation: str) -> None:
        self.truth, self.constraint = truth, (terms, constant, relation)
        self.unknowns = [truth, *[x for _, x in terms]]

    def run(self, store: Store) -> None:
        truth, constraint = self.truth, self.constraint
        if truth.low == truth.high:
            store.retire(self)
            linear.post(store, *(constraint if truth.low else linear.negated(*constraint)))
        elif (holds := linear.decided(*constraint)) is not None:
            store.retire(self)
            store.fix(truth, int(holds))

    def goal(self) -> Term:
        return _equivalence(linear.goal_of(*self.constraint), self.truth)


class ReifiedMembership(Propagator):
    WAKES_ON = DOMAIN

    def __init__(self, truth: Unknown, x: Unknown, domain: Domain) -> None:
        self.unknowns = self.truth, self.x = truth, x
        self.domain = domain

    def run(self, store: Store) -> None:
        truth, x = self.truth, self.x
        if truth.low == truth.high:
            store.retire(self)
            store.within(x, self.domain if truth.low else domains.complement(self.domain))
        elif (inside := domains.intersection(x.domain, self.domain)) in ((), x.domain):
            store.retire(self)
            store.fix(truth, int(bool(inside)))

    def goal(self) -> Term:
        return _equivalence(("in", self.x.term, domains.to_term(self.domain)), self.truth)

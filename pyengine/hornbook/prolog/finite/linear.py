"""Linear constraints: a sum of multiples of unknowns, plus a constant, compared with 0."""

from math import gcd
from typing import TypeAlias

from ...terms.term import Term
from ...terms.unify import this_thread
from .domains import INF, SUP, Bound, contains, image, intersection
from .store import DOMAIN, FIXED, Failure, Propagator, Store, Unknown

Terms: TypeAlias = list[tuple[int, Unknown]]

EQUAL, UNEQUAL, AT_MOST = "#=", "#\\=", "#=<"


def post(store: Store, terms: Terms, constant: int, relation: str) -> None:
    """No unknown may occur twice in the terms."""
    terms, constant = open_part(terms, constant)
    divisor = gcd(*[factor for factor, _ in terms])
    if not terms or (constant % divisor and relation != AT_MOST):
        if not holds(constant, relation):
            raise Failure
        return
    if divisor > 1:
        terms, constant = [(a // divisor, x) for a, x in terms], -(-constant // divisor)
    a, x = terms[0]
    if len(terms) == 1:
        if relation == UNEQUAL:
            store.remove(x, -a * constant)
        elif relation == EQUAL:
            store.fix(x, -a * constant)
        else:
            store.bound(x, *((INF, -constant) if a > 0 else (constant, SUP)))
    elif relation == UNEQUAL:
        if len(terms) == 2 and terms[1][0] == -a:
            Apart(x, terms[1][1], -a * constant)
        else:
            store.add(NotZero(terms, constant))
    elif relation == EQUAL and len(terms) == 2 and abs(a) == abs(terms[1][0]):
        store.add(Offset(terms, constant))
    else:
        store.add(Sum(terms, constant, relation))


def holds(value: int, relation: str) -> bool:
    return value <= 0 if relation == AT_MOST else (value == 0) == (relation == EQUAL)


def negated(terms: Terms, constant: int, relation: str) -> tuple[Terms, int, str]:
    if relation == AT_MOST:
        return [(-a, x) for a, x in terms], 1 - constant, AT_MOST
    return terms, constant, UNEQUAL if relation == EQUAL else EQUAL


def open_part(terms: Terms, constant: int) -> tuple[Terms, int]:
    """The same sum, with the unknowns that are fixed moved into the constant."""
    still_open = []
    for term in terms:
        a, x = term
        if x.low == x.high:
            constant += a * x.low
        else:
            still_open.append(term)
    return still_open, constant


def decided(terms: Terms, constant: int, relation: str) -> bool | None:
    """Whether the constraint holds, if the domains show that."""
    low = high = constant
    for a, x in terms:
        low += a * (x.low if a > 0 else x.high)
        high += a * (x.high if a > 0 else x.low)
    if relation == AT_MOST:
        return True if high <= 0 else False if low > 0 else None
    if low == high:
        return holds(low, relation)
    if low <= 0 <= high and _may_vanish(*open_part(terms, constant)):
        return None
    return relation == UNEQUAL


def _may_vanish(terms: Terms, constant: int) -> bool:
    a, x = terms[0]
    if len(terms) == 1:
        return constant % a == 0 and contains(x.domain, -constant // a)
    b, y = terms[1]
    if len(terms) == 2 and abs(a) == abs(b) == 1:
        return bool(intersection(x.domain, image(y.domain, -a * b, -a * constant)))
    return True


def goal_of(terms: Terms, constant: int, relation: str) -> Term:
    """With no minus sign before a variable, and the longer side on the left."""
    terms, constant = open_part(terms, constant)
    left, right = [t for t in terms if t[0] > 0], [(-a, x) for a, x in terms if a < 0]
    if relation == AT_MOST and constant == 1 and left and right:
        relation, constant = "#<", 0
    if not left or (relation == EQUAL and (len(right), -constant) > (len(left), constant)):
        relation = {AT_MOST: "#>="}.get(relation, relation)
        left, right, constant = right, left, -constant
    if constant > 0 and right:
        return (relation, _sum(left, constant), _sum(right, 0))
    return (relation, _sum(left, 0), _sum(right, -constant))


def _sum(terms: Terms, constant: int) -> Term:
    parts = [x.term if a == 1 else ("*", a, x.term) for a, x in terms]
    total, *others = [*parts, constant] if constant or not parts else parts
    for part in others:
        total = ("+", total, part)
    return total


class _Linear(Propagator):
    def __init__(self, terms: Terms, constant: int, relation: str) -> None:
        self.terms, self.constant, self.relation = terms, constant, relation
        self.unknowns = [x for _, x in terms]

    def goal(self) -> Term:
        return goal_of(self.terms, self.constant, self.relation)


class Sum(_Linear):
    """An equation or an inequality, by bounds."""

    def __init__(self, terms: Terms, constant: int, relation: str) -> None:
        super().__init__(terms, constant, relation)
        self.added = [(a, x) for a, x in terms if a > 0]
        self.taken = [(-a, x) for a, x in terms if a < 0]
        self.is_addition = relation == EQUAL and [abs(a) for a, _ in terms] == [1, 1, 1]

    def run(self, store: Store) -> None:
        if self.is_addition and any([x.low == x.high for x in self.unknowns]):  # noqa: C419
            store.retire(self)
            return post(store, self.terms, self.constant, EQUAL)
        low: Bound = self.constant
        high = low
        for a, x in self.added:
            low += a * x.low
            high += a * x.high
        for a, x in self.taken:
            low -= a * x.high
            high -= a * x.low
        if low > 0 or (high < 0 and self.relation == EQUAL):
            raise Failure
        if low == high or (high <= 0 and self.relation == AT_MOST):
            return store.retire(self)
        if low is INF:
            _bound_the_unbounded(store, self.added, self.taken, self.constant)
        else:
            _share_out(store, self.added, self.taken, -low)
        if self.relation == AT_MOST:
            return None
        if high is SUP:
            return _bound_the_unbounded(store, self.taken, self.added, -self.constant)
        return _share_out(store, self.taken, self.added, high)


def _share_out(store: Store, added: Terms, taken: Terms, slack: int) -> None:
    """No term can exceed its least value by more than the slack."""
    for a, x in added:
        if a * (x.high - x.low) > slack:
            store.bound(x, x.low, x.low + slack // a)
    for a, x in taken:
        if a * (x.high - x.low) > slack:
            store.bound(x, x.high - slack // a, x.high)


def _bound_the_unbounded(store: Store, added: Terms, taken: Terms, constant: int) -> None:
    """If only one term has no least value, the others give it a greatest."""
    least = [(a * x.low, a, x) for a, x in added] + [(-a * x.high, -a, x) for a, x in taken]
    unbounded = [(a, x) for value, a, x in least if value is INF]
    if len(unbounded) == 1:
        [(a, x)] = unbounded
        room = -constant - sum([value for value, _, _ in least if value is not INF])
        store.bound(x, *((INF, room // a) if a > 0 else (-(room // -a), SUP)))


class Offset(_Linear):
    """X = Y + C or X = C - Y, which carries holes over too."""

    WAKES_ON = DOMAIN
    IDEMPOTENT = True

    def __init__(self, terms: Terms, constant: int) -> None:
        super().__init__(terms, constant, EQUAL)

    def run(self, store: Store) -> None:
        (a, x), (b, y) = self.terms
        store.within(x, image(y.domain, -a * b, -a * self.constant))
        store.within(y, image(x.domain, -a * b, -b * self.constant))


class NotZero(_Linear):
    WAKES_ON = FIXED

    def __init__(self, terms: Terms, constant: int) -> None:
        super().__init__(terms, constant, UNEQUAL)

    def run(self, store: Store) -> None:
        terms, constant = open_part(self.terms, self.constant)
        if len(terms) < 2:
            store.retire(self)
            post(store, terms, constant, UNEQUAL)


class Apart(Propagator):
    """X - Y is not `distance`, nor its negative if `either_way`. Neither may be fixed yet.

    Puzzles are full of these. So making one imposes it, it is its own trail entry, and it never
    runs: the store takes the values away when one of the two is fixed.
    """

    def __init__(self, x: Unknown, y: Unknown, distance: int, either_way: bool = False) -> None:
        self.x, self.y, self.distance, self.either_way = x, y, distance, either_way
        this_thread.trail.append(self)
        if either_way:
            x.apart[self], y.apart[self] = (y, distance, -distance), (x, distance, -distance)
        else:
            x.apart[self], y.apart[self] = (y, -distance, 0), (x, distance, 0)

    def _take_back(self, _: None) -> None:
        self.x.apart.pop(self, None)
        self.y.apart.pop(self, None)

    ref = property(fset=_take_back)

    def is_shown(self) -> bool:
        return bool(self.x.low != self.x.high and self.y.low != self.y.high)

    def goal(self) -> Term:
        if self.either_way:
            return (UNEQUAL, ("abs", ("-", self.x.term, self.y.term)), self.distance)
        return goal_of([(1, self.x), (-1, self.y)], -self.distance, UNEQUAL)

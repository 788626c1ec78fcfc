"""Sets of integers.

A domain is the sorted tuple of the places where membership changes: (1, 4, 7, 8) is 1..3 and 7.
So one bisection finds a value, whether the set is small, sparse or infinite.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TypeAlias

from ...terms.errors import domain_error, instantiation_error
from ...terms.term import Term, Var, deref, is_compound, operands

Bound: TypeAlias = Any  # an int, INF or SUP
Domain: TypeAlias = tuple[Bound, ...]


class Infinity:
    """A float would overflow in a sum with a large integer, and give NaN when multiplied by 0."""

    def __init__(self, positive: bool) -> None:
        self.positive = positive

    def __neg__(self) -> "Infinity":
        return INF if self.positive else SUP

    def __add__(self, _: Bound) -> "Infinity":
        return self

    def __rsub__(self, _: Bound) -> "Infinity":
        return -self

    def __mul__(self, other: Bound) -> Bound:
        return self if other > 0 else -self if other < 0 else 0

    def __gt__(self, other: Bound) -> bool:
        return self.positive and other is not self

    def __lt__(self, other: Bound) -> bool:
        return not self.positive and other is not self

    def __ge__(self, other: Bound) -> bool:
        return self.positive or other is self

    def __le__(self, other: Bound) -> bool:
        return not self.positive or other is self

    __radd__ = __sub__ = __add__
    __rmul__ = __floordiv__ = __mul__


INF, SUP = Infinity(False), Infinity(True)
EVERYTHING: Domain = (INF, SUP)
BOOLEAN: Domain = (0, 2)


def between(low: Bound, high: Bound) -> Domain:
    return (low, high + 1) if low <= high and low is not SUP and high is not INF else ()


def contains(domain: Domain, value: int) -> bool:
    return bisect_right(domain, value) & 1 == 1


def intervals(domain: Domain) -> Iterator[tuple[Bound, Bound]]:
    """The start of each run of values, and the place just past its end."""
    return zip(domain[::2], domain[1::2], strict=True)


def values(domain: Domain) -> Iterator[int]:
    return chain.from_iterable(map(range, domain[::2], domain[1::2]))


def size(domain: Domain) -> Bound:
    return sum(domain[1::2]) - sum(domain[::2])


def of_values(members: Iterable[int]) -> Domain:
    edges: list[int] = []
    for value in sorted(set(members)):
        if edges and edges[-1] == value:
            edges[-1] += 1
        else:
            edges += (value, value + 1)
    return tuple(edges)


def clipped(domain: Domain, start: Bound, stop: Bound) -> Domain:
    """The part from `start` up to but not including `stop`, which must be greater."""
    first, last = bisect_right(domain, start), bisect_left(domain, stop)
    return (start,) * (first & 1) + domain[first:last] + (stop,) * (last & 1)


def intersection(one: Domain, other: Domain) -> Domain:
    if len(other) > len(one):
        one, other = other, one
    if len(other) == 2:
        return clipped(one, other[0], other[1])
    return tuple(chain.from_iterable([clipped(one, *run) for run in intervals(other)]))


def complement(domain: Domain) -> Domain:
    domain = domain[1:] if domain and domain[0] is INF else (INF, *domain)
    return domain[:-1] if domain and domain[-1] is SUP else (*domain, SUP)


def union(domains: Iterable[Domain]) -> Domain:
    edges: list[Bound] = []
    for start, stop in sorted(chain.from_iterable(map(intervals, domains))):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], stop)
        else:
            edges += (start, stop)
    return tuple(edges)


def image(domain: Domain, sign: int, offset: int) -> Domain:
    """`sign * value + offset` for each value; `sign` is 1 or -1."""
    if sign > 0:
        return tuple([edge + offset for edge in domain]) if offset else domain
    return tuple([offset + 1 - edge for edge in reversed(domain)])


def from_term(term: Term) -> Domain:
    parts = []
    for part in operands(term, "\\/"):
        if part == "empty":
            continue
        ends = [deref(end) for end in part[1:]] if is_compound(part, "..", 2) else [part, part]
        if Var in map(type, ends):
            raise instantiation_error()
        low, high = (INF if ends[0] == "inf" else ends[0]), (SUP if ends[1] == "sup" else ends[1])
        if not {type(low), type(high)} <= {int, Infinity}:
            raise domain_error("clpfd_domain", term)
        parts.append(between(low, high))
    return parts[0] if len(parts) == 1 else union(parts)


def bound_term(bound: Bound) -> Term:
    return "inf" if bound is INF else "sup" if bound is SUP else bound


def to_term(domain: Domain) -> Term:
    term: Term = None
    for start, stop in intervals(domain):
        alone = len(domain) > 2 and stop - start == 1
        run = start if alone else ("..", bound_term(start), bound_term(stop - 1))
        term = run if term is None else ("\\/", term, run)
    return "empty" if term is None else term

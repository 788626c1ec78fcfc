"""Knowing that a name is new without looking it up.

A loop names its variables by its counters, so each world's names usually come in order, like the
words of a dictionary, with each part rising or falling. While that holds, a name that lies beyond
the world's last one is new, and nothing need be indexed.
"""

from typing import Any

import numpy as np

from ...terms.term import Term
from ..sets import Worlds
from .column import Column
from .space import Members, Space

_MOST_BRANCHES = 12


class Trend:
    def __init__(self, space: Space, width: int) -> None:
        self._space = space
        self._order = list(range(width))  # the parts, the most significant first
        self._rises: dict[int, bool] = {}
        self._history: list[tuple[list[Term], Worlds]] = []
        self._last: list[tuple[list[Term], Worlds]] = []  # each world's, in disjoint sets
        self._reorderings = width

    def continues(self, parts: list[Term], worlds: Worlds) -> bool:
        """Take in a name, and say whether all so far are in order. After False, ask no more."""
        self._history.append((parts, worlds))
        unchecked = self._history[-1:]
        while True:
            faults = (self._fault(parts, worlds) for parts, worlds in unchecked)
            fault = next((part for part in faults if part is not None), None)
            if fault is None:
                return len(self._last) <= _MOST_BRANCHES
            if not self._reorderings or fault == self._order[-1]:
                return False
            self._reorderings -= 1
            self._order.remove(fault)
            self._order.append(fault)
            self._rises, self._last, unchecked = {}, [], self._history

    def _fault(self, parts: list[Term], worlds: Worlds) -> int | None:
        """The part that is out of order in some world; the last one if the name is repeated."""
        last = [(parts, worlds)]
        for earlier, of in self._last:
            shared = of & worlds
            if shared and (fault := self._compare(earlier, parts, shared)) is not None:
                return fault
            if shared != of:
                last.append((earlier, of ^ shared))
        self._last = last
        return None

    def _compare(self, earlier: list[Term], later: list[Term], worlds: Worlds) -> int | None:
        members = self._space.members(worlds)
        tied = None  # the positions of the worlds that no part has yet decided
        for part in self._order:
            if earlier[part] is later[part]:
                continue
            old, new = [self._values(name[part], members) for name in (earlier, later)]
            if tied is not None:
                old, new = [x.take(tied) if type(x) is np.ndarray else x for x in (old, new)]
            same = np.equal(old, new)
            ties = np.count_nonzero(same)
            if ties == same.size:
                continue
            rising = np.count_nonzero(np.less(old, new))
            rises = self._rises.setdefault(part, rising > 0)
            if (rising if rises else np.count_nonzero(np.greater(old, new))) + ties != same.size:
                return part
            if not ties:
                return None
            tied = same.nonzero()[0] if tied is None else tied[same]
        return self._order[-1]

    def _values(self, part: Term, members: Members) -> Any:
        if type(part) is Column:
            return part.at(members)
        return self._space.atoms.code(part) if type(part) is str else part

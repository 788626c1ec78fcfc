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

_FURTHEST_BACK = 16  # to look for a world's last name


class Trend:
    def __init__(self, space: Space, width: int) -> None:
        self._space = space
        self._order = list(range(width))  # the parts, the most significant first
        self._rises: dict[int, bool] = {}
        self._history: list[tuple[list[Term], Worlds]] = []
        self._seen: Worlds = 0
        self._reorderings = width

    def continues(self, parts: list[Term], worlds: Worlds) -> bool:
        """Take in a name, and say whether all so far are in order. After False, ask no more."""
        unchecked = [(parts, worlds)]
        while unchecked:
            fault = self._fault(*unchecked[-1])
            if fault is None:
                self._history.append(name := unchecked.pop())
                self._seen |= name[1]
            elif self._reorderings and fault != self._order[-1]:
                self._reorderings -= 1
                self._order.remove(fault)
                self._order.append(fault)
                unchecked += reversed(self._history)
                self._rises, self._history, self._seen = {}, [], 0
            else:
                return False
        return True

    def _fault(self, parts: list[Term], worlds: Worlds) -> int | None:
        """The part that is out of order in some world; the last one if nothing can be said."""
        worlds &= self._seen
        for earlier, of in self._history[:-_FURTHEST_BACK:-1]:
            if shared := of & worlds:
                if (fault := self._compare(earlier, parts, shared)) is not None:
                    return fault
                worlds ^= shared
            if not worlds:
                break
        return self._order[-1] if worlds else None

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
            rises = self._rises.setdefault(part, bool(rising))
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

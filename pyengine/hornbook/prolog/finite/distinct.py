"""Constraints on how often values are taken: all_different, all_distinct, circuit, cardinality."""

from bisect import bisect_right

from ...terms.term import Term, make_list
from . import domains
from .domains import Domain, contains
from .store import COSTLY, FIXED, Failure, Propagator, Store, Unknown

_MOST_MASKS_KEPT = 2000


def terms_of(unknowns: list[Unknown]) -> Term:
    return make_list([x.term for x in unknowns])


class _OverList(Propagator):
    NAME = ""

    def __init__(self, unknowns: list[Unknown]) -> None:
        self.unknowns = self.items = unknowns

    def goal(self) -> Term:
        return (self.NAME, terms_of(self.items))


class AllDifferent(_OverList):
    """Takes each fixed value from the others. Its state lists those not yet dealt with."""

    NAME = "all_different"
    WAKES_ON = FIXED

    def __init__(self, unknowns: list[Unknown]) -> None:
        if len(set(unknowns)) < len(unknowns):
            raise Failure
        super().__init__(unknowns)
        self.state = unknowns

    def run(self, store: Store) -> None:
        taken, others = set(), []
        for x in self.state:
            if x.low != x.high:
                others.append(x)
            elif x.low in taken:
                raise Failure
            else:
                taken.add(x.low)
        store.set_state(self, others if len(others) > 1 else None)
        for x in others:
            for value in taken:
                if bisect_right(x.domain, value) & 1:
                    store.remove(x, value)


class AllDistinct(_OverList):
    """Keeps just the values that some assignment uses, by Régin's matching. Sets are bit masks.

    It runs after an `AllDifferent` on the same list, and so looks only at those still open.
    """

    NAME = "all_distinct"
    WAKES_ON = COSTLY
    IDEMPOTENT = True

    def __init__(self, unknowns: list[Unknown]) -> None:
        super().__init__(unknowns)
        self._bits: dict[int, int] = {}
        self._values: dict[int, int] = {}
        self._masks: dict[Domain, int] = {}
        self._last_match: dict[Unknown, int] = {}  # only a hint, so it needs no taking back

    def _mask(self, domain: Domain) -> int:
        """0 for a domain so large that it always has a value left."""
        mask = 0
        if domains.size(domain) < len(self.items):
            for value in domains.values(domain):
                bit = self._bits.setdefault(value, 1 << len(self._bits))
                self._values[bit] = value
                mask |= bit
        if len(self._masks) > _MOST_MASKS_KEPT:
            self._masks.clear()
        self._masks[domain] = mask
        return mask

    def run(self, store: Store) -> None:
        known = self._masks
        options = {
            x: known[x.domain] if x.domain in known else self._mask(x.domain)
            for x in self.items
            if x.low != x.high
        }
        if len(options) < 3:  # two that each have two values can always differ
            return
        owners = self._match(options)
        moves = {bit: options[x] for bit, x in owners.items()}
        # A value is loose if its owner can move on, however indirectly, to a free one.
        loose, tight = ~sum(moves), 0
        for component, successors in _components(moves):
            if successors & tight:
                for bit in _bits_of(component):
                    self._remove(store, owners[bit], moves[bit] & tight)
            if successors & loose:
                loose |= component
            else:
                tight |= component
        if tight and len(moves) < len(options):
            for x, mask in options.items():
                if not mask:
                    self._remove(store, x, tight)

    def _remove(self, store: Store, x: Unknown, mask: int) -> None:
        while mask:
            mask ^= (bit := mask & -mask)
            store.remove(x, self._values[bit])

    def _match(self, options: dict[Unknown, int]) -> dict[int, Unknown]:
        owners: dict[int, Unknown] = {}
        unmatched, last = [], self._last_match
        for x, mask in options.items():
            bit = last.get(x, 0)
            if bit & mask and bit not in owners:
                owners[bit] = x
            elif mask:
                unmatched.append(x)
        for x in unmatched:
            self._augment(x, options, owners)
        return owners

    def _augment(self, x: Unknown, options: dict[Unknown, int], owners: dict[int, Unknown]) -> None:
        """Find x a value, by a breadth-first search for others who can make room."""
        came_from: dict[int, Unknown] = {}
        seen, frontier = 0, [x]
        for y in frontier:
            for bit in _bits_of(options[y] & ~seen):
                came_from[bit] = y
                if bit in owners:
                    frontier.append(owners[bit])
                    continue
                while True:
                    mover = owners[bit] = came_from[bit]
                    self._last_match[mover], bit = bit, self._last_match.get(mover, 0)
                    if mover is x:
                        return
            seen |= options[y]
        raise Failure


def _bits_of(mask: int) -> list[int]:
    bits = []
    while mask:
        bits.append(bit := mask & -mask)
        mask ^= bit
    return bits


def _components(edges: dict[int, int]) -> list[tuple[int, int]]:
    """The strongly connected components with their successors, each after those that it reaches.

    `edges` maps each node to its successors. This is Gabow's path-based search, on masks.
    """
    found: list[tuple[int, int]] = []
    unvisited, on_path = sum(edges), 0
    path: list[tuple[int, int]] = []
    component, successors = 0, unvisited  # a root before all nodes
    while True:
        if ahead := successors & unvisited:
            path.append((component, successors))
            on_path |= component
            component = ahead & -ahead
            successors = edges[component]
            unvisited ^= component
        elif not path:
            return found
        elif successors & on_path:
            before, its_successors = path.pop()
            on_path ^= before
            component |= before
            successors |= its_successors
        else:
            found.append((component, successors))
            component, successors = path.pop()
            on_path ^= component


class Circuit(_OverList):
    """Fails unless the first node can still reach all the others. `AllDistinct` does the rest."""

    NAME = "circuit"
    WAKES_ON = COSTLY

    def run(self, store: Store) -> None:
        reached = waiting = 1 << 1
        everything = (2 << len(self.items)) - 2
        while reached != everything:
            if not waiting:
                raise Failure
            node = waiting.bit_length() - 1
            successors = 0
            for edge in self.items[node - 1].domain:
                successors = (1 << edge) - successors
            waiting ^= 1 << node | successors & ~reached
            reached |= successors


class Cardinality(Propagator):
    """Each key is taken as often as its count says."""

    WAKES_ON = COSTLY

    def __init__(self, items: list[Unknown], counts: dict[int, Unknown]) -> None:
        self.items, self.counts = items, counts
        self.unknowns = [*items, *counts.values()]

    def run(self, store: Store) -> None:
        for key, count in self.counts.items():
            able = [x for x in self.items if contains(x.domain, key)]
            undecided = [x for x in able if x.low != x.high]
            certain = len(able) - len(undecided)
            store.bound(count, certain, len(able))
            if count.high == certain:
                for x in undecided:
                    store.remove(x, key)
            elif count.low == len(able):
                for x in undecided:
                    store.fix(x, key)

    def goal(self) -> Term:
        pairs = make_list([("-", key, count.term) for key, count in self.counts.items()])
        return ("global_cardinality", terms_of(self.items), pairs)

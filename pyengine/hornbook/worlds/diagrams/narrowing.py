"""An order for a graph's nodes that keeps few of them on the border of those already taken.

A diagram's width is more than exponential in that number, so a wide border is worth a long search.
Sets of nodes are the bits of integers.
"""

import heapq
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

_GROWTH = 10.0  # of a diagram, with each node on the border
_MOST_REGIONS = 12_000


class _Region(NamedTuple):
    cost: float
    inside: int
    border: int
    order: Any  # None, or the last node and the order before it


def narrow_order(edges: Mapping[int, Collection[int]], lasting: Collection[int]) -> list[int]:
    """A `lasting` node still counts for half after it is taken."""
    nodes = list(edges)
    position = {node: i for i, node in enumerate(nodes)}
    around = [0] * len(nodes)
    for node, neighbours in edges.items():
        for neighbour in neighbours:
            around[position[node]] |= 1 << position[neighbour]
            around[position[neighbour]] |= 1 << position[node]
    kept = sum(1 << position[node] for node in lasting)
    best = _search(around, kept, 2)
    breadth = int(min(best.cost / 100, _MOST_REGIONS) / len(nodes))
    if breadth > 2:
        best = min(best, _search(around, kept, breadth), key=lambda region: region.cost)
    found, order = [], best.order
    while order is not None:
        i, order = order
        found.append(nodes[i])
    return found[::-1]


def _search(around: list[int], lasting: int, breadth: int) -> _Region:
    """Beam search: of the regions of each size, go on from those with the shortest border."""
    beam = [_Region(0, 0, 0, None)]
    for _ in around:
        larger: dict[int, tuple[float, _Region]] = {}
        for cost, inside, border, order in beam:
            near = border or ~inside & (1 << len(around)) - 1
            for i in _bits(border):
                near |= around[i] & ~inside
            for i in _bits(near):
                region = inside | 1 << i
                if region not in larger:
                    edge = (border | around[i]) & ~region
                    width = edge.bit_count() + (region & lasting).bit_count() / 2
                    price = _GROWTH ** min(width, 200)
                    grown = _Region(cost + price, region, edge, (i, order))
                    larger[region] = (cost + len(around) * price, grown)
        kept = heapq.nsmallest(breadth, larger.values(), key=lambda ranked: ranked[0])
        beam = sorted([region for _, region in kept], key=lambda region: region.cost)
    return beam[0]


def _bits(number: int) -> Iterator[int]:
    while number:
        yield (number & -number).bit_length() - 1
        number &= number - 1

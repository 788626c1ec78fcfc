"""Drawing one of a few outcomes in every world, straight into sets.

A world's random point is taken a byte at a time: the first byte decides for all but one world in
256, and only those draw the rest of the number.
"""

from collections.abc import Sequence
from itertools import accumulate
from operator import xor

import numpy as np

from ...model.rules import remainder
from ..sets import Worlds
from .column import Column
from .space import Array, Space

MOST_OUTCOMES = 8
_FEWEST_FOR_BYTES = 4096  # below this, the calls cost more than the numbers


def tossed(
    space: Space, generator: np.random.Generator, shares: Sequence[float], count: int = 1
) -> list[list[Worlds]]:
    """For each of so many variables, the worlds of each share, and then of what they leave of 1."""
    edges = list(accumulate(shares))
    if not remainder(shares):  # what rounding leaves goes to the last that is possible
        edges = [1.0 if edge >= edges[-1] else edge for edge in edges]
    size = count * space.size
    if size < _FEWEST_FOR_BYTES:
        points = generator.random(size)
        masks = [points < edge if edge < 1 else None for edge in edges]
    else:
        masks = _below(generator, edges, size)
    every = [space.everything] * count
    below = [every if mask is None else space.of_masks(mask.reshape(count, -1)) for mask in masks]
    return [list(map(xor, (0, *sets), sets)) for sets in zip(*below, every, strict=True)]


def column_of_heads(space: Space, heads: list[Worlds]) -> Column:
    return Column.of_cases(space, int, {head: part for head, part in enumerate(heads) if part})


def _below(generator: np.random.Generator, edges: list[float], size: int) -> list[Array | None]:
    first = generator.bit_generator.random_raw((size + 7) // 8).view(np.uint8)[:size]
    rests = {}  # by first byte: the points that have it, and the rest of each
    masks: list[Array | None] = []
    for edge in edges:
        byte, rest = divmod(edge * 256, 1)
        masks.append(mask := first < int(byte) if edge < 1 else None)
        if rest and mask is not None:
            if byte not in rests:
                places = (first == int(byte)).nonzero()[0]
                rests[byte] = places, generator.random(len(places))
            places, points = rests[byte]
            mask[places] = points < rest
    return masks

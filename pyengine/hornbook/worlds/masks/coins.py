"""Drawing one of a few outcomes in every world, straight into sets.

A world's random point is taken a byte at a time: the first byte decides for all but one world in
256, and only those draw the rest of the number.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ..sets import Worlds
from .column import Column
from .space import Space

MOST_OUTCOMES = 8
_FEWEST_FOR_BYTES = 4096  # below this, the calls cost more than the numbers


def tossed(space: Space, generator: np.random.Generator, shares: Sequence[float]) -> Column:
    """Positions among the shares, or their number for what they leave of 1."""
    edges = list(accumulate(shares))
    if space.size < _FEWEST_FOR_BYTES:
        points = generator.random(space.size)
        below = [space.of_mask(points < edge) for edge in edges]
    else:
        below = _below(space, generator, edges)
    sets = zip([0, *below], [*below, space.everything], strict=True)
    cases = {position: b ^ a for position, (a, b) in enumerate(sets) if a != b}
    return Column.of_cases(space, int, cases)


def _below(space: Space, generator: np.random.Generator, edges: list[float]) -> list[Worlds]:
    words = generator.bit_generator.random_raw((space.size + 7) // 8)
    first = words.view(np.uint8)[: space.size]
    rests = {}  # by first byte: the worlds that have it, and the rest of their points
    below = []
    for edge in edges:
        if edge >= 1:
            below.append(space.everything)
            continue
        byte, rest = divmod(edge * 256, 1)
        mask = first < int(byte)
        if rest:
            if byte not in rests:
                rows = (first == int(byte)).nonzero()[0]
                rests[byte] = rows, generator.random(len(rows))
            rows, points = rests[byte]
            mask[rows] = points < rest
        below.append(space.of_mask(mask))
    return below

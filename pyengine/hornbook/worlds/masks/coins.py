"""Drawing one of a few outcomes in every world, straight into sets.

A random word is 64 fair coins. Joining such words by *and* and *or* gives any chance that has a few
binary digits, and the little that is left of a chance is sprinkled over them.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import fsum, log1p
from operator import xor

import numpy as np

from ...model.rules import remainder
from ..sets import Worlds
from .column import Column
from .space import Space

MOST_OUTCOMES = 8
_FEWEST_FOR_WORDS = 4096  # below this, the calls cost more than the numbers
_MOST_DIGITS = 10
_COST_OF_SPRINKLING = 400  # one world, over that of one more digit for one world
_BITS = np.array([1 << bit for bit in range(8)], np.uint8)


def tossed(
    space: Space, generator: np.random.Generator, shares: Sequence[float], count: int = 1
) -> list[list[Worlds]]:
    """For each of so many variables, the worlds of each share, and then of what they leave of 1."""
    if count * space.size < _FEWEST_FOR_WORDS:
        return _by_points(space, generator, shares, count)
    shares = [*shares, remainder(shares)]
    left, by_share = [space.everything] * count, []
    for position, share in enumerate(shares[:-1]):
        later = fsum(shares[position + 1 :])
        if not share or not later:
            heads = left if share else [0] * count
        else:
            # The rarer side is tossed, whose chance keeps all its digits.
            rarer = _coins(space, generator, min(share, later) / (share + later), count)
            heads = [worlds & coin for worlds, coin in zip(left, rarer, strict=True)]
            if share > later:
                heads = list(map(xor, left, heads))
        by_share.append(heads)
        left = list(map(xor, left, heads))
    return list(map(list, zip(*by_share, left, strict=True)))


def column_of_heads(space: Space, heads: list[Worlds]) -> Column:
    return Column.of_cases(space, int, {head: part for head, part in enumerate(heads) if part})


def _by_points(
    space: Space, generator: np.random.Generator, shares: Sequence[float], count: int
) -> list[list[Worlds]]:
    edges = list(accumulate(shares))
    if not remainder(shares):  # what rounding leaves goes to the last that is possible
        edges = [1.0 if edge >= edges[-1] else edge for edge in edges]
    points, every = generator.random((count, space.size)), [space.everything] * count
    below = [space.of_masks(points < edge) if edge < 1 else every for edge in edges]
    return [list(map(xor, (0, *sets), sets)) for sets in zip(*below, every, strict=True)]


def _coins(space: Space, generator: np.random.Generator, chance: float, count: int) -> list[int]:
    """Integers with at least a bit for each world, each set with a chance of at most a half."""
    length = count * -(-space.size // 64)
    digits, rate = _recipe(chance)
    draw = generator.bit_generator.random_raw
    words = draw(length) if digits else np.zeros(length, np.uint64)
    for digit in digits[1:]:
        (np.bitwise_or if digit else np.bitwise_and)(words, draw(length), out=words)
    octets = words.view(np.uint8)
    if rate and (hits := generator.poisson(rate * 64 * length)):
        places = generator.integers(64 * length, size=hits, dtype=np.intp)
        np.bitwise_or.at(octets, places >> 3, _BITS[places & 7])
    return space.of_bytes(octets.tobytes(), count)


@lru_cache(maxsize=1024)
def _recipe(chance: float) -> tuple[tuple[int, ...], float]:
    """The cheapest leading digits, from their last 1 up, and the Poisson rate that adds the rest.

    A Poisson number of hits, scattered evenly, reaches each world independently of the others.
    """

    def rate(places: int) -> float:
        leading = int(chance * 2**places) / 2**places
        return -log1p(-(chance - leading) / (1 - leading))

    places = min(range(_MOST_DIGITS + 1), key=lambda n: n + _COST_OF_SPRINKLING * rate(n))
    return tuple([int(chance * 2**place) & 1 for place in range(places, 0, -1)]), rate(places)

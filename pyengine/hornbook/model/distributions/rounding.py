"""Keeping a draw inside its support where floats cannot hold it, as under a vague prior."""

from .functions import Numbers

# Far enough from the ends of the floats that a reciprocal can still be scaled.
SMALLEST, LARGEST = 1e-300, 1e300
BELOW_ONE = 1 - 2**-53


def between(x: Numbers, low: float, high: float) -> Numbers:
    if isinstance(x, float | int):
        return low if x < low else high if x > high else x
    return x.clip(low, high)


def finite(x: Numbers) -> Numbers:
    return between(x, -LARGEST, LARGEST)


def positive(x: Numbers) -> Numbers:
    return between(x, SMALLEST, LARGEST)


def inside_unit_interval(x: Numbers) -> Numbers:
    return between(x, SMALLEST, BELOW_ONE)

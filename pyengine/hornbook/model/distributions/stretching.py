"""Stretching a real distribution about its middle, so that its far tails become common.

The stretch is along an axis that spans the support. It takes the same draw from one width to any
other, which lets a world be cooled without being drawn again.
"""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from .declaration import Distribution
from .functions import Functions, Numbers
from .rounding import between

_FARTHEST = 690.0  # along an axis; its exponential is still a float
_NEAREST_TO_ONE = 36.0


class Axis(NamedTuple):
    place: Callable[[Numbers], Numbers]  # of a value
    value: Callable[[Numbers], Numbers]  # at a place
    log_slope: Callable[[Numbers], Numbers]  # of that, at a place, but for a constant
    middle: Numbers  # a place
    give: Numbers  # from 0 to 1; a law that already spans the floats hardly stretches

    def factor(self, stretch: float) -> Numbers:
        return 1 + (stretch - 1) * self.give

    def restretched(self, x: Numbers, old: float, new: float) -> Numbers:
        ratio = self.factor(new) / self.factor(old)
        return self.value(self.middle + ratio * (self.place(x) - self.middle))

    def log_density(
        self,
        f: Functions,
        place: Numbers,
        stretch: float,
        unstretched: Callable[[Numbers], Numbers],
    ) -> Numbers:
        """Of the value at a place."""
        factor = self.factor(stretch)
        origin = self.middle + (place - self.middle) / factor
        log_slopes = self.log_slope(origin) - self.log_slope(place)
        return unstretched(self.value(origin)) + log_slopes - f.log(factor)


def axis_of(f: Functions, distribution: Distribution, parameters: list[Any]) -> Axis:
    """For a distribution over single real numbers."""
    low, high = distribution.bounds(*parameters)
    location = 0.0 if distribution.location is None else parameters[distribution.location]
    scale = 1.0 if distribution.scale is None else parameters[distribution.scale]
    shape = distribution.tail(*parameters) if distribution.tail else None
    give = 1.0 if shape is None else shape / (shape + 0.3)
    if type(low) is float and low == -inf:
        if shape is None:
            return Axis(lambda x: x, lambda u: u, lambda u: 0.0, location, give)
        return _heavy_axis(f, location, scale, give)
    middle = distribution.middle(f, *parameters) if distribution.middle else scale

    def clipped(place: Numbers, top: float = _FARTHEST) -> Numbers:
        return between(place, -_FARTHEST, top)

    if type(high) is float and high == inf:
        return Axis(
            lambda x: clipped(f.log(x)),
            lambda u: f.exp(clipped(u)),
            lambda u: u,
            f.log(middle),
            give,
        )

    def place(x: Numbers) -> Numbers:
        return clipped(f.log(x - low) - f.log(high - x), _NEAREST_TO_ONE)

    def value(u: Numbers) -> Numbers:
        return low + (high - low) / (1 + f.exp(-clipped(u, _NEAREST_TO_ONE)))

    return Axis(place, value, lambda u: u - 2 * f.softplus(u), place(middle), give)


def is_blurred(distribution: Distribution, parameters: list[Any], x: Numbers) -> Numbers:
    """Whether a value is so near an end that floats lose its place, and the prior never goes there.

    Only a stretch does. Its values pile up on the last float, where no density describes them.
    """
    low, high = distribution.bounds(*parameters)
    if type(low) is float and low == -inf:
        return distribution.tail is not None and abs(x) > 1e95
    near = (x - low < 1e-14 * abs(low) + 1e-295) | (x > 1e295)
    if type(high) is not float or high < inf:
        near = near | (x > high - 1e-14 * abs(x))
    is_steep = distribution.tail(*parameters) >= 0.4 if distribution.tail else True
    return near if is_steep is True else near & is_steep


def _heavy_axis(f: Functions, location: Numbers, scale: Numbers, give: Numbers) -> Axis:
    """The inverse hyperbolic sine, which is logarithmic far out."""

    def place(x: Numbers) -> Numbers:
        z = between((x - location) / scale, -1e100, 1e100)
        size = f.abs(z)
        return z / (size + 1e-300) * f.log1p(size + z * z / (1 + f.sqrt(1 + z * z)))

    def value(u: Numbers) -> Numbers:
        u = between(u, -230.0, 230.0)
        return location + scale * 0.5 * (f.exp(u) - f.exp(-u))

    return Axis(place, value, lambda u: f.softplus(2 * u) - u, 0.0, give)

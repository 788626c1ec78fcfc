"""Drawing and scoring a value for each of many worlds.

Every number in the parameters is a Python number or an array with an entry for each world.
"""

from math import log, pi
from typing import Any, NamedTuple

import numpy as np

from .counts import ROUNDING
from .declaration import Distribution, Numbers, numbers_in
from .finite import ANY_TERM

_STIRLING_FROM = 12


class _Functions:
    def log(self, x: Numbers) -> Numbers:
        return np.log(np.asarray(x, float))

    def log_gamma(self, x: Numbers) -> Numbers:
        """Stirling's series, with small arguments first raised by Gamma(x + 1) = x Gamma(x)."""
        x = np.asarray(x, float)
        small = x < _STIRLING_FROM
        raised_by = np.ones_like(x)
        if small.any():
            for step in range(_STIRLING_FROM):
                raised_by *= np.where(small, x + step, 1.0)
            x = x + _STIRLING_FROM * small
        s = 1 / (x * x)
        series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x
        return (x - 0.5) * np.log(x) - x + 0.5 * log(2 * pi) + series - np.log(raised_by)

    def times_log(self, factor: Numbers, x: Numbers) -> Numbers:
        return np.where(factor == 0, 0.0, factor * self.log(x))

    def times_log1p(self, factor: Numbers, x: Numbers) -> Numbers:
        return np.where(factor == 0, 0.0, factor * np.log1p(np.asarray(x, float)))


class Drawn(NamedTuple):
    # One row a world: float64 or int64 numbers, or for a finite support positions in its list.
    values: Numbers
    # Masks of the worlds where a probability strayed, or None. Above 1 there is no value.
    below: Numbers = None
    above: Numbers = None


def check(distribution: Distribution, parameters: list[Any]) -> None:
    """Refuse the parameters if they are outside their domains in any world."""
    with np.errstate(all="ignore"):
        for declared, given in zip(distribution.parameters, parameters, strict=True):
            if declared.domain is not ANY_TERM:
                for number in numbers_in(given, declared.depth):
                    holds = declared.domain.holds(number)
                    if holds is not True and not np.all(holds):
                        raise distribution.refuse(declared, _in_world(number, np.argmin(holds)))
        for condition in distribution.conditions:
            holds = condition.holds(*parameters)
            if holds is not True and not np.all(holds):
                culprits = _in_world(parameters, np.argmin(holds))
                raise distribution.refuse_together(condition, culprits)


def _in_world(parameter: Any, world: Any) -> Any:
    if type(parameter) is list:
        return [_in_world(part, world) for part in parameter]
    return parameter[world].item() if isinstance(parameter, np.ndarray) else parameter


def _clamped(distribution: Distribution, parameters: list[Any]) -> tuple[list[Any], Any, Any]:
    """The parameters with a straying probability brought into range, and where it was out."""
    position = distribution.straying
    if position is None:
        return parameters, None, None
    probability = np.asarray(parameters[position], float)
    if probability.min(initial=0) >= 0 and probability.max(initial=1) <= 1:
        return parameters, None, None
    clamped = [*parameters[:position], probability.clip(0, 1), *parameters[position + 1 :]]
    return clamped, probability < 0, probability > 1 + ROUNDING


def draw(
    distribution: Distribution, parameters: list[Any], generator: np.random.Generator, size: int
) -> Drawn:
    """Check the parameters, and draw a value for each of `size` worlds."""
    check(distribution, parameters)
    parameters, below, above = _clamped(distribution, parameters)
    values = distribution.draw(generator, size, *parameters)
    if below is None:
        return Drawn(values)
    return Drawn(values, np.broadcast_to(below, size), np.broadcast_to(above, size))


def log_density(distribution: Distribution, parameters: list[Any], values: Numbers) -> Numbers:
    """The log density or mass under checked parameters; minus infinity outside the support.

    The values are numbers of the support's kind, laid out as `draw` gives them or one for all
    worlds. The result has no axis for the worlds if nothing given has one.
    """
    parameters, _, above = _clamped(distribution, parameters)
    values = np.asarray(values, float)
    with np.errstate(all="ignore"):
        inside = distribution.contains(values, *parameters)
        if inside is False:  # a list of the wrong length
            return np.asarray(-np.inf)
        if above is not None:
            inside = inside & ~above
        density = distribution.log_density(_Functions(), values, *parameters)
        return np.where(inside, density, -np.inf)

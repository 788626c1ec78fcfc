"""Drawing and scoring a value for each of many worlds.

Every number in the parameters is a Python number or an array with an entry for each world.
"""

from typing import Any, NamedTuple

import numpy as np

from . import special, vectors
from .counts import ROUNDING
from .declaration import Distribution, numbers_in
from .finite import ANY_TERM
from .functions import Functions, Numbers


class _Arrays(Functions):
    log1p = staticmethod(np.log1p)
    exp = staticmethod(np.exp)
    expm1 = staticmethod(np.expm1)
    abs = staticmethod(np.abs)
    atan2 = staticmethod(np.arctan2)
    log_gamma = staticmethod(special.log_gamma)
    log_normal_cdf = staticmethod(special.log_normal_cdf)
    log_gamma_below = staticmethod(special.log_gamma_below)
    log_gamma_above = staticmethod(special.log_gamma_above)
    log_beta_below = staticmethod(special.log_beta_below)
    log_beta_above = staticmethod(special.log_beta_above)
    whitened = staticmethod(vectors.whitened)

    def log(self, x: Numbers) -> Numbers:
        return np.log(np.asarray(x, float))

    def sqrt(self, x: Numbers) -> Numbers:
        return np.sqrt(np.asarray(x, float))

    def times_log(self, factor: Numbers, x: Numbers) -> Numbers:
        return np.where(factor == 0, 0.0, factor * self.log(x))

    def times_log1p(self, factor: Numbers, x: Numbers) -> Numbers:
        return np.where(factor == 0, 0.0, factor * np.log1p(np.asarray(x, float)))


ARRAYS = _Arrays()


class Drawn(NamedTuple):
    # One row a world: float64 or int64 numbers, or for a finite support positions in its list.
    values: Numbers
    parameters: list[Any]  # with a straying probability brought into range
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
        return Drawn(values, parameters)
    return Drawn(values, parameters, np.broadcast_to(below, size), np.broadcast_to(above, size))


def log_density(distribution: Distribution, parameters: list[Any], values: Numbers) -> Numbers:
    """The log density or mass under checked parameters; minus infinity outside the support.

    The values are numbers of the support's kind, laid out as `draw` gives them or one for all
    worlds. The result has no axis for the worlds if nothing given has one.
    """
    parameters, _, above = _clamped(distribution, parameters)
    values = np.asarray(values, float)
    if distribution.is_vector:
        values = list(values.T)
    with np.errstate(all="ignore"):
        inside = distribution.contains(values, *parameters)
        if inside is False:  # a list of the wrong length
            return np.asarray(-np.inf)
        if above is not None:
            inside = inside & ~above
        density = distribution.log_density(ARRAYS, values, *parameters)
        is_whole = type(inside) is type(density) is np.ndarray and inside.shape == density.shape
        return density if is_whole and inside.all() else np.where(inside, density, -np.inf)

"""Each latent value as a function of coordinates that range over all the real numbers."""

from math import inf
from typing import Any

import numpy as np

from ....circuits.tape.nodes import Node, Number, Tape
from ....circuits.tape.operations import MAX, MIN, Array
from ....circuits.tape.walks import Values
from ....model.distributions.continuous import normal_log_density
from ....worlds.tracing.variables import Draw, mapped

_FURTHEST_LOG = 12.0  # of a prior draw, on a logarithmic scale


class Latent:
    """A value that is its own coordinate. Parameters are numbers over the coordinates."""

    def __init__(self, tape: Tape, draw: Draw, parameters: list[Any]) -> None:
        self.tape = tape
        self.draw = draw
        self.parameters = parameters
        self.coordinates = draw.inputs
        self.values: list[Number] = list(draw.inputs)
        self.log_jacobian: Number = 0.0

    def log_prior(self) -> Number:
        distribution = self.draw.distribution
        value = self.values if distribution.is_vector else self.values[0]
        return distribution.log_density(self.tape, value, *self.parameters) + self.log_jacobian

    def from_prior(self, values: Values, rng: np.random.Generator, count: int) -> list[Array]:
        """Its coordinates for some draws of the prior, roughly, given those before it."""
        noise = rng.standard_normal((len(self.coordinates), count))
        try:
            drawn = self.draw.distribution.draw(rng, count, *mapped(values, self.parameters))
        except ValueError:
            return list(noise)
        coordinates = self.locate(values, drawn)
        return list(np.where(np.isfinite(coordinates), coordinates, noise))

    def locate(self, values: Values, drawn: Array) -> Array:
        return drawn


class Bounded(Latent):
    def __init__(
        self, tape: Tape, draw: Draw, parameters: list[Any], low: Number, high: Number
    ) -> None:
        super().__init__(tape, draw, parameters)
        self.low, self.high = low, high
        self.coordinates = [u := tape.input()]
        if low == -inf or high == inf:
            self.values = [low + tape.exp(u) if high == inf else high - tape.exp(u)]
            self.log_jacobian = u
        else:
            share = tape.sigmoid(u)
            self.values = [low + (high - low) * share]
            self.log_jacobian = tape.log(high - low) + tape.log(share) + tape.log(1 - share)

    def locate(self, values: Values, drawn: Array) -> Array:
        above = 0.0 if self.low == -inf else np.log(drawn - values(self.low))
        below = 0.0 if self.high == inf else np.log(values(self.high) - drawn)
        return np.clip(below if self.low == -inf else above - below, -_FURTHEST_LOG, _FURTHEST_LOG)


class Simplex(Latent):
    """Each coordinate takes a share of what those before it leave."""

    def __init__(self, tape: Tape, draw: Draw, parameters: list[Any]) -> None:
        super().__init__(tape, draw, parameters)
        self.coordinates = [tape.input() for _ in draw.inputs[1:]]
        left: Number = 0.0
        logs = []
        for u in self.coordinates:
            kept = tape.softplus(u)
            logs.append(left + u - kept)
            left = left - kept
        self.values = [tape.exp(log) for log in (*logs, left)]
        self.log_jacobian = tape.total([*logs, left])

    def locate(self, values: Values, drawn: Array) -> Array:
        later = drawn.T[:0:-1].cumsum(0)[::-1]
        return np.log(drawn.T[:-1] / later).clip(-_FURTHEST_LOG, _FURTHEST_LOG)


class _Standardised(Latent):
    def from_prior(self, values: Values, rng: np.random.Generator, count: int) -> list[Array]:
        return list(rng.standard_normal((len(self.coordinates), count)))


class Correlated(_Standardised):
    """A Gaussian vector, as its mean plus its covariance's Cholesky factor times white noise."""

    def __init__(self, tape: Tape, draw: Draw, parameters: list[Any]) -> None:
        super().__init__(tape, draw, parameters)
        self.coordinates = [tape.input() for _ in draw.inputs]
        mean, covariance = parameters
        self.values = [
            tape.total([centre, *[a * u for a, u in zip(row, self.coordinates, strict=False)]])
            for centre, row in zip(mean, tape.cholesky(covariance), strict=True)
        ]

    def log_prior(self) -> Number:
        return self.tape.total(
            [normal_log_density(self.tape, u, 0.0, 1.0) for u in self.coordinates]
        )


class Recentred(_Standardised):
    """A member of a hierarchy, measured from where it would be if its data were Gaussian.

    Two settings describe the data: their precision, and that times their centre. With both 0 this
    is the non-centred form, and with much data it tends to the centred one. Unlike a fixed blend
    of the two (Gorinova, Moore and Hoffman 2020), it leaves no funnel at any scale.
    """

    def __init__(self, tape: Tape, draw: Draw, parameters: list[Any], form: list[Number]) -> None:
        super().__init__(tape, draw, parameters)
        self.location, self.scale = location, scale = form
        self.coordinates = [u := tape.input()]
        self.settings = precision, pull = tape.input(), tape.input()
        self.log_jacobian = tape.log(scale) - 0.5 * tape.log1p(precision * (scale * scale))
        width = tape.exp(self.log_jacobian)
        value = location + width * (u + width * (pull - precision * location))
        if draw.distribution.name == "lognormal":
            self.log_jacobian, value = self.log_jacobian + value, tape.exp(value)
        self.values = [value]


class Innovation(_Standardised):
    """A step of a series, measured from where the step before and its own readings put it.

    A reading is a value and a deviation. The form is linear in the step before, so that the tape
    can run the series as a parallel prefix.
    """

    def __init__(
        self,
        tape: Tape,
        draw: Draw,
        parameters: list[Any],
        form: list[Number],
        readings: list[tuple[float, Number]],
    ) -> None:
        super().__init__(tape, draw, parameters)
        location, scale = form
        self.coordinates = [u := tape.input()]
        precisions = [tape.reciprocal(tape.times(spread, spread)) for _, spread in readings]
        pull = tape.combine(zip(precisions, [value for value, _ in readings], strict=True))
        log_kept = -tape.log1p(tape.times(tape.total(precisions), scale * scale))
        self.log_jacobian = tape.log(scale) + 0.5 * log_kept
        width = tape.exp(self.log_jacobian)
        self.values = [tape.times(tape.exp(log_kept), location) + width * (u + width * pull)]


def location_and_scale(tape: Tape, draw: Draw, parameters: list[Any]) -> list[Number] | None:
    distribution = draw.distribution
    if distribution.name == "lognormal":
        return parameters
    if distribution.location is None or distribution.is_vector:
        return None
    location = parameters[distribution.location]
    if distribution.variance is not None:
        return [location, tape.sqrt(parameters[distribution.variance])]
    return None if distribution.scale is None else [location, parameters[distribution.scale]]


def latent_for(
    tape: Tape, draw: Draw, parameters: list[Any], limits: tuple[Number, Number]
) -> Latent:
    """`limits` are the evidence's."""
    distribution = draw.distribution
    if distribution.is_vector:
        return (Simplex if distribution.simplex else Correlated)(tape, draw, parameters)
    low, high = distribution.bounds(*parameters)
    low, high = tightest(tape, [low, limits[0]], True), tightest(tape, [high, limits[1]], False)
    if low == -inf and high == inf:
        return Latent(tape, draw, parameters)
    return Bounded(tape, draw, parameters, low, high)


def tightest(tape: Tape, limits: list[Number], are_lower: bool) -> Number:
    """The greatest of some lower limits, or the least of some upper ones."""
    loosest = -inf if are_lower else inf
    known = (max if are_lower else min)([x for x in limits if type(x) is not Node], default=loosest)
    numbers: list[Number] = list(dict.fromkeys([x for x in limits if type(x) is Node]))
    is_implied = are_lower and known <= 0 and any(node.positive for node in numbers)
    if not numbers or (known != loosest and not is_implied):
        numbers.append(known)
    while len(numbers) > 1:
        numbers = [*numbers[2:], tape.apply(MAX if are_lower else MIN, *numbers[:2])]
    return numbers[0]

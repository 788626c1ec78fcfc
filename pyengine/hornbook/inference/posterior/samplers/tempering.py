"""Sequential Monte Carlo from an easy density to the posterior (Del Moral, Doucet and Jasra 2006).

The particles are kept in islands that never exchange any, so that their estimates of the
normalising constant can be compared.
"""

from collections.abc import Callable
from math import lgamma, log, pi
from typing import NamedTuple

import numpy as np

from ....circuits.tape.operations import Array
from ...estimates.samples import resample
from .metric import Metric
from .moves import LogDensity, Walkers

ISLANDS = 8
_FREEDOM = 7.0
_KEPT_SHARE = 0.6  # of the effective size, at each temperature
_MOST_TEMPERATURES = 200


class Reference:
    """A mixture of Student's t distributions, each a centre, a metric and a share."""

    def __init__(self, parts: list[tuple[Array, Metric, float]]) -> None:
        self.centres = [centre for centre, _, _ in parts]
        self.metrics = [metric for _, metric, _ in parts]
        self.shares = np.array([share for _, _, share in parts]) / sum(part[2] for part in parts)
        size = len(self.centres[0])
        self.freedom = freedom = _FREEDOM + size
        self._inverses = [
            Metric(np.linalg.inv(m.root) if m.is_dense else 1 / m.root) for m in self.metrics
        ]
        constant = lgamma((freedom + size) / 2) - lgamma(freedom / 2) - size / 2 * log(freedom * pi)
        self._logs = np.log(self.shares) + constant - [m.log_volume() for m in self.metrics]

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        noise = rng.standard_normal((len(self.centres[0]), count))
        noise *= np.sqrt(self.freedom / rng.chisquare(self.freedom, count))
        parts = rng.choice(len(self.shares), count, p=self.shares)
        for part, (centre, metric) in enumerate(zip(self.centres, self.metrics, strict=True)):
            noise[:, parts == part] = centre + metric.colour(noise[:, parts == part])
        return noise

    def __call__(self, points: Array) -> tuple[Array, Array]:
        power = self.freedom + len(points)
        logs, slopes = [], []
        for centre, inverse, constant in zip(self.centres, self._inverses, self._logs, strict=True):
            white = inverse.colour(points - centre)
            squares = np.square(white).sum(0)
            logs.append(constant - power / 2 * np.log1p(squares / self.freedom))
            slopes.append(inverse.pull(white) * (-power / (self.freedom + squares)))
        total = np.logaddexp.reduce(logs)
        return total, sum(np.exp(own - total) * g for own, g in zip(logs, slopes, strict=True))


class Tempered(NamedTuple):
    points: Array  # equally weighted
    log_constant: float
    error: float
    temperatures: int


def temper(
    density: LogDensity,
    reference: Reference,
    each: int,
    has_jumps: bool,
    rng: np.random.Generator,
    tick: Callable[[float], None],
) -> Tempered | None:
    """Use `each` particles on an island. None if none of them finds any density."""
    heat, step = 0.0, 0.5

    def blend(points: Array) -> tuple[Array, Array]:
        (values, slopes), (easy, easy_slopes) = density(points), reference(points)
        return easy + heat * (values - easy), easy_slopes + heat * (slopes - easy_slopes)

    points = reference.draw(rng, ISLANDS * each)
    logs = np.zeros(ISLANDS)
    for temperature in range(1, _MOST_TEMPERATURES):
        tick(heat)
        gaps = (density(points)[0] - reference(points)[0]).reshape(ISLANDS, each)
        if not np.isfinite(gaps).any():
            return None
        rise = _largest_rise(gaps[np.isfinite(gaps)], 1 - heat)
        heat = 1.0 if rise == 1 - heat else heat + rise
        totals = np.logaddexp.reduce(rise * gaps, 1)
        logs += totals - log(each)
        # An island that has died out counts as 0, and goes on with another's particles.
        homes = np.where(np.isfinite(totals), np.arange(ISLANDS), totals.argmax())
        rows = [home * each + _resampled(rise * gaps[home], each, rng) for home in homes]
        walkers = Walkers(blend, points[:, np.concatenate(rows)], rng)
        step = _stir(walkers, step, has_jumps)
        points = walkers.points
        if heat == 1:
            shares = np.exp(logs - logs.max())
            rows = _resampled(np.repeat(logs, each), ISLANDS * each, rng)
            error = shares.std(ddof=1) / shares.mean() / ISLANDS**0.5
            constant = float(logs.max() + np.log(shares.mean()))
            return Tempered(points[:, rng.permutation(rows)], constant, float(error), temperature)
    return None


def _largest_rise(gaps: Array, most: float) -> float:
    gaps = gaps - gaps.max()

    def keeps_enough(rise: float) -> bool:
        weights = np.exp(rise * gaps)
        return bool(weights.sum() ** 2 >= _KEPT_SHARE * len(gaps) * np.square(weights).sum())

    if keeps_enough(most):
        return most
    low, high = -80.0, log(most)
    for _ in range(16):
        middle = (low + high) / 2
        low, high = (middle, high) if keeps_enough(np.exp(middle)) else (low, middle)
    return float(np.exp(low))


def _resampled(log_weights: Array, count: int, rng: np.random.Generator) -> Array:
    return resample(np.exp(log_weights - log_weights.max()), count, rng)


def _stir(walkers: Walkers, step: float, has_jumps: bool) -> float:
    """Move the particles apart, and give the size of step for next time."""
    rng, archive = walkers.rng, walkers.points
    evidence = "points" if has_jumps else "both"
    metric, _ = Metric.unit(len(archive)).refitted(archive, walkers.slopes, evidence)  # type: ignore[arg-type]
    for _ in range(2):
        sizes = step * np.exp(rng.uniform(-1, 0.3, walkers.count))
        chances = walkers.leap(metric, sizes, min(6, 1 + int(1.3 / step))).chances
        step = min(step * float(np.exp(1.5 * (chances.mean() - 0.65))), 1.3)
        for _ in range(2 if has_jumps else 1):
            walkers.hop(archive)
    return step

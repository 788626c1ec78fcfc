"""Markov chains in step, and the moves that leave their density as it is."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ....circuits.tape.operations import Array
from .metric import Metric

LogDensity: TypeAlias = Callable[[Array], tuple[Array, Array]]  # values and gradients

_DIVERGENT = 1000.0  # an error in the energy


class Leap(NamedTuple):
    chances: Array  # of acceptance
    diverged: Array


class Walkers:
    def __init__(self, density: LogDensity, points: Array, rng: np.random.Generator) -> None:
        self.density = density
        self.rng = rng
        self.count = points.shape[1]
        self.place(points)

    def place(self, points: Array) -> None:
        self.points = points
        self.values, self.slopes = self.density(points)

    def select(self, columns: Array) -> None:
        self.points, self.slopes = self.points[:, columns], self.slopes[:, columns]
        self.values = self.values[columns]

    def _accept(self, points: Array, values: Array, slopes: Array, log_ratio: Array) -> Array:
        chances = np.exp(np.minimum(np.fmax(log_ratio, -np.inf), 0.0))
        moves = self.rng.random(self.count) < chances
        self.points = np.where(moves, points, self.points)
        self.values = np.where(moves, values, self.values)
        self.slopes = np.where(moves, slopes, self.slopes)
        return chances

    def leap(self, metric: Metric, sizes: Array, steps: int) -> Leap:
        """Hamiltonian Monte Carlo, with a size of step for each chain."""
        momenta = self.rng.standard_normal(self.points.shape)
        before = self.values - 0.5 * np.add.reduce(momenta * momenta)
        points, values, slopes = self.points, self.values, self.slopes
        for step in range(steps):
            momenta += (sizes if step else 0.5 * sizes) * metric.pull(slopes)
            points = points + sizes * metric.colour(momenta)
            values, slopes = self.density(points)
        momenta += 0.5 * sizes * metric.pull(slopes)
        gain = values - 0.5 * np.add.reduce(momenta * momenta) - before
        return Leap(self._accept(points, values, slopes, gain), ~(gain > -_DIVERGENT))

    def jump(self, points: Array, log_correction: Array = 0.0) -> Array:
        """A Metropolis-Hastings move to these points. Gives the chances of acceptance."""
        values, slopes = self.density(points)
        return self._accept(points, values, slopes, values - self.values + log_correction)

    def hop(self, archive: Array) -> Array:
        """Move by a multiple of the difference of two fixed points (ter Braak and Vrugt 2008).

        The whole difference leads from one mode to another, and a part of it needs no gradient.
        """
        rng, size = self.rng, len(archive)
        first, second = rng.integers(archive.shape[1], size=(2, self.count))
        usual = 1.7 / np.sqrt(size) * np.exp(rng.uniform(-2, 0.3, self.count))
        shares = np.where(rng.random(self.count) < 0.3, 1.0, usual)
        is_moved = rng.random((size, self.count)) < rng.choice([1.0, 1.0, 0.4], self.count)
        return self.jump(self.points + shares * is_moved * (archive[:, first] - archive[:, second]))

"""The error of a particle filter, judged by families that share an ancestor.

Families by first ancestor give the estimator of Chan and Lai. In a long series they dwindle to
one, so families are also counted from later steps, and the largest error that enough of them
vouch for is taken.
"""

import numpy as np

from ...worlds.arrays import picked
from .diagnostics import Scatter
from .samples import Array, Samples, relative_weights

_ENOUGH_FAMILIES = 8


class Lineage:
    def __init__(self, size: int) -> None:
        self._step = 0
        self._ancestors: dict[int, Array] = {0: np.arange(size)}  # of each particle, by their step

    def descend(self, parents: Array) -> None:
        """Keep the first step, and later ones at distances that about double."""
        now = self._step = self._step + 1
        self._ancestors = {
            step: picked(ancestors, parents)
            for step, ancestors in self._ancestors.items()
            if not step or now - step < 2 * (step & -step)
        }
        self._ancestors[now] = np.arange(len(parents))

    def scatter(
        self, particles: Array, samples: Samples, distances: Array
    ) -> tuple[Scatter, float]:
        """From these particles' distances to the mean. Also their effective first ancestors."""
        weights = relative_weights(samples.log_weights, samples.orders)[0]
        weights /= weights.sum()
        pulls = weights * distances.T
        scatters = []
        for ancestors in self._ancestors.values():
            families = picked(ancestors, particles)
            deviations = np.array([np.bincount(families, pull) for pull in pulls])
            scatters.append(Scatter.of(np.bincount(families, weights), deviations.T))
        first = scatters[0]
        reliable = [scatter for scatter in scatters if scatter.parts >= _ENOUGH_FAMILIES]
        if first.parts >= _ENOUGH_FAMILIES or not reliable:
            return first, first.parts
        return max(reliable, key=lambda scatter: scatter.squared_error.sum()), first.parts

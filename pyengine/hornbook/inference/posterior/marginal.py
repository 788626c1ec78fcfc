"""The marginal likelihood of a fit, by tempering from a density shaped like its draws."""

import numpy as np

from ...worlds.tracing.variables import Untraceable
from .fit import Fit
from .samplers.metric import Metric
from .samplers.tempering import Reference, Tempered, temper

_WANTED_ERROR = 0.03
_FIRST_ISLAND = 64  # particles
_SMALL_TAPE = 500  # nodes
_MOST_WORK = 1e8  # nodes evaluated, for one move of all the particles


def log_marginal(fit: Fit, length: int, rng: np.random.Generator) -> Tempered:
    chains, target = fit.chains, fit.target
    assert chains is not None and target is not None
    points = fit.points(length).reshape(target.size, -1)
    centre = points.mean(1, keepdims=True)
    if chains.archive is None:
        parts = [(centre, chains.metric, 0.8), (centre, Metric(1.4 * chains.metric.root), 0.1)]
        parts.append((centre, Metric(3 * chains.metric.root), 0.1))
    else:
        parts = [(centre, chains.metric.refitted(points, points, "points")[0], 0.5)]
        parts += [
            (mode.point, mode.metric, np.exp(mode.log_mass - chains.modes[0].log_mass))
            for mode in chains.modes
        ]
    each = _FIRST_ISLAND * (4 if target.gradient.size < _SMALL_TAPE else 1)
    while True:
        found = temper(
            target, Reference(parts), each, chains.has_jumps, rng, fit.progress.tempering
        )
        if found is None:
            raise Untraceable("its marginal likelihood is out of reach")
        work = 32 * each * found.temperatures * (target.gradient.size + target.size**2 / 8)
        if found.error < _WANTED_ERROR or work > _MOST_WORK or each > 2000:
            return found
        each *= 4

"""Where the chains begin: at a mode, with its curvature, or among tempered particles."""

import numpy as np

from ....circuits.tape.operations import Array
from ....worlds.tracing.variables import Untraceable
from ..joint.target import Target
from ..progress import Progress
from .chains import Chains
from .metric import MOST_DENSE, Metric
from .modes import Mode, climb, modes_from
from .tempering import Reference, temper

_PRIOR_DRAWS = 96
_SMALL_TAPE, _LARGE_TAPE = 2000, 30_000  # nodes
_MOST_SEARCHES = 4
_SCOUTING_STEPS = 25


def started(target: Target, rng: np.random.Generator, progress: Progress) -> Chains:
    """Chains that have been warmed up."""
    count = 16 if target.gradient.size < _SMALL_TAPE else 8
    prior = target.prior_points(rng, _PRIOR_DRAWS)
    modest = target.modest_points(prior, rng, _PRIOR_DRAWS)
    target.check_domains(np.hstack([prior, modest]))
    has_jumps = target.gradient.has_jumps
    is_searched = not has_jumps and not target.density.has_funnel and target.size <= MOST_DENSE
    modes = _searched(target, prior, modest, rng, progress) if is_searched else []

    def tick() -> None:
        progress.show("Warming up", chains.gradients, "gradients")

    if has_jumps or len(modes) > 1:
        archive = _tempered(target, prior, modest, modes, rng, progress)
        metric = modes[0].metric if modes else Metric(archive.std(1, keepdims=True) + 1e-12)
        chains = Chains(target, archive[:, :count], metric, rng, tick, archive, modes)
    elif modes and (points := _around(target, modes[0], rng, count)) is not None:
        chains = Chains(target, points, modes[0].metric, rng, tick)
    else:
        points = _usable(target, np.hstack([modest, prior]), count)
        chains = Chains(target, points, Metric.unit(target.size), rng, tick)
    chains.warm_up()
    return chains


def _usable(target: Target, points: Array, count: int) -> Array:
    """The first points that have a density, repeated if there are too few."""
    found = np.zeros((len(points), 0))
    for start in range(0, points.shape[1], count):
        values, slopes = target(some := points[:, start : start + count])
        found = np.hstack([found, some[:, np.isfinite(values + slopes.sum(0))]])
        if found.shape[1] >= count:
            break
    if not found.size:
        raise Untraceable("no draw from the prior makes the evidence possible")
    return found[:, np.arange(count) % found.shape[1]]


def _searched(
    target: Target, prior: Array, modest: Array, rng: np.random.Generator, progress: Progress
) -> list[Mode]:
    """Climb from draws of the prior, and again for as long as that finds new modes."""
    nodes = target.gradient.size + target.size**2 // 2
    count = 24 if nodes < _SMALL_TAPE / 2 else 12 if nodes < _LARGE_TAPE / 2 else 6
    if target.is_hierarchy and nodes > _SMALL_TAPE:
        count = 4
    modes: list[Mode] = []
    if target.is_hierarchy:  # a short climb shows how much the data say of each member
        points = _usable(target, np.hstack([modest, prior]), 4)
        for _ in range(2):
            points, values, _ = climb(target, points, lambda: None, _SCOUTING_STEPS)
            points = target.recentre(points[:, [values.argmax()]], points, rng)
        modest[:, ::4] = points[:, np.arange(_PRIOR_DRAWS // 4) % 4]
    for search in range(_MOST_SEARCHES):
        mixed = np.stack([modest, prior, prior], 2)[:, rng.permutation(_PRIOR_DRAWS)]
        mixed[:, :, 2] = np.roll(mixed[:, :, 2], _PRIOR_DRAWS // 2, 1)
        starts = _usable(target, mixed.reshape(target.size, -1), count)
        before = max(len(modes), 1)
        modes = modes_from(
            target,
            starts,
            modes,
            lambda n=search: progress.show("Seeking modes", n + 1, "rounds"),  # type: ignore[misc]
        )
        if len(modes) <= before:
            break
    return modes


def _around(target: Target, mode: Mode, rng: np.random.Generator, count: int) -> Array | None:
    """Draws of the mode's Gaussian; None if the density is nothing like it."""
    noise = rng.standard_normal((target.size, count))
    points = mode.point + mode.metric.colour(noise)
    misses = abs(target(points)[0] - mode.value + np.square(noise).sum(0) / 2)
    bar = 3 + target.size
    if not np.median(misses) < bar and not target.is_hierarchy:
        return None
    return np.where(misses < bar, points, mode.point + 0.05 * (points - mode.point))


def _tempered(
    target: Target,
    prior: Array,
    modest: Array,
    modes: list[Mode],
    rng: np.random.Generator,
    progress: Progress,
) -> Array:
    parts = []
    for points, share in ((prior, 0.8), (modest, 0.2)):
        low, middle, high = np.quantile(points, [0.1, 0.5, 0.9], axis=1, keepdims=True)
        parts.append((middle, Metric(np.maximum((high - low) / 2.2, 1e-9)), share))
    if modes and target.gradient.size > _SMALL_TAPE / 4:  # too dear to cool all the way
        parts += [(m.point, m.metric, 9 * np.exp(m.log_mass - modes[0].log_mass)) for m in modes]
    each = int(np.clip(200_000 // target.gradient.size, 16, 128))
    tempered = temper(
        target, Reference(parts), each, target.gradient.has_jumps, rng, progress.tempering
    )
    if tempered is None:
        raise Untraceable("no draw from the prior makes the evidence possible")
    return tempered.points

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
_MOST_SEARCHES, _MOST_MODES = 16, 30
_STARTS_A_MODE = 6  # in a row that must find no new one
_LARGE_HIERARCHY = 50  # coordinates
_SCOUTING_STEPS = 25


def started(target: Target, rng: np.random.Generator, progress: Progress) -> Chains:
    count = 16 if target.gradient.size < _SMALL_TAPE else 8
    prior = target.prior_points(rng, _PRIOR_DRAWS)
    modest = target.modest_points(prior, rng, _PRIOR_DRAWS)
    target.check_domains(np.hstack([prior, modest]))
    has_jumps = target.gradient.has_jumps
    is_searched = not has_jumps and not target.density.has_funnel and target.size <= MOST_DENSE
    modes, is_cut_short = (
        _searched(target, prior, modest, rng, progress) if is_searched else ([], False)
    )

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
    chains.may_lack_modes = is_cut_short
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
) -> tuple[list[Mode], bool]:
    """Climb from draws of the prior and, if that finds several modes, until it finds no more.
    Also says whether it was still finding them when it had to stop."""
    nodes = target.gradient.size + target.size**2 // 2
    count = 24 if nodes < _SMALL_TAPE / 2 else 12 if nodes < _LARGE_TAPE / 2 else 6
    modes: list[Mode] = []

    def tick() -> None:
        progress.show("Seeking modes", len(modes), "found")

    if target.is_hierarchy:  # a short climb shows how much the data say of each member
        points = _usable(target, np.hstack([modest, prior]), 4)
        for _ in range(2):
            points, values, _ = climb(target, points, tick, _SCOUTING_STEPS)
            points = target.recentre(points[:, [values.argmax()]], points, rng)
        if target.size > _LARGE_HIERARCHY:  # its chains will show if they fall apart
            return modes_from(target, points, [], tick, 4 * _SCOUTING_STEPS, 1), False
        modest[:, ::4] = points[:, np.arange(_PRIOR_DRAWS // 4) % 4]
    fruitless = 0
    for _ in range(_MOST_SEARCHES):
        kinds = [modest, prior, np.roll(prior, _PRIOR_DRAWS // 2, 1)]
        if len(modes) > 1:
            kinds = [_relabelled(target, modes, rng), prior, _relabelled(target, modes, rng)]
        mixed = np.stack(kinds, 2)[:, rng.permutation(_PRIOR_DRAWS)].reshape(target.size, -1)
        before = len(modes)
        modes = modes_from(target, _usable(target, mixed, count), modes, tick)
        fruitless = fruitless + count if len(modes) <= before else 0
        if len(modes) < 2 or fruitless >= _STARTS_A_MODE * len(modes):
            return modes, False
        if len(modes) > _MOST_MODES:
            return modes, True
    return modes, fruitless < len(modes)


def _relabelled(target: Target, modes: list[Mode], rng: np.random.Generator) -> Array:
    """Known modes with the values of each clause shuffled, as a mixture's components can be."""
    points = np.hstack([modes[i].point for i in rng.integers(len(modes), size=_PRIOR_DRAWS)])
    families: dict[object, list[int]] = {}
    for row, owner in enumerate(target.owners):
        if len(owner.values) == 1:
            families.setdefault(owner.draw.name[0], []).append(row)
    keys = rng.random((max(map(len, families.values()), default=0), _PRIOR_DRAWS))
    for rows in families.values():
        points[rows] = np.take_along_axis(points[rows], keys[: len(rows)].argsort(0), 0)
    return points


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

"""Climbing from many starts at once, and the Gaussian that fits each summit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....circuits.tape.operations import Array
from .metric import Metric, power
from .moves import LogDensity

_MOST_CLIMBING_STEPS = 400
_MOST_NEWTON_STEPS = 25
_MOST_POLISHED = 30
_NEGLIGIBLE = 9.0  # the logarithm of the ratio of two modes' masses
_OUT_OF_REACH = 30.0  # and of their heights


class Mode(NamedTuple):
    point: Array  # a column
    value: float
    metric: Metric

    @property
    def log_mass(self) -> float:
        return self.value + self.metric.log_volume()

    def distances(self, points: Array) -> Array:
        """Their squares, in standard deviations."""
        return np.square(self.metric.whiten(points - self.point)).sum(0)


def climb(
    density: LogDensity, points: Array, tick: Callable[[], None], turns: int = _MOST_CLIMBING_STEPS
) -> tuple[Array, Array, Array]:
    """BFGS from each column: the ends, their values, and their inverse Hessians.

    Each turn tries one step for each start, so a start that must shorten its step delays no other.
    """
    size, count = points.shape
    values, slopes = density(points)
    inverse = np.tile(np.eye(size), (count, 1, 1))
    reach, shares = np.ones(count), np.ones(count)
    calm = np.where(np.isfinite(values + slopes.sum(0)), 0, 9)
    for turn in range(turns):
        tick()
        direction = np.einsum("kij,jk->ik", inverse, slopes)
        steps = direction * (shares * np.minimum(1, reach / abs(direction).max(0)))
        promised = np.add.reduce(steps * slopes)
        new_values, new_slopes = density(points + steps)
        gains, bends = new_values - values, slopes - new_slopes
        curvature = np.add.reduce(steps * bends)
        is_taken = (gains >= 1e-4 * promised) & np.isfinite(curvature) & (calm < 3)
        weight = np.where(is_taken & (curvature > 1e-10 * promised), 1 / curvature, 0.0)
        s, y = np.where(weight, steps, 0.0), np.where(weight, bends, 0.0)
        hy = np.einsum("kij,jk->ik", inverse, y)
        half = s * (0.5 * weight * (1 + weight * np.add.reduce(y * hy))) - weight * hy
        update = s.T[:, :, None] * half.T[:, None, :]
        inverse += update + update.transpose(0, 2, 1)
        inverse[is_taken & (weight == 0)] *= 2  # no curvature was felt: stride further
        points = np.where(is_taken, points + steps, points)
        values = np.where(is_taken, new_values, values)
        slopes = np.where(is_taken, new_slopes, slopes)
        length = abs(steps).max(0)
        reach = np.where(is_taken, np.maximum(reach, 3 * length), np.maximum(length, 1))
        shortening = np.fmin(np.fmax(0.5 * promised / (promised - gains), 0.05), 0.5)
        shares = np.where(is_taken, 1.0, shares * shortening)
        calm = np.where(promised > 1e-3, calm * (calm > 2), calm + 1)
        is_done = calm >= 3
        is_lost = values < np.max(values) - 10 * _OUT_OF_REACH
        if is_done.all() or (turn > 40 + 4 * size and (is_done | is_lost).all()):
            break
    return points, values, inverse


def polished(density: LogDensity, point: Array, metric: Metric) -> Mode | None:
    """Newton's method, on a Hessian from differences of gradients. None if it finds no summit."""
    size = len(point)
    nudges = 0.05 * np.hstack([np.zeros((size, 1)), np.eye(size), -np.eye(size)])
    shares = 0.4 ** np.arange(8)
    for _ in range(_MOST_NEWTON_STEPS):
        values, slopes = density(point + metric.colour(nudges))
        slopes = metric.pull(slopes)
        hessian = (slopes[:, size + 1 :] - slopes[:, 1 : size + 1]) / 0.1
        if not np.isfinite(hessian).all():
            metric = Metric(0.05 * metric.root)
            continue
        bends, axes = np.linalg.eigh(0.5 * (hessian + hessian.T))
        root = axes / np.sqrt(np.maximum(abs(bends), 1e-6))
        pull, metric = root.T @ slopes[:, :1], metric.times(root)
        if np.square(pull).sum() < 0.05 and bends[0] > 0.01:
            return Mode(point + metric.colour(pull), float(values[0]), metric)
        tries = point + metric.colour(pull) * shares
        heights = density(tries)[0]
        if heights.max() > values[0]:
            point = tries[:, [heights.argmax()]]
        elif abs(np.log(abs(bends))).max() < 1:
            return Mode(point, float(values[0]), metric) if bends[0] > 0 else None
    return None


def modes_from(
    density: LogDensity,
    starts: Array,
    known: list[Mode],
    tick: Callable[[], None],
    turns: int = _MOST_CLIMBING_STEPS,
    most: int = _MOST_POLISHED,
) -> list[Mode]:
    """The modes that matter among those known and those that the starts lead to, heaviest first."""
    points, values, inverses = climb(density, starts, tick, turns)
    modes = list(known)
    is_open = np.isfinite(values)
    for mode in modes:
        is_open &= mode.distances(points) > 1
    best = max([values.max(), *[mode.value for mode in modes]])
    for _ in range(most):
        is_open &= values > best - _OUT_OF_REACH - len(points)
        if not is_open.any():
            break
        tick()
        column = np.where(is_open, values, -np.inf).argmax()
        is_open[column] = False
        try:
            found = polished(density, points[:, [column]], Metric(power(inverses[column], 0.5)))
        except np.linalg.LinAlgError:
            continue
        if found and all(mode.distances(found.point)[0] > 1 for mode in modes):
            modes.append(found)
            is_open &= found.distances(points) > 1
            best = max(best, found.value)
    modes.sort(key=lambda mode: -mode.log_mass)
    return [mode for mode in modes if mode.log_mass > modes[0].log_mass - _NEGLIGIBLE]


def swapped(modes: list[Mode], points: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each point, carried from its nearest mode to the same place in another; and the correction
    that makes this a Metropolis-Hastings proposal."""
    count, columns = len(modes), np.arange(points.shape[1])
    volumes = np.array([mode.metric.log_volume() for mode in modes])
    white = np.array([mode.metric.whiten(points - mode.point) for mode in modes])
    homes = np.square(white).sum(1).argmin(0)
    aims = rng.integers(count, size=len(columns))
    noise = white[homes, :, columns].T
    moved = np.array([mode.point + mode.metric.colour(noise) for mode in modes])[aims, :, columns].T
    arrives = np.array([mode.distances(moved) for mode in modes]).argmin(0) == aims
    return moved, np.where(arrives, volumes[aims] - volumes[homes], -np.inf)

"""Hamiltonian Monte Carlo on many chains, which learn their settings from each other.

All chains take paths of one jittered length, which suits arrays better than the no-U-turn sampler
(Hoffman, Radul and Sountsov 2021).
"""

from collections.abc import Callable
from math import acos, ceil, exp
from typing import NamedTuple

import numpy as np

from ....circuits.tape.operations import Array
from ..joint.target import Target
from .metric import Evidence, Metric
from .modes import Mode, swapped
from .moves import Leap, Walkers

_WINDOWS = (8, 10, 12, 16, 20, 25, 30, 40, 50, 60)  # of the warm-up, in moves of 16 chains
_SETTLED = 0.5  # the logarithm of a change of scale
_MOST_STEPS = 128
_MOST_RECENTRINGS = _MOST_SOFTENINGS = 4
_NODES_A_GROUP = 1000


class Gait(NamedTuple):
    """How chains move, while they learn nothing."""

    metric: Metric
    step: float
    reach: float
    has_jumps: bool
    archive: Array | None
    modes: list[Mode]

    def move(self, walkers: Walkers, most_steps: int = _MOST_STEPS) -> tuple[Leap, int]:
        """Also gives the number of gradients that it took."""
        rng = walkers.rng
        length = rng.uniform(1.3, 2.1 * self.reach)
        steps = min(max(2, ceil(length / self.step)), 8 if self.has_jumps else most_steps)
        size = min(self.step, length / steps)
        leap = walkers.leap(self.metric, size * rng.uniform(0.75, 1.15, walkers.count), steps)
        hops = 0 if self.archive is None else 4 if self.has_jumps else 1
        for _ in range(hops):
            walkers.hop(self.archive)
        if len(self.modes) > 1:
            walkers.jump(*swapped(self.modes, walkers.points, rng))
        return leap, steps + hops


class Chains:
    """With `archive` and `modes`, they also leap from one part of the posterior to another."""

    def __init__(
        self,
        target: Target,
        points: Array,
        metric: Metric,
        rng: np.random.Generator,
        tick: Callable[[], None],
        archive: Array | None = None,
        modes: list[Mode] | None = None,
    ) -> None:
        self.target, self.metric, self.rng, self.tick = target, metric, rng, tick
        self.archive, self.modes = archive, modes or []
        self.may_lack_modes = False
        self.walkers = Walkers(target, points, rng)
        self.has_jumps = target.gradient.has_jumps
        self.step = min(1.0, 1.3 * target.size**-0.25)
        self.reach = 1.0  # the largest standard deviation that is left under the metric
        self.wanted_chance = 0.6 if self.has_jumps else 0.85
        self.gradients = self._recentrings = self._softenings = 0

    @property
    def gait(self) -> Gait:
        return Gait(self.metric, self.step, self.reach, self.has_jumps, self.archive, self.modes)

    def move(self, most_steps: int = _MOST_STEPS) -> Leap:
        self.tick()
        leap, gradients = self.gait.move(self.walkers, most_steps)
        self.gradients += gradients
        return leap

    @property
    def work(self) -> float:
        """The nodes evaluated so far, counting each group's NumPy calls as some more."""
        tape = self.target.gradient
        nodes = tape.size * self.walkers.count + _NODES_A_GROUP * tape.groups
        return float(self.gradients * nodes)

    def warm_up(self, most_work: float, first_window: int = 0) -> None:
        """Tune until a window of moves changes little."""
        stretch = max(1.0, (16 / self.walkers.count) ** 0.5)
        for number, window in enumerate(_WINDOWS[first_window:], first_window):
            is_settled = self._tune(round(window * stretch), 8 << number)
            if is_settled or (number > 2 and self.work > most_work):
                break
        for gain in (1.0, 0.8, 0.6, 0.4, 0.3):
            self._adapt_step(self.move().chances, gain)

    def lengthen(self, worth: float) -> None:
        """Take longer paths if a draw has been worth little: a long tail shows only with time."""
        if self.archive is None and worth < 0.5:
            self.reach *= min(2.5, 1.25 / worth**0.5) if self.reach < 2 else 1.3

    def tread_softly(self, diverged: float) -> None:
        """Shorten the step, a few times at most, if chains have found a narrow place."""
        if diverged > 0.005 and self._softenings < _MOST_SOFTENINGS:
            self._softenings += 1
            self.step *= 0.7

    def _adapt_step(self, chances: Array, gain: float) -> None:
        chance = float(chances.mean())
        factor = 0.2 if chance < 0.05 else exp(gain * (chance - self.wanted_chance))
        self.step = min(1.05, self.step * (2 if chance > 0.99 and gain >= 1 else factor))

    def _tune(self, moves: int, most_steps: int) -> bool:
        walkers = self.walkers
        history = []
        accepted = 0.0
        for _ in range(moves):
            chances = self.move(min(most_steps, _MOST_STEPS)).chances
            self._adapt_step(chances, 1.2)
            accepted += chances.mean() / moves
            history.append((walkers.points, walkers.slopes, walkers.values))
        points, slopes, values = (
            np.array(part[moves // 4 :]) for part in zip(*history, strict=True)
        )
        kept = self._rescue_stragglers(points, values)
        points, slopes, values = points[:, :, kept], slopes[:, :, kept], values[:, kept]
        half = len(values) // 2
        spread = (self.target.size / 2) ** 0.5
        is_climbing = np.median(values[half:] - values[:-half].mean(0)) > 1 + spread
        had_room = self.step * most_steps > self.reach
        is_short = had_room and accepted > 0.4 and self._adapt_reach(points, accepted)
        points, slopes = np.hstack(list(points)), np.hstack(list(slopes))
        evidence: Evidence = "points" if self.has_jumps else "slopes" if self.modes[1:] else "both"
        recentred = None
        if self.archive is None and self._recentrings < _MOST_RECENTRINGS:
            some = points[:, :: 1 + points.shape[1] // 48]
            recentred = self.target.recentre(some, np.hstack([walkers.points, points]), self.rng)
        if recentred is not None:
            self._recentrings += 1
            walkers.place(recentred[:, : walkers.count])
            points = recentred[:, walkers.count :]
            slopes = self.target(points)[1]
            self.metric = self.metric.refitted(points, slopes, evidence)[0]
        self.metric, change = self.metric.refitted(points, slopes, evidence)
        if change > 2 * _SETTLED or recentred is not None:
            self.reach, self.step = 1.0, max(self.step, 0.5 * self.target.size**-0.25)
            return False
        return not (is_climbing or is_short) and change < _SETTLED and bool(kept.all())

    def _rescue_stragglers(self, points: Array, values: Array) -> Array:
        """Put the chains that are far below the rest, or have not moved, where others are."""
        heights = values[len(values) // 2 :].mean(0)
        bar = np.quantile(heights, 0.75) - 15 - 6 * self.target.size**0.5
        kept = (heights > bar) & (points[0] != points[-1]).any(0)
        if not kept.any():
            return ~kept
        columns = np.arange(len(kept))
        self.walkers.select(np.where(kept, columns, self.rng.choice(columns[kept], len(kept))))
        return kept

    def _adapt_reach(self, points: Array, accepted: float) -> bool:
        """Lengthen the paths if some coordinate only creeps, and say so."""
        if self.archive is not None:
            return False
        strides = np.square(np.diff(points, axis=0)).mean((0, 2)) / points.var((0, 2))
        correlation = 1 - float(np.nanmin(strides, initial=4)) / (2 * accepted)
        if correlation < 0.5 or self.reach > self.step * _MOST_STEPS / 2:
            return False
        self.reach *= min(3, 1.6 / acos(min(correlation, 0.99)))
        return correlation > 0.75

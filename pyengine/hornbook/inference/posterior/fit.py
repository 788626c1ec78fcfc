"""Tracing evidence, and sampling its density until the chains have mixed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...circuits.tape.operations import Array
from ...circuits.tape.walks import Values
from ...worlds.tracing.variables import Draw
from . import mixing
from .fitted.completion import Completion
from .fitted.names import Names
from .joint.density import Density
from .joint.target import Target
from .progress import Progress
from .samplers.starting import started

if TYPE_CHECKING:
    from .samplers.chains import Chains

INDEPENDENT_CHAINS = 4
_FIRST_INDEPENDENT = 1000  # for each
_LEAST_MOVES = 20  # for a partial result
_MOST_MOVES = 5000
_MOST_NUMBERS_KEPT = 20_000_000
_MOST_WORK = 6e9  # nodes evaluated, counting a NumPy call as a thousand
_TOLERATED_DIVERGENCES = 0.002
_CAUTIOUS_CHANCES = (0.94, 0.98)


class Fit:
    """Draws for one program and evidence. A query takes the shortest run that serves it, so its
    answer does not depend on what was asked before."""

    def __init__(self, density: Density, seed: int, progress: Progress) -> None:
        self.density = density
        self.names = Names(density)
        self.progress = progress
        self.seed = seed
        self.target = Target(density) if density.latents else None
        self.chains: Chains | None = None
        self._points: list[Array] = []  # by move
        self._diverged: list[Array] = []
        self._first_length = self._most_moves = 0

    @property
    def chain_count(self) -> int:
        return self.chains.walkers.count if self.chains else INDEPENDENT_CHAINS

    def lengths(self) -> Iterator[tuple[int, bool]]:
        """Ever longer runs, each drawn when it is asked for; and whether it is the last."""
        if self.target is None:
            yield from ((_FIRST_INDEPENDENT << doubling, doubling == 6) for doubling in range(7))
            return
        if not self._first_length:
            self._settle(self.target)
        length = self._first_length
        while True:
            self._extend(length)
            yield length, (is_last := length >= self._most_moves)
            if is_last:
                return
            length = min(round(1.3 * length), self._most_moves)

    @property
    def partial_length(self) -> int:
        return len(self._points) if len(self._points) >= _LEAST_MOVES else 0

    def _settle(self, target: Target) -> None:
        """Warm up, tuning again while the first moves go badly, and run until all has mixed."""
        self.chains = chains = started(target, np.random.default_rng(self.seed), self.progress)
        length = (
            max(1900 // self.chain_count, 100) if self.chain_count > 8 else 1200 // self.chain_count
        )
        for chance in (*_CAUTIOUS_CHANCES, None):
            spent = chains.gradients
            self._extend(length)
            cost = (target.gradient.size * self.chain_count + 6000 * target.gradient.groups) * (
                (chains.gradients - spent) / length
            )
            sizes, r_hats = self._judged(length)
            diverges = not chains.has_jumps and np.mean(self._diverged) > _TOLERATED_DIVERGENCES
            is_slow = sizes.min() < 0.04 * length * self.chain_count
            if not chance or not (diverges or is_slow) or 8 * cost * length > _MOST_WORK:
                break
            chains.wanted_chance = chance if diverges else chains.wanted_chance
            self._points, self._diverged = [], []
            chains.tick = lambda: self.progress.show("Tuning again", chains.gradients, "gradients")
            chains.warm_up(first_window=5)
        kept = _MOST_NUMBERS_KEPT // (target.size * self.chain_count)
        self._most_moves = max(length, min(_MOST_MOVES, kept, int(_MOST_WORK / cost)))
        # With many coordinates, chance alone gives some of them a high R-hat.
        slack = (mixing.WORST_R_HAT - 1) * max(1, np.log10(target.size) * 1.5)
        while length < self._most_moves:
            lack = max(mixing.WANTED_SIZE / sizes.min(), (r_hats.max() - 1) / slack)
            if lack <= 1:
                break
            chains.lengthen(sizes.min() / (length * self.chain_count))
            length = min(round(length * min(1.1 * lack, 1.6)), self._most_moves)
            self._extend(length)
            sizes, r_hats = self._judged(length)
        self._first_length = length

    def _extend(self, length: int) -> None:
        chains, count = self.chains, self.chain_count
        assert chains is not None
        chains.tick = lambda: self.progress.show(
            "Sampling", len(self._points) * count, "draws", length * count
        )
        while len(self._points) < length:
            self._diverged.append(chains.move().diverged)
            self._points.append(chains.walkers.points)

    def points(self, length: int) -> Array:
        """By coordinate, chain and move."""
        return np.array(self._points[:length]).transpose(1, 2, 0)

    def _judged(self, length: int) -> tuple[Array, Array]:
        points = self.points(length)
        parts = np.array_split(points, 1 + points.size // 500_000)
        return (
            np.concatenate([mixing.effective_size(part) for part in parts]),
            np.concatenate([mixing.r_hat(part) for part in parts]),
        )

    def worlds(self, length: int, rng: np.random.Generator, few: int = 0) -> Completion:
        """The worlds of a run by chain and then by move, or a few of them at random."""
        size = length * self.chain_count
        if self.target is None:
            return Completion(self.density, Values({}), few or size, rng)
        points = self.points(length).reshape(-1, size)
        if few:
            points = points[:, rng.choice(size, few, replace=False)]
        return Completion(self.density, self.target.values_at(points), few or size, rng)

    def diverging(self, length: int) -> tuple[int, Draw] | None:
        """How many moves diverged, if too many did, and the variable that was oddest at them."""
        if self.target is None or self.target.gradient.has_jumps:
            return None
        diverged = np.array(self._diverged[:length]).T
        # A few at a steep wall are harmless. Those that outlast the smallest steps are not.
        is_cautious = self.chains and self.chains.wanted_chance == _CAUTIOUS_CHANCES[-1]
        if diverged.sum() <= max(
            2, _TOLERATED_DIVERGENCES * (0.5 if is_cautious else 3) * diverged.size
        ):
            return None
        points = self.points(length)
        shifts = (points[:, diverged].mean(1) - points.mean((1, 2))) / points.std((1, 2))
        return int(diverged.sum()), self.target.owners[np.nan_to_num(abs(shifts)).argmax()].draw

    def unmixed(self, length: int) -> tuple[float, float, Draw] | None:
        """The effective size and R-hat of the variable that has mixed worst, if it has badly."""
        if self.target is None or length < self._most_moves:
            return None
        sizes, r_hats = self._judged(length)
        worst = int(r_hats.argmax())
        if r_hats[worst] < 1.05:
            return None
        return float(sizes[worst]), float(r_hats[worst]), self.target.owners[worst].draw

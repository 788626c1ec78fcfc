"""Tracing evidence, and sampling its density until the chains have mixed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...circuits.tape.operations import Array
from ...circuits.tape.walks import Values
from ...worlds.tracing.variables import Draw
from ..parallel.workers import Workers
from . import mixing
from .fitted.completion import Completion
from .fitted.names import Names
from .joint.density import Density
from .joint.target import Target
from .progress import Progress
from .room import bulk_of
from .samplers.starting import started
from .samplers.stretches import Stretches, is_worth_splitting

if TYPE_CHECKING:
    from .samplers.chains import Chains

INDEPENDENT_CHAINS = 4
_FIRST_INDEPENDENT = 1000  # for each
_LEAST_MOVES = 20  # for a partial result
_MOST_MOVES = 5000
_MOST_NUMBERS_KEPT = 20_000_000
_MOST_WORK = 3e9  # as `Chains.work` counts it
_FIRST_MOVES = {16: 118, 8: 150}  # by the number of chains
_MOST_SERIES_GROUPS = 200
_MOVES_REVIEWED = 50  # a whole number of stretches
_SLOW = 0.04  # effective draws for each draw
_LEAST_SIZE, _WORST_R_HAT = 400, 1.03  # of any coordinate
_TOLERATED_DIVERGENCES = 0.002
_CAUTIOUS_CHANCES = (0.94, 0.98)


class Fit:
    """Draws for one program and evidence. A query takes the shortest run that serves it, so its
    answer does not depend on what was asked before."""

    def __init__(self, density: Density, seed: int, progress: Progress) -> None:
        self.density = density
        self.names = Names(density)
        self.progress = progress
        self.workers = Workers()
        self._stretches: Stretches | None = None
        self.seed = seed
        self.target = Target(density) if density.latents else None
        self.chains: Chains | None = None
        self._points: list[Array] = []  # by move
        self._diverged: list[Array] = []
        self._first_length = self._most_moves = 0

    def rest(self) -> None:
        """Let go of what only a running query needs."""
        self._stretches = None
        if self.target:
            self.target.gradient.forget()

    @property
    def bulk(self) -> int:
        return bulk_of(self.density.trace, sum(points.size for points in self._points))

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
    def is_settled(self) -> bool:
        return self.target is None or self._first_length > 0

    @property
    def partial_length(self) -> int:
        return len(self._points) if len(self._points) >= _LEAST_MOVES else 0

    def _settle(self, target: Target) -> None:
        """Run until every coordinate has mixed well enough to trust those that queries show."""
        chains = None
        if not (self.density.has_innovations and target.gradient.groups > _MOST_SERIES_GROUPS):
            chains = self._first_run(target)
        if chains is None:
            # Innovations suit a series with weak data. Strong data pin each of its values down.
            self.density = Density(self.density.trace, self.density.ways, centres_series=True)
            self.names, self.target = Names(self.density), Target(self.density)
            chains = self._first_run(self.target)
        assert chains is not None
        length = len(self._points)
        sizes, r_hats = self._judged(length)
        chains.lengthen(sizes.min() / (length * self.chain_count))
        while length < self._most_moves:
            lack = max(_LEAST_SIZE / sizes.min(), (r_hats.max() - 1) / (_WORST_R_HAT - 1))
            if lack <= 1:
                break
            length = min(round(length * min(1.1 * lack, 1.6)), self._most_moves)
            self._extend(length)
            sizes, r_hats = self._judged(length)
        self._first_length = length

    def _first_run(self, target: Target) -> Chains | None:
        """Warm up, and tune again while the first moves go badly. None if a series mixes slowly."""
        self._points, self._diverged = [], []
        self.chains = chains = started(target, np.random.default_rng(self.seed), self.progress)
        chains.warm_up(_MOST_WORK / 4)
        length = _FIRST_MOVES[self.chain_count]
        for chance in (*_CAUTIOUS_CHANCES, None):
            spent = chains.work
            self._extend(length)
            cost = (chains.work - spent) / length
            worth = self._judged(length)[0].min() / (length * self.chain_count)
            if worth < _SLOW / 2 and self.density.has_innovations:
                return None
            diverges = not chains.has_jumps and np.mean(self._diverged) > _TOLERATED_DIVERGENCES
            if not chance or not (diverges or worth < _SLOW) or 8 * cost * length > _MOST_WORK:
                break
            chains.wanted_chance = chance if diverges else chains.wanted_chance
            self._points, self._diverged = [], []
            chains.tick = lambda: self.progress.show("Tuning again", chains.gradients, "gradients")
            chains.warm_up(_MOST_WORK / 2, first_window=4)
        kept = _MOST_NUMBERS_KEPT // (target.size * self.chain_count)
        self._most_moves = max(length, min(_MOST_MOVES, kept, int(_MOST_WORK / cost)))
        return chains

    def _extend(self, length: int) -> None:
        chains, count = self.chains, self.chain_count
        assert chains is not None
        chains.tick = lambda: self.progress.show(
            "Sampling", len(self._points) * count, "draws", length * count
        )
        while len(self._points) < length:
            points, diverged = self._advance(chains, length - len(self._points))
            self._diverged += diverged
            self._points += points
            if len(self._points) % _MOVES_REVIEWED == 0 and not chains.has_jumps:
                chains.tread_softly(float(np.mean(self._diverged[-_MOVES_REVIEWED:])))

    def _advance(self, chains: Chains, moves_left: int) -> tuple[list[Array], list[Array]]:
        if not is_worth_splitting(chains.target.gradient):
            diverged = chains.move().diverged
            return [chains.walkers.points], [diverged]
        if self._stretches is None or self._stretches.chains is not chains:
            self._stretches = Stretches(chains, self.workers)
        return self._stretches.advance(moves_left)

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

"""The stages of tempering: at each, islands of worlds are weighted, resampled and moved."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import replace
from math import inf, log

import numpy as np

from ...terms.term import Term, conjunction
from ...worlds.steering.addresses import Addresses
from ...worlds.steering.traces import Offer
from ..estimates.samples import Array, effective_size, relative_weights, resample
from ..kernels.moves import Chains, Kernel
from ..kernels.tuning import Move, Tuning
from ..populations.population import Population

ISLANDS = 16

_TRIAL = 64
_MOST_BYTES, _MOST_SINGLES = 32_000_000, 256  # of one trace, and of worlds run one by one
_KEPT_AT_A_STAGE = 0.65  # of the effective size, by weighting
_CHILL_AT_A_STAGE = 0.9  # the deviation of the log weights that cooling may bring
_SURVIVING, _FEWEST_SURVIVING = 0.35, 0.08  # shares of the worlds that are taken along
_STEPS_WHEN_SPLITTING = (2, 8)  # at most, with only choices and with numbers
_NESTED = 0.9  # the least share that must be able to go back
_RENEWAL, _MOST_STEPS = 0.8, 30  # at a stage
_MOST_STAGES = 400


class Unreached(Exception):
    """Tempering found no way to the evidence."""


class Stages:
    chains: Chains
    tuning: Tuning

    def __init__(self, kernel: Kernel, generator: np.random.Generator, budget: float) -> None:
        self.kernel = kernel
        self.generator = generator
        self.log_evidences = np.zeros(ISLANDS)
        self.end = kernel.source.work + budget
        self.size = 0
        self._step_work = 0.0

    @property
    def budget_left(self) -> float:
        return self.end - self.kernel.source.work

    def start(self, series: list[Term], size: int) -> Iterator[None]:
        """Meet the goals in turn. The last one is the whole evidence, and needs no other."""
        self.size = self._affordable(size)
        met, stride = 0, 1
        while met < len(series):
            upto = min(met + stride, len(series))
            goal = series[-1] if upto == len(series) else conjunction(series[:upto])
            kernel = replace(self.kernel, evidence=goal)
            share = yield from self._extend(kernel, is_first=not met, insists=upto == met + 1)
            if share is None:
                stride //= 2
                continue
            met, stride = upto, stride * 2 if share > 0.5 else stride
            if share < 0.9 and met < len(series):
                yield from self._move(stages_left=8 + (len(series) - met) / stride)

    def _affordable(self, size: int) -> int:
        """As many worlds as memory allows, in equal islands."""
        trace = Chains.of(self.kernel.run(Offer.nothing(Addresses(), _TRIAL))).trace
        roomy = max(_MOST_BYTES // trace.cells[..., 0].nbytes, 32 * ISLANDS)
        size = min(size, roomy if self.kernel.source.batched else _MOST_SINGLES)
        return size // ISLANDS * ISLANDS

    def _extend(
        self, kernel: Kernel, is_first: bool, insists: bool
    ) -> Generator[None, None, float | None]:
        """Keep the worlds that meet more evidence, and return their share, unless it is small."""
        offer = (
            Offer.nothing(Addresses(), self.size) if is_first else Offer.whole(self.chains.trace)
        )
        found, rows, tries = [], np.zeros(0, np.intp), 0
        while len(rows) < self.size / 5 and tries < 8:
            worlds = kernel.run(offer)
            yield
            live = np.flatnonzero(worlds.live)
            if not insists and len(live) < self.size / 5:
                return None
            found.append(Chains.of(worlds).select(live))
            rows, tries = np.concatenate([rows, live]), tries + 1
            if len(rows) < tries - 1:
                break
        if len(rows) < 2 * ISLANDS:
            raise Unreached
        self.kernel = kernel
        self._resample(Chains.joined(found), rows, np.full(len(rows), -log(tries)))
        if is_first:
            self.tuning = Tuning(self.chains.trace, self.generator, may_grow=True)
            if kernel.steering.draws_ahead:
                self.tuning.shares[[Move.REDRAW, Move.NUDGE]] = 0
        return len(rows) / (tries * self.size)

    def take_along(self) -> Iterator[None]:
        """Cool the prior by changing the worlds with it, and keeping those that still hold.

        A rare outcome turns ordinary with some chance, and each number shrinks toward its middle.
        Variables that do not matter then cost nothing, however many there are. This is splitting,
        with the power as its level. It needs the cooler worlds to lie within the hotter ones, as
        they do where more failures never help; going back a stage checks that.
        """
        hazard, is_nested = 20.0, False  # the logarithm of the share lost, for each unit of power
        for stage in range(_MOST_STAGES):
            old = self.kernel.steering.power
            if old == 1:
                return
            new = min(old - log(_SURVIVING) / hazard, 1.0)
            cooler, worlds = self.kernel.at(new), self._taken_to(new)
            yield
            rows = np.flatnonzero(worlds.live)
            share = max(len(rows), 1) / self.size
            hazard = max(-log(share) / (new - old), hazard / 2)
            if share < _FEWEST_SURVIVING:
                continue
            self.kernel = cooler
            self._resample(Chains.of(worlds), rows, worlds.weights.ratios[rows], rows)
            has_numbers = len(self.tuning.numeric) > 0
            yield from self._move(
                1 + min(hazard * (1 - new), 20), _STEPS_WHEN_SPLITTING[has_numbers]
            )
            if not is_nested or stage % 6 == 0:
                back = self._taken_to(old).live.reshape(ISLANDS, -1).mean(1)
                if back.mean() < _NESTED:
                    raise Unreached
                self.log_evidences -= np.log(np.maximum(back, 0.5))
                is_nested = stage > 0 and back.min() == 1
        raise Unreached

    def _taken_to(self, power: float) -> Population:
        offer = Offer.whole(self.chains.trace)
        carries = np.ones(self.size, bool)
        return self.kernel.at(power).run(
            offer._replace(carries=carries, power=self.kernel.steering.power)
        )

    def reweigh(self) -> Iterator[None]:
        """Cool the prior and strengthen the observations, by weighting the worlds as they are."""
        yield from self._move(stages_left=12, most=3)
        hottest, longest = self.kernel.steering.power, 1.0
        for _ in range(_MOST_STAGES):
            old, strength = self.chains, self.kernel.strength
            if strength == 1:
                return
            alive = np.repeat(self.log_evidences > -inf, self.size // ISLANDS)
            counts = alive & (old.orders == old.orders[alive].min())
            # The energies only guess how the weights will grow with the power.
            way = _bearable_share(self.kernel.energies(old)[counts])
            # The effective size would not show the loss of a few worlds with many variables.
            way = min(way, longest, _CHILL_AT_A_STAGE / (old.chills[counts].std() + 1e-9))
            stronger = strength + way * (1 - strength) if way < 1 else 1.0
            power = hottest + stronger * (1 - hottest) if way < 1 else 1.0
            kernel, new = replace(self.kernel.at(power), strength=stronger), old
            if hottest < 1:  # the same worlds, under the cooler prior
                worlds = kernel.run(Offer.whole(old.trace))
                new, counts = Chains.of(worlds), counts & worlds.live
                yield
            if not len(rows := np.flatnonzero(counts)):
                break
            gains = stronger * new.log_weights[rows] - strength * old.log_weights[rows]
            gains += worlds.weights.ratios[rows] if hottest < 1 else 0.0
            kept = effective_size(np.exp(gains - gains.max())) / len(rows)
            longest = min(2 * longest, 1.0) if kept > 0.8 * _KEPT_AT_A_STAGE else way / 2.5
            if kept > _KEPT_AT_A_STAGE / 2:
                self.kernel = kernel
                self._resample(new, rows, gains, rows)
                yield from self._move(stages_left=min(1 / way, 12))
        raise Unreached

    def _resample(
        self, chains: Chains, homes: Array, log_weights: Array, rows: Array = None
    ) -> None:
        """Fill each island from the `rows` of some chains, descendants of the worlds `homes`."""
        each, chosen = self.size // ISLANDS, []
        for island in range(ISLANDS):
            own = np.flatnonzero((homes // each == island) & (log_weights > -inf))
            if len(own):
                weights, _, top = relative_weights(log_weights[own], np.zeros(len(own), int))
                self.log_evidences[island] += top + log(weights.sum() / each)
                chosen.append(own[resample(weights, each, self.generator)])
            else:  # it has died out; copies of no weight keep its place
                self.log_evidences[island] = -inf
                chosen.append(self.generator.integers(len(homes) or 1, size=each))
        if not (self.log_evidences > -inf).any():
            raise Unreached
        positions = np.concatenate(chosen)
        self.chains = chains.select(positions if rows is None else rows[positions])

    def _move(self, stages_left: float, most: int = _MOST_STEPS) -> Iterator[None]:
        source = self.kernel.source
        end = source.work + self.budget_left / stages_left
        # A choice that is taken along needs no move to be fresh, but only to find other causes.
        fewest = 2 if len(self.tuning.numeric) else int(not self.kernel.steering.draws_ahead)
        if not fewest and self._step_work > end - source.work:
            return
        self.tuning.study(self.chains.trace, self.kernel.energies(self.chains))
        for step in range(most):
            before = source.work
            if step >= max(fewest, 1) and (source.work > end or self.tuning.renewal >= _RENEWAL):
                return
            self.kernel.step(self.chains, self.tuning)
            self._step_work = source.work - before
            yield


def _bearable_share(log_weights: Array) -> float:
    """The largest power of these weights, up to 1, that keeps most of the effective size."""
    centred = log_weights - log_weights.max()

    def is_bearable(power: float) -> bool:
        return effective_size(np.exp(power * centred)) >= _KEPT_AT_A_STAGE * len(centred)

    if is_bearable(1.0):
        return 1.0
    low, high = -700.0, 0.0  # its logarithm
    for _ in range(14):
        middle = (low + high) / 2
        low, high = (middle, high) if is_bearable(np.exp(middle)) else (low, middle)
    return float(np.exp(low))

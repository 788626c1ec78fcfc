"""Reaching worlds that independent draws would miss, by sequential Monte Carlo on traces.

The prior is flattened until the evidence is common, and if need be the evidence is brought in piece
by piece. Then the prior is cooled, and the observations given their full strength, in stages. At
each the worlds are weighted, resampled and moved by a Markov kernel (Del Moral, Doucet and Jasra).

The worlds live on islands that never exchange any. So the islands are independent estimates, and
their scatter is the error, however badly the kernel mixes.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from math import inf, log

import numpy as np

from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.term import Term, conjunction
from ...worlds.steering.addresses import Addresses, Kind
from ...worlds.steering.laws import Runaway, Steering
from ...worlds.steering.traces import Offer
from ..estimates.samples import Array, effective_size, relative_weights, resample
from ..kernels.moves import Chains, Kernel
from ..kernels.tuning import Tuning
from ..populations.population import Source

ISLANDS = 16
BUDGET = 2_500_000  # of work

_POWERS = (0.85, 0.7, 0.5, 0.35, 0.25, 0.16, 0.1, 0.06)
# Observed numbers are met at any power, so there it serves only to bring out rare explanations.
_POWERS_WITH_DENSITIES = (0.35, 0.6, 1.0)
_POWERS_BY_PIECES = (0.85, 0.5, 0.25)
_TRIAL = 256
_COMMON, _WORKABLE = 0.05, 0.015  # shares of worlds that meet the evidence
_MOST_CELLS = 2_000_000
_PASSES_EXPECTED = 120
_KEPT_AT_A_STAGE = 0.65  # of the effective size
_RENEWAL, _MOST_STEPS = 0.7, 25  # at a stage
_MEMORY = 0.3  # the correlation of the energies before and after a stage's moves
_MOST_STAGES = 400


class Unreached(Exception):
    """Tempering found no way to the evidence."""


@dataclass
class Tempered:
    """Worlds that meet the evidence. Each island's stand together, and weigh the same."""

    chains: Chains
    log_evidences: Array  # each island's estimate
    kernel: Kernel
    tuning: Tuning

    @property
    def islands(self) -> Array:
        return np.arange(self.chains.trace.size) // (self.chains.trace.size // ISLANDS)

    @property
    def island_weights(self) -> Array:
        weights = np.exp(self.log_evidences - self.log_evidences.max())
        return weights / weights.sum()

    def worth(self) -> float:
        """How many independent worlds they amount to, going by the variable known worst."""
        trace, weights = self.chains.trace, self.island_weights
        size, islands = trace.size, effective_size(weights)
        values = np.nan_to_num(trace.values[trace.kinds() > Kind.OBSERVED], nan=-1.0)
        above = values > np.median(values, axis=1, keepdims=True)
        shares = above.reshape(len(values), ISLANDS, size // ISLANDS).mean(2)
        mean = (shares * weights).sum(1)
        errors = ((weights * (shares - mean[:, None])) ** 2).sum(1) * islands
        varied = (mean > 0.02) & (errors > 0)
        worths = (mean * (1 - mean))[varied] / errors[varied] * (islands - 1)
        return max(float(worths.min(initial=size * islands / ISLANDS)), 1.0)


def relative_error(log_estimates: Array) -> float:
    """The standard error of the mean of independent estimates, as a share of that mean."""
    estimates = np.exp(log_estimates - log_estimates.max())
    return float(estimates.std(ddof=1) / estimates.mean() / len(estimates) ** 0.5)


def temper(
    source: Source,
    evidence: Term,
    pieces: list[Term],
    steering: Steering,
    size: int,
    generator: np.random.Generator,
    budget: float = BUDGET,
) -> Generator[None, None, Tempered]:
    """Bring about `size` worlds to the evidence, pausing after each run of it."""
    kernel = Kernel(source, evidence, steering, strength=0.0)
    usual = kernel.run(Offer.nothing(Addresses(), _TRIAL // 4))
    sizes = (~np.isnan(Chains.of(usual).trace.values)).sum(0)
    steering = replace(steering, usual_size=int(sizes.max()))
    kernel = replace(kernel, steering=steering)
    for power, series in _routes(kernel, pieces):
        yield
        run = _Run(replace(kernel, steering=replace(steering, power=power)), generator, budget)
        try:
            yield from run.start(series, size)
            yield from run.cool()
        except (Unreached, Runaway):
            continue
        except PrologError as error:  # it may come from a tail that the prior never reaches
            if power == 1 or isinstance(error, Interruption):
                raise
            continue
        return Tempered(run.chains, run.log_evidences, run.kernel, run.tuning)
    raise Unreached


def _routes(kernel: Kernel, pieces: list[Term]) -> Iterator[tuple[float, list[Term]]]:
    """Powers to start from, best first, each with the series of goals to meet in turn."""
    whole, shares = [kernel.evidence], {}
    for power in _POWERS:
        share, has_densities = _trial(kernel, power)
        if share is None:
            break
        if share >= _COMMON and has_densities:
            yield from ((lower, whole) for lower in _POWERS_WITH_DENSITIES if lower < power)
        if share >= _COMMON:
            yield power, whole
            break
        shares[power] = share
        if share < max(shares.values()) / 3:  # flattening has begun to hurt
            break
    if shares and max(shares.values()) >= _WORKABLE:
        yield max(shares, key=shares.__getitem__), whole
    if len(pieces) > 1:
        yield from ((power, [*pieces, *whole]) for power in _POWERS_BY_PIECES)
        yield 1.0, [*pieces, *whole]
    elif (_trial(kernel, 1.0)[0] or 0) >= _WORKABLE:
        yield 1.0, whole


def _trial(kernel: Kernel, power: float) -> tuple[float | None, bool]:
    """The share of worlds that meet the evidence, or None if the program cannot bear the power."""
    worlds = kernel.source.population(_TRIAL)
    try:
        worlds.observe(kernel.evidence, replace(kernel.steering, power=power))
    except Interruption:
        raise
    except (PrologError, Runaway):
        return None, False
    return float(worlds.live.mean()), bool(worlds.weights.orders[worlds.live].any())


class _Run:
    chains: Chains
    tuning: Tuning

    def __init__(self, kernel: Kernel, generator: np.random.Generator, budget: float) -> None:
        self.kernel = kernel
        self.generator = generator
        self.log_evidences = np.zeros(ISLANDS)
        self.end = kernel.source.work + budget
        self.size = 0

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
            if share < 0.9:
                yield from self._move(stages_left=8 + (len(series) - met) / stride)

    def _affordable(self, size: int) -> int:
        """As many worlds as memory and the budget allow, in equal islands."""
        source, before = self.kernel.source, self.kernel.source.work
        trace = Chains.of(self.kernel.run(Offer.nothing(Addresses(), _TRIAL // 4))).trace
        if source.batched:
            size = max(min(size, _MOST_CELLS // trace.cells[..., 0].size), 32 * ISLANDS)
        else:
            each = (source.work - before) / trace.size
            size = max(
                min(size, _TRIAL, int(self.budget_left / _PASSES_EXPECTED / each)), 12 * ISLANDS
            )
        return size // ISLANDS * ISLANDS

    def _extend(
        self, kernel: Kernel, is_first: bool, insists: bool
    ) -> Generator[None, None, float | None]:
        """Keep the worlds that meet more evidence, and return their share, unless it is small."""
        offer = (
            Offer.nothing(Addresses(), self.size) if is_first else Offer.whole(self.chains.trace)
        )
        found, rows, tries = None, np.zeros(0, np.intp), 0
        while len(rows) < self.size / 5 and tries < 8:
            worlds = kernel.run(offer)
            yield
            live = np.flatnonzero(worlds.live)
            if not insists and len(live) < self.size / 5:
                return None
            chains = Chains.of(worlds).select(live)
            found = found.joined(chains) if found else chains
            rows, tries = np.concatenate([rows, live]), tries + 1
            if len(rows) < tries - 1:
                break
        if found is None or len(rows) < 2 * ISLANDS:
            raise Unreached
        self.kernel = kernel
        self._resample(found, rows, np.full(len(rows), -log(tries)))
        if is_first:
            self.tuning = Tuning(self.chains.trace, self.generator)
        return len(rows) / (tries * self.size)

    def cool(self) -> Iterator[None]:
        hottest = self.kernel.steering.power
        for _ in range(_MOST_STAGES):
            old, strength = self.chains, self.kernel.strength
            if strength == 1:
                return
            alive = np.repeat(self.log_evidences > -inf, self.size // ISLANDS)
            counts = alive & (old.orders == old.orders[alive].min())
            way = _bearable_share(self.kernel.energies(old)[counts])
            stronger = strength + way * (1 - strength) if way < 1 else 1.0
            power = hottest + stronger * (1 - hottest) if way < 1 else 1.0
            steering = replace(self.kernel.steering, power=power)
            self.kernel = replace(self.kernel, steering=steering, strength=stronger)
            new = old
            if hottest < 1:  # the same worlds, under the cooler prior
                worlds = self.kernel.run(Offer.whole(old.trace))
                new, counts = Chains.of(worlds), counts & worlds.live
                yield
            rows = np.flatnonzero(counts)
            gains = stronger * new.log_weights[rows] - strength * old.log_weights[rows]
            self._resample(new, rows, gains + old.chills[rows] - new.chills[rows], rows)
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

    def _move(self, stages_left: float) -> Iterator[None]:
        source = self.kernel.source
        end = source.work + self.budget_left / stages_left
        energies = self.kernel.energies(self.chains)
        self.tuning.study(self.chains.trace, energies)
        for step in range(_MOST_STEPS):
            memory = _correlation(energies, self.kernel.energies(self.chains))
            if step and (
                source.work > end or (self.tuning.renewal >= _RENEWAL and memory < _MEMORY)
            ):
                return
            self.kernel.step(self.chains, self.tuning)
            yield


def _correlation(before: Array, after: Array) -> float:
    before, after = (x - x.mean() for x in (before, after))
    scale = float((before * before).sum() * (after * after).sum()) ** 0.5
    return float((before * after).sum()) / scale if scale > 1e-9 else 0.0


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

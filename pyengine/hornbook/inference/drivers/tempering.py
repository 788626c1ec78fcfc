"""Reaching worlds that independent draws would miss, by sequential Monte Carlo on traces.

The prior is flattened until the evidence is common, and if need be the evidence is brought in piece
by piece. Then the prior is cooled, and the observations given their full strength, in stages. At
each the worlds are weighted, resampled and moved by a Markov kernel.

The worlds live on islands that never exchange any. So the islands are independent estimates, and
their scatter is the error, however badly the kernel mixes.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...model.analysis import analysis_of
from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.term import Term
from ...worlds.steering.addresses import Addresses, Kind
from ...worlds.steering.laws import Runaway, Steering, no_pull
from ...worlds.steering.traces import Offer
from ..estimates.samples import Array, effective_size
from ..kernels.moves import Chains, Kernel
from ..kernels.tuning import Tuning
from ..machine import InferenceMachine
from ..populations.batched import BatchedWorlds
from ..populations.one_by_one import SingleWorlds
from ..populations.population import Source
from ..proposals.imitation import imitating
from ..proposals.needs import with_needs
from .stages import ISLANDS, Stages, Unreached

BUDGET = 4_000_000  # of work

_POWERS = (0.85, 0.7, 0.5, 0.35, 0.25, 0.16, 0.1, 0.06, 0.0, -0.06, -0.14, -0.3, -0.6, -1.2)
# What is pulled is met at any power, so there it serves only to bring out rare explanations.
_POWERS_WHEN_PULLED = (0.12, 0.35, 0.6)
_POWERS_BY_PIECES = (0.5, 0.85, 0.25, 1.0)
_TRIAL = 256
_COMMON, _WORKABLE = 0.08, 0.015  # shares of worlds that meet the evidence
_MANY_VARIABLES = 32  # with fewer, weighting loses less than splitting does
_SINGLES_FOR_A_BATCH = 3
_FEWEST_TO_SPLIT = 16_384  # worlds, if memory allows; choices alone cost little more for many
_FEWEST_ISLANDS = 6  # effective ones; with fewer it starts again, on a larger budget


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


def source_for(
    machine: InferenceMachine, evidence: Term, may_batch: bool, generator: np.random.Generator
) -> Source:
    """Batches, unless they cost far more. They hold many more worlds for about the same work."""
    singles = SingleWorlds(machine)
    if not may_batch:
        return singles
    batches = BatchedWorlds(machine, generator)
    if (
        machine.model.settings["worlds"] == "batch"
        or analysis_of(machine).of_goal(evidence).negative_cycle
    ):
        return batches
    batches.population(_TRIAL).observe(evidence, Steering(no_pull, draws_ahead=True))
    singles.population(_TRIAL // 8).observe(evidence, None)
    return batches if batches.work < 8 * _SINGLES_FOR_A_BATCH * singles.work else singles


def temper(
    source: Source,
    evidence: Term,
    pieces: list[Term],
    steering: Steering,
    size: int,
    generator: np.random.Generator,
    budget: float = BUDGET,
    has_rare_causes: bool = False,
) -> Generator[None, None, Tempered]:
    """Bring about `size` worlds to the evidence, pausing after each run of it."""
    kernel = Kernel(source, evidence, steering, strength=0.0)
    usual = _ahead(kernel).run(Offer.nothing(Addresses(), _TRIAL // 4))
    sizes = (~np.isnan(Chains.of(usual).trace.values)).sum(0)
    steering = replace(steering, usual_size=int(sizes.max()))
    kernel = replace(kernel, steering=steering)
    for route in _routes(kernel, pieces, has_rare_causes):
        yield
        try:
            tempered = yield from _follow(route, size, generator, budget)
            if effective_size(tempered.island_weights) < _FEWEST_ISLANDS:
                tempered = yield from _follow(
                    _second(route, tempered), 2 * size, generator, 2 * budget
                )
        except (Unreached, Runaway):
            continue
        except PrologError as error:  # it may come from a tail that the prior never reaches
            if route.kernel.steering.power == 1 or isinstance(error, Interruption):
                raise
            continue
        return tempered
    raise Unreached


def _ahead(kernel: Kernel) -> Kernel:
    return replace(kernel, steering=replace(kernel.steering, draws_ahead=True))


class _Route(NamedTuple):
    kernel: Kernel  # at the power to start from
    series: list[Term]  # the goals to meet in turn
    splits: bool = False
    has_numbers: bool = True


def _second(route: _Route, first: Tempered) -> _Route:
    """For another try: straight from pulls that imitate the first one's worlds, if those serve."""
    kernel, rules = replace(first.kernel, strength=0.0), first.kernel.source.machine.model.rules
    if not route.splits and (steering := imitating(first.chains.trace, kernel.steering, rules)):
        kernel = replace(kernel, steering=steering)
        if (trial := _trial(kernel)) and trial.share >= _WORKABLE:
            return _Route(kernel, [kernel.evidence])
    return route


def _follow(
    route: _Route, size: int, generator: np.random.Generator, budget: float
) -> Generator[None, None, Tempered]:
    stages = Stages(route.kernel, generator, budget)
    if route.splits and not route.has_numbers:
        size = max(size, _FEWEST_TO_SPLIT)
    yield from stages.start(route.series, size)
    if route.splits:
        yield from stages.take_along()
    yield from stages.reweigh()
    return Tempered(stages.chains, stages.log_evidences, stages.kernel, stages.tuning)


def _routes(kernel: Kernel, pieces: list[Term], has_rare_causes: bool) -> Iterator[_Route]:
    """Ways to the evidence, best first."""
    try:
        kernel = replace(kernel, steering=with_needs(kernel.source, pieces, kernel.steering))
    except Interruption:
        raise
    except (PrologError, Runaway):  # a piece needs another's bindings, or cannot be flattened
        pass
    yield from _routes_to_the_whole(kernel, has_rare_causes)
    if len(pieces) > 1:
        for power in _POWERS_BY_PIECES:
            yield _Route(kernel.at(power), [*pieces, kernel.evidence])
    elif (trial := _trial(kernel)) and trial.share >= _WORKABLE:
        yield _Route(kernel, [kernel.evidence])


def _routes_to_the_whole(kernel: Kernel, has_rare_causes: bool) -> Iterator[_Route]:
    trials: dict[float, _Trial] = {}
    for power in _POWERS:
        if (trial := _trial(kernel.at(power))) is None:
            break
        trials[power] = trial
        best = max(tried.share for tried in trials.values())
        if trial.share >= _COMMON or (best >= _WORKABLE and trial.share < best / 3):
            break
    if not trials:
        return
    power, trial = max(trials.items(), key=lambda pair: pair[1].share)
    if trial.share < _WORKABLE:
        return
    whole = [kernel.evidence]
    hottest = 0.0 if has_rare_causes else _POWERS_WHEN_PULLED[1]
    if trial.is_pulled:
        lower = [hotter for hotter in _POWERS_WHEN_PULLED if hottest <= hotter < power]
        yield from (_Route(kernel.at(hotter), whole) for hotter in lower)
    if not trial.is_weighted and trial.variables > _MANY_VARIABLES:
        yield _Route(_ahead(kernel.at(power)), whole, splits=True, has_numbers=trial.has_numbers)
    yield _Route(kernel.at(power), whole)


class _Trial(NamedTuple):
    share: float  # of worlds that meet the evidence
    is_pulled: bool
    is_weighted: bool  # and unevenly so
    has_numbers: bool
    variables: int  # in the largest world


def _trial(kernel: Kernel) -> _Trial | None:
    """None if the program cannot bear the kernel's power."""
    try:
        worlds = _ahead(kernel).run(Offer.nothing(Addresses(), _TRIAL))
    except Interruption:
        raise
    except (PrologError, Runaway):
        return None
    live, weights = worlds.live, worlds.weights
    is_weighted = bool(live.any() and (weights.orders.any() or weights.logs[live].std() > 0.5))
    trace, is_pulled = Chains.of(worlds).trace, bool(weights.logs[live].any())
    variables = int((~np.isnan(trace.values)).sum(0).max())
    return _Trial(float(live.mean()), is_pulled, is_weighted, trace.addresses.has_reals, variables)

"""Where chains start: at draws from the posterior, so that they need no warming up."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from ...worlds.steering.addresses import Addresses
from ...worlds.steering.traces import Offer
from ..estimates.samples import Array, Samples, effective_size, relative_weights, resample
from ..kernels.moves import Chains, Kernel
from ..kernels.tuning import Tuning
from ..parallel.chunks import Chunk
from ..populations.population import LARGEST_BATCH, never_met_error
from .pieces import pieces_of
from .stages import Unreached
from .tempering import BUDGET, source_for, temper

_STEPS_IN_A_BATCH, _FEWEST_STEPS = 8, 4
_NARROW_BATCH = 1024  # a step for fewer chains than this takes about as long
_SINGLE_CHAINS = 32
_FEWEST_DRAWS = 24  # independent ones, or else the worlds are tempered
_FEWEST_WEIGHTED_DRAWS = 100  # resampling few has a bias that no chain would show
_MOST_CELLS = 2_000_000
_WORK_ALLOWED = 150_000  # at least; or as many tries as the chains have steps
_FEWEST_TEMPERED, _MOST_TEMPERED = 1024, 4096


@dataclass
class Start:
    kernel: Kernel
    tuning: Tuning
    chains: Chains
    answers: Samples
    families: Array  # in order; chains of different families are independent
    worth: float  # in independent draws
    log_evidences: Array = None  # of the islands, if they were tempered
    is_exact: bool = False  # each chain starts at an independent draw from the posterior


def batched_chains(count: int) -> int:
    """How many chains a batch holds, to give so many samples."""
    return max(count // _STEPS_IN_A_BATCH, min(count // _FEWEST_STEPS, _NARROW_BATCH), 1)


def drawn_start(
    kernel: Kernel, chunk: Chunk, generator: np.random.Generator
) -> Generator[None, None, Start]:
    """By rejection, or by resampling weighted worlds; and by tempering where those find few."""
    question, plan, source = chunk.question, chunk.plan, kernel.source
    is_weighted = plan.proposal is not None
    width = batched_chains(chunk.count) if source.batched else _SINGLE_CHAINS
    width = min(width, chunk.count)
    fewest = _FEWEST_WEIGHTED_DRAWS if is_weighted else min(_FEWEST_DRAWS, width)
    addresses, answers = Addresses(), []
    found: list[Chains] = []
    tries, worth, start = 0, 0.0, source.work
    while worth < (enough := max(width * (2 if is_weighted else 1), fewest)):
        spent = source.work - start
        is_spent = spent > _WORK_ALLOWED and tries >= chunk.count
        if is_spent and worth >= fewest:
            break
        # At this rate, the rest may cost far less than tempering would.
        is_spent &= worth < 2 or spent * fewest / worth > BUDGET / 2
        is_hopeless = is_weighted and tries >= 2000 and worth < tries / 1000
        if (is_spent or is_hopeless or tries >= plan.max_tries) and plan.observing:
            try:
                return (yield from tempered_start(kernel, chunk, generator))
            except Unreached:
                plan = replace(plan, observing=None)
        if (found and is_spent) or (tries >= plan.max_tries and not chunk.index):
            break
        wanted = 1.05 * (enough - worth) + 2 * (enough - worth) ** 0.5 * source.batched
        size = int(wanted / max(worth / tries if worth else plan.share_met, 1e-4))
        roomy = max(_MOST_CELLS // (4 * len(addresses.kinds)), 64) if tries else 2048
        size = min(size + 8, roomy, LARGEST_BATCH if source.batched else 128)
        size = min(size, plan.max_tries - tries) if tries < plan.max_tries else size
        worlds = kernel.run(Offer.nothing(addresses, size))
        tries, width = tries + size, min(width, roomy) if tries else width
        if len(live := np.flatnonzero(worlds.live)):
            found.append(Chains.of(worlds).select(live))
            answers.append(worlds.ask(question))
            worth = effective_size(_weights(found))
        if found and not source.batched:
            found = [Chains.joined(found)]
            found[0].trace.release_unused()
        yield
    if not found:
        raise never_met_error(question, question.evidence, tries)
    chains = Chains.joined(found)
    rows = np.arange(min(chains.trace.size, width))
    if is_weighted:
        rows = resample(_weights(found), min(max(int(worth / 2), 4), width), generator)
    chains = chains.select(rows)
    families = np.r_[0, (rows[1:] != rows[:-1]).cumsum()]
    chains.trace = chains.trace.grown()
    worth = min(effective_size(np.bincount(families).astype(float)), worth)
    tuning = Tuning(chains.trace, generator)
    started = Samples.joined(answers).rows(rows)
    return Start(kernel, tuning, chains, started, families, worth, is_exact=not is_weighted)


def _weights(parts: list[Chains]) -> Array:
    log_weights = np.concatenate([part.log_weights for part in parts])
    return relative_weights(log_weights, np.concatenate([part.orders for part in parts]))[0]


def tempered_start(
    kernel: Kernel, chunk: Chunk, generator: np.random.Generator
) -> Generator[None, None, Start]:
    question, plan = chunk.question, chunk.plan
    assert plan.observing is not None
    machine = kernel.source.machine
    source = source_for(machine, question.evidence, plan.may_batch, generator)
    size = min(max(chunk.count // 4, _FEWEST_TEMPERED), _MOST_TEMPERED)
    pieces = pieces_of(machine, question.evidence)
    budget = BUDGET * max(chunk.count / 100_000, 1) ** 0.5
    tempered = yield from temper(
        source,
        question.evidence,
        pieces,
        plan.observing.steering,
        size,
        generator,
        budget,
        plan.has_rare_causes,
    )
    machine.world.strays.clear()  # they were counted under another prior
    width = min(tempered.chains.trace.size, chunk.count)
    rows = resample(tempered.island_weights[tempered.islands], width, generator)
    chains = tempered.chains.select(rows)
    kernel = replace(tempered.kernel, block=kernel.block, attempts=kernel.attempts)
    worlds = kernel.run(Offer.whole(chains.trace))
    if not worlds.live.all():
        raise Unreached
    worth = min(tempered.worth(), width)
    return Start(
        kernel,
        tempered.tuning,
        chains,
        worlds.ask(question),
        np.unique(tempered.islands[rows], return_inverse=True)[1],
        worth,
        tempered.log_evidences,
    )

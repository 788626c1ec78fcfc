"""Running Markov chains side by side. `moves.py` has the step."""

from collections.abc import Generator, Iterator

import numpy as np

from .diagnostics import Trace
from .moves import Chains, Kernel
from .plan import LARGEST_BATCH, STEPS_OF_A_BATCHED_CHAIN, Chunk
from .population import Population, Source, never_met_error
from .question import Method
from .samples import Samples, effective_size, relative_weights, resample
from .single import SingleWorlds, Survivors
from .summaries import Summary

_GIBBS_ATTEMPTS = 3
_GIBBS_ATTEMPTS_IN_A_BATCH = 2  # where an attempt costs the same however few chains need it
_FEWEST_CHAINS = 4
_MOST_SINGLE_CHAINS = 32
_ROWS_SUMMARISED_TOGETHER = 512


def sample(
    source: Source, chunk: Chunk, summary: Summary, generator: np.random.Generator
) -> Iterator[None]:
    """Add a chunk's samples to the summary, pausing after every step."""
    question, plan = chunk.question, chunk.plan
    pull = plan.proposal.pull if plan.proposal else None
    attempts = _GIBBS_ATTEMPTS_IN_A_BATCH if plan.batched else _GIBBS_ATTEMPTS
    kernel = Kernel(
        question.evidence,
        question.block,
        attempts if question.method is Method.GIBBS and not pull else 1,
        pull,
    )
    if isinstance(source, SingleWorlds):
        candidates, most = yield from _single_candidates(source, chunk)
    else:
        candidates, most = _batched_candidates(source, chunk)
    chains = _start(candidates, most, pull is not None, generator)
    width = len(chains.orders)
    # Chains that start from exact draws need no warming up, and share what was asked for.
    starts_exactly = pull is None or plan.batched
    for _ in range(-(-question.mix // width) if starts_exactly else question.mix):
        kernel.step(chains, generator)
        yield
    length = -(-chunk.count // width)
    trace = Trace(width, length, starts_exactly)
    summary.traces.append(trace)
    pending: list[Samples] = []
    for step in range(length):
        summary.accepted += kernel.step(chains, generator) if question.has_evidence else width
        summary.proposed += width
        pending.append(chains.worlds.ask(question).rows(slice(chunk.count - step * width)))
        if (
            len(pending) * width >= min(_ROWS_SUMMARISED_TOGETHER, step * width)
            or step == length - 1
        ):
            samples = Samples.joined(pending)
            rows = np.arange(len(samples)) + summary.samples
            counted, numbers = summary.add(question, samples)
            trace.add((rows % width * length + rows // width)[counted], numbers)
            pending = []
        yield


def _single_candidates(
    source: SingleWorlds, chunk: Chunk
) -> Generator[None, None, tuple[Population, int]]:
    question, plan = chunk.question, chunk.plan
    pull = plan.proposal.pull if plan.proposal else None
    if pull:
        most, enough = 2 * _FEWEST_CHAINS, min(max(chunk.count // 4, 64), 1000)
    else:
        affordable = int(chunk.count * min(plan.share_met, 1 / 16))
        most = enough = min(max(affordable, _FEWEST_CHAINS), _MOST_SINGLE_CHAINS)
    found: Survivors = []
    tries = 0
    while len(found) < enough and (tries < plan.max_tries or (chunk.index > 0 and not found)):
        size = min(200, plan.max_tries)
        found += source.survivors(question.evidence, pull, size, enough - len(found))
        tries += size
        if len(found) >= 2 * _FEWEST_CHAINS and tries >= chunk.count:
            break  # the start has cost as much as the chains will
        yield
    if not found:
        raise never_met_error(question, question.evidence, tries)
    return source.gathered(found), min(most, chunk.count)


def _batched_candidates(source: Source, chunk: Chunk) -> tuple[Population, int]:
    plan = chunk.plan
    most = max(chunk.count // STEPS_OF_A_BATCHED_CHAIN, 1)
    size = min(int(most * (2.5 if plan.proposal else 1.1) / plan.share_met) + 64, 2 * LARGEST_BATCH)
    tries = 0
    while tries < plan.max_tries or chunk.index:
        worlds = source.population(size)
        worlds.observe(chunk.question.evidence, plan.proposal.pull if plan.proposal else None)
        if worlds.live.any():
            return worlds, most
        tries, size = tries + size, min(2 * size, 2 * LARGEST_BATCH)
    raise never_met_error(chunk.question, chunk.question.evidence, tries)


def _start(worlds: Population, most: int, weighted: bool, generator: np.random.Generator) -> Chains:
    """Start from draws of the posterior: by rejection, or by resampling weighted worlds."""
    rows = np.flatnonzero(worlds.live)
    if weighted:
        weights = relative_weights(worlds.log_weights[rows], worlds.orders[rows])[0]
        effective = effective_size(weights)
        rows = rows[
            resample(weights, min(max(int(effective / 2), _FEWEST_CHAINS), most), generator)
        ]
    rows = rows[:most]
    return Chains(worlds.select(rows), worlds.log_weights[rows], worlds.orders[rows])

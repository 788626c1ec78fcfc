"""Running Markov chains side by side. `moves.py` has the step."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from ..estimates.diagnostics import Trace
from ..estimates.samples import Samples, effective_size, relative_weights, resample
from ..estimates.summaries import Summary
from ..machine import InferenceMachine
from ..parallel.chunks import Chunk, Plan
from ..populations.one_by_one import SingleWorlds, Survivors
from ..populations.population import LARGEST_BATCH, Population, Source, never_met_error
from ..question import Question
from .moves import Chains, Kernel
from .planning import Planner

_LIKELY = 0.03  # evidence that the prior meets this often needs no proposal
_RAREST_FOR_A_BATCH = 0.015
_FEWEST_STEPS_FOR_A_BATCH = 1000
STEPS_OF_A_BATCHED_CHAIN = 8  # at least
_MOST_CHUNKS = 48
_FEWEST_CHAINS = 4
_MOST_SINGLE_CHAINS = 32
_ROWS_SUMMARISED_TOGETHER = 512


@dataclass(frozen=True)
class Chaining:
    # How often a local step may draw its block before the evidence holds
    attempts: int = 1
    attempts_in_a_batch: int = 1

    def plan(
        self, machine: InferenceMachine, question: Question, seed: int, may_batch: bool
    ) -> Plan:
        planner = Planner(machine, question, seed, may_batch)
        planner.weigh(_LIKELY, for_chains=True)
        width, pull = question.count // STEPS_OF_A_BATCHED_CHAIN, planner.plan.pull
        planner.batch_only_if(lambda: question.count >= _FEWEST_STEPS_FOR_A_BATCH)
        planner.batch_only_if(lambda: planner.batches.stay_together(question, pull, width))
        return planner.finished(may_batch=planner.plan.share_met >= _RAREST_FOR_A_BATCH)

    def revised(self, plan: Plan, first: Summary) -> Plan:
        return plan

    def chunk_size(self, question: Question, plan: Plan, first: bool) -> int:
        """Long chains, and a bounded number of them."""
        shortest = 4 * LARGEST_BATCH if plan.batched else 6000 if plan.proposal else 1500
        parts = min(question.count // shortest, _MOST_CHUNKS)
        return -(-question.count // max(parts, 1))

    def sample(
        self, source: Source, chunk: Chunk, summary: Summary, generator: np.random.Generator
    ) -> Iterator[None]:
        question, plan = chunk.question, chunk.plan
        pull = plan.pull
        attempts = self.attempts_in_a_batch if plan.batched else self.attempts
        kernel = Kernel(question.evidence, question.block, 1 if pull else attempts, pull)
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
    pull = plan.pull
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
        worlds.observe(chunk.question.evidence, plan.pull)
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

"""Running Markov chains side by side. `kernels/` has the step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...worlds.steering.laws import Steering, no_pull
from ..estimates.diagnostics import Groups
from ..estimates.samples import Samples
from ..estimates.summaries import Summary
from ..kernels.moves import Kernel
from ..kernels.tuning import Move
from ..machine import InferenceMachine
from ..parallel.chunks import Chunk, Plan
from ..populations.population import LARGEST_BATCH, Population, Source
from ..question import Keep, Question
from .planning import Planner
from .starts import Start, batched_chains, drawn_start

_LIKELY = 0.02  # evidence that the prior meets this often needs no proposal
_FEWEST_STEPS_FOR_A_BATCH = 1000
_MOST_CHUNKS = 48
_ROWS_SUMMARISED_TOGETHER = 512
_STEPS_THAT_ADAPT = 60


@dataclass(frozen=True)
class Chaining:
    # How often a local step may draw its block before the evidence holds
    attempts: int = 1
    attempts_in_a_batch: int = 1

    def plan(
        self, machine: InferenceMachine, question: Question, seed: int, may_batch: bool
    ) -> Plan:
        planner = Planner(machine, question, seed, may_batch)
        width = batched_chains(question.count)
        is_long = question.count >= _FEWEST_STEPS_FOR_A_BATCH
        rehearse = partial(planner.batches.rehearse, question, width=width)
        prior = rehearse(None) if is_long and planner.plan.batched else None
        if prior and prior.share_met >= 3 * _LIKELY:
            # No pilot is needed, and so the program need not be compiled for single worlds.
            planner.plan = replace(planner.plan, share_met=prior.share_met)
        else:
            planner.weigh(_LIKELY, for_chains=True)
        planner.batch_only_if(lambda: is_long)
        steering = planner.plan.steering
        planner.batch_only_if(
            lambda: (prior if prior and not steering else rehearse(steering)).stay_together
        )
        return planner.finished()

    def revised(self, plan: Plan, first: Summary) -> Plan:
        return plan

    def better_plan(self, question: Question, plan: Plan, summary: Summary) -> None:
        return None

    def chunk_size(self, question: Question, plan: Plan, first: bool) -> int:
        """Long chains, and a bounded number of them."""
        shortest = 4 * LARGEST_BATCH if plan.batched else 12_000 if plan.proposal else 4000
        parts = min(question.count // shortest, _MOST_CHUNKS)
        return -(-question.count // max(parts, 1))

    def sample(
        self, source: Source, chunk: Chunk, summary: Summary, generator: np.random.Generator
    ) -> Iterator[None]:
        question, plan = chunk.question, chunk.plan
        kernel = Kernel(
            source,
            question.evidence,
            plan.steering or Steering(no_pull),
            block=question.block,
            attempts=self.attempts_in_a_batch if plan.batched else self.attempts,
        )
        start = yield from drawn_start(kernel, chunk, generator)
        yield from run_chains(start, chunk, summary)


def run_chains(
    start: Start, chunk: Chunk, summary: Summary, log_weight: float | None = None
) -> Iterator[None]:
    """Add a chunk's samples to the summary, pausing after every step.

    The query is asked when a chain comes to a world, and its answer counts for as long as it stays.
    """
    question, chains, tuning, answers = chunk.question, start.chains, start.tuning, start.answers
    width = chains.trace.size
    discarded, length = -(-question.mix // width), -(-chunk.count // width)
    groups = Groups(start.families, start.worth)
    summary.groups.append(groups)
    summary.log_evidences = start.log_evidences
    pending: list[Samples] = []

    def arrived(worlds: Population) -> None:
        nonlocal answers
        answers = answers.replaced(np.flatnonzero(worlds.live), worlds.ask(question))

    adapts = len(tuning.numeric) > 0 or tuning.shares[Move.REFRESH] > 0
    for step in range(-discarded, length):
        tuning.rate = adapts * max(1 - (step + discarded) / _STEPS_THAT_ADAPT, 0)
        if step or discarded or not start.is_exact or length == 1:
            moves, accepted = start.kernel.step(chains, tuning, arrived)
            if step >= 0:
                groups.worth += int(np.count_nonzero(accepted & (moves == Move.RESTART)))
                summary.accepted += int(np.count_nonzero(accepted))
                summary.proposed += width
        if step >= 0:
            left = chunk.count - step * width
            pending.append(answers if left >= width else answers.rows(evenly(left, width)))
        is_full = len(pending) * width >= min(_ROWS_SUMMARISED_TOGETHER, step * width)
        if pending and (is_full or step == length - 1):
            which = np.concatenate([evenly(len(part), width) for part in pending])
            is_late = np.arange(len(which)) + summary.samples >= chunk.count / 2
            samples = Samples.joined(pending)
            if log_weight is not None:
                orders = np.full(len(samples), chains.orders.min())
                samples = samples.weighted(np.full(len(samples), log_weight), orders)
                summary.tries += len(samples)
            groups.add(which, is_late, summary.add(question, samples))
            if question.keep is Keep.EACH:
                summary.families.append(start.families[which])
            pending = []
        yield


def evenly(count: int, width: int) -> np.ndarray:
    """Up to so many of the chains, from all families alike."""
    if count >= width:
        return np.arange(width)
    return (np.arange(count, dtype=np.int64) * width // count).astype(np.intp)

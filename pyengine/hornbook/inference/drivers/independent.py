"""Drawing independent worlds until enough have met the evidence, if there is any."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..estimates.samples import Samples
from ..estimates.summaries import Summary
from ..machine import InferenceMachine
from ..parallel.chunks import Chunk, Plan
from ..populations.population import SMALLEST_BATCH, Source, never_met_error
from ..question import Keep, Question, Take
from .planning import Planner

_LONGEST_RUN_OF_SINGLES = 1024
_WORLDS_TO_MEET_EVERY_CHOICE = 200
_FIRST_BATCH = 8000
_MANY_BATCHES = 4
_FEWEST_SAMPLES_FOR_A_TRIAL = 4000


class Independent:
    def plan(
        self, machine: InferenceMachine, question: Question, seed: int, may_batch: bool
    ) -> Plan:
        planner = Planner(machine, question, seed, may_batch)
        self.propose(planner)
        planner.batch_only_if(lambda: self.is_large(question, planner.plan))
        if question.count >= _FEWEST_SAMPLES_FOR_A_TRIAL and not planner.plan.is_cascade:
            planner.batch_only_if(lambda: _finds_a_width(planner, question))
        is_mean = question.keep is Keep.MEAN and question.take is not Take.TRUTH
        return replace(planner.finished(), keeps_census=is_mean)

    def propose(self, planner: Planner) -> None:
        """Worlds come from the prior, unless this gives the plan a proposal."""

    def is_large(self, question: Question, plan: Plan) -> bool:
        """Whether the run has enough tries to fill a batch, which has the steadiest raw weights."""
        return question.raw_weights or question.count / plan.share_met >= SMALLEST_BATCH

    def revised(self, plan: Plan, first: Summary) -> Plan:
        batched = plan.batched and first.handed_over <= 0.8 * first.tries
        keeps_census = bool(first.census and first.census.missing)
        share = first.samples * plan.candidates / first.tries
        return replace(plan, batched=batched, share_met=share, keeps_census=keeps_census)

    def better_plan(self, question: Question, plan: Plan, summary: Summary) -> Plan | None:
        return None

    def chunk_size(self, question: Question, plan: Plan, first: bool) -> int:
        count = question.count
        if plan.check_every:
            checks = max(_FIRST_BATCH // plan.check_every, 1) if plan.batched else 1
            return checks * plan.check_every
        if not plan.batched:
            return max(min(max(count // 64, 128), 4096) // plan.candidates, 8)
        size = max(int(0.97 * plan.width * plan.share_met / plan.candidates), 50)
        if first and count > _MANY_BATCHES * size:  # a long run soon shows an estimate
            return max(size // 8, 50)
        return -(-count // -(-count // size))

    def sample(
        self, source: Source, chunk: Chunk, summary: Summary, generator: np.random.Generator
    ) -> Iterator[None]:
        for samples in self.met(source, chunk, summary):
            if len(samples):
                summary.add(chunk.question, samples)
            yield

    def met(self, source: Source, chunk: Chunk, summary: Summary) -> Iterator[Samples]:
        """The chunk's worlds that meet the evidence, some at a time. The summary counts tries."""
        question, plan = chunk.question, chunk.plan
        steering, found = plan.steering, 0
        while (needed := chunk.count - found) > 0:
            if plan.batched:
                share = plan.share_met if question.has_evidence else None
                size = min(_batch_size(needed, found, summary.tries, share), plan.width)
            else:
                # The first chunk starts with short runs, so a slow model soon shows an estimate.
                size = min(
                    max(summary.tries, 8 if chunk.index == 0 else needed), _LONGEST_RUN_OF_SINGLES
                )
            # Once the first chunk has met the evidence, it is known to be possible.
            if chunk.index == 0 and not found and question.has_evidence:
                if summary.tries >= plan.max_tries:
                    raise never_met_error(question, question.evidence, summary.tries)
                size = min(size, plan.max_tries - summary.tries)
            samples, tries = source.sample(question, steering, size, needed)
            summary.tries += tries
            summary.handed_over, summary.work = source.handed_over, source.work
            if source.census and summary.tries > _WORLDS_TO_MEET_EVERY_CHOICE:
                source.census = source.census if source.census.missing else None
            found += len(samples)
            yield samples


class Rejecting(Independent):
    def is_large(self, question: Question, plan: Plan) -> bool:
        return question.count > SMALLEST_BATCH // 10  # few samples may need many tries

    def chunk_size(self, question: Question, plan: Plan, first: bool) -> int:
        if first and plan.batched:  # it finds how often the evidence holds
            return max(question.count // 64, 256)
        return super().chunk_size(question, plan, first)


def _finds_a_width(planner: Planner, question: Question) -> bool:
    width = planner.batches.width(question, planner.plan.steering)
    if width:
        planner.plan = replace(planner.plan, width=width)
    return width > 0


def _batch_size(needed: int, found: int, tries: int, expected_share: float | None) -> int:
    if expected_share is None:
        return needed
    share = (found + 10 * expected_share) / (tries + 10)
    return int((needed + 3 * needed**0.5) / share + 32)

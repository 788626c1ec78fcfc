"""A run as seeded chunks, each of which gives the same summary on any machine with the program.

A plan follows from the program, the seed and the count, and nothing from a clock or the number of
workers. So the digits are the same wherever the chunks run.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ...worlds.single.drawing import seeded_generator
from ...worlds.steering.census import Census
from ...worlds.steering.laws import Steering
from ..estimates.summaries import Summary
from ..populations.batched import BatchedWorlds
from ..populations.one_by_one import SingleWorlds
from ..populations.population import LARGEST_BATCH, Source
from ..proposals.proposal import Proposal
from ..question import Question

if TYPE_CHECKING:
    from ..machine import InferenceMachine

PLANNING = -1  # the index that seeds the work before the first chunk


@dataclass(frozen=True)
class Plan:
    seed: int
    batched: bool
    max_tries: int = 0  # after which evidence that was never met is given up
    proposal: Proposal | None = None
    share_met: float = 1.0  # of worlds that meet the evidence; for chains, counted by weight
    check_every: int = 0  # if the run may stop early, it does so at a multiple of this
    keeps_census: bool = False
    observing: Proposal | None = None  # if its worlds can be tempered, the proposal for that
    may_batch: bool = False  # the program and the settings allow it, whether or not it pays
    width: int = LARGEST_BATCH  # of a batch of independent worlds, at most
    has_rare_causes: bool = False  # some explanation of the evidence is found only by spreads
    candidates: int = 1  # weighted worlds, of which one is kept, for each sample
    is_tempered: bool = False
    is_cascade: bool = False  # the evidence runs from its ground clauses
    cascade_level: float | None = None  # if it is tempered on those, where that starts
    note: str = ""  # why, if it is not what the method would usually do

    @property
    def steering(self) -> Steering | None:
        return self.proposal.steering if self.proposal else None


class Sampler(Protocol):
    """How a method draws its samples. It is pickled, to go to workers."""

    def plan(
        self, machine: InferenceMachine, question: Question, seed: int, may_batch: bool
    ) -> Plan: ...

    def revised(self, plan: Plan, first: Summary) -> Plan:
        """The plan for the rest of the run, after its first chunk."""

    def better_plan(self, question: Question, plan: Plan, summary: Summary) -> Plan | None:
        """A plan to start again with, if a finished run turned out to be worth little."""

    def chunk_size(self, question: Question, plan: Plan, first: bool) -> int: ...

    def sample(
        self, source: Source, chunk: Chunk, summary: Summary, generator: np.random.Generator
    ) -> Iterator[None]:
        """Add a chunk's samples to the summary, pausing now and then."""


@dataclass(frozen=True)
class Chunk:
    sampler: Sampler
    question: Question
    plan: Plan
    index: int  # with the plan's seed, it seeds the chunk
    count: int


def seed_stream(machine: InferenceMachine, seed: int, index: int) -> np.random.Generator:
    """Start every source of random numbers from a seed and an index."""
    stream = (seed << 64) + index - PLANNING
    machine.randomness.generator.seed(stream)
    world = machine.world
    world.strays = Counter()
    world.watch(None, None)
    generator = world.generator = seeded_generator(stream)
    return generator


def source_of(machine: InferenceMachine, batched: bool, generator: np.random.Generator) -> Source:
    return BatchedWorlds(machine, generator) if batched else SingleWorlds(machine)


def run_chunk(machine: InferenceMachine, chunk: Chunk, summary: Summary) -> Iterator[None]:
    """Fill an empty summary, pausing now and then so that it can be looked at."""
    generator = seed_stream(machine, chunk.plan.seed, chunk.index)
    source = source_of(machine, chunk.plan.batched, generator)
    if chunk.plan.keeps_census:
        source.census = summary.census = Census()
    summary.strays = machine.world.strays
    return chunk.sampler.sample(source, chunk, summary, generator)

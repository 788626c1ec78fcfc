"""Running one chunk, which gives the same summary on any machine that holds the same program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..prolog.randomness import Randomness
from . import chains, independent
from .batched import BatchedWorlds
from .plan import Chunk
from .population import Source
from .single import SingleWorlds
from .summaries import Summary
from .world import World

if TYPE_CHECKING:
    from ..prolog.machine import Machine

PLANNING = -1  # the index that seeds the work before the first chunk


def seed_stream(machine: Machine, seed: int, index: int) -> np.random.Generator:
    """Start every source of random numbers from a seed and an index."""
    stream = (seed << 64) + index - PLANNING
    machine.state(Randomness).generator.seed(stream)
    world = machine.state(World)
    world.strays = Counter()
    generator = world.generator = np.random.default_rng(stream)
    return generator


def source_of(machine: Machine, batched: bool, generator: np.random.Generator) -> Source:
    return BatchedWorlds(machine, generator) if batched else SingleWorlds(machine)


def run_chunk(machine: Machine, chunk: Chunk, summary: Summary) -> Iterator[None]:
    """Fill an empty summary, pausing now and then so that it can be looked at."""
    generator = seed_stream(machine, chunk.plan.seed, chunk.index)
    source = source_of(machine, chunk.plan.batched, generator)
    summary.strays = machine.state(World).strays
    if chunk.question.method.is_chain:
        return chains.sample(source, chunk, summary, generator)
    return independent.sample(source, chunk, summary)

"""One step of many chains: Metropolis-Hastings, and Gibbs sampling as its patient form.

A chain's state is the variables that its evidence asks for; the query draws any others afresh.
A local step forgets a block of them and runs the evidence again. Local steps alone can get stuck,
so some steps restart from nothing.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...terms.term import Term
from ..estimates.samples import Array
from ..populations.population import Population

if TYPE_CHECKING:
    from ...worlds.single.world import Pull

_RESTART_SHARE = 0.3


@dataclass
class Chains:
    worlds: Population
    # Of each world under the kernel's proposal; all 0 if it has none.
    log_weights: Array
    orders: Array


@dataclass(frozen=True)
class Kernel:
    evidence: Term
    block: int
    # Gibbs sampling draws the block again until the evidence holds, up to this many times in all.
    attempts: int = 1
    pull: Pull | None = None

    def step(self, chains: Chains, generator: np.random.Generator) -> int:
        """Move the chains, and return how many accepted their proposal."""
        before = chains.worlds
        counts = before.choice_counts()
        size = len(counts)
        restart = generator.random(size) < _RESTART_SHARE
        ranks = _distinct_ranks(counts, self.block, generator)
        waiting = np.ones(size, bool)
        moved = 0
        for attempt in range(self.attempts):
            proposed = before.redraw(ranks, restart, waiting)
            proposed.observe(self.evidence, self.pull)
            met = proposed.live
            with np.errstate(all="ignore"):
                ratio = np.where(restart, 1.0, self._local_ratio(counts, proposed, attempt))
                if self.pull:
                    ratio = _weighted(ratio, chains, proposed)
            accepted = met & (generator.random(size) < ratio)
            if accepted.any():
                moved += int(accepted.sum())
                chains.worlds = chains.worlds.accept(proposed, accepted)
                if self.pull:
                    chains.orders = np.where(accepted, proposed.orders, chains.orders)
                    chains.log_weights = np.where(
                        accepted, proposed.log_weights, chains.log_weights
                    )
            waiting = waiting & ~met & ~restart
            if not waiting.any():
                break
        return moved

    def _local_ratio(self, counts: Array, proposed: Population, attempt: int) -> Array:
        """How likely the way back is to pick the same block, over how likely this step was."""
        new_counts = proposed.choice_counts()
        kept, redrawn = proposed.shared_counts()
        shared = kept + redrawn
        if attempt:
            # The way back is as likely to need another attempt only if it has the same variables.
            return (shared == counts) & (shared == new_counts)
        forth = _log_chance_of_block(counts, shared, redrawn, self.block)
        return np.exp(_log_chance_of_block(new_counts, shared, redrawn, self.block) - forth)


def _weighted(ratio: Array, chains: Chains, proposed: Population) -> Array:
    gain = np.exp(np.minimum(proposed.log_weights - chains.log_weights, 700))
    return np.where(proposed.orders == chains.orders, ratio * gain, proposed.orders < chains.orders)


def _distinct_ranks(counts: Array, block: int, generator: np.random.Generator) -> Array:
    """For each chain a uniform choice of `block` of its variables (Floyd's method); -1 for none."""
    ranks = np.full((max(min(block, int(counts.max())), 1), len(counts)), -1)
    for row in range(len(ranks)):
        top = counts - len(ranks) + row
        pick = (generator.random(len(counts)) * (top + 1)).astype(ranks.dtype)
        if row:
            pick = np.where((ranks[:row] == pick).any(0), top, pick)
        ranks[row] = np.where(top >= 0, pick, -1)
    return ranks


def _log_chance_of_block(counts: Array, shared: Array, redrawn: Array, block: int) -> Array:
    """Of picking, among the shared variables, exactly the redrawn ones (hypergeometric)."""
    picked = np.minimum(counts, block)
    log_factorials = np.concatenate([[0.0], np.log(np.arange(1, counts.max() + 1)).cumsum()])

    def log_ways(n: Array, k: Array) -> Array:
        ways = log_factorials[n.clip(0)] - log_factorials[k.clip(0)]
        return np.where((k >= 0) & (k <= n), ways - log_factorials[(n - k).clip(0, n)], -np.inf)

    return log_ways(counts - shared, picked - redrawn) - log_ways(counts, picked)

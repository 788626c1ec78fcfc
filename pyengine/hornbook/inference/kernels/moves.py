"""One step of many chains: Metropolis-Hastings, and Gibbs sampling as its patient form.

A chain's state is the trace of the variables that its evidence asks for. A step forgets or moves
some of them (`tuning.Move`) and runs the evidence again, in which the others keep their values.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.term import Term
from ...worlds.steering.addresses import Kind
from ...worlds.steering.laws import Steering
from ...worlds.steering.traces import Offer, Trace
from ..estimates.samples import Array
from ..populations.population import Population, Source
from .blocks import block_of, log_way_back
from .tuning import Move, Tuning


@dataclass
class Chains:
    trace: Trace
    # Of each world, under the kernel's steering
    log_weights: Array
    orders: Array
    chills: Array

    @classmethod
    def of(cls, worlds: Population) -> Chains:
        assert worlds.trace is not None
        return cls(worlds.trace, worlds.weights.logs, worlds.weights.orders, worlds.weights.chills)

    def _arrays(self) -> tuple[Array, Array, Array]:
        return self.log_weights, self.orders, self.chills

    def select(self, rows: Array) -> Chains:
        return Chains(self.trace.select(rows), *(array[rows] for array in self._arrays()))

    @classmethod
    def joined(cls, parts: list[Chains]) -> Chains:
        if len(parts) == 1:
            return parts[0]
        arrays = zip(*[part._arrays() for part in parts], strict=True)
        return cls(Trace.joined([part.trace for part in parts]), *map(np.concatenate, arrays))

    def accept(self, proposed: Chains, accepted: Array) -> None:
        self.trace = self.trace.accept(proposed.trace, accepted)
        for ours, theirs in zip(self._arrays(), proposed._arrays(), strict=True):
            ours[:] = np.where(accepted, theirs, ours)


@dataclass(frozen=True)
class Kernel:
    """It leaves unchanged the steering's law times the weights to the power `strength`."""

    source: Source
    evidence: Term
    steering: Steering
    strength: float = 1.0
    block: int = 1
    # Gibbs sampling draws the block again until the evidence holds, up to this many times in all.
    attempts: int = 1

    def at(self, power: float) -> Kernel:
        return replace(self, steering=replace(self.steering, power=power))

    def run(self, offer: Offer, only: Array = None) -> Population:
        """The worlds that an offer leads to."""
        worlds = self.source.population(offer.trace.size)
        if only is not None:
            worlds.narrow(only)
        worlds.observe(self.evidence, self.steering, offer)
        return worlds

    def energies(self, chains: Chains) -> Array:
        """The log weights that would take these worlds all the way to the posterior."""
        return (1 - self.strength) * chains.log_weights + chains.chills

    def step(
        self, chains: Chains, tuning: Tuning, arrived: Callable[[Population], None] | None = None
    ) -> tuple[Array, Array]:
        """Move the chains. `arrived` is shown the new worlds, live where they were accepted.

        Returns each chain's move, and whether it was accepted.
        """
        generator, trace = tuning.generator, chains.trace
        energies = self.energies(chains) if tuning.rate else None
        moves, movable = tuning.moves(trace.size), trace.movable()
        is_local = (moves == Move.REDRAW) | (moves == Move.NUDGE)
        picked = block_of(movable, self.block, is_local, generator)
        offer = _offer(trace, moves, picked, tuning)
        log_turns = tuning.turn(trace, moves, offer.shifts) if len(tuning.common) else 0.0
        waiting, moved = np.ones(trace.size, bool), np.zeros(trace.size, bool)
        for attempt in range(self.attempts):
            worlds = self._proposed(offer, waiting)
            met, proposed = worlds.live.copy(), Chains.of(worlds)
            with np.errstate(all="ignore"):
                log_ratios = worlds.weights.ratios + self._gain(chains, proposed) + log_turns
                if len(tuning.common):  # only a world with all the common numbers could turn back
                    has_lost = np.isnan(proposed.trace.values[tuning.common]).any(0)
                    log_ratios[has_lost & (moves >= Move.TURN)] = -np.inf
                after = proposed.trace.movable()
                back = log_way_back(movable, picked, after, self.block, is_retry=attempt > 0)
                accepted = _accepted(met, log_ratios + np.where(is_local, back, 0.0), generator)
            if accepted.any():
                chains.accept(proposed, accepted)
                moved |= accepted
                if arrived:
                    worlds.narrow(accepted)
                    arrived(worlds)
            waiting = waiting & ~met & (moves == Move.REDRAW)
            if not waiting.any():
                break
        if tuning.rate:
            tuning.learn(moves, offer, moved, self.energies(chains) - energies)
        chains.trace.release_unused()
        return moves, moved

    def _proposed(self, offer: Offer, waiting: Array) -> Population:
        try:
            return self.run(offer, waiting)
        except PrologError as error:
            if offer.shifts is None or isinstance(error, Interruption):
                raise
        # A number was moved to where the prior hardly goes, and the program cannot: refuse that.
        return self.run(offer._replace(shifts=None), waiting & ~offer.shifts.any(0))

    def _gain(self, chains: Chains, proposed: Chains) -> Array:
        if not self.strength:
            return 0.0
        gain = self.strength * (proposed.log_weights - chains.log_weights)
        if not (proposed.orders != chains.orders).any():
            return gain
        # A world with fewer densities outweighs any other.
        return np.where(
            proposed.orders == chains.orders, gain, (chains.orders - proposed.orders) * np.inf
        )


def _offer(trace: Trace, moves: Array, picked: Array, tuning: Tuning) -> Offer:
    generator, numeric = tuning.generator, tuning.numeric
    forgotten = picked | (moves == Move.RESTART)
    if len(refreshed := np.flatnonzero(moves == Move.REFRESH)):
        points = generator.random((len(picked), len(refreshed)), np.float32)
        forgotten[:, refreshed] = points < tuning.refresh_chances(len(picked))[:, None]
    shifts = None
    if len(numeric):
        shifts = np.zeros(picked.shape)
        nudged, shifted = (np.flatnonzero(moves == move) for move in (Move.NUDGE, Move.SHIFT))
        is_picked = picked[np.ix_(trace.leaders()[numeric], nudged)]
        shifts[np.ix_(numeric, nudged)] = tuning.nudges(len(nudged)) * is_picked
        shifts[np.ix_(numeric, shifted)] = tuning.shifts(len(shifted))
        forgotten[np.ix_(numeric, nudged)] = False
    carries = generator.random(trace.size) < 0.4 if (trace.kinds() >= Kind.REAL).any() else None
    return Offer(trace, (trace.values == trace.values) > forgotten, shifts, carries)


def _accepted(met: Array, log_ratios: Array, generator: np.random.Generator) -> Array:
    accepted = met & (log_ratios >= 0)
    doubtful = (met & (log_ratios < 0)).nonzero()[0]
    accepted[doubtful] = generator.standard_exponential(len(doubtful)) > -log_ratios[doubtful]
    return accepted

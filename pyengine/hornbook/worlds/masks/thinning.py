"""Noticing the worlds that would be cheaper to run one by one, and a batch that is too large.

A step for a set costs as much as several steps of compiled code for one world, and its worlds
share that cost. A world that has run up more than it would cost to start again alone is given up.
Only counts decide, so the same seed gives the same result on any machine.
"""

import numpy as np

from ..sets import Crowded, Worlds
from .space import Space

_STEP_COST = 20  # of a step for a set, in steps of compiled code
_FIXED_COST = 30  # of handing a world over
_START_COST = 8000  # of compiling the program, which the first world handed over must wait for
_WORST_SHARE = 0.25  # of debt to the cost of running every world singly so far
_MOST_BYTES = 250 << 20
_FEWEST_WORLDS = 256


class Thinning:
    PERIOD = 7  # steps between looks; a prime, so as not to keep time with a loop

    def __init__(self, space: Space) -> None:
        self.space = space
        self.gives_up = False
        self.limits_memory = False
        self.steps = 0
        self.world_steps = 0
        self._total_debt = 0
        self._debts = np.zeros(space.size)

    def count_whole(self, steps: int) -> None:
        """Some steps were taken in every world, outside the search."""
        self.world_steps += steps * self.space.size
        self._check_memory()

    def _check_memory(self) -> None:
        space = self.space
        if space.allocated > _MOST_BYTES and self.limits_memory and space.size > _FEWEST_WORLDS:
            raise Crowded

    def review(self, worlds: Worlds) -> Worlds:
        space = self.space
        if space.allocated > _MOST_BYTES:
            self._check_memory()
        count = worlds.bit_count()
        self.steps += self.PERIOD
        self.world_steps += self.PERIOD * count
        if count >= _STEP_COST or not self.gives_up:
            return 0
        self._total_debt += self.PERIOD * (_STEP_COST - count)
        if self._total_debt < _START_COST:
            return 0
        if self._total_debt > self.world_steps * _WORST_SHARE:  # thin sets are the rule here
            return worlds
        members = space.members(worlds)
        self._debts[members.rows] += self.PERIOD * (_STEP_COST / count - 1)
        restart_cost = _FIXED_COST + 2 * self.world_steps / space.size
        return space.subset(members, self._debts[members.rows] > restart_cost)

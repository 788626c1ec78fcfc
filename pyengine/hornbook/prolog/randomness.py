"""A machine's one source of random numbers, so that one seed fixes every digit."""

from __future__ import annotations

import random


class Randomness:
    """Arithmetic, library(random) and the samplers all draw from `generator`."""

    def __init__(self) -> None:
        self.generator = random.Random()

    def seed(self, seed: int | str | None) -> None:
        """Restart the sequence from `seed`, or from the system's entropy for None."""
        # Python seeds with an integer's absolute value, which would make -1 repeat 1.
        self.generator.seed(str(seed) if isinstance(seed, int) and seed < 0 else seed)

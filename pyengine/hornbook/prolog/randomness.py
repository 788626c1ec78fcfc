"""A machine's one source of random numbers, so that one seed fixes every digit."""

from __future__ import annotations

import random
import threading
from collections.abc import Callable, Mapping
from typing import Any


class Randomness:
    """Arithmetic, library(random) and the samplers all draw from `generator`."""

    def __init__(self) -> None:
        self.generator = random.Random()
        self.started_from: int | str | None = None
        self.is_chosen = False  # whether the user gave that seed

    def seed(self, seed: int | str | None, is_chosen: bool = True) -> None:
        """Restart the sequence from `seed`, or from the system's entropy for None."""
        self.started_from, self.is_chosen = seed, is_chosen and seed is not None
        # Python seeds with an integer's absolute value, which would make -1 repeat 1.
        self.generator.seed(str(seed) if isinstance(seed, int) and seed < 0 else seed)


class _Drawing(threading.local):
    """Arithmetic draws from here. A running machine puts its own generator and flags in place."""

    def __init__(self) -> None:
        self.generator = random.Random()
        self.flags: Callable[[], Mapping[str, Any]] = dict


drawing = _Drawing()

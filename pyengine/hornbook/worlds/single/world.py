"""What one sampled world has drawn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

from ...model.distributions import Distribution
from ...model.rules import Rule
from ...terms.term import Term
from .names import Name

Values: TypeAlias = dict[Name, Term]
Meaning: TypeAlias = tuple[Distribution, list[Any], Any]  # with its parameters, and any that strays
Pull: TypeAlias = Callable[[int, Term, Term], float]


class World:
    """The world in which a machine runs."""

    __slots__ = (
        *(
            "constants",
            "depth",
            "generator",
            "inherited",
            "listed",
            "listener",
            "log_weight",
            "order",
        ),
        *("pull", "pulled", "rules", "strays", "uniform", "values"),
    )

    def __init__(self) -> None:
        self.values: Values = {}  # a head's index, a drawn term, or None for no value
        self.inherited: Values | None = None  # what a chain keeps from its last world
        self.depth = 0  # how many sampling queries are running
        self.generator: Any = None  # NumPy's, while one is
        self.strays: Counter[tuple[int, str]] = Counter()
        # The model's rules and the machine's random numbers, looked up on first use
        self.rules: list[Rule] | None = None
        self.uniform: Callable[[], float] = float
        # While evidence is weighted: see proposal.py
        self.pull: Pull | None = None
        self.pulled: list[Name] = []
        self.log_weight = 0.0
        self.order = 0
        self.listener: Callable[[bool, float], None] | None = None  # told of (hit, prior mass)
        # By rule: the last distribution term, and what it meant if it is a constant
        self.constants: dict[int, tuple[Term, Meaning | None]] = {}
        self.listed: dict[int, tuple[object, Meaning]] = {}

    def copy(self) -> World:
        twin = World()
        twin.values = self.values.copy()
        return twin

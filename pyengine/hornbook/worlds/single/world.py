"""What one sampled world has drawn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from ...model.distributions import Distribution
from ...terms.term import Term
from ..naming import Name
from ..steering.census import Census

if TYPE_CHECKING:
    from .guide import Guide

Values: TypeAlias = dict[Name, Term]
Meaning: TypeAlias = tuple[Distribution, list[Any], Any]  # with its parameters, and any that strays


class World:
    """The world in which a machine runs."""

    __slots__ = (
        *("census", "constants", "depth", "generator", "guide"),
        *("is_plain", "listed", "reset", "strays", "values"),
    )

    def __init__(self) -> None:
        self.values: Values = {}  # a head's index, a drawn term, or None for no value
        self.depth = 0  # how many sampling queries are running
        # While one is: NumPy's generator, and what undoes the side effects of a world
        self.generator: Any = None
        self.reset: Callable[[], object] = tuple
        self.strays: Counter[tuple[int, str]] = Counter()
        self.guide: Guide | None = None
        self.census: Census | None = None
        self.is_plain = True  # it has neither of those
        # By rule: the last distribution term, and what it meant if it is a constant
        self.constants: dict[int, tuple[Term, Meaning | None]] = {}
        self.listed: dict[int, tuple[object, Meaning]] = {}

    def watch(self, guide: Guide | None, census: Census | None) -> None:
        self.guide, self.census = guide, census
        self.is_plain = guide is None and census is None

    def copy(self) -> World:
        twin = World()
        twin.values = self.values.copy()
        return twin

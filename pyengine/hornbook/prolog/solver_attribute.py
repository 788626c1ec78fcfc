"""Attributes that are objects of a solver written in Python, and not terms."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from ..terms.term import Term, Var
from .attributes import attributes


class SolverAttribute(ABC):
    """It is shown by its goals, and copied by posting a copy of them."""

    __slots__ = ()

    @abstractmethod
    def goals(self, seen: set[object]) -> list[Term]:
        """The goals that bear on this variable. It adds them to `seen`, and skips those there."""

    @staticmethod
    @abstractmethod
    def post(goals: list[Term]) -> bool:
        """Impose such goals."""


def solver_goals(variables: Iterable[Var]) -> dict[type[SolverAttribute], list[Term]]:
    """The goals on these variables, each once, by the kind of attribute that can post them."""
    found: dict[type[SolverAttribute], list[Term]] = {}
    seen: set[object] = set()
    for var in variables:
        for value in attributes.get(var, {}).values():
            if isinstance(value, SolverAttribute):
                found.setdefault(type(value), []).extend(value.goals(seen))
    return found

"""Distributions that a program defines in Prolog: `user(Goal)`."""

from __future__ import annotations

from math import inf, log
from typing import TYPE_CHECKING

from ...prolog.arithmetic import evaluate
from ...terms.errors import explained
from ...terms.term import Term, deref, indicator, new_var
from ...terms.unify import mark, undo
from ...terms.walk import copy
from ...terms.writer import format_term

if TYPE_CHECKING:
    from ...prolog.machine import Machine


class UserDistribution:
    """The goal draws with one more argument, and gives a value's density with two."""

    def __init__(self, machine: Machine, goal: Term) -> None:
        self.machine = machine
        self.goal = deref(goal)
        self.name, self.arity = indicator(self.goal)

    @property
    def continuous(self) -> bool:
        declared = self.machine.lookup("disc", 1) is not None
        return not (declared and self.machine.once(("disc", self.name)))

    @property
    def has_density(self) -> bool:
        return self.machine.lookup(self.name, self.arity + 2) is not None

    def draw(self) -> Term:
        value = self._last_argument()
        if value is None:
            message = f"The distribution {format_term(self.goal)} failed to draw a value."
            raise explained(("existence_error", "sample", copy(self.goal)), message)
        return value

    def log_density(self, value: Term) -> float:
        if not self.has_density:
            message = (
                f"To weight an observed value of {format_term(self.goal)}, define "
                f"{self.name}/{self.arity + 2} to give its density."
            )
            raise explained(("existence_error", "density", copy(self.goal)), message)
        result = self._last_argument(value)
        density = 0 if result is None else evaluate(result)
        if not density >= 0:
            message = f"The distribution {format_term(self.goal)} gave a density of {density}."
            raise explained(("domain_error", "density", density), message)
        return log(density) if density else -inf

    def _last_argument(self, *given: Term) -> Term | None:
        start, result = mark(), new_var()
        found = self.machine.once(("call", self.goal, *given, result))
        value = copy(result) if found else None
        undo(start)
        return value

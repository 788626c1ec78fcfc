"""The random variables that exact inference has met. Each outcome has a *slot*: its place among
the probabilities that a circuit takes as inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...model.conditional import ConditionalTable
from ...model.rules import Rule
from ...terms.term import Term
from .diagram import TRUE
from .formulas import Dependent

NO_OUTCOME = -1  # the outcome in which a clause selects none of its heads


@dataclass(eq=False, repr=False)
class RandomVariable:
    """Only the outcomes that can happen are listed: a head's index, or a drawn value."""

    rule: Rule
    key: Term
    outcomes: list[Term]
    probabilities: list[float]
    slots: Sequence[int]


@dataclass(eq=False, repr=False)
class Conditional(Dependent):
    """A Bayesian network's variable. Its table's entries have the slots from `first_slot` on."""

    rule: Rule
    table: ConditionalTable
    first_slot: int
    choice_in: Callable[["Conditional", int], list[tuple[int, int]]]

    def outcomes(self, row: int) -> list[tuple[int, int]]:
        return self.choice_in(self, row)


@dataclass(eq=False, repr=False)
class Total(Dependent):
    """A running total, whose parents are the one before and what is added to it."""

    results: list[int]  # its state, for each row

    def outcomes(self, row: int) -> list[tuple[int, int]]:
        return [(self.results[row], TRUE)]

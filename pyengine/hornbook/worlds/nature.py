"""What the solver knows of a goal before it runs."""

from typing import NamedTuple

from ..terms.place import Origin, Place
from ..terms.term import Term

# What the caller can observe of a goal's answers.
SET, ORDER, DUPLICATES = range(3)


class Nature(NamedTuple):
    """Each errs on the safe side."""

    random: bool
    impure: bool
    ends: bool  # has finitely many answers, and finds them all in finite time
    reaches_tables: bool
    switches: bool  # reads a switch, and so moves the state of its proof
    counts: bool  # can tell whether a goal that it calls gives an answer twice
    chooses: bool  # can be seen to make a random choice, where `random` may only be unsure
    constrains: bool = False
    repeats: bool = False  # recurs in several places, and so may come to one call many times
    has_one_answer: bool = False  # at most, in each world; and they come merged already


class Site:
    """A goal in one of the user's clauses."""

    __slots__ = ("goal", "origin", "predicate")

    def __init__(self, goal: Term, origin: Origin | None, predicate: tuple[str, int]) -> None:
        self.goal = goal
        self.origin = origin
        self.predicate = predicate

    def place(self) -> Place | None:
        return self.origin.place_of(self.goal) if self.origin else None

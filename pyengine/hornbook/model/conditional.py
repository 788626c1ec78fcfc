"""The conditional probability table of a Bayesian network's variable."""

from array import array
from dataclasses import dataclass, field

Name = str | int


@dataclass(frozen=True, eq=False, repr=False)
class ConditionalTable:
    """`chances` has a row for each combination of the parents' states, the last parent changing
    fastest, and in each row a probability for each of the variable's own states."""

    variable: Name
    states: tuple[Name, ...]
    parents: tuple[Name, ...]
    parent_states: tuple[tuple[Name, ...], ...]
    chances: "array[float]" = field(default_factory=lambda: array("d"))

    def row_of(self, given: list[Name]) -> int | None:
        row = 0
        for state, states in zip(given, self.parent_states, strict=True):
            if type(state) not in (str, int) or state not in states:
                return None
            row = row * len(states) + states.index(state)
        return row

    def given(self, row: int) -> list[Name]:
        found = []
        for states in reversed(self.parent_states):
            row, position = divmod(row, len(states))
            found.append(states[position])
        return found[::-1]

    def row(self, row: int) -> list[float]:
        width = len(self.states)
        return self.chances[row * width : (row + 1) * width].tolist()

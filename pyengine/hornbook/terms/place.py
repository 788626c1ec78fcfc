"""Where a piece of source text is, and what is wrong there."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .term import Term, Var


class Place(NamedTuple):
    """A position in a cell or a file. Lines and columns count from 1."""

    cell: str
    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Diagnostic:
    severity: Literal["error", "warning", "info"]
    message: str
    place: Place | None = None
    end: Place | None = None


@dataclass(slots=True, eq=False)
class Origin:
    """What the reader knows of a clause besides its term."""

    place: Place
    variable_names: dict[str, Var] = field(default_factory=dict)

    def place_of(self, goal: Term) -> Place:
        """Where a subterm of the clause was written. The reader's subclass knows better."""
        return self.place

"""What a program says about learning, as its loader found it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from ..prolog.loader import Source
from ..terms.operators import Operators
from ..terms.place import Place
from ..terms.term import Term
from .annotated import Annotated


class Example(NamedTuple):
    """Goals that were seen to hold or to fail, all in one world."""

    literals: Sequence[tuple[Term, bool]]
    name: str  # for a message
    place: Place | None = None
    weight: float = 1.0


class DataTable(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]  # None for a gap
    cell: str
    gap_words: Mapping[tuple[int, int], str]  # by row and column


@dataclass(eq=False, repr=False)
class Declared:
    library: str | None = None  # slipcover, lemur or liftcover, once it has been started
    settings: dict[str, Term] = field(default_factory=dict)  # only those that were given
    tunables: dict[int, Annotated] = field(default_factory=dict)  # by their rules' numbers
    examples: list[Example] = field(default_factory=list)
    tables: list[DataTable] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    shared_sources: set[str] = field(default_factory=set)  # the cells that every query sees
    fallback_operators: Operators | None = None  # with which to read those again
    background: list[Term] = field(default_factory=list)  # its clauses, without keys
    statistics: dict[str, Term] = field(default_factory=dict)  # of the last learn/1
    fixed_switches: tuple[Term, ...] = ()

    def copy(self) -> Self:
        return replace(self, settings=self.settings.copy())

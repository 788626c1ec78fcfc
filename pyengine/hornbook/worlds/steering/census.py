"""Which rare outcomes of a model's choices have not been drawn. A mean knows nothing of those."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...terms.term import Term
from ...terms.writer import format_term

_RARE = 0.05  # times the share of the likeliest outcome


class Outcome(NamedTuple):
    share: float
    text: str | None  # of a listed value; None for the head of a clause


class Census:
    """Outcomes go by their rule and their position."""

    def __init__(self) -> None:
        self.drawn: set[tuple[int, int]] = set()
        self.missing: dict[tuple[int, int], Outcome] = {}
        self._known: set[tuple[float, ...]] = set()

    def offer(self, rule: int, shares: Sequence[float], terms: list[Term] | None = None) -> None:
        """A choice is being made with these shares."""
        if (known := (rule, *shares)) in self._known:
            return
        if len(self._known) < 1000:
            self._known.add(known)
        rare = _RARE * max(shares)
        for position, share in enumerate(shares):
            if 0 < share < rare and (rule, position) not in self.drawn:
                text = terms and format_term(terms[position], quoted=True, max_length=60)
                self.missing[rule, position] = Outcome(share, text or None)

    def note(self, rule: int, positions: Iterable[int]) -> None:
        for position in positions:
            self.drawn.add((rule, position))
            self.missing.pop((rule, position), None)

    def merge(self, other: "Census") -> None:
        self.drawn |= other.drawn
        both = self.missing | other.missing
        self.missing = {name: outcome for name, outcome in both.items() if name not in self.drawn}

"""Warnings about clauses that are legal, but likely to be slips."""

from difflib import get_close_matches

from ..terms.place import Diagnostic, Place
from ..terms.reader import Parsed
from ..terms.term import Term, deref, indicator, is_compound
from .messages import show_indicator, show_place

_DIRECTIVES = frozenset(["use_module", "ensure_loaded", "dynamic", "discontiguous", "table"])
# Finding a variable's place reads the clause again, so a huge clause gets only the first few.
_MOST_SINGLETONS = 10


class Style:
    """Remembers enough of the clauses so far to warn about the next."""

    def __init__(self) -> None:
        self.scattered: set[tuple[str, int]] = set()  # whose clauses may stand apart
        self._off: set[str] = set()
        self._first_seen: dict[tuple[str, int], Place] = {}
        self._current: tuple[str, int] | None = None

    def switch(self, setting: Term) -> None:
        """Follow `style_check(-singleton)` and its kin."""
        if is_compound(setting, "-", 1) and type(setting[1]) is str:
            self._off.add(setting[1])
        elif is_compound(setting, "+", 1) and type(setting[1]) is str:
            self._off.discard(setting[1])

    def singletons(self, clause: Parsed) -> list[Diagnostic]:
        names = clause.singletons
        if not names or "singleton" in self._off:
            return []
        warnings = []
        for name in [name for name in names if name[0] != "_"][:_MOST_SINGLETONS]:
            others = [other for other in clause.variable_names if other != name]
            alike = get_close_matches(name, others, 1, 0.75) if len(name) > 2 else []
            advice = f"Did you mean {alike[0]}?" if alike else f"Write _{name} if that is meant."
            message = f"Singleton variable: {name} appears only once in its clause. {advice}"
            span = clause.span_of(clause.variable_names[name])
            warnings.append(Diagnostic("warning", message, *span))
        return warnings

    def discontiguous(self, clause: Term, place: Place) -> str | None:
        """A warning, once, if other clauses stand between this one and its predicate's."""
        head = deref(clause[1]) if is_compound(clause, ":-", 2) else clause
        key = indicator(deref(head[2]) if is_compound(head, ":", 2) else head)
        if key == self._current:
            return None
        self._current = key
        first = self._first_seen.get(key)
        if first is None or first.cell != place.cell:  # a later cell may well add to a predicate
            self._first_seen[key] = place
            return None
        if key in self.scattered or "discontiguous" in self._off:
            return None
        self.scattered.add(key)
        name = show_indicator(*key)
        return (
            f"The clauses of {name} are not together: the first is at {show_place(first, place)}. "
            f"Write `:- discontiguous {name}.` if that is meant."
        )


def missing_neck(clause: Term) -> str | None:
    """A warning if a fact looks like a directive that has lost its `:-`."""
    if type(clause) is not tuple or clause[0] not in _DIRECTIVES or len(clause) not in (2, 3):
        return None
    first = clause[1][1] if is_compound(clause[1], ",", 2) else clause[1]
    declares = is_compound(first, "/", 2) and type(first[1]) is str and type(first[2]) is int
    if is_compound(first, "library", 1) or (declares and len(clause) == 2):
        return f"This line is ignored: {clause[0]} is a directive, so write `:-` before it."
    return None

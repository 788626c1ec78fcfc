"""Noting what the parts of a pattern meet."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from ....terms.term import Term, Var
from ..profile import Place, Probe, probe_at

DEEPEST = 24


class _Part(NamedTuple):
    pattern: Term
    probe: Probe
    below: list[tuple[int, "_Part"]]
    other: Probe | None  # for a variable: what its other occurrence holds


class Watcher:
    """Of the variables it watches only those that are unified: the known and the repeated."""

    def __init__(self, patterns: list[tuple[Term, Place]], known: Container[Var]) -> None:
        parts = [(pattern, 0) for pattern, _ in patterns]
        for part, depth in parts:
            if type(part) is tuple and depth < DEEPEST:
                parts += [(arg, depth + 1) for arg in part[1:]]
        uses = Counter(part for part, _ in parts if type(part) is Var)
        self._known = [var for var in uses if var in known]
        self._unified = {*self._known, *(var for var, count in uses.items() if count > 1)}
        self._parts = self._planned(patterns, 0, 0)

    def _planned(
        self, patterns: list[tuple[Term, Place]], start: int, depth: int
    ) -> list[tuple[int, _Part]]:
        parts = []
        for position, (pattern, place) in enumerate(patterns, start):
            if type(pattern) is not Var:
                args = pattern[1:] if type(pattern) is tuple and depth < DEEPEST else ()
                inner = [(arg, (*place, n)) for n, arg in enumerate(args, 1)]
                below = self._planned(inner, 1, depth + 1)
                parts.append((position, _Part(pattern, probe_at(place), below, None)))
            elif pattern in self._unified:
                parts.append(
                    (position, _Part(pattern, probe_at(place), [], probe_at((*place, "="))))
                )
        return parts

    def may_match(self, terms: Sequence[Term], values: dict[Var, Term]) -> bool:
        """Note what the patterns meet in these terms. Nothing is bound."""
        if not self._known:
            return _watch(self._parts, terms, {})
        return _watch(self._parts, terms, {var: (values[var], None) for var in self._known})


def _watch(
    parts: list[tuple[int, _Part]],
    terms: Sequence[Term],
    firsts: dict[Var, tuple[Term, _Part | None]],
) -> bool:
    may_match = True
    for position, part in parts:
        pattern, probe, below, other = part
        if other is None:
            term = probe.note(terms[position])
            if type(term) is not type(pattern):
                may_match = may_match and type(term) is Var
            elif type(term) is not tuple:
                may_match = may_match and (term == pattern or term is pattern)
            elif term[0] != pattern[0] or len(term) != len(pattern):
                may_match = False
            elif below:
                may_match &= _watch(below, term, firsts)
        elif pattern in firsts:
            first, there = firsts[pattern]
            probe.note(terms[position])
            other.note(first)
            if there and there.other:
                there.probe.note(first)
                there.other.note(terms[position])
        else:
            firsts[pattern] = (terms[position], part)
    return may_match

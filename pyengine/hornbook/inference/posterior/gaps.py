"""Finding a gap in the data, to name it as a cause of impossible evidence."""

from collections.abc import Iterator
from typing import NamedTuple

from ...prolog.clauses import Predicate
from ...terms.place import Place
from ...terms.term import Term, deref
from ...terms.walk import subterms
from ...terms.writer import format_term
from ...worlds.tracing.sets import is_gap

_TESTS = {"==", "\\==", "=", "\\="}  # a gap in one of these is looked out for, and is no datum


class Gap(NamedTuple):
    holder: str  # the term of which it is an argument
    advice: str
    place: Place | None


def first_gap(evidence: Term, predicates: list[Predicate]) -> Gap | None:
    for term, place in _terms(evidence, predicates):
        for part in subterms(term):
            if type(part) is not tuple or part[0] in _TESTS:
                continue
            for gap in filter(is_gap, map(deref, part[1:])):
                test = "Y \\== missing" if type(gap) is str else "Y =:= Y"
                advice = f"Leave such rows out, as in forall((row(I, Y), {test}), y(I, Y))"
                return Gap(format_term(part, quoted=True, max_length=200), advice, place)
    return None


def _terms(evidence: Term, predicates: list[Predicate]) -> Iterator[tuple[Term, Place | None]]:
    yield evidence, None
    for predicate in predicates:
        for clause in predicate.clauses:
            origin = clause.origin
            yield (":-", clause.head, clause.body), origin.place if origin else None

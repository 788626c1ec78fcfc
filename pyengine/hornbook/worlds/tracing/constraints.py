"""The linear solver of `{}/1`, run on symbolic numbers."""

from ...circuits.tape.nodes import Node, Number
from ...prolog.linear.form import FLOATS
from ...prolog.linear.slopes import Slopes
from ...prolog.linear.store import post, wake
from ...terms.term import Term, deref
from ..sets import Worlds
from ..terms import unify_in
from .arithmetic import number_of
from .observing import Observing
from .variables import Symbol, Untraceable

_COMPARISONS = {"=": "=:=", "<": "<", "=<": "=<", "=\\=": "=\\="}


class _Numbers:
    """A relation between unknown numbers is taken to hold, and narrows `worlds`."""

    def __init__(self, trace: Observing, worlds: Worlds) -> None:
        self.trace = trace
        self.worlds = worlds

    def evaluate(self, term: Term) -> Number:
        return number_of(self.trace.tape, ("float", term))

    def term(self, n: Number) -> Term:
        return self.trace.term(n) if type(n) is Node else FLOATS.term(n)

    def is_zero(self, n: Number, scale: Number) -> bool:
        return type(n) is not Node and FLOATS.is_zero(n, _known(scale))

    def holds(self, relation: str, n: Number, scale: Number) -> bool:
        if type(n) is not Node:
            return FLOATS.holds(relation, n, _known(scale))
        event = self.trace.relation(_COMPARISONS[relation], n, 0.0, False)
        self.worlds = self.trace.both(self.worlds, event)
        return bool(self.worlds)

    def concrete(self, n: Number) -> float:
        if type(n) is Node:
            raise Untraceable("a constraint leaves a drawn number in an open inequality")
        return float(n)


def _known(scale: Number) -> float:
    return 1.0 if type(scale) is Node else float(scale)


def constrain(trace: Observing, slopes: Slopes, goal: Term, worlds: Worlds) -> Worlds | None:
    if goal[0] not in ("$linear_post", "$linear_wake"):
        return None
    name, *given, unknowns, values = [deref(part) for part in goal]
    numbers = _Numbers(trace, worlds)
    if name == "$linear_post":
        solved = post(given[0], numbers, slopes)
    else:
        solved = wake(given[0], given[1], numbers, slopes)
    if solved is None:
        return 0
    return unify_in(("-", unknowns, values), ("-", *solved), numbers.worlds)


def has_slope(slopes: Slopes, parts: tuple[Term, ...]) -> bool:
    """Whether any part of a `variant_key` is a number that a copy would rob of its slope."""
    numbers = [part[0] if type(part) is tuple and len(part) == 1 else part for part in parts]
    found = [slopes.source([("=", n, 0)]) for n in numbers if type(n) in (float, Symbol)]
    return any(slope and (slope.from_evidence or slope.size != 1.0) for slope in found)

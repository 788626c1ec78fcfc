"""Clauses whose probabilities may be left to learn, in either notation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import fsum
from typing import NamedTuple

from ..model.rules import NO_HEAD, remainder
from ..prolog.arithmetic import evaluate
from ..terms.errors import PrologError, explained
from ..terms.place import Place
from ..terms.term import Term, Var, conjunction, deref, is_compound, make_list, new_var, operands
from ..terms.walk import copy, is_ground, variables
from ..terms.writer import format_term

PARAMETERS = "$parameters"  # of a clause's number, its `arguments`, and its heads' probabilities
_ROUNDING = 1e-5


class Chance(NamedTuple):
    """A head's probability. One to learn has its starting value here, or None."""

    value: Term
    is_tunable: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Annotated:
    """An ordinary clause has one head and no chance."""

    heads: tuple[Term, ...]
    chances: tuple[Chance, ...]
    body: Term
    arguments: tuple[Var, ...] = ()  # each of their values has probabilities of its own
    place: Place | None = None
    names: dict[str, Var] = field(default_factory=dict)

    @property
    def is_tunable(self) -> bool:
        return any(chance.is_tunable for chance in self.chances)

    def fitted(self, values: Sequence[Term], probabilities: Sequence[float]) -> "Annotated":
        """The clause with these values for its `arguments`, and these fixed probabilities."""
        whole = ("", self.body, *self.heads)
        same: dict[Var, Term] = {variable: variable for variable in variables(whole)}
        _, body, *heads = copy(whole, same | dict(zip(self.arguments, values, strict=True)))
        chances = tuple(Chance(float(probability)) for probability in probabilities)
        return replace(self, heads=tuple(heads), chances=chances, body=body, arguments=())

    def term(self, annotations: Sequence[Term], *last: Term) -> Term:
        """The clause in ProbLog's notation, with these annotations and some more goals."""
        pairs = zip(annotations, self.heads, strict=False)
        head = _any_of([("::", chance, head) for chance, head in pairs] or [*self.heads])
        goals = [*last] if _is_true(self.body) else [self.body, *last]
        return (":-", head, conjunction(goals)) if goals else head

    def looking_up(self, number: int) -> Term:
        """The clause with its probabilities taken from `PARAMETERS`."""
        chances = [new_var() for _ in self.heads]
        look_up = (PARAMETERS, number, make_list(self.arguments), make_list(chances))
        return self.term(chances, look_up)

    def cplint_term(self) -> Term:
        """As cplint's learners give a clause: what the heads leave over goes to `''`."""
        values = [chance.value for chance in self.chances]
        heads = [(":", head, value) for head, value in zip(self.heads, values, strict=False)]
        if values and all(type(value) is float for value in values):
            left = remainder(values)
            heads += [(":", NO_HEAD, left)] if left > 1e-12 or len(heads) == 1 else []
        return copy((":-", _any_of(heads or [*self.heads]), self.body))


def asks_to_learn(clause: Term) -> bool:
    """Whether one of a clause's heads has a `t(...)` for its probability."""
    head = _head_and_body(clause)[0]
    if type(head) is not tuple or head[0] not in (";", "::", "::\\+", ":"):
        return False  # as for nearly every clause that is loaded
    pairs = map(_pair, operands(head, ";"))
    return any(pair is not None and _is_mark(pair[1]) for pair in pairs)


def read(clause: Term, place: Place | None = None, *, numbers_tune: bool = False) -> Annotated:
    """With `numbers_tune`, as in cplint, only `p(...)` keeps a number from being learnt."""
    head, body = _head_and_body(clause)
    parts = operands(head, ";")
    pairs = [pair for part in parts if (pair := _pair(part))]
    for atom in [atom for atom, _ in pairs] or parts:
        if type(atom) not in (str, tuple):
            raise _malformed(f"{format_term(atom)} cannot be the head of a clause.", place)
    if len(pairs) < len(parts):
        if len(parts) > 1:
            raise _malformed("Each of a clause's heads needs a probability.", place)
        return Annotated((head,), (), body, place=place)
    pairs = [pair for pair in pairs if type(pair[0]) is not str or pair[0] != NO_HEAD]
    chances = tuple(_chance(annotation, numbers_tune, place) for _, annotation in pairs)
    arguments = variables(("", *[part for _, a in pairs if _is_mark(a) for part in a[2:]]))
    heads = tuple(atom for atom, _ in pairs)
    found = Annotated(heads, chances, body, tuple(arguments), place)
    _check(found)
    return found


def _check(clause: Annotated) -> None:
    given = [chance.value for chance in clause.chances if chance.value is not None]
    if clause.is_tunable and not all(type(value) is float for value in given):
        message = "Beside a probability to learn, the clause's others must be plain numbers."
        raise _malformed(message, clause.place)
    if (total := fsum(value for value in given if type(value) is float)) > 1 + _ROUNDING:
        message = f"The probabilities of this clause's heads add up to {total:.10g}, more than 1."
        raise _malformed(message, clause.place)
    if not set(clause.arguments) <= set(variables(("", clause.body, *clause.heads))):
        message = "The variables after the first argument of t(...) must appear in the clause."
        raise _malformed(message, clause.place)


def _chance(annotation: Term, numbers_tune: bool, place: Place | None) -> Chance:
    is_tunable = numbers_tune
    if _is_mark(annotation):
        is_tunable, annotation = True, deref(annotation[1])
        if type(annotation) is Var:
            return Chance(None, True)
    elif numbers_tune and is_compound(annotation, "p", 1):
        is_tunable, annotation = False, deref(annotation[1])
    if not is_ground(annotation):
        return Chance(annotation)
    try:
        value = float(evaluate(annotation))
    except PrologError:
        raise _malformed(f"{format_term(annotation)} is not a probability.", place) from None
    if not 0 <= value <= 1:
        raise _malformed(f"A probability must be from 0 to 1, but this one is {value:g}.", place)
    return Chance(value, is_tunable)


def _head_and_body(clause: Term) -> tuple[Term, Term]:
    clause = deref(clause)
    if is_compound(clause, ":-", 2) or is_compound(clause, "<-", 2):
        return deref(clause[1]), deref(clause[2])
    return clause, "true"


def _pair(part: Term) -> tuple[Term, Term] | None:
    """An atom and its annotation."""
    if is_compound(part, "::", 2):
        return deref(part[2]), deref(part[1])
    if is_compound(part, "::\\+", 2):
        return ("\\+", part[2]), deref(part[1])
    return (deref(part[1]), deref(part[2])) if is_compound(part, ":", 2) else None


def _is_mark(annotation: Term) -> bool:
    if type(annotation) is not tuple or annotation[0] != "t" or len(annotation) < 2:
        return False
    start = deref(annotation[1])
    return type(start) in (Var, int, float) or is_compound(start, "/", 2)


def _is_true(goal: Term) -> bool:
    return type(goal) is str and goal == "true"


def _any_of(parts: list[Term]) -> Term:
    either = parts[-1]
    for part in reversed(parts[:-1]):
        either = (";", part, either)
    return either


def _malformed(message: str, place: Place | None) -> PrologError:
    return explained(("domain_error", "probabilistic_clause", new_var()), message, place)

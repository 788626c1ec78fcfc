"""Recognising the probabilistic notations: from a clause as written to its heads and body."""

from dataclasses import dataclass

from ..prolog.bodies import map_goals
from ..prolog.functions import FUNCTIONS
from ..terms.errors import PrologError, explained
from ..terms.term import (
    NUMBER_TYPES,
    Term,
    Var,
    deref,
    extended,
    indicator,
    is_compound,
    new_var,
    operands,
)
from ..terms.writer import format_term
from .distributions import is_distribution
from .rules import VIOLATED, Kind

PROBLOG_OPERATORS = [(600, "xfy", "::")]
# These would change how plain Prolog reads, so they are tried only where it does not.
FALLBACK_OPERATORS = [
    (1200, "xfy", ":="),
    (1200, "xfx", "<-"),
    (1200, "fy", "map_query abducible"),
    (1150, "fx", "action mcaction"),
    (950, "xfx", ":: ::\\+"),
    (900, "fy", "not"),
    (700, "xfx", "~="),
    (600, "xfy", "~"),
    (600, "xfx", "=>"),
    (600, "fy", "?::"),
]

# A clause that has none of these at its top, or at the top of its head, is plain Prolog.
MARKS = frozenset(
    [":", "::", "::\\+", ";", ",", ":=", "<-", "=>", "~", "?::", "\\+", "map_query", "abducible"]
)

_ALIASES = {("norm", 2): "gaussian", ("uniform", 2): "uniform_dens"}
_DENIAL = "\\+"


@dataclass
class Reading:
    """A clause in any notation. An ordinary clause has one head and no annotation."""

    heads: list[Term]
    annotations: list[Term]
    body: Term
    kind: Kind = Kind.CHOICE
    sampled: Term = None  # the part of the head that a distribution draws
    map_query: bool = False


def read(clause: Term, distributional: bool = False) -> Reading | None:
    """What a clause means, or None if it is plain Prolog already.

    `distributional` says that a bare `Head := Body` is a clause, not a fact of `:=`/2.
    """
    if is_compound(clause, "map_query", 1):
        return _map_query(read(deref(clause[1])))
    if is_compound(clause, "abducible", 1) and type(deref(clause[1])) is not Var:
        head, body = _split(deref(clause[1]))
        return Reading([head], [1.0], body, Kind.ABDUCIBLE)
    if is_compound(clause, "=>", 2) and _is_arithmetic(deref(clause[2])):
        return Reading([("utility", clause[1], clause[2])], [], "true")
    if is_compound(clause, ",", 2) and is_compound(first := deref(clause[1]), ":=", 2):
        # SWI-Prolog's own := binds tighter than the comma.
        return _distributional(deref(first[1]), (",", first[2], clause[2]))
    if is_compound(clause, ":=", 2) and (distributional or is_compound(deref(clause[1]), "~", 2)):
        return _distributional(deref(clause[1]), clause[2])
    head, body = _split(clause)
    if is_compound(head, "~", 2):
        return _distributional(head, body)
    reading = _annotated(head, body)
    if reading is None and (is_compound(clause, "<-", 2) or _is_negation(head)):
        return Reading([_checked(head)], [], body)
    return reading


def denial(atom: Term) -> Term:
    """The atom that stands for a negated head, `\\+ Atom`."""
    return (_DENIAL + atom[0], *atom[1:]) if type(atom) is tuple else _DENIAL + atom


def denied_name(name: str) -> str | None:
    return name.removeprefix(_DENIAL) if name.startswith(_DENIAL) and name != _DENIAL else None


def distribution(term: Term) -> Term:
    """A distribution without its sampled variable, under its usual name."""
    return (_ALIASES.get(indicator(term), term[0]), *term[1:])


def _split(clause: Term) -> tuple[Term, Term]:
    if is_compound(clause, ":-", 2) or is_compound(clause, "<-", 2):
        return deref(clause[1]), clause[2]
    return clause, "true"


def _map_query(reading: Reading | None) -> Reading:
    if reading is None or not reading.annotations:
        raise _malformed("map_query must come before a clause with probabilities.")
    reading.map_query = True
    return reading


def _annotated(head: Term, body: Term) -> Reading | None:
    if type(head) in (int, float):
        return Reading([VIOLATED], [head], body)
    if is_compound(head, "?::", 1):
        return Reading([_checked(head[1])], [0.0], body, Kind.DECISION)
    if type(head) is not tuple or head[0] not in (";", ":", "::", "::\\+") or len(head) != 3:
        return None
    parts = operands(head, ";")
    pairs = [pair for part in parts if (pair := annotated_atom(part))]
    if not pairs:
        return None
    if len(pairs) < len(parts):
        bare = next(part for part in parts if not annotated_atom(part))
        raise _malformed(f"The head {format_term(bare)} has no probability, unlike the others.")
    if len(pairs) == 1:
        atom, annotation = pairs[0]
        if type(annotation) is str and annotation == "?":
            return Reading([_checked(atom)], [0.0], body, Kind.DECISION)
        if _names_distribution(annotation, 1):
            drawn = distribution((annotation[0], *annotation[2:]))
            return Reading([_checked(atom)], [drawn], body, Kind.DISTRIBUTION, annotation[1])
    for _, annotation in pairs:
        if not _is_arithmetic(annotation):
            raise _malformed(_why_no_probability(annotation))
    return Reading([_checked(atom) for atom, _ in pairs], [p for _, p in pairs], body)


def annotated_atom(part: Term) -> tuple[Term, Term] | None:
    """An atom and its annotation; None for a bare atom, or one qualified by a module."""
    if is_compound(part, "::", 2):
        return deref(part[2]), deref(part[1])
    if is_compound(part, "::\\+", 2):  # with no space between them, the two signs are one token
        return ("\\+", part[2]), deref(part[1])
    if is_compound(part, ":", 2):
        atom, annotation = deref(part[1]), deref(part[2])
        if type(atom) is tuple or _is_arithmetic(annotation) or _names_distribution(annotation, 1):
            return atom, annotation
    return None


def _distributional(head: Term, body: Term) -> Reading:
    body = map_goals(body, _compared)
    if not is_compound(head, "~", 2):
        return Reading([_checked(head)], [], body)
    name, drawn = _checked(head[1]), deref(head[2])
    if not _names_distribution(drawn, 0):
        raise _malformed(f"{format_term(drawn)} is not a known distribution.")
    if is_compound(drawn, "val", 1):
        return Reading([extended(name, (drawn[1],))], [], body)
    if indicator(drawn) in (("finite", 1), ("discrete", 1)):
        drawn = ("weighted", drawn[1])
    value = new_var()
    heads = [extended(name, (value,))]
    return Reading(heads, [distribution(drawn)], body, Kind.DISTRIBUTION, value)


def _compared(goal: Term) -> Term:
    if is_compound(goal, "~=", 2) and type(name := deref(goal[1])) in (str, tuple):
        return extended(name, (goal[2],))
    return goal


def _checked(head: Term) -> Term:
    head = deref(head)
    if _is_negation(head):
        return denial(_checked(head[1]))
    if type(head) not in (str, tuple):
        raise _malformed(f"{format_term(head)} cannot be the head of a clause.")
    return head


def _is_negation(head: Term) -> bool:
    return is_compound(head, "\\+", 1) and type(deref(head[1])) is not Var


def _is_arithmetic(term: Term) -> bool:
    if type(term) is tuple:
        return indicator(term) in FUNCTIONS and all(_is_operand(deref(x)) for x in term[1:])
    return type(term) in NUMBER_TYPES or type(term) is Var


def _is_operand(term: Term) -> bool:
    return (term, 0) in FUNCTIONS if type(term) is str else _is_arithmetic(term)


def _names_distribution(term: Term, sampled_arguments: int) -> bool:
    return type(term) is tuple and is_distribution(term[0], len(term) - 1 - sampled_arguments)


def _why_no_probability(annotation: Term) -> str:
    shown = format_term(annotation)
    if type(annotation) is tuple and annotation[0] == "t":
        return (
            f"{shown} is no probability. Write t(_) for one that is to be learnt, or t(0.5) to"
            " give its starting value."
        )
    if _names_distribution(annotation, 1):
        return f"A clause that draws from {shown} can have only one head."
    if _names_distribution(annotation, 0):
        return f"{shown} needs the variable that it draws as its first argument."
    return f"{shown} is neither a probability nor a known distribution."


def _malformed(message: str) -> PrologError:
    return explained(("domain_error", "probabilistic_clause", new_var()), message)

"""Common slips in a probabilistic head, each answered with what to write instead."""

from collections.abc import Callable
from difflib import get_close_matches

from ..terms.term import Term, Var, deref, is_compound, operands
from .distributions import DISTRIBUTIONS, Distribution, is_distribution

Show = Callable[[Term], str]
_USED_BY_SWITCHES = ("categorical", "weighted", "val")


def signature(distribution: Distribution, drawn: str | None = "X") -> str:
    """A distribution as a head writes it, such as `gaussian(X, Mean, Variance)`."""
    names = ["".join(map(str.capitalize, each.name.split())) for each in distribution.parameters]
    return f"{distribution.name}({', '.join([drawn, *names] if drawn else names)})"


def advice(clause: Term, show: Show) -> str | None:
    """For a clause that is no sound probabilistic one: what it seems meant to be, if anything."""
    is_rule = type(clause) is tuple and len(clause) == 3 and clause[0] in (":-", "<-", ":=")
    for part in operands(clause[1] if is_rule else clause, ";"):
        if type(part) is tuple and len(part) == 3:
            left, right = deref(part[1]), deref(part[2])
            if found := _for_pair(part[0], left, right, show):
                return found
    return None


def _for_pair(sign: str, left: Term, right: Term, show: Show) -> str | None:
    if sign == ":" and _is_number(left) and not _is_number(right):
        return _either_order(show(right), show(left))
    if sign == "::" and _is_number(right) and not _is_number(left):
        return _either_order(show(left), show(right))
    if sign == "," and is_compound(left, ":", 2) and type(deref(left[2])) is type(right) is int:
        return f"Write a decimal point: {show(left[1])}:{deref(left[2])}.{right}."
    if sign == "~":
        return _for_distribution(right, None, show)
    head, annotation = (left, right) if sign == ":" else (right, left)
    # After an atom, the colon may well name a module.
    is_annotated = sign == "::" or (sign == ":" and type(head) is tuple)
    return _for_distribution(annotation, "X", show) if is_annotated else None


def _is_number(term: Term) -> bool:
    is_fraction = is_compound(term, "/", 2) and all(type(deref(x)) is int for x in term[1:])
    return type(term) in (int, float) or is_fraction


def _either_order(atom: str, chance: str) -> str:
    return f"The probability is on the wrong side. Write {atom}:{chance} or {chance}::{atom}."


def _for_distribution(term: Term, drawn: str | None, show: Show) -> str | None:
    if type(term) is not tuple or is_distribution(term[0], len(term) - 1 - bool(drawn)):
        return None
    names = sorted({name for name, _ in DISTRIBUTIONS} - set(_USED_BY_SWITCHES))
    alike = get_close_matches(term[0].lower(), names, 1, 0.7)
    if not alike:
        return None
    if drawn and type(deref(term[1])) is Var:
        drawn = show(term[1])
    forms = [
        signature(each, drawn) for (name, _), each in DISTRIBUTIONS.items() if name == alike[0]
    ]
    fault = f"is {'neither a probability nor' if drawn else 'not'} a known distribution"
    if alike[0] == term[0]:
        fault = "has the wrong arguments"
        fault += ": the first argument is the variable that it draws" if drawn else ""
    return f"{show(term)} {fault}. Write {' or '.join(forms)}."

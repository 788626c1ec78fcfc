"""The standard order of terms: variables, numbers, atoms, strings, compounds."""

from typing import Any

from .term import String, Term, Var, deref
from .walk import STEPS_BEFORE_CYCLE_CHECK, require_acyclic

_VARIABLE, _NUMBER, _OTHER, _STRING, _ATOM, _COMPOUND = range(6)


def _rank(term: Term) -> tuple[Any, ...]:
    """What orders a dereferenced term, leaving its arguments aside."""
    kind = type(term)
    if kind is int:
        return (_NUMBER, term, 1)
    if kind is str:
        return (_ATOM, term)
    if kind is tuple:
        return (_COMPOUND, len(term), term[0])
    if kind is float:
        return (_NUMBER, term, 0) if term == term else (_NUMBER, float("-inf"), -1)
    if kind is Var:
        return (_VARIABLE, term.number())
    if kind is String:
        return (_STRING, term.text)
    return (_OTHER, id(term))


def compare(left: Term, right: Term) -> int:
    """-1, 0 or 1. It ends on cyclic terms too."""
    pending: list[Term] = []
    assumed_equal: set[tuple[int, int]] | None = None
    steps = 0
    while True:
        if type(left) is Var or type(right) is Var:
            left, right = deref(left), deref(right)
            steps += 1
            if steps > STEPS_BEFORE_CYCLE_CHECK:
                assumed_equal = assumed_equal or set()
                pair = (id(left), id(right))
                if pair in assumed_equal:
                    right = left
                assumed_equal.add(pair)
        if left is not right:
            kind = type(left)
            if kind is not type(right) or not (kind is int or kind is str or kind is tuple):
                a, b = _rank(left), _rank(right)
                if a != b:
                    return -1 if a < b else 1
            elif kind is not tuple:
                if left != right:
                    return -1 if left < right else 1
            elif len(left) != len(right):
                return -1 if len(left) < len(right) else 1
            elif left[0] != right[0]:
                return -1 if left[0] < right[0] else 1
            else:
                for position in range(len(left) - 1, 0, -1):
                    pending += (right[position], left[position])
        if not pending:
            return 0
        left = pending.pop()
        right = pending.pop()


def sort_key(term: Term) -> tuple[Any, ...]:
    """A flat, hashable key that Python sorts in the standard order."""
    part = deref(term)
    if type(part) is not tuple:
        return _rank(part)
    key: list[Any] = []
    steps = 0
    pending = [part]
    while pending:
        part = pending.pop()
        if type(part) is Var:
            part = deref(part)
            steps += 1
            if steps == STEPS_BEFORE_CYCLE_CHECK:
                require_acyclic(term)
        key += _rank(part)
        if type(part) is tuple:
            pending += part[:0:-1]
    return tuple(key)

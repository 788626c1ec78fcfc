"""The standard order of terms: variables, numbers, atoms, strings, compounds."""

from fractions import Fraction
from typing import Any

from .term import Compound, String, Term, Var, deref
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
    if kind is Fraction:
        return (_NUMBER, term, 1)
    return (_OTHER, id(term))


def compare(left: Term, right: Term) -> int:
    """-1, 0 or 1. It ends on cyclic terms too."""
    while type(left) is Var and left.ref is not None:
        left = left.ref
    while type(right) is Var and right.ref is not None:
        right = right.ref
    if left is right:
        return 0
    kind = type(left)
    if kind is type(right):
        if kind is int or kind is str:
            return -1 if left < right else 1 if left > right else 0
        if kind is tuple:
            return _compare_compounds(left, right)
        if kind is Var:
            try:
                return -1 if left.serial < right.serial else 1
            except AttributeError:
                return -1 if left.number() < right.number() else 1
    a, b = _rank(left), _rank(right)
    return -1 if a < b else 1 if a > b else 0


def _compare_compounds(left: Term, right: Term) -> int:
    pending: list[tuple[Compound, Compound, int]] = []
    assumed_equal: set[tuple[int, int]] | None = None
    steps = position = 0
    while True:
        if not position:
            if len(left) != len(right):
                return -1 if len(left) < len(right) else 1
            if left[0] != right[0]:
                return -1 if left[0] < right[0] else 1
        position += 1
        if position == len(left):
            if not pending:
                return 0
            left, right, position = pending.pop()
            continue
        a, b = left[position], right[position]
        if type(a) is Var or type(b) is Var:
            a, b = deref(a), deref(b)
            steps += 1
            if steps > STEPS_BEFORE_CYCLE_CHECK and type(a) is tuple:
                assumed_equal = assumed_equal or set()
                if (id(a), id(b)) in assumed_equal:
                    continue
                assumed_equal.add((id(a), id(b)))
        if a is b:
            continue
        if type(a) is tuple and type(b) is tuple:
            if position + 1 < len(left):
                pending.append((left, right, position))
            left, right, position = a, b, 0
        elif order := compare(a, b):
            return order


def identical(left: Term, right: Term) -> bool:
    """`==` for two terms that are not bound variables."""
    kind: Any = type(left)
    if kind is not type(right) or kind is Var:
        return left is right
    if kind is tuple:
        return left is right or (left[0] == right[0] and not _compare_compounds(left, right))
    return bool(left == right or (left != left and right != right))


def sort_key(term: Term) -> tuple[Any, ...]:
    """A flat, hashable key that Python sorts in the standard order."""
    part: Term = deref(term)
    if type(part) is not tuple:
        return _rank(part)
    key: list[Any] = []
    steps = 0
    pending: list[Term] = [part]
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

"""Unification, and the trail that takes bindings back.

A mark is the trail's last entry and not its length. So the trail can be compacted under a running
program, and a paused query can carry its entries away, while every mark stays valid.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from .term import Compound, Term, Var, deref, new_var

Mark: TypeAlias = Any

trail: list[Any] = [new_var()]
push = trail.append
pop = trail.pop

# Deeper or longer than this, unification starts to watch for cycles.
_DEPTH_UNWATCHED = 200
_LENGTH_UNWATCHED = 20_000


class _MayBeCyclic(Exception):
    pass


class _Action:
    """A trail entry that runs a function when `undo` resets it."""

    __slots__ = ("run",)

    def __init__(self, run: Callable[[], object]) -> None:
        self.run = run

    ref = property(fset=lambda self, _: self.run())


def mark() -> Mark:
    return trail[-1]


def undo(mark: Mark) -> None:
    while trail[-1] is not mark:
        trail[-1].ref = None  # before the pop, so that an interrupt loses no binding
        pop()


def bind(var: Var, value: Term) -> None:
    var.ref = value
    push(var)


def on_backtrack(action: Callable[[], object]) -> None:
    push(_Action(action))


def compact_trail() -> None:
    """Drop the variables that only the trail still holds: nothing can see them reset."""
    probe = new_var()
    unshared = sys.getrefcount(probe)
    kept = 1
    # Oldest first, as dropping a variable frees the younger ones in its value.
    for position in range(1, len(trail) - 1):
        entry = trail[position]
        trail[position] = None
        if type(entry) is not Var or sys.getrefcount(entry) > unshared:
            trail[kept] = entry
            kept += 1
    del trail[kept:-1]


def unify(left: Term, right: Term, depth: int = 0) -> bool:
    """Unify two terms. A failure may leave bindings for the caller's `undo`."""
    length = 0
    while True:
        while type(left) is Var:
            value = left.ref
            if value is None:
                while type(right) is Var and (value := right.ref) is not None:
                    right = value
                if left is not right:
                    left.ref = right
                    push(left)
                return True
            left = value
        while type(right) is Var:
            value = right.ref
            if value is None:
                right.ref = left
                push(right)
                return True
            right = value
        if left is right:
            return True
        if type(left) is not tuple:
            return type(left) is type(right) and left == right  # type: ignore[no-any-return]
        if type(right) is not tuple or left[0] != right[0]:
            return False
        last = len(left) - 1
        if last + 1 != len(right):
            return False
        try:
            if depth > _DEPTH_UNWATCHED or length > _LENGTH_UNWATCHED:
                raise _MayBeCyclic
            position = 1
            while position < last:
                a = left[position]
                b = right[position]
                if a is not b and not unify(a, b, depth + 1):
                    return False
                position += 1
        except _MayBeCyclic:
            if depth:
                raise
            return _unify_watching_for_cycles(left, right)
        left = left[last]
        right = right[last]
        length += 1


def _unify_watching_for_cycles(left: Compound, right: Compound) -> bool:
    assumed_equal: set[tuple[int, int]] = set()
    pending: list[tuple[Term, Term]] = [(left, right)]
    while pending:
        left, right = pending.pop()
        a, b = deref(left), deref(right)
        if type(a) is not tuple or type(b) is not tuple:
            if not unify(a, b):
                return False
            continue
        if a is not left or b is not right:  # only a variable can close a cycle
            if (id(a), id(b)) in assumed_equal:
                continue
            assumed_equal.add((id(a), id(b)))
        if len(a) != len(b) or a[0] != b[0]:
            return False
        pending += zip(a[:0:-1], b[:0:-1], strict=True)
    return True


def unifiable(left: Term, right: Term) -> bool:
    """Whether two terms would unify; nothing stays bound."""
    start = trail[-1]
    unifies = unify(left, right)
    undo(start)
    return unifies

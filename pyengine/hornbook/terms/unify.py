"""Unification, and the trail that takes bindings back.

A mark is the trail's last entry and not its length. So the trail can be compacted under a running
program, and a paused query can carry its entries away, while every mark stays valid.
"""

import sys
import threading
from collections.abc import Callable
from functools import partial
from itertools import chain, takewhile
from operator import is_not
from typing import Any, TypeAlias

from .term import Compound, Term, Var, deref, new_var

Mark: TypeAlias = Any

Trail: TypeAlias = list[Any]


class _Thread(threading.local):
    def __init__(self) -> None:
        self.trail: Trail = [new_var()]


# Each thread has its own trail. A loop that is short of time fetches it once, and passes it on.
this_thread = _Thread()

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
    return this_thread.trail[-1]


def undo(mark: Mark) -> None:
    trail = this_thread.trail
    while (entry := trail[-1]) is not mark:
        entry.ref = None  # before the pop, so that an interrupt loses no binding
        del trail[-1]


def entries_since(mark: Mark) -> list[Any]:
    """Newest first. It is read in one step, so that no compaction can come between."""
    newest_first = chain.from_iterable(map(reversed, [this_thread.trail]))
    return list(takewhile(partial(is_not, mark), newest_first))


def bind(var: Var, value: Term) -> None:
    var.ref = value
    this_thread.trail.append(var)


def on_backtrack(action: Callable[[], object]) -> None:
    this_thread.trail.append(_Action(action))


def compact_trail() -> None:
    """Drop the variables that only the trail still holds: nothing can see them reset."""
    trail = this_thread.trail
    probe = new_var()
    unshared = sys.getrefcount(probe)
    filler = new_var()
    kept = 1
    # Oldest first, as dropping a variable frees the younger ones in its value.
    for position in range(1, len(trail) - 1):
        entry = trail[position]
        trail[position] = filler  # harmless to undo, should Stop come now
        if type(entry) is not Var or sys.getrefcount(entry) > unshared:
            trail[kept] = entry
            kept += 1
    del trail[kept:-1]


def unify(left: Term, right: Term, trail: Trail | None = None) -> bool:
    """Unify two terms. A failure may leave bindings for the caller's `undo`."""
    while type(left) is Var:
        if left.ref is None:
            while type(right) is Var and right.ref is not None:
                right = right.ref
            if left is not right:
                left.ref = right
                (trail or this_thread.trail).append(left)
            return True
        left = left.ref
    while type(right) is Var:
        if right.ref is None:
            right.ref = left
            (trail or this_thread.trail).append(right)
            return True
        right = right.ref
    if type(left) is not type(right):
        return False
    if type(left) is not tuple:
        return left == right or left is right
    return left is right or _unify_compounds(left, right, trail or this_thread.trail)


def _unify_compounds(left: Term, right: Term, trail: Trail, depth: int = 0) -> bool:
    """The arguments are unified in line, and the last pair of compounds by going round again."""
    length = 0
    try:
        while left[0] == right[0] and len(left) == len(right):
            next_left = next_right = None
            position = -1
            for a in left:
                position += 1
                b = right[position]
                if a is b:
                    continue
                while type(a) is Var:
                    if a.ref is None:
                        while type(b) is Var and b.ref is not None:
                            b = b.ref
                        if a is not b:
                            a.ref = b
                            trail.append(a)
                        break
                    a = a.ref
                else:
                    while type(b) is Var:
                        if b.ref is None:
                            b.ref = a
                            trail.append(b)
                            break
                        b = b.ref
                    else:
                        if a is b:
                            continue
                        if type(a) is not tuple:
                            if type(a) is not type(b) or a != b:
                                return False
                        elif type(b) is not tuple:
                            return False
                        elif depth > _DEPTH_UNWATCHED or length > _LENGTH_UNWATCHED:
                            raise _MayBeCyclic
                        elif next_left and not _unify_compounds(
                            next_left, next_right, trail, depth + 1
                        ):
                            return False
                        else:
                            next_left, next_right = a, b
            if next_left is None:
                return True
            left, right = next_left, next_right
            length += 1
    except _MayBeCyclic:
        if depth:
            raise
        return _unify_watching_for_cycles(left, right)
    return False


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
    start = mark()
    unifies = unify(left, right)
    undo(start)
    return unifies

"""How Prolog terms are held in Python.

An atom is a `str`, a number an `int`, a `float` or a `Fraction` that is not whole, and a compound
a tuple `(name, arg, ...)`.
Python's `hash`, `==` and `repr` recurse in C and kill Pyodide on a deep tuple: use `walk` and
`order` in their place.
"""

import sys
from collections.abc import Iterable
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING, Any, TypeAlias

# Code dispatches on `type(term) is ...` for speed, which a union would not narrow.
Term: TypeAlias = Any
Compound: TypeAlias = tuple[Any, ...]

NIL = "[]"
CONS = "[|]"  # always of arity 2, so that compiled code need not check
DICT = "C'dict"
NUMBER_TYPES = frozenset({int, float, Fraction})

# From 3.13 Python makes an object faster with an `__init__` than without; before, much slower.
VAR_STARTS_UNBOUND = sys.version_info >= (3, 13)

_serials = count(1)


class Var:
    """A logic variable. Make one with `new_var`."""

    __slots__ = ("ref", "serial")
    ref: Term
    serial: int

    if VAR_STARTS_UNBOUND:

        def __init__(self) -> None:
            self.ref = None

    def number(self) -> int:
        """A number that names and orders this variable, given on first use."""
        try:
            return self.serial
        except AttributeError:
            self.serial = next(_serials)
            return self.serial

    def __repr__(self) -> str:
        return f"_G{self.number()}"


class String:
    """A string object, as against an atom."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __eq__(self, other: object) -> bool:
        return type(other) is String and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"String({self.text!r})"


def new_var() -> Var:
    var = Var()
    var.ref = None
    return var


if VAR_STARTS_UNBOUND and not TYPE_CHECKING:
    new_var = Var


def deref(term: Term) -> Term:
    while type(term) is Var:
        value = term.ref
        if value is None:
            return term
        term = value
    return term


def is_compound(term: Term, name: str, arity: int) -> bool:
    return type(term) is tuple and term[0] == name and len(term) == arity + 1


def indicator(goal: Term) -> tuple[str, int]:
    """The name and arity of an atom or a compound."""
    return (goal[0], len(goal) - 1) if type(goal) is tuple else (goal, 0)


def extended(closure: Term, arguments: tuple[Term, ...]) -> Term:
    """A closure with more arguments, as call/N makes it."""
    if not arguments:
        return closure
    return (*closure, *arguments) if type(closure) is tuple else (closure, *arguments)


def most_general(name: str, arity: int) -> Term:
    return extended(name, tuple(new_var() for _ in range(arity)))


def skeleton(term: Term) -> Term:
    """A dereferenced term with fresh variables for its arguments."""
    return (term[0], *[new_var() for _ in term[1:]]) if type(term) is tuple else term


def make_list(items: Iterable[Term], tail: Term = NIL) -> Term:
    for item in reversed(items if isinstance(items, list | tuple) else list(items)):
        tail = (CONS, item, tail)
    return tail


def split_list(term: Term) -> tuple[list[Term], Term]:
    """The dereferenced items and what follows: `[]` in a proper list, a cell in a cyclic one."""
    items: list[Term] = []
    landmark = None
    next_landmark = 1
    while True:
        if type(term) is Var:
            # A cycle must pass through a variable; Brent's method finds it in constant space.
            if term is landmark:
                return items, deref(term)
            if len(items) >= next_landmark:
                landmark, next_landmark = term, 2 * len(items)
            term = deref(term)
        if type(term) is not tuple or term[0] != CONS:
            return items, term
        _, item, term = term
        items.append(deref(item) if type(item) is Var else item)


def list_items(term: Term) -> list[Term]:
    """The dereferenced items of a proper list; anything else raises its ISO error."""
    items, tail = split_list(term)
    if type(tail) is str and tail == NIL:
        return items
    from .errors import instantiation_error, type_error  # errors are themselves terms

    raise instantiation_error() if type(tail) is Var else type_error("list", term)


def operands(term: Term, operator: str) -> list[Term]:
    """The dereferenced leaves of a tree of one binary operator, such as a conjunction."""
    found = []
    pending = [term]
    while pending:
        term = deref(pending.pop())
        if is_compound(term, operator, 2):
            pending += (term[2], term[1])
        else:
            found.append(term)
    return found


def conjunction(goals: list[Term]) -> Term:
    body = goals[-1] if goals else "true"
    for goal in reversed(goals[:-1]):
        body = (",", goal, body)
    return body

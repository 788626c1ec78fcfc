"""Unifying, comparing and splitting terms in a set of worlds."""

from collections.abc import Container, Hashable

from ..prolog.attributes import attributes
from ..terms.term import NIL, Term, Var, deref
from ..terms.unify import Mark, entries_since, this_thread, unify
from ..terms.walk import STEPS_BEFORE_CYCLE_CHECK, from_variant_key, require_acyclic, variant_key
from .sets import LARGEST_VARYING, Varying, Worlds

_SMALL_TERM = 60


def unify_in(left: Term, right: Term, worlds: Worlds, bind: bool = True) -> Worlds:
    """The part of `worlds` in which two terms unify, or without `bind` are identical.

    A failure may leave bindings, which backtracking takes back.
    """
    pending: list[Term] = []
    steps = 0
    while True:
        while type(left) is Var and (value := left.ref) is not None:
            left = value
        while type(right) is Var and (value := right.ref) is not None:
            right = value
        kind = type(left)
        if left is right:
            pass
        elif kind is Var or type(right) is Var:
            if not bind:
                return 0
            if kind is not Var:
                left, right = right, left
            left.ref = right
            this_thread.trail.append(left)
        elif kind is tuple:
            if type(right) is not tuple or left[0] != right[0] or len(left) != len(right):
                return 0
            steps += 1
            if steps == STEPS_BEFORE_CYCLE_CHECK:
                require_acyclic(left)
            for position in range(len(left) - 1, 0, -1):
                pending += (right[position], left[position])
        elif kind is type(right) and (kind is str or kind is int):
            if left != right:
                return 0
        elif isinstance(left, Varying):
            worlds = left.same(right, worlds)
        elif isinstance(right, Varying):
            worlds = right.same(left, worlds)
        elif not unify(left, right):
            return 0
        if not pending or not worlds:
            return worlds
        left, right = pending.pop(), pending.pop()


def first_varying(term: Term) -> Varying | None:
    seen: set[Var] = set()
    pending = [term]
    while pending:
        term = pending.pop()
        kind = type(term)
        if kind is tuple:
            pending += term[:0:-1]
        elif kind is Var:
            if term.ref is not None and term not in seen:
                seen.add(term)
                pending.append(term.ref)
        elif kind is not str and kind is not int and isinstance(term, Varying):
            return term
    return None


def is_small(term: Term) -> bool:
    parts = [term]
    for part in parts:
        if type(part := deref(part)) is tuple:
            parts += part[1:]
            if len(parts) > _SMALL_TERM:
                return False
    return True


def is_constrained(variables: list[Var] | dict[Var, int]) -> bool:
    return bool(attributes) and any(var in attributes for var in variables)


def substitute(term: Term, varying: Varying, value: Term) -> Term:
    """The term with a value in place of a varying part. It keeps its variables."""
    numbered: dict[Var, int] = {}
    flat = [value if item is varying else item for item in variant_key(term, numbered)]
    return from_variant_key(flat, list(numbered))


def shape_of(flat: tuple[Term, ...]) -> tuple[Hashable, ...]:
    """A `variant_key` with a kind in place of each part that could vary among worlds.

    The empty list never does: it is a matter of shape, as the rest of a list is.
    """
    shape = []
    for item in flat:
        kind = type(item)
        if kind is tuple:
            shape.append(float if len(item) == 1 else item)
        elif (kind is str and item != NIL) or (kind is int and abs(item) <= LARGEST_VARYING):
            shape.append(kind)
        else:
            shape.append(item.kind if isinstance(item, Varying) else item)
    return tuple(shape)


def variables_at(mark: Mark, term: Term, ground: Container[int]) -> list[Var]:
    """The variables of a term that were unbound when a mark was taken.

    `ground` has the identities of compounds that hold none.
    """
    bound_since = set(entries_since(mark))
    found = []
    seen: set[Var] = set()
    pending = [term]
    while pending:
        term = pending.pop()
        if type(term) is tuple:
            if id(term) not in ground:
                pending += term[:0:-1]
        elif type(term) is Var and term not in seen:
            seen.add(term)
            if term.ref is None or term in bound_since:
                found.append(term)
            else:
                pending.append(term.ref)
    return found


def stand_in(term: Term) -> Term:
    """A dereferenced term, or for a varying one any constant of its kind."""
    term = deref(term)
    return term.kind() if isinstance(term, Varying) else term

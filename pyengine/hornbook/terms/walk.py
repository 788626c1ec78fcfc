"""Walks over whole terms. All are safe at any depth; on a cyclic term each ends or raises."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from .errors import cyclic_term_error
from .term import CONS, Compound, Term, Var, deref, new_var

# A walk that has gone this far stops once to make sure that it will end.
STEPS_BEFORE_CYCLE_CHECK = 50_000
_RECURSION_DEPTH = 150


def is_cyclic(term: Term) -> bool:
    # Tuples are immutable, so a cycle passes through a bound variable.
    finished: dict[Var, bool] = {}
    pending: list[Any] = [term]
    while pending:
        term = pending.pop()
        if type(term) is tuple:
            pending += term
        elif type(term) is Var:
            if term not in finished:
                finished[term] = False
                pending += ([term], term.ref)
            elif not finished[term]:
                return True
        elif type(term) is list:
            finished[term[0]] = True
    return False


def require_acyclic(term: Term) -> None:
    if is_cyclic(term):
        raise cyclic_term_error()


def subterms(term: Term) -> Iterator[Term]:
    """Every part of a term, dereferenced, depth first and left to right.

    What a variable leads to is visited once, so the walk ends on a cyclic term.
    """
    seen: set[Var] = set()
    pending = [term]
    while pending:
        term = pending.pop()
        if type(term) is tuple:
            pending += term[:0:-1]
        elif type(term) is Var:
            if term in seen:
                continue
            seen.add(term)
            if term.ref is not None:
                pending.append(term.ref)
                continue
        yield term


def variables(term: Term, limit: int = -1) -> list[Var]:
    """The unbound variables, depth first and left to right; at most `limit` if that is given."""
    found: list[Var] = []  # `subterms` written out, as most builtins and every table come here
    seen: set[Var] = set()
    pending = [term]
    while pending:
        term = pending.pop()
        if type(term) is tuple:
            pending += term[:0:-1]
        elif type(term) is Var and term not in seen:
            seen.add(term)
            if term.ref is not None:
                pending.append(term.ref)
            else:
                found.append(term)
                if len(found) == limit:
                    break
    return found


def is_ground(term: Term) -> bool:
    return not variables(term, 1)


def copy(term: Term, renamed: dict[Var, Term] | None = None) -> Term:
    """A copy with fresh variables, which backtracking cannot change. Ground parts are shared.

    `renamed` maps unbound variables to what replaces them, and gains the new ones.
    """
    return _rebuild((None, term), {} if renamed is None else renamed, 0)[1]


def resolve(term: Term) -> Term:
    """The term with its bound variables replaced by their values, and the others left."""
    return _rebuild((None, term), None, 0)[1]


def _rebuild(term: Compound, renamed: dict[Var, Term] | None, depth: int) -> Compound:
    if depth > _RECURSION_DEPTH:
        return _rebuild_deep(term, renamed)
    if term[0] == CONS and depth:
        return _rebuild_list(term, renamed, depth)
    rebuilt = None
    position = 0
    for arg in term:
        if type(arg) is Var:
            new: Term = arg
            while type(new) is Var:
                value = new.ref
                if value is None:
                    if renamed is not None:
                        value = renamed.get(new)
                        if value is None:
                            value = renamed[new] = Var()
                            value.ref = None
                        new = value
                    break
                new = value
            else:
                if type(new) is tuple:
                    new = _rebuild(new, renamed, depth + 1)
        elif type(arg) is tuple:
            new = _rebuild(arg, renamed, depth + 1)
        else:
            new = arg
        if new is not arg:
            if rebuilt is None:
                rebuilt = list(term)
            rebuilt[position] = new
        position += 1  # noqa: SIM113 - enumerate costs a tenth of the walk
    return term if rebuilt is None else tuple(rebuilt)


def _rebuild_list(term: Compound, renamed: dict[Var, Term] | None, depth: int) -> Compound:
    """Rebuild the items as the arguments of one flat compound, so that length adds no depth."""
    items: list[Term] = [None]
    rest: Term = term
    through_variables = 0
    while type(rest) is tuple and rest[0] == CONS:
        _, item, rest = rest
        items.append(item)
        if type(rest) is Var:
            rest = deref(rest)
            through_variables += 1
            if through_variables == STEPS_BEFORE_CYCLE_CHECK:
                require_acyclic(rest)
    items.append(rest)
    flat = tuple(items)
    rebuilt = _rebuild(flat, renamed, depth + 1)
    if rebuilt is flat and not through_variables:
        return term
    rest = rebuilt[-1]
    for item in rebuilt[-2:0:-1]:
        rest = (CONS, item, rest)
    return rest  # type: ignore[no-any-return]


def _rebuild_deep(term: Compound, renamed: dict[Var, Term] | None) -> Compound:
    """Rebuild without recursion: list the compounds parents first, then build them in reverse."""
    require_acyclic(term)
    compounds = []
    pending = [term]
    while pending:
        compounds.append(pending.pop())
        for arg in compounds[-1]:
            if type(arg := deref(arg)) is tuple:
                pending.append(arg)
    built: list[Compound] = []
    while compounds:
        args = list(compounds.pop())
        for position in range(len(args) - 1, 0, -1):
            arg = deref(args[position])
            if type(arg) is tuple:
                arg = built.pop()
            elif type(arg) is Var and renamed is not None:
                arg = copy(arg, renamed)
            args[position] = arg
        built.append(tuple(args))
    return built[0]


def variant_key(term: Term, numbered: dict[Var, int] | None = None) -> tuple[Hashable, ...]:
    """A flat key that is equal for exactly the terms that differ only in their variables' names.

    `numbered` gains the term's variables, in order.
    """
    if numbered is None:
        numbered = {}
    key: list[Hashable] = []
    steps = 0
    pending = [term]
    while pending:
        part = pending.pop()
        if type(part) is Var:
            part = deref(part)
            steps += 1
            if steps == STEPS_BEFORE_CYCLE_CHECK:
                require_acyclic(term)
        kind = type(part)
        if kind is tuple:
            key.append((part[0], len(part)))
            pending += part[:0:-1]
        elif kind is Var:
            key.append((None, numbered.setdefault(part, len(numbered))))
        elif kind is float:
            key.append((part,))  # Python holds 1 and 1.0 equal
        else:
            key.append(part)
    return tuple(key)


def from_variant_key(key: Sequence[Any], variables: Sequence[Var] | None = None) -> Term:
    """The term that a `variant_key` stands for, with these variables or with fresh ones."""
    known: Any = defaultdict(new_var) if variables is None else variables
    built: list[Term] = []
    for item in reversed(key):
        if type(item) is not tuple:
            built.append(item)
        elif len(item) == 1:
            built.append(item[0])
        elif item[0] is None:
            built.append(known[item[1]])
        else:
            start = len(built) - item[1] + 1
            built[start:] = [(item[0], *reversed(built[start:]))]
    return built[0]

"""The name of a random variable, which is the hot spot of a single world.

It equals `variable_key`, but is quick for a ground key. Models often name a variable by a history
that grows, as `next(next(0))` does, so recent keys are remembered and not walked again.
"""

from collections.abc import Hashable
from operator import attrgetter, is_
from typing import TypeAlias

from ...model.rules import Host, variable_key
from ...terms.term import CONS, Compound, Term, Var, deref

Name: TypeAlias = tuple[Hashable, ...]

_CELL = (CONS, 3)
_SIMPLE = (int, str)
_MOST_VARIABLES_FOLLOWED = 100_000
_MOST_REMEMBERED = 64

# By id: a compound, its parts, and the bound variables inside it with what they held.
_remembered: dict[int, tuple[Compound, list[Hashable], list[Var], list[Term]]] = {}
_held = attrgetter("ref")


def name_of(machine: Host, rule: int, key: Term) -> Name:
    name: list[Hashable] = [rule]
    rest = key
    while type(rest) is tuple and rest[0] == CONS:
        _, item, rest = rest
        if type(item) is Var:
            item = deref(item)
        if type(item) is int or type(item) is str:
            name += (_CELL, item)
        elif parts := parts_of(item):
            name.append(_CELL)
            name += parts
        else:
            return variable_key(machine, rule, key)
    return (*name, rest) if type(rest) is str else variable_key(machine, rule, key)


def parts_of(term: Term) -> list[Hashable] | None:
    """A term, flattened. None for one that is not ground, or may be cyclic."""
    parts: list[Hashable] = []
    followed: list[Var] = []
    pending = [term]
    while pending:
        part = pending.pop()
        if type(part) is Var:
            if part.ref is None or len(followed) > _MOST_VARIABLES_FOLLOWED:
                return None
            followed.append(part)
            pending.append(part.ref)
        elif type(part) is not tuple:
            parts.append((part,) if type(part) is float else part)
        elif (known := _remembered.get(id(part))) and (
            not known[2] or all(map(is_, map(_held, known[2]), known[3]))
        ):
            if part is term:
                return known[1]
            parts += known[1]
            followed += known[2]
        elif part[0] == CONS and type(part[1]) in _SIMPLE:
            while type(part) is tuple and part[0] == CONS and type(part[1]) in _SIMPLE:
                _, item, part = part
                parts += (_CELL, item)
                if id(part) in _remembered:
                    break
            pending.append(part)
        else:
            parts.append((part[0], len(part)))
            pending += part[:0:-1]
    if type(term) is tuple:
        if len(_remembered) == _MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        _remembered[id(term)] = term, parts, followed, list(map(_held, followed))
    return parts

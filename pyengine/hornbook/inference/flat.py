"""Terms as flat tuples, which are safe to hash and to pickle at any depth."""

from collections.abc import Hashable
from typing import Any, TypeAlias

from ..terms.term import Term, Var, new_var
from ..terms.walk import variant_key

Flat: TypeAlias = tuple[Hashable, ...]
flatten = variant_key


def unflatten(flat: Flat) -> Term:
    variables: dict[int, Var] = {}
    built: list[Term] = []
    part: Any
    for part in reversed(flat):
        if type(part) is not tuple:
            built.append(part)
        elif len(part) == 1:
            built.append(part[0])
        elif part[0] is None:
            built.append(variables.setdefault(part[1], new_var()))
        else:
            first = len(built) - part[1] + 1
            built[first:] = [(part[0], *reversed(built[first:]))]
    return built[0]

"""Finding the fitted variable that a query asks for.

A name holds the numbers that the variable's clause computed. The query computes them again, in
another order, so they are compared allowing for rounding.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from ....circuits.tape.nodes import Node
from ....circuits.tape.operations import Array
from ....terms.term import Term, Var, deref, list_items, make_list, new_var
from ....terms.walk import from_variant_key, is_ground, variant_key
from ....worlds.sets import Varying
from ....worlds.tracing.variables import Choice, Draw, Name, Symbol, Test
from ..joint.density import Density
from .completion import Completion

_ROUNDING = 1e-10

Fitted = tuple[Choice | Draw, Name]  # with each symbol's node, or its value if it is pinned


def is_real(part: Any) -> bool:
    kind = type(part)
    if kind is tuple:
        return len(part) == 1
    return kind is Node or (isinstance(part, Varying) and part.kind is float)


def _without(name: Name, is_left_out: Callable[[int, Hashable], bool]) -> Name:
    return tuple([float if is_left_out(i, part) else part for i, part in enumerate(name)])


class Names:
    def __init__(self, density: Density) -> None:
        self._density = density
        roles, variables = density.roles, density.trace.variables
        self._by_rule: dict[Hashable, list[Choice | Draw]] = {}
        fitted = {
            *roles.certain,
            *roles.outcomes,
            *[d.number for d in (*roles.latent, *roles.tests)],
        }
        for number in sorted(fitted):
            if not isinstance(variable := variables[number], Test):
                self._by_rule.setdefault(variable.name[0], []).append(variable)
        # By the name without its reals; by where its symbols are; by the name without those.
        self._indexes: dict[Hashable, dict[Name, dict[Any, dict[Name, list[Fitted]]]]] = {}

    def has_rule(self, rule: Hashable) -> bool:
        return rule in self._by_rule

    def _index(self, rule: Hashable) -> dict[Name, dict[Any, dict[Name, list[Fitted]]]]:
        if rule not in self._indexes:
            index = self._indexes[rule] = {}
            for variable in self._by_rule.get(rule, ()):
                name = tuple([self._settled(part) for part in variable.name])
                symbols = frozenset([i for i, part in enumerate(name) if type(part) is Node])
                alike = index.setdefault(_without(name, lambda _, part: is_real(part)), {})
                constants = _without(name, lambda _, part: type(part) is Node)
                alike.setdefault(symbols, {}).setdefault(constants, []).append((variable, name))
        return self._indexes[rule]

    def _settled(self, part: Hashable) -> Hashable:
        if type(part) is not Symbol:
            return part
        return int(self._density.free(part.node)) if part.kind is int else part.node

    def matches(
        self, name: Name, worlds: Completion, rows: Array, read: Callable[[Varying], Array]
    ) -> Iterator[tuple[Choice | Draw, Array]]:
        """The variables that a name stands for, each with a mask of the rows in which it does.

        Only reals may vary in the name. `read` gives their values in those rows.
        """
        alike = self._index(name[0]).get(_without(name, lambda _, part: is_real(part)), {})
        reals = {
            i: part[0] if type(part) is tuple else read(part)  # type: ignore[arg-type]
            for i, part in enumerate(name)
            if is_real(part)
        }
        for symbols, by_constants in alike.items():
            constants = _without(name, lambda i, _, own=symbols: i in own)  # type: ignore[misc]
            if any(isinstance(part, Varying) for part in constants):
                candidates = [fitted for found in by_constants.values() for fitted in found]
            else:
                candidates = by_constants.get(constants, [])
            for variable, own in candidates:
                is_same = np.ones(len(rows), bool)
                for position, asked in reals.items():
                    if type(part := own[position]) is Node:
                        numbers = worlds.numbers(part)
                        scale = abs(asked) + abs(numbers[:: 1 + len(numbers) // 16]).mean()
                        is_same &= ~(abs(numbers[rows] - asked) > _ROUNDING * scale)
                    else:
                        is_same &= asked == part[0]  # type: ignore[index]
                    if not is_same.any():
                        break
                else:
                    yield variable, is_same

    def __iter__(self) -> Iterator[Name]:
        return (variable.name for own in self._by_rule.values() for variable in own)

    def keys_like(self, rule: int, key: Term) -> list[Term] | None:
        """The keys that the evidence met, for a key with unbound parts; None for any other."""
        if rule not in self._by_rule or is_ground(key):
            return None
        is_open = [not is_ground(part) for part in list_items(key)]
        found: dict[Hashable, Term] = {}
        for variable in self._by_rule[rule]:
            parts = list_items(from_variant_key(variable.name[1:]))
            own = make_list(
                [
                    new_var() if not wanted and _holds_reals(part) else deref(part)
                    for part, wanted in zip(parts, is_open, strict=True)
                ]
            )
            if not any(type(part) is Symbol for part in variant_key(own)):
                found.setdefault(variant_key(own), own)
        return list(found.values()) or None


def _holds_reals(term: Term) -> bool:
    return type(term) is not Var and any(type(p) is Symbol or is_real(p) for p in variant_key(term))

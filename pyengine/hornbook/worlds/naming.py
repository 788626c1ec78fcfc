"""Naming a random variable, which is the hot spot of sampling.

A name is `variable_key`'s, except that any part of the key longer than `LONGEST` is *folded* into
one item. Models often key a choice by a history that grows, as `[Now|Past]` does. The parts of the
latest such terms are remembered until backtracking, so each step costs the same however long the
history is.
"""

from collections.abc import Callable, Hashable
from functools import partial
from hashlib import blake2b
from typing import NamedTuple, TypeAlias

from ..model.rules import Host, variable_key
from ..terms.term import CONS, NIL, Compound, Term, Var, deref
from ..terms.unify import on_backtrack
from ..terms.walk import STEPS_BEFORE_CYCLE_CHECK, require_acyclic

Name: TypeAlias = tuple[Hashable, ...]

LONGEST = 96
_WORTH_REMEMBERING = 24
_MOST_RECENT = 32
CELL = (CONS, 3)


def digest(parts: Name) -> Hashable:
    """Equal parts have equal digests, and no others have been seen to: there are 2^128."""
    return blake2b(repr(parts).encode(errors="surrogatepass"), digest_size=16).digest()


class _Known(NamedTuple):
    parts: list[Hashable]
    age: int  # how many were known before it
    term: Compound  # kept, so that its identity stays its own


class _Unbound(Exception):
    pass


def _add_short_list(rest: Term, parts: list[Hashable]) -> bool:
    """The usual compound, without a call for each cell. False if this is another."""
    start = len(parts)
    for _ in range(_WORTH_REMEMBERING // 2):
        if type(rest) is not tuple or rest[0] != CONS or type(rest[1]) not in (int, str):
            break
        parts += (CELL, rest[1])
        rest = rest[2]
    if type(rest) is str:
        parts.append(rest)
        return True
    del parts[start:]
    return False


class Namer:
    def __init__(self, fold: Callable[[Name], Hashable]) -> None:
        self.known: dict[int, _Known] = {}
        self.has_folded = False
        self._fold = fold
        # Choices in a row often share a part of their key. One with no variable cannot change.
        self._recent: dict[int, tuple[list[Hashable], Compound]] = {}
        self._has_met_variable = False

    def name(self, machine: Host, rule: int, key: Term) -> Name:
        if type(key) is tuple and (recent := self._recent.get(id(key[1]))) and key[2] == NIL:
            return (rule, CELL, *recent[0], NIL)
        name: list[Hashable] = [rule]
        rest = key
        try:
            while type(rest) is tuple:
                _, item, rest = rest
                while type(item) is Var:
                    item = item.ref
                if type(item) is int or type(item) is str:
                    name += (CELL, item)
                elif type(item) is tuple:
                    name.append(CELL)
                    if recent := self._recent.get(id(item)):
                        name += recent[0]
                    elif item[0] != CONS or not _add_short_list(item, name):
                        start, self._has_met_variable = len(name), False
                        if self._add(item, name, 0):
                            self._remember(item, name[start:])
                        elif not self._has_met_variable:
                            if len(self._recent) > _MOST_RECENT:
                                self._recent.clear()
                            self._recent[id(item)] = name[start:], item
                elif item is None:
                    raise _Unbound
                else:
                    name += (CELL, (item,) if type(item) is float else item)
        except _Unbound:
            return variable_key(machine, rule, key)
        if type(rest) is not str:
            return variable_key(machine, rule, key)
        name.append(rest)
        return tuple(name)

    def prepare(self, goal: Term, levels: int = 3) -> None:
        """Remember a goal's long parts now: what is remembered inside it may soon be taken back."""
        for part in map(deref, goal[1:] if type(goal) is tuple and levels else ()):
            if type(part) is tuple:
                parts: list[Hashable] = []
                try:
                    if self._add(part, parts, 0):
                        self._remember(part, parts)
                except _Unbound:
                    self.prepare(part, levels - 1)

    def _remember(self, term: Compound, parts: list[Hashable]) -> None:
        known = self.known
        if id(term) not in known:
            known[id(term)] = _Known(parts, len(known), term)
            on_backtrack(partial(known.pop, id(term), None))

    def _add(self, term: Compound, parts: list[Hashable], depth: int) -> bool:
        """Says whether the term is long, or holds one that is."""
        if self.known and (known := self.known.get(id(term))):
            parts += known.parts
            return True
        if depth == STEPS_BEFORE_CYCLE_CHECK:
            require_acyclic(term)
        start, is_long = len(parts), False
        parts.append((term[0], len(term)))
        for part in term[1:]:
            while type(part) is Var:
                part, self._has_met_variable = part.ref, True
            if type(part) is tuple:
                if recent := self._recent.get(id(part)):
                    parts += recent[0]
                else:
                    is_long |= self._add(part, parts, depth + 1)
            elif part is None:
                raise _Unbound
            else:
                parts.append((part,) if type(part) is float else part)
        if (length := len(parts) - start) > LONGEST:
            parts[start:] = [self._fold(tuple(parts[start:]))]
            self._remember(term, parts[start:])  # for a recursion down it
            self.has_folded = True
        return is_long or length > _WORTH_REMEMBERING


class KnownBefore:
    """The identities of the terms that a namer has found ground so far."""

    def __init__(self, namer: Namer) -> None:
        self._known, self._count = namer.known, len(namer.known)

    def __contains__(self, identity: object) -> bool:
        known = self._known.get(identity)  # type: ignore[call-overload]
        return known is not None and known.age < self._count

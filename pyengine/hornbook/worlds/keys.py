"""Keys for terms in which a ground part that has been seen before costs one step.

A recursion down a list of n items makes n calls, whose plain keys would hold n^2 / 2 items. Here
each ground compound is kept once (hash-consing), and stands in a key as one object.
"""

from collections.abc import Hashable, Sequence

from ..terms.term import Compound, Term, Var
from ..terms.walk import STEPS_BEFORE_CYCLE_CHECK, from_variant_key, require_acyclic

Flat = tuple[Term, ...]


class Ground:
    """A ground compound with no variable cell in it. Equal ones are one object."""

    __slots__ = ("term",)

    def __init__(self, term: Compound) -> None:
        self.term = term


class Keys:
    def __init__(self) -> None:
        self.by_identity: dict[int, Ground] = {}  # of their terms, which they keep alive
        self._by_parts: dict[tuple[Hashable, ...], Ground] = {}

    def of(self, term: Term, numbered: dict[Var, int], levels: int = 1) -> Flat:
        """As `variant_key`, with a `Ground` for each ground compound below so many levels."""
        key: list[Hashable] = []
        self._walk((None, term), key, numbered, -levels)
        return tuple(key)

    def _walk(
        self, term: Compound, key: list[Hashable], numbered: dict[Var, int], depth: int
    ) -> bool:
        """Add a compound's arguments to a key, and say whether they are ground."""
        if depth == STEPS_BEFORE_CYCLE_CHECK:
            require_acyclic(term)
        is_ground = True
        for part in term[1:]:
            while type(part) is Var and part.ref is not None:
                part = part.ref
            kind = type(part)
            if kind is tuple:
                if depth >= 0 and (known := self.by_identity.get(id(part))):
                    key.append(known)
                    continue
                start = len(key)
                key.append((part[0], len(part)))
                if not self._walk(part, key, numbered, depth + 1):
                    is_ground = False
                elif depth >= 0:
                    key[start:] = [self._kept(tuple(key[start:]))]
            elif kind is Var:
                key.append((None, numbered.setdefault(part, len(numbered))))
                is_ground = False
            else:
                key.append((part,) if kind is float else part)
        return is_ground

    def _kept(self, parts: Flat) -> Ground:
        known = self._by_parts.get(parts)
        if known is None:
            term = tuple([x.term if type(x) is Ground else _bare(x) for x in parts])
            known = self._by_parts[parts] = self.by_identity[id(term)] = Ground(term)
        return known


def _bare(item: Term) -> Term:
    """A compound's name, or an atomic argument, from its item in a key."""
    return item[0] if type(item) is tuple else item


def term_of(key: Flat, variables: Sequence[Var] | None = None) -> Term:
    """The term that a key stands for, with these variables or with fresh ones."""
    return from_variant_key([(x.term,) if type(x) is Ground else x for x in key], variables)

"""Long parts of names in a batch, where they may hold columns and so cannot be digested."""

from collections.abc import Hashable

from ..naming import Name
from ..terms import shape_of


class Fold:
    """Folds of identical parts are one object. Only those of one shape can be equal in a world."""

    __slots__ = ("length", "parts", "shape")

    def __init__(self, parts: Name, shape: int) -> None:
        self.parts, self.shape = parts, shape
        self.length = length_unfolded(parts)


def length_unfolded(parts: Name) -> int:
    return sum([part.length if type(part) is Fold else 1 for part in parts])


def outline(parts: Name) -> tuple[Hashable, ...]:
    """The shape of some parts. The empty list is an atom here, as it is to `Choices`."""
    kinds = shape_of(parts)
    return tuple([(x.shape,) if type(x) is Fold else str if type(x) is str else x for x in kinds])


class Folds:
    def __init__(self) -> None:
        self.by_parts: dict[Name, Fold] = {}
        self._shapes: dict[tuple[Hashable, ...], int] = {}

    def fold(self, parts: Name) -> Fold:
        if parts not in self.by_parts:
            shape = self._shapes.setdefault(outline(parts), len(self._shapes))
            self.by_parts[parts] = Fold(parts, shape)
        return self.by_parts[parts]


def unfolded(name: Name) -> Name:
    flat = []
    pending = list(reversed(name))
    while pending:
        if type(part := pending.pop()) is Fold:
            pending += reversed(part.parts)
        else:
            flat.append(part)
    return tuple(flat)

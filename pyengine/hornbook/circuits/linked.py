"""Lists that share their tails, as the partial results of a search do."""

from typing import Any, TypeAlias

Linked: TypeAlias = Any  # None, or a pair of an item and the rest


def unlinked(linked: Linked) -> list[Any]:
    items = []
    while linked is not None:
        item, linked = linked
        items.append(item)
    return items[::-1]

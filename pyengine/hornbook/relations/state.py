"""What a machine remembers of its work on columns. This module imports no NumPy."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..prolog.machine import Machine


class Gate:
    """A machine's `relations`."""

    def __init__(self) -> None:
        self.store: Any = None  # the columns, which `store_of` makes
        self.is_open = True
        self.generation = -1
        self.waits: dict[Hashable, list[int]] = {}  # the tries left to skip, and the last wait


def gate_of(machine: "Machine") -> Gate:
    gate: Gate | None = machine.relations
    if gate is None:
        gate = machine.relations = Gate()
    if gate.generation != machine.database.generation:
        gate.generation, gate.waits = machine.database.generation, {}
    return gate

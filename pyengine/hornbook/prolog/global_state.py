"""State that lives outside the clauses: global variables, flags and symbol counters."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from ..terms.term import Term


@dataclass(eq=False, repr=False)
class GlobalState:
    variables: dict[str, Term] = field(default_factory=dict)
    flags: dict[Hashable, Term] = field(default_factory=dict)
    symbols: dict[str, int] = field(default_factory=dict)

    def copy(self) -> GlobalState:
        return GlobalState(self.variables.copy(), self.flags.copy(), self.symbols.copy())

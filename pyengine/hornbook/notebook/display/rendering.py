"""How one query's results are to be shown."""

from dataclasses import dataclass, field
from typing import Any

from ...terms.term import Term


@dataclass
class Rendering:
    options: dict[str, list[Term]] = field(default_factory=dict)  # of each renderer asked for
    draws: bool = False  # whether the front has views, or only text
    query: str = ""
    tracer: Any = None

    def copy(self) -> "Rendering":
        return Rendering(dict(self.options))

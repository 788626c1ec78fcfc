"""What the parts of the compiler ask of the linker."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol

from ...terms.place import Origin
from ...terms.term import Term
from ..clauses import Clause, Predicate
from ..definitions import Definitions
from ..results import Result
from .goals import Call, Name, Procedure
from .links import Function, Link
from .normalise import Normaliser
from .unfolding import Expand

if TYPE_CHECKING:
    from .planning import Home, Rest


class Context(Protocol):
    machine: Definitions
    runtime: dict[str, Any]
    coroutining: bool
    wakes: bool
    era: int

    def notice(self, keys: Iterable[object]) -> None: ...

    def normaliser(
        self,
        predicate: Predicate | None = None,
        origin: Origin | None = None,
        expand: Expand | None = None,
    ) -> Normaliser: ...

    def link(self, target: Name | Procedure, modes: str) -> Link: ...

    def closure_finder(self, modes: str) -> Callable[[Term], Function]: ...

    def call(self, goal: Term) -> Result: ...

    def part_of(self, predicate: Predicate, clauses: list[Clause]) -> Procedure: ...

    def specialised(self, call: Call) -> Call: ...

    def continuation(self, home: "Home", rest: "Rest") -> Link: ...

    def link_to(self, home: "Home", rest: "Rest") -> Link: ...

    def columns(self, call: Call) -> list[type | None] | None: ...

    def is_same(self, target: object, procedure: object) -> bool: ...

    def may_recur(self, owner: Name | None, target: Name | Procedure) -> bool: ...

    def best_modes(self, target: Name | Procedure, modes: str) -> str: ...

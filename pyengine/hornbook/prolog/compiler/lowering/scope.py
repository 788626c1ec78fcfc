"""What is known at one point of a function that is being lowered."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ....terms.term import Var

# Kinds that say less than a type does.
BOUND = object


class Number:
    pass


class Shape(NamedTuple):
    key: Hashable  # the principal key
    parts: list[str]  # the locals that hold a compound's arguments


class Scope:
    __slots__ = (
        *("depth", "dirty", "exit", "final", "heir", "kinds"),
        *("loops", "settled", "shapes", "unwoken", "values"),
    )

    def __init__(self) -> None:
        self.values: dict[Var, str] = {}  # each variable's local; one that is absent is fresh
        self.kinds: dict[str, type] = {}  # of the locals that hold no variable
        self.shapes: dict[str, Shape] = {}
        self.settled: set[str] = set()  # locals dereferenced since the last binding
        self.final = True  # whether failure leaves the function
        self.dirty = False  # whether there are bindings that failure in this function will undo
        self.unwoken = False  # whether there are bindings whose attributes have not been woken
        # An expression that does all the rest with no assumptions, if starting again is harmless.
        self.exit: Callable[[], str] | None = None
        # The scope that failure leads to, which learns all that is found before the first test.
        self.heir: Scope | None = None
        self.depth = 0  # about how far the Python will be indented
        self.loops = 0

    def fork(self) -> "Scope":
        """A copy for one branch."""
        self.may_fail()
        twin = Scope()
        twin.values, twin.kinds = self.values.copy(), self.kinds.copy()
        twin.shapes, twin.settled = self.shapes.copy(), self.settled.copy()
        twin.final, twin.dirty, twin.unwoken = self.final, self.dirty, self.unwoken
        twin.exit, twin.depth, twin.loops = self.exit, self.depth + 1, self.loops
        return twin

    def attempt(self) -> "Scope":
        """A copy for code whose failure comes back to this scope."""
        twin = self.fork()
        twin.final, twin.heir = False, self
        return twin

    def commit(self, outer: "Scope | None" = None) -> None:
        """From here on failure goes where it does in `outer`, or with none leaves the function."""
        self.may_fail()
        self.final = outer is None or outer.final
        self.dirty = self.dirty and not self.final

    def may_fail(self) -> None:
        if heir := self.heir:
            heir.kinds.update(self.kinds)
            heir.settled |= self.settled
            self.heir = None

    def may_bind(self) -> None:
        self.may_fail()
        self.settled.clear()
        self.exit = None
        self.dirty = not self.final

    def join(self, branches: list["Scope"]) -> None:
        """Go on after whichever of these forks was taken."""
        if not branches:
            return
        one, *others = branches
        self.kinds = {
            local: kind
            for local, kind in one.kinds.items()
            if all(other.kinds.get(local) is kind for other in others)
        }
        self.settled = one.settled.intersection(*[other.settled for other in others])
        self.dirty = not self.final and any(branch.dirty for branch in branches)
        self.unwoken = any(branch.unwoken for branch in branches)
        self.exit = self.exit if all(branch.exit for branch in branches) else None
        self.depth += not self.final

"""What a machine knows of its switches: PRISM's, and those that choose among grammar rules."""

from collections.abc import Callable, Hashable
from copy import copy as shallow_copy
from typing import Self

from ..prolog.proof_state import ProofState
from ..terms.place import Place
from ..terms.term import CONS, NIL, Term
from ..terms.walk import variant_key
from .rules import Rule

SWITCH = "$switch"
EXPANSION = "$expansion"


class Switches:
    def __init__(self) -> None:
        self.place: Place | None = None  # of the directive that is running
        self.declared: list[Rule] = []  # the latest first
        self.known: dict[Hashable, tuple[int, Term]] = {}
        self.has_grammar = False
        self._positions: dict[Hashable, int] = {}  # of each switch's count in a proof's state

    def copy(self) -> Self:
        other = shallow_copy(self)
        other.declared, other.known = self.declared.copy(), {}
        return other

    def next_key(
        self, state: ProofState, switch: Term, add_one: Callable[[Term], Term] = lambda n: n + 1
    ) -> Term:
        """The key `[Switch, K]` of the proof's K-th reading of a switch, which this counts."""
        name = switch if type(switch) is str else variant_key(switch)
        position = self._positions.setdefault(name, len(self._positions) + 1)
        counts = list(state.value)
        counts += [0] * (position + 1 - len(counts))
        counts[position] = count = add_one(counts[position])
        state.set(tuple(counts))
        return (CONS, switch, (CONS, count, NIL))

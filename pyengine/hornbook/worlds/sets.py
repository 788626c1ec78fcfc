"""What the solver asks of a kind of set.

A set of worlds is an `int` in every kind: the bits of a mask, or the number of a diagram's node.
0 is the empty set, and equal sets are equal numbers.
"""

from abc import ABC, abstractmethod
from typing import TypeAlias

from ..terms.term import Term

Worlds: TypeAlias = int
Outcomes: TypeAlias = list[tuple[Term, Worlds]]


class Unbatchable(Exception):
    """The program does something that only a single world can do. The message says what."""


class Sets(ABC):
    """An algebra of sets of worlds, and the random variables that tell the worlds apart."""

    everything: Worlds

    symbolic = False
    """Whether a set costs the same however many worlds it holds. If so, each pure subgoal is
    solved once for all worlds and remembered; if not, only in the worlds that call it."""

    weighing = False
    """Whether `choose` and `draw` want to be told where failure is final."""

    @abstractmethod
    def both(self, a: Worlds, b: Worlds, /) -> Worlds: ...

    @abstractmethod
    def either(self, a: Worlds, b: Worlds, /) -> Worlds: ...

    @abstractmethod
    def without(self, a: Worlds, b: Worlds, /) -> Worlds: ...

    @abstractmethod
    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds, final: Worlds
    ) -> Outcomes:
        """Answer `'$choose'/4`: indexes, each with the part of `worlds` in which it is chosen.

        The solver unifies `index` with each, so if it is bound the others may be left out. In the
        worlds `final`, the whole query fails unless this call succeeds.
        """

    @abstractmethod
    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds, final: Worlds
    ) -> Outcomes:
        """Answer `'$draw'/4` in the same way."""

    def gather(self, values: Outcomes) -> Term:
        """One term that stands for a different atomic value in each of some disjoint sets."""
        raise NotImplementedError  # symbolic sets merge only answers that are identical

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        """Called now and then with the branch in hand; returns the worlds to give up on, if any."""
        return 0

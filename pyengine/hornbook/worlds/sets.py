"""What the solver asks of a kind of set.

A set of worlds is an `int` in every kind: the bits of a mask, or the number of a diagram's node.
0 is the empty set. Symbolic sets may be lazy, so that another number can turn out empty too.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from functools import cached_property
from typing import Any, TypeAlias

from ..prolog.arithmetic import evaluate
from ..terms.errors import PrologError
from ..terms.place import Place
from ..terms.term import Term, Var, indicator
from .keys import Flat, Keys

Worlds: TypeAlias = int
Outcomes: TypeAlias = list[tuple[Term, Worlds]]

# Integers up to this size are exact as floats too, and far from wrapping in 64 bits.
LARGEST_VARYING = 1 << 53

READING = "$reading"  # names a switch in place of a key, where readings are not counted

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
    "=:=": operator.eq,
    "=\\=": operator.ne,
}


class Unbatchable(Exception):
    """The program does something that only a single world can do. The message says what."""


class Crowded(Exception):
    """A batch of so many worlds would take too much memory; one of fewer may do."""


class Meeting(PrologError):
    """A call has met itself. It travels as an error does, but no program can catch it."""


class Position(int):
    """What a distribution over a list of terms drew: a place in that list."""


class Split(Exception):
    """A step must be taken separately in these parts of its set. It has bound nothing yet."""

    def __init__(self, parts: list[Worlds]) -> None:
        super().__init__()
        self.parts = parts


class Varying:
    """An atomic term whose value differs among worlds."""

    __slots__ = ("kind",)
    kind: type  # int, float or str, the same in every world

    def same(self, other: Term, worlds: Worlds) -> Worlds:
        """The part of `worlds` in which it is identical to a term that is not a variable."""
        raise NotImplementedError

    def split(self, worlds: Worlds) -> Outcomes:
        """Its values, each with the part of `worlds` that has it."""
        raise NotImplementedError


class Sets(ABC):
    """An algebra of sets of worlds, and the random variables that tell the worlds apart."""

    everything: Worlds

    has_varying_terms = False
    """Whether it puts `Varying` parts in terms, which the compiled engine must never be given."""

    draws_by_world = False
    """Whether the variables that a world asks for must not depend on the others in its set, as
    a chain needs. Tables are then filled to the end, as their order of filling is shared."""

    counts_readings = True
    """Whether the variable behind a switch is named by how often the proof has read the switch."""

    follows_every_outcome = True
    """Whether each reading of a switch goes on with all its outcomes, as no sampled one does."""

    review_period = 1000

    @abstractmethod
    def both(self, a: Worlds, b: Worlds, /) -> Worlds: ...

    @abstractmethod
    def either(self, a: Worlds, b: Worlds, /) -> Worlds: ...

    @abstractmethod
    def without(self, a: Worlds, b: Worlds, /) -> Worlds: ...

    @abstractmethod
    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        """Answer `'$choose'/4`: indexes, each with the part of `worlds` in which it is chosen.

        The solver unifies `index` with each, so if it is bound the others may be left out.
        """

    @abstractmethod
    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        """Answer `'$draw'/4` in the same way."""

    @cached_property
    def keys(self) -> Keys:
        return Keys()

    def ground_terms(self, goal: Term) -> Container[int]:
        """The identities of some compounds that are ground by now, as a goal is about to run."""
        return self.keys.by_identity

    def key_of(self, term: Term, numbered: dict[Var, int], levels: int = 1) -> Flat:
        """A key that is equal for terms that differ only in their variables' names."""
        return self.keys.of(term, numbered, levels)

    @property
    def may_spread(self) -> bool:
        """Whether `spreader` may be asked."""
        return False

    def spreader(self) -> Callable[[Any], Outcomes | None]:
        """A function from a table to its answers in all worlds, or to None: a way to fill the
        tables of a long recursion that is cheaper than iterating them."""
        raise NotImplementedError

    def known_keys(self, rule: Term, key: Term) -> list[Term] | None:
        """Ground keys to try in turn for one that is not; None asks for the key as it stands."""
        return None

    def scope(self, worlds: Worlds) -> Worlds:
        """Where to solve a goal that these worlds call: a set that holds them."""
        return self.everything

    def settled(self, worlds: Worlds) -> Worlds:
        """Those of the worlds with a proof that are worth taking out of the search for others."""
        return worlds if worlds == self.everything else 0

    def check_size(self) -> None:
        """Called now and then during a long step, which it may stop with an error."""
        self.review(0, self.everything)

    def summarised(self, summary: Term, answers: Outcomes) -> Outcomes | None:
        """Lists that can stand for those of findall/3, where only a summary such as `count` or
        `sum(_)` is taken of them. None has them listed in full."""
        return None

    def is_possible(self, worlds: Worlds) -> bool:
        """Whether a set really holds a world, whatever it costs to find out."""
        return worlds != 0

    def unknown(self, answer: Term, place: Place | None) -> Worlds:
        """For symbolic sets: a name for the set of an answer that depends on itself."""
        raise NotImplementedError

    def define(self, unknown: Worlds, proofs: Worlds) -> None:
        """For symbolic sets: the equation of an unknown, whose well-founded solution it names."""
        raise NotImplementedError

    def calculate(self, expression: Term, worlds: Worlds) -> Term:
        """The value of an arithmetic expression."""
        return evaluate(expression)

    def compare(self, comparison: str, left: Term, right: Term, worlds: Worlds) -> Worlds:
        """The part of `worlds` in which an arithmetic comparison holds."""
        return worlds if COMPARISONS[comparison](evaluate(left), evaluate(right)) else 0

    def constrain(self, goal: Term, worlds: Worlds) -> Worlds | None:
        """Run a builtin of the linear solver on varying numbers; None leaves it to the engine."""
        return None

    def is_observed(self, term: Term) -> bool:
        """Whether a term holds a number that the linear solver found, whose slope is on record."""
        return False

    def side_effect(self, goal: Term) -> None:
        """Called before a goal with a side effect, which would happen once for many worlds."""
        name, arity = indicator(goal)
        raise Unbatchable(f"{name}/{arity} has a side effect, or keeps state of its own")

    def gather(self, values: Outcomes) -> Term:
        """One term that stands for a different atomic value in each of some disjoint sets."""
        raise NotImplementedError

    def map(
        self, term: Term, function: Callable[[Term], Any], variables: dict[Var, int], worlds: Worlds
    ) -> Outcomes:
        """Apply a function to each plain term that a varying one stands for, and merge the results.

        It returns None, or a `variant_key` under the numbering `variables`.
        """
        raise NotImplementedError

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        """Called every `review_period` steps with the branch in hand: the worlds to give up on."""
        return 0

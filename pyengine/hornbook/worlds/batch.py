"""A batch of sampled worlds, as the sampling methods see it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from ..model.analysis import analysis_of
from ..model.distributions import Support
from ..terms.term import Term, make_list
from ..terms.unify import mark, undo
from ..terms.walk import from_variant_key
from .masks.choices import Choices
from .masks.column import Column
from .masks.guide import Guide
from .masks.priors import NO_VALUE
from .masks.rows import distinct
from .masks.sets import Masks
from .masks.space import Array, Space
from .naming import LONGEST, Name, Namer, digest
from .sets import Outcomes, Position, Unbatchable, Worlds
from .solver import Solver
from .steering.census import Census
from .steering.laws import Steering
from .steering.traces import Offer, Trace, Weights

if TYPE_CHECKING:
    from .machine import WorldsMachine


class Answer:
    """An answer of one shape, for some of a batch's worlds."""

    def __init__(self, space: Space, term: Term, worlds: Worlds) -> None:
        self.term = term
        self._members = space.members(worlds)
        self.rows = self._members.rows

    def numbers(self) -> Array | None:
        """Its value in each of its rows, if it is a number that varies."""
        is_number = type(self.term) is Column and self.term.kind is not str
        return self.term.at(self._members) if is_number else None

    def distinct(self) -> tuple[list[Term], Array]:
        """Plain terms, and for each of its rows the position of its term among them."""
        return distinct(self.term, self._members)


class Handed(NamedTuple):
    """A world to be run again by itself, with what it has drawn and its weight so far."""

    row: int
    values: dict[Name, Term]
    log_weight: float
    order: int


class Batch:
    """Worlds that remember what evidence has drawn in them. What a query draws is forgotten.

    With `hand_over`, a world that comes to be nearly alone in its branches leaves `live` for
    `handed`. Dropping it, or drawing it afresh, would bias the estimate against rare paths.
    """

    def __init__(
        self,
        machine: WorldsMachine,
        size: int,
        generator: np.random.Generator,
        hand_over: bool = False,
        sets: Masks | None = None,
    ) -> None:
        self.machine = machine
        self.generator = generator
        self.handed: list[Handed] = []
        self._sets = sets or Masks(machine, Space(size), generator)
        self._space = self._sets.space
        self._hands_over = hand_over
        self._sets.draws_by_world = not hand_over
        self._sets.thinning.limits_memory = hand_over
        self._live = self._space.everything
        self._observed = Choices(self._space)
        self.weights = Weights(self._space.size)
        self.trace: Trace | None = None

    @property
    def live(self) -> Array:
        return self._space.mask(self._live)

    @property
    def log_weights(self) -> Array:
        return self.weights.logs

    @property
    def orders(self) -> Array:
        """How many densities are factors of each world's weight."""
        return self.weights.orders

    @property
    def strays(self) -> Counter[tuple[int, str]]:
        return self._sets.strays

    @property
    def steps(self) -> int:
        return self._sets.thinning.steps

    @property
    def world_steps(self) -> int:
        """About how many steps the worlds would have taken one by one."""
        return self._sets.thinning.world_steps

    @property
    def has_spread(self) -> bool:
        """Whether a long recursion has been run from its ground clauses, as a cascade is."""
        return self._sets.has_spread

    def assume(self, name: Name, heads: list[Worlds]) -> None:
        """Take a choice as if evidence had drawn it, given the worlds of each head and of none."""
        self._observed.keep_for_later(name, heads)

    def keep_census(self, census: Census | None) -> None:
        self._sets.census = census

    def narrow(self, mask: Array) -> None:
        """Leave only these worlds live."""
        self._live &= self._space.of_mask(mask)

    def observe(
        self, evidence: Term, steering: Steering | None = None, offer: Offer | None = None
    ) -> Array:
        """Run evidence in the live worlds. Those where it fails stop being live.

        With an offer, they keep what it keeps, and leave a `trace`.
        """
        self._begin(is_query=False)
        guide = Guide(steering, self.weights, self.generator, offer) if steering else None
        self._sets.guide = guide
        if steering and steering.draws_ahead:
            self._sets.draws_by_world = False
        with self._solver(evidence) as solver:
            self._live = solver.holds(evidence, self._live)
        if guide:
            self.narrow(self.log_weights > -np.inf)
            self.trace = guide.replay.trace() if guide.replay else None
        return self.live

    def holds(self, goal: Term) -> Array:
        """Where a query succeeds."""
        self._begin(is_query=True)
        with self._solver(goal) as solver:
            return self._space.mask(solver.holds(goal, self._live))

    def first(self, goal: Term, template: Term) -> list[Answer]:
        """Each live world's first answer, if it has one."""
        return self._ask(Solver.first, goal, template)

    def all(self, goal: Term, template: Term) -> list[Answer]:
        """Every answer. Those that include a world come in Prolog's order for it."""
        return self._ask(Solver.all, goal, template)

    def _ask(self, how: Callable[..., Outcomes], goal: Term, template: Term) -> list[Answer]:
        self._begin(is_query=True)
        with self._solver(goal) as solver:
            answers = how(solver, goal, template, self._live)
        return [Answer(self._space, term, worlds) for term, worlds in answers]

    def _begin(self, is_query: bool) -> None:
        sets = self._sets
        sets.home = Choices(self._space) if is_query else self._observed
        sets.sources, sets.guide = [self._observed], None

    @contextmanager
    def _solver(self, goal: Term) -> Iterator[Solver]:
        traits = analysis_of(self.machine).of_goal(goal)
        if traits.effects or traits.chance:
            raise Unbatchable("the program has a side effect, or draws outside the model")
        sets = self._sets
        # A single world cannot solve a cycle through negation.
        sets.thinning.gives_up = self._hands_over and not traits.negative_cycle
        solver = Solver(self.machine, sets)
        try:
            with np.errstate(all="ignore"):
                yield solver
        finally:
            solver.close()
        if solver.abandoned:
            self._hand_over(solver.abandoned)

    def _hand_over(self, worlds: Worlds) -> None:
        self._live &= ~worlds
        sets = self._sets
        drawn: dict[int, dict[Name, Term]] = {}
        for choices in dict.fromkeys((self._observed, sets.home)):
            for row, values in choices.export(worlds, self._as_term).items():
                drawn[row] = drawn[row] | values if row in drawn else values
        for row, values in drawn.items():
            if max(map(len, values), default=0) > LONGEST:
                values = {self._renamed(name): value for name, value in values.items()}
            weight, order = self.log_weights[row].item(), self.orders[row].item()
            self.handed.append(Handed(row, values, weight, order))

    def _renamed(self, name: Name) -> Name:
        """As a single world has it."""
        start = mark()
        name = Namer(digest).name(self.machine, cast(int, name[0]), from_variant_key(name[1:]))
        undo(start)
        return name

    def _as_term(self, rule: Any, values: list[Any]) -> list[Term]:
        """Stored values of a rule, as a single world holds them."""
        distribution = self._sets.distributions.get(rule)
        if distribution is None:
            return values
        if distribution.support is Support.FINITE:
            return [Position(value) for value in values]
        if distribution.straying is not None:
            return [None if value == NO_VALUE else value for value in values]
        whole = self._sets.whole_observations

        def number(value: Any) -> Term:
            return int(value) if (rule, value) in whole else value

        return [make_list(map(number, v)) if type(v) is list else number(v) for v in values]

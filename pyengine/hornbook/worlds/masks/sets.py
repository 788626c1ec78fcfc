"""Sampled worlds: random variables are drawn when a world first asks for them."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ...model.distributions import Distribution, Support, batch, read
from ...model.distributions.counts import ABOVE, BELOW
from ...model.rules import FRESH, variable_key
from ...terms.errors import PrologError
from ...terms.term import CONS, NIL, Term, Var, is_compound, list_items, make_list, split_list
from ...terms.walk import copy, is_ground, variant_key
from ..sets import LARGEST_VARYING, Outcomes, Unbatchable, Worlds
from ..terms import first_varying, unify_in
from . import arithmetic, constraints, priors
from .algebra import MaskAlgebra
from .choices import Choices, Name
from .column import Column
from .space import Array, Members, Space, Tally
from .variables import Found, Variable, column_of

if TYPE_CHECKING:
    from ..machine import WorldsMachine

Pull: TypeAlias = Callable[[int, Term, Term], float]
_Sampler: TypeAlias = Callable[[Members, float], Array]  # draws for some worlds, under a pull

_FEW_TERMS = 6
_WORLDS_DRAWN_IN_ONE_STEP = 4096  # in about the time that a step itself takes


class Masks(MaskAlgebra):
    def __init__(
        self, machine: WorldsMachine, space: Space, generator: np.random.Generator
    ) -> None:
        super().__init__(machine, space)
        self.generator = generator
        self.rules = machine.model.rules
        self.log_weights = np.zeros(space.size)
        self.orders = np.zeros(space.size, np.int64)
        self.strays: Counter[tuple[int, str]] = Counter()
        self.distributions: dict[int, Distribution] = {}  # by rule, as last drawn
        self.whole_observations: set[tuple[int, int]] = set()  # integers, stored as floats
        # Where values are looked for, and where new ones go.
        self.sources: list[Choices] = []
        self.free = Choices(space)
        self.pulled = Choices(space)
        self.pull: Pull | None = None
        self.inheritance: Inheritance | None = None

    def is_observed(self, term: Term) -> bool:
        if self.pull is None or not self.machine.linker.coroutining:
            return False
        return constraints.has_slope(self.machine.slopes, variant_key(term))

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        declared = self.rules[rule]

        def sample(members: Members, pull: float) -> Array:
            shares: Any = declared.probabilities
            if shares is None:
                given = [self._numbers(share, members) for share in list_items(probabilities)]
                shares = priors.checked_shares(declared, given)
            points = self.generator.random(len(members.rows))
            if pull:
                return self._weigh(members, priors.pulled_head(shares, index, pull, points))
            return priors.pick(shares, points)

        pull = self._pull(rule, key, index)
        chosen = 0
        for column, part in self._values(rule, key, probabilities, worlds, pull, sample):
            chosen |= part & column.where(index)
        return [(index, chosen)]

    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        if is_compound(distribution, "user", 1):
            raise Unbatchable("a distribution is defined in Prolog, with user/1")

        def sample(members: Members, pull: float) -> Array:
            try:
                return self._draw(rule, distribution, value, members, pull)
            except PrologError as error:
                error.place = error.place or self.rules[rule].place
                raise

        is_wanted = self.pull is not None and type(value) is not Var and is_ground(value)
        pull = max(self._pull(rule, key, value), 0.0) if is_wanted else 0.0
        column = self.gather(self._values(rule, key, distribution, worlds, pull, sample))
        declared, parameters = read(distribution, lambda _: 0.0)
        if declared.support is Support.FINITE:
            return self._terms_at(column, parameters[0], value, worlds)
        if declared.support in (Support.REAL_VECTOR, Support.INTEGER_VECTOR):
            members = self.space.members(worlds)
            parts = [column_of(self.space, members, part.copy()) for part in column.at(members).T]
            drawn = make_list(parts)
        else:
            drawn, parts = column, [column]
        if declared.straying is not None and self.strays.get((rule, ABOVE)):
            worlds = self.without(worlds, column.where(priors.NO_VALUE))
        if type(value) is not Var and declared.continuous:
            wanted, tail = split_list(value) if drawn is not column else ([value], NIL)
            if tail == NIL and len(wanted) == len(parts):
                return [(value, self._where_equal(rule, wanted, parts, worlds))]
        return [(drawn, worlds)]

    def _where_equal(self, rule: int, wanted: list[Term], drawn: Any, worlds: Worlds) -> Worlds:
        """Unify with drawn reals. An observation may be written as an integer."""
        for term, column in zip(wanted, drawn, strict=True):
            if type(term) is int:
                self.whole_observations.add((rule, term))
            if worlds and (type(term) is int or (type(term) is Column and term.kind is int)):
                worlds = self.compare("=:=", term, column, worlds)
            elif worlds:
                worlds = unify_in(term, column, worlds)
        return worlds

    def _terms_at(
        self, positions: Term, terms: list[Term], value: Term, worlds: Worlds
    ) -> Outcomes:
        """The terms of a list that worlds have drawn by position."""
        kind = type(terms[0])
        if kind in (int, float, str) and all(type(term) is kind for term in terms):
            if type(value) is kind:
                wanted = [positions.where(i) for i, term in enumerate(terms) if term == value]
                return [(value, worlds & reduce(operator.or_, wanted, 0))]
            if len(terms) <= _FEW_TERMS:
                parts = [(term, positions.where(i) & worlds) for i, term in enumerate(terms)]
                if kind is not int or max(map(abs, terms)) <= LARGEST_VARYING:
                    return [(self.gather([pair for pair in parts if pair[1]]), worlds)]
            elif kind is not int or max(map(abs, terms)) <= LARGEST_VARYING:
                codes = [self.space.atoms.code(term) for term in terms] if kind is str else terms
                table = np.array(codes, np.float64 if kind is float else np.int64)
                members = self.space.members(worlds)
                return [(Column(self.space, kind, members, table[positions.at(members)]), worlds)]
        return [(copy(terms[position]), part) for position, part in positions.split(worlds)]

    def _numbers(self, expression: Term, members: Members) -> Any:
        return arithmetic.numbers(self.space, expression, members.worlds)

    def _pull(self, rule: int, key: Term, wanted: Term) -> float:
        if self.pull is None:
            return 0.0
        return self.pull(rule, None if first_varying(wanted) else wanted, key)

    def _weigh(self, members: Members, pulled: priors.Pulled) -> Array:
        where = slice(None) if members is self.space.whole else members.rows
        self.log_weights[where] += pulled.log_weights
        if type(pulled.densities) is not int:
            self.orders[where] += pulled.densities
        return pulled.values

    def _draw(self, rule: int, term: Term, wanted: Term, members: Members, pull: float) -> Array:
        count = len(members.rows)
        distribution, parameters = read(term, lambda part: self._numbers(part, members))
        self.distributions[rule] = distribution
        values, below, above = batch.draw(distribution, parameters, self.generator, count)
        if below is not None:
            for side, strayed in ((BELOW, below), (ABOVE, above)):
                if strays := int(np.count_nonzero(strayed)):
                    self.strays[rule, side] += strays
            values = np.where(above, priors.NO_VALUE, values)
        values = np.asarray(values, np.float64 if distribution.continuous else np.int64)
        if not pull:
            return values
        rng = self.generator
        asked = priors.observation(self.space, members, distribution, parameters, wanted, rng)
        if asked is None:
            return values
        if distribution.continuous and self.machine.linker.coroutining:
            slopes = constraints.ArraySlopes(self.machine.slopes, self.space, members.worlds)
            for part in list_items(wanted) if is_compound(wanted, CONS, 2) else [wanted]:
                asked = asked._replace(log_prior=asked.log_prior - np.log(abs(slopes.of(part))))
        pulled = priors.pulled_value(distribution, values, asked, pull, rng.random(count))
        return self._weigh(members, pulled)

    def _values(
        self, rule: int, key: Term, given: Term, worlds: Worlds, pull: float, sample: _Sampler
    ) -> Found:
        """A variable's values: those that worlds have, those they inherit, and new ones."""
        space = self.space
        if type(key) is str and key == FRESH:
            members = space.members(worlds)
            return [(column_of(space, members, sample(members, pull)), worlds)]
        name = variable_key(self.machine, rule, key)
        home = self.pulled if pull else self.free
        store, parts = home.locate(name)
        found, worlds = store.find(parts, worlds)
        for source in self.sources:
            if worlds and source is not home:
                pieces, worlds = source.find(name, worlds)
                found += pieces
        if worlds and self.inheritance and not pull:
            pieces, worlds = self.inheritance.claim(name, worlds)
            found += pieces
            for column, part in pieces:
                store.add(parts, column, part)
        if not worlds:
            return found
        if type(store) is Variable and not pull and self._draws_ahead(rule, store, given, worlds):
            column = store.spare or column_of(space, space.whole, sample(space.whole, 0.0))
            store.spare = column
        else:
            members = space.members(worlds)
            column = column_of(space, members, sample(members, pull))
        store.add(parts, column, worlds)
        return [*found, (column, worlds)]

    def _draws_ahead(self, rule: int, variable: Variable, given: Term, worlds: Worlds) -> bool:
        """Whether to draw for every world now, which is cheaper than many small draws.

        A value that a world has not asked for is independent of all that it has done.
        """
        variable.draws += 1
        if variable.spare:
            return True
        size = self.space.size
        if self.rules[rule].probabilities is not None:
            if 5 * worlds.bit_count() > size:
                return True
        elif rule not in self.distributions or self.distributions[rule].straying is not None:
            return False
        return variable.draws > 1 + size // _WORLDS_DRAWN_IN_ONE_STEP and not first_varying(given)


class Inheritance:
    """What the worlds of a chain keep from its last step, and counts of what they came back for."""

    def __init__(self, before: Choices, kept: Choices) -> None:
        self.before = before
        self.kept = kept
        self.inherited: list[Worlds] = []
        self.unclaimed: list[tuple[Name, Worlds]] = []

    def claim(self, name: Name, worlds: Worlds) -> tuple[Found, Worlds]:
        found, missing = self.kept.find(name, worlds)
        if found:
            self.inherited.append(worlds ^ missing)
        if missing:
            self.unclaimed.append((name, missing))
        return found, missing

    def counts(self) -> tuple[Array, Array]:
        """How many of its old variables each world inherited, and how many it drew again."""
        space = self.kept.space
        redrawn = [worlds ^ self.before.find(name, worlds)[1] for name, worlds in self.unclaimed]
        return Tally(space, self.inherited).array(), Tally(space, redrawn).array()

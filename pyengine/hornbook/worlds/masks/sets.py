"""Sampled worlds: random variables are drawn when a world first asks for them."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Container, Sequence
from functools import reduce
from math import fsum
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from ...model.distributions import Distribution, Support, batch, read
from ...model.distributions.counts import ABOVE, BELOW
from ...model.rules import remainder
from ...terms.errors import PrologError
from ...terms.term import CONS, NIL, Term, Var, is_compound, list_items, make_list, split_list
from ...terms.walk import copy, is_ground, variant_key
from ..naming import KnownBefore, Name, Namer
from ..search import Step
from ..sets import LARGEST_VARYING, Outcomes, Unbatchable, Worlds
from ..steering.census import Census
from ..table import Table
from ..terms import first_varying, unify_in
from . import arithmetic, constraints, priors
from .algebra import MaskAlgebra
from .choices import Choices
from .coins import MOST_OUTCOMES, column_of_heads, tossed
from .column import Column
from .folds import Folds, unfolded
from .guide import Guide
from .space import Array, Members, Space
from .spreading import Spreading
from .variables import Found, Variable, column_of

if TYPE_CHECKING:
    from ..machine import WorldsMachine

_Sampler: TypeAlias = Callable[[Members], Array | Column]  # draws for some worlds

_FEW_TERMS = 6
_WORLDS_DRAWN_IN_ONE_STEP = 4096  # in about the time that a step itself takes


def _whole(shares: list[float]) -> list[float]:
    """Shares that leave nothing over, not even by rounding."""
    largest = shares.index(max(shares))
    shares[largest] += 1 - fsum(shares)
    return shares


class Source(Protocol):
    def find(self, name: Name, worlds: Worlds) -> tuple[Found, Worlds]:
        """The values that some of these worlds have, and the worlds that have none."""


class Masks(MaskAlgebra):
    def __init__(
        self, machine: WorldsMachine, space: Space, generator: np.random.Generator
    ) -> None:
        super().__init__(machine, space)
        self.generator = generator
        self.rules = machine.model.rules
        self._namer = Namer(Folds().fold)
        self.strays: Counter[tuple[int, str]] = Counter()
        self.distributions: dict[int, Distribution] = {}  # by rule, as last drawn
        self.whole_observations: set[tuple[int, int]] = set()  # integers, stored as floats
        self.home = Choices(space)  # where new values go
        self.sources: list[Source] = []  # where they are looked for
        self.guide: Guide | None = None
        self.census: Census | None = None
        self.has_spread = False

    def ground_terms(self, goal: Term) -> Container[int]:
        if self._namer.has_folded:
            self._namer.prepare(goal)
        return KnownBefore(self._namer) if self._namer.known else ()

    def is_observed(self, term: Term) -> bool:
        if self.guide is None or not self.machine.linker.coroutining:
            return False
        return constraints.has_slope(self.machine.slopes, variant_key(term))

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        declared = self.rules[rule]

        pull = self._pull(rule, key, index)
        guide = self._guide_for(rule, pull)

        def sample(members: Members) -> Array | Column:
            shares: Any = declared.probabilities
            if shares is not None and self._tosses(shares, members, guide):
                return self._toss(rule, shares, None)
            if shares is None:
                given = [self._numbers(share, members) for share in list_items(probabilities)]
                shares = priors.checked_shares(declared, given)
            if guide is None:
                heads = priors.pick(shares, self.generator.random(len(members.rows)))
                if self.census:
                    self._count(self.census, rule, priors.with_remainder(shares), None, heads)
                return heads
            if guide.only_pulls(rule):
                return guide.pulled_head(members, shares, index, pull)
            matches = [head == index for head in range(len(shares) + 1)]
            return guide.position(rule, key, members, priors.with_remainder(shares), pull, matches)

        chosen = 0
        for column, part in self._values(rule, key, probabilities, worlds, guide, pull, sample):
            chosen |= part & column.where(index)
        return [(index, chosen)]

    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        if is_compound(distribution, "user", 1):
            raise Unbatchable("a distribution is defined in Prolog, with user/1")

        is_wanted = self.guide is not None and type(value) is not Var and is_ground(value)
        pull = max(self._pull(rule, key, value), 0.0) if is_wanted else 0.0
        guide = self._guide_for(rule, pull)

        def sample(members: Members) -> Array | Column:
            try:
                return self._draw(rule, key, distribution, value, members, guide, pull)
            except PrologError as error:
                error.place = error.place or self.rules[rule].place
                raise

        column = self.gather(self._values(rule, key, distribution, worlds, guide, pull, sample))
        declared, parameters = read(distribution, lambda _: 0.0)
        if declared.support is Support.FINITE:
            return self._terms_at(column, parameters[0], value, worlds)
        if declared.is_vector:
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
        if kind in (int, float, str) and all(type(t) is kind and t != NIL for t in terms):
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
        if self.guide is None:
            return 0.0
        return self.guide.steering.pull(rule, None if first_varying(wanted) else wanted, key)

    def _guide_for(self, rule: int, pull: float) -> Guide | None:
        return self.guide if self.guide and self.guide.steers(rule, pull) else None

    def _tosses(self, shares: Sequence[Any], members: Members, guide: Guide | None) -> bool:
        is_for_all = guide is None and members is self.space.whole and len(shares) <= MOST_OUTCOMES
        return is_for_all and np.ndarray not in map(type, shares)

    def _toss(self, rule: int, shares: Sequence[float], terms: list[Term] | None) -> Column:
        cases = tossed(self.space, self.generator, shares)
        self._note(rule, shares, cases, terms)
        return column_of_heads(self.space, cases[0])

    def _note(
        self,
        rule: int,
        shares: Sequence[float],
        cases: list[list[Worlds]],
        terms: list[Term] | None,
    ) -> None:
        if self.census:
            if terms is None or not any(map(first_varying, terms)):
                self.census.offer(rule, shares if terms else (*shares, remainder(shares)), terms)
            self.census.note(rule, {at for heads in cases for at, part in enumerate(heads) if part})

    def note_tossed(self, rule: int, shares: tuple[float, ...], cases: list[list[Worlds]]) -> None:
        self._note(rule, shares, cases, None)
        self.thinning.count_whole(len(cases))

    def is_undrawn(self, name: Name) -> bool:
        return all(type(s) is Choices and s.lacks(name) for s in (self.home, *self.sources))

    @property
    def may_spread(self) -> bool:
        # Under a guide, or in a chain, a world must ask only for what it needs.
        return self.guide is None and not self.draws_by_world

    def spreader(self) -> Callable[[Table[Step]], Outcomes | None]:
        spreading = Spreading()

        def answers(table: Table[Step]) -> Outcomes | None:
            found = spreading.answers(self, table)
            # A world that is handed over would take every choice with it.
            self.thinning.gives_up &= found is None
            self.has_spread |= found is not None
            return found

        return answers

    @staticmethod
    def _count(
        census: Census, rule: int, shares: list[Any], terms: list[Term] | None, positions: Array
    ) -> None:
        if terms is None or not any(map(first_varying, terms)):
            means = [p.mean().item() if type(p) is np.ndarray else p for p in shares]
            census.offer(rule, means, terms)
        if census.missing:
            census.note(rule, np.bincount(positions).nonzero()[0].tolist())

    def _draw(
        self,
        rule: int,
        key: Term,
        term: Term,
        wanted: Term,
        members: Members,
        guide: Guide | None,
        pull: float,
    ) -> Array | Column:
        distribution, parameters = read(term, lambda part: self._numbers(part, members))
        self.distributions[rule] = distribution
        is_listed = distribution.support is Support.FINITE
        if guide and is_listed:
            batch.check(distribution, parameters)
            terms, shares = parameters
            total = sum(shares)
            matches = priors.matches(self.space, members, terms, wanted) if pull else ()
            shares = [share * (share > 0) / total for share in shares]
            return guide.position(rule, key, members, shares, pull, matches).astype(np.int64)
        if is_listed and self._tosses(parameters[1], members, guide):
            batch.check(distribution, parameters)
            terms, shares = parameters
            total = sum(shares)
            return self._toss(rule, _whole([max(share, 0) / total for share in shares]), terms)
        drawn = batch.draw(distribution, parameters, self.generator, len(members.rows))
        values = np.asarray(drawn.values, np.float64 if distribution.continuous else np.int64)
        if guide:
            law = distribution, drawn.parameters
            if pull and (asked := self._asked(members, distribution, parameters, wanted)):
                values = guide.observed(rule, key, members, law, values, asked, pull)
            else:
                values = guide.free(rule, key, members, law, values)
        elif is_listed and self.census:
            self._count(self.census, rule, parameters[1], parameters[0], values)
        if drawn.below is not None:
            for side, strayed in ((BELOW, drawn.below), (ABOVE, drawn.above)):
                if strays := int(np.count_nonzero(strayed)):
                    self.strays[rule, side] += strays
            values = np.where(drawn.above, priors.NO_VALUE, values)
        return values

    def _asked(
        self, members: Members, distribution: Distribution, parameters: list[Any], wanted: Term
    ) -> priors.Observation | None:
        asked = priors.observation(members, distribution, parameters, wanted)
        if asked and distribution.continuous and self.machine.linker.coroutining:
            slopes = constraints.ArraySlopes(self.machine.slopes, self.space, members.worlds)
            for part in list_items(wanted) if is_compound(wanted, CONS, 2) else [wanted]:
                asked = asked._replace(log_prior=asked.log_prior - np.log(abs(slopes.of(part))))
        return asked

    def _values(
        self,
        rule: int,
        key: Term,
        given: Term,
        worlds: Worlds,
        guide: Guide | None,
        pull: float,
        sample: _Sampler,
    ) -> Found:
        """A variable's values: those that worlds have, and new ones."""
        space = self.space
        name = self._namer.name(self.machine, rule, key)
        store, parts = self.home.locate(name)
        found, worlds = store.find(parts, worlds)
        for source in self.sources:
            if worlds and source is not self.home:
                pieces, worlds = source.find(
                    name if type(source) is Choices else unfolded(name), worlds
                )
                found += pieces
        if not worlds:
            return found
        if type(store) is Variable and (
            guide.draws_ahead(pull) and not first_varying(given)
            if guide
            else self._draws_ahead(rule, store, given, worlds)
        ):
            column = store.spare or self._sampled(space.whole, sample)
            store.spare = column
        else:
            column = self._sampled(space.members(worlds), sample)
        store.add(parts, column, worlds)
        return [*found, (column, worlds)]

    def _sampled(self, members: Members, sample: _Sampler) -> Column:
        values = sample(members)
        return values if isinstance(values, Column) else column_of(self.space, members, values)

    def _draws_ahead(self, rule: int, variable: Variable, given: Term, worlds: Worlds) -> bool:
        """Whether to draw for every world now, which is cheaper than many small draws.

        A value that a world has not asked for is independent of all that it has done.
        """
        variable.draws += 1
        if variable.spare:
            return True
        size = self.space.size
        if self.rules[rule].probabilities is not None:
            if 30 * worlds.bit_count() > size:
                return True
        elif rule not in self.distributions or self.distributions[rule].straying is not None:
            return False
        return variable.draws > 1 + size // _WORLDS_DRAWN_IN_ONE_STEP and not first_varying(given)

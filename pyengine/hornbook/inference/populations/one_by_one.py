"""Worlds run one by one on the compiled engine. This works for every program."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

import numpy as np

from ...model.analysis import analysis_of
from ...terms.term import Term, Var, list_items, new_var
from ...terms.unify import mark, undo
from ...terms.walk import copy
from ...worlds.single.names import Name
from ...worlds.single.world import Pull, Values, World
from ..estimates.samples import Array, Samples
from ..question import Question, Take

if TYPE_CHECKING:
    from ...prolog.clauses import Predicate
    from ..machine import InferenceMachine

Prepared = Callable[[], bool]


def _tabled_by_world(machine: InferenceMachine) -> list[Predicate]:
    """The tabled predicates whose answers hold in one world only."""
    tabled = [predicate for predicate in machine.predicates.values() if predicate.tabled]
    return [
        predicate for predicate in tabled if analysis_of(machine).of_predicate(predicate).random
    ]


@contextmanager
def own_worlds(machine: InferenceMachine, evidence: Term) -> Iterator[None]:
    """Put the current world aside while a query samples its own."""
    world, fresh = machine.world, World()
    saved = [getattr(world, field) for field in World.__slots__]
    fresh.depth, start = world.depth + 1, mark()
    try:
        machine.slopes.observe(evidence)
        for field in World.__slots__:
            setattr(world, field, getattr(fresh, field))
        with machine.tables.set_aside(_tabled_by_world(machine)):
            yield
        undo(start)
    finally:
        for field, value in zip(World.__slots__, saved, strict=True):
            setattr(world, field, value)


class SingleWorlds:
    def __init__(self, machine: InferenceMachine) -> None:
        self.machine = machine
        self.world = machine.world
        self.tabled = _tabled_by_world(machine)
        self.handed_over = 0
        self._answerer: tuple[Question, Callable[[], Term | None]] | None = None
        self._prepared: tuple[Term, Prepared] | None = None

    def enter(self, values: Values) -> None:
        self.world.values = values
        if self.tabled:
            self.machine.tables.abolish(self.tabled)

    def prepare(self, evidence: Term) -> Prepared:
        if self._prepared is None or self._prepared[0] is not evidence:
            self._prepared = evidence, self.machine.prepare(evidence)
        return self._prepared[1]

    def meets(self, evidence: Prepared, values: Values, pull: Pull | None) -> bool:
        """Enter a world and run evidence there. Its weight is left in `self.world`."""
        world = self.world
        self.enter(values)
        world.pull, world.pulled, world.log_weight, world.order = pull, [], 0.0, 0
        start = mark()
        met = evidence()
        undo(start)
        world.pull = None
        return met and world.log_weight > -np.inf

    def answerer(self, question: Question) -> Callable[[], Term | None]:
        """A function that gives the current world's contribution, or None if the query fails."""
        if self._answerer is None or self._answerer[0] is not question:
            self._answerer = question, _answerer(self.machine, question)
        return self._answerer[1]

    def sample(
        self, question: Question, pull: Pull | None, tries: int, needed: int
    ) -> tuple[Samples, int]:
        answer, world = self.answerer(question), self.world
        answers: list[Term | None] = []
        if not question.has_evidence:
            for _ in range(min(tries, needed)):
                self.enter({})
                answers.append(answer())
            return Samples.of(answers), len(answers)
        evidence = self.prepare(question.evidence)
        log_weights, orders = [], []
        tried = 0
        while tried < tries and len(answers) < needed:
            tried += 1
            if self.meets(evidence, {}, pull):
                log_weights.append(world.log_weight)
                orders.append(world.order)
                answers.append(answer())
        samples = Samples.of(answers)
        return samples.weighted(log_weights, orders) if pull else samples, tried

    def population(self, size: int) -> SinglePopulation:
        return SinglePopulation(self, [{} for _ in range(size)])

    def survivors(self, evidence: Term, pull: Pull | None, tries: int, needed: int) -> Survivors:
        """New worlds that meet the evidence, until either count is reached."""
        prepared, world = self.prepare(evidence), self.world
        found = []
        for _ in range(tries):
            if self.meets(prepared, {}, pull):
                found.append((world.values, world.pulled, world.log_weight, world.order))
                if len(found) == needed:
                    break
        return found

    def gathered(self, survivors: Survivors) -> SinglePopulation:
        values, pulled, log_weights, orders = zip(*survivors, strict=True)
        population = SinglePopulation(self, list(values))
        population.pulled = list(pulled)
        population.log_weights, population.orders = np.array(log_weights), np.array(orders)
        return population


Survivors = list[tuple[Values, list[Name], float, int]]


def _answerer(machine: InferenceMachine, question: Question) -> Callable[[], Term | None]:
    take = question.take
    result, goal = question.argument, question.query
    if take is Take.ALL or take is Take.ONE:
        result = new_var()
        goal = ("findall", question.argument, question.query, result)
    run = machine.prepare(goal)

    def first() -> Term | None:
        start = mark()
        value = None
        if run():
            value = result
            while type(value) is Var and value.ref is not None:
                value = value.ref
            if type(value) is tuple or type(value) is Var:
                value = copy(value)
        undo(start)
        return value

    def every() -> Term | None:
        answers = first()
        return answers if type(answers) is tuple else None

    def one() -> Term | None:
        answers = list_items(first())
        return machine.randomness.generator.choice(answers) if answers else None

    return every if take is Take.ALL else one if take is Take.ONE else first


class SinglePopulation:
    def __init__(self, worlds: SingleWorlds, values: list[Values]) -> None:
        self.worlds = worlds
        self.values = values
        # A pulled variable is drawn anew in every step of a chain, and enters by its weight.
        self.pulled: list[list[Name]] = [[]] * len(values)
        self.live = np.ones(len(values), bool)
        self.log_weights = np.zeros(len(values))
        self.orders = np.zeros(len(values), int)
        self.inherited: list[Values | None] = [None] * len(values)
        self.forgotten: list[list[Name]] = [[]] * len(values)

    def observe(self, evidence: Term, pull: Pull | None) -> None:
        worlds, world = self.worlds, self.worlds.world
        prepared = worlds.prepare(evidence)
        for row in np.flatnonzero(self.live).tolist():
            world.inherited = self.inherited[row]
            if not worlds.meets(prepared, self.values[row], pull):
                self.live[row] = False
            elif pull:
                self.pulled[row] = world.pulled
                self.log_weights[row] += world.log_weight
                self.orders[row] += world.order
        world.inherited = None

    def ask(self, question: Question) -> Samples:
        answer = self.worlds.answerer(question)
        answers = []
        for row in np.flatnonzero(self.live).tolist():
            self.worlds.enter(self.values[row].copy())
            answers.append(answer())
        return Samples.of(answers)

    def select(self, rows: Array) -> Self:
        selected = type(self)(self.worlds, [self.values[row].copy() for row in rows.tolist()])
        selected.pulled = [self.pulled[row] for row in rows.tolist()]
        return selected

    def _free(self, row: int) -> Values:
        free = self.values[row].copy()
        for name in self.pulled[row]:
            free.pop(name, None)
        return free

    def choice_counts(self) -> Array:
        rows = enumerate(self.values)
        return np.array([len(self._free(row) if self.pulled[row] else v) for row, v in rows])

    def redraw(self, ranks: Array, restart: Array, rows: Array) -> Self:
        proposed = type(self)(self.worlds, [{} for _ in self.values])
        proposed.live = rows.copy()
        chosen = ranks.T.tolist()
        for row in np.flatnonzero(rows & ~restart).tolist():
            kept = proposed.inherited[row] = self._free(row)
            names = list(kept)
            proposed.forgotten[row] = [names[rank] for rank in chosen[row] if rank >= 0]
            for name in proposed.forgotten[row]:
                del kept[name]
        return proposed

    def shared_counts(self) -> tuple[Array, Array]:
        kept, redrawn = [0] * len(self.values), [0] * len(self.values)
        for row in np.flatnonzero(self.live).tolist():
            if (inherited := self.inherited[row]) is not None:
                asked = self._free(row).keys() if self.pulled[row] else self.values[row].keys()
                kept[row] = len(asked & inherited.keys())
                redrawn[row] = len(asked & self.forgotten[row])
        return np.array(kept), np.array(redrawn)

    def accept(self, proposed: Self, accepted: Array) -> Self:
        merged = type(self)(self.worlds, self.values.copy())
        merged.pulled = self.pulled.copy()
        for row in np.flatnonzero(accepted).tolist():
            merged.values[row], merged.pulled[row] = proposed.values[row], proposed.pulled[row]
        return merged

"""Worlds run one by one on the compiled engine. This works for every program."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ...terms.term import Term, Var, list_items, new_var
from ...terms.unify import mark, undo
from ...terms.walk import copy
from ...worlds.naming import Name
from ...worlds.single.drawing import numpy_generator
from ...worlds.single.guide import Guide
from ...worlds.single.isolation import isolated
from ...worlds.single.replay import Replay
from ...worlds.single.world import Values, World
from ...worlds.steering.census import Census
from ...worlds.steering.laws import Steering
from ...worlds.steering.traces import Offer, Trace, Weights
from ..estimates.samples import Array, Samples
from ..question import Question, Take

if TYPE_CHECKING:
    from ..machine import InferenceMachine

Prepared = Callable[[], bool]

_WORK_OF_A_WORLD, _WORK_OF_A_VARIABLE = 15, 20


@contextmanager
def own_worlds(machine: InferenceMachine, evidence: Term, query: Term = "true") -> Iterator[None]:
    """Put the current world aside while a query samples its own."""
    world, fresh = machine.world, World()
    saved = [getattr(world, field) for field in World.__slots__]
    fresh.depth, start = world.depth + 1, mark()
    try:
        machine.slopes.observe(evidence)
        with isolated(machine, (",", evidence, query)) as fresh.reset:
            for field in World.__slots__:
                setattr(world, field, getattr(fresh, field))
            yield
        undo(start)
    finally:
        for field, value in zip(World.__slots__, saved, strict=True):
            setattr(world, field, value)


class SingleWorlds:
    batched = False

    def __init__(self, machine: InferenceMachine) -> None:
        self.machine = machine
        self.world = machine.world
        self.handed_over = 0
        self.census: Census | None = None
        self.work = 0.0
        self.parts_by_name: dict[Name, list[Any]] = {}
        self._answerer: tuple[Question, Callable[[], Term | None]] | None = None
        self._prepared: tuple[Term, Prepared] | None = None

    def enter(self, values: Values) -> None:
        self.world.values = values
        self.world.reset()

    def prepare(self, evidence: Term) -> Prepared:
        if self._prepared is None or self._prepared[0] is not evidence:
            self._prepared = evidence, self.machine.prepare(evidence)
        return self._prepared[1]

    def guide(self, steering: Steering | None) -> Guide | None:
        machine = self.machine
        if steering is None:
            return None
        generator = self.world.generator or numpy_generator(machine)
        return Guide(steering, machine.randomness.generator.random, generator, machine.slopes)

    def meets(self, evidence: Prepared, values: Values, guide: Guide | None) -> bool:
        """Enter a world and run evidence there. Its weight is left in the guide."""
        world, start = self.world, mark()
        self.enter(values)
        if guide:
            guide.start()
        world.watch(guide, self.census)
        try:
            met = evidence()
        finally:
            undo(start)
            world.watch(None, self.census)
        self.work += _WORK_OF_A_WORLD + _WORK_OF_A_VARIABLE * len(values)
        return met and (guide is None or guide.log_weight > -np.inf)

    def answerer(self, question: Question) -> Callable[[], Term | None]:
        """A function that gives the current world's contribution, or None if the query fails."""
        if self._answerer is None or self._answerer[0] is not question:
            self._answerer = question, _answerer(self.machine, question)
        return self._answerer[1]

    def sample(
        self, question: Question, steering: Steering | None, tries: int, needed: int
    ) -> tuple[Samples, int]:
        answer, world = self.answerer(question), self.world
        answers: list[Term | None] = []
        if not question.has_evidence:
            world.watch(None, self.census)
            reset, variables = world.reset, 0
            for _ in range(min(tries, needed)):
                world.values = {}
                reset()
                answers.append(answer())
                variables += len(world.values)
            self.work += _WORK_OF_A_WORLD * len(answers) + _WORK_OF_A_VARIABLE * variables
            return Samples.of(answers), len(answers)
        evidence, guide = self.prepare(question.evidence), self.guide(steering)
        log_weights, orders = [], []
        tried = 0
        while tried < tries and len(answers) < needed:
            tried += 1
            if self.meets(evidence, {}, guide):
                if guide:
                    log_weights.append(guide.log_weight)
                    orders.append(guide.order)
                world.reset()
                answers.append(answer())
        samples = Samples.of(answers)
        return samples.weighted(log_weights, orders) if guide else samples, tried

    def population(self, size: int) -> SinglePopulation:
        return SinglePopulation(self, [{} for _ in range(size)])

    particles = population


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
        self.live = np.ones(len(values), bool)
        self.weights = Weights(len(values))
        self.trace: Trace | None = None

    def narrow(self, mask: Array) -> None:
        self.live = self.live & mask

    def observe(
        self, evidence: Term, steering: Steering | None, offer: Offer | None = None
    ) -> None:
        worlds, weights = self.worlds, self.weights
        prepared, guide = worlds.prepare(evidence), worlds.guide(steering)
        replay = Replay(offer, worlds.parts_by_name) if offer else None
        if guide:
            guide.replay = replay
        for row in np.flatnonzero(self.live).tolist():
            if replay:
                replay.enter(row)
            if not worlds.meets(prepared, self.values[row], guide):
                self.live[row] = False
            elif guide:
                weights.logs[row] += guide.log_weight
                weights.orders[row] += guide.order
                weights.chills[row], weights.ratios[row] = guide.chill, guide.ratio
                for rule, log_weight in guide.by_spreads.items() if guide.steering.surveys else ():
                    weights.add_spread(rule, row, log_weight)
        self.trace = replay.trace() if replay else None

    def ask(self, question: Question) -> Samples:
        answer = self.worlds.answerer(question)
        answers = []
        for row in np.flatnonzero(self.live).tolist():
            self.worlds.enter(self.values[row].copy())
            answers.append(answer())
        return Samples.of(answers)

    def resample(self, parents: Array) -> None:
        self.values = [self.values[row].copy() for row in parents.tolist()]
        self.live, self.weights = np.ones(len(parents), bool), Weights(len(parents))

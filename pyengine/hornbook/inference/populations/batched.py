"""Worlds run many at once, on the solver over sets of worlds."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...terms.term import CONS, NIL, Term
from ...worlds.batch import Answer, Batch
from ...worlds.series.batch import Series
from ...worlds.sets import Crowded
from ...worlds.steering.census import Census
from ...worlds.steering.laws import Steering
from ...worlds.steering.traces import Offer, Trace, Weights
from ..estimates.samples import FAILED, Array, Samples
from ..question import Question, Take
from .one_by_one import SingleWorlds
from .population import LARGEST_BATCH

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_SHARE_THAT_SCATTERS = 0.4
_TRIAL_SIZE, _WIDER_TRIAL_SIZE = 256, 2048
_WIDEST, _WORLD_STEPS_OF_A_BATCH = 1 << 17, 40_000_000
# A step of the solver costs about as much as this many steps of a single world.
_COST_OF_A_STEP = 12
_WORK_OF_A_RUN, _WORK_OF_A_STEP, _WORK_FOR_EACH_WORLD, _WORK_OF_A_CELL = 300, 8, 0.001, 0.033


class Rehearsal(NamedTuple):
    """What a small batch has shown."""

    stay_together: bool  # worlds share enough of their steps for a batch of some width to pay
    share_met: float  # too low, where worlds were handed over


class BatchedWorlds:
    batched = True

    def __init__(self, machine: InferenceMachine, generator: np.random.Generator) -> None:
        self.machine = machine
        self.generator = generator
        self.handed_over = 0
        self.census: Census | None = None
        self.work = 0.0
        self.largest = _WIDEST  # less, once a batch has drawn too much to hold

    def population(self, size: int, hand_over: bool = False) -> BatchedPopulation:
        batch = Batch(self.machine, size, self.generator, hand_over)
        batch.keep_census(self.census)
        return BatchedPopulation(self, batch)

    def particles(self, size: int) -> BatchedPopulation:
        return BatchedPopulation(self, Series(self.machine, size, self.generator))

    def sample(
        self, question: Question, steering: Steering | None, tries: int, needed: int
    ) -> tuple[Samples, int]:
        while True:
            tries = min(tries, self.largest)
            worlds = self.population(tries, hand_over=True)
            try:
                if question.has_evidence:
                    worlds.observe(question.evidence, steering)
                samples = worlds.ask(question)
                break
            except Crowded:
                self.largest = tries // 4
        if not (question.has_evidence or worlds.batch.handed or steering) and tries <= needed:
            return samples, tries
        rows = worlds.live.nonzero()[0]
        log_weights, orders = worlds.weights.logs, worlds.weights.orders
        if worlds.batch.handed:
            more, more_rows = self._finish_singly(worlds.batch, question, steering)
            rows = np.concatenate([rows, more_rows])
            # In the order drawn, or cutting the surplus would fall on the unusual worlds.
            order = rows.argsort()
            samples, rows = Samples.joined([samples, more]).rows(order), rows[order]
        if steering:
            samples = samples.weighted(log_weights[rows], orders[rows])
        if len(rows) >= needed:
            return samples.rows(slice(needed)), int(rows[needed - 1]) + 1
        return samples, tries

    def _finish_singly(
        self, batch: Batch, question: Question, steering: Steering | None
    ) -> tuple[Samples, Array]:
        """The answers and rows of the handed worlds that meet the evidence."""
        singles = SingleWorlds(self.machine)
        singles.census, guide = self.census, singles.guide(steering)
        evidence, answer = singles.prepare(question.evidence), singles.answerer(question)
        answers, rows = [], []
        for row, values, log_weight, order in batch.handed:
            if singles.meets(evidence, values, guide):
                if guide:
                    batch.log_weights[row] = log_weight + guide.log_weight
                    batch.orders[row] = order + guide.order
                rows.append(row)
                singles.world.reset()
                answers.append(answer())
        self.handed_over += len(batch.handed)
        self.work += singles.work
        return Samples.of(answers), np.array(rows, np.intp)

    def _trial(self, question: Question, steering: Steering | None, size: int) -> Batch:
        worlds = self.population(size, hand_over=True)
        worlds.observe(question.evidence, steering)
        worlds.ask(question)
        return worlds.batch

    def width(self, question: Question, steering: Steering | None) -> int:
        """How many worlds a batch should hold; 0 if, in a trial, most have to go on one by one.

        A short model gains from wide batches, which share the cost of each step among more. A
        long one would only fill the memory.
        """
        sizes = [_TRIAL_SIZE]
        if question.count >= 4 * _WIDER_TRIAL_SIZE:  # many ways may still be few beside so many
            sizes.append(_WIDER_TRIAL_SIZE)
        for size in sizes:
            batch = self._trial(question, steering, size)
            if len(batch.handed) <= size * _SHARE_THAT_SCATTERS:
                width = _WORLD_STEPS_OF_A_BATCH * size // max(batch.world_steps, 1)
                return min(max(width, LARGEST_BATCH), _WIDEST)
        return 0

    def rehearse(self, question: Question, steering: Steering | None, width: int) -> Rehearsal:
        batch = self._trial(question, steering, _TRIAL_SIZE)
        sharing = (
            batch.world_steps
            / max(batch.steps, 1)
            * (min(width, LARGEST_BATCH) / _TRIAL_SIZE) ** 0.5
        )
        pays = not batch.steps or sharing > _COST_OF_A_STEP
        return Rehearsal(pays and len(batch.handed) < _TRIAL_SIZE // 8, float(batch.live.mean()))


class BatchedPopulation:
    def __init__(self, source: BatchedWorlds, batch: Batch) -> None:
        self.source = source
        self.batch = batch
        self._counted = 0, 0

    @property
    def live(self) -> Array:
        return self.batch.live

    @property
    def weights(self) -> Weights:
        return self.batch.weights

    @property
    def trace(self) -> Trace | None:
        return self.batch.trace

    def narrow(self, mask: Array) -> None:
        self.batch.narrow(mask)

    def observe(
        self, evidence: Term, steering: Steering | None, offer: Offer | None = None
    ) -> None:
        self.batch.observe(evidence, steering, offer)
        if self.trace:
            self.source.work += _WORK_OF_A_CELL * self.trace.cells.size
        self._account()

    def ask(self, question: Question) -> Samples:
        batch, take = self.batch, question.take
        size = len(batch.log_weights)
        if take is Take.TRUTH:
            samples = Samples(batch.holds(question.query).astype(np.intp) + FAILED, ["true"])
        elif take is Take.FIRST:
            samples = _one_each(batch.first(question.query, question.argument), size)
        elif take is Take.ONE:
            samples = _one_at_random(batch.all(question.query, question.argument), size, batch)
        else:
            samples = _lists(batch.all(question.query, question.argument), size)
        self._account()
        return samples.rows(batch.live)

    def _account(self) -> None:
        batch, (steps, world_steps) = self.batch, self._counted
        self._counted = batch.steps, batch.world_steps
        self.source.work += _WORK_OF_A_RUN + _WORK_OF_A_STEP * (batch.steps - steps)
        self.source.work += _WORK_FOR_EACH_WORLD * (batch.world_steps - world_steps)
        self.batch.machine.world.strays.update(self.batch.strays)
        self.batch.strays.clear()

    def resample(self, parents: Array) -> None:
        assert isinstance(self.batch, Series)
        self.batch.resample(parents)


def _as_samples(answer: Answer) -> Samples:
    numbers = answer.numbers()
    if numbers is not None:
        return Samples(np.arange(len(numbers)), numbers)
    if type(answer.term) is float or (type(answer.term) is int and abs(answer.term) < 2**63):
        kind = np.float64 if type(answer.term) is float else np.int64
        return Samples(np.zeros(len(answer.rows), np.intp), np.array([answer.term], kind))
    terms, codes = answer.distinct()
    return Samples(codes.astype(np.intp), terms)


def _one_each(answers: list[Answer], size: int, kept: list[Array] | None = None) -> Samples:
    """A row for each world. Where answers overlap, the last that is kept wins."""
    if len(answers) == 1 and len(answers[0].rows) == size and kept is None:
        return _as_samples(answers[0])
    codes = np.full(size, FAILED, np.intp)
    if not answers:
        return Samples(codes, [])
    joined, start = Samples.joined([_as_samples(answer) for answer in answers]), 0
    for position, answer in enumerate(answers):
        chosen = slice(None) if kept is None else kept[position]
        codes[answer.rows[chosen]] = joined.codes[start : start + len(answer.rows)][chosen]
        start += len(answer.rows)
    return Samples(codes, joined.table)


def _one_at_random(answers: list[Answer], size: int, batch: Batch) -> Samples:
    """Reservoir sampling: a world's nth answer replaces its choice once in n times."""
    seen, kept = np.zeros(size), []
    for answer in answers:
        seen[answer.rows] += 1
        kept.append(batch.generator.random(len(answer.rows)) * seen[answer.rows] < 1)
    return _one_each(answers, size, kept)


def _lists(answers: list[Answer], size: int) -> Samples:
    """The list of each world's answers. Worlds with equal lists so far share a node of a trie."""
    nodes = np.zeros(size, np.int64)
    parents: list[int] = [0]
    items: list[Term] = [None]
    for answer in answers:
        terms, codes = answer.distinct()
        steps, taken = np.unique(nodes[answer.rows] * len(terms) + codes, return_inverse=True)
        nodes[answer.rows] = taken + len(parents)
        parents += (steps // len(terms)).tolist()
        items += [terms[code] for code in (steps % len(terms)).tolist()]
    ends, codes = np.unique(nodes, return_inverse=True)
    table = []
    for node in ends[ends > 0].tolist():
        found: Term = NIL
        while node:
            found, node = (CONS, items[node], found), parents[node]
        table.append(found)
    return Samples(codes.astype(np.intp) - int(ends[0] == 0), table)

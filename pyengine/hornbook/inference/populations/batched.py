"""Worlds run many at once, on the solver over sets of worlds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

import numpy as np

from ...terms.term import CONS, NIL, Term
from ...worlds.batch import Answer, Batch
from ...worlds.sets import Crowded
from ...worlds.single.world import Pull
from ..estimates.samples import FAILED, Array, Samples
from ..question import Question, Take
from .one_by_one import SingleWorlds
from .population import LARGEST_BATCH

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_SHARE_THAT_SCATTERS = 0.4
_TRIAL_SIZE = 256
# A step of the solver costs about as much as this many steps of a single world.
_COST_OF_A_STEP = 12


class BatchedWorlds:
    def __init__(self, machine: InferenceMachine, generator: np.random.Generator) -> None:
        self.machine = machine
        self.generator = generator
        self.handed_over = 0
        self.largest = LARGEST_BATCH  # less, once a batch has drawn too much to hold

    def population(self, size: int) -> BatchedPopulation:
        return BatchedPopulation(Batch(self.machine, size, self.generator))

    def sample(
        self, question: Question, pull: Pull | None, tries: int, needed: int
    ) -> tuple[Samples, int]:
        while True:
            tries = min(tries, self.largest)
            worlds = BatchedPopulation(Batch(self.machine, tries, self.generator, hand_over=True))
            try:
                if question.has_evidence:
                    worlds.observe(question.evidence, pull)
                samples = worlds.ask(question)
                break
            except Crowded:
                self.largest = tries // 4
        rows = np.flatnonzero(worlds.live)
        log_weights, orders = worlds.log_weights, worlds.orders
        if worlds.batch.handed:
            more, more_rows = self._finish_singly(worlds.batch, question, pull)
            rows = np.concatenate([rows, more_rows])
            # In the order drawn, or cutting the surplus would fall on the unusual worlds.
            order = rows.argsort()
            samples, rows = Samples.joined([samples, more]).rows(order), rows[order]
        if pull:
            samples = samples.weighted(log_weights[rows], orders[rows])
        if len(rows) >= needed:
            return samples.rows(slice(needed)), int(rows[needed - 1]) + 1
        return samples, tries

    def _finish_singly(
        self, batch: Batch, question: Question, pull: Pull | None
    ) -> tuple[Samples, Array]:
        """The answers and rows of the handed worlds that meet the evidence."""
        singles = SingleWorlds(self.machine)
        evidence, answer = singles.prepare(question.evidence), singles.answerer(question)
        answers, rows = [], []
        for row, values, log_weight, order in batch.handed:
            if singles.meets(evidence, values, pull):
                batch.log_weights[row] = log_weight + singles.world.log_weight
                batch.orders[row] = order + singles.world.order
                rows.append(row)
                answers.append(answer())
        self.handed_over += len(batch.handed)
        return Samples.of(answers), np.array(rows, np.intp)

    def _trial(self, question: Question, pull: Pull | None) -> Batch:
        worlds = BatchedPopulation(Batch(self.machine, _TRIAL_SIZE, self.generator, hand_over=True))
        worlds.observe(question.evidence, pull)
        worlds.ask(question)
        return worlds.batch

    def scatter(self, question: Question, pull: Pull | None) -> bool:
        """Whether, in a trial, most worlds part ways and have to be finished one by one."""
        return len(self._trial(question, pull).handed) > _TRIAL_SIZE * _SHARE_THAT_SCATTERS

    def stay_together(self, question: Question, pull: Pull | None, width: int) -> bool:
        """Whether, in a trial, worlds share enough of their steps for so many to pay."""
        batch = self._trial(question, pull)
        sharing = (
            batch.world_steps
            / max(batch.steps, 1)
            * (min(width, LARGEST_BATCH) / _TRIAL_SIZE) ** 0.5
        )
        return len(batch.handed) < _TRIAL_SIZE // 8 and (
            not batch.steps or sharing > _COST_OF_A_STEP
        )


class BatchedPopulation:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch

    @property
    def live(self) -> Array:
        return self.batch.live

    @property
    def log_weights(self) -> Array:
        return self.batch.log_weights

    @property
    def orders(self) -> Array:
        return self.batch.orders

    def observe(self, evidence: Term, pull: Pull | None) -> None:
        self.batch.observe(evidence, pull)
        self._count_strays()

    def ask(self, question: Question) -> Samples:
        batch, take = self.batch, question.take
        size = len(batch.log_weights)
        if take is Take.TRUTH:
            samples = Samples(np.where(batch.holds(question.query), 0, FAILED), ["true"])
        elif take is Take.FIRST:
            samples = _one_each(batch.first(question.query, question.argument), size)
        elif take is Take.ONE:
            samples = _one_at_random(batch.all(question.query, question.argument), size, batch)
        else:
            samples = _lists(batch.all(question.query, question.argument), size)
        self._count_strays()
        return samples.rows(batch.live)

    def _count_strays(self) -> None:
        self.batch.machine.world.strays.update(self.batch.strays)
        self.batch.strays.clear()

    def select(self, rows: Array) -> Self:
        return type(self)(self.batch.select(rows))

    def choice_counts(self) -> Array:
        return self.batch.choice_counts()

    def redraw(self, ranks: Array, restart: Array, rows: Array) -> Self:
        return type(self)(self.batch.redraw(ranks, restart, rows))

    def shared_counts(self) -> tuple[Array, Array]:
        return self.batch.shared_counts()

    def accept(self, proposed: Self, accepted: Array) -> Self:
        return type(self)(self.batch.accept(proposed.batch, accepted))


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

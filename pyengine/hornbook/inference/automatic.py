"""Answering by sampling when no method and no count is named.

It samples forward, by rejection or by weighting, whichever the evidence allows, and tempers where
those leave too few effective samples or the query is a rare event.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np

from ..terms.term import Term, list_items
from .drivers import chunked
from .drivers.rare import rare_chance
from .drivers.run import Run
from .drivers.stages import Unreached
from .drivers.tempering import relative_error
from .drivers.weighing import Weighing, too_few
from .estimates.diagnostics import Scatter, student_quantile
from .estimates.doubts import doubts
from .estimates.errors import error_of, share_of
from .estimates.samples import Array, effective_size, relative_weights, resample
from .estimates.summaries import Summary
from .machine import InferenceMachine
from .methods import weighting
from .parallel.chunks import Chunk, Plan
from .populations.population import Source
from .question import Keep, Question, Take

TEMPERED = "tempered particles"
_MORE_IF_TEMPERED = 6  # times the samples, since neighbours in a chain are alike
_FIRST_COUNT, _MOST_COUNT = 2000, 200_000
_WORK_FOR_A_PROBABILITY = 400_000
_ROUGH = 0.08  # a relative error beyond which a small probability is sought as a rare event
_ROUGH_ON_A_CASCADE = 0.25


@dataclass
class Draws:
    answers: list[list[Term]]  # for each world
    weights: Array
    groups: Array  # worlds of different groups are independent; None if all are
    method: str
    why: str
    effective: float
    log_evidence: float
    log_evidence_error: float
    warnings: list[str] = field(default_factory=list)
    partial: bool = False

    def effective_size(self, values: Array) -> float:
        """Of one quantity, given its value in each world."""
        deviations = self.weights * (values - (self.weights * values).sum())
        variance = float((deviations * (values - (self.weights * values).sum())).sum())
        squared = float((deviations**2).sum())
        if self.groups is not None:
            shares, sums = (np.bincount(self.groups, x) for x in (self.weights, deviations))
            squared = max(squared, float(Scatter.of(shares, sums).squared_error))
        return min(variance / squared, len(values)) if squared > 1e-300 else self.effective

    def equally_weighted(self, count: int, generator: np.random.Generator) -> Array:
        return generator.permutation(resample(self.weights, count, generator))


class Chance(NamedTuple):
    value: float
    interval: tuple[float, float]
    effective: float
    method: str
    why: str
    warnings: list[str]
    partial: bool = False


class _Generous(Weighing):
    """It tempers sooner than weighting by name does, and then takes more samples."""

    def is_too_few(self, effective: float, count: int) -> bool:
        return too_few(effective, min(count, 500))

    def sample(
        self, source: Source, chunk: Chunk, summary: Summary, generator: np.random.Generator
    ) -> Iterator[None]:
        if chunk.plan.is_tempered:
            chunk = replace(chunk, count=_MORE_IF_TEMPERED * chunk.count)
        return super().sample(source, chunk, summary, generator)


class _Attempts:
    """Runs of one question at rising counts. Stop keeps the latest that has samples."""

    def __init__(self, machine: InferenceMachine, question: Question) -> None:
        self.run = Run(machine, question, reports=False)
        self.plan = Plan(0, batched=False)
        self.summary = Summary()
        self.partial = False

    def sample(self, question: Question, count: int) -> None:
        self.run.seed += 1
        try:
            self.plan = chunked.sample(self.run, _Generous(), replace(question, count=count))
            self.summary = self.run.finished
        except KeyboardInterrupt:
            self.run.finished.merge(self.run.running)
            self.summary = max(self.summary, self.run.finished, key=lambda s: s.samples)
            self.partial = True
            if not self.summary.samples:
                raise

    @property
    def can_go_on(self) -> bool:
        return not (self.partial or self.plan.is_tempered)

    @property
    def effective(self) -> float:
        summary = self.summary
        if summary.groups:
            return min(sum(groups.worth for groups in summary.groups), summary.samples)
        return summary.weights.effective_samples if summary.weights else summary.samples

    def method_and_reason(self) -> tuple[str, str]:
        if self.summary.groups:
            return TEMPERED, self.plan.note
        if self.summary.weights:
            return "likelihood weighting", "The evidence is unlikely, or observes real numbers."
        if self.run.asked.has_evidence and self.summary.tries > self.summary.samples:
            return "rejection sampling", "The evidence holds often enough to wait for."
        return "forward sampling", "No evidence rules out any world."

    def log_evidence(self) -> tuple[float, float]:
        """With its standard error."""
        summary = self.summary
        total = summary.weights.log_total if summary.weights else log(summary.samples)
        if summary.groups:
            return total - log(summary.tries), relative_error(summary.log_evidences)
        return total - log(summary.tries), sqrt(max(1 / self.effective - 1 / summary.tries, 0))


def draws_given(
    machine: InferenceMachine,
    query: Term,
    template: Term,
    evidence: Term,
    effective: int = 1000,
    every_answer: bool = True,
) -> Draws:
    """The answers in enough weighted worlds to be worth `effective`, if the budget allows."""
    take, count = Take.ALL if every_answer else Take.FIRST, max(2 * effective, 200)
    asked = Question(weighting.METHOD, take, Keep.EACH, count, query, template, evidence)
    attempts = _Attempts(machine, asked)
    with chunked.prepared(attempts.run, asked) as question:
        attempts.sample(question, count)
        if attempts.can_go_on and attempts.effective < effective:
            attempts.sample(question, int(count * min(1.3 * effective / attempts.effective, 30)))
    summary = attempts.summary
    answers = [
        [] if value is None else list_items(value) if every_answer else [value]
        for value in summary.record.values()
    ]
    weights = relative_weights(*summary.record.weights())[0]
    worth = min(attempts.effective, effective_size(weights))
    warnings = []
    if worth < min(effective, 1000) / 10 and not attempts.partial:
        warnings.append(f"The samples are worth only about {worth:.0f}, so the figures are rough.")
    return Draws(
        answers,
        weights / weights.sum(),
        np.concatenate(summary.families) if summary.families else None,
        *attempts.method_and_reason(),
        worth,
        *attempts.log_evidence(),
        warnings,
        attempts.partial,
    )


def probability_given(machine: InferenceMachine, query: Term, evidence: Term) -> Chance:
    """A probability, with a small relative error even if it is tiny."""
    asked = Question(weighting.METHOD, Take.TRUTH, Keep.MEAN, _FIRST_COUNT, query, "true", evidence)
    attempts = _Attempts(machine, asked)
    with chunked.prepared(attempts.run, asked) as question:
        attempts.sample(question, _FIRST_COUNT)
        if attempts.can_go_on:
            times = max(_WORK_FOR_A_PROBABILITY / attempts.summary.work, 1300 / attempts.effective)
            if times > 1.3:
                attempts.sample(question, min(int(_FIRST_COUNT * times), _MOST_COUNT))
        chance = _counted(machine, question, attempts)
        low, high = chance.interval
        # Splitting a cascade twice over would have no smaller an error than this.
        rough = _ROUGH if attempts.plan.cascade_level is None else _ROUGH_ON_A_CASCADE
        is_rough = high - low > 4 * rough * chance.value and chance.value < 0.05
        if is_rough and not attempts.partial:
            try:
                return _as_a_rare_event(question, attempts, high)
            except Unreached:
                pass
            except KeyboardInterrupt:
                return chance._replace(partial=True)
        return chance


def _counted(machine: InferenceMachine, question: Question, attempts: _Attempts) -> Chance:
    summary = attempts.summary
    assert summary.mean is not None
    with np.errstate(all="ignore"):
        error = error_of(summary, summary.mean)
        value, interval = share_of(summary, summary.mean, error)
    # The advice that follows the first sentence is for those who name a method and a count.
    found = doubts(machine, question, summary, summary.mean, error)
    warnings = [doubt.partition(" Take ")[0] for doubt in found]
    method, why = attempts.method_and_reason()
    return Chance(value, interval, error.effective_samples, method, why, warnings, attempts.partial)


def _as_a_rare_event(question: Question, attempts: _Attempts, at_most: float) -> Chance:
    """The chance of the query and the evidence together, over that of the evidence."""
    weights = attempts.summary.weights
    both = rare_chance(attempts.run, question, attempts.plan, weights.order if weights else 0)
    log_evidence, its_error = attempts.log_evidence()
    value = exp(min(both.log_chance - log_evidence, 0))
    error = sqrt(both.relative_error**2 + its_error**2)
    factor = exp(student_quantile(both.islands - 1) * error)
    interval, warnings = (value / factor, min(value * factor, 1.0)), []
    if both.islands < 4:
        interval = 0.0, max(at_most, interval[1])
        warnings.append(
            "Independent runs toward the event disagree, so the estimate may be wrong by orders of"
            " magnitude. Trust only the interval."
        )
    elif error > 0.25:
        warnings.append(f"The estimate is rough: its relative error is about {error:.0%}.")
    why = "The event is too rare to wait for, so worlds were brought to it in stages."
    return Chance(value, interval, 1 / max(error * error, 1e-6), TEMPERED, why, warnings)

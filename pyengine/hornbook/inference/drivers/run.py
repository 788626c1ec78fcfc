"""A query that is being sampled: its seed, its progress and its report."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from ..estimates.report import estimate_report
from ..estimates.summaries import Summary
from ..populations.one_by_one import own_worlds
from ..question import Question

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_SECONDS_BETWEEN_REPORTS = 0.2
_SOONER = 0.4  # until there is an estimate, so that one keeps up with a slider


class Run:
    """The samples so far, and what is said about them. Only an outermost query says anything."""

    def __init__(self, machine: InferenceMachine, question: Question, reports: bool = True) -> None:
        self.reports = reports  # False if the caller presents the result itself
        self.machine = machine
        self.asked = question
        self.seed = machine.randomness.generator.getrandbits(64)
        self.is_nested = machine.world.depth > 0
        self.finished = Summary()
        self.running = Summary()
        self.notes: list[str] = []
        self.workers = 1
        self._due = monotonic() + _SOONER * _SECONDS_BETWEEN_REPORTS

    @contextmanager
    def sampling(self) -> Iterator[None]:
        """Leave the caller's world and random numbers as they were, and on Stop report so far."""
        random = self.machine.randomness.generator
        state = random.getstate()
        try:
            with own_worlds(self.machine, self.asked.evidence, self.asked.goal):
                yield
        except KeyboardInterrupt:
            if (so_far := self.finished.figures_with(self.running)).samples:
                self.report(so_far, partial=True)
            raise
        finally:
            random.setstate(state)

    def report(self, summary: Summary, partial: bool = False) -> None:
        if self.reports and not self.is_nested:
            report = estimate_report(self.machine, self.asked, summary)
            report["notes"] += [note for note in self.notes if note]
            self.machine.report({**report, "workers": self.workers, "partial": partial})

    def show_progress(self, done: int, total: int, unit: str = "samples") -> None:
        if self.is_nested or monotonic() < self._due:
            return
        progress = {
            "type": "progress",
            "label": "Sampling",
            "done": done,
            "total": total,
            "unit": unit,
        }
        if (so_far := self.finished.figures_with(self.running)).samples:
            progress["estimate"] = estimate_report(self.machine, self.asked, so_far)
        elif so_far.tries:
            progress |= {
                "label": "Seeking the evidence",
                "done": so_far.tries,
                "total": None,
                "unit": "tries",
            }
        self.machine.report(progress)
        self._due = monotonic() + _SECONDS_BETWEEN_REPORTS * (1 if so_far.samples else _SOONER)

"""A query that is being sampled: its seed, its progress and its report."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING

from ...model.actions import intervened
from ...model.rules import Model
from ...prolog.randomness import Randomness
from ...terms.errors import explained
from ...terms.term import CONS, NIL, Term, conjunction, deref, is_compound, list_items, new_var
from ...terms.walk import copy
from ...worlds.sets import Unbatchable
from ..parallel.chunks import seed_stream, source_of
from ..estimates.diagnostics import wilson_interval
from ..parallel.dispatch import Dispatcher
from ..parallel.chunks import Chunk, Plan
from .planning import has_side_effects, Planner, without_needless_retries
from ..question import Question, Take
from ..estimates.report import estimate_report
from ..populations.one_by_one import own_worlds
from ..estimates.summaries import Summary
from ..parallel.workers import Workers
from ...worlds.single.world import World
from .independent import LIKELY
from ..parallel.chunks import Sampler

if TYPE_CHECKING:
    from ...prolog.machine import Machine

_SECONDS_BETWEEN_REPORTS = 0.2


class Run:
    """The samples so far, and what is said about them. Only an outermost query says anything."""

    def __init__(self, machine: Machine, question: Question) -> None:
        self.machine = machine
        self.asked = question
        self.seed = machine.state(Randomness).generator.getrandbits(64)
        self.is_nested = machine.state(World).depth > 0
        self.finished = Summary()
        self.running = Summary()
        self.notes: list[str] = []
        self.workers = 1
        self.reported_at = monotonic()

    @contextmanager
    def sampling(self) -> Iterator[None]:
        """Leave the caller's world and random numbers as they were, and on Stop report so far."""
        random = self.machine.state(Randomness).generator
        state = random.getstate()
        try:
            with own_worlds(self.machine, self.asked.evidence):
                yield
        except KeyboardInterrupt:
            if (so_far := self.finished.figures_with(self.running)).samples:
                self.report(so_far, partial=True)
            raise
        finally:
            random.setstate(state)

    def report(self, summary: Summary, partial: bool = False) -> None:
        if not self.is_nested:
            report = estimate_report(self.machine, self.asked, summary)
            report["notes"] += self.notes
            self.machine.report({**report, "workers": self.workers, "partial": partial})

    def show_progress(self, done: int, total: int, unit: str = "samples") -> None:
        if self.is_nested or monotonic() - self.reported_at < _SECONDS_BETWEEN_REPORTS:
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
        self.reported_at = monotonic()



"""Particle filtering: weight a population by one observation, resample it, and go on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..question import Question
from .method import Method

if TYPE_CHECKING:
    from ..estimates.summaries import Summary
    from ..machine import InferenceMachine


class Particles(Method):
    name = "particle filtering"
    prefix = "mc_particle"
    is_weighted = True
    help = "Evidence is a list of goals, observed in turn."
    if_never_met = "If it is only unlikely, use more particles or likelihood weighting."
    if_worth_little = ("The particles come from few ancestors", "split the evidence further")

    def answer(
        self, machine: InferenceMachine, question: Question
    ) -> list[tuple[Question, Summary]]:
        from ..drivers import filtering

        return filtering.answer(machine, question)


METHOD = Particles()

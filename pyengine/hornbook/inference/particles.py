"""Particle filtering: weight a population by one observation, resample it, and go on."""

from collections.abc import Iterator

import numpy as np

from ..terms.term import Term
from .plan import Plan
from .population import Source, never_met_error
from .question import Keep, Question
from .samples import Array, Samples, relative_weights, resample
from .summaries import Summary


def run(
    source: Source,
    steps: list[Term],
    questions: list[Question],
    plan: Plan,
    generator: np.random.Generator,
) -> Iterator[Summary | None]:
    """Yield once for each step of the evidence. The last steps each answer one of the questions."""
    size = questions[0].count
    pull = plan.proposal.pull if plan.proposal else None
    worlds = source.population(size)
    ancestors = np.arange(size)
    for step, evidence in enumerate(steps):
        worlds.observe(evidence, pull)
        tries = size
        while not step and not worlds.live.any() and tries < plan.max_tries:
            worlds = source.population(size)  # nothing is lost yet by starting again
            worlds.observe(evidence, pull)
            tries += size
        rows = np.flatnonzero(worlds.live)
        if not len(rows):
            raise never_met_error(questions[0], evidence, tries)
        log_weights, orders = worlds.log_weights[rows], worlds.orders[rows]
        chosen = resample(relative_weights(log_weights, orders)[0], size, generator)
        summary = None
        if (position := step - len(steps) + len(questions)) >= 0:
            samples = worlds.ask(questions[position]).weighted(log_weights, orders)
            lines = ancestors[rows]
            if questions[position].keep is Keep.EACH and len(rows) < size:  # replace the dead
                samples = samples.rows(chosen).weighted(np.zeros(size), np.zeros(size, int))
                lines = lines[chosen]
            summary = _summarise(questions[position], samples, lines)
            summary.tries = size
        if step < len(steps) - 1:
            worlds, ancestors = worlds.select(rows[chosen]), ancestors[rows[chosen]]
        yield summary


def _summarise(question: Question, samples: Samples, ancestors: Array) -> Summary:
    """Particles with one first ancestor are related, so the error is judged family by family.

    This is the estimator of Chan and Lai (2013).
    """
    summary = Summary()
    counted, numbers = summary.add(question, samples)
    if summary.mean is not None:
        weights = relative_weights(samples.log_weights[counted], samples.orders[counted])[0]
        weights /= weights.sum()
        families = ancestors[counted]
        shares = np.bincount(families, weights)
        concentration = float((shares * shares).sum())
        distances = (numbers - summary.mean.value).T
        error = np.array([(np.bincount(families, weights * d) ** 2).sum() for d in distances])
        summary.lineage = error, 1 / concentration
    return summary

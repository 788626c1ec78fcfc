"""Driving a population of particles through a series of observations."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...model.actions import intervened
from ...terms.errors import explained
from ...terms.term import CONS, NIL, Term, conjunction, deref, is_compound, list_items
from ...worlds.sets import Unbatchable
from ..estimates.diagnostics import Scatter
from ..estimates.samples import Array, Samples, relative_weights, resample
from ..estimates.summaries import Summary
from ..parallel.chunks import Plan, seed_stream, source_of
from ..populations.population import SMALLEST_BATCH, Source, never_met_error
from ..question import Keep, Question
from .planning import Planner, without_needless_retries
from .run import Run
from .weighing import LIKELY

if TYPE_CHECKING:
    from ..machine import InferenceMachine

MOST_PARTICLES = 5_000_000


def answer(machine: InferenceMachine, question: Question) -> list[tuple[Question, Summary]]:
    """Answer by particles: once at the end, or after each step if the query is a list."""
    if question.count > MOST_PARTICLES:
        message = f"Particles are all held in memory, so there can be at most {MOST_PARTICLES:,}."
        raise explained(("resource_error", "particles"), message)
    steps = _items(question.evidence) or ["true"]
    questions = [replace(question, evidence=conjunction(steps))]
    if is_compound(question.query, CONS, 2):
        queries = list_items(question.query)
        arguments = _items(question.argument) if question.argument != "true" else queries
        if not len(queries) == len(arguments) == len(steps):
            message = "A list of queries needs one argument and one piece of evidence for each."
            raise explained(("domain_error", "lists_of_one_length", question.query), message)
        questions = [
            replace(question, query=query, argument=argument, evidence=conjunction(steps[: i + 1]))
            for i, (query, argument) in enumerate(zip(queries, arguments, strict=True))
        ]
    run = Run(machine, questions[-1])
    with ExitStack() as actions:
        steps = [actions.enter_context(intervened(machine, step)) for step in steps]
        steps = [without_needless_retries(machine, step) for step in steps]
        actions.enter_context(run.sampling())
        try:
            summaries = _run_particles(run, steps, questions, may_batch=True)
        except Unbatchable:
            summaries = _run_particles(run, steps, questions, may_batch=False)
    for run.asked, summary in zip(questions, summaries, strict=True):
        run.report(summary)
    return list(zip(questions, summaries, strict=True))


def _run_particles(
    run: Run, steps: list[Term], questions: list[Question], may_batch: bool
) -> list[Summary]:
    machine = run.machine
    # Each step is asked by itself, and shares no bindings with the others.
    whole = conjunction([("\\+", ("\\+", step)) for step in steps])
    everything = replace(
        questions[-1], query=conjunction([q.query for q in questions]), evidence=whole
    )
    planner = Planner(machine, everything, run.seed, may_batch)
    planner.weigh(LIKELY)
    count, pull = everything.count, planner.plan.steering
    planner.batch_only_if(lambda: count / planner.plan.share_met >= SMALLEST_BATCH)
    planner.batch_only_if(lambda: planner.batches.stay_together(everything, pull, count))
    plan = planner.finished()
    generator = seed_stream(machine, run.seed, 0)
    source = source_of(machine, plan.batched, generator)
    summaries: list[Summary] = []
    for done, summary in enumerate(_filter(source, steps, questions, plan, generator), 1):
        if summary:
            run.asked, run.finished = questions[len(summaries)], summary
            summaries.append(summary)
        run.show_progress(done, len(steps), "observations")
    summaries[-1].strays = machine.world.strays
    return summaries


def _items(term: Term) -> list[Term]:
    term = deref(term)
    is_list = is_compound(term, CONS, 2) or (type(term) is str and term == NIL)
    return list_items(term) if is_list else [term]


def _filter(
    source: Source,
    steps: list[Term],
    questions: list[Question],
    plan: Plan,
    generator: np.random.Generator,
) -> Iterator[Summary | None]:
    """Yield once for each step of the evidence. The last steps each answer one of the questions."""
    size = questions[0].count
    pull = plan.steering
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
        log_weights, orders = worlds.weights.logs[rows], worlds.weights.orders[rows]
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
        distances = (numbers - summary.mean.value).T
        deviations = np.array([np.bincount(families, weights * d) for d in distances])
        summary.lineage = Scatter.of(shares, deviations.T)
    return summary

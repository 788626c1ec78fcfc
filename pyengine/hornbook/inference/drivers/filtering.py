"""Driving a population of particles through a series of observations."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...model.actions import intervened
from ...terms.errors import PrologError, explained
from ...terms.term import CONS, NIL, Term, conjunction, deref, is_compound, list_items
from ...terms.walk import copy
from ...worlds.sets import Unbatchable
from ..estimates.errors import error_of
from ..estimates.lineage import Lineage
from ..estimates.samples import relative_weights, resample
from ..estimates.summaries import Summary
from ..parallel.chunks import Plan, seed_stream, source_of
from ..populations.population import SMALLEST_BATCH, never_met_error
from ..question import Keep, Question
from . import chunked
from .planning import Planner, without_needless_retries
from .run import Run
from .weighing import LIKELY, Weighing

if TYPE_CHECKING:
    from ..machine import InferenceMachine

MOST_PARTICLES = 5_000_000
_STEPS_TRIED = 12
_SHORT_SERIES = 40
_MOST_REPORTS = 50
_ENOUGH = 50  # effective samples
_WEIGHTED_INSTEAD = "Resampling would lose too many particles, so the series was weighted whole."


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
        # Only the reports need the evidence so far, and a long series gets them for its end.
        first = len(steps) - _MOST_REPORTS
        questions = [
            replace(question, query=query, argument=argument, evidence=conjunction(steps[: i + 1]))
            if i >= first
            else replace(question, query=query, argument=argument, evidence=steps[i])
            for i, (query, argument) in enumerate(zip(queries, arguments, strict=True))
        ]
    run = Run(machine, replace(questions[-1], query=conjunction([q.goal for q in questions])))
    with ExitStack() as actions:
        steps = [actions.enter_context(intervened(machine, step)) for step in steps]
        steps = [without_needless_retries(machine, step) for step in steps]
        actions.enter_context(run.sampling())
        try:
            answered = _answers(run, steps, questions, may_batch=True)
        except Unbatchable:
            answered = _answers(run, steps, questions, may_batch=False)
    for run.asked, (summary, run.notes) in list(zip(questions, answered, strict=True))[
        -_MOST_REPORTS:
    ]:
        run.report(summary)
    return [(asked, summary) for asked, (summary, _) in zip(questions, answered, strict=True)]


def _together(steps: list[Term]) -> Term:
    """Each step is asked by itself, and shares no bindings with the others."""
    return conjunction([("->", copy(step), "true") for step in steps])


def _answers(
    run: Run, steps: list[Term], questions: list[Question], may_batch: bool
) -> list[tuple[Summary, list[str]]]:
    """A summary and notes for each question. Weighting stands in where the particles fall short."""
    plan = _plan(run, steps, questions, may_batch)
    can_start_again = len(steps) <= _SHORT_SERIES and not run.is_nested and plan.observing
    summaries: list[Summary] = []
    try:
        if not (can_start_again and plan.has_rare_causes and len(steps) > 1):
            for done, summary in enumerate(_filter(run, steps, questions, plan), 1):
                if summary:
                    run.asked, run.finished = questions[len(summaries)], summary
                    summaries.append(summary)
                run.show_progress(done, len(steps), "observations")
            summaries[-1].strays = run.machine.world.strays
    except _DiedOut as end:
        if not can_start_again:
            raise end.error from None
    answered: list[tuple[Summary, list[str]]] = []
    for position, question in enumerate(questions):
        if position < len(summaries) and not (can_start_again and _is_poor(summaries[position])):
            answered.append((summaries[position], []))
            continue
        evidence = _together(steps[: len(steps) - len(questions) + position + 1])
        run.asked = question
        chunked.sample(run, Weighing(), replace(question, evidence=evidence))
        answered.append((run.finished, [_WEIGHTED_INSTEAD, *run.notes]))
    return answered


def _plan(run: Run, steps: list[Term], questions: list[Question], may_batch: bool) -> Plan:
    """From the first steps."""
    first = questions[: max(_STEPS_TRIED - len(steps) + len(questions), 0)]
    query = conjunction([question.query for question in first] or ["true"])
    trial = replace(questions[0], query=query, evidence=_together(steps[:_STEPS_TRIED]))
    planner = Planner(run.machine, trial, run.seed, may_batch)
    planner.weigh(LIKELY)
    count, steering = trial.count, planner.plan.steering
    planner.batch_only_if(lambda: count * len(steps) / planner.plan.share_met >= SMALLEST_BATCH)
    if len(steps) <= _SHORT_SERIES:  # only a batch takes a long one in linear time
        planner.batch_only_if(
            lambda: planner.batches.rehearse(trial, steering, count).stay_together
        )
    return planner.finished()


def _is_poor(summary: Summary) -> bool:
    if summary.mean is None:
        return False
    with np.errstate(all="ignore"):
        effective = error_of(summary, summary.mean).effective_samples
    return min(effective, 3 * summary.ancestors) < min(_ENOUGH, summary.tries / 10)


class _DiedOut(Exception):
    def __init__(self, error: PrologError) -> None:
        self.error = error


def _items(term: Term) -> list[Term]:
    term = deref(term)
    is_list = is_compound(term, CONS, 2) or (type(term) is str and term == NIL)
    return list_items(term) if is_list else [term]


def _filter(
    run: Run, steps: list[Term], questions: list[Question], plan: Plan
) -> Iterator[Summary | None]:
    """Yield once for each step of the evidence. The last steps each answer one of the questions."""
    generator = seed_stream(run.machine, run.seed, 0)
    source = source_of(run.machine, plan.batched, generator)
    size, steering = questions[0].count, plan.steering
    worlds, lineage = source.particles(size), Lineage(size)
    for step, evidence in enumerate(steps):
        worlds.observe(evidence, steering)
        tries = size
        while not step and not worlds.live.any() and tries < plan.max_tries:
            worlds = source.particles(size)  # nothing is lost yet by starting again
            worlds.observe(evidence, steering)
            tries += size
        rows = np.flatnonzero(worlds.live)
        if not len(rows):
            raise _DiedOut(never_met_error(questions[0], evidence, tries))
        log_weights, orders = worlds.weights.logs[rows], worlds.weights.orders[rows]
        chosen = resample(relative_weights(log_weights, orders)[0], size, generator)
        summary = None
        if (position := step - len(steps) + len(questions)) >= 0:
            samples, owners = worlds.ask(questions[position]).weighted(log_weights, orders), rows
            if questions[position].keep is Keep.EACH and len(rows) < size:  # replace the dead
                samples = samples.rows(chosen).weighted(np.zeros(size), np.zeros(size, int))
                owners = rows[chosen]
            summary = Summary(tries=size)
            added = summary.add(questions[position], samples)
            if summary.mean is not None:
                distances = added.numbers - summary.mean.value
                judged = lineage.scatter(owners[added.counted], added.rows, distances)
                summary.lineage, summary.ancestors = judged
        if step < len(steps) - 1:
            worlds.resample(rows[chosen])
            lineage.descend(rows[chosen])
        yield summary

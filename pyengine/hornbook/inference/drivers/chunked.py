"""From a question to its summary: plan it, and run its chunks in order."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from ...model.actions import intervened
from ...terms.term import Term, conjunction, deref, list_items, new_var
from ...terms.walk import copy
from ...worlds.sets import Unbatchable
from ..estimates.diagnostics import wilson_interval
from ..estimates.summaries import Summary
from ..parallel.chunks import Chunk, Sampler
from ..parallel.dispatch import Dispatcher
from ..parallel.workers import Workers
from ..question import Question, Take
from .planning import has_side_effects, without_needless_retries
from .run import Run

if TYPE_CHECKING:
    from ..machine import InferenceMachine


def answer(
    machine: InferenceMachine, question: Question, sampler: Sampler
) -> tuple[Question, Summary]:
    """A count of 0 means until the interval is narrow."""
    until_narrow = not question.count
    if until_narrow:
        question = replace(question, count=machine.model.settings["max_samples"])
    run = Run(machine, question)
    with intervened(machine, question.evidence) as observed, run.sampling():
        query, argument = _detached(machine, question.query, question.argument)
        if question.take is Take.TRUTH or question.take is Take.FIRST:
            query = without_needless_retries(machine, query)
        evidence = without_needless_retries(machine, _detached(machine, observed, "true")[0])
        question = replace(question, query=query, argument=argument, evidence=evidence)
        try:
            _run_chunks(run, sampler, question, until_narrow, may_batch=True)
        except Unbatchable:
            # Starting the whole run again, and not just one chunk, keeps rare worlds their due.
            _run_chunks(run, sampler, question, until_narrow, may_batch=False)
    run.report(run.finished)
    return run.asked, run.finished


def _detached(machine: InferenceMachine, goal: Term, argument: Term) -> tuple[Term, Term]:
    """Copies that can go to any worker: constraints on their variables become part of the goal."""
    both, copied, constraints = ("-", goal, argument), new_var(), new_var()
    if machine.linker.coroutining and machine.once(("copy_term", both, copied, constraints)):
        _, goal, argument = deref(copied)
        goal = conjunction([*list_items(constraints), goal])
    _, goal, argument = copy(("-", goal, argument))
    return goal, argument


def _run_chunks(
    run: Run, sampler: Sampler, question: Question, until_narrow: bool, may_batch: bool
) -> None:
    machine = run.machine
    run.finished, run.running = Summary(), Summary()
    plan = sampler.plan(machine, question, run.seed, may_batch)
    if until_narrow:
        plan = replace(plan, check_every=machine.model.settings["k"])
    workers = machine.workers
    if run.is_nested:
        workers = Workers()
    elif workers.executor and machine.defined:
        workers = Workers()
        run.notes.append("The program has Python predicates, so it ran on one worker.")
    elif workers.executor and has_side_effects(machine, question):
        workers = Workers()
        run.notes.append("The program has side effects, so it ran on one worker.")
    dispatcher = Dispatcher(machine, workers)

    def take(first: Chunk, total: int) -> bool:
        """Run chunks, and say whether the interval has become narrow enough."""
        with closing(dispatcher.summaries(first, total)) as summaries:
            for summary, is_complete in summaries:
                run.running = Summary() if is_complete else summary
                run.workers = dispatcher.workers_used
                if is_complete:
                    run.finished.merge(summary)
                    if until_narrow and _is_narrow(machine, run.finished):
                        return True
                run.show_progress(run.finished.samples + run.running.samples, question.count)
        return False

    size = min(sampler.chunk_size(question, plan, first=True), question.count)
    if not take(Chunk(sampler, question, plan, 0, size), size) and size < question.count:
        plan = sampler.revised(plan, run.finished)
        rest = sampler.chunk_size(question, plan, first=False)
        take(Chunk(sampler, question, plan, 1, rest), question.count - size)


def _is_narrow(machine: InferenceMachine, summary: Summary) -> bool:
    successes = summary.samples - summary.failed
    low, high = wilson_interval(successes / summary.samples, summary.samples)
    width: float = machine.model.settings["min_error"]
    return min(successes, summary.failed) > 5 and high - low < width

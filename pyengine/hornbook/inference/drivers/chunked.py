"""From a question to its summary: plan it, and run its chunks in order."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from ...model.actions import intervened
from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.term import Term, conjunction, deref, list_items, new_var
from ...terms.walk import copy
from ...worlds.sets import Unbatchable
from ..estimates.diagnostics import wilson_interval
from ..estimates.summaries import Summary
from ..parallel.chunks import Chunk, Plan, Sampler
from ..parallel.dispatch import Dispatcher
from ..parallel.workers import Workers
from ..question import Question, Take
from .planning import has_side_effects, without_needless_retries
from .run import Run
from .stages import Unreached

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
    with prepared(run, question) as question:
        sample(run, sampler, question, until_narrow)
    run.report(run.finished)
    return run.asked, run.finished


@contextmanager
def prepared(run: Run, question: Question) -> Iterator[Question]:
    """The question as its worlds are to run it, with its actions applied for the time being."""
    machine = run.machine
    with intervened(machine, question.evidence) as observed, run.sampling():
        query, argument = _detached(machine, question.query, question.argument)
        if question.take is Take.TRUTH or question.take is Take.FIRST:
            query = without_needless_retries(machine, query)
        evidence = without_needless_retries(machine, _detached(machine, observed, "true")[0])
        yield replace(question, query=query, argument=argument, evidence=evidence)


def sample(run: Run, sampler: Sampler, question: Question, until_narrow: bool = False) -> Plan:
    """Leave the summary in `run.finished`, and return the plan that gave it."""
    try:
        return _sample(run, sampler, question, until_narrow, may_batch=True)
    except Unbatchable:
        # Starting the whole run again, and not just one chunk, keeps rare worlds their due.
        return _sample(run, sampler, question, until_narrow, may_batch=False)


def _sample(
    run: Run, sampler: Sampler, question: Question, until_narrow: bool, may_batch: bool
) -> Plan:
    plan = sampler.plan(run.machine, question, run.seed, may_batch)
    if until_narrow:
        plan = replace(plan, check_every=run.machine.model.settings["k"])
    try:
        run_chunks(run, sampler, question, plan)
    except Unreached:
        plan = replace(plan, is_tempered=False, observing=None, note="")
        run_chunks(run, sampler, question, plan)
    except PrologError as error:
        if isinstance(error, Interruption) or not (plan.proposal and plan.proposal.spreads):
            raise
        # It may come from a tail that only a spread reaches.
        plan = replace(plan, proposal=replace(plan.proposal, spreads={}))
        run_chunks(run, sampler, question, plan)
    while not run.is_nested and (better := sampler.better_plan(question, plan, run.finished)):
        so_far = run.finished
        try:
            run_chunks(run, sampler, question, better)
        except Unreached:
            run.finished, run.running, run.notes = so_far, Summary(), [plan.note]
            break
        plan = better
    return plan


def _detached(machine: InferenceMachine, goal: Term, argument: Term) -> tuple[Term, Term]:
    """Copies that can go to any worker: constraints on their variables become part of the goal."""
    both, copied, constraints = ("-", goal, argument), new_var(), new_var()
    if machine.linker.coroutining and machine.once(("copy_term", both, copied, constraints)):
        _, goal, argument = deref(copied)
        goal = conjunction([*list_items(constraints), goal])
    _, goal, argument = copy(("-", goal, argument))
    return goal, argument


def run_chunks(run: Run, sampler: Sampler, question: Question, plan: Plan) -> None:
    machine = run.machine
    run.finished, run.running, run.notes = Summary(), Summary(), [plan.note]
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
                    if plan.check_every and _is_narrow(machine, run.finished):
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

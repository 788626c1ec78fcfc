"""From a question to its summary: plan it, run its chunks in order, and report as it goes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING

from ..model.actions import intervened
from ..model.rules import Model
from ..prolog.randomness import Randomness
from ..terms.errors import explained
from ..terms.term import CONS, NIL, Term, conjunction, deref, is_compound, list_items, new_var
from ..terms.walk import copy
from ..worlds.sets import Unbatchable
from . import particles
from .chunks import seed_stream, source_of
from .diagnostics import wilson_interval
from .dispatch import Dispatcher
from .plan import Chunk, Plan
from .planning import has_side_effects, make_plan, without_needless_retries
from .question import Question, Take
from .report import estimate_report
from .single import own_worlds
from .summaries import Summary
from .workers import Workers
from .world import World

if TYPE_CHECKING:
    from ..prolog.machine import Machine

MOST_PARTICLES = 5_000_000
_SECONDS_BETWEEN_REPORTS = 0.2


class _Run:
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


def sampled(machine: Machine, question: Question) -> tuple[Question, Summary]:
    """Answer by any method but particles. A count of 0 means until the interval is narrow."""
    until_narrow = not question.count
    if until_narrow:
        question = replace(question, count=machine.state(Model).settings["max_samples"])
    run = _Run(machine, question)
    with intervened(machine, question.evidence) as observed, run.sampling():
        query, argument = _detached(machine, question.query, question.argument)
        if question.take is Take.TRUTH or question.take is Take.FIRST:
            query = without_needless_retries(machine, query)
        evidence = without_needless_retries(machine, _detached(machine, observed, "true")[0])
        question = replace(question, query=query, argument=argument, evidence=evidence)
        try:
            _run_chunks(run, question, until_narrow, may_batch=True)
        except Unbatchable:
            # Starting the whole run again, and not just one chunk, keeps rare worlds their due.
            _run_chunks(run, question, until_narrow, may_batch=False)
    run.report(run.finished)
    return run.asked, run.finished


def _detached(machine: Machine, goal: Term, argument: Term) -> tuple[Term, Term]:
    """Copies that can go to any worker: constraints on their variables become part of the goal."""
    both, copied, constraints = ("-", goal, argument), new_var(), new_var()
    if machine.linker.coroutining and machine.once(("copy_term", both, copied, constraints)):
        _, goal, argument = deref(copied)
        goal = conjunction([*list_items(constraints), goal])
    _, goal, argument = copy(("-", goal, argument))
    return goal, argument


def _run_chunks(run: _Run, question: Question, until_narrow: bool, may_batch: bool) -> None:
    machine = run.machine
    run.finished, run.running = Summary(), Summary()
    plan = make_plan(machine, question, run.seed, may_batch)
    if until_narrow:
        plan = replace(plan, check_every=machine.state(Model).settings["k"])
    workers = machine.state(Workers)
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

    size = min(plan.chunk_size(question, first=True), question.count)
    if not take(Chunk(question, plan, 0, size), size) and size < question.count:
        plan = _revised(plan, question, run.finished)
        take(Chunk(question, plan, 1, plan.chunk_size(question)), question.count - size)


def _revised(plan: Plan, question: Question, first: Summary) -> Plan:
    """What the first chunk has taught."""
    if question.method.is_chain:
        return plan
    batched = plan.batched and first.handed_over <= 0.8 * first.tries
    return replace(plan, batched=batched, share_met=first.samples / first.tries)


def _is_narrow(machine: Machine, summary: Summary) -> bool:
    successes = summary.samples - summary.failed
    low, high = wilson_interval(successes / summary.samples, summary.samples)
    width: float = machine.state(Model).settings["min_error"]
    return min(successes, summary.failed) > 5 and high - low < width


def filtered(machine: Machine, question: Question) -> list[tuple[Question, Summary]]:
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
    run = _Run(machine, questions[-1])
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
    run: _Run, steps: list[Term], questions: list[Question], may_batch: bool
) -> list[Summary]:
    machine = run.machine
    # Each step is asked by itself, and shares no bindings with the others.
    whole = conjunction([("\\+", ("\\+", step)) for step in steps])
    everything = replace(
        questions[-1], query=conjunction([q.query for q in questions]), evidence=whole
    )
    plan = make_plan(machine, everything, run.seed, may_batch)
    generator = seed_stream(machine, run.seed, 0)
    source = source_of(machine, plan.batched, generator)
    summaries: list[Summary] = []
    for done, summary in enumerate(particles.run(source, steps, questions, plan, generator), 1):
        if summary:
            run.asked, run.finished = questions[len(summaries)], summary
            summaries.append(summary)
        run.show_progress(done, len(steps), "observations")
    summaries[-1].strays = machine.state(World).strays
    return summaries


def _items(term: Term) -> list[Term]:
    term = deref(term)
    is_list = is_compound(term, CONS, 2) or (type(term) is str and term == NIL)
    return list_items(term) if is_list else [term]

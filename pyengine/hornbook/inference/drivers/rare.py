"""The chance of a rare event: temper worlds toward it, as if it were evidence."""

from math import log
from typing import NamedTuple

import numpy as np

from ...model.analysis import analysis_of
from ...terms.term import Term, conjunction
from ...worlds.sets import Unbatchable
from ...worlds.steering.laws import Steering, no_pull
from ..estimates.samples import Array, effective_size
from ..estimates.summaries import Summary
from ..parallel.chunks import Plan, seed_stream
from ..populations.batched import BatchedWorlds
from ..question import Question
from .cascades import cascades_of
from .pieces import pieces_of
from .planning import without_needless_retries
from .run import Run
from .stages import Unreached
from .tempering import BUDGET, relative_error, source_for, temper

_SIZE = 4096
_WANTED_ERROR, _ROUGH_ERROR = 0.05, 0.15
_MOST_ROUNDS = 6


class RareChance(NamedTuple):
    log_chance: float
    relative_error: float
    islands: float  # their effective number


def rare_chance(run: Run, question: Question, plan: Plan, order: int) -> RareChance:
    """Of the evidence and the query together. `order` is that of the evidence's weights."""
    machine, goals = run.machine, [question.evidence, question.query]
    both = without_needless_retries(machine, conjunction(goals[not question.has_evidence :]))
    if analysis_of(machine).of_goal(both).impure:
        raise Unreached  # a world could not be run again from its trace
    steering = plan.observing.steering if plan.observing else Steering(no_pull)
    run.finished = run.running = Summary()
    if plan.is_cascade and (chance := _on_a_cascade(run, both)):
        return chance
    try:
        return _rounds(run, both, steering, plan.may_batch, order)
    except Unbatchable:
        return _rounds(run, both, steering, False, order)


def _on_a_cascade(run: Run, goal: Term) -> RareChance | None:
    source = BatchedWorlds(run.machine, seed_stream(run.machine, run.seed, 1 << 32))
    if not (cascades := cascades_of(source, goal)) or (level := cascades.first_level()) is None:
        return None
    for _ in cascades.descend(level):
        run.show_progress(int(99 * (1 - cascades.level / (level or 1))), 100, "% of the way")
    return _of_islands(cascades.log_chances)


def _of_islands(logs: Array) -> RareChance:
    log_chance = float(np.logaddexp.reduce(logs)) - log(len(logs))
    return RareChance(log_chance, relative_error(logs), effective_size(np.exp(logs - logs.max())))


def _rounds(run: Run, goal: Term, steering: Steering, may_batch: bool, order: int) -> RareChance:
    """Add islands until the error is small, or another round would pass the budget."""
    generator = seed_stream(run.machine, run.seed, 1 << 32)
    source, pieces = (
        source_for(run.machine, goal, may_batch, generator),
        pieces_of(run.machine, goal),
    )
    estimates = np.zeros(0)
    for done in range(1, _MOST_ROUNDS + 1):
        tempering = temper(source, goal, pieces, steering, _SIZE, generator)
        try:
            while True:
                next(tempering)
                run.show_progress(min(int(100 * source.work / BUDGET), 99), 100, "% of the budget")
        except StopIteration as end:
            tempered = end.value
        if tempered.chains.orders.min() > order:
            raise Unreached  # the query asks for one real number, whose probability is 0
        estimates = np.concatenate([estimates, tempered.log_evidences])
        error = relative_error(estimates)
        budget = BUDGET * (4 if error > _ROUGH_ERROR else 0.6)
        if error < _WANTED_ERROR or source.work * (done + 1) / done > budget:
            break
    return _of_islands(estimates)

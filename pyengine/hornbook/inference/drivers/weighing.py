"""Likelihood weighting, and what takes its place where the weights come out too uneven."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, exp, log

import numpy as np

from ...model.analysis import analysis_of
from ...worlds.sets import Crowded
from ...worlds.steering.laws import Steering, no_pull
from ..estimates.samples import sifted
from ..estimates.summaries import Summary
from ..kernels.moves import Kernel
from ..parallel.chunks import Chunk, Plan
from ..populations.batched import BatchedWorlds
from ..populations.population import Source
from ..question import Question
from .cascades import cascades_of, sample_cascades
from .chains import run_chains
from .independent import Independent
from .planning import Planner, can_reject
from .starts import tempered_start
from .tempering import BUDGET

# Evidence that the prior meets this often needs no proposal: equal weights are worth more.
LIKELY = 0.3
_SELDOM = 0.005  # of worlds that meet the evidence
_ENOUGH = 200  # effective samples, for weights to be believed
_UNEVENNESS_LEFT = 1.5  # by sifting: the variance of the weights over their squared mean
_MOST_CANDIDATES = 60_000  # weights that need more are seldom mended by more
_CASCADES_TRIED, _FEWEST_MET = 4096, 8
_COMMON, _MOST_CASCADES = 0.02, 600_000  # for rejection: either share, or as many tries as this
_TOO_UNLIKELY = "The evidence is too unlikely to wait for"
_TEMPERED = "so worlds were brought to it in stages, by tempering."


def too_few(effective: float, count: int) -> bool:
    return effective < min(_ENOUGH, count / 5)


def tempered(plan: Plan, reason: str) -> Plan:
    return replace(plan, is_tempered=True, candidates=1, note=f"{reason}, {_TEMPERED}")


def _sifting(plan: Plan, summary: Summary, effective: float) -> Plan | None:
    """The plan with enough candidates for each sample, if that costs less than tempering."""
    more = ceil(summary.samples / effective / _UNEVENNESS_LEFT)
    each = more * plan.candidates
    if more * summary.work > BUDGET / 4 or each * summary.samples > _MOST_CANDIDATES:
        return None
    note = f"The weights were uneven, so each sample was picked by weight from {each:,} worlds."
    return replace(plan, candidates=each, note=note)


def _plans_for_a_cascade(planner: Planner) -> bool:
    """Steered worlds cannot be run from ground clauses, so those are rejected or split instead."""
    question, plan, source = planner.question, planner.plan, planner.batches
    if not plan.batched or planner.needs_batches:
        return False
    if not analysis_of(planner.machine).of_goal(question.evidence).uses_tables:
        return False
    trial = source.population(_CASCADES_TRIED, hand_over=True)
    try:
        trial.observe(question.evidence, None)
    except Crowded:
        return False
    if not trial.batch.has_spread or not (cascades := cascades_of(source, question.evidence)):
        return False
    share = float(trial.live.mean())
    is_affordable = share >= _COMMON or question.count <= share * _MOST_CASCADES
    if is_affordable and share * _CASCADES_TRIED >= _FEWEST_MET and not question.raw_weights:
        planner.plan = replace(plan, share_met=share, is_cascade=True)
    elif (level := cascades.first_level()) is not None:
        plan = replace(plan, share_met=_SELDOM, is_cascade=True, cascade_level=level)
        planner.plan = tempered(plan, _TOO_UNLIKELY)
    return planner.plan.is_cascade


class Weighing(Independent):
    def propose(self, planner: Planner) -> None:
        if _plans_for_a_cascade(planner):
            return
        survey, plan = planner.weigh(LIKELY), planner.plan
        if survey and plan.observing and plan.share_met < _SELDOM:
            is_slow = planner.question.count * survey.work > BUDGET / 2 * plan.share_met
            if is_slow or not survey.met:
                planner.plan = tempered(plan, _TOO_UNLIKELY)

    def better_plan(self, question: Question, plan: Plan, summary: Summary) -> Plan | None:
        weights, count = summary.weights, question.count
        if plan.is_tempered or weights is None or weights.effective_samples > count / 4:
            return None
        if not weights.order and not question.raw_weights:
            chance = exp(min(weights.log_total - log(summary.tries), 0))
            if can_reject(chance, summary.work / summary.tries, count):
                return replace(plan, proposal=None, share_met=chance, candidates=1, note="")
        if not self.is_too_few(weights.effective_samples, count):
            return None
        if sifting := _sifting(plan, summary, weights.effective_samples):
            return sifting
        reason = "A few worlds took all the weight of the evidence"
        return tempered(plan, reason) if plan.observing else None

    def is_too_few(self, effective: float, count: int) -> bool:
        return too_few(effective, count)

    def chunk_size(self, question: Question, plan: Plan, first: bool) -> int:
        return question.count if plan.is_tempered else super().chunk_size(question, plan, first)

    def sample(
        self, source: Source, chunk: Chunk, summary: Summary, generator: np.random.Generator
    ) -> Iterator[None]:
        if (each := chunk.plan.candidates) > 1:
            parts = []
            for part in self.met(source, replace(chunk, count=each * chunk.count), summary):
                parts.append(part)
                yield
            summary.add(chunk.question, sifted(parts, each, generator))
            return
        if not chunk.plan.is_tempered:
            yield from super().sample(source, chunk, summary, generator)
            return
        if chunk.plan.cascade_level is not None:
            yield from sample_cascades(BatchedWorlds(source.machine, generator), chunk, summary)
            return
        kernel = Kernel(source, chunk.question.evidence, Steering(no_pull))
        start = yield from tempered_start(kernel, chunk, generator)
        log_evidence = np.logaddexp.reduce(start.log_evidences) - log(len(start.log_evidences))
        yield from run_chains(start, chunk, summary, float(log_evidence))

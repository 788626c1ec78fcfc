"""Deciding how to sample a question: batches or single worlds, and with which proposal."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..model.analysis import analysis_of
from ..model.rules import Model
from ..terms.term import Term
from .chunks import PLANNING, seed_stream
from .pilot import choose_proposal
from .plan import SMALLEST_BATCH, STEPS_OF_A_BATCHED_CHAIN, Plan
from .question import Method, Question
from .samples import relative_weights
from .single import SingleWorlds

if TYPE_CHECKING:
    from ..prolog.machine import Machine

_COST_OF_A_SINGLE_TRY = 10
# Evidence that the prior meets this often needs no proposal: equal weights are worth more.
_LIKELY_FOR_WEIGHTING, _LIKELY_FOR_CHAINS = 0.3, 0.03
_RAREST_FOR_BATCHED_CHAINS = 0.015
_FEWEST_STEPS_FOR_BATCHED_CHAINS = 1000


def has_side_effects(machine: Machine, question: Question) -> bool:
    return bool(analysis_of(machine).of_goal((",", question.evidence, question.query)).effects)


def make_plan(machine: Machine, question: Question, seed: int, may_batch: bool) -> Plan:
    generator = seed_stream(machine, seed, PLANNING)
    settings = machine.state(Model).settings
    worlds = settings["worlds"]
    batched = may_batch and worlds != "single" and not has_side_effects(machine, question)
    plan = Plan(seed, batched, max_tries=0)
    if question.has_evidence and question.method is not Method.REJECTION:
        plan = _weigh(machine, question, plan)
    if batched and worlds != "batch":
        batched = _batches_pay(question, plan)
        if batched and (question.method.is_chain or question.method is Method.PARTICLES):
            from .batched import BatchedWorlds

            width = question.count // (STEPS_OF_A_BATCHED_CHAIN if question.method.is_chain else 1)
            batched = BatchedWorlds(machine, generator).stay_together(question, plan, width)
    if question.method.is_chain and plan.share_met < _RAREST_FOR_BATCHED_CHAINS:
        batched = False
    max_tries = max(settings["max_tries"] // (1 if batched else _COST_OF_A_SINGLE_TRY), 1)
    return replace(plan, batched=batched, max_tries=max_tries)


def _batches_pay(question: Question, plan: Plan) -> bool:
    if question.method.is_chain:
        return question.count >= _FEWEST_STEPS_FOR_BATCHED_CHAINS
    # Rejection may need many tries for few samples, and a batch gives the steadiest raw weights.
    many_tries = question.method is Method.REJECTION and question.count > SMALLEST_BATCH // 20
    return many_tries or question.raw_weights or question.count / plan.share_met >= SMALLEST_BATCH


def _weigh(machine: Machine, question: Question, plan: Plan) -> Plan:
    """The plan with a proposal, if one is needed."""
    worlds, evidence = SingleWorlds(machine), question.evidence
    is_chain = question.method.is_chain
    share = _share_met(worlds, evidence, tries=300 if is_chain else 30)
    likely = _LIKELY_FOR_CHAINS if is_chain else _LIKELY_FOR_WEIGHTING
    if share >= likely and not question.raw_weights:
        return replace(plan, share_met=share)
    proposal = choose_proposal(machine, worlds, evidence, question.count)
    if not is_chain:
        return replace(plan, proposal=proposal, share_met=0.8)
    if not any(proposal.pulls.values()):
        return replace(plan, share_met=share)
    survivors = worlds.survivors(evidence, proposal.pull, 200, 200)
    if not survivors:
        return replace(plan, proposal=proposal, share_met=1e-3)
    found = worlds.gathered(survivors)
    weights = relative_weights(found.log_weights, found.orders)[0]
    effective = float(weights.sum() ** 2 / (weights * weights).sum())
    return replace(plan, proposal=proposal, share_met=effective / 200)


def _share_met(worlds: SingleWorlds, evidence: Term, tries: int) -> float:
    prepared = worlds.prepare(evidence)
    met = tried = 0
    while tried < tries and met < 12:
        met += worlds.meets(prepared, {}, None)
        tried += 1
    return max(met / tried, 1e-4)

"""Deciding how to sample a question: batches or single worlds, and with which proposal."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ..model.analysis import analysis_of
from ..model.goals import has_cut
from ..model.rules import Model
from ..terms.term import Term, conjunction, operands
from ..terms.walk import is_ground
from .batched import BatchedWorlds
from .chunks import PLANNING, seed_stream
from .pilot import choose_proposal, untuned_proposal
from .plan import SMALLEST_BATCH, STEPS_OF_A_BATCHED_CHAIN, Plan
from .proposal import Proposal
from .question import Method, Question
from .samples import effective_size, relative_weights
from .single import SingleWorlds, Survivors
from .world import Pull

if TYPE_CHECKING:
    from ..prolog.machine import Machine

_COST_OF_A_SINGLE_TRY = 10
# Evidence that the prior meets this often needs no proposal: equal weights are worth more.
_LIKELY_FOR_WEIGHTING, _LIKELY_FOR_CHAINS = 0.3, 0.03
_NEVER = 1e-3  # the share assumed of evidence that a trial did not meet
_RAREST_FOR_BATCHED_CHAINS = 0.015
_FEWEST_STEPS_FOR_BATCHED_CHAINS = 1000
_FEWEST_SAMPLES_FOR_A_TRIAL = 4000


def has_side_effects(machine: Machine, question: Question) -> bool:
    return bool(analysis_of(machine).of_goal((",", question.evidence, question.query)).effects)


def without_needless_retries(machine: Machine, goal: Term) -> Term:
    """A conjunction that holds in the same worlds, but fails without retrying its ground parts.

    Forty observations with two proofs each would otherwise fail in 2^40 ways.
    """
    parts = operands(goal, ",")
    if len(parts) == 1 or has_cut(goal) or analysis_of(machine).of_goal(goal).impure:
        return goal
    return conjunction([("->", part, "true") if is_ground(part) else part for part in parts])


def make_plan(machine: Machine, question: Question, seed: int, may_batch: bool) -> Plan:
    generator = seed_stream(machine, seed, PLANNING)
    settings = machine.state(Model).settings
    worlds = settings["worlds"]
    batched = may_batch and worlds != "single" and not has_side_effects(machine, question)
    plan = Plan(seed, batched, max_tries=0)
    goal = (",", question.evidence, question.query)
    if batched and analysis_of(machine).of_goal(goal).negative_cycle:
        # Only the solver over sets of worlds finds a well-founded model, so there is no pilot.
        proposal = untuned_proposal(machine)
        is_weighted = proposal.densities and question.method is not Method.REJECTION
        return Plan(seed, True, settings["max_tries"], proposal if is_weighted else None, 0.5)
    if question.has_evidence and question.method is not Method.REJECTION:
        plan = _weigh(machine, question, plan)
    if batched and worlds != "batch":
        batched = _batches_pay(question, plan)
        if batched and (question.method.is_chain or question.method is Method.PARTICLES):
            width = question.count // (STEPS_OF_A_BATCHED_CHAIN if question.method.is_chain else 1)
            batched = BatchedWorlds(machine, generator).stay_together(question, plan, width)
        elif batched and question.count >= _FEWEST_SAMPLES_FOR_A_TRIAL:
            batched = not BatchedWorlds(machine, generator).scatter(question, plan)
    if batched and plan.proposal and plan.proposal.depends_on_keys:
        batched = _keys_are_known(BatchedWorlds(machine, generator), question, plan.proposal)
    if question.method.is_chain and plan.share_met < _RAREST_FOR_BATCHED_CHAINS:
        batched = False
    max_tries = max(settings["max_tries"] // (1 if batched else _COST_OF_A_SINGLE_TRY), 1)
    return replace(plan, batched=batched, max_tries=max_tries)


def _batches_pay(question: Question, plan: Plan) -> bool:
    if question.method.is_chain:
        return question.count >= _FEWEST_STEPS_FOR_BATCHED_CHAINS
    # Rejection may need many tries for few samples, and a batch gives the steadiest raw weights.
    many_tries = question.method is Method.REJECTION and question.count > SMALLEST_BATCH // 10
    return many_tries or question.raw_weights or question.count / plan.share_met >= SMALLEST_BATCH


def _keys_are_known(source: BatchedWorlds, question: Question, proposal: Proposal) -> bool:
    """Whether a batch can tell apart the calls that the proposal treats differently."""
    unknown = []

    def pull(rule: int, wanted: Term, key: Term) -> float:
        site = proposal.site(rule, wanted)
        if site in proposal.refined and proposal.narrow_site(site, key) is None:
            unknown.append(site)
        return proposal.pull(rule, wanted, key)

    source.population(64).observe(question.evidence, pull)
    return not unknown


def _weigh(machine: Machine, question: Question, plan: Plan) -> Plan:
    """The plan with a proposal, if one is needed and does better than the prior."""
    worlds, evidence = SingleWorlds(machine), question.evidence
    is_chain = question.method.is_chain
    prior = _try_out(worlds, evidence, None, 300 if is_chain else 30)
    likely = _LIKELY_FOR_CHAINS if is_chain else _LIKELY_FOR_WEIGHTING
    if prior.met >= likely and not question.raw_weights:
        return replace(plan, share_met=prior.met)
    proposal = choose_proposal(machine, worlds, question)
    if question.method is Method.PARTICLES:  # the weights of a whole series would say nothing
        return replace(plan, proposal=proposal)
    pulled = _try_out(worlds, evidence, proposal.pull, 300 if is_chain else 30)
    if not pulled.has_densities and pulled.effective < 2 * likely:
        if not is_chain and pulled.effective < likely / 2:
            prior = _try_out(worlds, evidence, None, 150)
        is_idle = not any(proposal.pulls.values()) and not proposal.densities
        if is_idle or (prior.met > _NEVER and pulled.effective < 2 * prior.met):
            return replace(plan, share_met=prior.met)
    return replace(plan, proposal=proposal, share_met=pulled.effective if is_chain else pulled.met)


class _Trial(NamedTuple):
    """Shares of the worlds tried."""

    met: float
    effective: float
    has_densities: bool


def _try_out(worlds: SingleWorlds, evidence: Term, pull: Pull | None, most: int) -> _Trial:
    survivors: Survivors = []
    tries, effective = 0, 0.0
    while tries < most and effective < 12 and len(survivors) < 100:
        survivors += worlds.survivors(evidence, pull, 30, 30)
        tries += 30
        if survivors:
            found = worlds.gathered(survivors)
            effective = effective_size(relative_weights(found.log_weights, found.orders)[0])
    if not survivors:
        return _Trial(_NEVER, _NEVER, False)
    return _Trial(len(survivors) / tries, effective / tries, bool(found.orders.any()))

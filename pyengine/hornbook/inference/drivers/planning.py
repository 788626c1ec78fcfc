"""Deciding how to sample a question: batches or single worlds, and with which proposal."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ...model.analysis import analysis_of
from ...prolog.bodies import has_cut
from ...terms.term import Term, conjunction, operands
from ...terms.walk import is_ground
from ...worlds.single.world import Pull
from ..estimates.samples import effective_size, relative_weights
from ..parallel.chunks import PLANNING, Plan, seed_stream
from ..populations.batched import BatchedWorlds
from ..populations.one_by_one import SingleWorlds, Survivors
from ..proposals.pilot import choose_proposal, untuned_proposal
from ..proposals.proposal import Proposal
from ..question import Question

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_COST_OF_A_SINGLE_TRY = 10
_NEVER = 1e-3  # the share assumed of evidence that a trial did not meet


def has_side_effects(machine: InferenceMachine, question: Question) -> bool:
    return bool(analysis_of(machine).of_goal((",", question.evidence, question.query)).effects)


def without_needless_retries(machine: InferenceMachine, goal: Term) -> Term:
    """A conjunction that holds in the same worlds, but fails without retrying its ground parts.

    Forty observations with two proofs each would otherwise fail in 2^40 ways.
    """
    parts = operands(goal, ",")
    if len(parts) == 1 or has_cut(goal) or analysis_of(machine).of_goal(goal).impure:
        return goal
    return conjunction([("->", part, "true") if is_ground(part) else part for part in parts])


class Planner:
    """The steps from which a sampler makes its plan. Each revises `plan`."""

    def __init__(
        self, machine: InferenceMachine, question: Question, seed: int, may_batch: bool
    ) -> None:
        self.machine = machine
        self.question = question
        self.batches = BatchedWorlds(machine, seed_stream(machine, seed, PLANNING))
        self.settings = machine.model.settings
        batched = may_batch and self.settings["worlds"] != "single"
        self.plan = Plan(seed, batched and not has_side_effects(machine, question))
        # Only the solver over sets of worlds finds a well-founded model, so there is no pilot.
        traits = analysis_of(machine).of_goal((",", question.evidence, question.query))
        self.needs_batches = self.plan.batched and traits.negative_cycle
        if self.needs_batches:
            self.plan = replace(self.plan, share_met=0.5)

    def weigh(self, likely: float, for_chains: bool = False, judge: bool = True) -> None:
        """Add a proposal, unless the prior meets the evidence with this chance or does better."""
        if self.needs_batches:
            proposal = untuned_proposal(self.machine)
            self.plan = replace(self.plan, proposal=proposal if proposal.densities else None)
        elif self.question.has_evidence:
            proposal, share = _weigh(self.machine, self.question, likely, for_chains, judge)
            self.plan = replace(self.plan, proposal=proposal, share_met=share)

    def batch_only_if(self, pays: Callable[[], bool]) -> None:
        """Go world by world unless batches pay, or the user or the program insists on them."""
        is_open = self.plan.batched and self.settings["worlds"] != "batch"
        if is_open and not self.needs_batches and not pays():
            self.plan = replace(self.plan, batched=False)

    def finished(self, may_batch: bool = True) -> Plan:
        plan, batched = self.plan, self.plan.batched
        if batched and plan.proposal and plan.proposal.depends_on_keys:
            batched = _keys_are_known(self.batches, self.question, plan.proposal)
        batched = batched and may_batch
        tries = self.settings["max_tries"] // (1 if batched else _COST_OF_A_SINGLE_TRY)
        return replace(plan, batched=batched, max_tries=max(tries, 1))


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


def _weigh(
    machine: InferenceMachine, question: Question, likely: float, for_chains: bool, judge: bool
) -> tuple[Proposal | None, float]:
    worlds, evidence = SingleWorlds(machine), question.evidence
    prior = _try_out(worlds, evidence, None, 300 if for_chains else 30)
    if prior.met >= likely and not question.raw_weights:
        return None, prior.met
    # A chain redraws every pulled variable at each step, so it leaves the hidden ones free.
    proposal = choose_proposal(worlds, evidence, question.count, hidden_too=not for_chains)
    if not judge:
        return proposal, 1.0
    pulled = _try_out(worlds, evidence, proposal.pull, 300 if for_chains else 30)
    if not pulled.has_densities and pulled.effective < 2 * likely:
        if not for_chains and pulled.effective < likely / 2:
            prior = _try_out(worlds, evidence, None, 150)
        is_idle = not any(proposal.pulls.values()) and not proposal.densities
        if is_idle or (prior.met > _NEVER and pulled.effective < 2 * prior.met):
            return None, prior.met
    return proposal, pulled.effective if for_chains else pulled.met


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

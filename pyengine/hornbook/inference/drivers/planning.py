"""Deciding how to sample a question: batches or single worlds, and with which proposal."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ...model.analysis import analysis_of
from ...prolog.bodies import has_cut
from ...terms.term import Term, conjunction, operands
from ...terms.walk import is_ground
from ...worlds.steering.laws import Steering
from ..parallel.chunks import PLANNING, Plan, seed_stream
from ..populations.batched import BatchedWorlds
from ..populations.one_by_one import SingleWorlds
from ..proposals.pilot import choose_proposal, untuned_proposal
from ..proposals.proposal import Proposal
from ..proposals.survey import Scattered, Survey, surveyed
from ..question import Question

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_COST_OF_A_SINGLE_TRY = 10
_WORK_FOR_A_GUESS, _WORK_FOR_REJECTION = 30_000, 150_000
_RARE_CAUSE = 20  # times the variance, if no rule were spread
_NOT_RARE = 0.02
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
        batched = batched and not has_side_effects(machine, question)
        self.plan = Plan(seed, batched, may_batch=batched)
        # Only the solver over sets of worlds finds a well-founded model, so there is no pilot.
        traits = analysis_of(machine).of_goal((",", question.evidence, question.query))
        self.needs_batches = self.plan.batched and traits.negative_cycle
        if self.needs_batches:
            self.plan = replace(self.plan, share_met=0.5)

    def weigh(self, likely: float, for_chains: bool = False) -> Survey | None:
        """Add a proposal, unless the prior meets the evidence with this chance or does better."""
        question = self.question
        if self.needs_batches:
            proposal = untuned_proposal(self.machine)
            self.plan = replace(self.plan, proposal=proposal if proposal.densities else None)
        if self.needs_batches or not question.has_evidence:
            return None
        worlds = SingleWorlds(self.machine)
        share = _share_met(worlds, question.evidence, 300 if for_chains else 30)
        if share >= likely and not question.raw_weights:
            self.plan = replace(self.plan, share_met=share)
            return None
        proposal = choose_proposal(worlds, question.evidence, question.count, not for_chains)
        survey = self._survey(worlds, proposal)
        if _prior_is_better(survey, question, for_chains):
            self.plan = replace(self.plan, share_met=survey.chance)
        else:
            share = (survey.effective if for_chains else survey.met) or _NEVER
            self.plan = replace(self.plan, proposal=survey.proposal, share_met=share)
        if not analysis_of(self.machine).of_goal(question.evidence).impure:
            # Otherwise a world cannot be run again from its trace.
            self.plan = replace(
                self.plan,
                observing=proposal.only_observing(),
                has_rare_causes=survey.need > _RARE_CAUSE,
            )
        return survey

    def _survey(self, worlds: SingleWorlds, proposal: Proposal) -> Survey:
        evidence, rules = self.question.evidence, len(self.machine.model.rules)
        if self.plan.batched:
            try:
                survey = surveyed(self.batches, evidence, proposal, rules)
            except Scattered:
                pass
            else:
                if not proposal.depends_on_keys or _keys_are_known(
                    self.batches, evidence, proposal
                ):
                    return survey
                self.plan = replace(self.plan, batched=False)
        return surveyed(worlds, evidence, proposal, rules)

    def batch_only_if(self, pays: Callable[[], bool]) -> None:
        """Go world by world unless batches pay, or the user or the program insists on them."""
        is_open = self.plan.batched and self.settings["worlds"] != "batch"
        if is_open and not self.needs_batches and not pays():
            self.plan = replace(self.plan, batched=False)

    def finished(self) -> Plan:
        plan = self.plan
        tries = self.settings["max_tries"] // (1 if plan.batched else _COST_OF_A_SINGLE_TRY)
        return replace(plan, max_tries=max(tries, 1))


def _keys_are_known(source: BatchedWorlds, evidence: Term, proposal: Proposal) -> bool:
    """Whether a batch can tell apart the calls that the proposal treats differently."""
    unknown = []

    def pull(rule: int, wanted: Term, key: Term) -> float:
        site = proposal.site(rule, wanted)
        if site in proposal.refined and proposal.narrow_site(site, key) is None:
            unknown.append(site)
        return proposal.pull(rule, wanted, key)

    source.population(64).observe(evidence, Steering(pull))
    return not unknown


def _share_met(worlds: SingleWorlds, evidence: Term, most: int) -> float:
    """Under the prior, from at most so many tries."""
    prepared, met, tries, end = worlds.prepare(evidence), 0, 0, worlds.work + _WORK_FOR_A_GUESS
    while tries < most and met < 12 and (tries < 30 or worlds.work < end):
        met += worlds.meets(prepared, {}, None)
        tries += 1
    return met / tries if met > 2 else 0.0


def _prior_is_better(survey: Survey, question: Question, for_chains: bool) -> bool:
    """Rejection has no bad weights, so it is chosen unless it would be slow or gains nothing."""
    if not survey.chance or question.raw_weights:
        return False
    # A chain that starts by resampling needs four times the draws that one by rejection does.
    if survey.effective < (8 if for_chains else 2) * survey.chance:
        return True
    is_uneven = survey.effective < 0.5 * survey.met
    return is_uneven and not for_chains and can_reject(survey.chance, survey.work, question.count)


def can_reject(chance: float, work: float, count: int) -> bool:
    """Whether rejection is affordable, given the evidence's chance and the work of one try."""
    return chance >= _NOT_RARE or count * work <= _WORK_FOR_REJECTION * chance

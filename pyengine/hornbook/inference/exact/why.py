"""Why? An answer's likeliest explanations, and what in the evidence and the model moves it most."""

from typing import Any

from ...prolog.registry import builtin
from ...terms.term import Term, make_list
from ...terms.walk import copy
from ...worlds.diagrams.diagram import TRUE
from ...worlds.machine import WorldsMachine
from .diagnosis import influences, stories
from .grounding import grounding, question
from .probability import as_float, describe_question
from .reasons import Reasons
from .routes import ExactSets
from .search import Choice
from .wording import instance, outcome_text, rule_term

_SENSITIVITIES, _INFLUENCES, _LONGEST_STORY = 20, 10, 30


def _reasons(machine: WorldsMachine, query: Term, evidence: Term) -> Reasons:
    with grounding(machine, query, evidence) as ground:
        given, worlds = ground.holds(ground.evidence), ground.holds(query)
        reasons = Reasons(ground.sets, worlds, given)
        if not reasons.evidence:
            raise ground.impossible_evidence(ground.evidence)
    return reasons


def _described(sets: ExactSets, choice: Choice, *, filled: bool = True) -> dict[str, Any]:
    variable, outcome = sets.variables[choice[0]], choice[1]
    return {
        "text": outcome_text(sets.machine, variable, outcome, filled=filled),
        "probability": variable.probabilities[outcome],
        "place": variable.rule.place,
    }


def _told(sets: ExactSets, chance: float, choices: list[Choice]) -> dict[str, Any]:
    """Of a long list, the least likely choices: the others are what usually happens."""

    def likelihood(choice: Choice) -> float:
        return sets.variables[choice[0]].probabilities[choice[1]]

    telling = set(sorted(choices, key=likelihood)[:_LONGEST_STORY])
    shown = [_described(sets, choice) for choice in choices if choice in telling]
    return {"probability": chance, "choices": shown, "omitted": len(choices) - len(shown)}


@builtin("why(:Query:apart) is det, prints")
def why(machine: WorldsMachine, query: Term) -> bool:
    """Show the likeliest explanations of Query, and the clauses ranked by how much its
    probability moves with theirs."""
    return why_given(machine, query, "true")


@builtin("why(:Query:apart, :Evidence:apart) is det, prints")
def why_given(machine: WorldsMachine, query: Term, evidence: Term) -> bool:
    """As why/1, given Evidence. It also shows the likeliest chains of causes that lead to the
    evidence, with Query and without, and how far each observation moved the answer."""
    query, evidence = question(query, evidence)
    reasons = _reasons(machine, query, evidence)
    sets = reasons.sets
    report = {
        "type": "explanation",
        **describe_question(machine, query, evidence),
        "value": as_float(machine, reasons.probability),
        "explanations": [_told(sets, *found) for found in reasons.explanations(reasons.query)],
        "sensitivities": [
            _described(sets, choice, filled=not shared) | {"derivative": derivative}
            for choice, shared, derivative in reasons.sensitivities()[:_SENSITIVITIES]
        ],
    }
    if reasons.given != TRUE:
        prior, moves = influences(reasons)
        report["prior"] = prior
        report["observations"] = [
            {"text": text, "without": without} for text, without in moves[:_INFLUENCES]
        ]
        report["stories"] = [
            _told(sets, chance, choices) | {"holds": holds}
            for holds, chance, choices in stories(reasons)
        ]
    machine.report(report)
    return True


@builtin("why(:Query:apart, :Evidence:apart, -Explanations, -Sensitivities)", pure=True)
def why_as_terms(machine: WorldsMachine, query: Term, evidence: Term) -> tuple[Term, Term]:
    """As why/2, with terms for results: Explanations as `Probability-Choices` pairs, and
    Sensitivities as `Derivative-head(RuleNumber, Head)` pairs, the largest first."""
    reasons = _reasons(machine, *question(query, evidence))
    variables = reasons.sets.variables
    proofs = [
        ("-", chance, make_list([rule_term(variables[v], i) for v, i in choices]))
        for chance, choices in reasons.explanations(reasons.query)
    ]
    heads = [
        (
            "-",
            slope,
            ("head", variables[v].rule.id, instance(variables[v], filled=not shared).heads[i]),
        )
        for (v, i), shared, slope in reasons.sensitivities()
    ]
    return make_list(proofs), make_list([copy(head) for head in heads])

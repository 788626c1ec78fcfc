"""Why? The likeliest explanations of an answer, and the clauses that it is most sensitive to."""

from collections.abc import Hashable
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from ...model.rules import Kind
from ...prolog.registry import builtin
from ...terms.term import Term, make_list
from ...terms.walk import copy, variant_key
from ...worlds.diagrams.choices import NO_OUTCOME, SymbolicSets
from ...worlds.diagrams.diagram import FALSE, TRUE, reachable
from ...worlds.diagrams.sweep import Outgrown
from ...worlds.sets import Worlds
from .grounding import grounding
from .probability import as_float, describe_question
from .proofs import chance_of
from .search import Choice, Search
from .weights import Weighing, Weight
from .wording import instance, outcome_text, rule_term

if TYPE_CHECKING:
    from ...prolog.machine import Machine

_EXPLANATIONS, _SENSITIVITIES = 5, 20
_MOST_CANDIDATES = 100
_SEARCH_STEPS, _SEARCH_STEPS_A_GATE = 50_000, 4


class Sensitivity(NamedTuple):
    choice: Choice  # the first of the choices that share this probability
    shared: bool  # by all the groundings of a clause
    derivative: float


class Reasons(NamedTuple):
    sets: SymbolicSets
    probability: float
    explanations: list[tuple[float, list[Choice]]]
    sensitivities: list[Sensitivity]


def reasons(machine: "Machine", query: Term, evidence: Term) -> Reasons:
    with grounding(machine, query, evidence) as ground:
        sets = ground.sets
        given, worlds = ground.holds(ground.evidence), ground.holds(query)
        weighing = Weighing(sets, sets.compile([given, sets.both(given, worlds)]))
        whole, part = weighing.compiled.roots
        if whole == FALSE:
            raise ground.impossible_evidence(ground.evidence)
    probability = as_float(machine, weighing.ratio(part, whole))
    explanations = _explanations(sets, weighing, worlds) if part != FALSE else []
    return Reasons(sets, probability, explanations, _sensitivities(sets, weighing))


def _explanations(
    sets: SymbolicSets, weighing: Weighing, worlds: Worlds
) -> list[tuple[float, list[Choice]]]:
    """Proofs come by their prior probability, which bounds their probability given the evidence."""
    compiled = weighing.compiled
    whole = compiled.roots[0]
    inner = reachable(compiled.nodes, [whole])
    levels = {variable: level for level, variable in compiled.variables.items()}
    evidence = Decimal(weighing.of[whole])

    def posterior(choices: list[Choice]) -> Decimal:
        chances = dict(weighing.chances)
        for variable, outcome in choices:
            if (level := levels.get(variable)) is not None:
                chances[level] = [weighing.number(i == outcome) for i in range(len(chances[level]))]
        return chance_of(sets, choices) * Decimal(weighing.under(chances, inner)[whole]) / evidence

    found: list[tuple[Decimal, list[Choice]]] = []
    search = Search(sets, [worlds], _SEARCH_STEPS + _SEARCH_STEPS_A_GATE * len(sets.gates))
    with suppress(Outgrown):
        for tried, (_, choices) in enumerate(search.explanations(), 1):
            if chance := posterior(choices):
                found = sorted([*found, (chance, choices)], key=lambda pair: -pair[0])[
                    :_EXPLANATIONS
                ]
            is_full = len(found) == _EXPLANATIONS
            is_settled = is_full and chance_of(sets, choices) / evidence <= found[-1][0]
            if is_settled or tried == _MOST_CANDIDATES:
                break
    if not found:
        path = _likeliest_path(weighing)
        found = [(posterior(path), path)]
    return [(min(float(chance), 1.0), choices) for chance, choices in found]


def _likeliest_path(weighing: Weighing) -> list[Choice]:
    """Choices that settle both query and evidence, for when the proofs are too many to search."""
    compiled = weighing.compiled
    best: dict[int, tuple[Decimal, int]] = {FALSE: (Decimal(0), 0), TRUE: (Decimal(1), 0)}
    for number in weighing.inner:
        level, *children = compiled.nodes[number]
        chances = weighing.chances[level]
        best[number] = max((Decimal(chances[i]) * best[c][0], i) for i, c in enumerate(children))
    path = []
    number = compiled.roots[1]
    while number > TRUE:
        node, outcome = compiled.nodes[number], best[number][1]
        path.append((compiled.variables[node[0]], outcome))
        number = node[1 + outcome]
    return path


def _sensitivities(sets: SymbolicSets, weighing: Weighing) -> list[Sensitivity]:
    whole, part = weighing.compiled.roots
    answer = weighing.of[part] / weighing.of[whole]
    totals: dict[Hashable, Weight] = {}
    firsts: dict[Hashable, tuple[Choice, bool]] = {}
    for root, factor in ((part, 1), (whole, -answer)):
        for level, slopes in weighing.slopes(root).items():
            number = weighing.compiled.variables[level]
            variable = sets.variables[number]
            rule = variable.rule
            shared = rule.probabilities is not None or (
                rule.kind is Kind.SWITCH and bool(rule.place)
            )
            for i, (outcome, slope) in enumerate(zip(variable.outcomes, slopes, strict=True)):
                if rule.sampled is not None or outcome != NO_OUTCOME:
                    name = (rule.id, None if shared else number, variant_key(outcome))
                    firsts.setdefault(name, ((number, i), shared))
                    totals[name] = totals.get(name, 0) + factor * slope / weighing.of[whole]
    found = [Sensitivity(*firsts[name], float(total)) for name, total in totals.items()]
    return sorted(found, key=lambda s: (-round(abs(s.derivative), 12), s.choice))


def _described(sets: SymbolicSets, choice: Choice, *, filled: bool = True) -> dict[str, Any]:
    variable, outcome = sets.variables[choice[0]], choice[1]
    return {
        "text": outcome_text(sets.machine, variable, outcome, filled=filled),
        "probability": variable.probabilities[outcome],
        "place": variable.rule.place,
    }


@builtin("why(+Query)")
def why(machine: "Machine", query: Term) -> bool:
    """Show the likeliest explanations of Query, and the clauses ranked by how much its
    probability moves with theirs."""
    return why_given(machine, query, "true")


@builtin("why(+Query, +Evidence)")
def why_given(machine: "Machine", query: Term, evidence: Term) -> bool:
    """As why/1, given Evidence."""
    sets, probability, explanations, sensitivities = reasons(machine, query, evidence)
    report = {
        "type": "explanation",
        **describe_question(machine, query, evidence),
        "value": probability,
        "explanations": [
            {"probability": chance, "choices": [_described(sets, choice) for choice in choices]}
            for chance, choices in explanations
        ],
        "sensitivities": [
            _described(sets, choice, filled=not shared) | {"derivative": derivative}
            for choice, shared, derivative in sensitivities[:_SENSITIVITIES]
        ],
    }
    machine.report(report)
    return True


@builtin("why(+Query, +Evidence, -Explanations, -Sensitivities)", pure=True)
def why_as_terms(machine: "Machine", query: Term, evidence: Term) -> tuple[Term, Term]:
    """As why/2, with terms for results: Explanations as `Probability-Choices` pairs, and
    Sensitivities as `Derivative-head(RuleNumber, Head)` pairs, the largest first."""
    sets, _, explanations, sensitivities = reasons(machine, query, evidence)
    variables = sets.variables
    proofs = [
        ("-", chance, make_list([rule_term(variables[v], i) for v, i in choices]))
        for chance, choices in explanations
    ]
    heads = [
        (
            "-",
            slope,
            ("head", variables[v].rule.id, instance(variables[v], filled=not shared).heads[i]),
        )
        for (v, i), shared, slope in sensitivities
    ]
    return make_list(proofs), make_list([copy(head) for head in heads])

"""The probability of each answer to a query, given evidence and actions."""

from decimal import Decimal
from math import inf, log
from sys import float_info
from typing import NamedTuple

from ...prolog.registry import builtin
from ...terms.term import Term, make_list
from ...terms.unify import mark, undo, unify
from ...terms.walk import copy, is_ground
from ...terms.writer import format_term
from ...worlds.diagrams.diagram import TRUE
from ...worlds.diagrams.formulas import STATE
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Worlds
from .exclusive import added_up
from .grammars import inside_probabilities
from .grounding import Grounding, grounding, is_outermost, is_true, question, variable_names
from .routes import weigh
from .weights import Weight


class Row(NamedTuple):
    answer: Term
    probability: Weight


def conditional(
    ground: Grounding,
    answers: list[tuple[Term, Worlds]],
    evidence: Worlds,
    *,
    keep: bool = True,
    every_digit: bool = False,
) -> list[Row] | None:
    """The answers' probabilities given the evidence; None if it is impossible.

    Unless `keep` is set, answers that hold in no world at all are left out.
    """
    sets, formulas = ground.sets, [worlds for _, worlds in answers]
    if ground.machine.model.settings["or"] == "exc":
        total, *joint = added_up(sets, [evidence, *[sets.both(evidence, f) for f in formulas]])
        shares = [min(1.0, part / total) for part in joint if total]
    else:
        total, shares = weigh(sets, evidence, formulas, every_digit=every_digit)
    if not total:
        return None
    # A network's states are all listed, as its file has them.
    doubtful = [
        formula
        for formula, share in zip(formulas, shares, strict=True)
        if not (keep or share or sets.gates[formula][0] == STATE or sets.has_witness(formula))
    ]
    priors = weigh(sets, TRUE, doubtful).shares if evidence != TRUE else [0] * len(doubtful)
    dropped = {formula for formula, prior in zip(doubtful, priors, strict=True) if not prior}
    pairs = zip(answers, shares, strict=True)
    return [Row(answer, share) for (answer, formula), share in pairs if formula not in dropped]


def answer_probabilities(
    machine: WorldsMachine,
    query: Term,
    evidence: Term,
    effort: int | None = None,
    *,
    every_digit: bool = False,
) -> list[Row]:
    """A row for each instance of `Query-Evidence`. Raises `TooLarge` past the effort, in nodes."""
    if (rows := inside_probabilities(machine, query, evidence)) is not None:
        return [Row(*row) for row in rows]
    found: list[Row] = []
    with grounding(machine, query, evidence, reuses=True, effort=effort) as ground:
        for instance, given in ground.instances(ground.evidence):
            start = mark()
            try:
                unify(ground.evidence, instance)
                seen, is_settled = copy(evidence), is_ground(evidence)
                answers = [
                    (("-", answer, seen) if is_settled else _instance(query, evidence, answer), s)
                    for answer, s in ground.instances(query)
                ]
                keep = is_ground(query)
                listed = conditional(ground, answers, given, keep=keep, every_digit=every_digit)
                if listed is not None:
                    rows_here = listed or [Row(("-", query, evidence), 0.0)]
                    is_whole = listed and is_settled and not keep and answers[0][1]
                    found += rows_here if is_whole else [Row(copy(a), p) for a, p in rows_here]
            finally:
                undo(start)
        if not found:
            raise ground.impossible_evidence(ground.evidence)
    return found


def log_probability(machine: WorldsMachine, goal: Term, effort: int | None = None) -> float:
    """Of a goal's having an answer."""
    with grounding(machine, "true", goal, reuses=True, effort=effort) as ground:
        return logarithm(weigh(ground.sets, ground.holds(ground.evidence), []).total)


def logarithm(p: Weight) -> float:
    return -inf if not p else float(p.ln()) if isinstance(p, Decimal) else log(p)


def _instance(query: Term, evidence: Term, answer: Term) -> Term:
    start = mark()
    unify(query, answer)
    instance = copy(("-", query, evidence))
    undo(start)
    return instance


def as_float(machine: WorldsMachine, probability: Weight) -> float:
    """The nearest float, with a warning if that loses the number."""
    if 0 < probability < float_info.min and is_outermost(machine):
        message = (
            f"The probability is {probability:.10e}, which is too small for a float but is not 0."
            " log_prob/2 and log_prob/3 give its logarithm."
        )
        machine.report({"type": "warning", "message": message})
    return float(probability)


@builtin("'$question'(+Written, +Given, -Query, -Evidence)", pure=True)
def read_question(query: Term, evidence: Term) -> tuple[Term, Term]:
    return question(query, evidence)


@builtin("'$probabilities'(:Query:apart, :Evidence:apart, -Rows)", pure=True)
def probabilities(machine: WorldsMachine, query: Term, evidence: Term) -> Term:
    rows = answer_probabilities(machine, query, evidence)
    model = machine.model
    if model.is_set("depth_bound") and is_outermost(machine):
        message = f"Only proofs up to depth {model.settings['depth']} are counted."
        machine.report({"type": "warning", "message": message})
    return make_list([("-", answer, as_float(machine, p)) for answer, p in rows])


@builtin("'$log_probabilities'(:Query:apart, :Evidence:apart, -Rows)", pure=True)
def log_probabilities(machine: WorldsMachine, query: Term, evidence: Term) -> Term:
    rows = answer_probabilities(machine, query, evidence, every_digit=True)
    return make_list([("-", answer, logarithm(p)) for answer, p in rows])


def describe_question(machine: WorldsMachine, query: Term, evidence: Term) -> dict[str, str | None]:
    """A report's `query` and `evidence`, as text that reads back."""
    names = variable_names(("", query, evidence))
    texts = [format_term(t, machine.operators, quoted=True, names=names) for t in (query, evidence)]
    return {"query": texts[0], "evidence": None if is_true(evidence) else texts[1]}


@builtin("'$report_probability'(:Query:apart, :Evidence:apart, +Value:number)", pure=True)
def report_probability(machine: WorldsMachine, query: Term, evidence: Term, value: float) -> bool:
    if is_outermost(machine):
        question = describe_question(machine, query, evidence)
        machine.report({"type": "probability", **question, "value": value})
    return True

"""The probability of each answer to a query, given evidence and actions."""

from decimal import Decimal
from math import inf, log
from sys import float_info
from typing import TYPE_CHECKING, NamedTuple

from ...model.rules import Model
from ...prolog.registry import builtin
from ...terms.term import Term, make_list
from ...terms.unify import mark, undo, unify
from ...terms.walk import copy, is_ground
from ...terms.writer import format_term
from ...worlds.diagrams.diagram import FALSE, TRUE
from ...worlds.sets import Worlds
from .grounding import Grounding, grounding, is_outermost, is_true, variable_names
from .weights import Weighing, Weight

if TYPE_CHECKING:
    from ...prolog.machine import Machine


class Row(NamedTuple):
    answer: Term
    probability: Weight


def conditional(
    ground: Grounding, answers: list[tuple[Term, Worlds]], evidence: Worlds, *, keep: bool = True
) -> list[Row] | None:
    """The answers' probabilities given the evidence; None if it is impossible.

    Unless `keep` is set, answers that hold in no world at all are left out.
    """
    sets = ground.sets
    roots = [evidence, *[sets.both(evidence, worlds) for _, worlds in answers]]
    if not keep and evidence != TRUE:
        roots += [worlds for _, worlds in answers]
    weighing = Weighing(sets, sets.compile(roots))
    given, *others = weighing.compiled.roots
    if given == FALSE:
        return None
    joint, alone = others[: len(answers)], others[len(others) - len(answers) :]
    return [
        Row(answer, weighing.ratio(both, given))
        for (answer, _), both, itself in zip(answers, joint, alone, strict=True)
        if keep or itself != FALSE
    ]


def answer_probabilities(machine: "Machine", query: Term, evidence: Term) -> list[Row]:
    """A row for each instance of `Query-Evidence`."""
    found: list[Row] = []
    pair = ("-", query, evidence)
    with grounding(machine, query, evidence) as ground:
        for instance, given in ground.instances(ground.evidence):
            start = mark()
            try:
                unify(ground.evidence, instance)
                answers = [(_instance(pair, answer), s) for answer, s in ground.instances(query)]
                rows = conditional(ground, answers, given, keep=is_ground(query))
                if rows is not None:
                    found += rows or [Row(copy(pair), 0.0)]
            finally:
                undo(start)
        if not found:
            raise ground.impossible_evidence(ground.evidence)
    return found


def _instance(pair: Term, answer: Term) -> Term:
    start = mark()
    unify(pair[1], answer)
    instance = copy(pair)
    undo(start)
    return instance


def as_float(machine: "Machine", probability: Weight) -> float:
    """The nearest float, with a warning if that loses the number."""
    if 0 < probability < float_info.min and is_outermost(machine):
        message = (
            f"The probability is {probability:.10e}, which is too small for a float but is not 0."
            " log_prob/2 and log_prob/3 give its logarithm."
        )
        machine.report({"type": "warning", "message": message})
    return float(probability)


@builtin("'$probabilities'(+Query, +Evidence, -Rows)", pure=True)
def probabilities(machine: "Machine", query: Term, evidence: Term) -> Term:
    rows = answer_probabilities(machine, query, evidence)
    model = machine.state(Model)
    if model.is_set("depth_bound") and is_outermost(machine):
        message = f"Only proofs up to depth {model.settings['depth']} are counted."
        machine.report({"type": "warning", "message": message})
    return make_list([("-", answer, as_float(machine, p)) for answer, p in rows])


@builtin("'$log_probabilities'(+Query, +Evidence, -Rows)", pure=True)
def log_probabilities(machine: "Machine", query: Term, evidence: Term) -> Term:
    def logarithm(p: Weight) -> float:
        return -inf if not p else float(p.ln()) if isinstance(p, Decimal) else log(p)

    rows = answer_probabilities(machine, query, evidence)
    return make_list([("-", answer, logarithm(p)) for answer, p in rows])


def describe_question(machine: "Machine", query: Term, evidence: Term) -> dict[str, str | None]:
    """A report's `query` and `evidence`, as text that reads back."""
    names = variable_names(("", query, evidence))
    texts = [format_term(t, machine.operators, quoted=True, names=names) for t in (query, evidence)]
    return {"query": texts[0], "evidence": None if is_true(evidence) else texts[1]}


@builtin("'$report_probability'(+Query, +Evidence, +Value:number)", pure=True)
def report_probability(machine: "Machine", query: Term, evidence: Term, value: float) -> bool:
    if is_outermost(machine):
        question = describe_question(machine, query, evidence)
        machine.report({"type": "probability", **question, "value": value})
    return True

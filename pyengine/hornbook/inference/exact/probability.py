"""The probability of each answer to a query, given evidence and actions."""

from decimal import Decimal
from functools import partial
from math import inf, log
from sys import float_info
from typing import NamedTuple

from ...model.networks import NODE, misspelling, table_of
from ...prolog.registry import builtin
from ...terms.term import Term, deref, is_compound, make_list, operands
from ...terms.unify import mark, undo, unifiable, unify
from ...terms.walk import copy, is_ground
from ...terms.writer import format_term
from ...worlds.diagrams.diagram import TRUE
from ...worlds.diagrams.formulas import STATE
from ...worlds.machine import WorldsMachine
from ...worlds.sets import Outcomes, Worlds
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
                answers = _instances(query, evidence, ground.instances(query))
                keep = is_ground(query)
                listed = conditional(ground, answers, given, keep=keep, every_digit=every_digit)
                if listed is not None:
                    found += listed or [Row(copy(("-", query, evidence)), 0.0)]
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


def _instances(query: Term, evidence: Term, answers: Outcomes) -> Outcomes:
    """Each answer as a copy of `Query-Evidence`. Ground evidence is copied once for them all."""
    if is_ground(evidence):
        seen = copy(evidence)
        return [(("-", answer, seen), worlds) for answer, worlds in answers]
    found = []
    for answer, worlds in answers:
        start = mark()
        unify(query, answer)
        found.append((copy(("-", query, evidence)), worlds))
        undo(start)
    return found


def _has_clause(machine: WorldsMachine, atom: Term) -> bool:
    """Of the user's own, beside a network's."""
    clauses = machine.predicates[NODE].visible(atom)
    own = [c for c in clauses if not table_of(machine.model, operands(c.body, ",")[-1])]
    return any(unifiable(clause.renamed()[0], atom) for clause in own)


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
    model = machine.model
    for goal in operands((",", query, evidence), ",") if is_outermost(machine) else ():
        atom = deref(goal[1]) if is_compound(goal, "\\+", 1) else goal
        if (slip := misspelling(model, atom)) and not _has_clause(machine, atom):
            machine.report({"type": "warning", "message": slip})
    rows = answer_probabilities(machine, query, evidence)
    if model.is_set("depth_bound") and is_outermost(machine):
        message = f"Only proofs up to depth {model.settings['depth']} are counted."
        machine.report({"type": "warning", "message": message})
    return make_list([("-", answer, as_float(machine, p)) for answer, p in rows])


@builtin("'$log_probabilities'(:Query:apart, :Evidence:apart, -Rows)", pure=True)
def log_probabilities(machine: WorldsMachine, query: Term, evidence: Term) -> Term:
    rows = answer_probabilities(machine, query, evidence, every_digit=True)
    return make_list([("-", answer, logarithm(p)) for answer, p in rows])


def describe_question(
    machine: WorldsMachine, query: Term, evidence: Term, evidence_text: str | None = None
) -> dict[str, str | None]:
    """A report's `query` and `evidence`, as text that reads back."""
    names = variable_names(query if evidence_text else ("", query, evidence))
    written = partial(format_term, operators=machine.operators, quoted=True, names=names)
    given = None if is_true(evidence) else evidence_text or written(evidence)
    return {"query": written(query), "evidence": given}


@builtin("'$evidence_text'(+Evidence, -Text)", pure=True)
def evidence_text(machine: WorldsMachine, evidence: Term) -> str:
    """Written once for all the answers, unless they bind its variables."""
    is_needed = is_outermost(machine) and is_ground(evidence)
    return format_term(evidence, machine.operators, quoted=True) if is_needed else ""


@builtin("'$report_probability'(+Query, +Evidence, +Text:atom, +Value:number)", pure=True)
def report_probability(
    machine: WorldsMachine, query: Term, evidence: Term, text: str, value: float
) -> bool:
    if is_outermost(machine):
        question = describe_question(machine, query, evidence, text)
        machine.report({"type": "probability", **question, "value": value})
    return True

"""Sentences that say when not to trust an estimate, and what to try."""

import numpy as np

from ...model.analysis import analysis_of
from ...terms.place import Place
from ...terms.writer import format_term
from ..machine import InferenceMachine
from ..question import Keep, Question, Take
from .errors import Error
from .means import Mean
from .summaries import Summary

_FEW_EFFECTIVE_SAMPLES = 50
_FEW_ANCESTORS = 8
_HIGH_R_HAT = 1.05
_RARE_COUNT = 5
_OUTCOMES_NAMED = 3


def doubts(
    machine: InferenceMachine, question: Question, summary: Summary, mean: Mean, error: Error
) -> list[str]:
    found = _of_the_method(question, summary, error)
    if question.take is Take.TRUTH:
        found = found or _of_a_count(machine, question, summary)
    elif question.keep is Keep.MEAN:
        found = (found or _of_a_mean(summary, mean, error)) + _of_the_undrawn(machine, summary)
    return found


def _of_the_method(question: Question, summary: Summary, error: Error) -> list[str]:
    effective = error.effective_samples
    if error.r_hat is not None and error.r_hat > _HIGH_R_HAT and summary.samples >= 200:
        return [
            "The chains disagree with each other, so do not trust this estimate. Take more samples."
        ]
    if effective < _FEW_EFFECTIVE_SAMPLES and question.method.if_worth_little:
        cause, advice = question.method.if_worth_little
        advice = f"Take more samples, or {advice}."
        if effective > summary.samples / 3:
            cause, advice = "There are few samples", "Take more."
        return [
            f"{cause}: the effective size is about {max(effective, 1):.0f}, so trust neither the"
            f" estimate nor its interval. {advice}"
        ]
    if error.families < min(_FEW_ANCESTORS, summary.samples / 2):
        return [
            "Nearly all the samples descend from a few of the first worlds, so the interval is"
            " rough. Take more samples."
        ]
    return []


def _of_a_count(machine: InferenceMachine, question: Question, summary: Summary) -> list[str]:
    rarer = min(summary.failed, summary.samples - summary.failed)
    if rarer >= _RARE_COUNT:
        return []
    traits = analysis_of(machine).of_goal(question.query)
    if not (rarer or traits.random or traits.impure):
        return []  # it has the same answer in every world
    outcome = "failed" if rarer == summary.failed else "succeeded"
    count = f"only {rarer}" if rarer else "none"
    doubt = "the estimate is rough" if rarer else "only the interval says how rare that is"
    return [
        f"The query {outcome} in {count} of the samples, so {doubt}. Take more samples, or use"
        " prob/2 for an exact answer, or posterior_prob/3 for a rare event."
    ]


def _of_a_mean(summary: Summary, mean: Mean, error: Error) -> list[str]:
    if not np.isfinite(mean.squared_error).all():
        return ["Some values are infinite, undefined or huge, so there is no interval."]
    if summary.samples < 30:
        return ["With so few samples even the interval is rough. Take at least 30."]
    if (mean.largest_share > 0.3).any() and summary.samples >= 100:
        return [
            "One sample makes up much of the spread. The values have a heavy tail or a rare"
            " extreme, so the interval may be too narrow. Take many more samples."
        ]
    return []


def _of_the_undrawn(machine: InferenceMachine, summary: Summary) -> list[str]:
    missing = summary.census.missing if summary.census else {}
    if not missing:
        return []
    named = []
    for (number, position), (share, text) in sorted(missing.items())[:_OUTCOMES_NAMED]:
        rule = machine.model.rules[number]
        if text is None and position < len(rule.heads):
            names = {var: name for name, var in rule.variable_names.items()}
            text = format_term(rule.heads[position], machine.operators, True, names=names)
        named.append(f"{text or 'no head'}{at(rule.place)} (probability {share:.3g})")
    more = f", and {rest} more" if (rest := len(missing) - len(named)) else ""
    return [
        f"Never drawn: {', '.join(named)}{more}. The mean and its interval leave out what follows"
        " from that. Take more samples if it matters."
    ]


def at(place: Place | None) -> str:
    return f" at line {place.line}{place.cell and ' of '}{place.cell}" if place else ""

"""What travels beside a binding: the estimate, its error, and when not to trust it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...model.distributions.counts import BELOW
from ...terms.term import Term
from ...terms.walk import from_variant_key, variables
from ...terms.writer import format_term
from ..question import Keep, Question, Take
from .diagnostics import wilson_interval
from .digits import with_interval
from .doubts import at, doubts
from .errors import Error, error_of, share_of
from .means import Mean
from .summaries import Summary

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_ITEMS_SHOWN = 6


def estimate_report(
    machine: InferenceMachine, question: Question, summary: Summary
) -> dict[str, Any]:
    """An Estimate, as web/kernel/protocol.js describes it."""
    is_mean = question.keep is Keep.MEAN
    kind = "probability" if question.take is Take.TRUTH else "expectation" if is_mean else "samples"
    report: dict[str, Any] = {
        "type": "estimate",
        "method": question.method.name,
        "quantity": kind,
        **_texts(machine, question),
        "value": None,
        "interval": None,
        "samples": summary.samples,
        "warnings": [],
        "notes": _stray_notes(machine, summary),
    }
    if question.take is not Take.TRUTH:
        report["failed"] = summary.failed
        report["failuresAddZero"] = question.failure_counts_as_zero
        if summary.failed and is_mean:
            fate = "adds 0 to" if question.failure_counts_as_zero else "is left out of"
            report["notes"].append(f"A sample in which the query failed {fate} the mean.")
    if summary.tries > summary.samples:
        report["tries"] = summary.tries
    if summary.proposed:
        report["acceptance"] = summary.accepted / summary.proposed
    if summary.mean is not None:
        with np.errstate(all="ignore"):
            error = error_of(summary, summary.mean)
            _add_error(report, question, summary, summary.mean, error)
            report["warnings"] = doubts(machine, question, summary, summary.mean, error)
    return report


def _texts(machine: InferenceMachine, question: Question) -> dict[str, str | None]:
    terms = {
        "query": question.query,
        "evidence": question.evidence if question.has_evidence else None,
        "argument": None if question.take is Take.TRUTH else question.argument,
    }
    names = {var: f"V{i}" for i, var in enumerate(variables(("", *terms.values())), 1)}
    return {
        field: None if term is None else format_term(term, machine.operators, True, names=names)
        for field, term in terms.items()
    }


def _add_error(
    report: dict[str, Any], question: Question, summary: Summary, mean: Mean, error: Error
) -> None:
    if question.method.if_worth_little:
        report["effectiveSamples"] = max(error.effective_samples, 1.0)
    if error.r_hat is not None:
        report["rHat"] = error.r_hat
    values = mean.value.tolist()
    if question.take is Take.TRUTH:
        report["value"], report["interval"] = share_of(summary, mean, error)
    else:
        intervals = [error.interval(*pair) for pair in enumerate(values)]
        if question.keep is Keep.MEAN and not summary.is_list:
            report["value"], report["interval"] = values[0], intervals[0]
        elif summary.is_numeric and error.freedom > 0:
            shown = [
                _with_interval(*pair)
                for pair in zip(values[:_ITEMS_SHOWN], intervals, strict=False)
            ]
            more = ", ..." * (len(values) > _ITEMS_SHOWN)
            what = "The means of the items are" if summary.is_list else "The mean of the values is"
            report["notes"].append(f"{what} {', '.join(shown)}{more}.")
        elif summary.counts.counts and error.freedom > 0:
            report["notes"].append(_commonest(summary, error))


def _with_interval(value: float, interval: tuple[float, float] | None) -> str:
    if interval is None:
        return f"{value:.4g}"
    return "{} (95% interval {} to {})".format(*with_interval(value, *interval))


def _commonest(summary: Summary, error: Error) -> str:
    flat, count = summary.counts.counts.most_common(1)[0]
    share = count / summary.samples
    worth = error.effective_samples * summary.samples / (summary.samples - summary.failed)
    return (
        f"The most frequent value, {_short(from_variant_key(flat))}, has probability"
        f" {_with_interval(share, wilson_interval(share, worth))}."
    )


def _short(term: Term) -> str:
    return format_term(term, quoted=True, max_length=60)


def _stray_notes(machine: InferenceMachine, summary: Summary) -> list[str]:
    notes = []
    for (rule, direction), count in sorted(summary.strays.items()):
        where = at(machine.model.rules[rule].place)
        what = "below 0, and drew 0" if direction == BELOW else "above 1, and had no value"
        times = "once" if count == 1 else f"{count:,} times"
        notes.append(f"The binomial{where} was {times} given a probability {what}.")
    return notes

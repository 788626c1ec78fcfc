"""What travels beside a binding: the estimate, its error, and when not to trust it."""

from __future__ import annotations

from math import isfinite, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...model.distributions.counts import BELOW
from ...terms.term import Term
from ...terms.walk import from_variant_key, variables
from ...terms.writer import format_term
from ..question import Keep, Question, Take
from .diagnostics import mixing, student_quantile, wilson_interval
from .samples import Array
from .summaries import Mean, Summary

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_FEW_EFFECTIVE_SAMPLES = 50
_FEW_ANCESTORS = 8
_HIGH_R_HAT = 1.05
_RARE_COUNT = 5
_ITEMS_SHOWN = 6


class _Error(NamedTuple):
    squared: Array  # the squared standard error of each column's mean
    freedom: float
    effective_samples: float
    r_hat: float | None = None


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
            _add_error(report, question, summary, summary.mean)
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


def _error(question: Question, summary: Summary, mean: Mean) -> _Error:
    effective = mean.effective_samples
    independent = mean.squared_error * effective / max(effective - 1, 1e-9)
    if summary.lineage:
        squared, families = summary.lineage
        squared = np.maximum(squared * families / max(families - 1, 1e-9), independent)
        return _Error(squared, families - 1, _worth(mean, squared, min(effective, families)))
    if mixed := mixing(summary.traces, mean.value):
        squared = np.maximum(mixed.squared_error, independent)
        # A quantity that never varied says nothing of mixing, so go by the moves made.
        moved = max(effective * summary.accepted / max(summary.proposed, 1) / 2, 1.0)
        return _Error(squared, mixed.freedom, _worth(mean, squared, moved), mixed.r_hat)
    return _Error(independent, effective - 1, effective)


def _worth(mean: Mean, squared_error: Array, if_constant: float) -> float:
    """How many independent samples would give this error."""
    varied = (squared_error > 0) & (mean.variance > 0)
    if not varied.any():
        return if_constant
    return min(float((mean.variance[varied] / squared_error[varied]).min()), mean.effective_samples)


def _add_error(report: dict[str, Any], question: Question, summary: Summary, mean: Mean) -> None:
    method, error = question.method, _error(question, summary, mean)
    if method.if_worth_little:
        report["effectiveSamples"] = max(error.effective_samples, 1.0)
    if error.r_hat is not None:
        report["rHat"] = error.r_hat
    values, squared = mean.value.tolist(), error.squared.tolist()
    if question.take is Take.TRUTH:
        share = values[0] if method.is_weighted else 1 - summary.failed / summary.samples
        report["value"], report["interval"] = share, _share_interval(question, share, error)
    else:
        intervals = [_interval(v, s, error.freedom) for v, s in zip(values, squared, strict=True)]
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
    report["warnings"] += _doubts(question, summary, mean, error)


def _share_interval(question: Question, share: float, error: _Error) -> tuple[float, float]:
    if not question.method.if_worth_little:
        return wilson_interval(share, error.effective_samples)
    squared = float(error.squared[0])
    worth = share * (1 - share) / squared if squared > 0 else 0.0
    return wilson_interval(share, worth or error.effective_samples, student_quantile(error.freedom))


def _interval(value: float, squared: float, freedom: float) -> tuple[float, float] | None:
    if freedom < 0.5 or not isfinite(squared):
        return None
    reach = student_quantile(freedom) * sqrt(squared)
    return value - reach, value + reach


def _with_interval(value: float, interval: tuple[float, float] | None) -> str:
    if interval is None:
        return f"{value:.4g}"
    return f"{value:.4g} (95% interval {interval[0]:.4g} to {interval[1]:.4g})"


def _commonest(summary: Summary, error: _Error) -> str:
    flat, count = summary.counts.counts.most_common(1)[0]
    share = count / summary.samples
    worth = error.effective_samples * summary.samples / (summary.samples - summary.failed)
    return (
        f"The most frequent value, {_short(from_variant_key(flat))}, has probability"
        f" {_with_interval(share, wilson_interval(share, worth))}."
    )


def _short(term: Term) -> str:
    return format_term(term, quoted=True, max_length=60)


def _doubts(question: Question, summary: Summary, mean: Mean, error: _Error) -> list[str]:
    method, doubts = question.method, []
    effective = error.effective_samples
    if error.r_hat is not None and error.r_hat > _HIGH_R_HAT:
        doubts.append(
            "The chains disagree with each other, so do not trust this estimate. Take more samples,"
            " raise the lag or block, or compare with likelihood weighting."
        )
    elif effective < _FEW_EFFECTIVE_SAMPLES and method.if_worth_little:
        cause, advice = method.if_worth_little
        advice = f"Take more samples, or {advice}."
        if effective > summary.samples / 3:
            cause, advice = "There are few samples", "Take more."
        doubts.append(
            f"{cause}: the effective size is about {max(effective, 1):.0f}, so trust neither the"
            f" estimate nor its interval. {advice}"
        )
    elif summary.lineage and error.freedom < _FEW_ANCESTORS:
        doubts.append(
            "Nearly all the particles descend from a few of the first ones, so the interval is"
            " rough, and so is any estimate about the early steps. Take more particles."
        )
    if question.take is Take.TRUTH:
        rarer = min(summary.failed, summary.samples - summary.failed)
        if 0 < rarer < _RARE_COUNT and not doubts:
            outcome = "failed" if rarer == summary.failed else "succeeded"
            doubts.append(
                f"The query {outcome} in only {rarer} of the samples, so the estimate is rough."
                " Take more samples, or use prob/2 for an exact answer."
            )
    elif question.keep is Keep.MEAN and not doubts:
        if not np.isfinite(mean.error).all():
            doubts.append("Some values are infinite, undefined or huge, so there is no interval.")
        elif summary.samples < 30:
            doubts.append("With so few samples even the interval is rough. Take at least 30.")
        elif (mean.largest > 0.3 * mean.error).any() and summary.samples >= 100:
            doubts.append(
                "One sample makes up much of the spread. The values have a heavy tail or a rare"
                " extreme, so the interval may be too narrow. Take many more samples."
            )
    return doubts


def _stray_notes(machine: InferenceMachine, summary: Summary) -> list[str]:
    notes = []
    for (rule, direction), count in sorted(summary.strays.items()):
        place = machine.model.rules[rule].place
        where = f" at line {place.line}{place.cell and ' of '}{place.cell}" if place else ""
        what = "below 0, and drew 0" if direction == BELOW else "above 1, and had no value"
        times = "once" if count == 1 else f"{count:,} times"
        notes.append(f"The binomial{where} was {times} given a probability {what}.")
    return notes

"""log_evidence/2."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....prolog.registry import builtin
from ....terms.term import Term
from ...automatic import draws_given
from ...estimates.diagnostics import student_quantile
from .. import exactly
from ..marginal import log_marginal
from ..reports import Report, interval_text, new_report
from ..routes import method_of
from ..samplers.tempering import ISLANDS
from .answering import (
    exact_value,
    route_for,
    say,
    with_value,
)

if TYPE_CHECKING:
    from ...machine import InferenceMachine


@builtin("log_evidence(:Evidence:apart, -LogLikelihood) is det, draws")
def log_evidence(machine: InferenceMachine, evidence: Term) -> Term:
    """The logarithm of the probability of Evidence, or of its density if it observes real numbers.
    The difference between two models of the same data is their log Bayes factor."""
    route = route_for(machine, "true", evidence)
    if (value := exactly.log_evidence(route)) is not None:
        return exact_value(route, float(value))
    report = None
    with route.fitting() as fit:
        if fit and fit.target is None:
            value = float(fit.density.log)
            report = with_value(
                new_report(exactly.METHOD, method_of(fit)[1], f"{value:.10g}", []), value, None
            )
        elif fit:
            length = next(fit.lengths())[0]
            found = log_marginal(fit, length, route.rng)
            why = f"They start from the draws of a fit by {method_of(fit)[0]}."
            report = _with_error(
                value := found.log_constant, found.error, "tempered particles", why
            )
            notes, report["warnings"] = route.remarks(fit, length)
            report["notes"] += notes
    if report is None:
        with route.untraced():
            draws = draws_given(machine, "true", "true", route.evidence)
        why = route.why_not_traced(draws.why)
        report = _with_error(
            value := draws.log_evidence, draws.log_evidence_error, draws.method, why, draws.partial
        )
        report["warnings"] += draws.warnings
    say(route, report)
    if report["partial"]:
        raise KeyboardInterrupt
    return value


def _with_error(
    value: float, error: float, method: str, why: str, is_partial: bool = False
) -> Report:
    reach = student_quantile(ISLANDS - 1) * error
    interval = [value - reach, value + reach]
    report = new_report(method, why, interval_text(value, interval), [], is_partial)
    if error > 0.5:
        report["warnings"].append("The particles' islands disagree, so even the interval is rough.")
    return with_value(report, value, interval) | {"error": error}

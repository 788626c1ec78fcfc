"""posterior_prob/3."""

from __future__ import annotations

from math import fsum
from typing import TYPE_CHECKING

import numpy as np

from ....prolog.registry import builtin
from ....terms.term import Term
from ...automatic import probability_given
from .. import exactly
from ..answers import Sample
from ..quantities import Quantity
from ..reports import interval_text, new_report, sample_report
from ..table import Row
from .answering import (
    exact_value,
    route_for,
    say,
    shown_as,
    until_accurate,
    with_value,
)

if TYPE_CHECKING:
    from ...machine import InferenceMachine

_RARE_COUNT = 10


@builtin("posterior_prob(:Query:apart, :Evidence:apart, -Probability) is det, draws")
def posterior_prob(machine: InferenceMachine, query: Term, evidence: Term) -> Term:
    """The probability that Query has an answer, given Evidence."""
    route = route_for(machine, query, evidence)
    query, evidence = route.query, route.evidence
    if (answers := exactly.probabilities(route, ("\\+", ("\\+", query)), "true")) is not None:
        return exact_value(route, fsum(probability for _, probability in answers))
    results: list[float] = []

    def measure(sample: Sample) -> tuple[list[Quantity], list[str]]:
        rows = np.concatenate([np.zeros(0, np.intp), *[layer.rows for layer in sample.layers]])
        return [Quantity({}, rows)], [shown_as(machine, query)]

    def finish(sample: Sample, rows: list[Row], _: list[Quantity]) -> None:
        value, interval, count = rows[0]["mean"], rows[0]["interval"], rows[0]["count"]
        if count < _RARE_COUNT and route.is_slight and not sample.is_partial:
            return  # the methods for rare events can weigh so little evidence themselves
        report = sample_report(sample, rows, interval_text(value, interval))
        if (rarer := min(count, sample.size - count)) < _RARE_COUNT:
            outcome = "held" if rarer == count else "failed"
            report["notes"].append(
                f"The query {outcome} in {rarer} of the draws: go by the interval."
            )
        say(route, with_value(report, value, interval))
        results.append(value)

    if route.from_fit(query, "true", False, until_accurate(measure, finish)) and results:
        return results[-1]
    with route.untraced():
        chance = probability_given(machine, query, evidence)
    headline, facts = (
        interval_text(chance.value, chance.interval),
        [f"effective size {chance.effective:,.0f}"],
    )
    report = new_report(
        chance.method, route.why_not_traced(chance.why), headline, facts, chance.partial
    )
    report |= {"warnings": list(chance.warnings), "effectiveSamples": chance.effective}
    say(route, with_value(report, chance.value, chance.interval))
    if chance.partial:
        raise KeyboardInterrupt
    return float(chance.value)

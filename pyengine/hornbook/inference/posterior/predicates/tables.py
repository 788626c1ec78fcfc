"""posterior/2, and the picture that checks a fit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....prolog.registry import builtin
from ....terms.errors import explained
from ....terms.term import Term
from ....terms.walk import variables, variant_key
from .. import exactly, reports
from ..answers import Sample
from ..checking import SIMULATIONS, checks_of
from ..labels import labelled, names_in
from ..quantities import Quantity, arguments_of, quantities_of
from ..reports import new_report, sample_report
from ..routes import method_of
from ..table import Row
from .answering import (
    route_for,
    say,
    until_accurate,
)

if TYPE_CHECKING:
    from ...machine import InferenceMachine


@builtin("posterior(:Query:apart, :Evidence:apart) is det, draws")
def posterior(machine: InferenceMachine, query: Term, evidence: Term) -> bool:
    """Show a table for the answers of Query given Evidence: the mean, deviation and 95% interval
    of each number, and the probability of each discrete value."""
    route = route_for(machine, query, evidence)
    query, evidence, unknowns = route.query, route.evidence, variables(route.query)
    template, names = ("answer", *unknowns), names_in(machine, query)
    if (answers := exactly.probabilities(route, query, template)) is not None:
        found = [dict(enumerate(map(tuple, arguments_of(variant_key(a))))) for a, _ in answers]
        labels = labelled(machine, query, [Quantity(bindings, None) for bindings in found])[1]
        report = new_report(
            exactly.METHOD, exactly.WHY, "", [f"{len(answers):,} answer{'s' * (len(answers) != 1)}"]
        )
        pairs = zip(labels, answers, strict=True)
        reports.add_table(
            report, [{"kind": "probability", "label": x, "mean": p} for x, (_, p) in pairs]
        )
        say(route, report)
        return True
    hidden = {i for i, var in enumerate(unknowns) if names.get(var, "_").startswith("_")}

    def measure(sample: Sample) -> tuple[list[Quantity], list[str]]:
        quantities = quantities_of(
            sample.layers, sample.size, hidden if len(hidden) < len(unknowns) else set()
        )
        return labelled(machine, query, quantities)

    def finish(sample: Sample, rows: list[Row], quantities: list[Quantity]) -> None:
        report = sample_report(sample, rows)
        reports.add_table(report, rows)
        reports.add_pictures(report, sample, rows, quantities)
        reports.add_draws(report, sample, rows, quantities)
        if sample.weights is None:
            reports.offer_check(report, machine, evidence)
        say(route, report)

    route.sampled(query, template, True, until_accurate(measure, finish))
    return True


@builtin("posterior_check(:Evidence:apart) is det, draws")
def posterior_check(machine: InferenceMachine, evidence: Term) -> bool:
    """Draw the data that Evidence observes beside data simulated from the fit."""
    route, checks = route_for(machine, "true", evidence), []
    with route.fitting() as fit:
        if fit:
            checks = checks_of(machine, fit, next(fit.lengths())[0], route.rng)
    if not fit or not checks:
        cause = route.obstacle.why if route.obstacle else "it observes no draw directly"
        message = f"Data cannot be simulated for this evidence: {cause}."
        raise explained(("domain_error", "observations", evidence), message)
    facts = [
        f"{SIMULATIONS} simulations of {check['count']:,} values of {check['label']}"
        for check in checks
    ]
    why = (
        "Each value is simulated from a draw of the fit, given the values that were seen before it."
    )
    say(route, new_report(method_of(fit)[0], why, "", facts) | {"checks": checks})
    return True

"""What the predicates share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ....prolog.registry import wrong_type
from ....terms.errors import PrologError, explained
from ....terms.term import Term, make_list
from ...exact.grounding import joined, question
from .. import exactly
from ..answers import Sample
from ..labels import names_in, text
from ..quantities import Quantity
from ..reports import Report, new_report
from ..routes import Route
from ..table import Row, is_accurate, rows_of

if TYPE_CHECKING:
    from ...machine import InferenceMachine


def route_for(machine: InferenceMachine, query: Term, evidence: Term) -> Route:
    query, evidence = question(joined(query), evidence)
    for goal in (query, evidence):
        if type(goal) is not tuple and type(goal) is not str:
            raise wrong_type("callable", goal)
    return Route(machine, query, evidence)


def say(route: Route, report: Report) -> None:
    if not route.is_nested:
        route.machine.report(report)


def until_accurate(
    measure: Callable[[Sample], tuple[list[Quantity], list[str]]],
    finish: Callable[[Sample, list[Row], list[Quantity]], object],
) -> Callable[[Sample], bool]:
    def use(sample: Sample) -> bool:
        quantities, labels = measure(sample)
        with np.errstate(all="ignore"):
            rows = rows_of(sample, quantities)
            if not (sample.is_last or sample.is_partial or all(map(is_accurate, rows))):
                return False
            for row, label in zip(rows, labels, strict=True):
                row["label"] = label
            finish(sample, rows, quantities)
        return True

    return use


def shown_as(machine: InferenceMachine, term: Term) -> str:
    return text(machine, term, names_in(machine, term))


def with_value(report: Report, value: object, interval: object) -> Report:
    return report | {"value": value, "interval": interval}


def exact_value(route: Route, value: float | list[float]) -> Term:
    shown = f"{value:.10g}" if isinstance(value, float) else f"{len(value)} means"
    say(route, with_value(new_report(exactly.METHOD, exactly.WHY, shown, []), value, None))
    return make_list(value) if isinstance(value, list) else value


def never_holds(machine: InferenceMachine, query: Term) -> PrologError:
    message = f"{shown_as(machine, query)} has no answer in any world that meets the evidence."
    return explained(("evaluation_error", "undefined"), message)


def note_share(report: Report, share: float) -> None:
    if share < 1:
        report["notes"].append(
            f"The query holds with probability {share:.3g}; other worlds are left out."
        )

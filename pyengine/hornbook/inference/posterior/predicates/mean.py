"""posterior_mean/4."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ....prolog.registry import builtin
from ....terms.errors import PrologError, explained
from ....terms.term import NIL, Term, deref, list_items, make_list, new_var
from .. import exactly, reports
from ..answers import Sample
from ..quantities import Quantity, numbers_of
from ..reports import interval_text, sample_report
from ..table import Row, mean_interval
from .answering import (
    exact_value,
    never_holds,
    note_share,
    route_for,
    say,
    shown_as,
    until_accurate,
    with_value,
)

if TYPE_CHECKING:
    from ...machine import InferenceMachine


@builtin("posterior_mean(:Query:apart, :Evidence:apart, ?Arg:local, -Mean) is det, draws")
def posterior_mean(machine: InferenceMachine, query: Term, evidence: Term, argument: Term) -> Term:
    """The mean of Arg in the first answer of Query, over the worlds in which both Query and
    Evidence hold. Arg is arithmetic, or a list of it."""
    route, value = route_for(machine, query, evidence), new_var()
    query = route.query
    evaluated = (
        ";",
        ("->", ("is_list", argument), (":", "apply", ("maplist", "is", value, argument))),
        ("is", value, argument),
    )
    goal = (",", ("once", query), evaluated)
    if (answers := exactly.probabilities(route, goal, value)) is not None:
        return exact_value(route, _exact_mean(machine, query, answers))
    results: list[Term] = []

    def measure(sample: Sample) -> tuple[list[Quantity], list[str]]:
        if not sample.layers:
            raise never_holds(machine, query)
        if len({len(layer.items) for layer in sample.layers}) > 1:
            raise _uneven()
        quantities = numbers_of(sample.layers)
        if quantities[0].values is None:  # the empty list
            raise _uneven()
        return quantities, [shown_as(machine, query) + quantity.suffix for quantity in quantities]

    def finish(sample: Sample, rows: list[Row], quantities: list[Quantity]) -> None:
        means, intervals = [row["mean"] for row in rows], [mean_interval(row) for row in rows]
        texts = [interval_text(*pair) for pair in zip(means, intervals, strict=True)]
        if is_list := len(sample.layers[0].items) > 1:
            report = with_value(sample_report(sample, rows, f"{len(rows)} means"), means, intervals)
            report["notes"].append(f"They are {'; '.join(texts[:6])}{'; ...' * (len(rows) > 6)}.")
        else:
            report = with_value(sample_report(sample, rows, texts[0]), means[0], intervals[0])
        note_share(report, rows[0]["share"])
        reports.add_draws(report, sample, rows, quantities)
        say(route, report)
        results.append(make_list(means) if is_list else means[0])

    route.sampled(goal, value, False, until_accurate(measure, finish))
    return results[-1]


def _exact_mean(
    machine: InferenceMachine, query: Term, answers: list[tuple[Term, float]]
) -> float | list[float]:
    answers = [(deref(value), p) for value, p in answers if p]
    if not answers:
        raise never_holds(machine, query)
    is_list = type(answers[0][0]) in (tuple, str)
    rows = [list_items(value) if type(value) in (tuple, str) else [value] for value, _ in answers]
    if len({len(row) for row in rows}) > 1:
        raise _uneven()
    means: list[float] = np.average(np.array(rows, float), 0, [p for _, p in answers]).tolist()
    return means if is_list else means[0]


def _uneven() -> PrologError:
    return explained(
        ("domain_error", "same_length", NIL), "A mean needs numbers, or lists of as many."
    )

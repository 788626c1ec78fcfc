"""posterior_sample/5."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ....prolog.arithmetic import evaluate
from ....prolog.registry import builtin
from ....terms.errors import explained
from ....terms.term import Term, make_list
from ...estimates.samples import resample
from ..answers import Layer, Sample
from ..mixing import WANTED_SIZE
from ..quantities import quantities_of
from ..reports import sample_report
from ..table import is_accurate, rows_of
from .answering import (
    never_holds,
    note_share,
    route_for,
    say,
    shown_as,
)

if TYPE_CHECKING:
    from ...machine import InferenceMachine

_MOST_DRAWS = 1_000_000
_JUDGED = 50  # quantities of a draw


@builtin("posterior_sample(:Query:apart, :Evidence:apart, +N, ?Arg:local, -Draws) is det, draws")
def posterior_sample(
    machine: InferenceMachine, query: Term, evidence: Term, count: Term, argument: Term
) -> Term:
    """N equally weighted draws of Arg in the first answer of Query, from the worlds in which both
    Query and Evidence hold."""
    route, wanted = route_for(machine, query, evidence), evaluate(count)
    query = route.query
    if not (1 <= wanted <= _MOST_DRAWS and wanted == int(wanted)):
        message = f"The number of draws must be a whole number from 1 to 10^6, but it is {wanted}."
        raise explained(("domain_error", "count", wanted), message)
    wanted = int(wanted)
    draws: list[Term] = []

    def use(sample: Sample) -> bool:
        places = [(layer, i) for layer in sample.layers for i in range(len(layer.rows))]
        if len(places) < wanted and not (sample.is_last or sample.is_partial):
            return False
        if not places:
            raise never_holds(machine, query)
        rows = np.concatenate([layer.rows for layer in sample.layers])
        order = rows.argsort()  # evenly spaced along the chains, the draws are least alike
        weights = np.ones(len(rows)) if sample.weights is None else sample.weights[rows[order]]
        with np.errstate(all="ignore"):
            chosen = route.rng.permutation(order[resample(weights, wanted, route.rng)])
            quantities = quantities_of(
                [Layer(x.rows, [("", 2), *x.items]) for x in sample.layers], sample.size, set()
            )
            figures = rows_of(sample, quantities[:_JUDGED])
        for row in figures:
            row["label"] = shown_as(machine, query)
        if not (sample.is_last or sample.is_partial or all(map(is_accurate, figures))):
            return False
        draws[:] = [places[i][0].term_at(places[i][1]) for i in chosen.tolist()]
        report = sample_report(sample, figures)
        note_share(
            report,
            len(rows) / sample.size if sample.weights is None else round(float(weights.sum()), 9),
        )
        if (distinct := len(set(chosen.tolist()))) < wanted:
            report["notes"].append(f"The {wanted:,} draws come from {distinct:,} different worlds.")
        say(route, report)
        return True

    route.sampled(query, argument, False, use, max(wanted, WANTED_SIZE))
    return make_list(draws)

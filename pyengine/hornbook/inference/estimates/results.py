"""A summary as the term that cplint's predicates return."""

from __future__ import annotations

from math import log
from typing import TYPE_CHECKING

from ...terms.errors import explained
from ...terms.term import NIL, Term, make_list
from ...terms.writer import format_term
from ..question import Question, Take

if TYPE_CHECKING:
    from .samples import Array
    from .summaries import Summary

FAILURE = "failure"


def mean(question: Question, summary: Summary) -> Term:
    if summary.mean is None:
        message = (
            f"{format_term(question.query, quoted=True)[:300]} failed in all {summary.samples:,}"
            " samples that met the evidence, so there is nothing to average."
        )
        raise explained(("evaluation_error", "undefined"), message)
    if question.take is Take.TRUTH and not question.method.is_weighted:
        return (summary.samples - summary.failed) / summary.samples
    values = summary.mean.value.tolist()
    return make_list(values) if summary.is_list else values[0]


def counted(question: Question, summary: Summary) -> Term:
    ranked = summary.counts.ranked(NIL if question.take is Take.ALL else FAILURE, summary.failed)
    return make_list([("-", value, count) for value, count in ranked])


def raw(question: Question, summary: Summary) -> Term:
    return make_list([FAILURE if value is None else value for value in summary.record.values()])


def weighted(question: Question, summary: Summary) -> Term:
    from .samples import relative_weights

    values, log_weights, orders = _answered(summary)
    if not values:
        return NIL
    weights = relative_weights(log_weights, orders)[0]
    return _pairs(values, weights * (question.count / weights.sum()))


def log_weighted(question: Question, summary: Summary) -> Term:
    """Worlds that failed the evidence were replaced, so the weights carry the share that did not.

    Their mean then estimates the likelihood of the evidence.
    """
    values, log_weights, orders = _answered(summary)
    if not values:
        return NIL
    log_weights[orders > orders.min()] = float("-inf")
    return _pairs(values, log_weights + log(summary.samples / summary.tries))


def _answered(summary: Summary) -> tuple[list[Term], Array, Array]:
    values = summary.record.values()
    found = [value is not None for value in values]
    log_weights, orders = summary.record.weights()
    return [value for value in values if value is not None], log_weights[found], orders[found]


def _pairs(values: list[Term], weights: Array) -> Term:
    return make_list([("-", v, w) for v, w in zip(values, weights.tolist(), strict=True)])

"""The ways in which a predicate can present its samples."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..terms.term import Term
from .estimates import results
from .question import Keep, Question, Take

if TYPE_CHECKING:
    from .estimates.summaries import Summary


class Form(NamedTuple):
    take: Take
    keep: Keep
    output: str
    present: Callable[[Question, Summary], Term]
    doc: str


PROBABILITY = Form(Take.TRUTH, Keep.MEAN, "Prob", results.mean, "Prob is the probability of Query")
EXPECTATION = Form(
    Take.FIRST,
    Keep.MEAN,
    "Mean",
    results.mean,
    "Mean is the mean of Arg, a number or a list of numbers, in the first answer to Query",
)
ALL_ANSWERS = Form(
    Take.ALL,
    Keep.COUNTS,
    "Values",
    results.counted,
    "Values holds Answers-Count pairs, most frequent first; Answers lists Arg in every answer to"
    " Query in one world",
)
FIRST_ANSWER = Form(
    Take.FIRST,
    Keep.COUNTS,
    "Values",
    results.counted,
    "Values holds Value-Count pairs for Arg in the first answer to Query, or `failure`",
)
ONE_ANSWER = FIRST_ANSWER._replace(
    take=Take.ONE,
    doc="Values holds Value-Count pairs for Arg in an answer to Query picked at random, or"
    " `failure`",
)
RAW = Form(
    Take.FIRST,
    Keep.EACH,
    "Values",
    results.raw,
    "Values lists Arg in the first answer to Query, or `failure`, for each sample",
)
WEIGHTED = RAW._replace(
    present=results.weighted,
    doc="Values holds Value-Weight pairs for Arg in the first answer to Query; the weights add up"
    " to Samples",
)
LOG_WEIGHTED = RAW._replace(
    present=results.log_weighted,
    doc="Values holds Value-LogWeight pairs for Arg in the first answer to Query, not normalised",
)

"""Whether an answer's claims agree with cplint's samples, or with the result its author states."""

import decimal
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .claims import Claim, Distribution, Number
from .cplint import Cplint, Samples

STANDARD_ERRORS = 5
_MOST_CLAIMS_CHECKED = 2  # of a query that makes many, in a loop
_COMMON_VALUES = 3
_LOOSEST_ROUNDING = 0.005


class Comparison(NamedTuple):
    what: str
    ours: float
    theirs: float
    tolerance: float

    @property
    def agrees(self) -> bool:
        return abs(self.ours - self.theirs) <= self.tolerance

    def __str__(self) -> str:
        return f"{self.what}: {self.ours:.6g} against {self.theirs:.6g} +- {self.tolerance:.2g}"


def judge(
    claims: list[Claim], stated: str | None, program: str, cplint: Cplint | None
) -> tuple[str, str]:
    """`agrees`, `differs` or, with nothing to compare with, `answers`; and the figures."""
    sampled: list[Comparison] = []
    for claim in claims[:_MOST_CLAIMS_CHECKED]:
        if cplint and (samples := cplint.samples(program, claim.question)):
            sampled += _compare(claim, samples)
    comparisons = list(sampled)
    if stated and len(claims) == 1 and isinstance(claim := claims[0], Number):
        last_digit = 10.0 ** int(decimal.Decimal(stated).as_tuple().exponent)
        tolerance = max(min(last_digit, _LOOSEST_ROUNDING), 1e-9) + STANDARD_ERRORS * claim.error
        # Some comments were copied from other files: one that cplint itself refutes is set aside.
        if all(each._replace(ours=float(stated)).agrees for each in sampled):
            comparisons.append(Comparison("stated result", claim.value, float(stated), tolerance))
    if not comparisons:
        return "answers", ""
    if differing := [comparison for comparison in comparisons if not comparison.agrees]:
        return "differs", "; ".join(map(str, dict.fromkeys([*differing, comparisons[0]])))
    return "agrees", str(comparisons[0])


def _compare(claim: Claim, samples: Samples) -> Iterator[Comparison]:
    size = sum(samples.values())
    if isinstance(claim, Distribution):
        yield from _compare_distributions(claim, samples)
    elif not claim.is_mean:
        share = 1 - samples.get((), 0) / size
        error = math.hypot(_error_of_share((share + claim.value) / 2, size), claim.error)
        yield Comparison("cplint's probability", claim.value, share, STANDARD_ERRORS * error)
    else:
        values = [_number(answers) for answers in Counter(samples).elements() if answers]
        if claim.question.evidence is None:
            values += [0.0] * samples.get((), 0)
        numbers = [value for value in values if value is not None]
        if len(numbers) == len(values) > 1:
            error = math.hypot(statistics.stdev(numbers) / math.sqrt(len(numbers)), claim.error)
            tolerance = STANDARD_ERRORS * error + 1e-9
            yield Comparison("cplint's mean", claim.value, statistics.fmean(numbers), tolerance)


def _compare_distributions(claim: Distribution, samples: Samples) -> Iterator[Comparison]:
    """Compare the shares of the commonest values, and of those below each quartile."""
    events = {
        f"share of [{','.join(answers)[:40]}]": {answers}
        for answers, count in Counter(samples).most_common(_COMMON_VALUES)
        if count > 1
    }
    numbers = [n for n in map(_number, Counter(samples).elements()) if n is not None]
    for quartile in statistics.quantiles(numbers) if len(numbers) > 1 else ():
        events[f"share up to {quartile:.4g}"] = {
            answers
            for answers in (*samples, *claim.weights)
            if (number := _number(answers)) is not None and number <= quartile
        }
    for what, event in events.items():
        ours, theirs = _share(claim.weights, event), _share(samples, event)
        errors = [
            _error_of_share((ours + theirs) / 2, n) for n in (claim.size, sum(samples.values()))
        ]
        yield Comparison(f"cplint's {what}", ours, theirs, STANDARD_ERRORS * math.hypot(*errors))


def _share(weights: Mapping[tuple[str, ...], float], event: set[tuple[str, ...]]) -> float:
    return sum(weights.get(answers, 0) for answers in event) / (sum(weights.values()) or 1)


def _error_of_share(share: float, size: float) -> float:
    return math.sqrt(max(share * (1 - share), 1 / size) / size)


def _number(answers: tuple[str, ...]) -> float | None:
    try:
        return float(answers[0]) if len(answers) == 1 else None
    except ValueError:
        return None

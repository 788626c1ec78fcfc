"""Whether an answer agrees with cplint, or with the result that the example's author states."""

import decimal
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hornbook.notebook.display.stream import Item

from .claims import Claim, Distribution, Number, claims_in, stated_result, texts
from .cplint import Cplint, Samples

STANDARD_ERRORS = 5
_MOST_CLAIMS_CHECKED = 2  # of a query that makes many, in a loop
_COMMON_VALUES = 3
_EXACTLY = 1e-9
# cplint misses the best decision, and the utility that its own examples give in their prose.
_UNTRUSTED = "dt_solve("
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


def judge(program: str, query: str, answer: Item, cplint: Cplint | None) -> tuple[str, str]:
    """`agrees`, `differs` or, with nothing to compare with, `answers`; and the figures."""
    claims = claims_in(query, answer)
    if len(claims) > 1 and "assert" in program:
        claims = []  # they were made of a program that changed as it ran
    is_sampled = any(report["type"] == "estimate" for report in answer["reports"])
    exact = [] if is_sampled or cplint is None else _compare_exactly(program, query, answer, cplint)
    if exact and all(comparison.agrees for comparison in exact):
        return "agrees", str(exact[0])

    sampled: list[Comparison] = []
    for claim in claims[:_MOST_CLAIMS_CHECKED]:
        if cplint and (samples := cplint.samples(program, claim.question)):
            sampled += _compare(claim, samples)
    others = exact or _compare_with_comment(program, query, claims)
    if len(claims) == 1:
        # cplint's exact inference has faults, and some comments were copied from other files. A
        # figure that cplint's own sampler refutes is set aside.
        others = [o for o in others if all(s._replace(ours=o.theirs).agrees for s in sampled)]
    comparisons = sampled + others
    if not comparisons:
        return "answers", ""
    differing = [comparison for comparison in comparisons if not comparison.agrees]
    figures = "; ".join(map(str, dict.fromkeys([*differing, comparisons[0], *exact])))
    return "differs" if differing else "agrees", figures


def _compare_exactly(program: str, query: str, answer: Item, cplint: Cplint) -> list[Comparison]:
    """Compare the numbers with those of cplint's closest answer that has the same atoms."""
    ours = {binding["name"]: binding["text"] for binding in answer["bindings"]}
    numbers = {name: n for name, text in ours.items() if (n := _number((text,))) is not None}
    candidates = []
    for theirs in cplint.answers(program, query) if numbers and _UNTRUSTED not in query else []:
        atoms = {name: value for name, value in theirs.items() if type(value) is str}
        if all(ours.get(name) in (None, *texts([atom])) for name, atom in atoms.items()):
            candidates.append(
                [
                    Comparison(
                        f"cplint's {name}", number, theirs[name], _EXACTLY * abs(number) + 1e-15
                    )
                    for name, number in numbers.items()
                    if name in theirs and name not in atoms
                ]
            )
    return min(candidates, key=lambda found: sum(not each.agrees for each in found), default=[])


def _compare_with_comment(program: str, query: str, claims: list[Claim]) -> list[Comparison]:
    stated = stated_result(program, query)
    if stated is None or len(claims) != 1 or not isinstance(claim := claims[0], Number):
        return []
    last_digit = 10.0 ** int(decimal.Decimal(stated).as_tuple().exponent)
    tolerance = max(min(last_digit, _LOOSEST_ROUNDING), 1e-9) + STANDARD_ERRORS * claim.error
    return [Comparison("stated result", claim.value, float(stated), tolerance)]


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

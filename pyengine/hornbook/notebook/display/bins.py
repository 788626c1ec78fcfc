"""The bins of a histogram."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...terms.errors import explained
from ...terms.term import NIL, Term

MAX_BINS = 100_000
USUAL_BINS = 40
Samples = list[tuple[float, float]]  # value, weight


def refuse(culprit: Term, message: str) -> Exception:
    return explained(("domain_error", "samples", culprit), message)


@dataclass(frozen=True)
class Bins:
    low: float
    high: float
    count: int

    @property
    def width(self) -> float:
        return (self.high - self.low) / self.count

    def centres(self) -> list[float]:
        return [self.low + (index + 0.5) * self.width for index in range(self.count)]

    def index(self, value: float) -> int | None:
        if not self.low <= value <= self.high:
            return None
        return min(int((value - self.low) / self.width), self.count - 1)

    def totals(self, weighted: Samples) -> list[float]:
        totals: list[float] = [0] * self.count
        for value, weight in weighted:
            if (index := self.index(value)) is not None:
                totals[index] += weight
        return totals


def bins_for(
    values: Sequence[float],
    low: float | None = None,
    high: float | None = None,
    count: int | None = None,
    axis: str = "",
) -> Bins:
    """Bins for the values. Given all three of `low`, `high` and `count`, exactly those.

    Otherwise, where the values are whole numbers or lie on another grid, every bin covers equally
    many points of the grid, since a bin that covered one more would show a false peak.
    """
    finite = [value for value in values if math.isfinite(value)]
    if not finite:
        raise refuse(NIL, "There are no sampled numbers to draw.")
    least, most = min(finite), max(finite)
    below, above = (0.5, 0.5) if least == most else (0, 0 if axis else (most - least) / 12)
    bins = Bins(
        least - below if low is None else low,
        most + above if high is None else high,  # with cplint's margin, to give its columns
        USUAL_BINS if count is None else count,
    )
    if type(bins.count) is not int or not 0 < bins.count <= MAX_BINS:
        raise refuse(bins.count, f"nbins must be a whole number from 1 to {MAX_BINS:,}.")
    if not bins.low < bins.high:
        raise refuse(bins.low, f"{axis}min must be less than {axis}max.")
    if not 0 < bins.width < math.inf:
        raise refuse(bins.high, "The samples' range is too wide or too narrow for floats.")
    if None not in (low, high, count) or not (step := _grid_step(finite)):
        return bins
    first = 0 if low is None else math.ceil((low - least) / step - 1e-9)
    last = math.floor(((most if high is None else high) - least) / step + 1e-9)
    if last < first:
        return bins
    each = math.ceil((last - first + 1) / bins.count)
    needed = math.ceil((last - first + 1) / each)
    start = least + (first - 0.5) * step
    return Bins(start, start + needed * each * step, needed)


def _grid_step(values: Sequence[float]) -> float | None:
    """The spacing of a grid that holds all the values. Only repeats can show one other than 1."""
    distinct = sorted(set(values))
    if max(-distinct[0], distinct[-1]) >= 2**51:
        return None
    repeated = len(distinct) > 2 and 2 * len(distinct) <= len(values)
    if all(value % 1 == 0 for value in distinct):
        return math.gcd(*[int(value - distinct[0]) for value in distinct]) if repeated else 1
    noise = 1e-9 * (distinct[-1] - distinct[0])
    gaps = [after - before for before, after in pairwise(distinct) if after - before > noise]
    if not repeated or not gaps:
        return None
    step = min(gaps)
    return step if all(abs(gap / step - round(gap / step)) < 1e-6 for gap in gaps) else None

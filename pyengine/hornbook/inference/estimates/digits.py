"""Writing an estimate with the digits that its interval supports."""

import math

_DIGITS_OF_AN_EXACT_VALUE = 6


def with_interval(value: float, low: float, high: float) -> tuple[str, str, str]:
    """The three numbers, to two digits of the interval's width: 2020.31, 2020.12 and 2020.5."""
    width, size = high - low, max(abs(low), abs(high))
    digits = _DIGITS_OF_AN_EXACT_VALUE
    if 0 < width < math.inf:
        digits = max(2, 2 + math.floor(math.log10(size)) - math.floor(math.log10(width)))
    mean, start, end = (f"{float(f'{x:.{digits}g}'):.15g}" for x in (value, low, high))
    return mean, start, end

"""cplint's library(cplint_util): charts of samples as `c3` dicts, and their moments."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ...prolog.registry import builtin, wrong_type
from ...terms.errors import evaluation_error
from ...terms.term import DICT, NIL, Term, deref, is_compound, list_items, make_list, new_var
from ...terms.writer import format_term
from ..display.bins import MAX_BINS, Bins, Samples, bins_for, refuse
from ..display.charts import proper_list


def _dict(tag: Term = None, /, **entries: Term) -> Term:
    pairs = (part for key in sorted(entries) for part in (key, entries[key]))
    return (DICT, tag or new_var(), *pairs)


def _number(term: Term) -> Any:
    term = deref(term)
    if type(term) is Fraction:
        return float(term)
    if type(term) not in (int, float):
        raise wrong_type("number", term)
    if type(term) is int and term.bit_length() > 1000:
        raise evaluation_error("float_overflow")
    return term


def _weighted(item: Term) -> tuple[Term, float]:
    return (deref(item[1]), _number(item[2])) if is_compound(item, "-", 2) else (item, 1)


def _sole(value: Term) -> Term:
    items = proper_list(value) if type(value) is tuple else None
    return items[0] if items and len(items) == 1 else value


def samples(items: list[Term]) -> Samples:
    """Values, `Value-Weight` or `[Value]-Weight`, without the samples in which the query failed."""
    if all(type(item) is float for item in items):
        return [(item, 1) for item in items]
    found = []
    for item in items:
        value, weight = _weighted(item)
        if type(value) is not str or value not in (NIL, "failure"):
            found.append((_number(_sole(value)), weight))
    return found


def _option(options: list[Term], name: str) -> Any:
    for option in options:
        if is_compound(option, name, 1):
            return _number(option[1])
        if is_compound(option, "=", 2) and format_term(option[1]) == name:
            return _number(option[2])
    return None


def _bins(values: Sequence[float], options: list[Term], axis: str = "") -> Bins:
    low, high, count = (_option(options, name) for name in (f"{axis}min", f"{axis}max", "nbins"))
    return bins_for(values, low, high, count, axis)


def _binned(options: list[Term], **named: list[Term]) -> Term:
    """The columns of a chart: the bins' centres, then each list's weight in every bin."""
    lists = {name: samples(items) for name, items in named.items()}
    bins = _bins([value for weighted in lists.values() for value, _ in weighted], options)
    columns = [["x", *bins.centres()], *([name, *bins.totals(w)] for name, w in lists.items())]
    return make_list([make_list(column) for column in columns])


def _free_ticks() -> Term:
    return _dict(x=_dict(tick=_dict(fit="false")))


def _bars(rows: list[tuple[str, Term]], scale: Term, **more: Term) -> Term:
    table = make_list([("-", name, size) for name, size in [("elem", "prob"), *rows]])
    return _dict(
        "c3",
        data=_dict(x="elem", rows=table, type="bar"),
        axis=_dict(x=_dict(type="category"), rotated="true", y=scale),
        legend=_dict(show="false"),
        **more,
    )


def _probability_bars(rows: list[tuple[str, Term]]) -> Term:
    ticks = _dict(values=make_list([tenth / 10 for tenth in range(11)]))
    scale = _dict(min=0.0, max=1.0, padding=_dict(bottom=0.0, top=0.0), tick=ticks)
    return _bars(rows, scale, size=_dict(height=100))


def _from_zero() -> Term:
    return _dict(min=0.0, padding=_dict(bottom=0.0))


@builtin("bar(+Probability:number, -Chart)", pure=True)
def bar(probability: float) -> Term:
    """A chart with one bar for the probability and one for its complement."""
    return _probability_bars([("T", probability), ("F", 1.0 - probability)])


@builtin("bar1(+Probability:number, -Chart)", pure=True)
def bar1(probability: float) -> Term:
    """A chart with a single bar, for the probability."""
    return _probability_bars([("T", probability)])


@builtin("bar(+Successes:nonneg, +Failures:nonneg, -Chart)", pure=True)
def count_bars(successes: int, failures: int) -> Term:
    """A chart with a bar for each of the two counts."""
    return _bars([("T", successes), ("F", failures)], _from_zero(), size=_dict(height=100))


@builtin("argbar(+Pairs:list, -Chart)", pure=True)
def argbar(pairs: list[Term]) -> Term:
    """A chart with a bar for each `Value-Count` pair, as `mc_sample_arg/4` gives them."""
    return _bars([to_atom(pair)[1:] for pair in pairs], _from_zero())


@builtin("histogram(+Samples:list, -Chart)", pure=True)
def histogram(items: list[Term]) -> Term:
    """A histogram of numbers, `Value-Weight` pairs or `[Value]-Weight` pairs, in 40 bins.

    Whole numbers get at most that many, each over equally many of them.
    """
    return histogram_with(items, [])


@builtin("histogram(+Samples:list, -Chart, +Options:list)", pure=True)
def histogram_with(items: list[Term], options: list[Term]) -> Term:
    """As `histogram/2`, with the options `nbins(N)`, `min(Low)` and `max(High)`.

    All three together give exactly those bins, for whole numbers too.
    """
    return _dict(
        "c3",
        data=_dict(x="x", columns=_binned(options, freq=items), type="bar"),
        axis=_free_ticks(),
        bar=_dict(width=_dict(ratio=1.0)),
        legend=_dict(show="false"),
    )


@builtin("density(+Samples:list, -Chart)", pure=True)
def density(items: list[Term]) -> Term:
    """A line through the tops of the bars of `histogram/2`: the weight in each bin."""
    return density_with(items, [])


@builtin("density(+Samples:list, -Chart, +Options:list)", pure=True)
def density_with(items: list[Term], options: list[Term]) -> Term:
    """As `density/2`, with the options of `histogram/3`."""
    return _dict("c3", data=_dict(x="x", columns=_binned(options, dens=items)), axis=_free_ticks())


@builtin("densities(+Prior:list, +Posterior:list, -Chart)", pure=True)
def densities(prior: list[Term], posterior: list[Term]) -> Term:
    """The lines of `density/2` for two lists of samples, over the same bins."""
    return densities_with(prior, posterior, [])


@builtin("densities(+Prior:list, +Posterior:list, -Chart, +Options:list)", pure=True)
def densities_with(prior: list[Term], posterior: list[Term], options: list[Term]) -> Term:
    """As `densities/3`, with the options of `histogram/3`."""
    columns = _binned(options, pre=prior, post=posterior)
    return _dict("c3", data=_dict(x="x", columns=columns), axis=_free_ticks())


@builtin("density2d(+Samples:list, -Grid)", pure=True)
def density2d(items: list[Term]) -> Term:
    """Bin `[X,Y]-Weight` samples: a row for each X bin, of `[X,Y]-Weight` for each Y bin."""
    return density2d_with(items, [])


@builtin("density2d(+Samples:list, -Grid, +Options:list)", pure=True)
def density2d_with(items: list[Term], options: list[Term]) -> Term:
    """As `density2d/2`, with `nbins(N)`, `xmin(X)`, `xmax(X)`, `ymin(Y)` and `ymax(Y)`."""
    points = []
    for value, weight in map(_weighted, items):
        point = list_items(_sole(value))
        if len(point) != 2:
            raise refuse(value, "density2d needs samples of the form [X,Y]-Weight.")
        points.append((_number(point[0]), _number(point[1]), weight))
    across = _bins([point[0] for point in points], options, "x")
    down = _bins([point[1] for point in points], options, "y")
    if across.count * down.count > 10 * MAX_BINS:
        raise refuse(across.count, "density2d allows up to 1,000 bins a side.")
    strips: list[Samples] = [[] for _ in range(across.count)]
    for x, y, weight in points:
        if (index := across.index(x)) is not None:
            strips[index].append((y, weight))
    rows = []
    for x, strip in zip(across.centres(), strips, strict=True):
        totals = zip(down.centres(), down.totals(strip), strict=True)
        rows.append(make_list([("-", make_list([x, y]), total) for y, total in totals]))
    return make_list(rows)


@builtin("bin(+Count:nonneg, +Samples:list, +Low:number, +Width:number, -Pairs)", pure=True)
def bin_samples(count: int, items: list[Term], low: float, width: float) -> Term:
    """`Centre-Weight` for each of Count bins from Low up. A bin leaves out its upper edge."""
    if count == 0:
        return NIL
    bins = bins_for([low], low, low + count * width, count)
    totals = bins.totals([sample for sample in samples(items) if sample[0] < bins.high])
    return make_list([("-", *pair) for pair in zip(bins.centres(), totals, strict=True)])


def _moments(items: list[Term]) -> tuple[Any, Any]:
    """The weighted mean and variance, element by element where the values are lists."""
    import numpy

    values, weights = [], []
    for value, weight in map(_weighted, items):
        vector = proper_list(value) if type(value) is tuple else None
        values.append(_number(value) if vector is None else [_number(part) for part in vector])
        weights.append(weight)
    if not sum(weights) > 0:
        raise refuse(make_list(items), "An average needs a sample with a weight above 0.")
    try:
        array = numpy.array(values, dtype=float)
    except ValueError:
        raise refuse(items[0], "The samples must be numbers, or lists of one length.") from None
    shares = numpy.array(weights, dtype=float)
    with numpy.errstate(all="ignore"):
        mean = numpy.average(array, axis=0, weights=shares)
        return mean, numpy.average((array - mean) ** 2, axis=0, weights=shares)


def _term(array: Any) -> Term:
    return make_list(array.tolist()) if array.ndim else float(array)


@builtin("average(+Samples:list, -Mean)", pure=True)
def average(items: list[Term]) -> Term:
    """The mean of numbers or `Value-Weight` pairs; element by element if the values are lists."""
    return _term(_moments(items)[0])


@builtin("variance(+Samples:list, -Variance)", pure=True)
def variance(items: list[Term]) -> Term:
    """The mean squared distance from the mean, for samples as in `average/2`."""
    return _term(_moments(items)[1])


@builtin("variance(+Samples:list, -Mean, -Variance)", pure=True)
def mean_and_variance(items: list[Term]) -> tuple[Term, Term]:
    """`average/2` and `variance/2` in one pass."""
    mean, spread = _moments(items)
    return _term(mean), _term(spread)


@builtin("std_dev(+Samples:list, -Deviation)", pure=True)
def std_dev(items: list[Term]) -> Term:
    """The square root of `variance/2`."""
    return mean_and_std_dev(items)[1]


@builtin("std_dev(+Samples:list, -Mean, -Deviation)", pure=True)
def mean_and_std_dev(items: list[Term]) -> tuple[Term, Term]:
    """`average/2` and `std_dev/2` in one pass."""
    mean, spread = _moments(items)
    return _term(mean), _term(spread**0.5)


@builtin("beta(+Alphas:list, -Beta)", pure=True)
def beta(items: list[Term]) -> float:
    """The multivariate beta function, which normalises a Dirichlet density."""
    alphas = [_number(item) for item in items]
    if not alphas or min(alphas) <= 0:
        raise refuse(make_list(items), "beta/2 needs a list of numbers above 0.")
    try:
        return math.exp(sum(map(math.lgamma, alphas)) - math.lgamma(sum(alphas)))
    except OverflowError:
        raise evaluation_error("float_overflow") from None


def _pair(term: Term) -> Term:
    if not is_compound(term, "-", 2):
        raise wrong_type("pair", term)
    return term


@builtin("to_pair(+Pair, -Flat)", pure=True)
def to_pair(pair: Term) -> Term:
    """Turn `[Value]-Weight` into `Value-Weight`, and leave any other pair as it is."""
    return ("-", _sole(deref(_pair(pair)[1])), pair[2])


@builtin("to_atom(+Pair, -Labelled)", pure=True)
def to_atom(pair: Term) -> Term:
    """Replace a pair's key by its text, as an atom."""
    return ("-", format_term(_pair(pair)[1], quoted=True), pair[2])


@builtin("key(+Pair, -Key)", pure=True)  # its name in older programs
@builtin("key_pair(+Pair, -Key)", pure=True)
def key_pair(pair: Term) -> Term:
    """The left side of `Key-Value`."""
    return _pair(pair)[1]


@builtin("value(+Pair, -Value)", pure=True)  # its name in older programs
@builtin("value_pair(+Pair, -Value)", pure=True)
def value_pair(pair: Term) -> Term:
    """The right side of `Key-Value`."""
    return _pair(pair)[2]


@builtin("agg_val(+Pair, ?Sum0, -Sum)", pure=True)
def agg_val(pair: Term, total: Term) -> Term:
    """Sum is the unevaluated `Sum0+Weight` for a `Value-Weight` pair: a step for `foldl/4`."""
    return ("+", total, _pair(pair)[2])

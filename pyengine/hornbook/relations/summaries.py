"""Counts, sums and extremes for groups of rows, and the standard order of a column's terms."""

from itertools import pairwise

import numpy as np

from ..terms.order import sort_key
from ..terms.term import Term, deref, indicator
from .arithmetic import evaluate
from .codes import EXACT, Codes, Column, Declined, Numbers, Positions
from .keys import Groups
from .table import Table


def by_group(
    summary: Term, table: Table, groups: Positions, count: int, is_reordered: bool
) -> tuple[Positions, Numbers]:
    """The groups for which `aggregate_all/3` succeeds, and its result for each of those."""
    summary = deref(summary)
    key, every = indicator(summary), np.arange(count)
    if key in (("count", 0), ("count", 1)):
        return every, Numbers(np.bincount(groups, minlength=count).astype(np.float64), True)
    if key not in (("sum", 1), ("max", 1), ("min", 1)):
        raise Declined
    numbers = evaluate(table, summary[1]) if table.size else Numbers(0.0, True)
    values, whole = (np.broadcast_to(part, table.size) for part in numbers)
    if key[0] == "sum":
        # `bincount` adds from left to right, as Prolog does, so floats round alike.
        if np.abs(values).sum() >= EXACT or (is_reordered and not whole.all()):
            raise Declined
        sums = np.bincount(groups, values, count).astype(np.float64)
        return every, Numbers(sums, np.bincount(groups, ~whole, count) == 0)
    signed = values if key[0] == "max" else -values
    best = np.full(count, -np.inf)
    np.maximum.at(best, groups, signed)
    wins = signed == best[groups]
    integers, floats = (np.bincount(groups, wins & side, count) > 0 for side in (whole, ~whole))
    if np.any(integers & floats) or np.any(floats & (best == 0)):
        raise Declined  # which of 1 and 1.0, or of 0.0 and -0.0, Prolog keeps would show
    kept = np.flatnonzero(integers | floats)
    return kept, Numbers(best[kept] if key[0] == "max" else -best[kept], integers[kept])


def standard_ranks(codes: Codes, column: Column) -> Column:
    """Numbers that are in the standard order of the column's terms."""
    if not (column & 1).any():
        return column
    groups = Groups([column])
    terms = codes.terms(column[groups.firsts()])
    keys = terms if set(map(type, terms)) == {str} else list(map(sort_key, terms))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    if keys is not terms and not all(keys[a] < keys[b] for a, b in pairwise(order)):
        raise Declined
    ranks = np.zeros(len(order), np.int64)
    ranks[order] = np.arange(len(order))
    return ranks[groups.own]

"""The constants to try where a mode has `#type`: values that the examples hold."""

from collections.abc import Sequence

import numpy as np

from ...relations.arithmetic import COMPARISONS
from ...relations.codes import Column, Declined, Mask
from ...relations.keys import Groups
from ...relations.relation import Relation
from ...relations.table import Table
from ...terms.errors import PrologError
from ...terms.term import Var, indicator
from ...terms.walk import variables
from ..cases import is_about_unbound_argument
from ..groundings import CASE, Groundings
from .language import Literal

_MOST_CONSTANTS = 200
_MOST_THRESHOLDS = 32
_MOST_TRIED_BY_PROLOG = 24


def with_candidates(scope: Groundings, table: Table, literal: Literal, most: int) -> Table:
    """The table once for each value of a literal's holes; as it is, if a join will give them."""
    goal = scope.keyed(literal.atom)
    is_plain = scope.calls.facts(goal) is not None or indicator(goal) == ("=", 2)
    if is_plain and not literal.is_negated:
        return table
    is_comparison = indicator(goal)[0] in COMPARISONS
    found = None
    if not is_comparison:
        try:
            found = scope.extend(table, literal.atom, most)
        except PrologError as error:
            if not is_about_unbound_argument(error):
                raise
        except Declined:
            pass
    if found is not None and (found.size or is_plain):
        columns = [found.columns[hole] for hole in literal.holes]
    else:  # a test, such as X >= C: try the values that its inputs take
        inputs = [table.columns[v] for v in variables(literal.atom) if v in table.columns]
        if not inputs or (is_comparison and np.isnan(table.codes.numbers(inputs[0]).values).any()):
            raise Declined
        columns = [inputs[0]] * len(literal.holes)
    room = most // max(table.size, 1)
    count = min(_MOST_THRESHOLDS if is_comparison else _MOST_TRIED_BY_PROLOG, room)
    if not count:
        raise Declined
    return table.join(_typical(table, columns, count), literal.holes, most)


def _typical(table: Table, columns: Sequence[Column], count: int) -> Relation:
    """At most `count` distinct rows: the commonest, or for numbers, evenly spaced quantiles."""
    if not len(columns[0]):
        return Relation.of_columns(columns, 0)
    groups = Groups(columns)
    rows = groups.firsts()
    if groups.count > count:
        numbers = table.codes.numbers(columns[0]).values
        if np.isnan(numbers).any():
            rows = rows[np.argsort(-np.bincount(groups.own), kind="stable")[:count]]
        else:
            quantiles = ((np.arange(count) + 0.5) * len(numbers) / count).astype(np.intp)
            rows = rows[np.unique(groups.own[np.argsort(numbers, kind="stable")[quantiles]])]
    return Relation.of_columns([column[rows] for column in columns], len(rows))


def most_supported(table: Table, holes: Sequence[Var], positive: Mask) -> Table:
    """The rows whose constants are among the commonest in positive examples."""
    if table.size <= _MOST_CONSTANTS:
        return table
    groups = Groups([table.columns[hole] for hole in holes])
    if groups.count <= _MOST_CONSTANTS:
        return table
    support = np.bincount(groups.own, positive[table.columns[CASE]])
    kept = np.zeros(groups.count, bool)
    kept[np.argsort(-support, kind="stable")[:_MOST_CONSTANTS]] = True
    return table.where(kept[groups.own])

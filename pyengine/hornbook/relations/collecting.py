"""`findall/3`, `aggregate_all/3`, `bagof/3` and `setof/3`, from a goal's table to terms."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat

import numpy as np

from ..terms.term import Term, Var, deref, indicator, is_compound, make_list
from ..terms.walk import copy, is_ground, variables
from . import summaries
from .arithmetic import evaluate
from .codes import Declined, Positions
from .goals import Joins
from .keys import Groups
from .table import Table

_MOST_ANSWERS = 20_000_000
_DEEPEST = 40


def collect(joins: Joins, collector: Term) -> tuple[Term, Term]:
    """The variables that group the answers, and a list with the result of each solution.
    For `bagof/3` and `setof/3` a result comes with values for those variables."""
    name, template, goal, result = map(deref, collector)
    if name == "findall":
        return "[]", make_list([make_list(instances(joins, template, goal))])
    if name == "aggregate_all":
        return "[]", make_list(_aggregated(joins, template, goal))
    if type(result) is not Var:
        raise Declined
    local = set(variables(template))
    while is_compound(goal, "^", 2):
        local.update(variables(goal[1]))
        goal = deref(goal[2])
    witness = ("", *[variable for variable in variables(goal) if variable not in local])
    return witness, make_list(_bags(joins, template, goal, witness, name == "setof"))


def instances(joins: Joins, template: Term, goal: Term) -> list[Term]:
    return _terms(_gathered(joins, goal, variables(template)), template)


def _gathered(joins: Joins, goal: Term, named: Sequence[Var]) -> Table:
    pieces, size = [], 0
    for table in joins.solutions(goal, set(named)):
        if table.size:
            pieces.append([table.bound(variable) for variable in named])
        if (size := size + table.size) > _MOST_ANSWERS:
            raise Declined
    columns = [np.concatenate(parts) for parts in zip(*pieces, strict=True)]
    return Table(joins.codes, dict(zip(named, columns, strict=False)), size)


def _terms(table: Table, template: Term) -> list[Term]:
    def built(term: Term, depth: int) -> Iterable[Term]:
        term = deref(term)
        if type(term) is Var:
            return table.codes.terms(table.columns[term])
        if is_ground(term):
            return repeat(copy(term), table.size)
        if depth > _DEEPEST:
            raise Declined
        return list(zip(repeat(term[0]), *[built(part, depth + 1) for part in term[1:]]))

    return list(built(template, 0)) if table.size else []


def _in_order(table: Table, named: Sequence[Var], *, distinct: bool) -> Positions:
    """The rows in the standard order of these variables' values, equal ones as they stand."""
    if not named or not table.size:
        return np.arange(min(table.size, 1) if distinct else table.size)
    groups = Groups([summaries.standard_ranks(table.codes, table.columns[v]) for v in named])
    return groups.firsts() if distinct else np.argsort(groups.own, kind="stable")


def _bags(joins: Joins, template: Term, goal: Term, witness: Term, is_set: bool) -> list[Term]:
    joins.may_reorder = is_set
    free, own = list(witness[1:]), variables(template)
    table = _gathered(joins, goal, free + own)
    if not table.size:
        return []
    table = table.take(_in_order(table, free + own if is_set else free, distinct=is_set))
    starts = np.zeros(table.size, bool)
    starts[0] = True
    for variable in free:
        starts[1:] |= table.columns[variable][1:] != table.columns[variable][:-1]
    firsts, items = np.flatnonzero(starts), _terms(table, template)
    bags = [make_list(items[a:b]) for a, b in pairwise([*firsts.tolist(), table.size])]
    return list(zip(repeat("-"), _terms(table.take(firsts), witness), bags))


def _aggregated(joins: Joins, summary: Term, goal: Term) -> list[Term]:
    key, named = indicator(summary), variables(summary)
    joins.may_reorder = key not in (("bag", 1), ("max", 2), ("min", 2))
    if key in (("count", 0), ("count", 1)):
        return [sum(table.size for table in joins.solutions(goal, set()))]
    if key not in (
        ("sum", 1),
        ("max", 1),
        ("min", 1),
        ("bag", 1),
        ("set", 1),
        ("max", 2),
        ("min", 2),
    ):
        raise Declined
    table = _gathered(joins, goal, named)
    if key[0] in ("bag", "set"):
        if key[0] == "set":
            table = table.take(_in_order(table, named, distinct=True))
        return [make_list(_terms(table, summary[1]))]
    if key[1] == 2:
        return _with_witness(table, summary)
    groups = np.zeros(table.size, np.intp)
    kept, values = summaries.by_group(summary, table, groups, 1, joins.is_reordered)
    return table.codes.terms(table.codes.from_numbers(values, len(kept)))


def _with_witness(table: Table, summary: Term) -> list[Term]:
    if not table.size:
        return []
    values = np.broadcast_to(evaluate(table, summary[1]).values, table.size)
    best = table.take(np.array([values.argmax() if summary[0] == "max" else values.argmin()]))
    (value,) = best.codes.terms(best.codes.from_numbers(evaluate(best, summary[1]), 1))
    return [(summary[0], value, *_terms(best, summary[2]))]

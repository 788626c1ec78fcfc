"""Programs of one-headed clauses with certain bodies, which need only a count of groundings."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..relations.codes import Declined, Floats
from ..relations.table import Table, TooManyRows
from ..terms.term import Term, Var, indicator, operands
from ..terms.walk import variables, variant_key
from .annotated import Annotated
from .groundings import MOST_ROWS, Calls, Groundings
from .keyed import with_key


class Instance(NamedTuple):
    """A clause with values for its `arguments`, and its groundings in each example."""

    clause: Annotated
    values: Sequence[Term]
    counts: Floats


def instances(
    calls: Calls, program: Sequence[Annotated], atoms: Sequence[Term], single_var: bool
) -> list[Instance]:
    """Raises `Declined` where a body leaves a variable unbound."""
    rows: dict[tuple[str, int], list[int]] = {}
    for row, atom in enumerate(atoms):
        rows.setdefault(indicator(atom), []).append(row)
    scopes = {key: Groundings(calls, [atoms[row] for row in own]) for key, own in rows.items()}
    found = []
    for clause in program:
        key = indicator(with_key(clause.heads[0], "key"))
        counted = _count(scopes[key], clause) if key in scopes else []
        for values, own in counted:
            counts = np.zeros(len(atoms))
            counts[rows[key]] = np.minimum(own, 1) if single_var else own
            found.append(Instance(clause, values, counts))
        if not counted and not clause.arguments:
            found.append(Instance(clause, [], np.zeros(len(atoms))))
    return found


def _count(scope: Groundings, clause: Annotated) -> list[tuple[list[Term], Floats]]:
    """Parts of a body that share only the head's variables are counted apart, and multiplied."""
    start = scope.start(clause.heads[0])
    goals = [goal for goal in operands(clause.body, ",") if indicator(goal) != ("true", 0)]
    tied, *apart = _parts(goals, set(start.columns), set(clause.arguments))
    factor = np.ones(scope.size)
    for part in apart:
        factor *= sum(map(scope.counts, _tables(scope, start, part)))
    found: dict[Hashable, tuple[list[Term], Floats]] = {}
    for table in _tables(scope, start, tied):
        if not all(variable in table.columns for variable in clause.arguments):
            raise Declined
        for values, counts in zip(*scope.counts_by(table, clause.arguments), strict=True):
            total = found.setdefault(variant_key(("", *values)), (values, np.zeros(scope.size)))[1]
            total += counts * factor
    return [pair for pair in found.values() if pair[1].any()]


def _parts(goals: list[Term], given: set[Var], tied: set[Var]) -> list[list[Term]]:
    """The goals in connected groups. The first has all that touch a `tied` variable."""
    parts: list[tuple[set[Var], list[int]]] = [(tied - given, [])]
    for number, goal in enumerate(goals):
        own = set(variables(goal)) - given
        linked = [part for part in parts if part[0] & own] or [(own, [])]
        for other in linked[1:]:
            linked[0][0].update(other[0])
            linked[0][1].extend(other[1])
        parts = [part for part in parts if not any(part is other for other in linked[1:])]
        if not any(part is linked[0] for part in parts):
            parts.append(linked[0])
        linked[0][0].update(own)
        linked[0][1].append(number)
    return [[goals[number] for number in sorted(numbers)] for _, numbers in parts]


def _tables(scope: Groundings, start: Table, goals: list[Term]) -> Iterator[Table]:
    """All the groundings, in as many pieces as memory asks for."""
    pending = [(start, 0)]
    while pending:
        table, done = pending.pop()
        if done == len(goals):
            yield table
            continue
        try:
            most = MOST_ROWS if table.size > 1 else 2**31
            pending.append((scope.extend(table, goals[done], most), done + 1))
        except TooManyRows:
            halves = np.array_split(np.arange(table.size), 2)
            pending += [(table.take(rows), done) for rows in halves]

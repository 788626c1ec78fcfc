"""The groundings of a clause's body in every example at once, as a table."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..model.goals import bound_variables
from ..prolog.clauses import Predicate
from ..relations import arithmetic
from ..relations.codes import Column, Declined, Floats, Mask
from ..relations.keys import Groups
from ..relations.relation import Relation, store_of
from ..relations.table import Table, TooManyRows
from ..terms.term import Term, Var, deref, indicator, make_list, new_var
from ..terms.unify import mark, undo, unify
from ..terms.walk import copy, is_ground, variables, variant_key
from .keyed import all_solutions, keyed_body, with_key

if TYPE_CHECKING:
    from ..prolog.machine import Machine

# The columns that every table has: the example's number, and its model's name.
CASE, KEY = new_var(), new_var()
MOST_ROWS = 1_000_000


class Calls:
    """Runs a goal on a table: by a join for facts, and else by Prolog, once for each input."""

    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self._store = store_of(machine)
        self.codes = self._store.codes
        self._facts: dict[Predicate, Relation | None] = {}
        self._answers: dict[Hashable, dict[tuple[int, ...], list[tuple[int, ...]]]] = {}

    def facts(self, goal: Term) -> Relation | None:
        """A keyed goal's facts, if it has nothing else. The background's have no key."""
        predicate = self.machine.predicates.get(indicator(goal))
        if predicate is None or type(goal) is not tuple:
            return None
        if predicate not in self._facts:
            relation = None
            if not predicate.not_ground:
                relation = self._store.facts(predicate)
            elif all(_is_background_fact(c.head, c.body) for c in predicate.clauses):
                atoms = [clause.head[1:] for clause in predicate.clauses]
                relation = Relation.of_atoms(atoms, predicate.arity - 1, self.codes)
            self._facts[predicate] = relation and relation.distinct()
        return self._facts[predicate]

    def extend(self, table: Table, goal: Term, most: int) -> Table:
        """Each row's distinct solutions. Declines a solution that is not ground."""
        try:
            if (relation := self.facts(goal)) is not None:
                return table.join(relation, goal[len(goal) - relation.arity :], most)
            name, arity = indicator(goal)
            if arity == 2 and name in arithmetic.COMPARISONS:
                return table.where(arithmetic.compare(table, *goal))
            if arity == 2 and name in ("=", "==", "\\=", "\\=="):
                left, right = table.value(goal[1]), table.value(goal[2])
                if left is not None and right is not None:
                    return table.where((left == right) != name.startswith("\\"))
        except TooManyRows:
            raise
        except Declined:
            pass
        return self._by_prolog(table, goal, most)

    def _by_prolog(self, table: Table, goal: Term, most: int) -> Table:
        used = variables(goal)
        inputs = [variable for variable in used if variable in table.columns]
        outputs = [variable for variable in bound_variables(goal) if variable not in table.columns]
        columns = [table.columns[variable] for variable in inputs]
        keys: list[tuple[int, ...]] = [()] if table.size else []
        if table.size and inputs:
            firsts = Groups(columns).firsts()
            keys = list(zip(*[column[firsts].tolist() for column in columns], strict=True))
        known = self._answers.setdefault(variant_key(("", goal, *inputs)), {})
        if missing := [key for key in keys if key not in known]:
            known.update(self._solve(goal, inputs, outputs, missing))
        rows = [key + answer for key in keys for answer in known[key]]
        matrix = np.array(rows, np.int64).reshape(len(rows), len(inputs) + len(outputs))
        return table.join(Relation.of_columns(list(matrix.T), len(rows)), inputs + outputs, most)

    def _solve(
        self, goal: Term, inputs: list[Var], outputs: list[Var], keys: list[tuple[int, ...]]
    ) -> dict[tuple[int, ...], list[tuple[int, ...]]]:
        number = new_var()
        calls = make_list([("", i, *map(self.codes.term, key)) for i, key in enumerate(keys)])
        each = (":", "lists", ("member", ("", number, *inputs), calls))
        found: list[dict[tuple[int, ...], None]] = [{} for _ in keys]
        for _, i, *values in all_solutions(self.machine, ("", number, *outputs), (",", each, goal)):
            if not all(type(value) in (str, int) or is_ground(value) for value in values):
                raise Declined
            found[i][tuple(map(self.codes.of, values))] = None
        return {key: list(answers) for key, answers in zip(keys, found, strict=True)}


def _is_background_fact(head: Term, body: Term) -> bool:
    is_fact = type(body) is str and body == "true"
    return is_fact and type(head[1]) is Var and is_ground(("", *head[2:]))


class Groundings:
    """Tables over some examples of one predicate. Heads and goals are given without their keys."""

    def __init__(self, calls: Calls, atoms: Sequence[Term]) -> None:
        self.calls = calls
        self.size = len(atoms)
        self._atoms = atoms
        self._predicate = indicator(atoms[0])
        self._own = Relation.of_atoms(atoms, self._predicate[1], calls.codes)

    def start(self, head: Term) -> Table:
        """A row for each example that a head matches."""
        head, codes = with_key(head, KEY), self.calls.codes
        try:
            _, cases, free = Table(codes, {}, 1).matches(self._own, head[1:], self.size)
            columns = {v: self._own.column(position)[cases] for v, position in free.items()}
        except Declined:
            named, found, start = variables(head), {}, mark()
            for case, atom in enumerate(self._atoms):
                if unify(head, atom):
                    found[case] = copy(("", *named))
                undo(start)
            cases = np.array(list(found), np.intp)
            values = Relation.of_atoms(list(found.values()), len(named), codes)
            columns = {variable: values.column(i) for i, variable in enumerate(named)}
        return Table(codes, {CASE: cases.astype(np.int64), **columns}, len(cases))

    def keyed(self, goal: Term) -> Term:
        return keyed_body(self.calls.machine, goal, KEY)

    def extend(self, table: Table, goal: Term, most: int = MOST_ROWS) -> Table:
        """A goal of the predicted predicate sees the model's atoms other than the example."""
        goal = self.keyed(goal)
        table = self.calls.extend(table, goal, most)
        if indicator(goal) != self._predicate:
            return table
        return table.where(~self._is_the_example(table, goal))

    def _is_the_example(self, table: Table, goal: Term) -> Mask:
        same = np.ones(table.size, bool)
        for position, argument in enumerate(goal[1:]):
            same &= _values(table, argument) == self._own.column(position)[table.columns[CASE]]
        return same

    def counts(self, table: Table) -> Floats:
        cases = table.columns[CASE].astype(np.intp)
        return np.bincount(cases, minlength=self.size).astype(np.float64)

    def counts_by(self, table: Table, named: Sequence[Var]) -> tuple[list[list[Term]], Floats]:
        """Each distinct value of some variables, with a row of counts."""
        if not named or not table.size:
            return ([], np.zeros((0, self.size))) if named else ([[]], self.counts(table)[None])
        groups = Groups([table.columns[variable] for variable in named])
        firsts = groups.firsts()
        values = [table.codes.terms(table.columns[variable][firsts]) for variable in named]
        cells = (groups.own * self.size + table.columns[CASE]).astype(np.intp)
        counts = np.bincount(cells, minlength=groups.count * self.size).astype(np.float64)
        return [list(row) for row in zip(*values, strict=True)], counts.reshape(-1, self.size)


def _values(table: Table, term: Term) -> Column:
    """The codes of a term all of whose variables the table binds."""
    if type(term := deref(term)) is Var:
        return table.columns[term]
    named = variables(term)
    if not named:
        return np.full(table.size, table.codes.of(copy(term)), np.int64)
    rows = zip(*[table.codes.terms(table.columns[variable]) for variable in named], strict=True)
    return table.codes.column([copy(term, dict(zip(named, row, strict=True))) for row in rows])

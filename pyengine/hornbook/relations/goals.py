"""Running a goal on a table. Anything whose outcome might differ from Prolog's is declined."""

from collections.abc import Iterator, Sequence, Set
from typing import TYPE_CHECKING

import numpy as np

from ..prolog.clauses import Clause, Predicate
from ..terms.term import (
    NIL,
    Term,
    Var,
    conjunction,
    deref,
    indicator,
    is_compound,
    new_var,
    operands,
    split_list,
)
from ..terms.walk import copy, is_ground, variables
from . import arithmetic, summaries
from .codes import Column, Declined, Mask, Positions
from .keys import Groups, first_of_each
from .relation import Relation, store_of
from .table import Table, TooManyRows

if TYPE_CHECKING:
    from ..prolog.machine import Machine

MOST_ROWS = 1_000_000
_MOST_CLAUSES, _MOST_STEPS_INLINED, _DEEPEST = 20, 400, 12
_TYPE_TESTS: dict[str, tuple[type, ...]] = {
    "integer": (int,),
    "float": (float,),
    "number": (int, float),
    "atom": (str,),
    "atomic": (int, float, str),
    "nonvar": (int, float, str),
}
_ORDERINGS = {"@<": np.less, "@>": np.greater, "@=<": np.less_equal, "@>=": np.greater_equal}


class Joins:
    """One evaluation. `wanted` always holds the variables that something later will look at."""

    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self.store = store_of(machine)
        self.codes = self.store.codes
        self.rows = 0  # made so far, as a measure of the work that Prolog is spared
        self.may_reorder = False  # whether the caller can do without Prolog's order
        self.is_reordered = False
        self.given: dict[str, Relation] = {}  # what goals of these names read
        self._inlining: list[Predicate] = []
        self._inlined = 0

    def solutions(
        self, goal: Term, wanted: Set[Var], start: Table | None = None
    ) -> Iterator[Table]:
        """All of them, in order, and in as many pieces as memory asks for."""
        goals = operands(goal, ",")
        later = _needed_after(goals, wanted)
        pending = [(start or Table(self.codes, {}, 1), 0)]
        while pending:
            table, done = pending.pop()
            self._inlined = 0
            if done == len(goals):
                yield table
            elif table.size == 1 and (body := self._only_body(goals[done])) is not None:
                self._inlining.append(self.machine.predicates[indicator(goals[done])])
                try:
                    yield from self.solutions(
                        conjunction([body, *goals[done + 1 :]]), wanted, table
                    )
                finally:
                    self._inlining.pop()
            elif table.size:
                try:
                    pending.append((self._step(table, goals[done], later[done]), done + 1))
                except TooManyRows as excess:
                    if table.size == 1:
                        raise
                    pieces = min(table.size, 2 * excess.rows // MOST_ROWS + 1)
                    parts = np.array_split(np.arange(table.size), pieces)
                    pending += [(table.take(rows), done) for rows in reversed(parts)]

    def run(self, table: Table, goal: Term, wanted: Set[Var]) -> Table:
        goals = operands(goal, ",")
        for part, later in zip(goals, _needed_after(goals, wanted), strict=True):
            if table.size:
                table = self._step(table, part, later)
        return table

    def tabled(self, table: Table, predicate: Predicate, goal: Term) -> Relation:
        raise Declined

    def _step(self, table: Table, goal: Term, wanted: Set[Var]) -> Table:
        if type(goal) is not tuple and type(goal) is not str:
            raise Declined
        predicate = self.machine.predicates.get(indicator(goal))
        arguments = goal[1:] if type(goal) is tuple else ()
        if facts := self.given.get(indicator(goal)[0]):
            table = table.join(facts, arguments, max(MOST_ROWS, facts.size), wanted)
        elif predicate is None:
            table = self._builtin(table, goal, wanted)
        elif predicate.tabled or not predicate.not_ground:
            facts = self.tabled(table, predicate, goal) if predicate.tabled else None
            facts = facts or self.store.facts(predicate)
            table = table.join(facts, arguments, max(MOST_ROWS, facts.size, table.size), wanted)
        else:
            bodies = [_body_for(clause, arguments) for clause in self._clauses_of(predicate)]
            self._inlining.append(predicate)
            try:
                table = self._either(table, bodies, wanted)
            finally:
                self._inlining.pop()
        self.rows += table.size
        return table

    def _clauses_of(self, predicate: Predicate) -> list[Clause]:
        self._inlined += predicate.count
        is_too_much = predicate.count > _MOST_CLAUSES or self._inlined > _MOST_STEPS_INLINED
        if is_too_much or predicate in self._inlining or len(self._inlining) > _DEEPEST:
            raise Declined
        return predicate.clauses

    def _only_body(self, goal: Term) -> Term | None:
        """The body of a predicate of one rule, whose joins can then be split into pieces too."""
        predicate = self.machine.predicates.get(indicator(goal)) if type(goal) is tuple else None
        if (
            predicate is None
            or predicate.tabled
            or not predicate.count == predicate.not_ground == 1
        ):
            return None
        return _body_for(self._clauses_of(predicate)[0], goal[1:])

    def _builtin(self, table: Table, goal: Term, wanted: Set[Var]) -> Table:
        name, arity = key = indicator(goal)
        if key in self.machine.defined:
            raise Declined
        if arity == 2 and name in arithmetic.COMPARISONS:
            return table.where(arithmetic.compare(table, *goal), wanted)
        if arity == 2 and name in ("==", "\\==", "\\=", *_ORDERINGS):
            left, right = table.bound(goal[1]), table.bound(goal[2])
            if name in _ORDERINGS:
                ranks = summaries.standard_ranks(self.codes, np.concatenate([left, right]))
                return table.where(
                    _ORDERINGS[name](ranks[: table.size], ranks[table.size :]), wanted
                )
            return table.where((left == right) == (name == "=="), wanted)
        if arity == 1 and name in _TYPE_TESTS:
            return table.where(self._passes(name, table.bound(goal[1])), wanted)
        match key:
            case ("member", 2):
                return table.join(self._listed(goal), goal[1:2], MOST_ROWS, wanted)
            case ("between", 3):
                return _between(table, goal)
            case ("true", 0):
                return table
            case ("fail" | "false", 0):
                return table.take(np.zeros(0, np.intp))
            case ("=", 2):
                source, target = goal[1:] if table.value(goal[1]) is not None else goal[:0:-1]
                return table.unified(target, table.bound(source))
            case ("is", 2):
                value = arithmetic.evaluate(table, goal[2])
                return table.unified(goal[1], self.codes.from_numbers(value, table.size))
            case ("\\+" | "not", 1):
                fails = np.ones(table.size, bool)
                fails[self._apart(table, goal[1], wanted)[1]] = False
                return table.where(fails, wanted)
            case (";", 2) if is_compound(deref(goal[1]), "->", 2):
                _, condition, then = deref(goal[1])
                return self._if_then_else(table, condition, then, goal[2], wanted)
            case (";", 2):
                return self._either(table, goal[1:], wanted)
            case ("->", 2):
                return self._if_then_else(table, goal[1], goal[2], "fail", wanted)
            case ("aggregate_all", 3):
                found, rows = self._apart(table, goal[2], wanted, set(variables(goal[1])))
                kept, values = summaries.by_group(
                    goal[1], found, rows, table.size, self.is_reordered
                )
                table = table.take(kept)
                return table.unified(goal[3], self.codes.from_numbers(values, table.size))
        raise Declined

    def _passes(self, test: str, column: Column) -> Mask:
        groups = Groups([column])
        terms = self.codes.terms(column[groups.firsts()])
        if not set(map(type, terms)) <= {int, float, str} or NIL in terms:
            raise Declined
        return np.array([type(term) in _TYPE_TESTS[test] for term in terms])[groups.own]

    def _listed(self, goal: Term) -> Relation:
        """The values that `member/2` gives from a ground list."""
        items, tail = split_list(goal[2])
        if type(tail) is not str or tail != NIL or not is_ground(goal[2]):
            raise Declined
        return Relation.of_columns([self.codes.column(list(map(copy, items)))], len(items))

    def _apart(
        self, table: Table, goal: Term, later: Set[Var], wanted: Set[Var] = frozenset()
    ) -> tuple[Table, Positions]:
        """The solutions of a goal whose bindings are not kept, and the row that each is for."""
        if any(variable in later for variable in variables(goal) if variable not in table.columns):
            raise Declined  # a call with that variable bound would mean something else
        row, numbered = _numbered(table)
        found = self.run(numbered, goal, {row, *wanted})
        return found, (found.columns[row] if found.size else np.zeros(0)).astype(np.intp)

    def _either(self, table: Table, branches: Sequence[Term], wanted: Set[Var]) -> Table:
        if len(branches) == 1:
            return self.run(table, branches[0], wanted)
        row, numbered = _numbered(table)
        return _merged(
            [self.run(numbered, branch, {row, *wanted}) for branch in branches], row, wanted
        )

    def _if_then_else(
        self, table: Table, condition: Term, then: Term, otherwise: Term, wanted: Set[Var]
    ) -> Table:
        own = {variable for variable in variables(then) if variable not in wanted}
        found, rows = self._apart(table, condition, wanted, own)
        if self.is_reordered:
            raise Declined
        first = first_of_each([rows.astype(np.int64)], len(rows))
        row, numbered = _numbered(table)
        taken = numbered.take(rows[first])
        taken.columns |= {v: column[first] for v, column in found.columns.items() if v in own}
        left = numbered.take(np.setdiff1d(np.arange(table.size), rows))
        parts = [self.run(taken, then, {row, *wanted}), self.run(left, otherwise, {row, *wanted})]
        return _merged(parts, row, wanted)


def _between(table: Table, goal: Term) -> Table:
    low, high, given = table.bound(goal[1]), table.bound(goal[2]), table.value(goal[3])
    if any(column is not None and (column & 1).any() for column in (low, high, given)):
        raise Declined
    if given is not None:
        return table.where((low <= given) & (given <= high))
    sizes = np.maximum((high - low) // 2 + 1, 0)
    if (total := int(sizes.sum(dtype=np.float64))) > MOST_ROWS:
        raise TooManyRows(total)
    rows = np.repeat(np.arange(table.size), sizes.astype(np.intp))
    steps = np.arange(total) - (np.cumsum(sizes) - sizes)[rows]
    return table.take(rows).unified(goal[3], low[rows] + 2 * steps)


def _needed_after(goals: list[Term], wanted: Set[Var]) -> list[Set[Var]]:
    needed = [wanted]
    for goal in reversed(goals[1:]):
        needed.append({*needed[-1], *variables(goal)})
    return needed[::-1]


def _body_for(clause: Clause, arguments: Sequence[Term]) -> Term:
    """A clause's body for a call, after goals that unify what the head asks for."""
    renamed: dict[Var, Term] = {}
    tests = []
    for own, given in zip(clause.head[1:] if arguments else (), arguments, strict=True):
        if type(own := deref(own)) is Var and own not in renamed:
            renamed[own] = given
        else:
            tests.append((given, own))
    unifying = [("=", given, copy(own, renamed)) for given, own in tests]
    return conjunction([*unifying, copy(clause.body, renamed)])


def _numbered(table: Table) -> tuple[Var, Table]:
    row = new_var()
    return row, table.adding(row, np.arange(table.size, dtype=np.int64))


def _merged(parts: list[Table], row: Var, wanted: Set[Var]) -> Table:
    """The branches' solutions, those for each row together, as backtracking would find them."""
    parts = [part for part in parts if part.size] or parts[:1]
    named = [{variable for variable in part.columns if variable in wanted} for part in parts]
    if any(each != named[0] for each in named):
        raise Declined
    if len(parts) == 1:
        return parts[0]
    if (size := sum(part.size for part in parts)) > 4 * MOST_ROWS:
        raise TooManyRows(size)
    order = np.argsort(np.concatenate([part.columns[row] for part in parts]), kind="stable")
    columns = {v: np.concatenate([part.columns[v] for part in parts])[order] for v in named[0]}
    return Table(parts[0].codes, columns, size)

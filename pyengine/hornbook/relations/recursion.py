"""Tabled predicates over facts, by rounds of joins on what the last round found.

A left-recursive one gets its answers in the tabling engine's own order. Any other recursion is
solved bottom up (semi-naively), and only for a caller to whom the order cannot show.
"""

from collections import deque
from typing import NamedTuple

from ..prolog.clauses import Predicate
from ..terms.term import Term, conjunction, indicator, most_general, operands
from ..terms.unify import mark, undo, unify
from ..terms.walk import copy, variables, variant_key
from .codes import Declined
from .distinct import DistinctRows
from .goals import Joins
from .relation import Relation
from .table import Table

_MOST_CLAUSES = 20
_MOST_ANSWERS = 10_000_000
# A round costs as much as Prolog's work on some dozens of answers, so thin ones do not pay.
_FREE_ROUNDS, _ANSWERS_A_ROUND = 30, 25


class _Rule(NamedTuple):
    head: Term
    goals: list[Term]


class _Kept(NamedTuple):
    relation: Relation
    is_reordered: bool
    codes: object


class TabledJoins(Joins):
    _open: frozenset[Predicate] = frozenset()

    def tabled(self, table: Table, predicate: Predicate, goal: Term) -> Relation:
        is_plain = predicate.is_declared_tabled and not predicate.table_modes
        if not is_plain or predicate in self._open or not predicate.arity:
            raise Declined
        if not predicate.not_ground:
            return self.store.facts(predicate).distinct()
        if any(variable in table.columns for variable in variables(goal)):
            raise Declined
        # Kept with the engine's tables, so that it lasts exactly as long as they do.
        tables, key = self.machine.tables.of(predicate), ("columns", variant_key(goal))
        kept: _Kept | None = tables.get(key)
        if kept is None:
            if tables and not any(type(each) is _Kept for each in tables.values()):
                raise Declined
            kept = tables[key] = self._solve(predicate, copy(goal))
        if kept.codes is not self.codes or (kept.is_reordered and not self.may_reorder):
            raise Declined
        self.is_reordered |= kept.is_reordered
        return kept.relation

    def _solve(self, predicate: Predicate, call: Term) -> _Kept:
        cycle, outer, was_reordered = self._cycle_of(predicate), self._open, self.is_reordered
        rules = _rules_for(predicate, call)
        self._open, self.is_reordered = outer | cycle, False
        try:
            if len(cycle) == 1 and all(self._is_left_linear(rule, call) for rule in rules):
                relation = self._in_order(predicate, rules)
            elif self.may_reorder and len(set(variables(call))) == predicate.arity:
                self.is_reordered = True
                relation = self._bottom_up(cycle)[predicate]
            else:
                raise Declined
            return _Kept(relation, self.is_reordered, self.codes)
        finally:
            self._open, self.is_reordered = outer, was_reordered

    def _called(self, goal: Term) -> Predicate | None:
        predicate = self.machine.predicates.get(indicator(goal)) if type(goal) is tuple else None
        return predicate if predicate and predicate.tabled and predicate.not_ground else None

    def _cycle_of(self, predicate: Predicate) -> frozenset[Predicate]:
        """It, and the tabled predicates that it calls and that call it, all by plain goals."""
        callees: dict[Predicate, set[Predicate]] = {}
        pending = [predicate]
        for caller in pending:
            if caller not in callees:
                rules = _rules_for(caller, most_general(*caller.key))
                callees[caller] = {p for r in rules for g in r.goals if (p := self._called(g))}
                pending += callees[caller]
        cycle = {predicate}
        while more := {caller for caller, called in callees.items() if called & cycle} - cycle:
            cycle |= more
        if not all(member.is_declared_tabled and not member.table_modes for member in cycle):
            raise Declined
        return frozenset(cycle)

    def _is_left_linear(self, rule: _Rule, call: Term) -> bool:
        recursive = [i for i, goal in enumerate(rule.goals) if indicator(goal) == indicator(call)]
        return not recursive or (
            recursive == [0] and variant_key(rule.goals[0]) == variant_key(call)
        )

    def _derive(self, rule: _Rule, start: Table, first: int, answers: DistinctRows) -> None:
        for table in self.solutions(
            conjunction(rule.goals[first:]), set(variables(rule.head)), start
        ):
            if table.size:
                answers.add([table.bound(argument) for argument in rule.head[1:]])
            if len(answers) > _MOST_ANSWERS:
                raise Declined

    def _in_order(self, predicate: Predicate, rules: list[_Rule]) -> Relation:
        """Each recursive rule reads answers until there is none left, and then waits its turn."""
        answers, unit = DistinctRows(predicate.arity), Table(self.codes, {}, 1)
        read: dict[int, int] = {}
        for number, rule in enumerate(rules):
            if indicator(rule.goals[0]) == predicate.key:
                read[number] = 0
            else:
                self._derive(rule, unit, 0, answers)
        waiting, rounds = deque(read), 0
        while waiting:
            number, before = waiting.popleft(), len(answers)
            while read[number] < len(answers):
                new, read[number] = answers.between(read[number], len(answers)), len(answers)
                start = unit.join(new, rules[number].goals[0][1:], new.size)
                self._derive(rules[number], start, 1, answers)
                _require_progress(rounds := rounds + 1, len(answers))
            if len(answers) > before:
                waiting += [other for other in read if other != number and other not in waiting]
        return answers.between(0, len(answers))

    def _bottom_up(self, cycle: frozenset[Predicate]) -> dict[Predicate, Relation]:
        answers = {member: DistinctRows(member.arity) for member in cycle}
        recursive = []
        for member in cycle:
            for rule in _rules_for(member, most_general(*member.key)):
                calls = {i: p for i, g in enumerate(rule.goals) if (p := self._called(g)) in cycle}
                recursive += [(member, rule, calls, position) for position in calls]
                if not calls:
                    self._derive(rule, Table(self.codes, {}, 1), 0, answers[member])
        done, rounds = dict.fromkeys(cycle, 0), 0
        while (now := {member: len(answers[member]) for member in cycle}) != done:
            for member, rule, calls, newest in recursive:
                # The call at `newest` reads what is new; those before it, only what is older.
                spans = {
                    i: (done[p] if i == newest else 0, done[p] if i < newest else now[p])
                    for i, p in calls.items()
                }
                given = {i: answers[calls[i]].between(*span) for i, span in spans.items()}
                self._derive_from(rule, given, answers[member])
            done = now
            _require_progress(rounds := rounds + 1, sum(now.values()))
        return {member: answers[member].between(0, done[member]) for member in cycle}

    def _derive_from(self, rule: _Rule, given: dict[int, Relation], answers: DistinctRows) -> None:
        goals = list(rule.goals)
        for position, relation in given.items():
            goals[position] = (f"$given {len(self._open)} {position}", *goals[position][1:])
            self.given[goals[position][0]] = relation
        self._derive(_Rule(rule.head, goals), Table(self.codes, {}, 1), 0, answers)


def _rules_for(predicate: Predicate, call: Term) -> list[_Rule]:
    if predicate.count > _MOST_CLAUSES:
        raise Declined
    rules = []
    for clause in predicate.clauses:
        (head, body), start = clause.renamed(), mark()
        if unify(head, call):
            _, head, body = copy((":-", head, body))
            rules.append(_Rule(head, operands(body, ",")))
        undo(start)
    return rules


def _require_progress(rounds: int, answers: int) -> None:
    if rounds > _FREE_ROUNDS + answers // _ANSWERS_A_ROUND:
        raise Declined

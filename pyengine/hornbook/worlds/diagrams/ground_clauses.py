"""Formulas read straight off clauses that have no variables, as a network's are written.

Such a program is its own grounding, and searching it would take twenty times as long.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...model.networks import NODE, table_of
from ...model.rules import CHOOSE, Rule
from ...prolog.clauses import Clause, Predicate
from ...terms.term import NIL, Term, deref, indicator, is_compound, operands
from ...terms.unify import unifiable
from ...terms.walk import is_ground, variant_key
from ..keys import term_of
from ..sets import Outcomes, Worlds
from .choices import SymbolicSets
from .diagram import FALSE, TRUE
from .formulas import Signature

_OPEN = -1
_ATOMIC = frozenset((str, int))


class _Unsuited(Exception):
    """The solver must do it after all."""


class _Body(NamedTuple):
    literals: Sequence[tuple[Signature, bool]]
    overruled: list[Term]  # by do/1: heads like these are not given


class _Definition(NamedTuple):
    body: _Body
    rule: Rule | None
    head: int  # its position among the rule's heads, or among a network variable's states


def signature(atom: Term) -> Signature:
    """Equal for equal ground atoms."""
    if type(atom) is str:
        return (atom,)
    if _ATOMIC.issuperset(map(type, atom)):
        return atom  # type: ignore[no-any-return]
    return tuple([p if type(p) in _ATOMIC else variant_key(p) for p in map(deref, atom)])


def atom_with(signature: Signature) -> Term:
    parts = [term_of(part if type(part) is tuple else (part,)) for part in signature]
    return tuple(parts) if len(parts) > 1 else parts[0]


class GroundClauses:
    """Serves a predicate if it, and all that it calls, has only clauses of ground literals."""

    def __init__(self, sets: SymbolicSets) -> None:
        self._sets = sets
        self._serves: dict[Predicate, bool] = {}
        self._calls: dict[Predicate, set[tuple[str, int]] | None] = {}
        self._definitions: dict[Signature, list[_Definition]] = {}
        self._atoms: dict[Clause, list[Term]] = {}
        self._formulas: dict[Signature, Worlds] = {}
        self._bodies: dict[int, Worlds] = {}
        self._choices: dict[Rule, list[Worlds]] = {}

    def answers(self, predicate: Predicate, goal: Term) -> Outcomes | None:
        if predicate not in self._serves:
            self._serves[predicate] = self._qualifies(predicate)
        if not self._serves[predicate]:
            return None
        atoms = {signature(goal): goal} if is_ground(goal) else self._instances(predicate, goal)
        try:
            found = [(atom, self._formula(name)) for name, atom in atoms.items()]
        except _Unsuited:
            for name in [name for name, formula in self._formulas.items() if formula == _OPEN]:
                self._calls[self._sets.machine.predicates[str(name[0]), len(name) - 1]] = None
                del self._formulas[name]
            self._serves.clear()
            return None
        return [pair for pair in found if pair[1]]

    def _instances(self, predicate: Predicate, goal: Term) -> dict[Signature, Term]:
        heads = {signature(a): a for clause in predicate.visible(goal) for a in self._atoms[clause]}
        return {name: atom for name, atom in heads.items() if unifiable(atom, goal)}

    def _qualifies(self, predicate: Predicate) -> bool:
        reached = [predicate]
        for caller in reached:
            if caller not in self._calls:
                try:
                    self._calls[caller] = self._read(caller)
                except _Unsuited:
                    self._calls[caller] = None
            if (keys := self._calls[caller]) is None:
                return False
            for callee in map(self._sets.machine.predicates.get, keys):
                if callee is None:
                    return False
                if callee not in reached:
                    reached.append(callee)
        return True

    def _read(self, predicate: Predicate) -> set[tuple[str, int]]:
        """Files a predicate's clauses under their heads, and gives the predicates they call."""
        model, definitions = self._sets.machine.model, self._definitions
        calls: set[tuple[str, int]] = set()
        bodies: dict[int, _Body] = {}
        has_tables = has_rules = False
        for clause in predicate.visible([None] * (predicate.arity + 1)):
            goals = operands(clause.body, ",")
            overruled = [goal[1][1] for goal in goals if _is_overruling(goal, clause.head)]
            if overruled:
                goals = [goal for goal in goals if not _is_overruling(goal, clause.head)]
            last = goals[-1]
            if predicate.key == NODE and (table := table_of(model, last)):
                has_tables, rule = True, model.rules[last[1]]
                given = zip(table.parents, table.parent_states, strict=True)
                parents = [((NODE[0], name, s), True) for name, states in given for s in states]
                body, atoms = (
                    _Body(parents, overruled),
                    [(NODE[0], table.variable, s) for s in table.states],
                )
                for position, atom in enumerate(atoms):
                    if not any(unifiable(settled, atom) for settled in overruled):
                        definitions.setdefault(atom, []).append(_Definition(body, rule, position))
                self._atoms[clause] = atoms
                continue
            if not _ATOMIC.issuperset(map(type, clause.head)) and not is_ground(clause.head):
                raise _Unsuited
            self._atoms[clause] = [clause.head]
            if any(unifiable(settled, clause.head) for settled in overruled):
                continue
            if is_compound(last, CHOOSE, 4):
                rule = model.rules[last[1]]
                if rule.probabilities is None or last[2] != NIL:
                    raise _Unsuited
                if not self._sets.may_choose(rule, last[4]):
                    continue
                if rule.id not in bodies or overruled:
                    bodies[rule.id] = _body(goals[:-1], calls)
                definition = _Definition(bodies[rule.id], rule, last[4])
            else:
                definition = _Definition(_body(goals, calls), None, 0)
            has_rules |= bool(definition.body.literals)
            definitions.setdefault(signature(clause.head), []).append(definition)
        # Rules could close a cycle, after the network's variables had been made here.
        if predicate.table_modes or (has_tables and has_rules):
            raise _Unsuited
        return calls

    def _formula(self, atom: Signature) -> Worlds:
        formula = self._formulas.get(atom)
        if formula is None:
            sets, formula = self._sets, FALSE
            self._formulas[atom] = _OPEN
            is_state = False
            for body, rule, head in self._definitions.get(atom, ()):
                if rule is not None and rule.id in sets.machine.model.tables:
                    proof, is_state = self._states(rule, body)[head], formula == FALSE
                else:
                    proof, is_state = self._conjunction(body), False
                    if proof and rule is not None:
                        proof = sets.joined(proof, self._heads(rule)[head])
                if (formula := sets.either(formula, proof)) == TRUE:
                    break
            formula = self._formulas[atom] = formula if is_state else sets.named(formula, atom)
            if not len(self._formulas) % sets.review_period:
                sets.check_size()
        elif formula == _OPEN:
            raise _Unsuited
        return formula

    def _conjunction(self, body: _Body) -> Worlds:
        worlds = self._bodies.get(id(body))
        if worlds is None:
            sets, worlds = self._sets, TRUE
            for atom, holds in body.literals:
                formula = self._formula(atom)
                if not (worlds := sets.joined(worlds, formula if holds else sets.negate(formula))):
                    break
            self._bodies[id(body)] = worlds
        return worlds

    def _heads(self, rule: Rule) -> list[Worlds]:
        if rule not in self._choices:
            self._choices[rule] = [worlds for _, worlds in self._sets.heads(rule.id, NIL, NIL)]
        return self._choices[rule]

    def _states(self, rule: Rule, body: _Body) -> list[Worlds]:
        if rule not in self._choices:
            table = self._sets.machine.model.tables[rule.id]
            formulas = iter([self._formula(atom) for atom, _ in body.literals])
            parents = [[next(formulas) for _ in states] for states in table.parent_states]
            self._choices[rule] = self._sets.conditional(rule, table, parents)
        return self._choices[rule]


def _is_overruling(goal: Term, head: Term) -> bool:
    is_negation = type(goal) is tuple and goal[0] == "\\+" and len(goal) == 2
    return is_negation and is_compound(goal[1], "subsumes_term", 2) and goal[1][2] is head


def _body(goals: list[Term], calls: set[tuple[str, int]]) -> _Body:
    literals = []
    for goal in goals:
        holds = not is_compound(goal, "\\+", 1)
        atom = goal if holds else deref(goal[1])
        if type(atom) not in (str, tuple) or not is_ground(atom):
            raise _Unsuited
        if not holds or type(atom) is tuple or atom != "true":
            literals.append((signature(atom), holds))
            calls.add(indicator(atom))
    return _Body(literals, [])

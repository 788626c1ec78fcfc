"""A predicate's clauses, ready to be entered, and finding those that a call may match."""

from collections.abc import Callable, Hashable
from itertools import islice
from typing import NamedTuple

from ..prolog.clauses import Clause, Predicate, principal_key
from ..terms.term import Term, Var, deref, operands
from .nature import Nature
from .search import Step
from .sets import COMPARISONS, Sets, Varying, Worlds
from .templates import Layout
from .terms import first_varying, stand_in, unify_in

_FEW_CLAUSES = 12


class Argument(NamedTuple):
    """In a clause's guard: what the call passes at a position."""

    position: int


class PreparedClause:
    __slots__ = ("body", "fresh", "guards", "passed", "slots", "tests", "unified")

    def __init__(self, clause: Clause, arity: int, chain: Callable[[Layout], Step]) -> None:
        layout = Layout(renames=True)
        self.passed: list[tuple[int, int]] = []  # arguments that go straight into slots
        self.tests: list[tuple[int, Hashable, Term]] = []
        others = []
        for position in range(1, arity + 1):
            argument = deref(clause.head[position])
            if type(argument) is Var and argument not in layout.variables:
                self.passed.append((position, layout.variable(argument)))
            else:
                others.append((position, argument))
                if type(argument) is not Var:
                    self.tests.append((position, principal_key(argument), argument))
        self.unified = [(position, layout.template(argument)) for position, argument in others]
        self.guards = _guards(clause, arity)
        self.body = chain(layout)
        self.fresh = list(layout.variables.values())[len(self.passed) :]
        self.slots = layout.slots

    def enter(self, arguments: list[Term], worlds: Worlds) -> tuple[list[Term], Worlds]:
        """The slots of a new activation, and the worlds in which its head unifies."""
        slots = self.slots.copy()
        for position, slot in self.passed:
            slots[slot] = arguments[position]
        for slot in self.fresh:
            slots[slot] = var = Var()
            var.ref = None
        for position, template in self.unified:
            if not (worlds := unify_in(template.build(slots), arguments[position], worlds)):
                break
        return slots, worlds


def _guards(clause: Clause, arity: int) -> list[tuple[str, Term, Term]]:
    """Arguments that a head requires to be equal, then the comparisons that open the body."""
    guards: list[tuple[str, Term, Term]] = []
    arguments: dict[Var, Argument] = {}
    for position in range(1, arity + 1):
        if type(var := deref(clause.head[position])) is Var:
            if var in arguments:
                guards.append(("=", arguments[var], Argument(position)))
            arguments.setdefault(var, Argument(position))
    for goal in operands(clause.body, ","):
        if type(goal) is not tuple or len(goal) != 3 or goal[0] not in COMPARISONS:
            break
        left, right = [arguments.get(x) if type(x) is Var else x for x in map(deref, goal[1:])]
        if not all(type(x) in (Argument, int, float) for x in (left, right)):
            break
        guards.append((goal[0], left, right))
    return guards


class Loop(NamedTuple):
    """A random predicate that recurs by last calls."""

    step: Nature  # of what precedes them
    forks: bool  # whether there are several


class Procedure:
    """Each clause is prepared when first tried, and then kept."""

    def __init__(
        self,
        predicate: Predicate,
        prepare: Callable[[Predicate, Clause], PreparedClause],
        loop: Loop | None,
    ) -> None:
        self.predicate = predicate
        self.loop = loop
        self._prepare = prepare
        self._prepared: dict[Clause, PreparedClause] = {}
        self._all: list[PreparedClause] = []
        self._version = -1

    def _clause(self, clause: Clause) -> PreparedClause:
        prepared = self._prepared.get(clause)
        if prepared is None:
            prepared = self._prepared[clause] = self._prepare(self.predicate, clause)
        return prepared

    def _candidates(
        self, sets: Sets, arguments: list[Term], worlds: Worlds
    ) -> list[PreparedClause]:
        predicate = self.predicate
        if predicate.count > _FEW_CLAUSES:
            varies = sets.has_varying_terms
            found = (
                _indexed(predicate, arguments, worlds) if varies else predicate.visible(arguments)
            )
            return [self._clause(clause) for clause in found]
        if self._version != predicate.version:
            self._all = [self._clause(clause) for clause in predicate.clauses]
            self._version = predicate.version
        return self._all

    def matches(
        self, sets: Sets, arguments: list[Term], worlds: Worlds
    ) -> list[tuple[PreparedClause, Worlds]]:
        """The clauses whose heads agree with the goal at the top of each argument, and where."""
        matches: list[tuple[PreparedClause, Worlds]] = []
        for clause in self._candidates(sets, arguments, worlds):
            part = worlds
            for position, key, value in clause.tests:
                argument = arguments[position]
                if type(argument) is Var:
                    continue
                if isinstance(argument, Varying):
                    if not (part := argument.same(value, part)):
                        break
                elif principal_key(argument) != key:
                    break
            else:
                if matches and clause.guards:  # a clause that is sure to fail should leave no point
                    part = _guarded(sets, clause, arguments, part)
                if part:
                    matches.append((clause, part))
        return matches


def _guarded(sets: Sets, clause: PreparedClause, arguments: list[Term], worlds: Worlds) -> Worlds:
    """The worlds that pass those of a clause's opening tests that compare numbers."""
    for relation, *sides in clause.guards:
        left, right = [arguments[x.position] if type(x) is Argument else x for x in sides]
        if type(stand_in(left)) not in (int, float) or type(stand_in(right)) not in (int, float):
            if relation == "=":
                continue
            break  # it may raise an error
        if relation == "=":
            worlds = unify_in(left, right, worlds)
        else:
            worlds = sets.compare(relation, left, right, worlds)
        if not worlds:
            break
    return worlds


def _indexed(predicate: Predicate, arguments: list[Term], worlds: Worlds) -> list[Clause]:
    """Candidates from the engine's index, looked up for each value of a varying argument."""
    # The index looks inside compounds, where it would take a varying part for a constant.
    known = [None if first_varying(argument) else argument for argument in arguments]
    candidates = predicate.visible(known)
    found = list(islice(candidates, _FEW_CLAUSES + 1))
    if len(found) > _FEW_CLAUSES:
        for position, argument in enumerate(arguments):
            is_discrete = isinstance(argument, Varying) and argument.kind is not float
            if is_discrete and type(found[0].head[position]) is not Var:
                clauses: set[Clause] = set()
                for known[position], _ in argument.split(worlds):
                    clauses.update(predicate.visible(known))
                return sorted(clauses, key=lambda clause: clause.rank)
    return [*found, *candidates]

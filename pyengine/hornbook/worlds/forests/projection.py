"""Leaving out the arguments whose values nobody looks at, such as a parse tree.

A table keeps an answer for each value of its arguments, so a tree that is built on the way makes
one for each parse. Where a call passes a variable that it shares with nothing, it can as well call
a twin of the predicate that lacks the argument. The twin's clauses lose the variables of that
argument, and so may do the same in turn. It has the same proofs, reading for reading.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ...model.analysis import analysis_of
from ...prolog.bodies import map_goals
from ...prolog.clauses import Clause, Predicate
from ...prolog.database import Key, make_clause
from ...prolog.grammar import translate_body
from ...terms.term import NIL, Term, Var, conjunction, deref, extended, indicator, is_compound
from ..machine import WorldsMachine


@contextmanager
def projected(machine: WorldsMachine, goal: Term, kept: Term) -> Iterator[Term]:
    """A goal with the same proofs, which need bind only the variables of `kept`."""
    projection = _Projection(machine)
    shorter = projection.body(goal, kept)
    twins = projection.twins()
    if not projection.drops_anything:
        yield goal
        return
    journal = machine.database.checkpoint()
    try:
        for key, clauses in twins.items():
            machine.database.replace(key, clauses)
        yield shorter
    finally:
        machine.database.release(journal)


def _occurrences(term: Term) -> Counter[Var]:
    counts: Counter[Var] = Counter()
    pending = [term]
    while pending:
        if type(part := deref(pending.pop())) is tuple:
            pending += part[1:]
        elif type(part) is Var:
            counts[part] += 1
    return counts


class _Projection:
    def __init__(self, machine: WorldsMachine) -> None:
        self.predicates, self.analysis = machine.predicates, analysis_of(machine)
        self.wanted: dict[Key, tuple[Predicate, tuple[int, ...]]] = {}
        self.pending: list[Key] = []
        self.drops_anything = False

    def twins(self) -> dict[Key, list[Clause]]:
        made = {}
        for key in self.pending:
            predicate, dropped = self.wanted[key]
            made[key] = [self._clause(clause, key[0], dropped) for clause in predicate.clauses]
        return made

    def _clause(self, clause: Clause, name: str, dropped: tuple[int, ...]) -> Clause:
        head = _renamed(clause.head, name, dropped)
        return make_clause((":-", head, self.body(clause.body, head)), clause.origin)

    def body(self, body: Term, kept: Term) -> Term:
        body = map_goals(body, self._without_phrase, self.predicates)
        while True:
            counts = _occurrences(("", body, kept))
            lone = {var for var, count in counts.items() if count == 1}
            shorter = map_goals(body, partial(_unless_idle, lone), self.predicates)
            if shorter is body:
                return map_goals(body, partial(self._call, lone), self.predicates)
            body = shorter

    def _without_phrase(self, goal: Term) -> Term:
        if indicator(goal) not in (("phrase", 2), ("phrase", 3)):
            return goal
        if indicator(goal) in self.predicates or type(deref(goal[1])) is Var:
            return goal
        texts = (*goal[2:], NIL)[:2]
        checks = [("must_be", "list_or_partial_list", text) for text in goal[2:]]
        return conjunction([*checks, ("call", translate_body(goal[1], *texts))])

    def _call(self, lone: set[Var], goal: Term) -> Term:
        predicate = self.predicates.get(indicator(goal))
        if predicate is None or predicate.table_modes:
            return goal
        if not self.analysis.of_predicate(predicate).switches:
            return goal
        arguments = map(deref, goal[1:] if type(goal) is tuple else ())
        dropped = tuple([at for at, x in enumerate(arguments, 1) if type(x) is Var and x in lone])
        self.drops_anything |= bool(dropped)
        twin = _renamed(goal, f"{predicate.name}/{predicate.arity} less {list(dropped)}", dropped)
        if (key := indicator(twin)) not in self.wanted:
            self.wanted[key] = predicate, dropped
            self.pending.append(key)
        return twin


def _renamed(goal: Term, name: str, dropped: tuple[int, ...]) -> Term:
    arguments = goal[1:] if type(goal) is tuple else ()
    return extended(name, tuple([x for at, x in enumerate(arguments, 1) if at not in dropped]))


def _unless_idle(lone: set[Var], goal: Term) -> Term:
    """`true` for a unification that only gives a value to a variable that nothing else holds."""
    if is_compound(goal, "=", 2) and any(
        type(x) is Var and x in lone for x in map(deref, goal[1:])
    ):
        return "true"
    return goal

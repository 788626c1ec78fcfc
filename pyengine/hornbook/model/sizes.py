"""What a clause's goals say about the sizes of terms: which is surely no smaller than which."""

from collections.abc import Iterable
from itertools import permutations
from typing import TypeAlias

from ..prolog.clauses import Predicate
from ..terms.order import compare
from ..terms.term import CONS, Term, Var, deref, indicator, is_compound, operands

# For positions i and j: once the goal has succeeded, argument i is no smaller than argument j.
# True says that it is larger.
Relations: TypeAlias = dict[tuple[int, int], bool]
Smaller: TypeAlias = dict[Var, list[tuple[Term, bool]]]

_BUILT_IN: dict[tuple[str, int], Relations] = {
    ("=", 2): {(1, 2): False, (2, 1): False},
    ("select", 3): {(2, 3): True},
    ("selectchk", 3): {(2, 3): True},
    ("append", 3): {(3, 1): False, (3, 2): False},
}


class Sizes:
    """The relations among the arguments of some predicates, which call no others of the user."""

    def __init__(self, reached: Iterable[Predicate]) -> None:
        predicates = [predicate for predicate in reached if predicate.module is None]
        # Assume everything, and drop what some clause does not bear out: an induction on proofs.
        self._relations = _BUILT_IN | {
            p.key: dict.fromkeys(permutations(range(1, p.arity + 1), 2), True) for p in predicates
        }
        while any([self._weaken(predicate) for predicate in predicates]):  # noqa: C419
            continue

    def _weaken(self, predicate: Predicate) -> bool:
        before = relations = self._relations[predicate.key]
        for clause in predicate.clauses:
            if not relations:
                break
            smaller, head = self.after(operands(clause.body, ",")), clause.head
            relations = {
                (i, j): strictly and found
                for (i, j), strictly in relations.items()
                if (found := exceeds(head[i], head[j], smaller)) is not None
            }
        self._relations[predicate.key] = relations
        return relations != before

    def after(self, goals: list[Term]) -> Smaller:
        """For each variable, the terms that it is no smaller than once these goals have run."""
        smaller: Smaller = {}
        for goal in goals:
            key = indicator(goal) if type(goal) is tuple else ("", 0)
            for (i, j), strictly in self._relations.get(key, {}).items():
                if type(whole := deref(goal[i])) is Var:
                    adds = key == ("append", 3) and is_compound(deref(goal[3 - j]), CONS, 2)
                    smaller.setdefault(whole, []).append((goal[j], strictly or adds))
        return smaller


def exceeds(whole: Term, part: Term, smaller: Smaller) -> bool | None:
    """True if `whole` is surely larger than `part`, False if only no smaller, else None."""
    result = None
    seen = set()
    pending = [(whole, False)]
    while pending:
        term, strictly = pending.pop()
        term = deref(term)
        if compare(term, part) == 0:
            if strictly:
                return True
            result = False
        if type(term) is tuple:
            pending += [(argument, True) for argument in term[1:]]
        elif type(term) is Var and (term, strictly) not in seen:
            seen.add((term, strictly))
            pending += [(inner, strictly or more) for inner, more in smaller.get(term, ())]
    return result

"""What library predicates remember from one answer of a goal to the next."""

from collections.abc import Hashable

from ...terms.term import Term, make_list
from ...terms.walk import copy, variant_key
from ..registry import builtin


class Tally:
    """Backtracking leaves it alone. One call owns it, and passes it as an atomic term."""

    def __init__(self) -> None:
        self.count = 0
        self.value: Term = 0
        self.kept: list[Term] = []
        self.seen: set[Hashable] = set()


@builtin("$tally(-Tally)")
def new_tally() -> Tally:
    return Tally()


@builtin("$tally_count(+Tally, -Count)")
def count(tally: Tally) -> int:
    tally.count += 1
    return tally.count


@builtin("$tally_value(+Tally, -Value)")
def value(tally: Tally) -> Term:
    return tally.value


@builtin("$tally_set(+Tally, +Value)")
def set_value(tally: Tally, term: Term) -> bool:
    tally.value = term if type(term) is int or type(term) is float else copy(term)
    return True


@builtin("$tally_keep(+Tally, +Term, -Kept)")
def keep(tally: Tally, term: Term) -> int:
    tally.kept.append(copy(term))
    return len(tally.kept)


@builtin("$tally_take(+Tally, +Tail, -Terms)")
def take(tally: Tally, tail: Term) -> Term:
    terms, tally.kept = tally.kept, []
    return make_list(terms, tail)


@builtin("$tally_is_new(+Tally, +Term)")
def is_new(tally: Tally, term: Term) -> bool:
    before = len(tally.seen)
    tally.seen.add(variant_key(term))
    return len(tally.seen) > before

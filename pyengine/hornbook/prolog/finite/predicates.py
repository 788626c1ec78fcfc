"""The constraints of library(clpfd). Each takes its arguments as terms, as its goal shows them."""

from itertools import combinations

from ...terms.errors import domain_error
from ...terms.term import Term, Var, deref, is_compound, list_items, make_list
from ..registry import KINDS, builtin, wrong_type
from . import domains
from .distinct import AllDifferent, AllDistinct, Cardinality, Circuit
from .domains import SUP
from .expressions import RELATIONS, comparison, impose
from .scheduling import Cumulative, NoOverlap, Task
from .store import Store, Unknown, run, unified, unknown_of
from .tables import Element, Relation, Tuple

_MEANINGS = {
    "#=": "X equals Y. Both are integer expressions, and may hold variables, unlike with is/2.",
    "#\\=": "The integer expressions X and Y differ.",
    "#=<": "The integer expression X is at most Y.",
    "#<": "The integer expression X is less than Y.",
    "#>=": "The integer expression X is at least Y.",
    "#>": "The integer expression X is greater than Y.",
    "#<==>": "X and Y both hold or both do not. Each is a constraint or a truth value, 0 or 1.",
    "#==>": "If the constraint X holds, so does Y.",
    "#<==": "If the constraint Y holds, so does X.",
    "#/\\": "The constraints X and Y both hold.",
    "#\\/": "At least one of the constraints X and Y holds.",
    "#\\": "Exactly one of the constraints X and Y holds.",
}


def _declare_operator(name: str, meaning: str) -> None:
    def compare(left: Term, right: Term) -> bool:
        return comparison(name, left, right)

    def connect(left: Term, right: Term) -> bool:
        return run(impose, (name, left, right))

    post = compare if name in RELATIONS else connect
    post.__doc__ = meaning
    builtin(f"{name}(?X, ?Y) is semidet, constrains")(post)


for _name, _meaning in _MEANINGS.items():
    _declare_operator(_name, _meaning)


def _unknowns(items: Term) -> list[Unknown]:
    return [unknown_of(item) for item in list_items(items)]


def _integers(items: Term, kind: str = "int") -> list[int]:
    return [KINDS[kind](item) for item in list_items(items)]


@builtin("#\\(?X) is semidet, constrains")
def negation(constraint: Term) -> bool:
    """The constraint X does not hold."""
    return run(impose, ("#\\", constraint))


@builtin("in(?X, +Domain) is semidet, constrains")
def within(term: Term, domain: Term) -> bool:
    """X is an integer in Domain, such as `1..9`, `0..sup` or `inf..0 \\/ 5`."""
    return run(Store.within, unknown_of(term), domains.from_term(domain))


@builtin("ins(+Xs, +Domain) is semidet, constrains")
def all_within(items: Term, domain: Term) -> bool:
    """Each element of the list Xs is in Domain."""
    allowed = domains.from_term(domain)
    first = allowed if domains.size(allowed) > 1 else domains.EVERYTHING
    return run(_restrict, [unknown_of(item, first) for item in list_items(items)], allowed)


def _restrict(store: Store, unknowns: list[Unknown], domain: domains.Domain) -> None:
    for unknown in unknowns:
        store.within(unknown, domain)


@builtin("sum(+Xs, +Relation, ?Expression) is semidet, constrains")
def total(items: Term, relation: Term, expression: Term) -> bool:
    """The sum of the list Xs stands in Relation, such as `#=` or `#<`, to Expression."""
    return _weighted([(1, x) for x in _unknowns(items)], relation, expression)


@builtin("scalar_product(+Factors, +Xs, +Relation, ?Expression) is semidet, constrains")
def scalar_product(factors: Term, items: Term, relation: Term, expression: Term) -> bool:
    """As sum/3, with each element of Xs multiplied by its integer in Factors."""
    weights, unknowns = _integers(factors), _unknowns(items)
    terms = list(zip(weights, unknowns, strict=False))
    return len(weights) == len(unknowns) and _weighted(terms, relation, expression)


def _weighted(terms: list[tuple[int, Unknown]], relation: Term, expression: Term) -> bool:
    if type(relation) is not str or relation not in RELATIONS:
        if type(relation) is Var:
            raise wrong_type("atom", relation)
        raise domain_error("scalar_product_relation", relation)
    left: Term = 0
    for factor, unknown in terms:
        left = ("+", left, ("*", factor, unknown.term))
    return comparison(relation, left, deref(expression))


@builtin("all_different(+Xs) is semidet, constrains")
def all_different(items: Term) -> bool:
    """No two elements of Xs are equal. A value leaves the others' domains once it is taken."""
    return run(lambda store: store.add(AllDifferent(_unknowns(items))))


@builtin("all_distinct(+Xs) is semidet, constrains")
def all_distinct(items: Term) -> bool:
    """As all_different/1, but it takes out at once every value that no solution of its own has."""
    return run(_distinct, _unknowns(items))


def _distinct(store: Store, unknowns: list[Unknown], implied: bool = False) -> None:
    store.add(AllDifferent(unknowns), implied=True)
    store.add(AllDistinct(unknowns), implied=implied)


@builtin("circuit(+Successors) is semidet, constrains")
def circuit(items: Term) -> bool:
    """Going from each position, counted from 1, to its element makes one tour of them all."""

    def post(store: Store, unknowns: list[Unknown]) -> None:
        _restrict(store, unknowns, domains.between(1, len(unknowns)))
        if len(unknowns) > 1:
            for position, unknown in enumerate(unknowns, 1):
                store.remove(unknown, position)
            _distinct(store, unknowns, implied=True)
            store.add(Circuit(unknowns))

    return run(post, _unknowns(items))


@builtin("global_cardinality(+Xs, +Pairs) is semidet, constrains")
def global_cardinality(items: Term, pairs: Term) -> bool:
    """Each element of Xs is a Key of the `Key-Count` Pairs, and Count of them equal that Key."""
    counts: dict[int, Unknown] = {}
    for pair in list_items(pairs):
        if not is_compound(pair, "-", 2):
            raise wrong_type("pair", pair)
        if (key := KINDS["int"](deref(pair[1]))) in counts:
            raise domain_error("gcc_unique_key_pairs", pairs)
        counts[key] = unknown_of(pair[2])
    unknowns = _unknowns(items)

    def post(store: Store) -> None:
        _restrict(store, unknowns, domains.of_values(counts))
        store.add(Cardinality(unknowns, counts))

    return run(post) and total(make_list([x.term for x in counts.values()]), "#=", len(unknowns))


@builtin("tuples_in(+Tuples, +Relation) is semidet, constrains")
def tuples_in(tuples: Term, relation: Term) -> bool:
    """Each of the Tuples, a list of variables and integers, equals one of Relation's lists."""
    rows = [_integers(row) for row in list_items(relation)]
    lists = [_unknowns(items) for items in list_items(tuples)]
    relations = {width: Relation(rows, width) for width in set(map(len, lists))}
    return run(lambda store: [store.add(Tuple(xs, relations[len(xs)])) for xs in lists])


@builtin("element(?Index, +Xs, ?Value) is semidet, constrains")
def element(index: Term, items: Term, value: Term) -> bool:
    """Value is the element of Xs at Index, counted from 1."""
    lookup = Element(unknown_of(index), _unknowns(items), unknown_of(value))

    def post(store: Store) -> None:
        store.bound(lookup.index, 1, len(lookup.items))
        store.add(lookup)

    return run(post)


@builtin("serialized(+Starts, +Durations) is semidet, constrains")
def serialized(starts: Term, durations: Term) -> bool:
    """Tasks with these Starts and these integer Durations do not overlap."""
    unknowns, lengths = _unknowns(starts), _integers(durations, "nonneg")
    pairs = combinations(zip(unknowns, lengths, strict=False), 2)
    return len(unknowns) == len(lengths) and run(
        lambda store: [store.add(NoOverlap(*one, *other)) for one, other in pairs]
    )


@builtin("cumulative(+Tasks, +Options) is semidet, constrains")
def cumulative(items: Term, options: Term) -> bool:
    """At no time do the Tasks use more of a resource than the option `limit(L)`, by default 1.

    A task is `task(Start, Duration, End, Use, Name)`. It lasts at least 1, and End is not included.
    """
    limit = 1
    for option in list_items(options):
        if not is_compound(option, "limit", 1):
            raise domain_error("cumulative_options_empty_or_limit", options)
        limit = KINDS["int"](deref(option[1]))
    tasks = []
    for item in list_items(items):
        if not is_compound(item, "task", 5):
            raise wrong_type("task", item)
        tasks.append(Task(*map(unknown_of, item[1:5])))
    return run(_share, tasks, limit) and all(
        comparison("#=", ("+", task.start.term, task.duration.term), deref(task.end.term))
        for task in tasks
    )


def _share(store: Store, tasks: list[Task], limit: int) -> None:
    for task in tasks:
        store.bound(task.duration, 1, SUP)
        store.bound(task.use, 0, limit)
    for a, b in combinations(tasks, 2):
        if a.use.low + b.use.low > limit:
            store.add(NoOverlap(a.start, a.duration.low, b.start, b.duration.low), implied=True)
    store.add(Cumulative(tasks, limit))


@builtin("$fd_unified(+Unknown, ?Other) is semidet, constrains")
def fd_unified(unknown: Unknown, other: Term) -> bool:
    return unified(unknown, other)

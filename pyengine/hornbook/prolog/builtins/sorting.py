"""Sorting, sets and other work on whole lists that Python does in bulk."""

from collections.abc import Hashable
from typing import Any

from ...terms.errors import PrologError, domain_error
from ...terms.order import sort_key
from ...terms.term import (
    DICT,
    NIL,
    Term,
    Var,
    deref,
    is_compound,
    list_items,
    make_list,
    new_var,
    split_list,
)
from ...terms.unify import unify
from ...terms.walk import variables, variant_key
from ..registry import builtin, wrong_type
from .inspection import require_room

# For each order: whether it descends, and whether it drops elements with equal keys.
_ORDERS = {
    "@<": (False, True),
    "@=<": (False, False),
    "@>": (True, True),
    "@>=": (True, False),
    "<": (False, True),
    "=<": (False, False),
    ">": (True, True),
    ">=": (True, False),
}


def sort_keys(terms: list[Term]) -> list[Any]:
    """Hashable keys that order dereferenced terms; most lists can serve as their own."""
    kinds = set(map(type, terms))
    if kinds == {int} or kinds == {str} or (kinds == {float} and all(x == x for x in terms)):
        return terms
    return [sort_key(term) for term in terms]


def ordered(
    items: list[Term], by: list[Term], descending: bool = False, unique: bool = False
) -> list[Term]:
    """`items` in the standard order of the matching terms in `by`. The sort is stable."""
    keys = sort_keys(by)
    if keys is items:
        return sorted(set(items) if unique else items, reverse=descending)
    positions = _first_positions(keys) if unique else range(len(keys))
    return [items[i] for i in sorted(positions, key=keys.__getitem__, reverse=descending)]


def _first_positions(keys: list[Any]) -> list[int]:
    return list(dict(zip(reversed(keys), range(len(keys) - 1, -1, -1), strict=True)).values())


def pair_keys(pairs: list[Term]) -> list[Term]:
    for pair in pairs:
        if type(pair) is not tuple or pair[0] != "-" or len(pair) != 3:
            raise wrong_type("pair", pair)
    return [deref(pair[1]) for pair in pairs]


@builtin("sort(+List:list, -Sorted)", pure=True)
def sort(items: list[Term]) -> Term:
    """Sorted is List in the standard order of terms, without duplicates."""
    return make_list(ordered(items, items, unique=True))


@builtin("msort(+List:list, -Sorted)", pure=True)
def msort(items: list[Term]) -> Term:
    """Sorted is List in the standard order of terms, with duplicates kept."""
    return make_list(ordered(items, items))


@builtin("keysort(+Pairs:list, -Sorted)", pure=True)
def keysort(pairs: list[Term]) -> Term:
    """Sorted is the Key-Value list Pairs in order of key. Equal keys keep their order."""
    return make_list(ordered(pairs, pair_keys(pairs)))


@builtin("sort(+Key, +Order:atom, +List:list, -Sorted)", pure=True)
def sort_by(key: Term, order: str, items: list[Term]) -> Term:
    """Sort List on argument Key (0 for the whole term). Order is `@<`, `@=<`, `@>` or `@>=`."""
    if order not in _ORDERS:
        raise domain_error("order", order)
    path = list_items(key) if type(key) is tuple else [] if type(key) is int and not key else [key]
    by = items
    for step in path:
        if type(step) is not int and type(step) is not str:
            raise wrong_type("sort_key", step)
        if type(step) is int and step < 1:
            raise domain_error("not_less_than_one", step)
        by = [_part(term, step) for term in by]
    return make_list(ordered(items, by, *_ORDERS[order]))


def _part(term: Term, step: int | str) -> Term:
    if type(term) is tuple and term[0] == DICT:
        for position in range(2, len(term), 2):
            if deref(term[position]) == step:
                return deref(term[position + 1])
        raise PrologError(("error", ("existence_error", "key", step, term), new_var()))
    if type(term) is not tuple or not isinstance(step, int):
        raise wrong_type("compound" if isinstance(step, int) else "dict", term)
    if step >= len(term):
        raise PrologError(("error", ("existence_error", "argument", step, term), new_var()))
    return deref(term[step])


@builtin("list_to_set(+List:list, -Set)", pure=True)
def list_to_set(items: list[Term]) -> Term:
    """Set is List with only the first of any identical elements."""
    return make_list([items[i] for i in sorted(_first_positions(sort_keys(items)))])


@builtin("is_set(+List)", pure=True)
def is_set(term: Term) -> bool:
    """List is a complete list with no two identical elements."""
    items, tail = split_list(term)
    return type(tail) is str and tail == NIL and len(set(sort_keys(items))) == len(items)


@builtin("numlist(+Low:int, +High:int, -List)", pure=True)
def numlist(low: int, high: int) -> Term:
    """List is the integers from Low to High. Fails if High is below Low."""
    require_room(high - low + 1)
    return make_list(range(low, high + 1)) if low <= high else None


@builtin("$free_variables(+Template, +Quantified, -Goal, -Free)", pure=True)
def free_variables(template: Term, goal: Term) -> tuple[Term, Term]:
    """Strip the `^` from a goal of bagof/3, and list the variables that group its answers."""
    bound = set(variables(template))
    module = None
    while is_compound(goal, "^", 2) or is_compound(goal, ":", 2):
        if goal[0] == "^":
            bound.update(variables(goal[1]))
        else:
            module = goal[1]
        goal = deref(goal[2])
    free = make_list([var for var in variables(goal) if var not in bound])
    return goal if module is None else (":", module, goal), free


@builtin("$bags(+Pairs:list, -Bags)", pure=True)
def bags(pairs: list[Term]) -> Term:
    """Gather Witness-Answer pairs into Witness-Answers, one for each variant of the witness."""
    groups: dict[Hashable, tuple[Term, list[Term]]] = {}
    for _, witness, answer in pairs:
        numbered: dict[Var, int] = {}
        first, answers = groups.setdefault(variant_key(witness, numbered), (witness, []))
        if numbered:
            unify(witness, first)
        answers.append(answer)
    found = [("-", witness, make_list(answers)) for witness, answers in groups.values()]
    return make_list(ordered(found, pair_keys(found)))

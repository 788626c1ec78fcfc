"""SWISH's `projection/1`: which of a query's variables are shown, and in what order its answers."""

from collections.abc import Mapping

from ..prolog.machine import Machine
from ..prolog.registry import builtin
from ..terms.errors import explained
from ..terms.term import (
    Term,
    Var,
    conjunction,
    deref,
    is_compound,
    list_items,
    make_list,
    operands,
)

_ANNOTATIONS = {"ascending": "asc", "descending": "desc", "distinct": "distinct"}


@builtin("projection(+Variables:list)", pure=True)
def projection(_: list[Term]) -> bool:
    """In a query, show only these Variables, in this order. `+X` or `X:asc` sorts the answers
    upwards by X, `-X` or `X:desc` downwards, and `X:distinct` leaves out repeats."""
    return True


def projected(
    machine: Machine, query: Term, named: Mapping[str, Var]
) -> tuple[Term, Mapping[str, Var]]:
    """The goal to run, and the variables to show."""
    goals = operands(query, ",")
    asked = next((goal for goal in goals if is_compound(goal, "projection", 1)), None)
    if asked is None or ("projection", 1) in machine.predicates:
        return query, named
    names = {var: name for name, var in named.items()}
    shown: dict[str, Var] = {}
    order: list[Term] = []
    distinct: list[Term] = []
    for entry in list_items(asked[1]):
        variable, annotations = _read(entry)
        shown[names.get(variable, "_")] = variable
        distinct += [variable for each in annotations if each == "distinct"]
        order += [(each, variable) for each in annotations if each != "distinct"]
    goal = conjunction([goal for goal in goals if goal is not asked])
    if order:
        goal = (":", "solution_sequences", ("order_by", make_list(order), goal))
    if distinct:
        goal = (":", "solution_sequences", ("distinct", make_list(distinct), goal))
    return goal, shown


def _read(entry: Term) -> tuple[Var, list[str]]:
    variable, words = entry, []
    if is_compound(entry, "+", 1) or is_compound(entry, "-", 1):
        variable, words = deref(entry[1]), ["asc" if entry[0] == "+" else "desc"]
    elif is_compound(entry, ":", 2):
        variable, words = deref(entry[1]), operands(entry[2], "+")
    meanings = [
        [short for name, short in _ANNOTATIONS.items() if type(w) is str and name.startswith(w)]
        for w in words
    ]
    if type(variable) is not Var or any(len(found) != 1 for found in meanings):
        message = "projection/1 takes a list of X, +X, -X, X:asc, X:desc or X:distinct."
        raise explained(("domain_error", "projection", entry), message)
    return variable, [found[0] for found in meanings]

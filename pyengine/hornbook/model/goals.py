"""Looking inside clause bodies: which arguments are goals, and which variables stay local."""

from collections.abc import Callable, Iterator

from ..terms.term import Term, Var, deref, indicator, is_compound
from ..terms.walk import variables

CONNECTIVES = {(",", 2), (";", 2), ("|", 2), ("->", 2), ("*->", 2)}
NEGATIONS = {("\\+", 1), ("not", 1), ("tnot", 1)}

# One character an argument. A digit marks a goal that is called with so many more arguments.
# `g` is a goal and `l` a term whose bindings the call does not keep.
_ARGUMENTS = {
    "\\+": "g",
    "not": "g",
    "tnot": "g",
    "\\=": "ll",
    "\\==": "ll",
    "forall": "gg",
    "findall": "lg. lg..",
    "findnsols": ".lg. .lg..",
    "aggregate_all": "lg. llg.",
    "all": "lg.",
    "all_or_none": "lg.",
    "bagof": "l0.",
    "setof": "l0.",
    "aggregate": "l0. ll0.",
    "^": "l0",
    "once": "0",
    "ignore": "0",
    "db": "0",
    "catch": "0.0",
    "limit": ".0",
    "offset": ".0",
    "distinct": "0 .0",
    "order_by": ".0",
    "call_nth": "0.",
    "foreach": "gg",
    "call": "0 1. 2.. 3... 4.... 5..... 6...... 7.......",
    "phrase": "2. 2..",
    "maplist": "1. 2.. 3... 4.... 5..... 6......",
    "foldl": "3... 4.... 5..... 6......",
    "scanl": "3... 4.... 5.....",
    "include": "1..",
    "exclude": "1..",
    "partition": "1... 2....",
    "convlist": "2..",
    "predsort": "3..",
}
ARGUMENTS = {(name, len(s)): s for name, shapes in _ARGUMENTS.items() for s in shapes.split()}


def conjuncts_and_branches(body: Term) -> Iterator[Term]:
    """The goals of a body that only `,`, `;` and `->` enclose, from left to right."""
    pending = [body]
    while pending:
        goal = deref(pending.pop())
        if type(goal) is tuple and indicator(goal) in CONNECTIVES:
            pending += (goal[2], goal[1])
        else:
            yield goal


def has_cut(body: Term) -> bool:
    return any(type(goal) is str and goal == "!" for goal in conjuncts_and_branches(body))


def bound_variables(body: Term) -> list[Var]:
    """A body's variables, less those local to a negation, an all-solutions goal or a lambda."""
    found: dict[Var, None] = {}
    pending = [(body, frozenset[Var]())]
    while pending:
        part, local = pending.pop()
        nested = []
        for goal in conjuncts_and_branches(part):
            shape = ARGUMENTS.get(indicator(goal)) if type(goal) is tuple else None
            marked = zip(shape, goal[1:], strict=True) if shape else [(".", goal)]
            hidden = local
            for mark, argument in marked:
                if mark == "l":
                    hidden = hidden.union(variables(argument))
                elif mark == "0":
                    nested.append((argument, hidden))
                elif mark != "g" and not is_compound(deref(argument), ">>", 2):
                    found.update((var, None) for var in variables(argument) if var not in local)
        pending += reversed(nested)
    return list(found)


def map_goals(body: Term, change: Callable[[Term], Term]) -> Term:
    """The body with each goal changed, looking inside control constructs and goal arguments."""
    goal = deref(body)
    if type(goal) is Var:
        return body
    if type(goal) is not tuple:
        return change(goal)
    key = indicator(goal)
    shape = "00" if key in CONNECTIVES else ARGUMENTS.get(key, "")
    if "0" not in shape and "g" not in shape:
        return change(goal)
    parts = list(goal)
    for position, mark in enumerate(shape, 1):
        if mark in "0g":
            parts[position] = map_goals(goal[position], change)
    # An untouched goal stays the same object, by which the reader finds its place.
    return goal if all(new is old for new, old in zip(parts, goal, strict=True)) else tuple(parts)

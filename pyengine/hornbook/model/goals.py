"""Which of a body's variables stay local."""

from ..prolog.bodies import conjuncts_and_branches as conjuncts_and_branches
from ..prolog.bodies import has_cut as has_cut
from ..prolog.bodies import map_goals as map_goals
from ..prolog.catalogue import declaration_of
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


def bound_variables(body: Term) -> list[Var]:
    """A body's variables, less those local to a negation, an all-solutions goal or a lambda."""
    found: dict[Var, None] = {}
    pending = [(body, frozenset[Var]())]
    while pending:
        part, local = pending.pop()
        nested = []
        for goal in conjuncts_and_branches(part):
            declaration = declaration_of(indicator(goal)) if type(goal) is tuple else None
            if declaration is None:
                found.update((var, None) for var in variables(goal) if var not in local)
                continue
            hidden = local
            for position, argument in enumerate(goal[1:], 1):
                declared = declaration.arguments[position - 1 : position]
                if declared and declared[0].role in ("local", "negated"):
                    hidden = hidden if declared[0].is_goal else hidden.union(variables(argument))
                elif position in declaration.goal_positions:
                    nested.append((argument, hidden))
                elif not (declaration.takes_goals and is_compound(deref(argument), ">>", 2)):
                    found.update((var, None) for var in variables(argument) if var not in local)
        pending += reversed(nested)
    return list(found)

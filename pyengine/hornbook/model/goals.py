"""Which of a body's variables stay local."""

from ..prolog.bodies import conjuncts_and_branches
from ..prolog.catalogue import declaration_of
from ..terms.term import Term, Var, deref, indicator, is_compound
from ..terms.walk import variables

NEGATIONS = {("\\+", 1), ("not", 1), ("tnot", 1)}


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

"""`clause/2` in the shapes of cplint's translated clauses, which programs read to draw themselves.

PITA adds two arguments to each head, or three under a depth bound, and builds a diagram in the
body. MCINTYRE keeps the head and calls `sample_head`. Nothing here is ever run.
"""

from ..prolog.bodies import map_goals
from ..prolog.clauses import Clause
from ..prolog.registry import builtin
from ..terms.term import (
    Term,
    conjunction,
    deref,
    extended,
    indicator,
    is_compound,
    list_items,
    make_list,
    new_var,
    operands,
)
from .depth import bounded_key
from .machine import ModelMachine
from .rules import CHOOSE, Model, remainder


def redirect_clause_calls(body: Term) -> Term:
    def redirect(goal: Term) -> Term:
        return ("$translated_clause", *goal[1:]) if is_compound(goal, "clause", 2) else goal

    return map_goals(body, redirect)


@builtin("'$cplint_clauses'(+Head, +Body, -Clauses)", pure=True)
def cplint_clauses(machine: ModelMachine, head: Term, wanted: Term) -> Term:
    if type(head) not in (str, tuple):
        return None
    model = machine.model
    name, arity = indicator(head)
    for extra in (0,) if (name, arity) in machine.predicates else (2, 3):
        key = (name, arity - extra)
        if key in model.members:
            predicate = machine.predicates.get(bounded_key(key)) or machine.predicates[key]
            shapes = [_shape(model, c, key, extra, wanted) for c in predicate.clauses]
            return make_list(shapes)
    return None


def _shape(model: Model, clause: Clause, key: tuple[str, int], extra: int, wanted: Term) -> Term:
    head, body = clause.renamed()
    arguments = head[1 : key[1] + 1] if key[1] else ()
    head = extended(key[0], (*arguments, *[new_var() for _ in range(extra)]))
    *goals, last = operands(body, ",")
    # cplint's names and arities have changed over the years, and programs use each of them.
    asked = [goal for goal in operands(wanted, ",") if type(goal) is tuple]
    if is_compound(last, CHOOSE, 4):
        _, rule, variables, listed, index = last
        chances = list_items(listed)
        constant = model.rules[rule].probabilities
        if constant and remainder(constant):
            chances.append(remainder(constant))
        if extra:
            goals += _pita_choice(rule, variables, chances, index, asked)
        else:
            numbered = make_list([(":", i, chance) for i, chance in enumerate(chances)])
            padding = _padding(asked, "sample_head", 4, 5)
            goals.append(("sample_head", rule, variables, *padding, numbered, index))
    elif extra and indicator(last) == ("true", 0):
        goals.append(_named(asked, ("one", "onec"), new_var(), new_var()))
    else:
        goals.append(last)
    return ("-", head, conjunction(goals))


def _pita_choice(
    rule: int, variables: Term, chances: list[Term], index: int, asked: list[Term]
) -> list[Term]:
    variable, padding = new_var(), _padding(asked, "get_var_n", 4, 6)
    return [
        ("get_var_n", *padding, rule, variables, make_list(chances), variable),
        _named(asked, ("equality", "equalityc"), new_var(), variable, index, new_var()),
    ]


def _named(asked: list[Term], names: tuple[str, str], *arguments: Term) -> Term:
    return (next((goal[0] for goal in asked if goal[0] in names), names[1]), *arguments)


def _padding(asked: list[Term], name: str, needed: int, usual: int) -> list[Term]:
    arity = next((len(goal) - 1 for goal in asked if deref(goal[0]) == name), usual)
    return [new_var() for _ in range(arity - needed)]

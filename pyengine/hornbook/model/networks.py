"""A Bayesian network in the form of any other model. Each variable is one rule and one clause:

node(wet, S) :- node(rain, A), '$row'(Rule, [A], Ps), '$draw'(Rule, [A], categorical(Ss, Ps), S).
"""

from difflib import get_close_matches

from ..prolog.registry import builtin
from ..terms.errors import explained
from ..terms.place import Origin
from ..terms.term import Term, conjunction, deref, is_compound, list_items, make_list, new_var
from ..terms.writer import format_term
from .bif import Variable, read_bif
from .conditional import ConditionalTable
from .machine import ModelMachine
from .rules import DRAW, Kind, Model, Rule

NODE = ("node", 2)


def load_network(machine: ModelMachine, text: str, cell: str) -> None:
    model = machine.model
    variables = read_bif(text, cell)
    known = {table.variable for table in model.tables.values()}
    for table, place in variables:
        if table.variable in known:
            message = f"{table.variable} is a variable of a network that is loaded already."
            raise explained(("permission_error", "create", "node", table.variable), message, place)
    for variable in variables:
        machine.add_clause(_clause(model, variable), Origin(variable.place))
    # Without a table, a cause would be looked up again along every path to it.
    machine.declare_tabled(*NODE)


def _clause(model: Model, variable: Variable) -> Term:
    table, number = variable.table, len(model.rules)
    state, chances, given = new_var(), new_var(), [new_var() for _ in table.parents]
    head, key = (NODE[0], table.variable, state), make_list(given)
    causes = [(NODE[0], *pair) for pair in zip(table.parents, given, strict=True)]
    distribution = ("categorical", make_list(table.states), chances)
    rule = Rule(
        number,
        Kind.DISTRIBUTION,
        (head,),
        (distribution,),
        conjunction(causes),
        tuple(given),
        variable.place,
        sampled=state,
    )
    model.rules.append(rule)
    model.tables[number] = table
    row, draw = ("$row", number, key, chances), (DRAW, number, key, distribution, state)
    return (":-", head, conjunction([*causes, row, draw]))


def table_of(model: Model, goal: Term) -> ConditionalTable | None:
    """The table that a clause's last goal draws from, if it is a network's."""
    return model.tables.get(goal[1]) if is_compound(goal, DRAW, 4) else None


def misspelling(model: Model, goal: Term) -> str | None:
    """What is wrong with a goal that names no variable of the network, or no state of one."""
    if not model.tables or not is_compound(goal, *NODE):
        return None
    name, state = deref(goal[1]), deref(goal[2])
    tables = {table.variable: table for table in model.tables.values()}
    if type(name) is not str:
        return None
    if name not in tables:
        lower = {str(known).lower(): known for known in tables}
        near = [
            format_term(lower[n], quoted=True) for n in get_close_matches(name.lower(), lower, 1)
        ]
        return f"The network has no variable {name}." + "".join(f" Did you mean {n}?" for n in near)
    if type(state) in (str, int) and state not in tables[name].states:
        listed = ", ".join(format_term(each, quoted=True) for each in tables[name].states)
        return f"{name} has no state {format_term(state, quoted=True)}. Its states are {listed}."
    return None


@builtin("'$row'(+Rule:int, +Given, -Probabilities) is semidet", pure=True)
def row(machine: ModelMachine, rule: int, given: Term) -> Term | None:
    table = machine.model.tables[rule]
    number = table.row_of(list_items(given))
    return None if number is None else make_list(table.row(number))

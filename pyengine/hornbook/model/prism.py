"""PRISM's switches: `values/2` lists a switch's outcomes, and `set_sw/2` gives their chances."""

from ..prolog.registry import builtin
from ..terms.errors import explained
from ..terms.place import Place
from ..terms.term import CONS, NIL, Term, indicator, is_compound, make_list, new_var, operands
from ..terms.unify import mark, undo, unify
from ..terms.walk import copy, variant_key
from ..terms.writer import format_term
from .machine import ModelMachine
from .notation import distribution
from .rules import Kind, Rule


def _new_rule(machine: ModelMachine, switch: Term, chances: Term, place: Place | None) -> Rule:
    rules, value, name = machine.model.rules, new_var(), new_var()
    head, chances = ("msw", name, value), copy(("", switch, chances))
    rule = Rule(
        len(rules), Kind.SWITCH, (head,), chances[1:], "true", (name,), place, sampled=value
    )
    rules.append(rule)
    return rule


@builtin("set_sw(+Switch, +Distribution)")
def set_sw(machine: ModelMachine, switch: Term, chances: Term) -> bool:
    """Give a PRISM switch a list of probabilities, one for each of its `values/2`, or a density
    such as `norm(Mean, Variance)`."""
    switches = machine.switches
    if is_compound(chances, "+", 2):
        chances = make_list(operands(chances, "+"))
    switches.declared.insert(0, _new_rule(machine, switch, chances, switches.place))
    switches.known = {}
    return True


@builtin("'$switch'(+Switch, -Rule, -Key, -Distribution) is det, chooses")
def switch_variable(machine: ModelMachine, switch: Term) -> tuple[int, Term, Term]:
    rule, drawn = switch_distribution(machine, switch)
    if machine.model.is_set("prism_memoization"):
        return rule, (CONS, switch, NIL), drawn
    return rule, machine.switches.next_key(machine.tables.proof_state, switch), drawn


def switch_distribution(machine: ModelMachine, switch: Term) -> tuple[int, Term]:
    """The rule of a switch, and what it draws from."""
    known, name = machine.switches.known, variant_key(switch)
    if name not in known:
        start = mark()
        try:
            known[name] = _look_up(machine, copy(switch))
        finally:
            undo(start)
    return known[name]


def _look_up(machine: ModelMachine, switch: Term) -> tuple[int, Term]:
    for rule in machine.switches.declared:
        start = mark()
        _, pattern, chances = copy(("", *rule.annotations))
        if unify(pattern, switch):
            if type(chances) is tuple and indicator(chances) != (CONS, 2):
                return rule.id, copy(distribution(chances))
            return rule.id, copy(("categorical", _values(machine, switch), chances))
        undo(start)
    return library_rule(machine), copy(("uniform", _values(machine, switch)))


def _values(machine: ModelMachine, switch: Term) -> Term:
    values = new_var()
    if ("values", 2) not in machine.predicates or not machine.once(("values", switch, values)):
        message = f"The switch {format_term(switch)} has no values/2 fact to list its outcomes."
        raise explained(("existence_error", "switch", copy(switch)), message)
    return values


@builtin("'$library_rule'(-Rule)", pure=True)
def library_rule(machine: ModelMachine) -> int:
    # The rule of the choices that no clause of the user's makes.
    for rule in reversed(machine.model.rules):
        if rule.kind is Kind.SWITCH and rule.annotations[1] == "uniform":
            return rule.id
    return _new_rule(machine, new_var(), "uniform", None).id

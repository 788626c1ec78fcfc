"""Copying and inspecting constrained variables, and the Python side of dif, freeze and when."""

from ...terms.errors import domain_error, instantiation_error
from ...terms.term import CONS, NIL, Term, Var, deref, is_compound, make_list, split_list
from ...terms.walk import copy, require_acyclic, variables
from ..attributes import attributes, set_attributes
from ..registry import builtin
from .inspection import unifier

_MODULE = "coroutines"


def attributed_variables(term: Term) -> list[Var]:
    """Those in the term, and those in their attributes."""
    found = [var for var in variables(term) if var in attributes] if attributes else []
    seen = set(found)
    for var in found:
        inside = variables((None, *attributes[var].values()))
        found += [new for new in inside if new in attributes and new not in seen]
        seen.update(inside)
    return found


@builtin("term_attvars(+Term, -Variables)", pure=True)
def term_attvars(term: Term) -> Term:
    """Variables lists the attributed variables in Term and in their attributes."""
    return make_list(attributed_variables(term))


@builtin("copy_term(+Term, -Copy)", pure=True)
@builtin("duplicate_term(+Term, -Copy)", pure=True)
def copy_term(term: Term) -> Term:
    """Copy is Term with fresh variables, which carry copies of any constraints."""
    if not attributes:
        return copy(term)
    renamed: dict[Var, Term] = {}
    copied = copy(term, renamed)
    for var in attributed_variables(term):
        values = {module: copy(value, renamed) for module, value in attributes[var].items()}
        set_attributes(copy(var, renamed), values)
    return copied


@builtin("get_attrs(+Variable, -Attributes)", pure=True)
def get_attrs(var: Term) -> Term:
    """Attributes is all of Variable's attributes, as a chain of `att(Module, Value, More)`."""
    if type(var) is not Var or var not in attributes:
        return None
    chain: Term = NIL
    for module, value in reversed(attributes[var].items()):
        chain = ("att", module, value, chain)
    return chain


@builtin("del_attrs(+Variable)", pure=True)
def del_attrs(var: Term) -> bool:
    """Remove every attribute from Variable."""
    if type(var) is Var and var in attributes:
        set_attributes(var, None)
    return True


@builtin("$constrained_variables(-Variables)")
def constrained_variables() -> Term:
    return make_list([var for var in attributes if var.ref is None])


@builtin("$suspend(+Variables, +Suspension)", pure=True)
def suspend(watched: Term, suspension: Term) -> bool:
    """Put a suspension at the front of the list that each variable keeps."""
    for var in dict.fromkeys(split_list(watched)[0]):
        values = attributes.get(var, {})
        set_attributes(var, {**values, _MODULE: (CONS, suspension, values.get(_MODULE, NIL))})
    return True


@builtin("$dif(+Left, +Right, -Watched)", pure=True)
def dif(left: Term, right: Term) -> Term:
    """The variables of one binding that the terms need to become identical. Fails if they are."""
    bindings = unifier(left, right)
    if bindings is None:
        return NIL
    return make_list([part for part in bindings[0] if type(part) is Var]) if bindings else None


@builtin("$when(+Condition, -Remaining, -Watched)", pure=True)
def when(condition: Term) -> tuple[Term, Term]:
    """What is left of a condition, and the variables that can change it: none once it holds."""
    require_acyclic(condition)
    remaining, watched = _remaining(condition)
    return remaining, make_list(watched)


def _remaining(condition: Term) -> tuple[Term, list[Var]]:
    condition = deref(condition)
    if type(condition) is Var:
        raise instantiation_error()
    if is_compound(condition, "nonvar", 1):
        subject = deref(condition[1])
        return condition, [subject] if type(subject) is Var else []
    if is_compound(condition, "ground", 1):
        return condition, variables(condition, 1)
    if is_compound(condition, "?=", 2):
        return condition, variables(condition) if unifier(condition[1], condition[2]) else []
    if not is_compound(condition, ",", 2) and not is_compound(condition, ";", 2):
        raise domain_error("when_condition", condition)
    (left, for_left), (right, for_right) = _remaining(condition[1]), _remaining(condition[2])
    if condition[0] == ";":
        return (";", left, right), for_left + for_right if for_left and for_right else []
    if for_left and for_right:
        return (",", left, right), for_left
    return (left, for_left) if for_left else (right, for_right)

"""Copying and inspecting constrained variables, and the Python side of dif, freeze and when."""

from ...terms.errors import domain_error, instantiation_error
from ...terms.term import CONS, NIL, Term, Var, deref, is_compound, make_list, split_list
from ...terms.walk import copy, require_acyclic, variables
from ..attributes import attributes, set_attributes
from ..registry import builtin
from ..solver_attribute import SolverAttribute, solver_goals
from .inspection import unifier

_MODULE = "coroutines"


def attributed_variables(term: Term) -> list[Var]:
    """Those in the term, and those in their attributes."""
    found = [var for var in variables(term) if var in attributes] if attributes else []
    seen = set(found)
    shown: set[object] = set()
    for var in found:
        held = [
            make_list(value.goals(shown)) if isinstance(value, SolverAttribute) else value
            for value in attributes[var].values()
        ]
        inside = variables((None, *held))
        found += [new for new in inside if new in attributes and new not in seen]
        seen.update(inside)
    return found


def detached_constraints(term: Term) -> Term:
    """A list, which can be copied along with the term, of all that constrains its variables."""
    constrained = attributed_variables(term)
    held: list[Term] = [
        ("", var, module, value)
        for var in constrained
        for module, value in attributes[var].items()
        if not isinstance(value, SolverAttribute)
    ]
    held += [("", kind, make_list(goals)) for kind, goals in solver_goals(constrained).items()]
    return make_list(held)


def attach_constraints(held: Term) -> bool:
    for item in split_list(held)[0]:
        if len(item) == 4:
            _, var, module, value = item
            set_attributes(var, {**attributes.get(var, {}), module: value})
        elif not item[1].post(split_list(item[2])[0]):
            return False
    return True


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
    _, copied, held = copy(("", term, detached_constraints(term)))
    return copied if attach_constraints(held) else None


@builtin("copy_term(+Variables, +Term, -NewVariables, -Copy)", pure=True)
def copy_some(chosen: Term, term: Term) -> tuple[Term, Term] | None:
    """As copy_term/2, but only the variables in Variables are renamed; Copy shares the others."""
    renamed: dict[Var, Term] = {var: var for var in variables(term)}
    for var in variables(chosen):
        renamed.pop(var, None)
    shared = set(renamed)
    held = [
        item
        for item in split_list(detached_constraints(chosen))[0]
        if len(item) != 4 or item[1] not in shared
    ]
    _, new, copied, constraints = copy(("", chosen, term, make_list(held)), renamed)
    return (new, copied) if attach_constraints(constraints) else None


@builtin("$solver_residue(+Variables:list, -Goals, ?Tail)", pure=True)
def solver_residue(constrained: list[Var], tail: Term) -> Term:
    return make_list([goal for goals in solver_goals(constrained).values() for goal in goals], tail)


def readable(value: Term) -> Term:
    """An attribute's value as a program may see it: a solver's is the list of its goals."""
    return (
        ("$goals", make_list(value.goals(set()))) if isinstance(value, SolverAttribute) else value
    )


@builtin("get_attrs(+Variable, -Attributes)", pure=True)
def get_attrs(var: Term) -> Term:
    """Attributes is all of Variable's attributes, as a chain of `att(Module, Value, More)`."""
    if type(var) is not Var or var not in attributes:
        return None
    chain: Term = NIL
    for module, value in reversed(attributes[var].items()):
        chain = ("att", module, readable(value), chain)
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

"""Attributed variables."""

from typing import TYPE_CHECKING

from ...terms.errors import uninstantiation_error
from ...terms.term import Term, Var, conjunction, make_list
from ..attributes import attributes, set_attributes, woken_goals
from ..registry import builtin, control
from ..results import Result
from .coroutines import attach_constraints, detached_constraints, readable

if TYPE_CHECKING:
    from ..machine import Machine


@builtin("put_attr(?Var, +Module:atom, ?Value) is det, constrains")
def put_attr(machine: "Machine", var: Term, module: str, value: Term) -> bool:
    """Gives Var an attribute. Binding Var then calls Module:attr_unify_hook(Value, Other)."""
    if type(var) is not Var:
        raise uninstantiation_error(var)
    machine.linker.enable_coroutining()
    set_attributes(var, {**attributes.get(var, {}), module: value})
    return True


@builtin("get_attr(?Var, +Module:atom, -Value)", pure=True)
def get_attr(var: Term, module: str) -> Term:
    """Value is Var's attribute for Module."""
    return readable(attributes.get(var, {}).get(module)) if type(var) is Var else None


@builtin("del_attr(?Var, +Module:atom)", pure=True)
def del_attr(var: Term, module: str) -> bool:
    """Removes Var's attribute for Module, if it has one."""
    if type(var) is Var and module in attributes.get(var, ()):
        set_attributes(var, {name: v for name, v in attributes[var].items() if name != module})
    return True


@builtin("attvar(?Term)", pure=True)
def attvar(term: Term) -> bool:
    """Term is a variable with an attribute."""
    return type(term) is Var and term in attributes


@builtin("$detach(?Term, -Item)", pure=True)
def detach(term: Term) -> Term:
    return ("", term, detached_constraints(term))


@builtin("$attach(+Items:list, ?Tail, -List) is det, constrains")
def attach(items: list[Term], tail: Term) -> Term:
    return make_list([item[1] for item in items if attach_constraints(item[2])], tail)


@control("$wake", pure=True)
def wake(machine: "Machine") -> Result:
    goals = woken_goals() if attributes else None
    return machine.call(conjunction([*goals, "true"])) if goals else True

"""The Python side of library(clpr)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ...terms.errors import explained
from ...terms.term import Term, Var, make_list
from ...terms.walk import variables
from ..attributes import attributes
from ..linear import store
from ..linear.form import FLOATS, Form, NotLinear, Undefined, linear_form
from ..linear.system import System
from ..registry import builtin

if TYPE_CHECKING:
    from ..machine import Machine


@builtin("$linear_post(+Constraints, -Variables, -Values)", pure=True)
def linear_post(machine: Machine, constraints: Term) -> store.Bindings | None:
    return store.post(constraints, FLOATS, machine.slopes)


@builtin("$linear_wake(+Waiting, +Other, -Variables, -Values)", pure=True)
def linear_wake(machine: Machine, waiting: Term, other: Term) -> store.Bindings | None:
    return store.wake(waiting, other, FLOATS, machine.slopes)


@builtin("$linear_supremum(+Expression, -Supremum)", pure=True)
def linear_supremum(expression: Term) -> Term:
    system = System(store.connected(expression), FLOATS)
    try:
        supremum = system.supremum(linear_form(expression, FLOATS))
    except Undefined:
        return None
    except NotLinear:
        supremum = math.nan
    if system.delayed or (supremum is not None and math.isnan(supremum)):
        message = "A bound can be found only when the expression and its constraints are linear."
        raise explained("instantiation_error", message)
    return None if supremum is None or math.isinf(supremum) else FLOATS.term(supremum)


@builtin("$linear_residue(+Shown, +Variables, -Constraints)", pure=True)
def linear_residue(shown: Term, constrained: Term) -> Term:
    """What the constraints say about the variables shown, the others solved away if possible."""
    constraints = store.connected(constrained)
    kept = set(variables(shown))
    kept.update(variables((None, *System(constraints, FLOATS).delayed)))
    kept.update(var for var in variables(constrained) if len(attributes.get(var, ())) > 1)
    system = System(constraints, FLOATS, kept=kept)
    residue = [("=", var, _sum(form)) for var, form in system.solved.items() if var in kept]
    residue += [_bound(relation, form) for relation, form in system.bounds]
    return make_list(residue + system.delayed)


def _bound(relation: str, form: Form) -> Term:
    """A bound with its first coefficient scaled to 1 and its constant on the right."""
    first = next(iter(form.coefficients.values()))
    left = Form()
    left.coefficients = {var: a / first for var, a in form.coefficients.items()}
    if first < 0:
        relation = {"<": ">", "=<": ">="}.get(relation, relation)
    return (relation, _sum(left), FLOATS.term(-form.constant / first))


def _sum(form: Form) -> Term:
    total: Term = FLOATS.term(form.constant) if form.constant or not form.coefficients else None
    for var, coefficient in form.coefficients.items():
        if total is None:
            total = ("-", var) if coefficient == -1 else _product(coefficient, var)
        else:
            total = ("+" if coefficient > 0 else "-", total, _product(abs(coefficient), var))
    return total


def _product(coefficient: float, var: Var) -> Term:
    return var if coefficient == 1 else ("*", coefficient, var)

"""Posting constraints, and waking them when their variables are bound.

A constraint waits, as it was written, in an attribute of each of its variables. Nothing here binds
a variable: the functions return a list of the variables now determined and a list of their values.
"""

from __future__ import annotations

import math
from typing import Any

from ...terms.errors import type_error
from ...terms.term import CONS, NIL, String, Term, Var, make_list, operands, split_list
from ...terms.walk import require_acyclic, variables
from ..attributes import attributes, set_attributes
from ..registry import wrong_type
from .form import NotLinear, Number, Numbers, Undefined, linear_form
from .slopes import Slope, Slopes
from .system import Inconsistent, System

MODULE = "clpr"
Bindings = tuple[Term, Term]

_RELATIONS = {"=": "=", "=:=": "=", "<": "<", "=<": "=<", "<=": "=<", "=\\=": "=\\="}
_MIRRORED = {">": "<", ">=": "=<"}


def normalised(constraint: Term) -> Term:
    """The same constraint with one of the relations `=`, `<`, `=<` and `=\\=`."""
    if type(constraint) is tuple and len(constraint) == 3:
        name, left, right = constraint
        if name in _RELATIONS:
            return (_RELATIONS[name], left, right)
        if name in _MIRRORED:
            return (_MIRRORED[name], right, left)
    raise wrong_type("clpr_constraint", constraint)


def post(conjunction: Term, numbers: Numbers[Any], slopes: Slopes) -> Bindings | None:
    """Add constraints. None if they cannot hold."""
    require_acyclic(conjunction)
    constraints = [normalised(constraint) for constraint in operands(conjunction, ",")]
    if len(constraints) == 1 and not any(_waiting(var) for var in variables(conjunction)):
        # Most are solved on the spot, and never need to wait.
        bindings = _solve(constraints, numbers, slopes)
        if bindings is None or bindings[0] != NIL or not variables(conjunction, 1):
            return bindings
        _suspend(constraints[0], variables(conjunction))
        return bindings
    for constraint in constraints:
        _suspend(constraint, variables(constraint))
    return _propagate(constraints, numbers, slopes)


def wake(waiting: Term, other: Term, numbers: Numbers[Any], slopes: Slopes) -> Bindings | None:
    """Look again at the constraints of a variable that has been bound to `other`."""
    if type(other) in (str, tuple, String):
        raise type_error("real", other)
    constraints = split_list(waiting)[0]
    if type(other) is Var:
        for constraint in constraints:
            _suspend(constraint, [other])
    return _propagate(constraints, numbers, slopes)


def connected(term: Term) -> list[Term]:
    """The waiting constraints that bear on the variables of a term, however indirectly."""
    found: dict[int, Term] = {}
    reached = variables(term)
    seen = set(reached)
    for var in reached:
        for constraint in reversed(_waiting(var)):
            if id(constraint) not in found:
                found[id(constraint)] = constraint
                reached += [new for new in variables(constraint) if new not in seen]
                seen.update(variables(constraint))
    return list(found.values())


def _waiting(var: Var) -> list[Term]:
    return split_list(attributes[var].get(MODULE, NIL))[0] if var in attributes else []


def _suspend(constraint: Term, unknowns: list[Var]) -> None:
    for var in unknowns:
        values = attributes.get(var, {})
        set_attributes(var, {**values, MODULE: (CONS, constraint, values.get(MODULE, NIL))})


def _propagate(changed: list[Term], numbers: Numbers[Any], slopes: Slopes) -> Bindings | None:
    """Solve one equation by itself if it can be; binding its variable will wake the others."""
    unsettled = []
    for constraint in changed:
        count = len(variables(constraint, 2))
        if count == 0:
            if _solve([constraint], numbers, slopes) is None:
                return None
        else:
            unsettled.append((count, constraint))
    if len(unsettled) == 1 and unsettled[0][0] == 1:
        bindings = _solve([unsettled[0][1]], numbers, slopes)
        if bindings is None or bindings[0] != NIL:
            return bindings
    elif len(unsettled) == 1 and _is_absorbed(unsettled[0][1], numbers):
        return NIL, NIL
    return _solve(connected((None, *[c for _, c in unsettled])), numbers, slopes)


def _is_absorbed(constraint: Term, numbers: Numbers[Any]) -> bool:
    """Whether variables used nowhere else leave a constraint with no effect on the others."""
    try:
        form = linear_form(("-", *constraint[1:]), numbers)
    except (NotLinear, Undefined):
        return False
    private = sum(len(_waiting(var)) == 1 for var in form.coefficients)
    return private >= (2 if constraint[0] == "=" else 1)


def _solve(constraints: list[Term], numbers: Numbers[Any], slopes: Slopes) -> Bindings | None:
    source = slopes.source([constraint for constraint in constraints if constraint[0] == "="])
    try:
        system = System(constraints, numbers, source.value if source else None)
    except (Inconsistent, Undefined):
        return None
    known = {}
    for var, form in system.solved.items():
        if not form.coefficients:
            constant = _cleaned(form.constant) if len(constraints) > 1 else form.constant
            value = known[var] = numbers.term(constant)
            if source and not numbers.is_zero(form.sensitivity, 0.0):
                size = source.size / abs(form.sensitivity)
                slopes.record(Slope(value, size, source.from_evidence))
            else:
                slopes.record(Slope(value, abs(system.pivots[var]), from_evidence=False))
    return make_list(known), make_list(known.values())


def _cleaned(number: Number) -> Number:
    """Elimination rounds many times. Give 1.0 for 0.9999999999999998, and leave a third alone."""
    if type(number) is not float:
        return number
    short = float(f"{number:.10g}")
    return short if math.isclose(short, number, rel_tol=1e-14) else number

"""Linear forms, over any type of number that has `+ - * /` and `abs`.

Plain Prolog uses floats. The batched sampler uses arrays with one number for each world.
"""

from __future__ import annotations

from typing import Any, Protocol, TypeVar

from ...terms.errors import type_error
from ...terms.term import String, Term, Var, deref
from ..arithmetic import evaluate
from ..functions import FUNCTIONS

N = TypeVar("N")
Number = Any  # a float, or the N of the `Numbers` in use
TOLERANCE = 1e-10


class Numbers(Protocol[N]):
    """The decisions that depend on the type of number. `scale` bounds the terms that made `n`."""

    def evaluate(self, term: Term) -> N:
        """The value of arithmetic without variables."""

    def term(self, n: N) -> Term: ...

    def is_zero(self, n: N, scale: N) -> bool:
        """Whether a coefficient vanishes, which changes the shape of a form."""

    def holds(self, relation: str, n: N, scale: N) -> bool:
        """Whether `n` is `=`, `<`, `=<` or `=\\=` to zero, allowing for rounding."""

    def concrete(self, n: N) -> float: ...


class Floats:
    def evaluate(self, term: Term) -> float:
        return float(evaluate(("float", term)))

    def term(self, n: float) -> Term:
        return evaluate(("+", n, 0.0))  # never -0.0

    def is_zero(self, n: float, scale: float) -> bool:
        return abs(n) <= TOLERANCE * scale

    def holds(self, relation: str, n: float, scale: float) -> bool:
        if self.is_zero(n, max(scale, 1.0)):
            return relation in ("=", "=<")
        return relation == "=\\=" or (relation != "=" and n < 0)

    def concrete(self, n: float) -> float:
        return n


FLOATS = Floats()


class NotLinear(Exception):
    """The expression may become linear when more of its variables are known."""


class Undefined(Exception):
    """The expression divides by zero, so no constraint on it holds."""


class Form:
    """The sum of a constant and of a coefficient times each variable."""

    __slots__ = ("coefficients", "constant", "scale", "sensitivity")

    def __init__(self) -> None:
        self.coefficients: dict[Var, Number] = {}
        self.constant: Number = 0.0
        self.scale: Number = 0.0  # the size of what was added up to give the constant
        self.sensitivity: Number = 0.0  # the constant's derivative by the observed value

    def add_variable(self, var: Var, coefficient: Number, numbers: Numbers[Any]) -> None:
        before = self.coefficients.get(var, 0.0)
        total = before + coefficient
        if numbers.is_zero(total, abs(before) + abs(coefficient)):
            self.coefficients.pop(var, None)
        else:
            self.coefficients[var] = total

    def add(self, other: Form, factor: Number, numbers: Numbers[Any]) -> None:
        for var, coefficient in other.coefficients.items():
            self.add_variable(var, factor * coefficient, numbers)
        # No `+=`: an array may be shared with a term.
        self.constant = self.constant + factor * other.constant
        self.scale = self.scale + abs(factor) * other.scale
        self.sensitivity = self.sensitivity + factor * other.sensitivity


def linear_form(expression: Term, numbers: Numbers[Any], observed: Term = None) -> Form:
    """The form of an arithmetic expression. Raises `NotLinear` or `Undefined`."""
    form = Form()
    pending = [(expression, 1.0)]
    while pending:
        part, sign = pending.pop()
        part = deref(part)
        if type(part) is Var:
            form.add_variable(part, sign, numbers)
        elif type(part) is str or type(part) is String:
            raise type_error("clpr_expression", part)
        elif type(part) is not tuple:
            value = numbers.evaluate(part)
            form.constant = form.constant + sign * value
            form.scale = form.scale + abs(value)
            if part is observed:
                form.sensitivity = form.sensitivity + sign
        elif part[0] in ("+", "-") and len(part) in (2, 3):
            pending.append((part[-1], -sign if part[0] == "-" else sign))
            if len(part) == 3:
                pending.append((part[1], sign))
        else:
            inner, factor = _scaled_form(part, numbers, observed)
            form.add(inner, sign * factor, numbers)
    return form


def _scaled_form(term: Term, numbers: Numbers[Any], observed: Term) -> tuple[Form, Number]:
    """A product, a quotient or a function of known values, as a form and a factor."""
    name = "**" if term[0] in ("pow", "exp") and len(term) == 3 else term[0]
    if (name, len(term) - 1) not in FUNCTIONS:
        raise type_error("clpr_expression", term)
    forms = [linear_form(argument, numbers, observed) for argument in term[1:]]
    if name == "*":
        left, right = forms
        if not right.coefficients and (left.coefficients or deref(term[2]) is not observed):
            return left, right.constant
        if not left.coefficients:
            return right, left.constant
    elif name == "/" and not forms[1].coefficients:
        if numbers.is_zero(forms[1].constant, forms[1].scale):
            raise Undefined
        return forms[0], 1.0 / forms[1].constant
    if any(form.coefficients for form in forms):
        raise NotLinear
    value = Form()
    value.constant = numbers.evaluate((name, *[numbers.term(form.constant) for form in forms]))
    value.scale = abs(value.constant)
    return value, 1.0

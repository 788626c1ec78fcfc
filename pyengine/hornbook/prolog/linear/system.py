"""Solving a set of constraints together: elimination for equations, simplex for the rest."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from ...terms.term import Term, Var
from .form import TOLERANCE, Form, NotLinear, Number, Numbers, linear_form
from .simplex import Row, maximum

_MARGIN = "margin"


class Inconsistent(Exception):
    """No values satisfy the constraints."""


class System:
    """Constraints `(relation, left, right)`, reduced so that no solved variable is used elsewhere.

    Variables in `kept` are solved for only where no other will do.
    """

    def __init__(
        self,
        constraints: list[Term],
        numbers: Numbers[Any],
        observed: Term = None,
        kept: Container[Var] = (),
    ) -> None:
        self.numbers = numbers
        self.kept = kept
        self.solved: dict[Var, Form] = {}
        self.pivots: dict[Var, Number] = {}
        self.bounds: list[tuple[str, Form]] = []  # each form is `<`, `=<` or `=\=` to zero
        self.delayed: list[Term] = []
        self._users: dict[Var, set[Var]] = {}  # the solved variables whose forms may hold one
        for constraint in constraints:
            relation, left, right = constraint
            try:
                form = linear_form(("-", left, right), numbers, observed)
            except NotLinear:
                self.delayed.append(constraint)
                continue
            if relation == "=":
                self._add_equation(form)
            else:
                self.bounds.append((relation, form))
        self._reduce_bounds()
        if tight := self._tight_bounds():
            for form in tight:
                self._add_equation(form)
            self._reduce_bounds()

    def reduced(self, form: Form) -> Form:
        """Replace the solved variables in a form, in place."""
        for var in [var for var in form.coefficients if var in self.solved]:
            form.add(self.solved[var], form.coefficients.pop(var), self.numbers)
        return form

    def supremum(self, form: Form) -> float | None:
        """The least upper bound of a form, which is inf if it has none."""
        return maximum(self._row(self.reduced(form)), self._limits())

    def _check(self, relation: str, form: Form) -> None:
        if not self.numbers.holds(relation, form.constant, form.scale):
            raise Inconsistent

    def _add_equation(self, form: Form) -> None:
        coefficients = self.reduced(form).coefficients
        if not coefficients:
            self._check("=", form)
            return
        users = self._users
        var = self._pivot_among(coefficients)
        pivot = self.pivots[var] = coefficients.pop(var)
        value = Form()
        value.add(form, -1.0 / pivot, self.numbers)
        value.constant = -form.constant / pivot  # one rounding, where the line above made two
        self.solved[var] = value
        changed = users.pop(var, set())
        for other in changed:
            self.reduced(self.solved[other])
        for used in value.coefficients:
            users.setdefault(used, set()).update(changed, (var,))

    def _pivot_among(self, coefficients: dict[Var, Number]) -> Var:
        """A large pivot keeps rounding small, 1 adds none, and an unused one keeps forms short."""
        sizes = {
            var: abs(coefficient) if type(coefficient) is float else 1.0
            for var, coefficient in coefficients.items()
        }
        large = max(sizes.values()) / 10
        return max(
            sizes,
            key=lambda var: (
                var not in self.kept,
                min(sizes[var], large),
                sizes[var] == 1,
                var not in self._users,
            ),
        )

    def _reduce_bounds(self) -> None:
        for relation, form in self.bounds:
            if not self.reduced(form).coefficients:
                self._check(relation, form)
        self.bounds = [(relation, form) for relation, form in self.bounds if form.coefficients]

    def _row(self, form: Form) -> Row:
        row: Row = {var: self.numbers.concrete(a) for var, a in form.coefficients.items()}
        row[None] = self.numbers.concrete(form.constant)
        return row

    def _limits(self) -> list[Row]:
        return [self._row(form) for relation, form in self.bounds if relation != "=\\="]

    def _tight_bounds(self) -> list[Form]:
        """The inequalities that can hold only as equations."""
        inequalities = [form for relation, form in self.bounds if relation != "=\\="]
        if len(inequalities) < 2:
            return []
        limits = self._limits()
        widened: list[Row] = [{**row, _MARGIN: 1.0} for row in limits]
        margin = maximum({_MARGIN: 1.0}, widened)
        if margin is None or margin < -TOLERANCE:
            raise Inconsistent
        if margin > TOLERANCE:
            return []
        tight = []
        for form, row in zip(inequalities, limits, strict=True):
            if (maximum({key: -a for key, a in row.items()}, limits) or 0.0) <= TOLERANCE:
                tight.append(Form())
                tight[-1].add(form, 1.0, self.numbers)
        return tight

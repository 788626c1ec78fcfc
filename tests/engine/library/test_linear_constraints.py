import math
import random

import numpy as np
import pytest
from scipy.optimize import linprog

from hornbook.prolog.linear import store
from hornbook.prolog.linear.simplex import maximum
from hornbook.prolog.linear.slopes import Slopes
from hornbook.terms.reader import read_term
from hornbook.terms.term import deref, list_items, new_var
from hornbook.terms.unify import mark, undo

LOAN = """
owed(Left, 0, _, Left).
owed(Principal, Months, Payment, Left) :-
    Months > 0, Fewer is Months - 1,
    {Next = Principal * 1.01 - Payment},
    owed(Next, Fewer, Payment, Left).
"""


def test_the_simplex_method_agrees_with_scipy_on_random_problems():
    rng = random.Random(1)
    outcomes = set()
    for _ in range(200):
        names = "xyz"[: rng.randint(1, 3)]
        rows = [[rng.randint(-3, 3) for _ in f"{names}1"] for _ in range(rng.randint(2, 7))]
        objective, *limits = [
            {key: float(a) for key, a in zip([*names, None], row, strict=True) if a} for row in rows
        ]
        matrix = np.array(rows, dtype=float)
        problem = {"A_ub": matrix[1:, :-1], "b_ub": -matrix[1:, -1], "bounds": (None, None)}
        if linprog(0 * matrix[0, :-1], **problem).status == 2:
            outcome, expected = "infeasible", None
        elif (best := linprog(-matrix[0, :-1], **problem)).status == 0:
            outcome, expected = "bounded", pytest.approx(rows[0][-1] - best.fun, abs=1e-9)
        else:
            outcome, expected = "unbounded", math.inf
        assert maximum(objective, limits) == expected, rows
        outcomes.add(outcome)
    assert len(outcomes) == 3


def test_random_systems_of_equations_have_numpys_solution(session):
    rng = np.random.default_rng(2)
    prolog = session()
    for size in range(2, 8):
        matrix, sums = rng.normal(size=(size, size)), rng.normal(size=size)
        names = [f"V{i}" for i in range(size)]
        equations = [
            " + ".join(f"({a}) * {name}" for a, name in zip(row, names, strict=True))
            + f" = {total}"
            for row, total in zip(matrix, sums, strict=True)
        ]
        answers = prolog.answers(f"{{{', '.join(equations)}}}, member(X, [{', '.join(names)}])")
        assert [float(x) for x in answers] == pytest.approx(np.linalg.solve(matrix, sums))


def test_a_loan_runs_backwards_to_its_payment(session):
    (payment,) = session(LOAN).answers("owed(1000, 120, X, Left), {Left = 0}")
    assert float(payment) == pytest.approx(1000 * 0.01 / (1 - 1.01**-120))


def test_an_answer_shows_constraints_without_the_variables_in_between(session):
    query = "owed(P, 2, 0, Left), copy_term(P-Left, p-left, X)"
    assert session(LOAN).answers(query) == ["[{left=1.0201*p}]"]


@pytest.mark.parametrize(
    ("goal", "slope"),
    [
        ("{0.5 = X + 3}", 1),
        ("{0.5 = 10 * X + 3}", 10),
        ("{-4 * X = 0.5}", 4),
        ("{Y = 10 * X}, Y = 0.5", 10),
        ("{Y = 2 * Z}, {Z = 5 * X}, Y = 0.5", 10),
        ("{0.5 = 2 * Z}, {Z = 5 * X}", 10),
        ("{Y = X + Z}, {Z = 2 * X}, Y = 0.5", 3),
        ("{Y = 2 * S + 3 * X}, Y = 0.5, S = 0.25", 3),
        ("X = 0.5", 1),
    ],
)
def test_a_solved_value_knows_how_steeply_the_observed_one_depends_on_it(session, goal, slope):
    machine = session().machine
    parsed = read_term(goal)
    for _ in machine.solve(parsed.term):
        found = machine.slopes.of(deref(parsed.variable_names["X"]))
    assert found == pytest.approx(slope)


def test_marked_evidence_gives_the_slope_wherever_it_stands(session):
    machine = session().machine
    parsed = read_term("Y = 0.5, {Y / 10 - 0.25 = X}")
    slopes, start = machine.slopes, mark()
    slopes.observe(parsed.term[1])
    found = [slopes.of(deref(parsed.variable_names["X"])) for _ in machine.solve(parsed.term)]
    undo(start)
    assert found == [pytest.approx(10)]


class Arrays:
    def evaluate(self, term):
        return np.asarray(term, dtype=float)

    def term(self, n):
        return n

    def is_zero(self, n, scale):
        return bool(np.all(n == 0))


def test_coefficients_and_values_may_be_arrays():
    slopes, start = Slopes(), mark()
    gain, offset = np.array([2.0, -4.0]), np.array([1.0, 3.0])
    _, values = store.post(("=", 5.0, ("+", ("*", gain, new_var()), offset)), Arrays(), slopes)
    (value,) = list_items(values)
    assert (value.tolist(), slopes.of(value).tolist()) == ([2.0, -0.5], [2.0, 4.0])
    undo(start)

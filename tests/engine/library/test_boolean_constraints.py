"""library(clpb), held to truth tables."""

import random
from itertools import product

import pytest

from hornbook import Prolog
from hornbook.terms.errors import PrologError
from prolog_session import Session

NAMES = "ABCD"
FORMS = {
    "({} * {})": lambda p, q: p and q,
    "+([{}, {}])": lambda p, q: p or q,
    "({} + ~ {})": lambda p, q: p or not q,
    "({} # {})": lambda p, q: p != q,
    "({} =:= {})": lambda p, q: p == q,
    "({} =< {})": lambda p, q: p <= q,
    "({} > {})": lambda p, q: p > q,
    "card([0, 2-3], [{}, {}])": lambda p, q: p == q,
}


def formula(generator, depth):
    if not depth:
        index = generator.randrange(len(NAMES))
        return NAMES[index], lambda values: values[index]
    form = generator.choice(list(FORMS))
    (left, f), (right, g) = (formula(generator, generator.randrange(depth)) for _ in "lr")
    return form.format(left, right), lambda values: int(FORMS[form](f(values), g(values)))


@pytest.fixture(scope="module")
def prolog():
    return Prolog(":- use_module(library(clpb)).")


@pytest.mark.parametrize("seed", range(40))
def test_random_constraints_agree_with_their_truth_table(prolog, seed):
    generator = random.Random(seed)
    (one, f), (two, g), (asked, h) = (formula(generator, 3) for _ in range(3))
    link, holds = generator.choice(
        [
            ("true", lambda v: True),
            ("A = B", lambda v: v[0] == v[1]),
            ("[A, C] = [D, 1]", lambda v: v[0] == v[3] and v[2]),
        ]
    )
    rows = [list(v) for v in product([0, 1], repeat=4) if f(v) and g(v) and holds(v)]
    given = f"Xs = [A,B,C,D], sat(+[1|Xs]), sat({one}), sat({two}), {link}"

    def found(goal):
        return prolog.once(f"findall(X, ({given}, {goal}), L)")["L"]

    assert sorted(found("labeling(Xs), X = Xs")) == rows
    assert sorted(found("copy_term(Xs, X), labeling(X)")) == rows
    if rows:
        columns = list(zip(*rows, strict=True))
        distinct = len({column for column in columns if len(set(column)) == 2})
        assert found("term_variables(Xs, Vs), length(Vs, X)") == [distinct]
        assert found(f"sat_count(+[1|Xs] * {asked}, X)") == [sum(map(h, rows))]
        assert found(f"taut({asked}, X)") == [h(rows[0])] * (len(set(map(h, rows))) == 1)
        assert found("random_labeling(3, Xs), X = Xs")[0] in rows
        scores = [3 * a - 2 * b + c + d for a, b, c, d in rows]
        best = [row for row, score in zip(rows, scores, strict=True) if score == max(scores)]
        assert sorted(found("weighted_maximum([3,-2,1,1], Xs, _), X = Xs")) == best


def test_a_large_diagram_is_counted_and_copied(prolog):
    goal = "length(_A, 60), sat(card([3], _A)), copy_term(_A, _B), sat_count(+[1|_B], N)"
    assert prolog.once(goal)["N"] == 60 * 59 * 58 // 6


def test_an_answer_shows_what_is_left(prolog):
    answer = prolog.once("sat(X*Y + X*Z), sat_count(W^(W*Y), N)")
    assert (answer["X"], answer["N"], answer.residuals) == (1, 2, ["sat(Y+Z)"])


def test_a_boolean_constraint_holds_in_each_world():
    program = (
        ":- use_module(library(clpb)).\nc(N,0):0.5 ; c(N,1):0.5.\nq :- sat(A*B), c(a,A), c(b,B)."
    )
    assert Prolog(program).once("prob(q, P)")["P"] == pytest.approx(0.25)


@pytest.mark.parametrize(("goal", "error"), [("sat(a)", "clpb_expr"), ("sat(A+_), A = 2", "value")])
def test_errors(goal, error):
    with pytest.raises(PrologError, match=error):
        Session().answers(goal)

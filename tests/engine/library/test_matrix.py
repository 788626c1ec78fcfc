import ast

import numpy as np
import pytest

from hornbook.terms.errors import PrologError

POSITIVE = [[4, 2, 0], [2, 5, 1], [0, 1, 3]]


@pytest.mark.parametrize(
    ("goal", "answer"),
    [
        ("matrix_sum([[1,2],[3,4]], [[10,20],[30,40.5]], X)", "[[11,22],[33,44.5]]"),
        ("matrix_diff([[1.5,2.0]], [[1.0,4.0]], X)", "[[0.5,-2.0]]"),
        ("matrix_multiply([[1,2],[3,4]], [[1],[10]], X)", "[[21],[43]]"),
        ("matrix_multiply([[4294967296]], [[4294967296]], X)", "[[18446744073709551616]]"),
        ("matrix_mult_scal([[1,2.5]], 2, X)", "[[2,5.0]]"),
        ("matrix_div_scal([[1,4]], 2, X)", "[[0.5,2]]"),
        ("dot_product([1,2,3], [4,5,6], X)", "32"),
        ("matrix_identity(2, X)", "[[1,0],[0,1]]"),
        ("matrix_diagonal([2,3.5], X)", "[[2,0],[0,3.5]]"),
        ("matrix_sum([], [], X)", "[]"),
        ("list0(3, X)", "[0,0,0]"),
    ],
)
def test_matrix_arithmetic_keeps_integers_exact(session, goal, answer):
    assert session().answers(goal) == [answer]


def test_decompositions_multiply_back_to_the_matrix(session):
    def result(goal):
        return np.array(ast.literal_eval(*session().answers(goal)))

    lower = result(f"cholesky_decomposition({POSITIVE}, X)")
    assert np.array_equal(lower, np.tril(lower))
    assert np.allclose(lower @ lower.T, POSITIVE)
    assert np.allclose(result(f"matrix_inversion({POSITIVE}, X)") @ POSITIVE, np.eye(3))
    assert np.allclose(result(f"matrix_inv_triang({lower.tolist()}, X)") @ lower, np.eye(3))
    assert result(f"determinant({POSITIVE}, X)") == pytest.approx(44)


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("matrix_sum([[1],[2,3]], [[1],[2]], X)", "same length"),
        ("matrix_sum([[1]], [[1,2]], X)", "differ in size"),
        ("matrix_multiply([[1,2]], [[1,2]], X)", "cannot multiply"),
        ("dot_product([1], [1,2], X)", "no dot product"),
        ("determinant([[1,2]], X)", "not square"),
        ("matrix_inversion([[1,2],[2,4]], X)", "no inverse"),
        ("cholesky_decomposition([[1,2],[2,1]], X)", "positive definite"),
        ("matrix_multiply([[1.0e200]], [[1.0e200]], X)", "float_overflow"),
        ("determinant([[10**400]], X)", "float_overflow"),
        ("dot_product([10**400], [1.0], X)", "float_overflow"),
        ("matrix_div_scal([[1]], 0, X)", "zero_divisor"),
        ("matrix_sum([[a]], [[1]], X)", "evaluable"),
        ("matrix_identity(1000000, X)", "at most"),
    ],
)
def test_a_matrix_that_does_not_fit_is_an_error_that_says_why(session, goal, words):
    with pytest.raises(PrologError, match=words):
        session().answers(goal)

"""The `matrix` pack's predicates, on NumPy. A matrix is a list of rows."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from ...terms.errors import PrologError, evaluation_error, explained
from ...terms.term import Term, list_items, make_list
from ..arithmetic import evaluate
from ..registry import builtin, kind
from .inspection import require_room

Array = Any  # NumPy is imported on first use, as plain Prolog must start without it


def _numpy() -> Any:
    import numpy

    return numpy


def _array(rows: list[list[Any]]) -> Array:
    """Floats go to NumPy's fast loops. With integers they stay Python's, which never wrap."""
    floats = all(type(entry) is float for row in rows for entry in row)
    array = _numpy().array(rows, dtype=float if floats else object)
    return array.reshape(len(rows), len(rows[0]) if rows else 0)


def _term(array: Array) -> Term:
    return make_list([make_list([_finite(entry) for entry in row]) for row in array.tolist()])


def _finite(number: float) -> float:
    if number - number != 0:
        raise evaluation_error("float_overflow" if number == number else "undefined")
    return number


def _unfit(domain: str, matrix: Array, message: str) -> PrologError:
    return explained(("domain_error", domain, _term(matrix)), message)


def _size(matrix: Array) -> str:
    return "{} by {}".format(*matrix.shape)


@kind("vector")
def _vector(term: Term) -> list[Any]:
    return [evaluate(entry) for entry in list_items(term)]


@kind("matrix")
def _matrix(term: Term) -> Array:
    rows = [_vector(row) for row in list_items(term)]
    if len({len(row) for row in rows}) > 1:
        message = "The rows of a matrix must all have the same length."
        raise explained(("domain_error", "matrix", term), message)
    return _array(rows)


@kind("square_matrix")
def _square_matrix(term: Term) -> Array:
    matrix = _matrix(term)
    if matrix.shape[0] != matrix.shape[1]:
        raise _unfit("square_matrix", matrix, f"This matrix is {_size(matrix)}, not square.")
    return _computed(matrix.astype, float)


def _computed(operation: Callable[..., Array], *operands: Any) -> Array:
    """Overflow becomes Prolog's error, here or in `_finite`, and never a warning from NumPy."""
    try:
        with _numpy().errstate(all="ignore"):
            return operation(*operands)
    except OverflowError:
        raise evaluation_error("float_overflow") from None


def _require_same_size(left: Array, right: Array) -> None:
    if left.shape != right.shape:
        message = f"A {_size(left)} matrix and a {_size(right)} one differ in size."
        raise _unfit("matching_matrix", right, message)


@builtin("matrix_sum(+A:matrix, +B:matrix, -Sum)", pure=True)
def matrix_sum(left: Array, right: Array) -> Term:
    """Sum is the matrix A + B."""
    _require_same_size(left, right)
    return _term(_computed(_numpy().add, left, right))


@builtin("matrix_diff(+A:matrix, +B:matrix, -Difference)", pure=True)
def matrix_diff(left: Array, right: Array) -> Term:
    """Difference is the matrix A - B."""
    _require_same_size(left, right)
    return _term(_computed(_numpy().subtract, left, right))


@builtin("matrix_multiply(+A:matrix, +B:matrix, -Product)", pure=True)
def matrix_multiply(left: Array, right: Array) -> Term:
    """Product is the matrix product of A and B."""
    if left.shape[1] != right.shape[0]:
        message = f"A {_size(left)} matrix cannot multiply a {_size(right)} one."
        raise _unfit("matching_matrix", right, message)
    return _term(_computed(_numpy().dot, left, right))


@builtin("matrix_mult_scal(+A:matrix, +Factor:eval, -Scaled)", pure=True)
def matrix_mult_scal(matrix: Array, factor: float) -> Term:
    """Scaled is A with each entry multiplied by Factor."""
    return _term(_computed(_numpy().multiply, matrix.astype(object), factor))


@builtin("matrix_div_scal(+A:matrix, +Divisor:eval, -Scaled)", pure=True)
def matrix_div_scal(matrix: Array, divisor: float) -> Term:
    """Scaled is A with each entry divided by Divisor."""
    rows = matrix.tolist()
    return make_list([make_list([evaluate(("/", x, divisor)) for x in row]) for row in rows])


@builtin("dot_product(+X:vector, +Y:vector, -Product)", pure=True)
def dot_product(left: list[float], right: list[float]) -> float:
    """Product is the dot product of two lists of numbers."""
    if len(left) != len(right):
        message = f"Vectors of {len(left)} and {len(right)} numbers have no dot product."
        raise explained(("domain_error", "matching_vector", make_list(right)), message)
    return _finite(_computed(sum, map(operator.mul, left, right)))


@builtin("determinant(+A:square_matrix, -Determinant)", pure=True)
def determinant(matrix: Array) -> float:
    """Determinant is the determinant of the square matrix A."""
    return _finite(float(_computed(_numpy().linalg.det, matrix)))


@builtin("matrix_inversion(+A:square_matrix, -Inverse)", pure=True)
def matrix_inversion(matrix: Array) -> Term:
    """Inverse is the inverse of the square matrix A."""
    linalg = _numpy().linalg
    try:
        return _term(_computed(linalg.inv, matrix))
    except linalg.LinAlgError:
        raise _unfit("invertible_matrix", matrix, "This matrix has no inverse.") from None


@builtin("matrix_inv_triang(+A:square_matrix, -Inverse)", pure=True)
def matrix_inv_triang(matrix: Array) -> Term:
    """Inverse is the inverse of the lower triangular matrix A."""
    return matrix_inversion(_numpy().tril(matrix))


@builtin("cholesky_decomposition(+A:square_matrix, -L)", pure=True)
def cholesky_decomposition(matrix: Array) -> Term:
    """L is lower triangular, and L times its transpose is the positive definite matrix A."""
    linalg = _numpy().linalg
    try:
        return _term(_computed(linalg.cholesky, matrix))
    except linalg.LinAlgError:
        message = "Only a positive definite matrix has a Cholesky decomposition."
        raise _unfit("positive_definite_matrix", matrix, message) from None


@builtin("matrix_diagonal(+Diagonal:list, -Matrix)", pure=True)
def matrix_diagonal(diagonal: list[Term]) -> Term:
    """Matrix has the list Diagonal along its diagonal, and 0 elsewhere."""
    size = len(diagonal)
    require_room(size * size)
    rows = ([0] * i + [entry] + [0] * (size - i - 1) for i, entry in enumerate(diagonal))
    return make_list([make_list(row) for row in rows])


@builtin("matrix_identity(+Size:nonneg, -Matrix)", pure=True)
def matrix_identity(size: int) -> Term:
    """Matrix is the identity matrix with Size rows."""
    require_room(size * size)
    return matrix_diagonal([1] * size)


@builtin("list0(+Length:nonneg, -Zeros)", pure=True)
def list0(length: int) -> Term:
    """Zeros is a list of Length zeros."""
    require_room(length)
    return make_list([0] * length)

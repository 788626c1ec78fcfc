"""Type tests, and comparing terms and numbers."""

from fractions import Fraction

from ...terms.errors import domain_error, type_error
from ...terms.order import compare
from ...terms.term import NIL, Term, Var, split_list
from ...terms.unify import unify
from ...terms.walk import is_ground
from ..registry import builtin
from .control import declare_compiled

for _line, _doc in {
    "var(?Term)": "Term is an unbound variable.",
    "nonvar(?Term)": "Term is not an unbound variable.",
    "atom(?Term)": "Term is an atom.",
    "number(?Term)": "Term is an integer, a fraction or a float.",
    "integer(?Term)": "Term is an integer.",
    "float(?Term)": "Term is a float.",
    "atomic(?Term)": "Term is an atom, a number or a string.",
    "compound(?Term)": "Term is a compound.",
    "callable(?Term)": "Term is an atom or a compound.",
    "string(?Term)": "Term is a string.",
    "\\=(?A:local, ?B:local)": "A and B do not unify.",
    "==(?A, ?B)": "A and B are the same term.",
    "\\==(?A:local, ?B:local)": "A and B are not the same term.",
    "@<(?A, ?B)": "A comes before B in the standard order of terms.",
    "@>(?A, ?B)": "A comes after B in the standard order of terms.",
    "@=<(?A, ?B)": "A does not come after B in the standard order of terms.",
    "@>=(?A, ?B)": "A does not come before B in the standard order of terms.",
    "<(+A, +B)": "The value of A is less than that of B.",
    ">(+A, +B)": "The value of A is greater than that of B.",
    "=<(+A, +B)": "The value of A is at most that of B.",
    ">=(+A, +B)": "The value of A is at least that of B.",
    "=:=(+A, +B)": "A and B have the same value.",
    "=\\=(+A, +B)": "A and B have different values.",
}.items():
    declare_compiled(_line, _doc)


@builtin("rational(?Term)", pure=True)
def rational(term: Term) -> bool:
    """Term is an integer, or a fraction such as `1r3`."""
    return type(term) is int or type(term) is Fraction


@builtin("rational(?Term, -Numerator, -Denominator)", pure=True)
def rational_parts(term: Term) -> tuple[int, int] | None:
    """Term is a rational number with these lowest terms."""
    return (term.numerator, term.denominator) if rational(term) else None


@builtin("is_list(?Term)", pure=True)
def is_list(term: Term) -> bool:
    """Term is a list that ends in []."""
    tail = split_list(term)[1]
    return type(tail) is str and tail == NIL


@builtin("ground(?Term)", pure=True)
def ground(term: Term) -> bool:
    """Term holds no unbound variable."""
    return is_ground(term)


@builtin("compare(?Order, ?A, ?B)", pure=True)
def compare_terms(order: Term, left: Term, right: Term) -> bool:
    """Order is <, = or >, as A stands to B in the standard order of terms."""
    if type(order) is not Var:
        if type(order) is not str:
            raise type_error("atom", order)
        if order not in ("<", "=", ">"):
            raise domain_error("order", order)
    return unify(order, "=><"[compare(left, right)])

"""Relations between integers."""

import itertools
from collections.abc import Iterable

from ...terms.errors import instantiation_error, type_error
from ...terms.term import Term, Var
from ...terms.unify import unify
from ..arithmetic import evaluate
from ..registry import KINDS, builtin, generator, wrong_type
from .inspection import natural


@generator("between(+Low:int, +High, ?Value)", pure=True)
def between(low: int, high: Term, value: Term) -> Iterable[int]:
    """Value is an integer from Low to High, which may be inf."""
    endless = type(high) is str and high in ("inf", "infinite")
    if type(high) is not int and not endless:
        raise wrong_type("integer", high)
    if type(value) is Var:
        return itertools.count(low) if endless else range(low, high + 1)
    if type(value) is not int:
        raise type_error("integer", value)
    return (value,) if low <= value and (endless or value <= high) else ()


@builtin("succ(?Number, ?Next)", pure=True)
def succ(number: Term, following: Term) -> bool:
    """Next is one more than Number, and neither is negative."""
    if type(number) is Var:
        return natural(following) > 0 and unify(number, following - 1)
    natural(number)
    return unify(following if type(following) is Var else natural(following), number + 1)


@builtin("plus(?A, ?B, ?Sum)", pure=True)
def plus(a: Term, b: Term, total: Term) -> bool:
    """Sum is A + B. Any two of them give the third."""
    given = [KINDS["number"](term) for term in (a, b, total) if type(term) is not Var]
    if len(given) < 2:
        raise instantiation_error()
    if type(a) is Var:
        return unify(a, evaluate(("-", total, b)))
    if type(b) is Var:
        return unify(b, evaluate(("-", total, a)))
    return unify(total, evaluate(("+", a, b)))

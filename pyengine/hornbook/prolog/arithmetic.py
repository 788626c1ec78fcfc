"""Evaluating arithmetic, as SWI-Prolog does with its default flags."""

from typing import Any

from ..terms.errors import instantiation_error, type_error
from ..terms.term import CONS, NIL, NUMBER_TYPES, String, Term, Var, deref
from . import functions
from .registry import kind

# The table's scalar forms by name, for the speed of `evaluate`.
_CONSTANTS, _UNARY, _BINARY = (
    {name: entry.scalar for (name, count), entry in functions.FUNCTIONS.items() if count == arity}
    for arity in range(3)
)


@kind("eval")
def evaluate(term: Term) -> Any:
    if type(term) is tuple:
        if len(term) == 3:
            name, x, y = term
            if name in _BINARY:
                if type(x) is not int:
                    if type(x) is tuple and name == "+" and type(y) is int and x[0] == "+":
                        return _sum(term)
                    x = evaluate(x)
                    if type(x) is not int:
                        return _BINARY[name](x, evaluate(y))
                if type(y) is not int:
                    return _BINARY[name](x, evaluate(y))
                return x + y if name == "+" else x - y if name == "-" else _BINARY[name](x, y)
        if len(term) == 2 and (function := _UNARY.get(term[0])):
            return function(evaluate(term[1]))
        if len(term) > 3 and (entry := functions.FUNCTIONS.get((term[0], len(term) - 1))):
            return entry.scalar(*[evaluate(arg) for arg in term[1:]])
        if term[0] == CONS:
            return _character_code(term)
        raise type_error("evaluable", ("/", term[0], len(term) - 1))
    if type(term) in NUMBER_TYPES:
        return term
    if type(term) is Var:
        if (value := term.ref) is None:
            raise instantiation_error()
        return value if type(value) is int else evaluate(deref(value))
    if type(term) is String:
        if len(term.text) == 1:
            return ord(term.text)
        raise type_error(NIL, term)
    if type(term) is str and term in _CONSTANTS:
        return _CONSTANTS[term]()
    raise type_error("evaluable", term if term == NIL else ("/", term, 0))


def _sum(term: Term) -> Any:
    """`((X + I) + J) + ...` for integers, by a loop: such a chain can be as long as a list."""
    addends = []
    try:
        while type(term) is tuple:
            name, x, y = term
            if name != "+" or type(y) is not int:
                break
            addends.append(y)
            term = x
    except ValueError:  # a compound of another arity
        pass
    total = evaluate(term)
    if type(total) is int:
        return total + sum(addends)
    for addend in reversed(addends):
        total = _BINARY["+"](total, addend)
    return total


def _character_code(cell: Term) -> Any:
    if deref(cell[2]) != NIL:
        raise type_error(NIL, cell)
    item = deref(cell[1])
    return ord(item) if type(item) is str and len(item) == 1 else evaluate(item)


# Each comparison as Python writes it.
COMPARISONS = {"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "==", "=\\=": "!="}

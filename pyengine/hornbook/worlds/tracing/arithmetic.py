"""Prolog's arithmetic on symbolic numbers. What holds none is left to the engine's functions."""

from typing import Any

from ...circuits.tape.nodes import Node, Number, Tape, Terms, add_terms
from ...circuits.tape.operations import of_prolog
from ...prolog.arithmetic import evaluate
from ...prolog.functions import FUNCTIONS
from ...terms.term import Term, Var, deref
from .variables import Symbol, Untraceable


class _Sum:
    """A sum being gathered, so that a whole linear expression makes one node."""

    __slots__ = ("constant", "terms")

    def __init__(self, node: Node) -> None:
        self.terms: Terms = {}
        self.constant = add_terms(self.terms, node, 1.0)

    def add(self, other: Any, factor: float) -> "_Sum":
        kind, terms = type(other), self.terms
        if kind is Node:
            self.constant += add_terms(terms, other, factor)
        elif kind is _Sum:
            self.constant += factor * other.constant
            for node, own in other.terms.items():
                terms[node] = terms.get(node, 0.0) + factor * own
        else:
            self.constant += factor * other
        return self

    def scale(self, factor: float) -> "_Sum":
        self.constant *= factor
        for node in self.terms:
            self.terms[node] *= factor
        return self


_UNKNOWN = (Node, _Sum)


def _opened(value: Any) -> _Sum:
    return value if type(value) is _Sum else _Sum(value)


def number_of(tape: Tape, expression: Term) -> Number:
    return _closed(tape, _value(tape, expression))


def _closed(tape: Tape, value: Any) -> Number:
    return tape.sum_of(value.constant, value.terms) if type(value) is _Sum else value


def _value(tape: Tape, term: Term) -> Any:
    if type(term) is Var:
        term = deref(term)
    kind = type(term)
    if kind is float or kind is int:
        return term
    if kind is Symbol:
        return term.node
    name, arity = (term[0], len(term) - 1) if kind is tuple else (term, 0)
    function = FUNCTIONS.get((name, arity)) if type(name) is str else None
    if function is None:
        return evaluate(term)
    if function.effects:
        raise Untraceable(f"{name}/{arity} is arithmetic with a side effect")
    if arity == 2:
        x, y = values = [_value(tape, term[1]), _value(tape, term[2])]
        if type(x) in _UNKNOWN:
            if name == "+" or name == "-":
                return _opened(x).add(y, 1.0 if name == "+" else -1.0)
            if type(y) not in _UNKNOWN and (name == "*" or name == "/"):
                return _opened(x).scale(y if name == "*" else function.scalar(1.0, y))
        elif type(y) not in _UNKNOWN:
            return function.scalar(x, y)
        elif name == "*":
            return _opened(y).scale(x)
        elif name == "+" or name == "-":
            return (_opened(y) if name == "+" else _opened(y).scale(-1.0)).add(x, 1.0)
    else:
        values = [_value(tape, part) for part in term[1:]] if arity else []
        if not any(type(value) in _UNKNOWN for value in values):
            return function.scalar(*values)
        if name in ("-", "+", "eval", "float"):
            return _opened(values[0]).scale(-1.0) if name == "-" else values[0]
    operation = of_prolog(name, arity)
    if operation is None or (function.result == "integer" and not is_integer(term)):
        raise Untraceable(f"{name}/{arity} is applied to a drawn number")
    return tape.apply(operation, *[_closed(tape, value) for value in values])


def is_integer(expression: Term) -> bool:
    """Whether an expression that has a value has an integer one in every world."""
    term = deref(expression)
    if type(term) is not tuple:
        return term.kind is int if type(term) is Symbol else type(evaluate(term)) is int
    function = FUNCTIONS.get((term[0], len(term) - 1))
    if function is None or function.result == "rounded":
        return True
    if function.result == "real" or term[0] == "/":
        return False
    return is_integer(term[-1]) and is_integer(term[1])

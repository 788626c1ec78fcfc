"""A Python function as a Prolog predicate."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ...prolog.modes import Argument
from ...prolog.registry import Builtin
from ...terms.errors import PrologError, explained, instantiation_error
from ...terms.term import Term, Var
from .interpreter import place_of
from .values import to_python, to_term


def as_builtin(function: Callable[..., Any], name: str, test: bool, pure: bool) -> Builtin:
    parameters = inspect.signature(function).parameters.values()
    inputs = [
        Argument("+", parameter.name.capitalize(), None)
        for parameter in parameters
        if parameter.default is parameter.empty
        and parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
    ]

    @contextmanager
    def guarded() -> Iterator[None]:
        try:
            yield
        except (PrologError, RecursionError, MemoryError):
            raise
        except Exception as error:
            kind = type(error).__name__
            message = f"The Python function {name} raised {kind}: {error}"
            raise explained(("python_error", kind), message, place_of(error)) from None

    def call(terms: tuple[Term, ...]) -> Any:
        if any(type(term) is Var for term in terms):
            raise instantiation_error()
        return function(*[to_python(term) for term in terms])

    def holds(*terms: Term) -> bool:
        with guarded():
            return bool(call(terms))

    def result(*terms: Term) -> Term:
        with guarded():
            value = call(terms)
            return None if value is None else to_term(value)

    def results(*terms: Term) -> Iterator[Term]:
        with guarded():
            for value in call(terms):
                yield to_term(value)

    if test:
        return Builtin(name, tuple(inputs), holds, pure=pure)
    arguments = (*inputs, Argument("-", "Result", None))
    if inspect.isgeneratorfunction(function):
        return Builtin(name, arguments, results, "generator", pure)
    return Builtin(name, arguments, result, pure=pure)

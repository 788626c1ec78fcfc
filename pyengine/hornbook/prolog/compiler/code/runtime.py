"""The names that compiled code may use, and making a function from its text."""

import builtins
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any, NoReturn, TypeAlias

from ....terms import order, term, unify, walk
from ....terms.errors import domain_error
from ... import arithmetic, attributes, results

Runtime: TypeAlias = dict[str, Any]

# In a compiled function's globals: the goal of each line, and the text.
SITES = "__sites__"
SOURCE = "__source__"


def _bind(var: term.Var, value: term.Term, trail: unify.Trail) -> bool:
    var.ref = value
    trail.append(var)
    return True


def _fill(template: term.Term, holes: tuple[term.Var, ...], values: tuple[Any, ...]) -> term.Term:
    return walk.copy(template, dict(zip(holes, values, strict=True)))


def _no_arguments(compound: term.Compound) -> NoReturn:
    raise domain_error("compound_non_zero_arity", compound)


def _take(module: object, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


NAMES = {
    "bind": _bind,
    "no_arguments": _no_arguments,
    "fill": _fill,
    "NUMBERS": term.NUMBER_TYPES,
    "SIMPLE": frozenset({int, str}),
    **_take(builtins, "type len tuple list int float str next abs max min TypeError ValueError"),
    **_take(term, "Var String new_var make_list deref"),
    **_take(unify, "unify unifiable"),
    **_take(walk, "copy"),
    **_take(order, "compare identical"),
    **_take(arithmetic, "evaluate"),
    **_take(attributes, "attributes"),
    **_take(
        results,
        "FAIL DEFERRED Signal then values_of resume or_else first settle solutions_of cut_barrier",
    ),
}


def new_runtime() -> Runtime:
    """The built-in names of one machine's code. Its trail is that of the thread that runs it."""
    return {**vars(builtins), "trail": unify.this_thread.trail}


@lru_cache(maxsize=4096)
def _compile(text: str) -> CodeType:
    module = compile(text, "<prolog>", "exec")
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))


_DEFINITION = compile("def function(): pass", "<prolog>", "exec")


def define(text: str, runtime: Runtime, names: dict[str, Any]) -> Callable[..., Any]:
    """Make a function by running a `def`, as Python specialises calls only to those."""
    code = _compile(text).replace()
    scope = {name: NAMES[name] for name in code.co_names if name in NAMES}
    scope.update(names, __builtins__=runtime, __source__=text)
    constants = tuple([code if isinstance(c, CodeType) else c for c in _DEFINITION.co_consts])
    defined: dict[str, Callable[..., Any]] = {}
    exec(_DEFINITION.replace(co_consts=constants), scope, defined)
    return defined["function"]

"""Declaring predicates in Python.

A mode line (see `modes`) names a predicate and says how each argument travels:

    +Name:kind   checked and converted by that kind, then passed
    +Name ?Name  passed, dereferenced
    :Name        a goal, passed dereferenced
    -Name        not passed: the function returns its value

`@builtin` functions return their outputs (a tuple if there are several) or None to fail; with no
outputs they return a bool. `@generator` functions bind nothing, and return an iterable with a
value (or tuple) for their `?` and `-` arguments for each solution. A first parameter named
`machine` receives the machine. The docstring is the predicate's reference text.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, TypeVar

from ..terms.errors import instantiation_error, type_error
from ..terms.term import NUMBER_TYPES, String, Term, Var, list_items
from .modes import Argument, Declaration, Effect, read_mode_line

Function = TypeVar("Function", bound=Callable[..., Any])
Style = Literal["plain", "generator", "control"]


@dataclass(frozen=True, eq=False)
class Builtin:
    name: str
    arguments: tuple[Argument, ...]
    function: Callable[..., Any]
    style: Style = "plain"
    pure: bool = False  # it has no effect but on its arguments, apart from what its goals do
    stated: Declaration | None = None

    @classmethod
    def declare(
        cls, line: str, function: Callable[..., Any], style: Style = "plain", pure: bool = False
    ) -> "Builtin":
        stated = read_mode_line(line)
        if stated.effects is not None:
            pure = not stated.effects & ~(Effect.CONSTRAINS | Effect.ENDLESS)
        return cls(stated.name, stated.arguments, function, style, pure, stated)

    @property
    def effects(self) -> Effect:
        """A predicate that says nothing of itself is taken to change state."""
        if self.stated and self.stated.effects is not None:
            return self.stated.effects
        return Effect.PURE if self.pure else Effect.CHANGES

    @cached_property
    def declaration(self) -> Declaration:
        usual = "semidet" if self.style == "plain" else "nondet"
        determinism = (self.stated and self.stated.determinism) or usual
        return Declaration(self.name, self.arguments, determinism, self.effects)

    @property
    def arity(self) -> int:
        return len(self.arguments)

    @property
    def passed(self) -> list[Argument]:
        """The arguments that the function is given."""
        return [a for a in self.arguments if a.mode != "-" or self.style == "control"]

    @property
    def takes_machine(self) -> bool:
        code = getattr(self.function, "__code__", None)
        return code is not None and code.co_varnames[: code.co_argcount][:1] == ("machine",)

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.function) or ""


BUILTINS: dict[tuple[str, int], Builtin] = {}
KINDS: dict[str, Callable[[Term], Any]] = {}


def _register(line: str, style: Style, pure: bool) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        declared = Builtin.declare(line, function, style, pure)
        if (declared.name, declared.arity) in BUILTINS:
            raise ValueError(f"{declared.name}/{declared.arity} is declared twice")
        BUILTINS[declared.name, declared.arity] = declared
        return function

    return register


def builtin(line: str, *, pure: bool = False) -> Callable[[Function], Function]:
    """Declare a predicate with at most one solution."""
    return _register(line, "plain", pure)


def generator(line: str, *, pure: bool = False) -> Callable[[Function], Function]:
    """Declare a predicate with many solutions. The engine reads one solution ahead."""
    return _register(line, "generator", pure)


def control(line: str, *, pure: bool = False) -> Callable[[Function], Function]:
    """Declare a predicate that returns a result as compiled code does (see `results`)."""
    return _register(line, "control", pure)


def kind(name: str) -> Callable[[Function], Function]:
    """Declare a kind of argument: a function from a dereferenced term to its Python value."""

    def register(convert: Function) -> Function:
        KINDS[name] = convert
        return convert

    return register


@cache
def load_builtins() -> None:
    package = importlib.import_module(".builtins", __package__)
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")


def wrong_type(expected: str, term: Term) -> Exception:
    return instantiation_error() if type(term) is Var else type_error(expected, term)


def _kind_by_type(name: str, expected: str, *types: type) -> None:
    def check(term: Term) -> Term:
        if type(term) in types:
            return term
        raise wrong_type(expected, term)

    KINDS[name] = check


_kind_by_type("int", "integer", int)
_kind_by_type("number", "number", *NUMBER_TYPES)
_kind_by_type("atom", "atom", str)
_kind_by_type("atomic", "atomic", str, String, *NUMBER_TYPES)
_kind_by_type("compound", "compound", tuple)
_kind_by_type("callable", "callable", str, tuple)
KINDS["list"] = list_items


@kind("nonneg")
def _nonneg(term: Term) -> int:
    if type(term) is not int:
        raise wrong_type("integer", term)
    if term < 0:
        raise type_error("not_less_than_zero", term)
    return term

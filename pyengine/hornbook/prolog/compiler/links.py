"""A link stands for a function that is compiled when it is first called."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from ...terms.term import Term

Function: TypeAlias = Callable[..., Any]
# Given the arguments of the first call, which show what is usually bound.
Build: TypeAlias = Callable[[tuple[Term, ...]], Function]


@cache
def _stub_maker(arity: int) -> Callable[["Link"], Function]:
    # Spelled out for each arity, because a call through *args recurses in C.
    args = "".join(f"a{position}, " for position in range(arity))
    return eval(f"lambda link: lambda {args}: link.load(({args}))({args})")  # type: ignore[no-any-return]


class Link:
    def __init__(self, hint: str, arity: int, build: Build) -> None:
        self.hint = hint
        self.function: Function | None = None
        self.callers: WeakKeyDictionary[Function, str] = WeakKeyDictionary()
        self.sieve: Link | None = None  # for a continuation: see `sieve`
        self._arity = arity
        self._build = build

    @property
    def entry(self) -> Function:
        return self.function or _stub_maker(self._arity)(self)

    def load(self, sample: tuple[Term, ...] = ()) -> Function:
        if self.function is None:
            self._publish(self._build(sample))
        assert self.function is not None
        return self.function

    def reset(self) -> None:
        if self.function is not None:
            self._publish(None)

    def _publish(self, function: Function | None) -> None:
        self.function = function
        for caller, name in list(self.callers.items()):
            caller.__globals__[name] = self.entry

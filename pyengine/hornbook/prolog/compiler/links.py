"""A link stands for a function that is compiled when it is first called, and may be replaced."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from ...terms.term import Term

Function: TypeAlias = Callable[..., Any]
# Given the link and the arguments of the first call, which show what is usually bound.
Build: TypeAlias = Callable[["Link", tuple[Term, ...]], Function]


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
        self.compiled: Callable[[], Function] | None = None  # see `profile`
        self._arity = arity
        self._build = build
        self._place: tuple[dict[Any, Function], Hashable] | None = None

    @property
    def entry(self) -> Function:
        return self.function or _stub_maker(self._arity)(self)

    def load(self, sample: tuple[Term, ...] = ()) -> Function:
        if self.function is None:
            self.publish(self._build(self, sample))
        assert self.function is not None
        return self.function

    def keep_in(self, table: dict[Any, Function], key: Hashable) -> Function:
        """Have a table hold the current function, for as long as the entry is left alone."""
        self._place, self._placed = (table, key), self.entry
        table[key] = self._placed
        return self._placed

    def reset(self) -> None:
        if self.function is not None:
            self.compiled = None
            self.publish(None)

    def publish(self, function: Function | None) -> None:
        self.function = function
        for caller, name in list(self.callers.items()):
            caller.__globals__[name] = self.entry
        if self._place and self._place[0].get(self._place[1]) is self._placed:
            self.keep_in(*self._place)

"""Code is interpreted while it is cold, and what is seen meanwhile shapes what is compiled.

The compiled function guards each assumption, and leaves out what has never run. When a guard fails
or such a place is reached, the call *misses*: it goes on in the interpreter. After enough misses
the function is compiled anew.
"""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeAlias

from ...terms.term import Term, Var
from ..results import Result
from .links import Function, Link

CALLS_BEFORE_COMPILING = 24
_MOST_NAMES = 200

# A place in a clause: its goal, rule or procedure, and the way from there to a subterm.
Place: TypeAlias = tuple[Any, ...]


class Probe:
    """What one place has held, and how often."""

    __slots__ = ("arity", "indirect", "kinds", "names")

    def __init__(self) -> None:
        self.kinds: dict[type, int] = {}  # Var stands for an unbound one
        self.names: dict[Hashable, int] = {}  # of atoms and compounds
        self.arity = 0  # of the latest compound
        self.indirect = False  # whether a bound variable stood in the way

    @property
    def only(self) -> type | None:
        return next(iter(self.kinds)) if len(self.kinds) == 1 else None

    @property
    def usual(self) -> type:
        return max(self.kinds, key=self.kinds.__getitem__)

    @property
    def bound_count(self) -> int:
        return sum(self.kinds.values()) - self.kinds.get(Var, 0)

    def count_of(self, pattern: Term) -> int:
        """At least how often a term like this has been here. 0 means never."""
        if type(pattern) is tuple or type(pattern) is str:
            name = pattern[0] if type(pattern) is tuple else pattern
            return self.names.get(name, len(self.names) >= _MOST_NAMES)
        return min(self.kinds.get(type(pattern), 0), 1)

    def note(self, term: Term) -> Term:
        """Returns the term, dereferenced."""
        while type(term) is Var and term.ref is not None:
            term, self.indirect = term.ref, True
        kind = type(term)
        self.kinds[kind] = self.kinds.get(kind, 0) + 1
        if kind is tuple:
            name, self.arity = term[0], len(term) - 1
        elif kind is str:
            name = term
        else:
            return term
        if len(names := self.names) < _MOST_NAMES:
            names[name] = names.get(name, 0) + 1
        return term


def probe_at(place: Place) -> Probe:
    probes = place[0].derived
    return probes.get(place) or probes.setdefault(place, Probe())  # type: ignore[no-any-return]


def seen_at(place: Place | None) -> Probe | None:
    probe = place[0].derived.get(place) if place else None
    return probe if probe and probe.kinds else None


@cache
def caller(arity: int) -> Callable[[Function, Any], Result]:
    """`function(*args)` spelled out, because a call through a star recurses in C."""
    return eval(f"lambda f, a: f({', '.join(f'a[{n}]' for n in range(arity))})")  # type: ignore[no-any-return]


class Unit:
    """One function, which a link holds first as `start` and then compiled."""

    def __init__(
        self,
        link: Link,
        interpret: Callable[[tuple[Any, ...]], Result],
        lower: Callable[["Unit"], Function],
    ) -> None:
        self._link = link
        self._interpret = interpret
        self._lower = lower
        self._calls_left = self._misses_left = self._patience = CALLS_BEFORE_COMPILING
        self._compiled: Function | None = None
        self.start: Function = self._start  # one object, so that the link's can be recognised
        link.compiled = self.compiled

    def _start(self, *args: Any) -> Result:
        if self._calls_left > 0:
            self._calls_left -= 1
            return self._interpret(args)
        return caller(len(args))(self._compiled or self.compiled(), args)

    def compiled(self) -> Function:
        if self._compiled is None:
            self._compiled = self._lower(self)
            if self._link.function is self.start:  # unless the predicate has been redefined
                self._link.publish(self._compiled)
        return self._compiled

    def missed(self, news: Any, term: Term = None) -> bool:
        """`news` is the probe of a place that holds `term`, or a goal or rule that is reached."""
        if term is None:
            news.is_reached = True
        else:
            news.note(term)
        self._misses_left -= 1
        if self._misses_left <= 0 and self._compiled is not None:
            self._patience *= 2  # so that compiling again and again stays a small part of the time
            self._misses_left = self._patience
            if self._link.function is self._compiled:
                self._link.publish(self.start)
            self._compiled = None
        return True

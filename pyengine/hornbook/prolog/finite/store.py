"""Variables with domains, and the loop that runs propagators until none has more to say.

The loop is the usual one of Schulte and Stuckey's "Efficient constraint propagation engines":
propagators subscribe to kinds of change, and the costly ones wait for the cheap ones.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from ...terms.errors import type_error
from ...terms.term import Term, Var, deref, indicator, new_var
from ...terms.unify import Trail, on_backtrack, this_thread
from ..attributes import attributes, set_attributes
from ..registry import BUILTINS
from ..solver_attribute import SolverAttribute
from .domains import EVERYTHING, INF, SUP, Bound, Domain, clipped, intersection, to_term

MODULE = "clpfd"

# The kinds of change. Each but the last includes those before it.
FIXED, BOUNDS, DOMAIN, COSTLY = range(4)

# X #> Y, Y #> X would raise a lower bound for ever. So an infinite domain wakes its propagators
# only this often in one run, and fewer times once its bound is huge.
_WAKINGS_WHILE_INFINITE = 16
_HUGE = 1 << 256
_NO_ATTRIBUTES: dict[str, "Unknown"] = {}


class Failure(Exception):
    """The constraints cannot hold."""


class Unknown(SolverAttribute):
    """An integer, as far as it is known. `term` is its variable, or the integer itself."""

    __slots__ = ("apart", "domain", "high", "low", "term", "watchers")
    domain: Domain
    low: Bound
    high: Bound

    def __init__(self, term: Term, domain: Domain) -> None:
        self.term = term
        self.watchers: tuple[dict[Propagator, None], ...] = ({}, {}, {}, {})
        # Who must differ from it, and by what: one offset, and a second unless that is 0.
        self.apart: dict[Propagator, tuple[Unknown, int, int]] = {}
        self.domain, self.low, self.high = domain, domain[0], domain[-1] - 1

    def propagators(self) -> list["Propagator"]:
        kinds: tuple[Iterable[Propagator], ...] = (self.apart, *self.watchers)
        return [each for kind in kinds for each in kind if each.state is not None]

    def goals(self, seen: set[object]) -> list[Term]:
        propagators = [each for each in self.propagators() if each.is_shown()]
        goals = [each.goal() for each in propagators if each not in seen]
        seen.update(propagators)
        if self.domain != EVERYTHING or not propagators:
            goals.insert(0, ("in", self.term, to_term(self.domain)))
        return goals

    @staticmethod
    def post(goals: list[Term]) -> bool:
        return all(BUILTINS[indicator(goal)].function(*map(deref, goal[1:])) for goal in goals)


class Propagator:
    """Takes values that cannot be part of a solution out of domains.

    It must fail once its variables are all fixed, unless its constraint then holds.
    """

    WAKES_ON: ClassVar[int] = BOUNDS
    IDEMPOTENT: ClassVar[bool] = False  # its own changes never give it more to do

    state: Any = True  # taken back on backtracking; None once it has no more to do
    is_implied = False  # by another propagator, whose goal stands for both
    unknowns: Iterable[Unknown]

    def run(self, store: "Store") -> None:
        raise NotImplementedError

    def goal(self) -> Term:
        raise NotImplementedError

    def is_shown(self) -> bool:
        return not self.is_implied


class Store:
    """One run of propagation. It is also the trail entry that takes the run back."""

    __slots__ = ("_fixed", "_later", "_log", "_newly_fixed", "_queue", "_wakings")

    def __init__(self) -> None:
        # Each unknown and propagator that changed, with how it was; None with a new propagator.
        self._log: list[tuple[Any, Any]] = []
        self._queue: dict[Propagator, None] = {}
        self._later: dict[Propagator, None] = {}
        self._fixed: list[Unknown] = []
        self._newly_fixed: list[Unknown] = []  # whose `apart` has yet to be heeded
        self._wakings: dict[Unknown, int] = {}

    def _take_back(self, _: None) -> None:
        for changed, before in reversed(self._log):
            if type(changed) is Unknown:
                changed.domain, changed.low, changed.high = before
            elif changed is not None:
                changed.state = before
            else:
                for unknown in before.unknowns:
                    unknown.watchers[before.WAKES_ON].pop(before, None)

    ref = property(fset=_take_back)

    def add(self, propagator: Propagator, *, implied: bool = False) -> None:
        propagator.is_implied = implied
        self._log.append((None, propagator))
        kind = propagator.WAKES_ON
        is_due = kind != FIXED
        for unknown in propagator.unknowns:
            unknown.watchers[kind][propagator] = None
            is_due = is_due or unknown.low == unknown.high
        if is_due:
            (self._later if kind == COSTLY else self._queue)[propagator] = None

    def set_state(self, propagator: Propagator, state: Any) -> None:
        self._log.append((propagator, propagator.state))
        propagator.state = state

    def retire(self, propagator: Propagator) -> None:
        self.set_state(propagator, None)

    def narrow(self, unknown: Unknown, domain: Domain) -> None:
        """Give it a domain that is a proper part of the one it has."""
        if not domain:
            raise Failure
        self._log.append((unknown, (unknown.domain, unknown.low, unknown.high)))
        low, high = domain[0], domain[-1] - 1
        moved = low != unknown.low or high != unknown.high
        unknown.domain, unknown.low, unknown.high = domain, low, high
        if (low is INF or high is SUP) and self._is_creeping(unknown):
            return
        on_fixed, on_bounds, on_domain, costly = unknown.watchers
        if low == high:
            self._fixed.append(unknown)
            if unknown.apart:
                self._newly_fixed.append(unknown)
            if on_fixed:
                self._queue.update(on_fixed)
        if moved and on_bounds:
            self._queue.update(on_bounds)
        if on_domain:
            self._queue.update(on_domain)
        if costly:
            self._later.update(costly)

    def _is_creeping(self, unknown: Unknown) -> bool:
        end = unknown.high if unknown.low is INF else unknown.low
        step = 4 if type(end) is int and abs(end) > _HUGE else 1
        count = self._wakings[unknown] = self._wakings.get(unknown, 0) + step
        return count > _WAKINGS_WHILE_INFINITE

    def within(self, unknown: Unknown, domain: Domain) -> None:
        if unknown.domain is domain:
            return
        if (narrower := intersection(unknown.domain, domain)) != unknown.domain:
            self.narrow(unknown, narrower)

    def bound(self, unknown: Unknown, low: Bound, high: Bound) -> None:
        if low > unknown.low or high < unknown.high:
            if low > high or low is SUP or high is INF:
                raise Failure
            domain = unknown.domain
            if len(domain) > 2 or low > unknown.high or high < unknown.low:
                self.narrow(unknown, clipped(domain, low, high + 1))
            else:
                self.narrow(unknown, (max(low, domain[0]), min(high + 1, domain[1])))

    def fix(self, unknown: Unknown, value: int) -> None:
        if not bisect_right(unknown.domain, value) & 1:
            raise Failure
        if unknown.low != unknown.high:
            self.narrow(unknown, (value, value + 1))

    def remove(self, unknown: Unknown, value: int) -> None:
        domain = unknown.domain
        at = bisect_right(domain, value)
        if at & 1:
            before = domain[: at - 1] if domain[at - 1] == value else (*domain[:at], value)
            value += 1
            after = domain[at + 1 :] if domain[at] == value else (value, *domain[at:])
            self.narrow(unknown, before + after)

    def _propagate(self) -> None:
        while self._newly_fixed or self._queue or self._later:
            if self._newly_fixed:
                self._keep_apart(self._newly_fixed.pop())
                continue
            waiting = self._queue or self._later
            for propagator in list(waiting) if self._queue else [next(iter(waiting))]:
                del waiting[propagator]
                if propagator.state is not None:
                    propagator.run(self)
                    if propagator.IDEMPOTENT:
                        waiting.pop(propagator, None)

    def _keep_apart(self, unknown: Unknown) -> None:
        value = unknown.low
        for other, offset, second in unknown.apart.values():
            if bisect_right(other.domain, value + offset) & 1:
                self.remove(other, value + offset)
            if second and bisect_right(other.domain, value + second) & 1:
                self.remove(other, value + second)

    def _bind_variables(self, trail: Trail) -> None:
        detached: dict[Var, dict[str, Term]] = {}
        on_backtrack(lambda: attributes.update(detached))
        for unknown in self._fixed:
            var = deref(unknown.term)
            if type(var) is Var:
                held = attributes.get(var, _NO_ATTRIBUTES)
                if held.get(MODULE) is unknown:  # which needs no waking
                    detached[var] = held
                    del attributes[var]
                    if len(held) > 1:
                        attributes[var] = {name: held[name] for name in held if name != MODULE}
                var.ref = unknown.low
                trail.append(var)
            elif type(var) is int and var != unknown.low:  # bound along with the one that woke us
                raise Failure


def run(change: Callable[..., object], *arguments: Any) -> bool:
    """Make a change, given a new store and the arguments, and propagate it. False on failure."""
    store, trail = Store(), this_thread.trail
    trail.append(store)
    try:
        change(store, *arguments)
        if store._fixed or store._queue or store._later:
            store._propagate()
        if store._fixed:
            store._bind_variables(trail)
    except Failure:
        return False
    if not store._log and trail[-1] is store:
        trail.pop()
    return True


def existing(term: Term) -> Unknown | None:
    """The unknown of a dereferenced variable, if it has one."""
    return attributes[term].get(MODULE) if term in attributes else None


def unknown_of(term: Term, domain: Domain = EVERYTHING) -> Unknown:
    """A variable that has none yet gets one with this domain, of at least two values."""
    while type(term) is Var:
        if term.ref is None:
            others = attributes.get(term, _NO_ATTRIBUTES)
            if (unknown := others.get(MODULE)) is None:
                unknown = Unknown(term, domain)
                set_attributes(term, {**others, MODULE: unknown})
            return unknown
        term = term.ref
    if type(term) is not int:
        raise type_error("integer", term)
    return Unknown(term, (term, term + 1))


def fresh(domain: Domain = EVERYTHING) -> Unknown:
    return unknown_of(new_var(), domain)


def unified(unknown: Unknown, other: Term) -> bool:
    """Its variable has been bound to `other`."""
    if type(other) is int:
        return run(Store.fix, unknown, other)
    survivor, propagators = unknown_of(other), unknown.propagators()
    goals = [each.goal() for each in propagators if each.is_shown()]

    def merge(store: Store) -> None:
        for propagator in propagators:
            store.retire(propagator)
        store.within(survivor, unknown.domain)

    # Posted anew, constraints that held both variables simplify: X #\= X fails.
    return run(merge) and Unknown.post(goals)

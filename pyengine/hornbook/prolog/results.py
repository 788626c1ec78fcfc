"""What a call returns, and how results combine. All of Prolog's control is here.

A call runs until its first solution, leaves that solution's bindings in place, and returns:

- a value, if there is no other solution: True, its one output, or `("", output, ...)`;
- `FAIL`, if there is none;
- a choice `[value, retry, ...]`, if there may be more. `retry(choice)` takes the bindings back
  and returns the next result. To cut is to drop the choice.

No term is a Python list, so one `type(result) is list` tells the usual case from the others.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, Protocol, TypeAlias

from ..terms.errors import PrologError, explained
from ..terms.term import Term
from ..terms.unify import this_thread, undo

Result: TypeAlias = Any
Choice: TypeAlias = list[Any]
Environment: TypeAlias = tuple[Term, ...]  # a compound named "", so that it can be copied

FAIL: Choice = []


class Continuation(Protocol):
    """The rest of a clause: a function of a solution's value and the clause's live variables."""

    @property
    def function(self) -> Callable[..., Result] | None: ...

    @property
    def sieve(self) -> "Continuation | None": ...

    def load(self) -> Callable[..., Result]: ...


Frames: TypeAlias = list[tuple[Continuation, Environment]]


class Signal:
    """Stands in a choice where the value would be, to say that this is no solution.

    On its way out a signal gathers the continuations that a solution would have run.
    """

    __slots__ = ("frames", "subject")

    def __init__(self, subject: Any) -> None:
        self.subject = subject
        self.frames: Frames = []


# A last call that was put off, so that the Python stack unwinds. Retrying the choice makes it.
DEFERRED = Signal(None)
_CUT = object()
_LIST_ITERATOR = type(iter(FAIL))


def exhausted(_: Choice) -> Result:
    return FAIL


def then(result: Result, rest: Continuation, environment: Environment) -> Result:
    """Run `rest` on each solution in a choice, until it succeeds."""
    run = rest.function or rest.load()
    if result[1] is _next_value:
        return _then_over_values(result, run, rest, environment)
    while True:
        value = result[0]
        if type(value) is not Signal:
            outcome = run(value, environment)
            if type(outcome) is not list:
                return [outcome, _retry_then, result, rest, environment]
            if outcome:
                older = [None, _retry_then, result, rest, environment]
                return [outcome[0], _retry_either, outcome, older]
        elif value is not DEFERRED:
            value.frames.append((rest, environment))
            return [value, _retry_then, result, rest, environment]
        result = result[1](result)
        if type(result) is not list:
            return run(result, environment)
        if not result:
            return FAIL
        run = rest.function or run  # it may have been compiled meanwhile


def _then_over_values(
    choice: Choice, run: Callable[..., Result], rest: Continuation, environment: Environment
) -> Result:
    """`then` for the solutions of `solutions_of`, with no choice made for those that fail."""
    value, _, mark, remaining, following = choice
    if rest.sieve and type(remaining) is _LIST_ITERATOR:
        remaining = choice[3] = rest.sieve.load()(remaining, environment)
    outcome = run(value, environment)
    if outcome is FAIL:
        value, trail = following, this_thread.trail
        for following in remaining:
            while (entry := trail[-1]) is not mark:
                entry.ref = None
                del trail[-1]
            outcome = (rest.function or run)(value, environment)
            if outcome is not FAIL:
                break
            value = following
        else:
            undo(mark)
            return run(value, environment)
    choice[4] = following
    return or_else(outcome, [None, _retry_then, choice, rest, environment])


def _retry_then(choice: Choice) -> Result:
    _, _, result, rest, environment = choice
    result = result[1](result)
    if type(result) is not list:
        return (rest.function or rest.load())(result, environment)
    return result and then(result, rest, environment)


def or_else(result: Result, older: Choice | None) -> Result:
    """A successful result, with an older choice to retry when it runs out."""
    if older is None:
        return result
    if type(result) is list:
        return [result[0], _retry_either, result, older]
    older[0] = result
    return older


def _retry_either(choice: Choice) -> Result:
    while choice[1] is _retry_either:
        _, _, newer, older = choice
        # Rotating brings the newest choice to the top, so that later retries cost O(1).
        while newer[1] is _retry_either:
            older = [None, _retry_either, newer[3], older]
            newer = newer[2]
        result = newer[1](newer)
        if result is not FAIL:
            return or_else(result, older)
        choice = older
    return choice[1](choice)


def solutions_of(values: Iterable[Any]) -> Result:
    """A result with one solution for each value."""
    remaining = iter(values)
    value = next(remaining, FAIL)
    if value is FAIL:
        return FAIL
    return _next_value([None, None, this_thread.trail[-1], remaining, value])


def _next_value(choice: Choice) -> Result:
    _, _, mark, remaining, value = choice
    trail = this_thread.trail
    while (entry := trail[-1]) is not mark:
        entry.ref = None
        del trail[-1]
    following = next(remaining, FAIL)
    return value if following is FAIL else [value, _next_value, mark, remaining, following]


def solutions_in(values: list[Any]) -> Result:
    """As `solutions_of`, for a list of at least two."""
    remaining = iter(values)
    return [next(remaining), _next_value, this_thread.trail[-1], remaining, next(remaining)]


def settle(result: Result) -> Result:
    """Move on to a real solution or to failure, for a caller that cannot pass a signal on."""
    while type(result) is list and result and type(result[0]) is Signal:
        if result[0] is not DEFERRED:
            raise incomplete_table_error(result[0])
        result = result[1](result)
    return result


def first(result: Result) -> Result:
    """The first solution's value, or FAIL."""
    if type(result) is list and result and type(result[0]) is Signal:
        result = settle(result)
    return result[0] if type(result) is list and result else result


def each(result: Result) -> Iterator[Any]:
    """The value of each solution, with its bindings in place."""
    while (result := settle(result)) is not FAIL:
        if type(result) is not list:
            yield result
            return
        yield result[0]
        result = result[1](result)


def values_of(result: Result) -> Iterable[Any]:
    """As `each`, for a caller that undoes its own bindings between one value and the next."""
    if type(result) is not list:
        return (result,)
    if result and result[1] is _next_value:
        return chain((result[0], result[4]), result[3])
    return each(result)


def resume(result: Result, frames: Frames) -> Result:
    """Run the continuations that a signal gathered."""
    for rest, environment in frames:
        if type(result) is not list:
            result = (rest.function or rest.load())(result, environment)
        elif result:
            result = then(result, rest, environment)
    return result


def cut_signal() -> Result:
    """A cut that the compiler could not turn into an if-then-else."""
    return [Signal(_CUT), exhausted]


def cut_barrier(result: Result) -> Result:
    """Where a cut signal stops: the choices that came with it go, and its clause goes on."""
    while type(result) is list and result:
        value = result[0]
        if type(value) is not Signal or value.subject is not _CUT:
            return [value, _retry_barrier, result]
        result = resume(True, value.frames)
    return result


def _retry_barrier(choice: Choice) -> Result:
    inner = choice[2]
    return cut_barrier(inner[1](inner))


def is_cut(signal: Signal) -> bool:
    return signal.subject is _CUT


def incomplete_table_error(signal: Signal, cycle: str | None = None) -> PrologError:
    message = (
        "A cut, a negation or an all-solutions goal needs every answer of a tabled call that is "
        f"still being computed, in the cycle {cycle or signal.subject.cycle()}."
    )
    return explained(("permission_error", "access", "incomplete_table", "cycle"), message)


class Native:
    """A continuation written in Python."""

    sieve = None

    def __init__(self, function: Callable[[Any, Environment], Result]) -> None:
        self.function = function

    def load(self) -> Callable[..., Result]:
        return self.function


def and_then(result: Result, rest: Native, environment: Environment) -> Result:
    return resume(result, [(rest, environment)])

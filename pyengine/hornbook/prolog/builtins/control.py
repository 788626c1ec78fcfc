"""Control: the constructs that the compiler writes out in place, exceptions and limits."""

import contextlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...terms.errors import PrologError, instantiation_error
from ...terms.term import Term, Var
from ...terms.unify import Mark, bind, mark, undo, unify
from ...terms.walk import copy
from ..faults import CATCHABLE, Thrown, as_prolog_error, is_halt
from ..registry import BUILTINS, Builtin, builtin, control, wrong_type
from ..results import (
    FAIL,
    Choice,
    Environment,
    Frames,
    Native,
    Result,
    Signal,
    cut_signal,
    first,
    resume,
    settle,
)
from ..watchdog import time_limit

if TYPE_CHECKING:
    from ..machine import Machine

_Handler = tuple["Machine", Mark, Term, Term]  # with the catcher and the recovery


def declare_compiled(line: str, doc: str) -> None:
    """Declare a predicate that the compiler knows. Called as a function, it is compiled too."""

    def run(machine: "Machine", *args: Term) -> Result:
        return machine.call((declared.name, *args) if args else declared.name)

    run.__doc__ = doc
    declared = Builtin.declare(line, run, "control", pure=True)
    BUILTINS[declared.name, declared.arity] = declared


for _line, _doc in {
    "true": "Succeeds.",
    "otherwise": "Succeeds.",
    "fail": "Fails.",
    "false": "Fails.",
    "!": "Commits to the clause, and to the choices made since it was entered.",
    "','(:First, :Second)": "Both goals hold.",
    ";(:Either, :Or)": "One goal or the other holds. With `->` on its left, it is if-then-else.",
    "'|'(:Either, :Or)": "The same as `;`.",
    "->(:If, :Then)": "Runs Then for the first solution of If.",
    "*->(:If, :Then)": "Runs Then for each solution of If; an else branch runs if there is none.",
    "\\+(:Goal:negated)": "Goal has no solution.",
    "not(:Goal:negated)": "Goal has no solution.",
    "once(:Goal)": "The first solution of Goal.",
    "$(:Goal)": "Runs Goal, which its author expects to leave no choice. That is not checked.",
    "$": "A cut.",
    "ignore(:Goal)": "Runs Goal once, and succeeds even if it fails.",
    "forall(:Condition:negated, :Action:negated)": "Action holds for each solution of Condition.",
    "findall(?Template:local, :Goal:local, -List)": (
        "List holds a copy of Template for each solution of Goal."
    ),
    "findall(?Template:local, :Goal:local, -List, ?Tail)": (
        "As findall/3, with Tail after the solutions."
    ),
    "=(?A, ?B)": "A and B unify.",
    "is(?Value, +Expression)": "Value is the result of an arithmetic expression.",
    "call(:Goal)": "Runs Goal. A cut inside it is local.",
    **{
        f"call(:Closure/{count}, {', '.join(f'?A{n}' for n in range(1, count + 1))})": (
            "Runs Closure with further arguments."
        )
        for count in range(1, 11)
    },
}.items():
    declare_compiled(_line, _doc)


@control(":(+Module, :Goal)", pure=True)
def qualified(machine: "Machine", module: Term, goal: Term) -> Result:
    """Runs Goal: a library's own predicate if Module names one, and otherwise the user's."""
    if type(module) is not str:
        raise wrong_type("module", module)
    return machine.call((":", module, goal))


control("$cut", pure=True)(cut_signal)


@control("$attempt(:Goal, ?Proved)", pure=True)
def attempt(machine: "Machine", goal: Term, proved: Var) -> Result:
    # The condition of a soft cut: each solution with Proved bound, or one with it left unbound.
    start = mark()
    bind(proved, "true")
    result = settle(machine.call(goal))
    if result is FAIL:
        undo(start)
    return result or True


@control("repeat is multi, endless")
def repeat() -> Result:
    """Succeeds again on each backtracking."""
    return [True, _repeat_again, mark()]


def _repeat_again(choice: Choice) -> Result:
    undo(choice[2])
    return [True, _repeat_again, choice[2]]


@builtin("throw(+Ball)", pure=True)
def throw(ball: Term) -> bool:
    """Unwinds to the nearest catch/3 whose catcher unifies with a copy of Ball."""
    raise instantiation_error() if type(ball) is Var else Thrown(copy(ball))


@control("catch_with_backtrace(:Goal, ?Catcher, :Recovery)", pure=True)
@control("catch(:Goal, ?Catcher, :Recovery)", pure=True)
def catch(machine: "Machine", goal: Term, catcher: Term, recovery: Term) -> Result:
    """Runs Goal; if it throws a ball that unifies with Catcher, runs Recovery in its place."""
    return _protected(machine.call_whole, goal, (machine, mark(), catcher, recovery))


def _protected(step: Callable[[Term], Result], argument: Term, handler: _Handler) -> Result:
    try:
        result = step(argument)
    except CATCHABLE as exception:
        error = as_prolog_error(exception)
    else:
        if type(result) is list and result:
            if type(result[0]) is Signal and result[0].frames:
                _protect_frames(result[0].frames, handler)
            return [result[0], _retry_protected, result, handler]
        return result
    machine, start, catcher, recovery = handler
    undo(start)
    if is_halt(error) or not unify(catcher, copy(error.term)):
        undo(start)
        raise error
    return machine.call(recovery)


def _protect_frames(frames: Frames, handler: _Handler) -> None:
    """What is left of a goal that waits for a table must still run inside its catch/3."""
    machine, _, catcher, recovery = handler
    rests = [rest for rest, _ in frames]

    def run(answer: Term, held: Environment) -> Result:
        inner = list(zip(rests, held[3:], strict=True))
        return _protected(lambda a: resume(a, inner), answer, (machine, mark(), held[1], held[2]))

    frames[:] = [(Native(run), ("", catcher, recovery, *[held for _, held in frames]))]


def _retry_protected(choice: Choice) -> Result:
    _, _, inner, handler = choice
    return _protected(inner[1], inner, handler)


class _Cleanup:
    """Runs a goal once: when told to, or when a cut drops the last choice that holds this."""

    def __init__(self, machine: "Machine", goal: Term) -> None:
        self._machine = machine
        self._goal = goal

    def run(self) -> None:
        goal, self._goal = self._goal, None
        if goal is not None:
            self._machine.once(goal)

    def __del__(self) -> None:
        with contextlib.suppress(PrologError):
            if not sys.is_finalizing():
                self.run()

    def around(self, step: Callable[[Term], Result], argument: Term, start: Mark) -> Result:
        try:
            result = step(argument)
        except BaseException:
            undo(start)
            self.__del__()
            raise
        if type(result) is list and result:
            return [result[0], _retry_before_cleanup, result, self, start]
        if result is FAIL:
            undo(start)
        self.run()
        return result


def _retry_before_cleanup(choice: Choice) -> Result:
    _, _, inner, cleanup, start = choice
    return cleanup.around(inner[1], inner, start)


@control("setup_call_cleanup(:Setup, :Goal, :Cleanup)")
def setup_call_cleanup(machine: "Machine", setup: Term, goal: Term, cleanup: Term) -> Result:
    """Runs Setup once, then Goal, and Cleanup as soon as Goal ends, fails, throws or is cut."""
    if first(machine.call(setup)) is FAIL:
        return FAIL
    if type(cleanup) is Var and cleanup.ref is None:
        raise instantiation_error()
    return _Cleanup(machine, cleanup).around(machine.call_whole, goal, mark())


@control("call_cleanup(:Goal, :Cleanup)")
def call_cleanup(machine: "Machine", goal: Term, cleanup: Term) -> Result:
    """Runs Goal, and Cleanup as soon as Goal ends, fails, throws or is cut."""
    return setup_call_cleanup(machine, "true", goal, cleanup)


@builtin("call_with_time_limit(+Seconds:number, :Goal)")
def call_with_time_limit(machine: "Machine", seconds: float, goal: Term) -> bool:
    """Runs Goal once, and throws time_limit_exceeded if that takes longer than Seconds."""
    if seconds <= 0:
        raise PrologError("time_limit_exceeded")
    with time_limit(seconds):
        return first(machine.call_whole(goal)) is not FAIL


@builtin("halt(+Status:int)")
@builtin("halt")
def halt(status: int = 0) -> bool:
    """Ends the query. The program and the notebook stay as they are."""
    raise Thrown(("unwind", ("halt", status)))

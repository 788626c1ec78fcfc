"""An interpreter that tells an observer of each port of Byrd's box model.

It runs the program's own clauses and the control constructs. Builtins, libraries and tabled
predicates run compiled, as one step, but the goals that they are given come back here.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from ...terms.place import Place
from ...terms.term import CONS, Term, deref, extended, indicator, is_compound
from ...terms.unify import Mark, mark, undo, unifiable, unify
from ..attributes import attributes
from ..clauses import Clause, Predicate
from ..core import CONTROL_CONSTRUCTS
from ..faults import CATCHABLE, as_prolog_error
from ..machine import Machine
from ..modes import Effect
from ..registry import control
from ..results import FAIL, Choice, Result, settle

Port: TypeAlias = Literal["Call", "Exit", "Redo", "Fail", "Exception"]

_OBSERVED = "$observed"
_MOST_ARGUMENTS_ADDED = 8


@dataclass(eq=False, slots=True)
class Frame:
    """One call. The frame of the whole goal has depth 0, and no ports."""

    goal: Term
    parent: "Frame | None" = None
    depth: int = 0
    source: Term = None  # the goal as it stands in the caller's clause
    caller: Clause | None = None
    clause: Clause | None = None  # the one that is being tried
    note: Any = None  # the observer's own

    @property
    def is_hidden(self) -> bool:
        """The goals that translations make have names that start with a dollar."""
        name = indicator(self.goal)[0]
        return type(name) is str and name.startswith("$")

    @property
    def place(self) -> Place | None:
        origin = self.caller and self.caller.origin
        return origin.place_of(self.source) if origin else None


class Observer:
    is_watching = True  # once it is not, further calls run compiled

    def admits(self, frame: Frame) -> bool:
        """False makes the call fail."""
        return True

    def port(self, port: Port, frame: Frame) -> None:
        pass

    def switch(self, on: bool) -> None:
        """The program has called trace/0 or notrace/0."""


class _Step(NamedTuple):
    """What is left to do. `goal` may be None: then `frame` exits."""

    goal: Term
    source: Term
    frame: Frame
    barrier: int  # a cut keeps this many choices
    then: "_Step | None"


class _Commit(NamedTuple):
    """A goal that says that a condition has held."""

    choice: int
    is_soft: bool


class _Alternative(NamedTuple):
    mark: Mark
    frame: Frame
    then: _Step | None
    clauses: list[Clause] | None = None  # those still to try, the next one last
    result: Choice | None = None  # of a compiled goal


_NOTHING_ELSE = _Step("fail", None, Frame(None), 0, None)


class _Home:
    """Where a goal that was handed to a builtin belongs."""

    def __init__(self, observer: Observer, frame: Frame) -> None:
        self.observer, self.frame = observer, frame

    def __str__(self) -> str:
        return "traced"


class Interpreter:
    def __init__(self, machine: Machine, observer: Observer, base: Frame | None = None) -> None:
        self._machine, self._observer = machine, observer
        self._base = self._frame = base or Frame(None)  # the latter is the one at work
        self._choices: list[_Alternative] = []

    def solve(self, goal: Term) -> Result:
        return self._run(_Step(goal, None, self._base, 0, None))

    def _run(self, step: _Step | bool | None) -> Result:
        """`step` is False to backtrack, and None at a solution."""
        try:
            while step is not None:
                if isinstance(step, _Step):
                    step = self._advance(step)
                elif self._choices:
                    step = self._backtrack()
                else:
                    self._leave("Fail", self._base)
                    return FAIL
        except CATCHABLE as exception:
            error = as_prolog_error(exception)
            error.place = error.place or self._frame.place
            self._leave("Exception", self._base)
            raise error from None
        return [True, lambda _: self._run(False)] if self._choices else True

    def _tell(self, port: Port, frame: Frame) -> None:
        if self._observer.is_watching and frame is not self._base and not frame.is_hidden:
            self._observer.port(port, frame)

    def _leave(self, port: Port, survivor: Frame) -> None:
        """Tell of the calls at work that are neither `survivor` nor its ancestors."""
        frame = self._frame
        while frame is not survivor and frame.parent and survivor:
            if survivor.depth > frame.depth and survivor.parent:
                survivor = survivor.parent
            else:
                self._tell(port, frame)
                frame = frame.parent

    def _advance(self, step: _Step) -> _Step | bool | None:
        goal, source, frame, barrier, then = step
        self._frame = frame
        if goal is None:
            self._tell("Exit", frame)
            self._frame = frame.parent or frame
            return then
        if type(goal) is _Commit:
            if goal.is_soft:
                self._choices[goal.choice] = self._choices[goal.choice]._replace(then=_NOTHING_ELSE)
            else:
                del self._choices[goal.choice :]
            return then
        goal = deref(goal)
        name, arity = key = indicator(goal)
        if goal is not step.goal:  # a variable is called as by call/1
            barrier = len(self._choices)
        if key in CONTROL_CONSTRUCTS or key == ("\\+", 1):
            return self._construct(_Step(goal, source, frame, barrier, then))
        if key == ("!", 0):
            del self._choices[barrier:]
        elif key == ("fail", 0) and step is _NOTHING_ELSE:
            return False
        elif key in (("trace", 0), ("notrace", 0)) and key not in self._machine.predicates:
            self._observer.switch(name == "trace")
        elif key == ("$trace", 2):
            self._observer.switch(True)
            return _Step(goal[1], _part(source, goal, 1), frame, len(self._choices), then)
        elif name == "call" and arity and (called := _applied(goal[1], goal[2:])) is not None:
            inner = _part(source, goal, 1) if arity == 1 else source
            return _Step(called, inner, frame, len(self._choices), then)
        elif key != ("true", 0):
            return self._call(Frame(goal, frame, frame.depth + 1, source, frame.clause), then)
        return then

    def _construct(self, step: _Step) -> _Step:
        goal, source, frame, barrier, then = step

        def part(whole: Term, written: Term, position: int, then: _Step | None) -> _Step:
            return _Step(whole[position], _part(written, whole, position), frame, barrier, then)

        if goal[0] == ",":
            return part(goal, source, 1, part(goal, source, 2, then))
        otherwise: _Step | None = _NOTHING_ELSE
        if goal[0] in (";", "|"):
            otherwise, left = part(goal, source, 2, then), goal[1]
            if not is_compound(left, "->", 2) and not is_compound(left, "*->", 2):
                self._choices.append(_Alternative(mark(), frame, otherwise))
                return part(goal, source, 1, then)
            goal, source = left, _part(source, goal, 1)
        if goal[0] == "\\+":
            otherwise, success = then, _NOTHING_ELSE
        else:
            success = part(goal, source, 2, then)
        commit = _Commit(len(self._choices), goal[0] == "*->")
        self._choices.append(_Alternative(mark(), frame, otherwise))
        condition = part(goal, source, 1, _Step(commit, None, frame, 0, success))
        return condition._replace(barrier=len(self._choices))

    def _call(self, frame: Frame, then: _Step | None) -> _Step | bool | None:
        goal, machine = frame.goal, self._machine
        if not frame.is_hidden and not self._observer.admits(frame):
            return False
        self._frame = frame
        self._tell("Call", frame)
        if self._observer.is_watching:
            found = machine.predicates.get(indicator(goal))
            if found and _is_plain(found):
                return self._try(frame, list(found.visible(_with_head(goal)))[::-1], then)
            goal = self._observed(frame)
        return self._go_on(frame, machine.call_whole(goal), then)

    def _try(self, frame: Frame, clauses: list[Clause], then: _Step | None) -> _Step | bool:
        start = mark()
        if not _skip_to_a_match(frame.goal, clauses):
            return False
        frame.clause = clause = clauses.pop()
        barrier = len(self._choices)
        if _skip_to_a_match(frame.goal, clauses):
            self._choices.append(_Alternative(start, frame, then, clauses))
        head, body = clause.renamed()
        unify(head, frame.goal)
        step = _Step(body, clause.body, frame, barrier, _Step(None, None, frame, 0, then))
        return _Step("$wake", None, frame, 0, step) if attributes else step

    def _go_on(self, frame: Frame, result: Result, then: _Step | None) -> _Step | bool:
        if (result := settle(result)) is FAIL:
            return False
        if type(result) is list:
            self._choices.append(_Alternative(mark(), frame, then, result=result))
        return _Step(None, None, frame, 0, then)

    def _backtrack(self) -> _Step | bool | None:
        start, frame, then, clauses, result = self._choices.pop()
        undo(start)
        if then is _NOTHING_ELSE and not clauses and not result:
            return False
        had_exited = not _is_within(self._frame, frame)
        self._leave("Fail", frame)
        self._frame = frame
        if clauses:
            frame.clause = clauses[-1]
        if clauses or had_exited:
            self._tell("Redo", frame)
        if clauses:
            return self._try(frame, clauses, then)
        return self._go_on(frame, result[1](result), then) if result else then

    def _observed(self, frame: Frame) -> Term:
        """The goal of a frame, with its own goal arguments set to come back here."""
        goal = frame.goal
        declaration = self._machine.declaration(indicator(goal)) if type(goal) is tuple else None
        if declaration is None or Effect.CONSTRAINS in (declaration.effects or Effect.PURE):
            return goal
        home, parts = _Home(self._observer, frame), list(goal)
        for position, argument in enumerate(declaration.arguments, 1):
            if argument.is_goal and _can_be_wrapped(goal[0], deref(goal[position])):
                parts[position] = _wrapped(home, goal[position])
        return tuple(parts)


def _is_plain(predicate: Predicate) -> bool:
    return not predicate.tabled and (predicate.dynamic or predicate.count > 0)


def _is_within(frame: Frame, ancestor: Frame) -> bool:
    while frame.depth > ancestor.depth and frame.parent:
        frame = frame.parent
    return frame is ancestor


def _with_head(goal: Term) -> Term:
    return goal if type(goal) is tuple else (goal,)


def _skip_to_a_match(goal: Term, clauses: list[Clause]) -> bool:
    """A clause whose head cannot match gets no port, and leaves no choice."""
    while clauses and not unifiable(clauses[-1].head, goal):
        clauses.pop()
    return bool(clauses)


def _part(source: Term, goal: Term, position: int) -> Term:
    """Where a part of a goal was written; failing that, where the goal was."""
    is_alike = type(source) is tuple and source[0] == goal[0] and len(source) == len(goal)
    return source[position] if is_alike else source


def _applied(closure: Term, arguments: tuple[Term, ...]) -> Term:
    """None for what is better left to call/N: it has a module, or is no goal."""
    closure = deref(closure)
    if is_compound(closure, ":", 2) and deref(closure[1]) == "user":
        closure = deref(closure[2])
    is_plain = type(closure) in (str, tuple) and not is_compound(closure, ":", 2)
    return extended(closure, arguments) if is_plain else None


def _can_be_wrapped(taker: str, goal: Term) -> bool:
    if taker == "phrase":  # a grammar body that is no nonterminal needs translating
        name = indicator(goal)[0]
        is_body = indicator(goal) in CONTROL_CONSTRUCTS or name in (CONS, "[]", "{}", "!", "\\+")
        return type(name) is str and not is_body
    return taker not in ("call", "tnot", ":")  # a call that comes here could not be taken apart


def _wrapped(home: _Home, goal: Term) -> Term:
    if is_compound(goal := deref(goal), "^", 2):
        return ("^", goal[1], _wrapped(home, goal[2]))
    return (_OBSERVED, home, goal)


def _come_back(machine: Machine, home: _Home, closure: Term, *arguments: Term) -> Result:
    return Interpreter(machine, home.observer, home.frame).solve(("call", closure, *arguments))


for _count in range(_MOST_ARGUMENTS_ADDED + 1):
    control(f"{_OBSERVED}(+Home, ?Goal{', ?Argument' * _count})")(_come_back)

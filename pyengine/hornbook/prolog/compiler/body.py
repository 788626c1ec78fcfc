"""Code for the goals that end a clause, where a choice has to be handed to the caller."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...terms.term import Term, Var
from ...terms.walk import copy, variables
from .calls import Invocation
from .goals import (
    Call,
    Fail,
    Goal,
    Goals,
    If,
    MetaCall,
    Name,
    Primitive,
    Unify,
    Variables,
    is_deterministic,
    sends_cut,
    variables_of,
)
from .links import Function, Link
from .matching import packed
from .scope import Scope
from .sieve import compile_sieve, sieve_tests
from .steps import Steps, is_short

if TYPE_CHECKING:
    from .linker import Linker


@dataclass(frozen=True)
class Alternative:
    """The clauses that are still to be tried."""

    choice: str  # the expression for their choice, with {} for its value
    flag: str | None = None  # a local that says whether there are any; None if there always are

    def with_value(self, value: str) -> str:
        return self.choice.replace("{}", value)


@dataclass(frozen=True)
class Loop:
    """The call that can jump back to the top of the function, and the locals it would set."""

    target: object
    modes: str
    parameters: list[str]


@dataclass(frozen=True)
class Ending:
    outputs: tuple[Term, ...]
    alternative: Alternative | None = None
    loop: Loop | None = None
    builds_late: bool = False  # whether `Output = Term` may wait until the clause ends

    @property
    def needed(self) -> Variables:
        return dict.fromkeys(variables(("", *self.outputs)))


class Body(Steps):
    loops_back = False

    def body(self, goals: Goals, scope: Scope, ending: Ending) -> None:
        if len(goals) > 1 and isinstance(goals[-1], Fail) and not sends_cut(goals):
            self._exhaust(goals[:-1], scope)
            return
        for goal, rest, later in self.each(goals, scope, ending.needed):
            if isinstance(goal, Fail):
                self.source.line("return FAIL" if scope.final else "")
                return
            if isinstance(goal, If) and self._ends_clause(goal, rest):
                self._fork(goal, rest, scope, ending)
                return
            if delayed := self._delayed(goal, rest, scope, ending):
                self.body(rest, scope, delayed)
                return
            if is_deterministic(goal):
                self.step(goal, scope, later)
                continue
            call = self._invoke(goal, rest, scope, ending, later)
            if not rest and not call.is_iterable and _same(call.outputs, ending.outputs):
                self._last_call(goal, call, scope, ending)
                return
            self._call(call, rest, scope, ending, later)
        self._succeed(scope, ending)

    def _exhaust(self, goals: Goals, scope: Scope) -> None:
        """A failure-driven loop is a Python loop."""
        inner = scope.fork()
        inner.final = False
        with self.source.block():
            self.search(goals, inner, {}, lambda _: None, None)
        self.source.line("return FAIL" if scope.final else "")

    @staticmethod
    def _ends_clause(goal: If, rest: Goals) -> bool:
        if is_deterministic(goal):
            return len(rest) <= 1 and is_short(rest)
        return goal.usually_holds or is_short(rest)

    def _fork(self, goal: If, rest: Goals, scope: Scope, ending: Ending) -> None:
        def otherwise(inner: Scope) -> None:
            goals = goal.otherwise + rest
            if goal.usually_holds:
                goals = (self.calls.outlined((goals,), inner, ending.needed),)
            self.body(goals, inner, ending)

        self.branch(
            goal.condition,
            scope,
            {**ending.needed, **variables_of(goal.then + rest)},
            lambda inner: self.body(goal.then + rest, inner, ending),
            otherwise,
            returns=scope.final,
        )

    @staticmethod
    def _delayed(goal: Goal, rest: Goals, scope: Scope, ending: Ending) -> Ending | None:
        """`R = [X|Xs], p(Xs)` becomes `p(Xs)` and then the list, so that Xs can be an output."""
        if not (ending.builds_late and isinstance(goal, Unify)):
            return None
        for var, value in (goal.args, goal.args[::-1]):
            is_output = type(var) is Var and var not in scope.values and var in ending.needed
            if is_output and var not in variables_of(rest) and var not in variables(value):
                kept: dict[Var, Term] = {other: other for other in ending.needed}
                return replace(ending, outputs=copy(("", *ending.outputs), kept | {var: value})[1:])
        return None

    def _invoke(
        self, goal: Goal, rest: Goals, scope: Scope, ending: Ending, later: Variables
    ) -> Invocation:
        calls = self.calls
        goal = calls.as_call(goal, scope, later)
        if rest or isinstance(goal, Primitive):
            return calls.invoke(goal, scope, later)
        modes = calls.modes_of(goal, scope, later)
        args = goal.args[len(goal.args) - len(modes) :]
        outputs = tuple(arg for arg, mode in zip(args, modes, strict=True) if mode == "o")
        only_reorders = len(outputs) >= len(ending.outputs) and not _same(outputs, ending.outputs)
        builds = any(type(out) is tuple for out in ending.outputs)
        if only_reorders and not builds and self._may_recur(goal):
            # Through variables the recursion that follows is a true last call.
            modes = modes.replace("o", "i")
            if isinstance(goal, Call):
                modes = calls.linker.best_modes(goal.target, modes)
        return calls.invoke(goal, scope, later, modes)

    def _may_recur(self, goal: Goal) -> bool:
        linker, owner = self.calls.linker, self.calls.owner
        return isinstance(goal, MetaCall) or (
            isinstance(goal, Call) and linker.may_recur(owner, goal.target)
        )

    def _succeed(self, scope: Scope, ending: Ending) -> None:
        built = [self.matcher.build(output, scope) for output in ending.outputs]
        value = packed(built) if len(built) > 1 else built[0] if built else "True"
        alternative = ending.alternative
        if alternative is None:
            self.source.line(f"return {value}")
        elif alternative.flag is None:
            self.source.line(f"return {alternative.with_value(value)}")
        else:
            value = self.matcher.assign(value, "value") if built else value
            choice = alternative.with_value(value)
            self.source.line(f"return {choice} if {alternative.flag} else {value}")

    def _return_unless_failed(self, result: str, alternative: Alternative) -> None:
        choice = alternative.with_value("None")
        if alternative.flag:
            choice = f"{choice} if {alternative.flag} else None"
        self.source.line(f"if {result} is not FAIL: return or_else({result}, {choice})")

    def _last_call(self, goal: Goal, call: Invocation, scope: Scope, ending: Ending) -> None:
        source, alternative = self.source, ending.alternative
        if alternative is None:
            self._jump(goal, call, ending.loop)
            return
        if alternative.flag:
            with source.block(f"if not {alternative.flag}:"):
                self._jump(goal, call, ending.loop)
        result = self.matcher.assign(call.expression, "result")
        self._return_unless_failed(result, Alternative(alternative.choice))

    def _jump(self, goal: Goal, call: Invocation, loop: Loop | None) -> None:
        source, linker = self.source, self.calls.linker
        if loop and call.modes == loop.modes and linker.is_same(call.target, loop.target):
            changed = [(a, b) for a, b in zip(loop.parameters, call.inputs, strict=True) if a != b]
            if changed:
                source.line(" = ".join(", ".join(side) for side in zip(*changed, strict=True)))
            source.line("continue")
            self.loops_back = True
        elif self._may_recur(goal):
            source.line(f"if next(fuel): return {call.expression}")
            held = "".join(f", a{n}={value}" for n, value in enumerate(call.inputs))
            passed = ", ".join(f"a{n}" for n in range(len(call.inputs)))
            source.line(f"return [DEFERRED, lambda _, f={call.callee}{held}: f({passed})]")
        else:
            source.line(f"return {call.expression}")

    def _call(
        self, call: Invocation, rest: Goals, scope: Scope, ending: Ending, later: Variables
    ) -> None:
        """Go on in place after a plain success; after a choice, `then` runs the rest."""
        source = self.source
        live = tuple(var for var in later if var in scope.values)
        continuation = self._continuation(rest, live, call, ending)
        environment = packed(scope.values[var] for var in live)
        value = self.calls.holder(call)
        resumed = (
            f"{value} and then({value}, {source.constant(continuation, 'rest')}, {environment})"
        )
        if call.is_iterable:  # the rest of the clause runs inside `then`
            self.matcher.before_binding(scope)
        source.line(f"{value} = {call.result}")
        plain = not call.outputs and not call.is_iterable
        is_choice = f"{value} is not True" if plain else f"type({value}) is list"
        if ending.alternative is None:
            source.line(f"if {is_choice}: return {resumed}")
        else:
            with source.block(f"if {is_choice}:"):
                source.line(f"{value} = {resumed}")
                self._return_unless_failed(value, ending.alternative)
            source.open("else:")
        self.calls.receive(call, value, scope)

    def _continuation(
        self, goals: Goals, live: tuple[Var, ...], call: Invocation, ending: Ending
    ) -> Link:
        linker, owner, names = self.calls.linker, self.calls.owner, self.matcher.names
        final = Ending(ending.outputs, builds_late=ending.builds_late)
        hint = self.source.name.removesuffix("_rest") + "_rest"

        def build(_: object) -> Function:
            received = (call.outputs, call.from_builtin)
            return compile_goals(linker, hint, owner, names, goals, live, final, received)

        link = Link(hint, 2, build)
        if not goals:
            return link
        tests = sieve_tests(goals, live + call.outputs)
        if tests and call.outputs and not call.from_builtin:
            link.sieve = Link(
                "sieve", 2, lambda _: compile_sieve(linker.runtime, tests, live, call.outputs)
            )
        # Shared, or a long clause would be compiled anew for each way of getting part way through.
        key = (goals, live, call.outputs, id(ending.outputs))
        return goals[0].derived.setdefault(key, link)  # type: ignore[no-any-return]


def _same(variables: tuple[Var, ...], terms: tuple[Term, ...]) -> bool:
    return len(variables) == len(terms) and all(
        a is b for a, b in zip(variables, terms, strict=True)
    )


def compile_goals(
    linker: "Linker",
    hint: str,
    owner: Name | None,
    names: dict[Var, str],
    goals: Goals,
    live: tuple[Var, ...],
    ending: Ending,
    received: tuple[tuple[Var, ...], bool] = ((), False),
) -> Function:
    """A function of a solution's value and an environment that holds the live variables."""
    emitter = Body(linker, hint, owner)
    emitter.matcher.names = names
    source, scope = emitter.source, Scope()
    parameters = [source.unique("value"), source.unique("environment")]
    if live:
        held = ", ".join(emitter.matcher.introduce(var, scope) for var in live)
        source.line(f"_, {held} = {parameters[1]}")
    emitter.calls.unpack(*received, parameters[0], scope)
    emitter.body(goals, scope, ending)
    return source.finish(parameters)

"""Code that calls a predicate, a closure or a builtin, and takes its outputs."""

from dataclasses import dataclass

from ....terms.term import Var
from ...registry import KINDS
from .. import planning
from ..code.builder import packed
from ..code.instructions import Assign
from ..goals import Call, Goal, Goals, MetaCall, Primitive, Variables, is_wake, variables_of
from ..planning import Ending, Home, Rest
from .matching import Matcher
from .scope import BOUND, Scope


@dataclass
class Invocation:
    goal: Call | MetaCall | Primitive
    callee: str
    inputs: list[str]
    outputs: tuple[Var, ...]
    modes: str = ""
    columns: list[type | None] | None = None  # the types in a table of facts, if it calls one

    @property
    def is_bare(self) -> bool:
        """Whether several outputs come as a tuple with no name."""
        return isinstance(self.goal, Primitive)

    @property
    def is_iterable(self) -> bool:
        return isinstance(self.goal, Primitive) and self.goal.builtin.style == "generator"

    @property
    def expression(self) -> str:
        call = f"{self.callee}({', '.join(self.inputs)})"
        return f"({call} if attributes else True)" if is_wake(self.goal) else call

    @property
    def result(self) -> str:
        return f"solutions_of({self.expression})" if self.is_iterable else self.expression

    def is_choice(self, value: str) -> str:
        """The test that a result is a choice, or FAIL."""
        is_plain = not self.outputs and not self.is_iterable
        return f"{value} is not True" if is_plain else f"type({value}) is list"


class Calls:
    def __init__(self, home: Home, matcher: Matcher) -> None:
        self._home = home
        self._matcher = matcher
        self._code = matcher.code

    def invoke(
        self, source: Goal, scope: Scope, needed: Variables, last: Ending | None = None
    ) -> Invocation:
        """Build a call's inputs. The caller writes the call itself."""
        home, matcher = self._home, self._matcher
        goal = planning.as_call(home, source, scope.values, needed, scope.unwoken)
        self._code.effects += 1
        if isinstance(goal, Primitive):
            return self._builtin(goal, scope)
        modes, passed, outputs = planning.passing(home, goal, scope.values, needed, last)
        inputs = [matcher.build(arg, scope) for arg in passed]
        if isinstance(goal, MetaCall):
            closure = matcher.held(goal.args[0], scope)
            find = self._code.constant(home.linker.closure_finder(modes), "closure")
            callee, inputs = f"{find}({closure})", [closure, *inputs]
        else:
            callee = self._code.callee(home.linker.link(goal.target, modes))
        scope.may_bind()
        scope.unwoken = False  # a predicate wakes what it binds
        columns = home.linker.columns(goal) if isinstance(goal, Call) else None
        return Invocation(goal, callee, inputs, outputs, modes, columns)

    def _builtin(self, goal: Primitive, scope: Scope) -> Invocation:
        builtin, code, matcher = goal.builtin, self._code, self._matcher
        machine = self._home.linker.machine
        inputs = [code.constant(machine, "machine")] if builtin.takes_machine else []
        stays = planning.stay_fresh(goal, scope.values)
        for spec, arg, is_fresh in zip(builtin.passed, goal.args, stays, strict=True):
            if is_fresh:
                value = "new_var()"
            else:
                value = matcher.held(arg, scope) if type(arg) is Var else matcher.build(arg, scope)
            if spec.kind:
                value = f"{code.constant(KINDS[spec.kind], 'as_' + spec.kind)}({value})"
            inputs.append(value)
        scope.may_bind()
        scope.unwoken = not is_wake(goal)
        return Invocation(goal, code.constant(builtin.function, builtin.name), inputs, goal.outputs)

    def holder(self, call: Invocation) -> str:
        """The local that takes a call's value."""
        if len(call.outputs) == 1:
            return self._matcher.local_for(call.outputs[0])
        return self._code.unique("result")

    def receive(self, outputs: tuple[Var, ...], is_bare: bool, value: str, scope: Scope) -> None:
        names = [self._matcher.introduce(var, scope) for var in outputs]
        if len(outputs) > 1:
            self._code.add(Assign(", ".join(names if is_bare else ["_", *names]), value))
        elif outputs:
            scope.values[outputs[0]] = value

    def take(self, call: Invocation, value: str, scope: Scope) -> None:
        self.receive(call.outputs, call.is_bare, value, scope)
        kinds = [
            kind for kind, mode in zip(call.columns or (), call.modes, strict=False) if mode == "o"
        ]
        for var, kind in zip(call.outputs, kinds, strict=False):
            scope.kinds[scope.values[var]] = kind or BOUND

    def going_on(self, call: Invocation, goals: Goals, ending: Ending, scope: Scope) -> str:
        """The arguments for `then`, after the first, with which it runs these goals."""
        live = tuple([var for var in ending.needed | variables_of(goals) if var in scope.values])
        rest = Rest(goals, live, ending, call.outputs, call.is_bare)
        link = self._code.constant(self._home.linker.continuation(self._home, rest), "rest")
        return f"{link}, {packed([scope.values[var] for var in live])}"

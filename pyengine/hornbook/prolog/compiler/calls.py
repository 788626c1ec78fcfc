"""Code that calls a predicate, a closure or a builtin, and takes its outputs."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...terms.term import Term, Var
from ...terms.walk import variables
from ..registry import KINDS
from .goals import (
    Call,
    Goal,
    Goals,
    MetaCall,
    Name,
    Or,
    Primitive,
    Procedure,
    Rule,
    Variables,
    variables_of,
)
from .matching import Matcher
from .scope import Scope

if TYPE_CHECKING:
    from .linker import Linker


@dataclass
class Invocation:
    callee: str
    inputs: list[str]
    outputs: tuple[Var, ...]
    modes: str = ""
    target: object = None
    from_builtin: bool = False  # then several outputs come as a bare tuple
    is_iterable: bool = False

    @property
    def expression(self) -> str:
        return f"{self.callee}({', '.join(self.inputs)})"

    @property
    def result(self) -> str:
        return f"solutions_of({self.expression})" if self.is_iterable else self.expression


def _modes(args: tuple[Term, ...], others: Term, scope: Scope, needed: Variables) -> str:
    """An argument is an output if it is a fresh variable that the goal holds just once."""
    uses = Counter(var for arg in (*args, others) for var in variables(arg))
    return "".join(
        ("o" if arg in needed else "_")
        if type(arg) is Var and arg not in scope.values and uses[arg] == 1
        else "i"
        for arg in args
    )


class Calls:
    def __init__(self, linker: "Linker", matcher: Matcher, owner: Name | None) -> None:
        self.linker = linker
        self.owner = owner
        self._matcher = matcher
        self._source = matcher.source

    def outlined(self, branches: tuple[Goals, ...], scope: Scope, needed: Variables) -> Call:
        """A call to a procedure of its own, with a rule for each branch."""
        mentioned = variables_of(sum(branches, ()))
        shared = tuple(var for var in mentioned if var in scope.values or var in needed)
        rules = [Rule(shared, None, branch, self._matcher.names) for branch in branches]
        procedure = Procedure("branch" if len(rules) > 1 else "part", rules, self.owner)
        for branch in branches:
            if branch:
                procedure = branch[0].derived.setdefault((branches, shared), procedure)
                break
        return Call(shared, target=procedure)

    def as_call(self, goal: Goal, scope: Scope, needed: Variables) -> Call | MetaCall | Primitive:
        if isinstance(goal, Call | MetaCall | Primitive):
            return goal
        return self.outlined(goal.branches if isinstance(goal, Or) else ((goal,),), scope, needed)

    def modes_of(self, goal: Call | MetaCall, scope: Scope, needed: Variables) -> str:
        if isinstance(goal, MetaCall):
            return _modes(goal.args[1:], goal.args[0], scope, needed)
        return self.linker.best_modes(goal.target, _modes(goal.args, "", scope, needed))

    def invoke(
        self, goal: Goal, scope: Scope, needed: Variables, modes: str | None = None
    ) -> Invocation:
        """Build a call's inputs. The caller writes the call itself."""
        goal = self.as_call(goal, scope, needed)
        if isinstance(goal, Primitive):
            return self._builtin(goal, scope)
        modes = self.modes_of(goal, scope, needed) if modes is None else modes
        args = goal.args[1:] if isinstance(goal, MetaCall) else goal.args
        pairs = list(zip(args, modes, strict=True))
        inputs = [self._matcher.build(arg, scope) for arg, mode in pairs if mode == "i"]
        outputs = tuple(arg for arg, mode in pairs if mode == "o")
        target = None
        if isinstance(goal, MetaCall):
            closure = self._matcher.dereferenced(goal.args[0], scope)
            closure = closure if closure.isidentifier() else self._matcher.assign(closure, "goal")
            find = self._source.constant(self.linker.meta.finder(modes), "closure")
            callee, inputs = f"{find}({closure})", [closure, *inputs]
        else:
            target = goal.target
            callee = self._source.callee(self.linker.link(target, modes))
        self._matcher.before_binding(scope)
        return Invocation(callee, inputs, outputs, modes, target)

    def _builtin(self, goal: Primitive, scope: Scope) -> Invocation:
        builtin, source = goal.builtin, self._source
        is_iterable = builtin.style == "generator"
        passed = [a for a in builtin.arguments if a.mode != "-" or builtin.style == "control"]
        inputs = [source.constant(self.linker.machine, "machine")] if builtin.takes_machine else []
        uses = Counter(var for arg in goal.args for var in variables(arg))
        for spec, arg in zip(passed, goal.args, strict=True):
            is_fresh = type(arg) is Var and arg not in scope.values and uses[arg] == 1
            if is_iterable and spec.mode == "?" and is_fresh:
                value = "new_var()"  # the variable itself stays fresh, to take each value as it is
            else:
                value = self._matcher.dereferenced(arg, scope)
            if spec.kind:
                value = f"{source.constant(KINDS[spec.kind], 'as_' + spec.kind)}({value})"
            inputs.append(value)
        if not is_iterable:
            self._matcher.before_binding(scope)
        callee = source.constant(builtin.function, builtin.name)
        return Invocation(callee, inputs, goal.outputs, from_builtin=True, is_iterable=is_iterable)

    def holder(self, call: Invocation) -> str:
        """The local that takes a call's value."""
        if len(call.outputs) == 1:
            return self._matcher.local_for(call.outputs[0])
        return self._source.unique("result")

    def receive(self, call: Invocation, value: str, scope: Scope) -> None:
        self.unpack(call.outputs, call.from_builtin, value, scope)

    def unpack(self, outputs: tuple[Var, ...], bare: bool, value: str, scope: Scope) -> None:
        if len(outputs) == 1:
            scope.values[outputs[0]] = value
        elif outputs:
            names = [self._matcher.introduce(var, scope) for var in outputs]
            self._source.line(f"{', '.join(names if bare else ['_', *names])} = {value}")

"""Code for the goals that end a clause, where a choice has to be handed to the caller."""

import itertools
from typing import NamedTuple

from ....terms.term import Var
from .. import goals as g
from .. import planning
from ..code.builder import packed
from ..code.instructions import Assign, Fail, If, Jump, KeepMark, Return
from ..goals import Goal, Goals, is_deterministic, variables_of
from ..links import Function
from ..planning import Ending, Home, Rest
from ..profile import Unit
from .calls import Invocation
from .scope import Scope
from .steps import Steps, is_short

# One last call in this many unwinds the Python stack.
_FUEL = (True,) * 250 + (False,)


class Alternative(NamedTuple):
    """The clauses that are still to be tried."""

    before: str  # the expression for their choice, on each side of its value
    after: str
    flag: str | None = None  # a local that says whether there are any; None if there always are

    def with_value(self, value: str) -> str:
        return self.before + value + self.after


class SelfCall(NamedTuple):
    """The call that can jump back to the top of the function, and the locals it would set."""

    target: g.Procedure
    modes: str
    parameters: list[str]
    counters: list[str]  # those of them that must hold integers there


class Body(Steps):
    self_call: SelfCall | None = None

    def body(self, goals: Goals, scope: Scope, ending: Ending, others: Alternative | None) -> None:
        def offer_exit(remaining: Goals) -> None:
            if scope.final:
                values = scope.values.copy()
                scope.exit = lambda: self._afresh(remaining, values, ending)

        if len(goals) > 1 and isinstance(goals[-1], g.Fail) and not g.sends_cut(goals):
            offer_exit(goals)
            self.solve(goals, scope, {})  # a failure-driven loop is a Python loop
            return
        for goal, rest, later in self.each(goals, scope, ending.needed, offer_exit):
            if others and g.is_cold(goal):
                missed = self.matcher.missed(goal)
                general = self._afresh((goal, *rest), scope.values, ending)
                self._unless_failed(f"{missed} and {general}", others)
            elif isinstance(goal, g.If) and self._ends_clause(goal, rest):
                self._fork(goal, rest, scope, ending, others)
            elif delayed := planning.delayed(goal, rest, scope.values, ending):
                self.body(rest, scope, delayed, others)
            elif is_deterministic(goal):
                self.step(goal, scope, later)
            else:
                call = self.calls.invoke(goal, scope, later, None if rest else ending)
                if not rest and not call.is_iterable and ending.is_given_by(call.outputs):
                    self._last_call(call, scope, others)
                else:
                    self._call(goal, call, rest, scope, ending, others)
        if self.code.is_reachable:
            self._succeed(scope, ending, others)

    def _afresh(self, goals: Goals, values: dict[Var, str], ending: Ending) -> str:
        live = tuple([var for var in ending.needed | variables_of(goals) if var in values])
        # A function of its own, which may get hot: a deep recursion can miss in every frame.
        home = self.home._replace(hint="general")
        general = self.code.callee(home.linker.link_to(home, Rest(goals, live, ending)))
        return f"{general}(True, {packed([values[var] for var in live])})"

    @staticmethod
    def _ends_clause(goal: g.If, rest: Goals) -> bool:
        if is_deterministic(goal):
            return len(rest) <= 1 and is_short(rest)
        return is_short(rest) or g.is_lopsided(goal)

    def _fork(
        self, goal: g.If, rest: Goals, scope: Scope, ending: Ending, others: Alternative | None
    ) -> None:
        self.branch(
            goal.condition,
            scope,
            ending.needed | variables_of(goal.then + rest),
            lambda inner: self.body(goal.then + rest, inner, ending, others),
            lambda inner: self.body(goal.otherwise + rest, inner, ending, others),
        )

    def _succeed(self, scope: Scope, ending: Ending, others: Alternative | None) -> None:
        built = [self.matcher.build(output, scope) for output in ending.outputs]
        value = packed(built) if len(built) > 1 else built[0] if built else "True"
        if others is None:
            self.code.add(Return(value))
            return
        if others.flag:
            value = value if value.isidentifier() else self.code.assign(value, "value")
            self.code.add(If(others.flag, [], [Return(value)]))
        self.code.add(KeepMark())
        self.code.add(Return(others.with_value(value)))

    def _unless_failed(self, expression: str, others: Alternative) -> None:
        result, choice = self.code.unique("result"), others.with_value("None")
        choice += f" if {others.flag} else None" if others.flag else ""
        self.code.add(Assign(result, expression, binds=True))
        self.code.add(If(f"{result} is not FAIL", [Return(f"or_else({result}, {choice})")], []))
        self.code.add(Fail())

    def _give(self, expression: str, others: Alternative | None) -> None:
        if others:
            self._unless_failed(expression, others)
        else:
            self.code.add(Return(expression))

    def _last_call(self, call: Invocation, scope: Scope, others: Alternative | None) -> None:
        if others is None:
            self._jump(call, scope)
            return
        if others.flag:
            with self.code as jump:
                self._jump(call, scope)
            self.code.add(If(others.flag, [], jump))
        self._unless_failed(call.expression, others._replace(flag=None))

    def _jump(self, call: Invocation, scope: Scope) -> None:
        code, loop = self.code, self.self_call
        target = call.goal.target if isinstance(call.goal, g.Call) else None
        if loop and call.modes == loop.modes and self.home.linker.is_same(target, loop.target):
            changed = [(a, b) for a, b in zip(loop.parameters, call.inputs, strict=True) if a != b]
            for parameter, value in changed:
                if parameter in loop.counters and scope.kinds.get(value) is not int:
                    code.add(If(f"type({value}) is not int", [Return(call.expression)], []))
            if changed:
                targets, values = zip(*changed, strict=True)
                code.add(Assign(", ".join(targets), ", ".join(values)))
            code.add(Jump("continue"))
            code.repeats = True
        elif planning.may_recur(self.home, call.goal):
            with code as direct:
                code.add(Return(call.expression))
            code.add(If(f"next({code.constant(itertools.cycle(_FUEL), 'fuel')})", direct, []))
            held = "".join(f", a{n}={value}" for n, value in enumerate(call.inputs))
            passed = ", ".join(f"a{n}" for n in range(len(call.inputs)))
            code.add(Return(f"[DEFERRED, lambda _, f={call.callee}{held}: f({passed})]"))
        else:
            code.add(Return(call.expression))

    def _call(
        self,
        goal: Goal,
        call: Invocation,
        rest: Goals,
        scope: Scope,
        ending: Ending,
        others: Alternative | None,
    ) -> None:
        """Go on in place after a plain success; after a choice, `then` runs the rest."""
        code, value = self.code, self.calls.holder(call)
        going_on = self.calls.going_on(call, rest, ending, scope)
        code.add(Assign(value, call.result, binds=True))
        with code as after_choice:
            self._give(f"{value} and then({value}, {going_on})", others)
        code.add(If(call.is_choice(value), after_choice, []))
        scope.depth += others is not None
        if goal.has_chosen and not goal.has_returned and rest:
            self._give(f"resume({value}, [({going_on})])", others)  # spare a second copy of it
        self.calls.take(call, value, scope)


def lower_rest(home: Home, rest: Rest, unit: Unit) -> Function:
    body, scope = Body(home, unit), Scope()
    parameters = [body.code.unique("value"), body.code.unique("environment")]
    if rest.live:
        held = ", ".join([body.matcher.introduce(var, scope) for var in rest.live])
        body.code.add(Assign(f"_, {held}", parameters[1]))
    body.calls.receive(rest.received, rest.is_bare, parameters[0], scope)
    scope.unwoken = home.linker.wakes
    body.body(rest.goals, scope, rest.ending, None)
    return body.code.finish(parameters)

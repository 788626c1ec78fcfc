"""Runs goals. Each step is planned when it is first reached, and leads to the next."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ....terms.term import Var, deref, make_list, new_var
from ....terms.unify import mark, undo
from ....terms.walk import copy, variables
from ...registry import KINDS
from ...results import FAIL, Result, first, settle, solutions_of, then
from .. import goals as g
from .. import planning
from ..goals import Goal, Goals, Variables, variables_of
from ..planning import Ending, Home, Rest
from ..profile import caller
from .terms import Places, Values, build, function_of

Act = Callable[[Values], Any]  # returns the next step, or the result


def run(step: "Step", values: Values) -> Result:
    while type(following := step.act(values)) is Step:
        step = following
    return following


def receive(variables: tuple[Var, ...], is_bare: bool, value: Any, values: Values) -> None:
    if len(variables) == 1:
        values[variables[0]] = value
    elif variables:
        values.update(zip(variables, value if is_bare else value[1:], strict=True))


class Condition:
    """Goals that are run to their first solution, whose values are then the caller's too."""

    def __init__(self, home: Home, goals: Goals, values: Values, needed: Variables) -> None:
        self._ending = planning.exporting(goals, values, needed)
        self._first = Step(home, goals, self._ending)

    def holds(self, values: Values) -> bool:
        start = mark()
        value = first(run(self._first, values.copy()))
        if value is FAIL:
            undo(start)
            return False
        receive(self._ending.outputs, False, value, values)
        return True


class Step:
    """Some goals. Whenever it is reached, the same ones of their variables have values."""

    def __init__(self, home: Home, goals: Goals, ending: Ending) -> None:
        self.site: g.Site | None = None
        self.act: Act = self._plan
        self._home = home
        self._goals = goals
        self._ending = ending

    def _plan(self, values: Values) -> Any:
        goals, ending = self._goals, self._ending
        while goals:
            goal, rest = goals[0], goals[1:]
            goal.is_reached = True
            if (later := planning.postponed(goal, rest, values, ending.needed)) is not None:
                goals = later
            elif delayed := planning.delayed(goal, rest, values, ending):
                goals, ending = rest, delayed
            else:
                self.site = goal.site
                self.act = _Planner(self._home, rest, ending, values).act_for(goal)
                return self
        outputs = ending.outputs
        result = ("", *outputs) if len(outputs) > 1 else outputs[0] if outputs else True
        self.act = lambda values: build(result, values)
        return self


class _Planner:
    def __init__(self, home: Home, rest: Goals, ending: Ending, values: Values) -> None:
        self._home = home
        self._rest = rest
        self._ending = ending
        self._values = values
        self._next = Step(home, rest, ending)

    @property
    def _later(self) -> Variables:
        return self._ending.needed | variables_of(self._rest)

    def act_for(self, goal: Goal) -> Act:
        if isinstance(goal, g.If):
            return self._if(goal)
        if isinstance(goal, g.Call | g.MetaCall | g.Or | g.Primitive):
            return self._call(goal)
        following, places = self._next, Places(goal)
        match goal:
            case g.Test():
                return lambda values: following if places.holds(values) else FAIL
            case g.Unify(args=(left, right)):
                return lambda values: following if places.unify(left, right, values) else FAIL
            case g.Is(args=(result, term)):
                compute: Act = lambda values: places.evaluate((term,), values)[0]  # noqa: E731
            case g.Compute(args=(result, *args)):
                compute = partial(_compute, function_of(goal.template, len(args)), args)
            case g.Findall(args=(_, result, _)):
                compute = self._findall(goal)
            case _:
                return lambda _: FAIL
        return lambda v: following if places.deliver(compute(v), result, v) else FAIL

    def _findall(self, goal: g.Findall) -> Act:
        template, _, tail = goal.args
        ending = goal.derived.setdefault("ending", Ending((template,), is_inner=True))
        inner = Step(self._home, goal.goals, ending)

        def collect(values: Values) -> Any:
            start = mark()
            items, result = [], run(inner, values.copy())
            while (result := settle(result)) is not FAIL:  # `each` would recurse in C
                is_last = type(result) is not list
                items.append(copy(result if is_last else result[0]))
                result = FAIL if is_last else result[1](result)
            undo(start)
            return make_list(items, build(tail, values))

        return collect

    def _if(self, goal: g.If) -> Act:
        home, rest, ending = self._home, self._rest, self._ending
        taken, other = (Step(home, branch + rest, ending) for branch in goal.parts()[1:])
        if test := g.single_test(goal.condition):
            test.is_reached = True
            choose, holds = Step(home, (), ending), Places(test).holds
            choose.site, choose.act = test.site, lambda v: taken if holds(v) else other
            return lambda _: choose
        needed = self._later | variables_of(goal.then)
        condition = Condition(home, goal.condition, self._values, needed)
        return lambda values: taken if condition.holds(values) else other

    def _call(self, source: Goal) -> Act:
        home, known, later, following = self._home, self._values, self._later, self._next
        goal = planning.as_call(home, source, known, later)
        if isinstance(goal, g.Primitive):
            invoke, outputs, given = self._builtin(goal), goal.outputs, self._made_by(goal)
        else:
            passing = planning.passing(
                home, goal, known, later, None if self._rest else self._ending
            )
            invoke, outputs = self._predicate(goal, passing), passing.outputs
            given = ("", *passing.inputs, *goal.args[: isinstance(goal, g.MetaCall)])
        is_bare = isinstance(goal, g.Primitive)
        if not self._rest and not is_bare and self._ending.is_given_by(outputs):
            return invoke
        made = set(variables(given))
        live = tuple([var for var in later if var in known or var in made])
        rest = Rest(self._rest, live, self._ending, outputs, is_bare)

        def act(values: Values) -> Any:
            result = invoke(values)
            if type(result) is not list:
                source.has_returned = True
                receive(outputs, is_bare, result, values)
                return following
            if result:
                source.has_chosen = True
                environment = ("", *[values[var] for var in live])
                return then(result, home.linker.continuation(home, rest), environment)
            return FAIL

        return act

    def _predicate(self, goal: g.Call | g.MetaCall, passing: planning.Passing) -> Act:
        linker, inputs = self._home.linker, passing.inputs
        if isinstance(goal, g.Call):
            link, call = linker.link(goal.target, passing.modes), caller(len(inputs))
            return lambda values: call(
                link.function or link.entry, [build(arg, values) for arg in inputs]
            )
        find, call = linker.closure_finder(passing.modes), caller(1 + len(inputs))

        def invoke(values: Values) -> Result:
            closure = deref(build(goal.args[0], values))
            return call(find(closure), [closure, *[build(arg, values) for arg in inputs]])

        return invoke

    def _made_by(self, goal: g.Primitive) -> Any:
        """The arguments that are built for a builtin."""
        stays = planning.stay_fresh(goal, self._values)
        return ("", *[arg for arg, is_fresh in zip(goal.args, stays, strict=True) if not is_fresh])

    def _builtin(self, goal: g.Primitive) -> Act:
        builtin = goal.builtin
        first_inputs = [self._home.linker.machine] if builtin.takes_machine else []
        call = caller(len(first_inputs) + len(goal.args))
        stays = planning.stay_fresh(goal, self._values)
        passed = list(zip(builtin.passed, goal.args, stays, strict=True))

        def invoke(values: Values) -> Result:
            inputs: list[Any] = first_inputs.copy()
            for spec, arg, is_fresh in passed:
                value = new_var() if is_fresh else deref(build(arg, values))
                inputs.append(KINDS[spec.kind](value) if spec.kind else value)
            result = call(builtin.function, inputs)
            if builtin.style == "plain":
                return FAIL if (result is None if goal.outputs else not result) else result
            return solutions_of(result) if builtin.style == "generator" else result

        return invoke if goal.outputs or builtin.style != "plain" else _as_truth(invoke)


def _compute(function: Callable[..., Any], args: list[Any], values: Values) -> Any:
    return function(*[deref(build(arg, values)) for arg in args])


def _as_truth(invoke: Act) -> Act:
    return lambda values: FAIL if invoke(values) is FAIL else True


def interpreting(home: Home, rest: Rest) -> Callable[[tuple[Any, ...]], Result]:
    step = Step(home, rest.goals, rest.ending)

    def interpret(args: tuple[Any, ...]) -> Result:
        value, environment = args
        values = dict(zip(rest.live, environment[1:], strict=True))
        receive(rest.received, rest.is_bare, value, values)
        return run(step, values)

    return interpret

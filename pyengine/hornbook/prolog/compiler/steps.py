"""Code for goals that are solved in place: single steps, conditions and searches.

Success goes on to the next line. Failure returns FAIL where the scope is final, and otherwise
falls out of the blocks that the goal opened.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...terms.term import NIL, Term, Var
from ...terms.walk import variables
from .calls import Calls, Invocation
from .expressions import Expressions
from .goals import (
    Compute,
    Fail,
    Findall,
    Goal,
    Goals,
    If,
    Is,
    Name,
    Or,
    Primitive,
    Test,
    Unify,
    Variables,
    is_deterministic,
    variables_of,
)
from .matching import Matcher, is_small
from .scope import Point, Scope
from .source import Source

if TYPE_CHECKING:
    from .linker import Linker

Emit = Callable[[Scope], None]

# Python allows 100 indents and 20 nested loops; past these the goals move to another function.
_MOST_INDENTS = 24
_MOST_LOOPS = 6
_MOST_GOALS = 32
_MOST_BRANCHES = 4
_MOST_GOALS_DUPLICATED = 3


def is_short(goals: Goals) -> bool:
    """Whether goals may be written out again for each branch before them."""
    return len(goals) <= _MOST_GOALS_DUPLICATED and not any(goal.parts() for goal in goals)


def _fresh_among(goals: Goals, needed: Variables, scope: Scope) -> list[Var]:
    return [var for var in variables_of(goals) if var in needed and var not in scope.values]


class Steps:
    def __init__(self, linker: "Linker", hint: str, owner: Name | None) -> None:
        self.source = Source(linker.runtime, hint)
        self.matcher = Matcher(self.source)
        self.expressions = Expressions(self.matcher)
        self.calls = Calls(linker, self.matcher, owner)

    def each(
        self, goals: Goals, scope: Scope, needed: Variables
    ) -> Iterator[tuple[Goal, Goals, Variables]]:
        """Each goal, with those after it and the variables needed after it."""
        for position, goal in enumerate(goals):
            rest = goals[position + 1 :]
            crowded = self.source.indent > _MOST_INDENTS or scope.loops > _MOST_LOOPS
            if crowded or (position and (len(rest) + 1) % _MOST_GOALS == 0):
                yield self.calls.outlined(((goal, *rest),), scope, needed), (), needed
                return
            self.source.site = goal.site or self.source.site
            yield goal, rest, {**needed, **variables_of(rest)}

    def step(self, goal: Goal, scope: Scope, needed: Variables) -> None:
        """A deterministic goal."""
        matcher = self.matcher
        if isinstance(goal, Test):
            matcher.require(self.expressions.test(goal.name, goal.args, scope), scope)
            self.expressions.learn(goal.name, goal.args, True, scope)
        elif isinstance(goal, Compute):
            value = goal.template.format(*[self.expressions.local(a, scope) for a in goal.args[1:]])
            self._deliver(value, goal.args[0], scope, goal.is_bound)
        elif isinstance(goal, Unify):
            matcher.unify(goal.args[0], goal.args[1], scope)
        elif isinstance(goal, Is):
            value = self.expressions.number(goal.args[1], scope)
            scope.numbers.add(self._deliver(value, goal.args[0], scope))
        elif isinstance(goal, Primitive):
            self._builtin(goal, scope)
        elif isinstance(goal, If):
            self._join(goal, scope, needed)
        elif isinstance(goal, Findall):
            self._findall(goal, scope)
        else:
            assert isinstance(goal, Fail)
            matcher.require("False", scope)

    def _deliver(self, value: str, target: Term, scope: Scope, bound: bool = True) -> str:
        """Unify a term with the value of an expression, and return the local that holds that."""
        fresh = type(target) is Var and target not in scope.values
        local = self.matcher.introduce(target, scope) if fresh else self.source.unique("value")
        self.source.line(f"{local} = {value}")
        if bound:
            scope.bound.add(local)
        if not fresh:
            self.matcher.match(local, target, scope)
        return local

    def _builtin(self, goal: Primitive, scope: Scope) -> None:
        call = self.calls.invoke(goal, scope, {})
        if not call.outputs:
            self.matcher.require(call.expression, scope)
            return
        value = self.calls.holder(call)
        self.source.line(f"{value} = {call.expression}")
        self.matcher.require(f"{value} is not None", scope)
        self.calls.receive(call, value, scope)

    def _findall(self, goal: Findall, scope: Scope) -> None:
        template, found, tail = goal.args
        items = self.matcher.assign("[]", "items")

        def collect(inner: Scope) -> None:
            self.source.site = goal.site
            self.source.line(f"{items}.append({self._copied(template, inner)})")

        with self.point(scope) as inner:
            self.search(goal.goals, inner, dict.fromkeys(variables(template)), collect, None)
        is_proper = type(tail) is str and tail == NIL
        ending = "" if is_proper else f", {self.matcher.build(tail, scope)}"
        self._deliver(f"make_list({items}{ending})", found, scope, bound=is_proper)

    def _copied(self, template: Term, scope: Scope) -> str:
        value = self.matcher.build(template, scope)
        parts = [scope.values[var] for var in variables(template)]
        if not is_small(template):
            return f"copy({value})"
        if type(template) is tuple:
            value = self.matcher.assign(value, "item")
        simple = " and ".join(f"type({part}) in SIMPLE" for part in parts)
        return f"{value} if {simple} else copy({value})" if parts else value

    @contextmanager
    def point(self, scope: Scope) -> Iterator[Scope]:
        """A block whose bindings are taken back when control falls out of it."""
        point = Point(self.source.unique("mark"))
        write_mark = self.source.reserve()
        with self.source.block():
            yield scope.fork(point)
        self._come_back(point, write_mark)

    def _join(self, goal: If, scope: Scope, needed: Variables) -> None:
        """An if-then-else, each branch to its first solution, after which the code goes on."""
        exported = _fresh_among((goal,), needed, scope)
        negated = self._as_expression(goal, scope)
        if negated:
            self.matcher.require(negated, scope)
            return
        passed = None if scope.final else self.matcher.assign("False", "passed")

        def branch(goals: Goals) -> Emit:
            def emit(inner: Scope) -> None:
                if goals and isinstance(goals[0], Fail):
                    self.source.line("" if passed else "return FAIL")
                    return
                self.prove(goals, inner, needed)
                self.matcher.export(exported, inner)
                self.source.line(f"{passed} = True" if passed else "")

            return emit

        wanted = {**needed, **variables_of(goal.then)}
        self.branch(goal.condition, scope, wanted, branch(goal.then), branch(goal.otherwise), False)
        scope.settled.clear()
        if passed:
            self.source.open(f"if {passed}:")
        for var in exported:
            self.matcher.introduce(var, scope)

    def _as_expression(self, goal: If, scope: Scope) -> str | None:
        """A negated test is only a test."""
        is_negation = len(goal.then) == 1 and isinstance(goal.then[0], Fail) and not goal.otherwise
        test = is_negation and self._single_test(goal.condition, scope)
        return f"not ({test})" if test else None

    def _single_test(self, goals: Goals, scope: Scope) -> str | None:
        if len(goals) == 1 and isinstance(goals[0], Test):
            self.source.site = goals[0].site
            return self.expressions.test(goals[0].name, goals[0].args, scope)
        return None

    def branch(
        self,
        condition: Goals,
        scope: Scope,
        needed: Variables,
        then: Emit,
        otherwise: Emit,
        returns: bool,
    ) -> None:
        """`returns` says that the code of `then` always leaves the function."""
        source = self.source
        if test := self._single_test(condition, scope):
            assert isinstance(condition[0], Test)
            for holds, emit in ((True, then), (False, otherwise)):
                with source.block(f"if {test}:" if holds else None if returns else "else:"):
                    inner = scope.fork()
                    self.expressions.learn(condition[0].name, condition[0].args, holds, inner)
                    emit(inner)
        elif returns:
            with self.point(scope) as inner:
                self.prove(condition, inner, needed)
                inner.commit(scope)
                then(inner)
            with source.block():
                otherwise(scope.fork())
        else:
            point = Point(source.unique("mark"))
            write_mark = source.reserve()
            proved = scope.fork(point)
            found = self._first(condition, proved, needed)
            proved.commit(scope)
            with source.block(f"if {found}:"):
                then(proved)
            with source.block("else:"):
                self._come_back(point, write_mark)
                otherwise(scope.fork())

    def _first(self, goals: Goals, scope: Scope, needed: Variables) -> str:
        """Search for one solution; the name returned is a flag that says whether there was one."""
        exported = _fresh_among(goals, needed, scope)
        found = self.matcher.assign("False", "found")

        def finish(inner: Scope) -> None:
            self.matcher.export(exported, inner)
            self.source.line(f"{found} = True")

        inner = scope.fork()
        inner.final = False
        with self.source.block():
            self.search(goals, inner, needed, finish, found)
        scope.settled.clear()
        for var in exported:
            self.matcher.introduce(var, scope)
        return found

    def prove(self, goals: Goals, scope: Scope, needed: Variables) -> None:
        """The first solution of some goals."""
        for goal, rest, later in self.each(goals, scope, needed):
            if is_deterministic(goal) or not rest:
                self._once(goal, scope, later)
            else:
                self.matcher.require(self._first((goal, *rest), scope, needed), scope)
                return

    def _once(self, goal: Goal, scope: Scope, needed: Variables) -> None:
        if isinstance(goal, Or) and len(goal.branches) <= _MOST_BRANCHES:
            otherwise = goal.branches[-1]
            for branch in goal.branches[-2::-1]:
                otherwise = (If(condition=branch, then=(), otherwise=otherwise),)
            goal = otherwise[0]
        if is_deterministic(goal) or isinstance(goal, If):
            self.step(goal, scope, needed)
            return
        call = self.calls.invoke(goal, scope, needed)
        value = self.calls.holder(call)
        self.source.line(f"{value} = {call.result}")
        self.source.line(f"if type({value}) is list and {value}: {value} = first({value})")
        self.matcher.require(f"{value} is not FAIL", scope)
        self.calls.receive(call, value, scope)

    def search(
        self, goals: Goals, scope: Scope, needed: Variables, finish: Emit, found: str | None
    ) -> None:
        """Run `finish` on each solution, until the flag `found`, if there is one, is raised."""
        for goal, rest, later in self.each(goals, scope, needed):
            if is_deterministic(goal) or (found and not rest):
                self._once(goal, scope, later)
                continue
            if isinstance(goal, If | Or) and is_short(rest) and len(goal.parts()) <= _MOST_BRANCHES:
                self._search_branches(goal, rest, scope, needed, finish, found)
                return
            call = self.calls.invoke(goal, scope, later)
            loop = self._over_values if call.is_iterable else self._over_solutions
            with loop(call, scope, found) as inner:
                inner.loops += 1
                self.search(rest, inner, needed, finish, found)
            return
        finish(scope)

    def _search_branches(
        self,
        goal: If | Or,
        rest: Goals,
        scope: Scope,
        needed: Variables,
        finish: Emit,
        found: str | None,
    ) -> None:
        def searching(branch: Goals) -> Emit:
            return lambda inner: self.search(branch + rest, inner, needed, finish, found)

        if isinstance(goal, If):
            wanted = {**needed, **variables_of(goal.then + rest)}
            self.branch(
                goal.condition,
                scope,
                wanted,
                searching(goal.then),
                searching(goal.otherwise),
                False,
            )
            return
        for branch in goal.branches[:-1]:
            point = Point(self.source.unique("mark"))
            write_mark = self.source.reserve()
            with self.source.block():
                searching(branch)(scope.fork(point))
            if found:
                self.source.open(f"if not {found}:")
            self._come_back(point, write_mark)
        searching(goal.branches[-1])(scope)

    def _come_back(self, point: Point, write_mark: Callable[[str], None]) -> None:
        if point.needs_undo:
            write_mark(f"{point.mark} = None")
            with self.source.block(f"if {point.mark}:"):
                self.source.undo(point.mark)

    @contextmanager
    def _over_values(self, call: Invocation, scope: Scope, found: str | None) -> Iterator[Scope]:
        source = self.source
        value = self.calls.holder(call)
        point = Point(source.unique("mark"))
        write_mark = source.reserve()
        with source.block(f"for {value} in {call.expression}:"):
            with source.block():
                inner = scope.fork(point)
                self.calls.receive(call, value, inner)
                yield inner
            source.line(f"if {found}: break" if found else "")
            self._come_back(point, write_mark)

    @contextmanager
    def _over_solutions(self, call: Invocation, scope: Scope, found: str | None) -> Iterator[Scope]:
        source = self.source
        value, site = self.calls.holder(call), source.site
        choice = self.matcher.assign(call.result, "choice")
        with source.block(f"while {choice} is not FAIL:"):
            source.line(f"if type({choice}) is not list: {value} = {choice}; {choice} = None")
            is_signal = f"type({value} := {choice}[0]) is Signal"
            source.line(f"elif {is_signal}: {choice} = settle({choice}); continue")
            with source.block():
                retried = Point("", needs_undo=True)  # the choice holds its own mark
                inner = scope.fork(retried)
                inner.marked.add(retried)
                self.calls.receive(call, value, inner)
                yield inner
            source.site = site
            source.line(f"if {found}: {choice} = None; break" if found else "")
            source.line(f"{choice} = {choice}[1]({choice}) if {choice} else FAIL")

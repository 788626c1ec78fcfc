"""Code for goals that are solved in place, up to their first solution."""

from collections.abc import Callable, Iterator

from ....terms.term import NIL, Term
from ....terms.walk import variables
from .. import goals as g
from .. import planning
from ..code.builder import Builder
from ..code.instructions import Assign, Block, Cond, Each, If, Try, completes, fails
from ..goals import Goal, Goals, Variables, is_deterministic, is_small, variables_of
from ..planning import Home, is_fresh
from ..profile import Unit
from .arithmetic import Arithmetic
from .calls import Calls
from .matching import Matcher
from .scope import BOUND, Scope
from .tests import learn, negated, truth

Lower = Callable[[Scope], None]

# Python allows 100 indents and 20 nested loops; past these the goals move to another function.
_DEEPEST = 30
_MOST_LOOPS = 6
_MOST_GOALS = 32
_MOST_BRANCHES = 4
_MOST_GOALS_DUPLICATED = 3


def is_short(goals: Goals) -> bool:
    """Whether goals may be written out again for each branch before them."""
    count = sum(not (g.is_wake(goal) or isinstance(goal, g.Collect | g.Fail)) for goal in goals)
    return count <= _MOST_GOALS_DUPLICATED and not any(goal.parts() for goal in goals)


class Steps:
    def __init__(self, home: Home, unit: Unit) -> None:
        self.home = home
        self.code = Builder(home.linker.runtime, home.hint)
        self.matcher = Matcher(self.code, unit, home.names)
        self.calls = Calls(home, self.matcher)

    def each(
        self,
        goals: Goals,
        scope: Scope,
        needed: Variables,
        before: Callable[[Goals], None] | None = None,
    ) -> Iterator[tuple[Goal, Goals, Variables]]:
        """Each goal that needs code, with those after it and the variables needed after it."""
        started = False
        while goals and self.code.is_reachable:
            goal, rest = goals[0], goals[1:]
            self.code.site = goal.site or self.code.site
            if before:
                before(goals)
            if scope.exit and g.is_cold(goal):
                self.code.add(self.matcher.miss(goal, None, scope))
                return
            if (simpler := self._simplified(goal, rest, scope, needed)) is not None:
                goals = simpler
                continue
            crowded = scope.depth > _DEEPEST or scope.loops > _MOST_LOOPS
            is_cut_point = started and len(goals) % _MOST_GOALS == 0
            if (crowded or is_cut_point) and not isinstance(goal, g.Fail | g.Collect):
                # What collects or ends a loop belongs to this function.
                end = next((n for n, x in enumerate(goals) if type(x) is g.Collect), len(goals))
                rest = goals[end:]
                later = needed | variables_of(rest)
                goal = planning.outlined(
                    self.home, (goals[:end],), scope.values, later, scope.unwoken
                )
            yield goal, rest, needed | variables_of(rest)
            goals, started = rest, True

    def _simplified(self, goal: Goal, rest: Goals, scope: Scope, needed: Variables) -> Goals | None:
        if g.is_wake(goal) and not scope.unwoken:
            return rest
        test = g.single_test(goal.condition) if isinstance(goal, g.If) else None
        if test and (test.name == "$fresh" or test.name in g.TYPE_TESTS):
            holds = truth(self.matcher, test, scope)
            if type(holds) is bool:
                return goal.parts()[1 if holds else 2] + rest
        return planning.postponed(goal, rest, scope.values, needed)

    def step(self, goal: Goal, scope: Scope, needed: Variables) -> None:
        """A deterministic goal."""
        matcher = self.matcher
        match goal:
            case g.Test():
                matcher.require(truth(matcher, goal, scope), scope)
                learn(goal, True, scope)
            case g.Unify(args=(left, right)):
                matcher.unify(left, right, (goal,), scope)
            case g.Is(args=(result, term)):
                value, kind = Arithmetic(matcher, goal, term, scope).value(term)
                self._deliver(value, kind, goal, result, scope)
            case g.Compute():
                held = [matcher.held(arg, scope) for arg in goal.args[1:]]
                self._deliver(goal.template.format(*held), goal.kind, goal, goal.args[0], scope)
            case g.Primitive():
                self._builtin(goal, scope)
            case g.If():
                self._join(goal.condition, goal.then, goal.otherwise, scope, needed)
            case g.Findall():
                self._findall(goal, scope)
            case g.Collect():
                self.code.add(Assign(None, f"{goal.items}.append({self._copy(goal, scope)})"))
            case _:
                matcher.require(False, scope)

    def _deliver(
        self, value: str, kind: type | None, goal: Goal, target: Term, scope: Scope
    ) -> None:
        """Unify a term with the value of an expression."""
        fresh = is_fresh(target, scope.values)
        local = self.matcher.introduce(target, scope) if fresh else self.code.unique("value")
        self.code.add(Assign(local, value))
        if kind:
            scope.kinds[local] = kind
        if not fresh:
            self.matcher.match(local, target, (goal,), scope)

    def _builtin(self, goal: g.Primitive, scope: Scope) -> None:
        call = self.calls.invoke(goal, scope, {})
        value = self.calls.holder(call)
        self.code.add(Assign(value, call.expression, binds=True))
        self.matcher.require(f"{value} is not None" if call.outputs else value, scope)
        self.calls.receive(call.outputs, True, value, scope)

    def _findall(self, goal: g.Findall, scope: Scope) -> None:
        template, found, tail = goal.args
        items = self.code.assign("[]", "items")
        self.exhaust((*goal.goals, g.Collect((template,), goal.site, items=items)), scope)
        self.code.site = goal.site
        is_proper = type(tail) is str and tail == NIL
        ending = "" if is_proper else f", {self.matcher.build(tail, scope)}"
        kind = BOUND if is_proper else None
        self._deliver(f"make_list({items}{ending})", kind, goal, found, scope)

    def exhaust(self, goals: Goals, scope: Scope) -> None:
        """Run through all the solutions of some goals, and go on."""
        inner = scope.attempt()
        with self.code as block:
            self.solve((*goals, g.Fail()), inner, {})
        self.code.add(Try(self.code.unique("mark"), block))
        scope.exit = None

    def _copy(self, goal: g.Collect, scope: Scope) -> str:
        (template,) = goal.args
        value = self.matcher.build(template, scope)
        if not is_small(template):
            return f"copy({value})"
        parts = [scope.values[var] for var in variables(template)]
        unsure = [part for part in parts if scope.kinds.get(part) not in (int, float, str)]
        if type(template) is tuple:
            value = self.code.assign(value, "item")
        simple = " and ".join(f"type({part}) in SIMPLE" for part in unsure)
        return f"{value} if {simple} else copy({value})" if unsure else value

    def _join(
        self, condition: Goals, then: Goals, otherwise: Goals, scope: Scope, needed: Variables
    ) -> None:
        """An if-then-else, each branch to its first solution, after which the code goes on."""
        is_negation = len(then) == 1 and isinstance(then[0], g.Fail) and not otherwise
        if is_negation and (test := g.single_test(condition)):
            self.matcher.require(negated(truth(self.matcher, test, scope)), scope)
            learn(test, False, scope)
            return
        mentioned = variables_of(condition + then + otherwise)
        exported = [var for var in mentioned if var in needed and var not in scope.values]

        def branch(goals: Goals) -> Lower:
            def lower(inner: Scope) -> None:
                self.solve(goals, inner, needed)
                self.matcher.export(exported, inner)

            return lower

        wanted = needed | variables_of(then)
        scope.join(self.branch(condition, scope, wanted, branch(then), branch(otherwise)))
        scope.values.update({var: self.matcher.local_for(var) for var in exported})

    def branch(
        self, condition: Goals, scope: Scope, needed: Variables, then: Lower, otherwise: Lower
    ) -> list[Scope]:
        """Returns the scopes in which the code goes on."""
        code, calls_before = self.code, self.code.effects
        test = g.single_test(condition)
        holds = truth(self.matcher, test, scope) if test else None
        site = code.site
        proved = scope.fork() if test else scope.attempt()
        with code as proving:
            if test:
                learn(test, True, proved)
            else:
                self.solve(condition, proved, needed)
        proved.commit(scope)
        refuted = scope.fork()
        if test:
            learn(test, False, refuted)
        elif self.code.effects != calls_before:
            refuted.exit = None  # a call may have had effects
        ways: list[tuple[Block, Scope]] = []
        for lower, inner, is_dead in ((then, proved, False), (otherwise, refuted, True)):
            with code as block:
                if holds is is_dead or not (test or (fails if is_dead else completes)(proving)):
                    self.matcher.require(False, inner)
                else:
                    lower(inner)
            ways.append((block, inner))
        code.site = site
        if type(holds) is str:
            code.add(If(holds, ways[0][0], ways[1][0]))
        elif test:
            code.extend(ways[not holds][0])
        else:
            code.add(Cond(code.unique("mark"), proving, ways[0][0], ways[1][0]))
        return [inner for block, inner in ways if completes(block)]

    def solve(self, goals: Goals, scope: Scope, needed: Variables) -> None:
        for goal, rest, later in self.each(goals, scope, needed):
            if is_deterministic(goal):
                self.step(goal, scope, later)
                continue
            is_branching = isinstance(goal, g.If | g.Or) and len(goal.parts()) <= _MOST_BRANCHES
            if is_branching and (
                is_short(rest) or (isinstance(goal, g.If) and g.is_lopsided(goal) and scope.exit)
            ):
                self._branches(goal, rest, scope, needed)
            elif not rest:
                self._once(goal, scope, later)
            elif goal.is_reached and not goal.has_chosen and not isinstance(rest[-1], g.Fail):
                self._seldom_again(goal, rest, scope, needed, later)
            else:
                self._for_each(goal, rest, scope, needed, later)
            return

    def _branches(self, goal: Goal, rest: Goals, scope: Scope, needed: Variables) -> None:
        if isinstance(goal, g.If):
            self._join(goal.condition, goal.then + rest, goal.otherwise + rest, scope, needed)
            return
        first, *others = goal.parts()
        otherwise = (g.Or(branches=tuple(others)),) if len(others) > 1 else others[0]
        self._join(first + rest, (), otherwise + rest, scope, needed)

    def _once(self, goal: Goal, scope: Scope, needed: Variables) -> None:
        call = self.calls.invoke(goal, scope, needed)
        value = self.calls.holder(call)
        self.code.add(Assign(value, call.result, binds=True))
        with self.code as after_choice:
            self.code.add(Assign(value, f"first({value})"))
        self.code.add(If(f"{call.is_choice(value)} and {value}", after_choice, []))
        self.matcher.require(f"{value} is not FAIL", scope)
        self.calls.take(call, value, scope)

    def _seldom_again(
        self, goal: Goal, rest: Goals, scope: Scope, needed: Variables, later: Variables
    ) -> None:
        """A call that has never left a choice needs no loop: `then` can serve if it does."""
        code, call = self.code, self.calls.invoke(goal, scope, later)
        value = self.calls.holder(call)
        ending = planning.exporting((goal, *rest), scope.values, needed)
        going_on = self.calls.going_on(call, rest, ending, scope)
        code.add(Assign(value, call.result, binds=True))
        chosen, plain = scope.fork(), scope.fork()
        with code as after_choice:
            found = code.assign(f"{value} and first(then({value}, {going_on}))", "found")
            self.matcher.require(f"{found} is not FAIL", chosen)
            self.calls.receive(ending.outputs, False, found, chosen)
            self.matcher.export(ending.outputs, chosen)
        with code as after_value:
            self.calls.take(call, value, plain)
            self.solve(rest, plain, needed)
            self.matcher.export(ending.outputs, plain)
        code.add(If(call.is_choice(value), after_choice, after_value))
        scope.join([chosen, plain])
        scope.values.update({var: self.matcher.local_for(var) for var in ending.outputs})

    def _for_each(
        self, goal: Goal, rest: Goals, scope: Scope, needed: Variables, later: Variables
    ) -> None:
        code = self.code
        call = self.calls.invoke(goal, scope, later)
        value, site, source = self.calls.holder(call), code.site, call.expression
        has_values = call.is_iterable or call.columns is not None
        if not call.is_iterable:
            source = code.unique("choice")
            code.add(Assign(source, call.expression, binds=True))
            source = f"values_of({source})" if has_values else source
        inner = scope.fork()
        inner.final, inner.loops = False, scope.loops + 1
        inner.dirty = scope.dirty or not call.is_iterable
        with code as block:
            self.calls.take(call, value, inner)
            self.solve(rest, inner, needed)
        code.site = site
        code.add(Each(code.unique("mark") if has_values else None, value, source, block))
        scope.join([inner])
        scope.values = inner.values

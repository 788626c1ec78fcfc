"""The function for a procedure in one mode: a tree of tests on the arguments, with rules as leaves.

Neighbouring rules that look at the same bound term share the look. A rule that may not be the
last to match is a `Try`, and leaves a choice only if a later one passes some cheap tests.
"""

from collections.abc import Hashable, Iterable
from functools import partial
from itertools import takewhile
from typing import Protocol

from ....terms.term import Term, Var
from ....terms.walk import subterms
from ...arithmetic import COMPARISONS
from ...clauses import principal_key
from ..code.instructions import Assign, Block, Commit, Fail, If, Repeat, Return, Try, Undo
from ..goals import TYPE_TESTS, Goals, Procedure, Rule, Test, is_small, variables_of
from ..links import Function, Link
from ..openings import leading_tests, loop_operands
from ..planning import Home, ending_of
from ..profile import Place, Probe, Unit, probe_at
from .body import Alternative, Body, SelfCall
from .heads import Head, contradicts, head_in, necessary_matches, necessary_tests
from .scope import BOUND, Scope
from .switches import Case, switch

MOST_RULES = 24  # in one function
_MOST_RULES_REPEATED = 3
_MOST_MATCHES = 10
_DEEPEST_SWITCH = 20

Rules = tuple[Rule, ...]


class Version(Protocol):
    """A procedure for one pattern of modes."""

    home: Home
    procedure: Procedure
    rules: Rules
    modes: str
    inputs: list[int]
    builds_late: bool

    def retry(self, rules: Rules, switch: int | None) -> Link: ...

    def general(self, rules: Rules) -> Function: ...


class Clauses(Body):
    """One argument, the switch, is known to be bound."""

    def __init__(self, version: Version, unit: Unit, hint: str, switch: int | None) -> None:
        super().__init__(version.home._replace(hint=hint), unit)
        self._version = version
        self._switch_at = switch
        self._arguments = {p: self.code.unique(self._argument_name(p)) for p in version.inputs}
        self._locals = list(self._arguments.values())
        self._all = version.rules
        self._tried = 0
        # Until the switch is checked: its local, what it has held, and where it goes if unbound.
        self._unchecked: tuple[str, Probe, Link] | None = None
        self._scope = Scope()
        self._scope.unwoken = version.procedure.starts_unwoken
        if switch is not None:
            self._scope.kinds[self._arguments[switch]] = BOUND

    def _argument_name(self, position: int) -> str:
        for rule in reversed(self._version.rules):
            arg = rule.args[position]
            if type(arg) is Var and arg in rule.names:
                return rule.names[arg]
        return f"arg{position + 1}"

    def entry(self, seen: dict[int, Probe], if_unbound: Link | None) -> Function:
        """`seen` says what each argument has been."""
        version = self._version
        if not version.procedure.has_barrier:
            counters = self._assume_counters(seen)
            self.self_call = SelfCall(version.procedure, version.modes, self._locals, counters)
        if self._switch_at is not None and if_unbound:
            local = self._arguments[self._switch_at]
            if self._scope.kinds[local] is not int:
                self._unchecked = (local, seen[self._switch_at], if_unbound)
        self._select(self._all, (), self._scope)
        return self.code.finish(self._locals)

    def _assume_counters(self, seen: dict[int, Probe]) -> list[str]:
        """Check once, before a loop, the integers that it calculates with."""
        counters = []
        for position in loop_operands(self._version.procedure):
            probe = seen.get(position)
            if probe and probe.only is int and not probe.indirect:
                local = self._arguments[position]
                self._offer_exit(self._all[0], self._scope)
                miss = self.matcher.miss(probe, local, self._scope)
                self.code.prologue.append(If(f"type({local}) is not int", [miss], []))
                self._scope.kinds[local] = int
                counters.append(local)
        return counters

    def retry(self, rules: Rules) -> Function:
        code, self._all = self.code, rules
        choice, mark = code.unique("choice"), code.unique("mark")
        code.add(Assign(", ".join(["_", "_", mark, *self._locals]), choice))
        code.add(Undo(mark))
        self._select(rules, (), self._scope)
        return code.finish([choice])

    def alone(self, general: Function) -> Function:
        code, (rule,) = self.code, self._all
        inputs, alternative = code.unique("inputs"), code.unique("alternative")
        if self._locals:
            code.add(Assign(", ".join(self._locals) + ",", inputs))
        self._scope.exit = lambda: f"{code.constant(general, 'general')}({inputs}, {alternative})"
        scope = self._scope.attempt()
        with code as block:
            self._match(self._take_variables(rule, scope), scope)
            others = Alternative("or_else(", f", {alternative})", alternative)
            self._finish(rule, (), scope, others if rule.guard is None else None)
        code.add(Try(code.unique("mark"), block))
        code.add(Return("None"))
        return code.finish([inputs, alternative])

    def _offer_exit(self, rule: Rule, scope: Scope) -> None:
        """To miss is to interpret this rule and those after it."""
        general = self._version.general(self._all[self._all.index(rule) :])
        scope.exit = lambda: f"{self.code.constant(general, 'general')}({', '.join(self._locals)})"

    def _retry(self, heads: Iterable[Rule]) -> str:
        return self.code.callee(self._version.retry(tuple(heads), self._switch_at))

    def _check_switch(self, first_tested: str | None, scope: Scope) -> Block:
        """Make sure that the switch is bound: now, or in the block that is returned."""
        if self._unchecked is None:
            return [Fail()]
        (local, seen, if_unbound), self._unchecked = self._unchecked, None
        general = Return(f"{self.code.callee(if_unbound)}({', '.join(self._locals)})")
        unbound = If(f"{local}.ref is None", [general], [])
        if local == first_tested and not seen.indirect:
            indirect = self.matcher.miss(seen, local, scope)
            return [If(f"type({local}) is Var", [unbound, indirect], []), Fail()]
        self.code.add(
            Repeat(f"while type({local}) is Var", [unbound, Assign(local, f"{local}.ref")])
        )
        return [Fail()]

    def _heads(self, rules: Rules, scope: Scope) -> list[Head]:
        return [head for rule in rules if (head := head_in(rule, self._arguments, scope))]

    def _select(self, rules: Rules, after: Rules, scope: Scope) -> None:
        """Code that tries some rules in turn, and then fails to those `after`."""
        heads, later = self._heads(rules, scope), self._heads(after, scope)
        while heads and self.code.is_reachable:
            self._offer_exit(heads[0].rule, scope)
            local = self._column(heads, scope)
            others = self._check_switch(local if heads[0].rule.is_reached else None, scope)
            if not heads[0].rule.is_reached:
                self.code.add(self.matcher.miss(heads[0].rule, None, scope))
                return
            if self._tried >= MOST_RULES:
                choice = ", ".join(["None", "None", "trail[-1]", *self._locals])
                self.code.add(Return(f"{self._retry(h.rule for h in heads + later)}([{choice}])"))
                return
            count = len(_sharing(local, heads)) if local else 1
            group, heads = heads[:count], heads[count:]
            is_last = not heads and not later
            if is_last and not scope.final:
                self.code.add(Commit())
                scope.commit()
            inner = scope if is_last else scope.attempt()
            in_use = self.code.locals_in_use
            mark = "" if local else self.code.unique("mark")
            with self.code as block:
                if local:
                    self._switch(local, group, heads + later, others, inner)
                elif (
                    self._rule(group[0], heads + later, mark, inner)
                    and len(heads) > _MOST_RULES_REPEATED
                ):
                    self._tried = MOST_RULES  # its choice needs a function for the rest anyway
            if is_last:
                self.code.extend(block)
            else:
                self.code.add(Try(mark, block))
            self.matcher.release(in_use, scope)
        self._check_switch(None, scope)
        self.code.add(Fail())

    def _column(self, heads: list[Head], scope: Scope) -> str | None:
        """The bound local that the most rules, from the first on, have a pattern for."""
        if scope.depth > _DEEPEST_SWITCH:
            return None
        bound = [
            local
            for local, (_, place) in heads[0].open.items()
            if local in scope.kinds or self.matcher.assumable(place, scope)
        ]

        def merit(local: str) -> tuple[int, bool, int]:
            keys = [principal_key(head.open[local][0]) for head in _sharing(local, heads)]
            return (
                len(keys),
                self._unchecked is not None and local == self._unchecked[0],
                len(set(keys)),
            )

        return max(bound, key=merit, default=None)

    def _switch(
        self, local: str, group: list[Head], later: list[Head], others: Block, scope: Scope
    ) -> None:
        if probe := self.matcher.assume_bound(local, group[0].open[local][1], scope):
            others = self.matcher.unless_bound(local, probe, scope)
        alike: dict[Hashable, list[Head]] = {}
        for head in group:
            alike.setdefault(principal_key(head.open[local][0]), []).append(head)
        after = tuple([head.rule for head in later])
        cases, unseen = [], []
        for heads in alike.values():
            pattern, place = heads[0].open[local]
            count = probe_at(place).count_of(pattern)
            if count:
                lower = partial(self._select, tuple([head.rule for head in heads]), after)
                cases.append(Case(count, pattern, lower))
            else:
                unseen.append((pattern, probe_at(place)))
        switch(self.matcher, local, cases, unseen, others, scope)

    def _take_variables(self, rule: Rule, scope: Scope) -> list[tuple[str, Term, Place | None]]:
        """Name the first occurrences of variables, and return what is left to match."""
        left: list[tuple[str, Term, Place | None]] = []
        pending: list[tuple[str, Term, Place]]
        pending = [(local, rule.args[p], (rule, p)) for p, local in self._arguments.items()]
        for local, pattern, place in pending:
            if type(pattern) is Var and pattern not in scope.values:
                scope.values[pattern] = local
            elif type(pattern) is not Var and local in scope.shapes:
                parts = scope.shapes[local].parts
                pending += [(x, pattern[n], (*place, n)) for n, x in enumerate(parts, 1)]
            else:
                left.append((local, pattern, place))
        return left

    def _match(self, pairs: list[tuple[str, Term, Place | None]], scope: Scope) -> None:
        patterns = ("", *[pattern for _, pattern, _ in pairs])
        if len(pairs) > _MOST_MATCHES or (len(pairs) > 1 and not is_small(patterns)):
            values = self.code.assign(f"('', {', '.join(local for local, _, _ in pairs)})")
            self.matcher.unify_generally(values, patterns, scope)
        else:
            self.matcher.match_all(pairs, scope)

    def _rule(self, head: Head, later: list[Head], mark: str, scope: Scope) -> bool:
        """Returns whether every call that reaches the rule's end leaves a choice."""
        rule, matcher = head.rule, self.matcher
        self._tried, self.code.site = self._tried + 1, None
        writing = []
        for pair in self._take_variables(rule, scope):
            if type(pair[1]) is Var and matcher.only_reads(*pair, scope):
                matcher.match(*pair, scope)
            else:
                writing.append(pair)
        # Tests whose outcome no binding can change go first, so that failing them undoes nothing.
        early = leading_tests(rule)
        if writing or scope.unwoken:
            early = list(takewhile(lambda test: self._is_settled(test, scope), early))
        self.solve(tuple(early), scope, {})
        if writing and later and not early:
            for test in necessary_tests(head, matcher, scope):
                matcher.require(test, scope)
        rivals = self._rivals(head, early, later, scope) if rule.guard is None else {}
        self._match(writing, scope)
        alternative = None
        if rivals:
            retry = self._retry(rivals)
            alternative = Alternative("[", f", {', '.join([retry, mark, *self._locals])}]")
            if all(rivals.values()):
                more = " or ".join(" and ".join(needs) for needs in rivals.values())
                alternative = alternative._replace(flag=self.code.assign(more, "more"))
        self._finish(rule, tuple(early), scope, alternative)
        return alternative is not None and alternative.flag is None

    def _is_settled(self, test: Test, scope: Scope) -> bool:
        """Whether a test's arguments are so far bound that it has one outcome, and no error."""
        if not all(var in scope.values for var in test.variables):
            return False
        if test.name in TYPE_TESTS:
            local = scope.values.get(test.args[0]) if type(test.args[0]) is Var else None
            return local in scope.kinds or bool(self.matcher.assumable((test, 0), scope))
        if test.name not in COMPARISONS or not all(_is_sum(arg) for arg in test.args):
            return False
        probes = [
            self.matcher.assumable((test, "in", n), scope) for n in range(len(test.variables))
        ]
        return all(probe and probe.only is int for probe in probes)

    def _rivals(
        self, head: Head, passed: list[Test], later: list[Head], scope: Scope
    ) -> dict[Rule, list[str]]:
        """The later rules that may match too, each with the tests that it would have to pass."""
        if len(later) > MOST_RULES:
            return {rival.rule: [] for rival in later}
        rivals = {}
        for rival in later:
            if not contradicts(passed, head, rival):
                tests = necessary_matches(rival, self.matcher, scope)
                tests += necessary_tests(rival, self.matcher, scope)
                if False not in tests:
                    rivals[rival.rule] = [test for test in tests if type(test) is str]
        return rivals

    def _finish(
        self, rule: Rule, done: Goals, scope: Scope, alternative: Alternative | None
    ) -> None:
        def remaining(goals: Goals) -> Goals:
            return tuple([goal for goal in goals if goal not in done])

        ending = ending_of(rule, self._version.modes, self._version.builds_late)
        if rule.guard is not None:
            self.solve(remaining(rule.guard), scope, ending.needed | variables_of(rule.body))
        if alternative is None and not scope.final:
            self.code.add(Commit())
            scope.commit()
        self.body(remaining(rule.body), scope, ending, alternative)


def _sharing(local: str, heads: list[Head]) -> list[Head]:
    return list(takewhile(lambda head: local in head.open, heads))


def _is_sum(term: Term) -> bool:
    parts = subterms(term)
    return is_small(term) and all(
        part[0] in ("+", "-", "*") and len(part) == 3
        if type(part) is tuple
        else type(part) in (Var, int)
        for part in parts
    )

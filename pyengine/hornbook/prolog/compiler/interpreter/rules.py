"""Tries a procedure's rules in turn. It leaves a choice only if a later one may apply."""

from collections.abc import Sequence
from itertools import takewhile

from ....terms.errors import PrologError
from ....terms.term import Term, Var, deref
from ....terms.unify import mark, undo
from ...arithmetic import COMPARISONS
from ...attributes import attributes
from ...results import FAIL, Choice, Result, or_else
from ..goals import Goal, Rule, Test, Unify, draws, variables_of
from ..openings import opening
from ..planning import Home, ending_of
from .steps import Condition, Step, run
from .terms import Places, Values, match
from .watching import Watcher


class Rules:
    """A procedure's rules, for one pattern of modes."""

    def __init__(self, home: Home, modes: str, builds_late: bool) -> None:
        self._home = home
        self._modes = modes
        self._builds_late = builds_late
        self._inputs = [position for position, mode in enumerate(modes) if mode == "i"]
        self._watchers: dict[Rule, Watcher] = {}
        self._openings: dict[Rule, list[tuple[Goal, Places]]] = {}
        self._bodies: dict[Rule, Step] = {}
        self._guards: dict[Rule, Condition] = {}

    def solve(self, rules: Sequence[Rule], args: Sequence[Term]) -> Result:
        start = mark()
        for position, rule in enumerate(rules, 1):
            if not self._watch(rule, args):
                continue
            later = rules[position:]
            while rule.guard is None and later and not self._may_apply(later[0], args):
                later = later[1:]
            alternative = [None, self._retry, start, later, args] if later else None
            if (result := self._apply(rule, args, alternative)) is not None:
                return result
            undo(start)
        return FAIL

    def _retry(self, choice: Choice) -> Result:
        _, _, start, rules, args = choice
        undo(start)
        return self.solve(rules, args)

    def alone(self, rule: Rule, args: Sequence[Term], alternative: Choice | None) -> Result:
        """None if the rule does not apply; the bindings are then the caller's to undo."""
        return self._apply(rule, args, alternative) if self._watch(rule, args) else None

    def _watch(self, rule: Rule, args: Sequence[Term]) -> bool:
        if rule not in self._watchers:
            rule.is_reached = True
            self._watchers[rule] = Watcher([(rule.args[p], (rule, p)) for p in self._inputs], ())
        return self._watchers[rule].may_match(args, {})

    def _head(self, rule: Rule, args: Sequence[Term]) -> Values | None:
        values: Values = {}
        for number, position in enumerate(self._inputs):
            pattern = rule.args[position]
            if type(pattern) is Var and pattern not in values:
                values[pattern] = args[number]
            elif not match(args[number], pattern, values):
                return None
        return values

    def _may_apply(self, rule: Rule, args: Sequence[Term]) -> bool:
        """Whether the head and the first goals hold, as far as they can be tried unnoticed."""
        if not self._watch(rule, args):
            return False
        if rule not in self._openings:
            telling = takewhile(lambda goal: isinstance(goal, Test | Unify), opening(rule))
            self._openings[rule] = [(goal, Places(goal)) for goal in telling]
        if not self._openings[rule]:
            return True
        start = mark()
        values = self._head(rule, args)
        may_apply = values is not None
        for goal, places in self._openings[rule]:
            would_wake = bool(attributes) and mark() is not start
            if values is None or would_wake or not _is_harmless(goal, values):
                break
            try:
                may_apply = _succeeds(goal, places, values)
            except PrologError:
                break
            if not may_apply:
                break
        undo(start)
        return may_apply

    def _apply(self, rule: Rule, args: Sequence[Term], alternative: Choice | None) -> Result:
        values = self._head(rule, args)
        if values is None:
            return None
        ending = ending_of(rule, self._modes, self._builds_late)
        if rule.guard:
            if rule not in self._guards:
                needed = ending.needed | variables_of(rule.body)
                self._guards[rule] = Condition(self._home, rule.guard, values, needed)
            if not self._guards[rule].holds(values):
                return None
        if rule not in self._bodies:
            self._bodies[rule] = Step(self._home, rule.body, ending)
        result = run(self._bodies[rule], values)
        if rule.guard is not None or alternative is None:
            return result
        return None if result is FAIL else or_else(result, alternative)


def _is_harmless(goal: Goal, values: Values) -> bool:
    if isinstance(goal, Test) and goal.name in COMPARISONS:
        given = [deref(values.get(var)) for var in goal.variables]
        return all(type(x) in (int, float) for x in given) and not draws(("", *goal.args))
    return True


def _succeeds(goal: Goal, places: Places, values: Values) -> bool:
    if isinstance(goal, Test):
        return places.holds(values)
    return places.unify(goal.args[0], goal.args[1], values)

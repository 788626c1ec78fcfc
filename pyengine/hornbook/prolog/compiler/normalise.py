"""From a clause's term to goals: names are resolved, and cuts become if-then-elses."""

from collections.abc import Callable
from itertools import islice
from typing import TypeAlias

from ...terms.errors import type_error
from ...terms.place import Origin
from ...terms.term import NIL, Term, Var, deref, indicator, is_compound, new_var, operands
from ...terms.walk import copy, variables
from ..clauses import Predicate
from ..registry import BUILTINS, Builtin
from .expressions import TESTS
from .goals import (
    Call,
    Cut,
    Fail,
    Findall,
    Goal,
    Goals,
    If,
    Is,
    MetaCall,
    Name,
    Or,
    Primitive,
    Procedure,
    Rule,
    Site,
    Test,
    Unify,
    is_deterministic,
    variables_of,
)
from .shortcuts import SHORTCUTS

Lookup: TypeAlias = Callable[[str, int, str | None], Predicate | Builtin | None]

# The builtins whose goal arguments are compiled in place, with the positions of those.
GOAL_ARGUMENTS = {
    **dict.fromkeys([(",", 2), (";", 2), ("|", 2), ("->", 2), ("*->", 2), ("forall", 2)], (1, 2)),
    **dict.fromkeys([("\\+", 1), ("not", 1), ("once", 1), ("ignore", 1)], (1,)),
    **dict.fromkeys([("findall", 3), ("findall", 4), (":", 2)], (2,)),
}
_MOST_GOALS_DUPLICATED = 8


def _has_cut(goal: Goal) -> bool:
    return isinstance(goal, Cut) or any(_has_cut(g) for part in goal.parts() for g in part)


def _hidden(name: str, *args: Term) -> Primitive:
    return Primitive(args, builtin=BUILTINS[name, len(args)])


def _cuts_as_signals(goals: Goals) -> Goals:
    def convert(goal: Goal) -> Goal:
        if isinstance(goal, Cut):
            return _hidden("$cut")
        if isinstance(goal, If):
            then, otherwise = _cuts_as_signals(goal.then), _cuts_as_signals(goal.otherwise)
            return If(condition=goal.condition, then=then, otherwise=otherwise)
        if isinstance(goal, Or):
            return Or(branches=tuple(_cuts_as_signals(branch) for branch in goal.branches))
        return goal

    return tuple(convert(goal) for goal in goals)


def _split_at_cut(goals: Goals) -> tuple[Goals, Goal | None, Goals]:
    for position, goal in enumerate(goals):
        if _has_cut(goal):
            return goals[:position], goal, goals[position + 1 :]
    return goals, None, ()


def _without_cuts(goals: Goals) -> Goals:
    """Goals whose cuts reach back to their own start and no further."""
    done: Goals = ()
    while True:
        before, cutting, after = _split_at_cut(goals)
        if not isinstance(cutting, Cut):
            break
        if not all(is_deterministic(goal) for goal in before):
            before = (If(condition=before, then=(), otherwise=(Fail(),)),)
        done, goals = done + before, after
    if cutting is None:
        return done + goals
    if (
        len(after) <= _MOST_GOALS_DUPLICATED
        and not any(goal.parts() for goal in after)
        and all(is_deterministic(goal) for goal in before)
    ):
        if isinstance(cutting, If):
            then, otherwise = (_without_cuts(part + after) for part in cutting.parts()[1:])
            return (*done, *before, If(condition=cutting.condition, then=then, otherwise=otherwise))
        return (*done, *before, _as_procedure([part + after for part in cutting.parts()]))
    return (*done, _as_procedure([goals]))


def _as_procedure(bodies: list[Goals]) -> Call:
    args = tuple(variables_of(sum(bodies, ())))
    return Call(args, target=make_procedure("branch", [Rule(args, None, body) for body in bodies]))


def make_procedure(name: str, rules: list[Rule], owner: Name | None = None) -> Procedure:
    """Finish rules whose bodies still hold cuts."""
    procedure = Procedure(name, rules, owner)
    for rule in rules:
        before, cutting, after = _split_at_cut(rule.body)
        if isinstance(cutting, Cut):
            rule.guard, rule.body = before, _without_cuts(after)
        elif cutting and rule is rules[-1] and owner is not None:
            rule.body = _without_cuts(rule.body)
        elif cutting:
            rule.body = _cuts_as_signals(rule.body)
            procedure.has_barrier = True
    return procedure


class Normaliser:
    """Converts one clause or query, giving it variables of its own."""

    def __init__(
        self,
        lookup: Lookup,
        coroutining: bool,
        module: str | None = None,
        origin: Origin | None = None,
        predicate: tuple[str, int] | None = None,
    ) -> None:
        self._lookup = lookup
        self._coroutining = coroutining
        self._module = module
        self._origin = origin
        self._predicate = predicate
        self.renamed: dict[Var, Term] = {}

    def rule(self, head: Term, body: Term) -> Rule:
        args = self._args(head)
        goals = self._wake() + self._goals(body, self._module, last=True)
        return Rule(args, None, goals, self.names())

    def query(self, goal: Term) -> Goals:
        copy(("", *variables(goal)), self.renamed)  # they come from outside, so none is new
        return self._wake() + self._opaque(goal, self._module)

    def names(self) -> dict[Var, str]:
        named = self._origin.variable_names if self._origin else {}
        return {self.renamed[var]: name for name, var in named.items() if var in self.renamed}

    def _args(self, goal: Term) -> tuple[Term, ...]:
        return copy(goal, self.renamed)[1:] if type(goal) is tuple else ()

    def _wake(self) -> Goals:
        return (_hidden("$wake"),) if self._coroutining else ()

    def _opaque(self, term: Term, module: str | None) -> Goals:
        return _without_cuts(self._goals(term, module))

    def _goals(self, term: Term, module: str | None, last: bool = False) -> Goals:
        """`last` says that the clause ends with this, and so its caller wakes what it binds."""
        goals: list[Goal] = []
        conjuncts = operands(term, ",")
        for position, conjunct in enumerate(conjuncts, 1):
            ends_clause = last and position == len(conjuncts)
            converted = self._goal(conjunct, module, ends_clause)
            goals += converted
            if converted and not ends_clause and not isinstance(converted[-1], Test | Cut | If):
                goals += self._wake()
        return tuple(goals)

    def _site(self, goal: Term, builtin: tuple[str, int] | None = None) -> Site:
        return Site(None if self._module else self._origin, self._predicate, goal, builtin)

    def _goal(self, goal: Term, module: str | None, last: bool) -> Goals:
        if type(goal) is Var:
            closure = copy(goal, self.renamed)
            qualified = closure if module == self._module else (":", module or "user", closure)
            return (MetaCall((qualified,), self._site(goal)),)
        if type(goal) is not tuple and type(goal) is not str:
            raise type_error("callable", goal)
        name, arity = key = indicator(goal)
        if name == "call" and arity:
            return (MetaCall(self._args(goal), self._site(goal)),)
        if key in ((";", 2), ("|", 2), ("->", 2), ("*->", 2)):
            return self._branches(goal, module, last)
        found = self._lookup(name, arity, module)
        site = self._site(goal, key if isinstance(found, Builtin) else None)
        if found is not None and found is BUILTINS.get(key):
            if key in GOAL_ARGUMENTS:
                return self._meta(goal, module, last, site)
            if (inlined := self._inlined(goal, site)) is not None:
                return inlined
        known = len(self.renamed)
        args = self._args(goal)
        general: Goals = (Call(args, site, target=Name(module, name, arity)),)
        if isinstance(found, Builtin):
            general = self._primitive(found, args, site)
        if key not in SHORTCUTS:  # these are all in ISO core, so no program redefines them
            return general
        new = list(islice(reversed(self.renamed.values()), len(self.renamed) - known))
        once = [var for var in new if sum(var in variables(arg) for arg in args) == 1]
        return SHORTCUTS[key](args, once, general, site) + self._wake()

    def _branches(self, goal: Term, module: str | None, last: bool) -> Goals:
        branches: list[Goals] = []
        tests: list[tuple[list[Goals], Term]] = []
        # Walked with a loop, since a chain of alternatives can be very long.
        while goal is not None:
            first, goal = goal, None
            if is_compound(first, ";", 2) or is_compound(first, "|", 2):
                first, goal = deref(first[1]), deref(first[2])
            if is_compound(first, "->", 2) or is_compound(first, "*->", 2):
                tests.append((branches, first))
                branches = []
            else:
                branches.append(self._goals(first, module, last))
        goals = self._either(branches)
        for branches, test in reversed(tests):
            condition, proved = test[1], new_var()
            before: Goals = ()
            if test[0] == "*->":
                attempt = ("$attempt", (":", module or "user", (",", condition, "true")), proved)
                before, condition = self._goal(attempt, module, False), ("nonvar", proved)
            guard, then = self._opaque(condition, module), self._goals(test[2], module, last)
            goals = (*before, If(condition=guard, then=then, otherwise=goals))
            goals = self._either([*branches, goals])
        return goals

    @staticmethod
    def _either(branches: list[Goals]) -> Goals:
        if len(branches) < 2:
            return branches[0] if branches else (Fail(),)
        loop = branches[0]
        if (
            len(branches) == 2
            and loop
            and isinstance(loop[-1], Fail)
            and not any(map(_has_cut, loop))
        ):
            return (If(condition=loop, then=(Fail(),), otherwise=branches[1]),)
        return (Or(branches=tuple(branches)),)

    def _meta(self, goal: Term, module: str | None, last: bool, site: Site) -> Goals:
        def negation(goals: Goals) -> Goals:
            return (If(condition=goals, then=(Fail(),), otherwise=()),)

        name = goal[0]
        if name == ":":
            qualifier = deref(goal[1])
            if type(qualifier) is str:
                return self._goals(goal[2], None if qualifier == "user" else qualifier, last)
            return self._primitive(BUILTINS[":", 2], self._args(goal), site)
        for position in GOAL_ARGUMENTS[indicator(goal)]:
            if type(deref(goal[position])) not in (tuple, str, Var):
                return (MetaCall((deref(goal[position]),), site),)  # an error when it is reached
        if name == "findall" and self._coroutining:
            return self._findall_with_attributes(goal, module, site)
        if name == "findall":
            args = self._args(("", goal[1], goal[3], goal[4] if len(goal) == 5 else NIL))
            return (Findall(args, site, goals=self._opaque(goal[2], module)),)
        inner = self._opaque(goal[1], module)
        if name == "forall":
            return negation(inner + negation(self._opaque(goal[2], module)))
        if name in ("once", "ignore"):
            return (If(condition=inner, then=(), otherwise=(Fail(),) if name == "once" else ()),)
        return negation(inner)

    def _findall_with_attributes(self, goal: Term, module: str | None, site: Site) -> Goals:
        """Constraints travel with each solution as plain data."""
        item, items = new_var(), new_var()
        goals = self._opaque(goal[2], module) + self._goal(("$detach", goal[1], item), None, False)
        collect = Findall(self._args(("", item, items, NIL)), site, goals=goals)
        tail = goal[4] if len(goal) == 5 else NIL
        return (collect, *self._goal(("$attach", items, tail, goal[3]), None, False))

    def _inlined(self, goal: Term, site: Site) -> Goals | None:
        match indicator(goal):
            case ("true" | "otherwise", 0):
                return ()
            case ("fail" | "false", 0):
                return (Fail(),)
            case ("$", 1):
                return self._opaque(goal[1], self._module)
            case ("!" | "$", 0):
                return (Cut(),)
            case ("=", 2):
                return (Unify(self._args(goal), site),)
            case ("is", 2):
                return (Is(self._args(goal), site),)
            case ("\\=", 2) if self._coroutining:
                return self._goals(("\\+", ("=", *goal[1:])), None)
            case key if key in TESTS:
                return (Test(self._args(goal), site, name=key[0]),)
        return None

    @staticmethod
    def _primitive(builtin: Builtin, args: tuple[Term, ...], site: Site) -> Goals:
        returned = "-?" if builtin.style == "generator" else "-" if builtin.style == "plain" else ""
        pairs = list(zip(builtin.arguments, args, strict=True))
        passed = tuple(arg for spec, arg in pairs if spec.mode != "-" or not returned)
        unifications = tuple(
            Unify((arg, new_var()), site) for spec, arg in pairs if spec.mode in returned
        )
        outputs = tuple(goal.args[1] for goal in unifications)
        return (Primitive(passed, site, builtin=builtin, outputs=outputs), *unifications)

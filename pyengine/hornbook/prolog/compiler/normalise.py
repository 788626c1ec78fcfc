"""From a clause's term to goals: names are resolved, and control is made plain."""

from collections.abc import Callable
from typing import TypeAlias

from ...terms.errors import type_error
from ...terms.place import Origin
from ...terms.term import (
    CONS,
    NIL,
    Term,
    Var,
    deref,
    extended,
    indicator,
    is_compound,
    new_var,
    operands,
)
from ...terms.walk import copy, variables
from ..bodies import goal_positions
from ..clauses import Clause, Predicate
from ..core import CONTROL_CONSTRUCTS
from ..registry import BUILTINS, Builtin
from .collectors import COLLECTORS, offered
from .cuts import has_cut, without_cuts
from .goals import (
    TESTS,
    Call,
    Compute,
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
    Rule,
    Site,
    Test,
    Unify,
    hidden,
    is_wake,
)
from .shortcuts import SHORTCUTS

Lookup: TypeAlias = Callable[[str, int, str | None], Predicate | Builtin | None]

# The builtins whose goal arguments are compiled in place.
IN_PLACE = {*CONTROL_CONSTRUCTS, ("forall", 2), ("findall", 3), ("findall", 4), (":", 2)}
IN_PLACE |= {(name, 1) for name in ("\\+", "not", "once", "ignore")}
_MAY_BIND = (Unify, Is, Primitive, Compute, Findall)


class Normaliser:
    """Converts one clause or query, giving it variables of its own."""

    def __init__(
        self,
        lookup: Lookup,
        expand: Callable[[Call, dict[Var, str]], Goals],
        wakes: bool,
        module: str | None = None,
        origin: Origin | None = None,
        predicate: tuple[str, int] | None = None,
    ) -> None:
        self._lookup = lookup
        self._expand = expand
        self._wakes = wakes
        self._module = module
        self._origin = origin
        self._predicate = predicate
        self._inlined_names: dict[Var, str] = {}
        self._offered: Term = None  # the goal that has just been offered to `relations`
        self.renamed: dict[Var, Term] = {}

    def rule(self, head: Term, body: Term) -> Rule:
        args = self._args(head)
        return Rule(args, None, self._wake() + self._goals(body, self._module), self.names())

    def query(self, goal: Term) -> Goals:
        copy(("", *variables(goal)), self.renamed)  # they come from outside, so none is new
        return self._wake() + self._opaque(goal, self._module)

    def instance(
        self, clause: Clause, call: Call, first: int | None, names: dict[Var, str]
    ) -> Goals:
        """A clause's head and body as goals in place of a call. `names` gains its variables'."""
        matched = []
        for position, given in enumerate(call.args):
            pattern = clause.head[position + 1]
            if type(pattern) is Var and pattern not in self.renamed and type(given) is not tuple:
                self.renamed[pattern] = given
            else:
                matched.append(position)
        patterns = self._args(clause.head)
        matched.sort(key=lambda position: position != first)
        head = tuple([Unify((call.args[p], patterns[p]), call.site) for p in matched])
        goals = head + self._wake() + self._goals(clause.body, self._module)
        names.update(self.names())
        return goals

    def names(self) -> dict[Var, str]:
        named = self._origin.variable_names if self._origin else {}
        own = [(self.renamed.get(var), name) for name, var in named.items()]
        return self._inlined_names | {var: name for var, name in own if type(var) is Var}

    def _args(self, goal: Term) -> tuple[Term, ...]:
        return copy(goal, self.renamed)[1:] if type(goal) is tuple else ()

    def _wake(self) -> Goals:
        return (hidden("$wake"),) if self._wakes else ()

    def _opaque(self, term: Term, module: str | None) -> Goals:
        return without_cuts(self._goals(term, module))

    def _goals(self, term: Term, module: str | None) -> Goals:
        goals: list[Goal] = []
        for conjunct in operands(term, ","):
            converted = self._goal(conjunct, module)
            goals += converted
            if converted and isinstance(converted[-1], _MAY_BIND) and not is_wake(converted[-1]):
                goals += self._wake()
        return tuple(goals)

    def _site(self, goal: Term, builtin: tuple[str, int] | None = None) -> Site:
        return Site(None if self._module else self._origin, self._predicate, goal, builtin)

    def _goal(self, goal: Term, module: str | None) -> Goals:
        if type(goal) is Var:
            closure = copy(goal, self.renamed)
            qualified = closure if module == self._module else (":", module or "user", closure)
            return (MetaCall((qualified,), self._site(goal)),)
        if type(goal) is not tuple and type(goal) is not str:
            raise type_error("callable", goal)
        name, arity = key = indicator(goal)
        if name == "call" and arity:
            return self._meta_call(self._args(goal), self._site(goal))
        if key in CONTROL_CONSTRUCTS:
            return self._branches(goal, module)
        if key in COLLECTORS and goal is not self._offered:
            self._offered = goal
            if either := offered(goal, self._lookup, module, self.renamed):
                return self._branches(either, module)
        found = self._lookup(name, arity, module)
        site = self._site(goal, key if isinstance(found, Builtin) else None)
        if found is not None and found is BUILTINS.get(key):
            if key in IN_PLACE:
                return self._meta(goal, module, site)
            if (inlined := self._inlined(goal, site)) is not None:
                return inlined
        args = self._args(goal)
        if isinstance(found, Builtin):
            general = self._primitive(found, args, site)
        else:
            call = Call(args, site, target=Name(module, name, arity))
            general = self._expand(call, self._inlined_names)
        if key not in SHORTCUTS:  # no program may redefine these
            return general
        return SHORTCUTS[key](args, general, site) + self._wake()

    def _meta_call(self, args: tuple[Term, ...], site: Site) -> Goals:
        """A closure that is known here, as specialising makes it, is an ordinary call."""
        if type(args[0]) in (str, tuple) and len(args) > 1:
            name, *given = extended(args[0], args[1:])
            key = (name, len(given))
            if name not in (":", ">>", "/", CONS, "call") and key not in IN_PLACE:
                call = Call(tuple(given), site, target=Name(None, *key))
                return self._expand(call, self._inlined_names)
        return (MetaCall(args, site),)

    def _branches(self, goal: Term, module: str | None) -> Goals:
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
                branches.append(self._goals(first, module))
        goals = self._either(branches)
        for branches, test in reversed(tests):
            condition, proved = test[1], new_var()
            before: Goals = ()
            if test[0] == "*->":
                attempt = ("$attempt", (":", module or "user", (",", condition, "true")), proved)
                before, condition = self._goal(attempt, module), ("nonvar", proved)
            guard, then = self._opaque(condition, module), self._goals(test[2], module)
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
            and not any(map(has_cut, loop))
        ):
            return (If(condition=loop, then=(Fail(),), otherwise=branches[1]),)
        return (Or(branches=tuple(branches)),)

    def _meta(self, goal: Term, module: str | None, site: Site) -> Goals:
        def negation(goals: Goals) -> Goals:
            return (If(condition=goals, then=(Fail(),), otherwise=()),)

        name = goal[0]
        if name == ":":
            qualifier = deref(goal[1])
            if type(qualifier) is str:
                return self._goals(goal[2], None if qualifier == "user" else qualifier)
            return self._primitive(BUILTINS[":", 2], self._args(goal), site)
        for position in goal_positions(goal):
            if type(deref(goal[position])) not in (tuple, str, Var):
                return (MetaCall((deref(goal[position]),), site),)  # an error when it is reached
        if name == "findall" and self._wakes:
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
        goals = self._opaque(goal[2], module) + self._goal(("$detach", goal[1], item), None)
        collect = Findall(self._args(("", item, items, NIL)), site, goals=goals)
        tail = goal[4] if len(goal) == 5 else NIL
        return (collect, *self._goal(("$attach", items, tail, goal[3]), None))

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
            case ("\\=", 2) if self._wakes:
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

"""The goal form: a clause as goals without cuts, whose variables are never bound."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from ...terms.place import Origin
from ...terms.term import String, Term, Var, indicator
from ...terms.walk import subterms, variables
from ..arithmetic import COMPARISONS
from ..functions import FUNCTIONS
from ..registry import BUILTINS, Builtin

Variables: TypeAlias = dict[Var, None]  # a set that keeps its order, so that output is repeatable


class TypeTest(NamedTuple):
    template: str  # of a dereferenced term
    passing: tuple[type, ...]


TYPE_TESTS = {
    "var": TypeTest("type({0}) is Var", ()),
    "nonvar": TypeTest("type({0}) is not Var", (int, float, str, String, tuple)),
    "atom": TypeTest("type({0}) is str and {0} != '[]'", (str,)),
    "number": TypeTest("type({0}) in NUMBERS", (int, float)),
    "integer": TypeTest("type({0}) is int", (int,)),
    "float": TypeTest("type({0}) is float", (float,)),
    "atomic": TypeTest(
        "type({0}) is not tuple and type({0}) is not Var", (int, float, str, String)
    ),
    "compound": TypeTest("type({0}) is tuple", (tuple,)),
    "callable": TypeTest("(type({0}) is tuple or type({0}) is str and {0} != '[]')", (tuple, str)),
    "string": TypeTest("type({0}) is String", (String,)),
}
ORDERINGS = {"==": "==", "\\==": "!=", "@<": "<", "@>": ">", "@=<": "<=", "@>=": ">="}
TESTS = {
    *((name, 1) for name in TYPE_TESTS),
    *((name, 2) for name in (*COMPARISONS, *ORDERINGS, "\\=")),
}

# A larger term stays data: Python's parser, in Pyodide above all, cannot take big expressions.
_MOST_NODES_INLINE = 36


class Site(NamedTuple):
    """The goal that a line of generated code comes from."""

    origin: Origin | None  # None in libraries
    predicate: tuple[str, int] | None
    goal: Term
    builtin: tuple[str, int] | None = None


class Name(NamedTuple):
    """A predicate, as the clauses of a library (or, for None, of the user) refer to it."""

    module: str | None
    name: str
    arity: int


@dataclass(eq=False)
class Goal:
    args: tuple[Term, ...] = ()
    site: Site | None = None
    variables: Variables = field(init=False)
    # Its probes, and the procedures and continuations that start with it, made once each.
    derived: dict[Hashable, Any] = field(init=False, default_factory=dict)
    # What the interpreter has seen. A call has returned a plain value, or chosen: left a choice.
    is_reached = has_returned = has_chosen = False

    def __post_init__(self) -> None:
        self.variables = dict.fromkeys(variables(("", *self.args)))
        for part in self.parts():
            self.variables.update(variables_of(part))

    def parts(self) -> tuple["Goals", ...]:
        return ()


Goals: TypeAlias = tuple[Goal, ...]


def variables_of(goals: Goals) -> Variables:
    found: Variables = {}
    for goal in goals:
        found.update(goal.variables)
    return found


class Fail(Goal):
    pass


class Cut(Goal):
    """Exists only until `cuts` has removed it."""


class Unify(Goal):
    pass


class Is(Goal):
    pass


class MetaCall(Goal):
    """`call/N`: a closure and its further arguments."""


@dataclass(eq=False, kw_only=True)
class Test(Goal):
    """A type test or a comparison: it binds nothing.

    Only the compiler writes `$has_argument(Index, Term)` and `$fresh(Variable)`.
    """

    name: str


@dataclass(eq=False, kw_only=True)
class Compute(Goal):
    """Unifies its first argument with a Python expression of the others."""

    template: str
    kind: type | None  # of the value, if that is known


@dataclass(eq=False, kw_only=True)
class Primitive(Goal):
    builtin: Builtin
    outputs: tuple[Var, ...] = ()  # what it returns; the goals after it unify them

    def __post_init__(self) -> None:
        super().__post_init__()
        self.variables.update(dict.fromkeys(self.outputs))


@dataclass(eq=False, kw_only=True)
class Call(Goal):
    target: "Name | Procedure"
    may_change: bool = False  # whether the goals before it may redefine its predicate


@dataclass(eq=False, kw_only=True)
class If(Goal):
    condition: Goals
    then: Goals
    otherwise: Goals

    def parts(self) -> tuple[Goals, ...]:
        return self.condition, self.then, self.otherwise


@dataclass(eq=False, kw_only=True)
class Or(Goal):
    branches: tuple[Goals, ...]

    def parts(self) -> tuple[Goals, ...]:
        return self.branches


@dataclass(eq=False, kw_only=True)
class Findall(Goal):
    """Its arguments are the template, the list and the list's tail."""

    goals: Goals

    def parts(self) -> tuple[Goals, ...]:
        return (self.goals,)


@dataclass(eq=False, kw_only=True)
class Collect(Goal):
    """Made while a Findall is lowered: appends a copy of its argument to a Python list."""

    items: str
    is_reached = True


@dataclass(eq=False)
class Rule:
    args: tuple[Term, ...]
    guard: Goals | None  # the goals before the first cut, if there is a cut
    body: Goals
    names: dict[Var, str] = field(default_factory=dict)
    derived: dict[Hashable, Any] = field(default_factory=dict)  # what is worked out from it once
    is_reached = False


@dataclass(eq=False)
class Procedure:
    name: str
    rules: list[Rule]
    owner: Name | None = None  # the predicate that this is, or is a part of
    has_barrier: bool = False  # whether cut signals stop here
    starts_unwoken: bool = False  # whether its caller may leave it attributes to wake
    stands_for: Name | None = None  # the predicate of which this is a specialised copy
    links: dict[str, Any] = field(default_factory=dict)  # by modes


def is_small(term: Term) -> bool:
    nodes = 0
    pending = [term]
    while pending:
        term = pending.pop()
        if type(term) is tuple:
            nodes += len(term) - 1
            if nodes > _MOST_NODES_INLINE:
                return False
            pending += term[1:]
    return True


def hidden(name: str) -> Primitive:
    return Primitive(builtin=BUILTINS[name, 0])


def is_wake(goal: Goal) -> bool:
    """The check for bound attributed variables, which lowering drops if nothing has been bound."""
    return type(goal) is Primitive and goal.builtin.name == "$wake"


def single_test(goals: Goals) -> Test | None:
    return goals[0] if len(goals) == 1 and isinstance(goals[0], Test) else None


def is_cold(goal: Goal) -> bool:
    """Whether a goal of the program's has never been reached."""
    return not goal.is_reached and goal.site is not None


def is_lopsided(goal: If) -> bool:
    """Whether one of the branches has never been taken."""
    return any(branch and is_cold(branch[0]) for branch in (goal.then, goal.otherwise))


def draws(expression: Term) -> bool:
    """Whether evaluating twice may give two values."""
    functions = [FUNCTIONS.get(indicator(part)) for part in subterms(expression)]
    return any(function and function.effects for function in functions)


def last_calls(goals: Goals) -> Iterator[Name]:
    pending = [goals]
    while pending:
        for goal in pending.pop()[-1:]:
            if isinstance(goal, If):
                pending += (goal.then, goal.otherwise)
            elif isinstance(goal, Or):
                pending += goal.branches
            elif isinstance(goal, Call):
                if isinstance(goal.target, Name):
                    yield goal.target
                elif goal.target.stands_for:
                    yield goal.target.stands_for
                else:
                    pending += [rule.body for rule in goal.target.rules]


def calls_anything(goals: Goals) -> bool:
    return any(
        isinstance(goal, Call | MetaCall) or any(map(calls_anything, goal.parts()))
        for goal in goals
    )


def sends_cut(goals: Goals) -> bool:
    return any(
        (isinstance(goal, Primitive) and goal.builtin.name == "$cut")
        or any(sends_cut(part) for part in goal.parts())
        for goal in goals
    )


def is_deterministic(goal: Goal) -> bool:
    """Whether a goal compiles to straight-line code, which leaves no choice."""
    if isinstance(goal, If):
        return all(is_deterministic(part) for part in goal.then + goal.otherwise)
    if isinstance(goal, Primitive):
        return goal.builtin.style == "plain"
    return not isinstance(goal, Call | MetaCall | Or)

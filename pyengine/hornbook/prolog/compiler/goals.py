"""The compiler's form of a clause: goals without cuts, whose variables are never bound."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from ...terms.place import Origin
from ...terms.term import Term, Var
from ...terms.walk import variables
from ..registry import Builtin

Variables: TypeAlias = dict[Var, None]  # a set that keeps its order, so that output is repeatable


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
    # The procedures and continuations that start with this goal, made once each.
    derived: dict[Hashable, Any] = field(init=False, default_factory=dict)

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
    """Exists only until `normalise` has removed it."""


class Unify(Goal):
    pass


class Is(Goal):
    pass


class MetaCall(Goal):
    """`call/N`: a closure and its further arguments."""


@dataclass(eq=False, kw_only=True)
class Test(Goal):
    """A type test or a comparison: it binds nothing."""

    name: str


@dataclass(eq=False, kw_only=True)
class Compute(Goal):
    """Unifies its first argument with a Python expression of the others."""

    template: str
    is_bound: bool = True  # whether the value cannot be a variable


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


@dataclass(eq=False, kw_only=True)
class If(Goal):
    condition: Goals
    then: Goals
    otherwise: Goals
    usually_holds: bool = False  # then the code that follows goes with the first branch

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


@dataclass(eq=False)
class Rule:
    args: tuple[Term, ...]
    guard: Goals | None  # the goals before the first cut, if there is a cut
    body: Goals
    names: dict[Var, str] = field(default_factory=dict)


@dataclass(eq=False)
class Procedure:
    name: str
    rules: list[Rule]
    owner: Name | None = None  # the predicate that this is, or is a part of
    has_barrier: bool = False  # whether cut signals stop here
    links: dict[str, Any] = field(default_factory=dict)  # by modes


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

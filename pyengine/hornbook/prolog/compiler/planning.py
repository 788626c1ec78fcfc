"""What follows from which variables are still fresh: modes, and when a term is best built.

The interpreter and the lowering both ask here, so that the one watches what the other will meet.
"""

from collections import Counter
from collections.abc import Container, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from ...terms.term import Term, Var
from ...terms.walk import copy, variables
from .context import Context
from .goals import (
    Call,
    Goal,
    Goals,
    MetaCall,
    Name,
    Or,
    Primitive,
    Procedure,
    Rule,
    Unify,
    Variables,
    is_deterministic,
    variables_of,
)

Known: TypeAlias = Container[Var]  # the variables that have values; the others are fresh


class Home(NamedTuple):
    """What goals belong to."""

    linker: Context
    hint: str
    owner: Name | None
    names: dict[Var, str]


@dataclass(frozen=True, eq=False)
class Ending:
    """What some goals give back."""

    outputs: tuple[Term, ...]
    builds_late: bool = False  # whether `Output = Term` may wait until they end
    is_inner: bool = False  # whether they are a condition or the like, and not a clause's last
    derived: dict[Hashable, Any] = field(init=False, default_factory=dict)

    @cached_property
    def needed(self) -> Variables:
        return dict.fromkeys(variables(("", *self.outputs)))

    def is_given_by(self, outputs: tuple[Var, ...]) -> bool:
        return len(outputs) == len(self.outputs) and all(
            a is b for a, b in zip(outputs, self.outputs, strict=True)
        )


class Rest(NamedTuple):
    """The rest of a clause, or a query: a function of a solution's value and an environment."""

    goals: Goals
    live: tuple[Var, ...]  # the variables in the environment
    ending: Ending
    received: tuple[Var, ...] = ()  # the variables in the value
    is_bare: bool = False  # whether several come as a tuple with no name, as from a builtin


def ending_of(rule: Rule, modes: str, builds_late: bool) -> Ending:
    if modes not in rule.derived:
        outputs = [arg for arg, mode in zip(rule.args, modes, strict=True) if mode == "o"]
        rule.derived[modes] = Ending(tuple(outputs), builds_late)
    return rule.derived[modes]  # type: ignore[no-any-return]


def exporting(goals: Goals, known: Known, needed: Variables) -> Ending:
    """The ending of goals that are solved in place: the fresh variables that are needed after."""
    exported = tuple([var for var in variables_of(goals) if var in needed and var not in known])
    ending = Ending(exported, is_inner=True)
    return goals[-1].derived.setdefault(("exporting", exported), ending) if goals else ending


def is_fresh(term: Term, known: Known) -> bool:
    return type(term) is Var and term not in known


def oriented(left: Term, right: Term, known: Known) -> tuple[Term, Term]:
    """The sides of a unification, with a variable first, and a fresh one if there is one."""
    if type(left) is not Var or (is_fresh(right, known) and not is_fresh(left, known)):
        return right, left
    return left, right


def assignment(goal: Goal, known: Known) -> tuple[Var, Term] | None:
    """The two sides of a unification that only gives a fresh variable its value."""
    if type(goal) is Unify:
        var, value = oriented(goal.args[0], goal.args[1], known)
        if is_fresh(var, known) and var not in variables(value):
            return var, value
    return None


def postponed(goal: Goal, rest: Goals, known: Known, needed: Variables) -> Goals | None:
    """A term is built when it is first used, by when its variables may have values."""
    if not (sides := assignment(goal, known)):
        return None
    var, value = sides
    use = next((n for n, later in enumerate(rest) if var in later.variables), len(rest))
    if use == len(rest) and var not in needed:
        return rest
    if use == len(rest) and not all(map(is_deterministic, rest)):
        return None  # the last call would no longer be last
    between = variables_of(tuple([x for x in rest[:use] if type(x) is not Unify]))
    if any(part in between and part not in known for part in variables(value)):
        return (*rest[:use], goal, *rest[use:])
    return None


def delayed(goal: Goal, rest: Goals, known: Known, ending: Ending) -> Ending | None:
    """`R = [X|Xs], p(Xs)` becomes `p(Xs)` and then the list, so that Xs can be an output."""
    sides = assignment(goal, known) if ending.builds_late else None
    if sides is None or sides[0] in variables_of(rest):
        return None
    if (key := (ending, sides[0])) not in goal.derived:
        kept: dict[Var, Term] = {var: var for var in ending.needed}
        outputs = copy(("", *ending.outputs), kept | dict([sides]))[1:]
        goal.derived[key] = replace(ending, outputs=outputs)
    return goal.derived[key]  # type: ignore[no-any-return]


def single_fresh(args: tuple[Term, ...], others: Term, known: Known) -> list[bool]:
    """For each argument, whether it is a fresh variable that the goal holds just once."""
    fresh = [type(arg) is Var and arg not in known for arg in args]
    if not any(fresh):
        return fresh
    held: list[Var] = []
    for arg in (*args, others):
        held += [arg] if type(arg) is Var else variables(arg) if type(arg) is tuple else ()
    uses = Counter(held)
    return [is_new and uses[arg] == 1 for arg, is_new in zip(args, fresh, strict=True)]


def stay_fresh(goal: Primitive, known: Known) -> list[bool]:
    """The arguments of a generator that need no variable, to take each value as it is."""
    if goal.builtin.style != "generator":
        return [False] * len(goal.args)
    pairs = zip(goal.builtin.passed, single_fresh(goal.args, "", known), strict=True)
    return [spec.mode == "?" and is_single for spec, is_single in pairs]


def outlined(
    home: Home, branches: tuple[Goals, ...], known: Known, needed: Variables, unwoken: bool
) -> Call:
    """A call to a procedure of its own, with a rule for each branch."""
    mentioned = variables_of(sum(branches, ()))
    shared = tuple([var for var in mentioned if var in known or var in needed])
    rules = [Rule(shared, None, branch, home.names) for branch in branches]
    name = "branch" if len(rules) > 1 else "part"
    procedure = Procedure(name, rules, home.owner, starts_unwoken=unwoken)
    if first := next((branch[0] for branch in branches if branch), None):
        procedure = first.derived.setdefault((branches, shared, unwoken), procedure)
    return Call(shared, target=procedure)


def as_call(
    home: Home, goal: Goal, known: Known, needed: Variables, unwoken: bool = False
) -> Call | MetaCall | Primitive:
    if isinstance(goal, Call):
        return home.linker.specialised(goal)
    if isinstance(goal, MetaCall | Primitive):
        return goal
    branches = goal.branches if isinstance(goal, Or) else ((goal,),)
    return outlined(home, branches, known, needed, unwoken)


def may_recur(home: Home, goal: Goal) -> bool:
    return isinstance(goal, MetaCall) or (
        isinstance(goal, Call) and home.linker.may_recur(home.owner, goal.target)
    )


class Passing(NamedTuple):
    modes: str
    inputs: list[Term]
    outputs: tuple[Var, ...]


def passing(
    home: Home, goal: Call | MetaCall, known: Known, needed: Variables, last: Ending | None
) -> Passing:
    """How a call's arguments travel. `last` is the ending of the clause, if the call ends it."""
    closure, args = (goal.args[0], goal.args[1:]) if isinstance(goal, MetaCall) else ("", goal.args)

    def best(modes: str) -> Passing:
        modes = home.linker.best_modes(goal.target, modes) if isinstance(goal, Call) else modes
        inputs = [arg for arg, mode in zip(args, modes, strict=True) if mode == "i"]
        outputs = [arg for arg, mode in zip(args, modes, strict=True) if mode == "o"]
        return Passing(modes, inputs, tuple(outputs))

    pairs = zip(args, single_fresh(args, closure, known), strict=True)
    found = best("".join([("o" if arg in needed else "_") if new else "i" for arg, new in pairs]))
    if last is None or last.is_inner or last.is_given_by(found.outputs):
        return found
    builds = any(type(output) is tuple for output in last.outputs)
    if len(found.outputs) >= len(last.outputs) and not builds and may_recur(home, goal):
        # Through variables the recursion that follows is a true last call.
        return best(found.modes.replace("o", "i"))
    return found

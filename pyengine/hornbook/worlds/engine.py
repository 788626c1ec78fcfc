"""Goals that the compiled engine can run: those that are the same in every world of a set."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..prolog.registry import Builtin
from ..prolog.results import FAIL, Result, settle
from ..terms.errors import PrologError
from ..terms.term import CONS, Term, Var, deref, is_compound, new_var
from ..terms.unify import trail
from .constructs import Goal
from .search import Branch, Frame, Point
from .sets import Split, Varying, Worlds
from .terms import first_varying, stand_in, substitute, unify_in

if TYPE_CHECKING:
    from .solver import Solver

_TYPE_TESTS = frozenset(
    [
        "var",
        "nonvar",
        "atom",
        "number",
        "integer",
        "float",
        "rational",
        "atomic",
        "compound",
        "callable",
        "is_list",
        "ground",
        "string",
        "is_dict",
        "attvar",
        "acyclic_term",
        "cyclic_term",
    ]
)
# The arguments in which a builtin only moves atomic parts about, and never looks at one.
_CARRIED: dict[tuple[str, int], tuple[int, ...]] = {
    ("functor", 3): (1,),
    ("=..", 2): (1, 2),
    ("$argument", 3): (2,),
    ("$arguments", 3): (1,),
    ("$list_front", 3): (1,),
    ("copy_term", 2): (1,),
    ("copy_term_nat", 2): (1,),
    ("term_variables", 2): (1,),
    ("$lambda", 5): (1, 2),
    ("$free_variables", 4): (1, 2),
    ("put_attr", 3): (3,),
    ("put_assoc", 4): (3,),
}

Deferred = list[tuple[Term, Term]]


def run_compiled(
    solver: Solver,
    step: Goal,
    goal: Term,
    module: str | None,
    frame: Frame,
    worlds: Worlds,
    deferred: Deferred | None = None,
) -> Branch:
    """Run a goal; after each solution, unify the pairs that were kept from it."""
    result = settle(solver.machine.call((":", module, goal) if module else goal))
    if result is FAIL:
        return None
    if type(result) is list:
        _Solutions(solver, step, result, frame, worlds, deferred)
    return _proceed(step, frame, worlds, deferred)


def _proceed(step: Goal, frame: Frame, worlds: Worlds, deferred: Deferred | None) -> Branch:
    for left, right in deferred or ():
        worlds = worlds and unify_in(left, right, worlds)
    return (step.following, frame, worlds) if worlds else None


class _Solutions(Point):
    """The engine's own choice. Its mark follows each solution, as the engine undoes the rest."""

    def __init__(
        self,
        solver: Solver,
        step: Goal,
        choice: Result,
        frame: Frame,
        worlds: Worlds,
        deferred: Deferred | None,
    ) -> None:
        super().__init__(solver, worlds)
        self.step, self.choice, self.frame, self.deferred = step, choice, frame, deferred

    def resume(self, solver: Solver) -> Branch:
        try:
            self.choice = settle(self.choice[1](self.choice))
        except PrologError as error:
            solver.points.pop()
            return solver.throw(error, self.frame, self.worlds, self.step)
        self.mark = trail[-1]
        if self.choice is FAIL or type(self.choice) is not list:
            solver.points.pop()
        if self.choice is FAIL:
            return None
        return _proceed(self.step, self.frame, self.worlds, self.deferred)


def made_constant(term: Term, worlds: Worlds) -> Term:
    """The term with a constant for each varying part. Splits the set until there is one."""
    while (varying := first_varying(term)) is not None:
        values = varying.split(worlds)
        if len(values) > 1:
            raise Split([part for _, part in values])
        term = substitute(term, varying, values[0][0])
    return term


def for_builtin(builtin: Builtin, goal: Term, worlds: Worlds) -> tuple[Term, Deferred]:
    """A goal that the builtin can run for the whole set, and what to unify afterwards."""
    name = builtin.name
    if builtin.arity == 1 and name in _TYPE_TESTS:
        return (name, stand_in(goal[1])), []
    carried = _CARRIED.get((name, builtin.arity), ())
    modes = [argument.mode for argument in builtin.arguments]
    if name in ("=..", "functor"):
        if type(deref(goal[1])) is not Var:
            modes[1:] = "-" * len(modes[1:])
        elif is_compound(parts := deref(goal[2]), CONS, 2):
            goal = (name, goal[1], (CONS, made_constant(parts[1], worlds), parts[2]), *goal[3:])
    arguments = [name]
    deferred: Deferred = []
    for position, mode in enumerate(modes, 1):
        argument = goal[position]
        if mode == "-":
            deferred.append((argument, argument := new_var()))
        elif position not in carried or isinstance(deref(argument), Varying):
            argument = made_constant(argument, worlds)
        arguments.append(argument)
    return tuple(arguments), deferred

"""Goals that the compiled engine can run: those that are the same in every world of a set."""

from __future__ import annotations

from ..prolog.attributes import attributes
from ..prolog.builtins.coroutines import attributed_variables
from ..prolog.registry import Builtin
from ..prolog.results import FAIL, Result, settle
from ..prolog.watchdog import Interruption
from ..terms.errors import PrologError
from ..terms.term import CONS, NIL, Term, Var, deref, indicator, is_compound, new_var, split_list
from ..terms.unify import entries_since, mark, undo
from ..terms.walk import variables, variant_key
from .constructs import Goal
from .search import Branch, Frame, Point, Search, each_of
from .sets import Outcomes, Split, Unbatchable, Varying, Worlds
from .terms import first_varying, stand_in, substitute, unify_in

_TYPE_TESTS = {
    *("var", "nonvar", "atom", "number", "integer", "float", "rational", "string", "atomic"),
    *("compound", "callable", "is_list", "is_dict", "ground", "attvar", "acyclic_term"),
}
# The arguments in which a builtin only moves atomic parts about, and never looks at one. These
# builtins look at none in a variable's attributes either.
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
    ("get_attr", 3): (),
    ("$suspend", 2): (2,),
    ("put_assoc", 4): (3,),
}

Deferred = list[tuple[Term, Term]]


def run_compiled(
    solver: Search,
    step: Goal,
    goal: Term,
    module: str | None,
    frame: Frame,
    worlds: Worlds,
    deferred: Deferred | None = None,
    counts: bool = True,
) -> Branch:
    """Run a goal; after each solution, unify the pairs that were kept from it.

    `counts` says whether anything could tell an answer that comes twice from one that comes once.
    """
    machine, goal = solver.machine, (":", module, goal) if module else goal
    if counts:
        result = settle(machine.call(goal))
    else:
        result = machine.tables.guards.counting(False, lambda: settle(machine.call(goal)))
    if result is FAIL:
        return None
    if type(result) is list:
        _Solutions(solver, step, result, frame, worlds, deferred).counts = counts
    return _proceed(step, frame, worlds, deferred)


def _proceed(step: Goal, frame: Frame, worlds: Worlds, deferred: Deferred | None) -> Branch:
    for left, right in deferred or ():
        worlds = worlds and unify_in(left, right, worlds)
    return (step.following, frame, worlds) if worlds else None


class _Solutions(Point):
    """The engine's own choice. Its mark follows each solution, as the engine undoes the rest."""

    counts = True

    def __init__(
        self,
        solver: Search,
        step: Goal,
        choice: Result,
        frame: Frame,
        worlds: Worlds,
        deferred: Deferred | None,
    ) -> None:
        super().__init__(solver, worlds)
        self.step, self.choice, self.frame, self.deferred = step, choice, frame, deferred

    def _retry(self) -> Result:
        return settle(self.choice[1](self.choice))

    def resume(self, solver: Search) -> Branch:
        try:
            self.choice = solver.machine.tables.guards.counting(self.counts, self._retry)
        except PrologError as error:
            solver.points.pop()
            return solver.throw(error, self.frame, self.worlds, self.step)
        self.mark = mark()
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


def require_plain_constraints(goal: Term) -> None:
    """The compiled engine may wake or read what waits on a goal's variables."""
    for var in attributed_variables(goal):
        if first_varying(("", *attributes[var].values())):
            name, arity = indicator(goal)
            raise Unbatchable(f"{name}/{arity} meets a constraint on a value that was drawn")


def run_builtin(
    solver: Search, step: Goal, builtin: Builtin, goal: Term, frame: Frame, worlds: Worlds
) -> Branch:
    """Run a builtin whose arguments may vary.

    Unless this file has a rule for it, it is only ever given plain terms: once for each value, if
    it does no more than bind variables, and otherwise in a branch for each value.
    """
    name = builtin.name
    if builtin.arity == 1 and name in _TYPE_TESTS:
        return run_compiled(solver, step, (name, stand_in(goal[1])), None, frame, worlds)
    if (name, builtin.arity) not in _CARRIED and name not in ("$dif", "$when"):
        require_plain_constraints(goal)
    carried = _CARRIED.get((name, builtin.arity), ())
    modes = [argument.mode for argument in builtin.arguments]
    if name in ("=..", "functor"):
        if type(deref(goal[1])) is not Var:
            if name == "functor" or _may_be_list(goal[2]):
                modes[1:] = "-" * len(modes[1:])
        elif is_compound(parts := deref(goal[2]), CONS, 2):
            goal = (name, goal[1], (CONS, made_constant(parts[1], worlds), parts[2]), *goal[3:])
    arguments = list(goal)
    deferred: Deferred = []
    varying = []
    for position, mode in enumerate(modes, 1):
        argument = deref(goal[position])
        if mode == "-":
            arguments[position] = new_var()
            deferred.append((argument, arguments[position]))
        elif isinstance(argument, Varying) or (position not in carried and first_varying(argument)):
            varying.append(position)
    if varying:
        outcomes = _by_value(solver, arguments, varying, worlds)
        if outcomes is not None:
            unknowns, answers = outcomes

            def enter(answer: Term, worlds: Worlds) -> Branch:
                return _proceed(step, frame, worlds, [(unknowns, answer), *deferred])

            return each_of(solver, answers, enter)
    for position in varying:
        arguments[position] = made_constant(arguments[position], worlds)
    return run_compiled(solver, step, tuple(arguments), None, frame, worlds, deferred)


def _may_be_list(term: Term) -> bool:
    tail = split_list(term)[1]
    return type(tail) is Var or (type(tail) is str and tail == NIL)


class _NotSimple(Exception):
    pass


def _by_value(
    solver: Search, arguments: list[Term], varying: list[int], worlds: Worlds
) -> tuple[Term, Outcomes] | None:
    """A goal's variables and their merged values, from one call for each value of what varies.

    None if some call raises an error, has a second solution, or leaves more than bindings.
    """
    unknowns = ("answer", *variables(tuple(arguments)))
    numbering: dict[Var, int] = {}
    call, start, goal = solver.machine.call, mark(), arguments.copy()

    def answer(inputs: Term) -> Term:
        for place, position in enumerate(varying, 1):
            goal[position] = inputs[place]
        try:
            result = settle(call(tuple(goal)))
            if result is FAIL:
                return None
            if type(result) is list or any(type(e) is not Var for e in entries_since(start)):
                raise _NotSimple
            return variant_key(unknowns, numbering)
        finally:
            undo(start)

    inputs = ("inputs", *[arguments[position] for position in varying])
    try:
        return unknowns, solver.sets.map(inputs, answer, numbering, worlds)
    except Interruption:
        raise
    except (_NotSimple, PrologError):
        return None

"""Calling a term. Each shape of goal is compiled once, with its arguments as parameters."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from typing import Any

from ...terms.errors import PrologError, existence_error, instantiation_error, type_error
from ...terms.place import Origin
from ...terms.term import (
    CONS,
    Term,
    Var,
    deref,
    extended,
    indicator,
    is_compound,
    most_general,
    new_var,
    skeleton,
)
from ...terms.walk import copy, require_acyclic
from ..bodies import goal_positions, mentioned
from ..core import CONTROL_CONSTRUCTS
from ..modes import Effect
from ..registry import Builtin
from ..results import Result
from .context import Context
from .cuts import make_procedure
from .lambdas import Lambdas
from .links import Function, Link
from .normalise import IN_PLACE
from .planning import Ending, Home, Rest
from .unfolding import as_it_stands
from .units import link_to, procedure_function

_MOST_SHAPES = 2000
_LARGE_GOAL = 10_000


@cache
def _goal_positions(key: tuple[str, int]) -> tuple[int, ...]:
    return goal_positions(most_general(*key))


def _key(goal: Term) -> Hashable:
    """What closures must share to use one entry; None for a goal that is taken apart first."""
    if type(goal) is tuple:
        if goal[0] == ":" and len(goal) == 3:
            module, inner = deref(goal[1]), deref(goal[2])
            if type(module) is not str:
                raise instantiation_error() if type(module) is Var else type_error("module", module)
            return (":", module, _key(inner))
        return (goal[0], len(goal))
    if type(goal) is str:
        return goal
    raise instantiation_error() if type(goal) is Var else type_error("callable", goal)


def _closure_and_call(goal: Term, extra: tuple[Term, ...]) -> tuple[Term, Term]:
    """The closure's skeleton, and that with further arguments, each under its modules."""
    goal = deref(goal)
    if is_compound(goal, ":", 2):
        closure, call = _closure_and_call(goal[2], extra)
        return (":", deref(goal[1]), closure), (":", deref(goal[1]), call)
    closure = skeleton(goal)
    return closure, extended(closure, extra)


class MetaCalls:
    def __init__(self, linker: Context) -> None:
        self._linker = linker
        self._entries: dict[str, dict[Hashable, Function]] = {}
        self._finders: dict[str, Callable[[Term], Function]] = {}
        self._shapes: dict[Hashable, Function] = {}
        self._lambdas: dict[str, Lambdas] = {}
        self._find = self.finder("")

    def clear(self) -> None:
        self._shapes.clear()
        self._lambdas.clear()
        for entries in self._entries.values():
            entries.clear()

    def call(self, goal: Term) -> Result:
        if type(goal) is Var:
            goal = deref(goal)
        return self._find(goal)(goal)

    def finder(self, modes: str) -> Callable[[Term], Function]:
        """For further arguments in these modes: from a closure to a function of it and them."""
        if modes in self._finders:
            return self._finders[modes]
        entries = self._entries[modes] = {}

        def find(goal: Term) -> Function:
            if type(goal) is str:
                key: Hashable = goal
            elif type(goal) is tuple and goal[0] != ":":
                key = (goal[0], len(goal))
                if goal[0] == ">>" and (compiled := self._compiled_lambda(goal, modes)):
                    return compiled
            else:
                key = _key(goal)
            return entries.get(key) or self._enter(goal, key, modes)

        self._finders[modes] = find
        return find

    def _compiled_lambda(self, goal: Term, modes: str) -> Function | None:
        linker = self._linker
        if (
            len(goal) != 3
            or linker.coroutining
            or (">>", 2 + len(modes)) in linker.machine.predicates
        ):
            return None
        if modes not in self._lambdas:
            self._lambdas[modes] = Lambdas(linker, modes)
        return self._lambdas[modes].find(goal)

    def _enter(self, goal: Term, key: Hashable, modes: str) -> Function:
        inner = goal
        while is_compound(inner, ":", 2):
            inner = deref(inner[2])
        name, arity = indicator(inner)
        self._linker.notice([(name, arity + len(modes))])
        entries = self._entries[modes]
        if not modes and self._has_goal_arguments(indicator(inner)):
            entries[key] = self._call_by_shape
            return entries[key]
        if modes and is_compound(inner, CONS, 2):
            raise existence_error("procedure", ("/", CONS, 2 + len(modes)))
        extra = tuple(new_var() for _ in modes)
        closure, call = _closure_and_call(goal, extra)
        rule = self._linker.normaliser().rule(("call", closure, *extra), call)
        procedure = make_procedure("call", [rule])
        procedure.starts_unwoken = self._linker.wakes
        build = partial(procedure_function, self._linker, procedure, "i" + modes)
        return Link("call", 1 + modes.count("i"), build).keep_in(entries, key)

    def _has_goal_arguments(self, key: tuple[str, int]) -> bool:
        return key in IN_PLACE and isinstance(self._linker.machine.lookup(*key), Builtin)

    def _call_by_shape(self, whole: Term) -> Result:
        shape: list[Any] = []
        environment = [""]
        pending = [whole]
        while pending:
            goal = pending.pop()
            if type(goal) is Var:
                goal = deref(goal)
            if type(goal) is str:
                shape.append(goal)
                continue
            if type(goal) is not tuple:
                if type(goal) is not Var:
                    is_control = indicator(whole) in CONTROL_CONSTRUCTS
                    raise type_error("callable", whole if is_control else goal)
                goal = ("call", goal)
            key = (goal[0], len(goal) - 1)
            if key not in IN_PLACE or (goal[0] != "," and not self._has_goal_arguments(key)):
                shape.append(key)
                environment += goal[1:]
                continue
            inner = _goal_positions(key)
            if goal[0] == ":" and type(module := deref(goal[1])) is str:
                shape.append((":", module))
            else:
                shape.append((*key, inner))
                environment += [a for p, a in enumerate(goal) if p and p not in inner]
            pending += [goal[position] for position in reversed(inner)]
            if len(shape) in (_LARGE_GOAL, _LARGE_GOAL + 1):
                require_acyclic(whole)
        function = self._shapes.get(tuple(shape)) or self._compile_shape(shape)
        return function(True, environment)

    def _compile_shape(self, shape: list[Any]) -> Function:
        self._linker.notice(shape)
        parameters: list[Var] = []

        def parameter() -> Var:
            parameters.append(new_var())
            return parameters[-1]

        def rebuild(tokens: Iterator[Any]) -> Term:
            token = next(tokens)
            if type(token) is str:
                return token
            if type(token[1]) is str:
                return (*token, rebuild(tokens))
            name, arity, *positions = token
            inner = positions[0] if positions else ()
            args = [None if position in inner else parameter() for position in range(1, arity + 1)]
            return (name, *[rebuild(tokens) if arg is None else arg for arg in args])

        link, _ = self._compile(rebuild(iter(shape)), None, parameters)
        if len(self._shapes) >= _MOST_SHAPES:
            self._shapes.clear()
        return link.keep_in(self._shapes, tuple(shape))

    def _compile(
        self, goal: Term, origin: Origin | None, parameters: list[Var] | None
    ) -> tuple[Link, list[Var]]:
        expand = as_it_stands if mentioned(goal, Effect.REDEFINES) else None
        normaliser = self._linker.normaliser(None, origin, expand)
        goals = normaliser.query(goal)
        if parameters is None:
            parameters = list(normaliser.renamed)
        live = tuple(normaliser.renamed.get(var) or new_var() for var in parameters)
        names = normaliser.names()
        rest = Rest(goals, live, Ending(()))
        return link_to(Home(self._linker, "goal", None, names), rest), parameters

    def prepare(self, goal: Term, origin: Origin | None = None) -> Callable[[], Result]:
        """Compile a goal as it stands, arguments and all."""
        require_acyclic(goal)
        if type(deref(goal)) is Var:
            raise instantiation_error()
        try:
            link, parameters = self._compile(goal, origin, None)
        except PrologError as error:
            raise type_error("callable", goal) from error
        environment, era = ("", *parameters), self._linker.era
        _, twin, *twin_parameters = copy(("", goal, *parameters))  # as it is before any binding

        def start() -> Result:
            nonlocal link, era
            if era != self._linker.era:  # what it inlined may have been redefined
                link, era = self._compile(twin, origin, twin_parameters)[0], self._linker.era
            return (link.function or link.load())(True, environment)

        return start

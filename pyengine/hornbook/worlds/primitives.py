"""The builtins that the solver runs itself, because they narrow a set or compute across it."""

from __future__ import annotations

from ..model.prism import switch_distribution
from ..model.rules import CHOOSE, DRAW
from ..model.switches import EXPANSION, SWITCH
from ..model.visited import KNOWN_NODE
from ..prolog.faults import Thrown
from ..terms.errors import instantiation_error
from ..terms.term import CONS, NIL, Term, Var, deref
from ..terms.unify import mark, undo
from ..terms.walk import copy, is_ground
from .constructs import Goal
from .engine import made_constant
from .search import Branch, Frame, Search, Step, each_of
from .sets import COMPARISONS, READING, Unbatchable, Worlds
from .templates import Template
from .terms import unify_in


class Primitive(Goal):
    def __init__(self, goal: Template, following: Step) -> None:
        super().__init__(following)
        self.goal = goal


class Unify(Primitive):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        name, left, right = self.goal.build(frame.slots)
        worlds = unify_in(left, right, worlds, name == "=")
        return (self.following, frame, worlds) if worlds else None


class Differ(Primitive):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        name, left, right = self.goal.build(frame.slots)
        start = mark()
        if same := unify_in(left, right, worlds, name == "\\="):
            worlds = solver.sets.without(worlds, same)
        undo(start)
        return (self.following, frame, worlds) if worlds else None


class Is(Primitive):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        _, result, expression = self.goal.build(frame.slots)
        worlds = unify_in(result, solver.sets.calculate(expression, worlds), worlds)
        return (self.following, frame, worlds) if worlds else None


class Compare(Primitive):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        name, left, right = self.goal.build(frame.slots)
        worlds = solver.sets.compare(name, left, right, worlds)
        return (self.following, frame, worlds) if worlds else None


class Random(Primitive):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        goal = self.goal.build(frame.slots)
        keys = solver.sets.known_keys(deref(goal[1]), goal[2])
        if keys is None:
            return self.ask(solver, goal, frame, worlds)
        asking = _Asking(self)

        def enter(key: Term, worlds: Worlds) -> Branch:
            worlds = unify_in(goal[2], key, worlds)
            return (asking, frame, worlds) if worlds else None

        return each_of(solver, [(key, worlds) for key in keys], enter)

    def ask(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        name, rule, key, parameters, value = goal
        ask = solver.sets.choose if name == CHOOSE else solver.sets.draw
        outcomes = ask(deref(rule), deref(key), deref(parameters), value := deref(value), worlds)
        if len(outcomes) == 1 and outcomes[0][0] is value:
            worlds = outcomes[0][1]
            return (self.following, frame, worlds) if worlds else None
        return self.unify_each(solver, frame, value, [pair for pair in outcomes if pair[1]])


class _Asking(Step):
    def __init__(self, random: Random) -> None:
        self.random, self.site = random, random.site

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        return self.random.ask(solver, self.random.goal.build(frame.slots), frame, worlds)


class Reading(Primitive):
    """Names the variable that a switch is read from, and counts the reading."""

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        name, switch, *outputs = self.goal.build(frame.slots)
        machine, state = solver.machine, solver.proof_state
        switch = made_constant(deref(switch), worlds)
        if name == SWITCH and machine.model.is_set("prism_memoization"):
            key: Term = (CONS, switch, NIL)
        elif state is None:
            key = (READING, switch)
        else:
            calculate = solver.sets.calculate
            key = machine.switches.next_key(state, switch, lambda n: calculate(("+", n, 1), worlds))
        values = [key]
        if name == SWITCH:
            rule, distribution = switch_distribution(machine, switch)
            values = [rule, key, distribution]
        worlds = unify_in(("", *outputs), ("", *values), worlds)
        return (self.following, frame, worlds) if worlds else None


class KnownNode(Primitive):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        if not is_ground(self.goal.build(frame.slots)):
            raise Unbatchable("a search lists a visited node that is not yet known")
        return self.following, frame, worlds


class Throw(Primitive):
    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        ball = deref(self.goal.build(frame.slots)[1])
        raise instantiation_error() if type(ball) is Var else Thrown(copy(ball))


PRIMITIVES: dict[tuple[str, int], type[Primitive]] = {
    ("=", 2): Unify,
    ("==", 2): Unify,
    ("\\=", 2): Differ,
    ("\\==", 2): Differ,
    ("is", 2): Is,
    (CHOOSE, 4): Random,
    (DRAW, 4): Random,
    (SWITCH, 4): Reading,
    (EXPANSION, 2): Reading,
    (KNOWN_NODE, 1): KnownNode,
    ("throw", 1): Throw,
    **{(name, 2): Compare for name in COMPARISONS},
}

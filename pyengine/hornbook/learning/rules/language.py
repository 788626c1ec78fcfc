"""What a rule may look like: the goals that modes, determinations and lookaheads let it gain."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice, product
from typing import TYPE_CHECKING, NamedTuple

from ...prolog.bodies import map_goals
from ...prolog.database import Key
from ...prolog.declarations import indicators_in
from ...terms.term import Term, Var, deref, indicator, list_items, new_var
from ...terms.unify import mark, undo, unify
from ...terms.walk import copy, resolve, variables
from ..keyed import declarations
from ..modes import CONSTANT, INPUT, OUTPUT, Mode, body_modes
from ..settings import Settings

if TYPE_CHECKING:
    from ..machine import LearningMachine

_MOST_FILLINGS = 100  # of one mode's slots


class Typed(NamedTuple):
    type: Hashable
    depth: int
    is_input: bool = True  # a head's output is none, until a goal has given it


class Literal(NamedTuple):
    """`holes` are the variables that stand for constants, which the examples will supply."""

    atom: Term
    holes: tuple[Var, ...]
    gives: Mapping[Var, Typed]
    is_negated: bool = False


Refinement = tuple[Literal, ...]


class _Lookahead(NamedTuple):
    pair: Term  # the literal, and those that follow it
    is_compulsory: bool


class Language:
    """The bodies of one predicate's rules."""

    def __init__(self, machine: "LearningMachine", target: Key) -> None:
        settings = Settings(machine)
        self.most_variables: int = settings["max_var"]
        self.longest: int = settings["max_body_length"]
        self.most_refinements: int = settings["max_iter"]
        self._deepest: int = settings["maxdepth_var"]
        self._negates = settings.is_set("neg_literals")
        self._all = [m for m in body_modes(machine) if not _rests_on(machine, m.key, target)]
        allowed = _determined(machine, target)
        self.modes = [mode for mode in self._all if not allowed or mode.key in allowed]
        self.undetermined = {
            m.key for m in self._all if m not in self.modes and m.key[0].isidentifier()
        }
        self._lookaheads = [
            _Lookahead(fact, name != "lookahead")
            for name in ("lookahead", "lookahead_cons", "lookahead_cons_var")
            for fact in declarations(machine, name, 2)
        ]
        self.links = any([slot.kind for slot in m.slots].count(INPUT) > 1 for m in self.modes)

    def refinements(self, known: Mapping[Var, Typed]) -> Iterator[Refinement]:
        """What may follow goals that have bound these variables."""
        for mode in self.modes:
            ahead = [each for each in self._lookaheads if indicator(each.pair[1]) == mode.key]
            for literal in self._literals(mode, known):
                is_free = True
                for lookahead in ahead:
                    followers = _followers(lookahead, literal)
                    if followers is not None:
                        is_free &= not lookahead.is_compulsory
                        yield from self._followed((literal,), followers, {**known, **literal.gives})
                if is_free:
                    yield (literal,)
                    if self._negates:
                        yield (Literal(literal.atom, literal.holes, {}, is_negated=True),)

    def _followed(
        self, start: Refinement, patterns: list[Term], known: Mapping[Var, Typed]
    ) -> Iterator[Refinement]:
        if not patterns:
            yield start
            return
        for mode in self._all:
            if mode.key == indicator(patterns[0]):
                for literal in self._literals(mode, known):
                    if matched := _matched(literal, patterns, known):
                        longer = (*start, matched[0])
                        yield from self._followed(longer, matched[1], {**known, **literal.gives})

    def _literals(self, mode: Mode, known: Mapping[Var, Typed]) -> Iterator[Literal]:
        options: list[list[Var | None]] = []
        for kind, name in mode.slots:
            same = [v for v, typed in known.items() if typed.type == name]
            if kind == INPUT:
                options.append([v for v in same if known[v].is_input])
            else:
                options.append([None, *same] if kind == OUTPUT else [None])
        for filling in islice(product(*options), _MOST_FILLINGS * 10):
            old = [variable for variable in filling if variable is not None]
            depth = 1 + min((known[variable].depth for variable in old), default=0)
            arguments = [variable or new_var() for variable in filling]
            holes, gives = [], {v: known[v]._replace(is_input=True) for v in old}
            for variable, slot in zip(arguments, mode.slots, strict=True):
                if slot.kind == CONSTANT:
                    holes.append(variable)
                elif variable not in known:
                    gives[variable] = Typed(slot.type, depth)
            fresh = len(gives) - len(set(old))
            if len(known) + fresh <= self.most_variables and (depth <= self._deepest or not fresh):
                yield Literal(mode.atom(arguments), tuple(holes), gives)


def _frozen(term: Term, named: Mapping[Var, Typed]) -> Term:
    """A term in which unification cannot bind the clause's variables. Others stay themselves."""
    return copy(term, {v: ("$VAR", v.number()) if v in named else v for v in variables(term)})


def _followers(lookahead: _Lookahead, literal: Literal) -> list[Term] | None:
    _, pattern, following = copy(lookahead.pair)
    start = mark()
    matches = unify(pattern, _frozen(literal.atom, literal.gives))
    matches = matches and all(type(deref(hole)) is Var for hole in literal.holes)
    found = list_items(resolve(following)) if matches else None
    undo(start)
    return found


def _matched(
    literal: Literal, patterns: list[Term], known: Mapping[Var, Typed]
) -> tuple[Literal, list[Term]] | None:
    """The literal with any constants that the first pattern gives it, and the other patterns."""
    start = mark()
    try:
        if not unify(patterns[0], _frozen(literal.atom, {**known, **literal.gives})):
            return None
        values = [deref(hole) for hole in literal.holes]
        if any(indicator(value) == ("$VAR", 1) for value in values):
            return None
        holes = tuple(value for value in values if type(value) is Var)
        rest = [resolve(pattern) for pattern in patterns[1:]]
        return literal._replace(atom=resolve(literal.atom), holes=holes), rest
    finally:
        undo(start)


def _determined(machine: "LearningMachine", target: Key) -> set[Key]:
    allowed = set()
    for _, head, body in declarations(machine, "determination", 2):
        if target in indicators_in(head):
            allowed.update(indicators_in(body))
    for _, _, schemas, _, listed in declarations(machine, "modeh", 4):
        if target in map(indicator, list_items(schemas)):
            allowed.update(indicators_in(listed))
    return allowed


def _rests_on(machine: "LearningMachine", key: Key, target: Key) -> bool:
    """Whether a background predicate calls the target, and so would give the answer away."""
    reached: list[Key] = []

    def note(goal: Term) -> Term:
        if indicator(goal) not in reached:
            reached.append(indicator(goal))
        return goal

    pending, done = [(key[0], key[1] + 1)], 0
    while pending and key != target:
        predicate = machine.predicates.get(pending.pop())
        for clause in predicate.clauses if predicate and predicate.not_ground else ():
            map_goals(clause.body, note)
        pending, done = pending + reached[done:], len(reached)
    return (target[0], target[1] + 1) in reached

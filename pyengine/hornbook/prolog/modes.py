"""A predicate's mode line, which says all that the engine knows of it without running it.

    findall(?Template:local, :Goal:local, -List) is det
    maplist(:Goal/2, ?List1, ?List2)
    nb_getval(+Name:atom, -Value) is det, looks

A Python predicate has the line in its decorator, and a library predicate in a `%!` comment.

    :Name      a goal           :Name/2    a closure, called with two more arguments
    :Name//    a grammar body   :Name/_    a closure, called with any number more

After an argument and a colon comes a kind (see `registry`), or one of these roles:

    local      the call keeps none of the bindings made here
    negated    a local goal whose failure makes the call succeed
    apart      a goal that runs in worlds of its own, whose choices are not the caller's

After `is` come the determinism (det, semidet, nondet or multi) and the names of its `Effect`s.
"""

import re
from enum import Flag, auto
from typing import NamedTuple, TypeAlias

Key: TypeAlias = tuple[str, int]

ANY_NUMBER = -1
_LINE = re.compile(r"('[^']+'|\S+?)(?:\(([-+?:@].*)\))?((?<=.)//)?(?:\s+is\s+([\w, ]+))?\.?\s*")
_ARGUMENT = re.compile(r"([-+?:@])(\w+)(?:/(\d+|/|_))?(?::(\w+))?")
_FURTHER_ARGUMENTS = {"": 0, "/": 2, "_": ANY_NUMBER}
_ROLES = ("local", "negated", "apart")
_DETERMINISMS = ("det", "semidet", "nondet", "multi")


class Effect(Flag):
    """What a predicate may do itself, apart from what its goal arguments do."""

    PURE = 0
    LOOKS = auto()  # reads the database or other state
    PRINTS = auto()  # writes output, which no later goal can see
    CHANGES = auto()  # changes the database or other state
    REDEFINES = auto()  # changes predicates that are static
    DRAWS = auto()  # uses random numbers outside the model
    CHOOSES = auto()  # makes a random choice of the model
    ENDLESS = auto()  # gives answers without end
    CONSTRAINS = auto()  # may put attributes on variables


class Argument(NamedTuple):
    mode: str
    name: str
    kind: str | None
    further: int = 0  # how many arguments a goal is called with
    role: str | None = None

    @property
    def is_goal(self) -> bool:
        """Whether this is called as a part of the caller's own proof, with or without more."""
        return self.mode == ":" and self.role != "apart"

    @property
    def is_local(self) -> bool:
        return self.role is not None


class Declaration(NamedTuple):
    name: str
    arguments: tuple[Argument, ...]
    determinism: str | None = None
    effects: Effect | None = None  # None if the line does not say
    is_grammar_rule: bool = False

    @property
    def key(self) -> Key:
        return self.name, len(self.arguments) + 2 * self.is_grammar_rule

    @property
    def takes_goals(self) -> bool:
        return any(argument.is_goal for argument in self.arguments)

    @property
    def goal_positions(self) -> tuple[int, ...]:
        """Where a goal stands that is called as it is, counting from 1."""
        numbered = enumerate(self.arguments, 1)
        return tuple([at for at, argument in numbered if argument.is_goal and not argument.further])

    @property
    def signature(self) -> str:
        """The line as the manual shows it."""
        shown = ", ".join(argument.mode + argument.name for argument in self.arguments)
        return (f"{self.name}({shown})" if shown else self.name) + "//" * self.is_grammar_rule


def read_mode_line(line: str) -> Declaration:
    parts = _LINE.fullmatch(line)
    if parts is None:
        raise ValueError(f"not a mode line: {line!r}")
    name, arguments, slashes, properties = parts.groups("")
    determinism = effects = None
    for word in properties.replace(",", " ").split():
        if word in _DETERMINISMS:
            determinism = word
        elif word.upper() in Effect.__members__:
            effects = (effects or Effect.PURE) | Effect[word.upper()]
        else:
            raise ValueError(f"{word!r} is no determinism and no effect, in {line!r}")
    declared = tuple([_argument(*found) for found in _ARGUMENT.findall(arguments)])
    return Declaration(name.strip("'"), declared, determinism, effects, bool(slashes))


def _argument(mode: str, name: str, further: str, word: str) -> Argument:
    count = int(further) if further.isdigit() else _FURTHER_ARGUMENTS[further]
    if word in _ROLES:
        return Argument(mode, name, None, count, word)
    return Argument(mode, name, word or None, count)

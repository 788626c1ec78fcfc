"""The constraints on Boolean variables: one diagram for each group of variables that they link.

A group never changes. A new constraint makes a new group from those of its variables, binds the
variables that it decides, and unifies those that must be equal.
"""

import threading
import weakref
from dataclasses import dataclass

from ...prolog.attributes import attributes, set_attributes
from ...prolog.solver_attribute import SolverAttribute
from ...terms.errors import type_error
from ...terms.term import Term, Var, deref
from ...terms.unify import bind
from ...terms.walk import require_acyclic, variables
from ..diagrams.diagram import FALSE, TRUE, reachable
from .formulas import Space, diagram_of, expression_of

MODULE = "clpb"


@dataclass(frozen=True, eq=False)
class Group:
    space: Space
    root: int
    members: dict[int, Var]  # by level


@dataclass(frozen=True, eq=False)
class Member(SolverAttribute):
    group: Group
    level: int

    def goals(self, seen: set[object]) -> list[Term]:
        group, var = self.group, self.group.members[self.level]
        nodes = group.space.nodes
        goals: list[Term] = []
        if group not in seen:
            seen.add(group)
            seen.update([(group, nodes[node][0]) for node in reachable(nodes, [group.root])])
            if group.root != TRUE:
                goals.append(("sat", expression_of(group.space, group.root, group.members)))
        return goals if (group, self.level) in seen else [*goals, ("sat", ("=:=", var, var))]

    @staticmethod
    def post(goals: list[Term]) -> bool:
        return all(satisfy(goal[1]) for goal in goals)


class _Thread(threading.local):
    def space(self) -> Space:
        """The one that constraints still use, so that it is freed with the last of them."""
        space = self.__dict__.get("last", lambda: None)() or Space()
        self.last = weakref.ref(space)
        return space


_thread = _Thread()


def member_of(var: Var) -> Member | None:
    return attributes[var].get(MODULE) if var in attributes else None


class Problem:
    """All that is known of the variables of a term, as the one diagram `root`."""

    def __init__(self, term: Term, *stale: Group) -> None:
        require_acyclic(term)
        self.space = _thread.space()
        self.root = TRUE
        self.levels: dict[Var, int] = {}
        self._groups = list(stale)
        self._seen = set(stale)
        self.asked = [self._level_of(var) for var in variables(term)]
        for group in self._groups:  # which grows
            self.root = self.space.both(self.root, self._up_to_date(group))

    def _level_of(self, var: Var) -> int:
        if var not in self.levels:
            member = member_of(var)
            self.levels[var] = member.level if member else self.space.new_level()
            if member and member.group not in self._seen:
                self._seen.add(member.group)
                self._groups.append(member.group)
        return self.levels[var]

    def _up_to_date(self, group: Group) -> int:
        """A group's diagram, with what its variables have been bound to in their place."""
        space, root, gone = self.space, group.root, set()
        for level, var in group.members.items():
            value = deref(var)
            if type(value) is Var:
                if self._level_of(value) == level:
                    continue
                value = space.variable(self.levels[value])
            elif type(value) is not int or value not in (FALSE, TRUE):
                raise type_error("clpb_value", value)
            root = space.both(root, space.same(space.variable(level), value))
            gone.add(level)
        return space.exists(gone, root)

    def diagram(self, expression: Term) -> int:
        return diagram_of(self.space, expression, self.levels)

    def about_asked(self, root: int) -> int:
        return self.space.exists(set(self.levels.values()) - set(self.asked), root)

    def keep(self, root: int) -> bool:
        """Make `root` what is known. False if nothing satisfies it."""
        if root == FALSE:
            return False
        members = {level: var for var, level in self.levels.items()}
        decided = _decided(self.space, root, members)
        kept = {level: var for level, var in members.items() if level not in decided}
        group = Group(self.space, self.space.exists(decided, root), kept)
        for level, var in members.items():
            others = {name: v for name, v in attributes.get(var, {}).items() if name != MODULE}
            set_attributes(
                var, others if level in decided else others | {MODULE: Member(group, level)}
            )
        for level, value in decided.items():
            bind(members[level], value)
        return True


def _decided(space: Space, root: int, members: dict[int, Var]) -> dict[int, Term]:
    """For each level that has no choice: 0, 1, or a variable above it that it equals."""
    bits = {level: 1 << index for index, level in enumerate(sorted(members))}
    # Below each node, as masks: the levels that are always 0, always 1, and on every path.
    below = {FALSE: (-1, -1, -1), TRUE: (0, 0, 0)}
    followers = dict.fromkeys(bits, -1)
    for node in reachable(space.nodes, [root]):
        level, low, high = space.nodes[node]
        (zeros, ones, met), (high_zeros, high_ones, high_met) = below[low], below[high]
        bit = bits[level]
        followers[level] &= zeros & high_ones
        below[node] = (
            zeros & high_zeros | (bit if high == FALSE else 0),
            ones & high_ones | (bit if low == FALSE else 0),
            met & high_met | bit,
        )
    zeros, ones, met = below[root]
    decided: dict[int, Term] = {}
    for level, bit in bits.items():
        if (zeros | ones) & bit:
            decided[level] = int(bool(ones & bit))
        elif met & bit and level not in decided and followers[level]:
            decided |= {other: members[level] for other in bits if followers[level] & bits[other]}
    return decided


def satisfy(expression: Term) -> bool:
    problem = Problem(expression)
    return problem.keep(problem.space.both(problem.root, problem.diagram(expression)))

"""The ways in which evidence can hold, as small graphs.

The evidence is cut into parts that share no variable. Each becomes a graph whose edges give
outcomes to variables, and whose paths exclude each other. Paths meet again when what is left to
decide is the same, which for a hidden Markov model is the forward algorithm.
"""

from collections.abc import Callable, Hashable
from math import inf
from typing import NamedTuple

from .events import FALSE, OTHER, TRUE, Events, Masks, allows
from .variables import Draw, Variable

START = 0


class Edge(NamedTuple):
    source: int
    target: int
    variable: int
    outcome: int


class Paths(NamedTuple):
    """Edges from `START` to `end`, each after all that lead to its source."""

    edges: list[Edge]
    end: int


class Ways(NamedTuple):
    certain: dict[int, int]  # by variable: its outcome wherever the evidence holds
    parts: list[Paths]


def ways_of(
    events: Events, variables: list[Variable], evidence: int, watch: Callable[[], None]
) -> Ways | None:
    """None if the evidence cannot hold. `watch` is called for each vertex."""
    masks: Masks = {}
    rest = _simplified(events, evidence, masks)
    if rest is None:
        return None
    certain = {}
    for variable, mask in masks.items():
        outcomes = [o for o in variables[variable].outcomes() if allows(mask, o)]
        if len(outcomes) == 1:
            certain[variable] = outcomes[0]
        else:
            rest.append(events.literal(variable, mask))
    parts = []
    for conjuncts in _independent(events, rest):
        paths = _Builder(events, variables, watch).build(conjuncts)
        if paths is None:
            return None
        parts.append(paths)
    return Ways(certain, parts)


def _simplified(events: Events, evidence: int, masks: Masks) -> list[int] | None:
    """Gather the conjuncts about one variable in `masks`; simplify the others by those before."""
    seen: set[int] = set()
    known: dict[int, int] = {}

    def take(event: int) -> list[int]:
        others = []
        for conjunct in events.conjuncts(event, seen):
            if literal := events.as_literal(conjunct):
                masks[literal[0]] = masks.get(literal[0], -1) & literal[1]
            else:
                others.append(conjunct)
        return others

    rest = []
    for conjunct in take(evidence):
        simpler = events.rewritten(conjunct, masks, known)
        rest += [conjunct] if simpler == conjunct else take(simpler)
        if conjunct != FALSE:
            known[conjunct >> 1] = TRUE ^ (conjunct & 1)
    if not all(masks.values()):
        return None
    known = {}
    rest = [events.rewritten(conjunct, masks, known) for conjunct in rest]
    return None if FALSE in rest else [conjunct for conjunct in rest if conjunct != TRUE]


def _under(events: Events, event: int, owners: dict[int, int], owner: int) -> list[int]:
    """Claim the gates and variables under an event, and list those that had another owner.

    A gate is named by its number, and a variable by the complement of its own.
    """
    met = []
    pending = [event]
    while pending:
        gate = pending.pop() >> 1
        a, b = events.gates[gate]
        item = a if a < 0 else gate
        if item not in owners:
            owners[item] = owner
            if a >= 0:
                pending += (a, b)
        elif owners[item] != owner:
            met.append(item)
    return met


def _independent(events: Events, conjuncts: list[int]) -> list[list[int]]:
    owners: dict[int, int] = {}
    leaders = list(range(len(conjuncts)))

    def leader(position: int) -> int:
        while leaders[position] != position:
            leaders[position] = leaders[leaders[position]]
            position = leaders[position]
        return position

    for position, conjunct in enumerate(conjuncts):
        for item in _under(events, conjunct, owners, position):
            leaders[leader(position)] = leader(owners[item])
    parts: dict[int, list[int]] = {}
    for position, conjunct in enumerate(conjuncts):
        parts.setdefault(leader(position), []).append(conjunct)
    return list(parts.values())


class _State(NamedTuple):
    """What a path has decided, as far as it bears on what follows."""

    goal: int  # what is left of the conjunct in hand
    carried: tuple[int, ...]  # and of each gate that later conjuncts read
    outcomes: tuple[tuple[int, int], ...]  # of the variables that they read


class _Builder:
    def __init__(
        self, events: Events, variables: list[Variable], watch: Callable[[], None]
    ) -> None:
        self.events, self.variables, self.watch = events, variables, watch
        self.leaving: list[list[Edge]] = [[]]  # by vertex. An edge with no variable is free.

    def build(self, conjuncts: list[int]) -> Paths | None:
        events = self.events
        owners: dict[int, int] = {}
        last_uses: dict[int, int] = {}
        for stage, conjunct in enumerate(conjuncts if len(conjuncts) > 1 else ()):
            last_uses.update(dict.fromkeys(_under(events, conjunct, owners, stage), stage))
        born: dict[int, list[int]] = {}
        for item in last_uses:
            born.setdefault(owners[item], []).append(item)
        gates: list[int] = []
        states = {_State(TRUE, (), ()): START}
        for stage, conjunct in enumerate(conjuncts):
            before = gates
            gates = [g for g in (*gates, *born.get(stage, ())) if g > 0 and last_uses[g] > stage]
            entries = []
            for state, vertex in states.items():
                known = dict(zip(before, state.carried, strict=True))
                # Any outcome that is not listed lies beyond those that are.
                masks = {v: 1 << (o if o != OTHER else self._listed(v)) for v, o in state.outcomes}
                goal, *carried = [
                    events.rewritten(event, masks, known)
                    for event in (conjunct, *[2 * gate for gate in gates])
                ]
                kept = tuple([pair for pair in state.outcomes if last_uses[~pair[0]] > stage])
                entries.append((_State(goal, tuple(carried), kept), vertex))
            states = self._decide(entries, lambda v, now=stage: last_uses.get(~v, 0) > now)  # type: ignore[misc]
        return self._likeliest_order(next(iter(states.values()))) if states else None

    def _listed(self, variable: int) -> int:
        return len(self.variables[variable].outcomes()) - 1

    def _decide(
        self, entries: list[tuple[_State, int]], is_read_later: Callable[[int], bool]
    ) -> dict[_State, int]:
        """Branch until the conjunct holds. Gives the states in which it does."""
        events, leaving = self.events, self.leaving
        vertices: dict[Hashable, int] = {}
        pending: list[_State] = []

        def link(source: int, state: _State, variable: int, outcome: int) -> None:
            if state not in vertices:
                self.watch()
                vertices[state] = len(leaving)
                leaving.append([])
                pending.append(state)
            leaving[source].append(Edge(source, vertices[state], variable, outcome))

        for state, vertex in entries:
            if state.goal:
                link(vertex, state, -1, 0)
        finished = {}
        while pending:
            state = pending.pop()
            if state.goal == TRUE:
                finished[state] = vertices[state]
                continue
            variable = events.first_variable(state.goal)
            for outcome in self.variables[variable].outcomes():
                known: dict[int, int] = {}
                if goal := events.assuming(state.goal, variable, outcome, known):
                    carried = [events.assuming(e, variable, outcome, known) for e in state.carried]
                    outcomes = state.outcomes
                    if is_read_later(variable):
                        outcomes = tuple(sorted([*outcomes, (variable, outcome)]))
                    link(vertices[state], _State(goal, tuple(carried), outcomes), variable, outcome)
        return finished

    def _likeliest_order(self, end: int) -> Paths:
        """Keep the paths with fewest densities: beside them the others have no probability."""
        orders: dict[int, float] = {end: 0}
        finished = [end]
        pending = [START]
        while pending:
            edges = self.leaving[pending[-1]]
            if pending[-1] in orders:
                pending.pop()
            elif missing := [edge.target for edge in edges if edge.target not in orders]:
                pending += missing
            else:
                costs = [self._order(edge) + orders[edge.target] for edge in edges]
                best = orders[pending[-1]] = min(costs, default=inf)
                edges[:] = [edge for edge, cost in zip(edges, costs, strict=True) if cost == best]
                finished.append(pending.pop())
        kept: list[Edge] = []
        reached = {START}
        for vertex in reversed(finished):
            if vertex in reached:
                kept += self.leaving[vertex]
                reached.update([edge.target for edge in self.leaving[vertex]])
        return Paths(kept, end)

    def _order(self, edge: Edge) -> int:
        draw = self.variables[edge.variable]
        if edge.variable < 0 or type(draw) is not Draw or edge.outcome == OTHER:
            return 0
        if not draw.distribution.continuous:
            return 0
        value = draw.observations[edge.outcome].value
        return draw.distribution.dimensions(len(value)) if type(value) is list else 1

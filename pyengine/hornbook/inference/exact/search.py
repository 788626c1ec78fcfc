"""A formula's explanations, the likeliest first, by A* search through its proofs.

An explanation gives outcomes to just the variables that one proof needs, and its cost is minus the
logarithm of their probability. The estimate for a goal is the cost of its cheapest proof. That is
a lower bound only if no choice is paid for twice, so a goal that shares a variable with an earlier
one counts for nothing.
"""

import heapq
from collections.abc import Iterator
from itertools import count
from math import inf, log
from typing import NamedTuple, TypeAlias

from ...circuits.linked import Linked, unlinked
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.cycles import operands
from ...worlds.diagrams.diagram import Outgrown
from ...worlds.diagrams.formulas import AND, CONSTANT, IS, NOT, OR, UNKNOWN
from ...worlds.diagrams.network import Network
from ...worlds.sets import Worlds

Choice: TypeAlias = tuple[int, int]  # a variable, and the position of its outcome

_STEPS_BETWEEN_REPORTS = 5_000


class _Goal(NamedTuple):
    gate: int
    holds: bool  # whether to prove it true or false
    estimate: float
    ancestors: frozenset[tuple[int, bool]]  # the answers of a cycle that wait for it


class _Partial(NamedTuple):
    cost: float
    estimate: float  # of all the goals
    goals: Linked
    choices: Linked
    variables: int  # a bit for each that has its outcome
    outcomes: int  # a bit for each choice
    proved: int  # a bit for each goal


class Search:
    """Gives up with `Outgrown` after `steps` steps."""

    def __init__(self, sets: SymbolicSets, roots: list[Worlds], steps: int) -> None:
        self._sets = sets
        self._steps = steps
        self._network = network = Network(sets, roots, lambda: None)
        self._supports: dict[int, int] = {}
        self._bounds: dict[tuple[int, bool], float] = {}
        self._bits: dict[tuple[int, bool], int] = {}
        for gate, inputs in network.inputs.items():
            support = 1 << sets.gates[gate][1] if network.kinds[gate] == IS else 0
            for operand in inputs:
                support |= self._supports[operand]
            self._supports[gate] = support
            for holds in (True, False):
                self._bounds[gate, holds] = self._bound(gate, holds)

    def explanations(self) -> Iterator[tuple[int, list[Choice]]]:
        """Each root's position with an explanation; none that only adds to an earlier one."""
        # Among equals the latest goes first, or the search would widen instead of finishing.
        ticks = count(0, -1)
        queue: list[tuple[float, int, int, _Partial]] = []

        def push(floor: float, root: int, partials: list[_Partial]) -> None:
            for partial in reversed(partials):
                if (rank := max(floor, round(partial.cost + partial.estimate, 9))) < inf:
                    heapq.heappush(queue, (rank, next(ticks), root, partial))

        empty = _Partial(0.0, 0.0, None, None, 0, 0, 0)
        for root, gate in reversed(list(enumerate(self._network.roots))):
            push(0.0, root, [self._with_goals(empty, [gate], True, frozenset())])
        earlier: list[list[int]] = [[] for _ in self._network.roots]
        seen: dict[tuple[int, int, int], Linked] = {}
        steps = 0
        while queue:
            rank, _, root, partial = heapq.heappop(queue)
            steps += 1
            if steps > self._steps:
                raise Outgrown
            if steps % _STEPS_BETWEEN_REPORTS == 0:
                self._sets.show_progress("Searching", len(queue), None, "partial proofs")
            outcomes = partial.outcomes
            # Proofs that differ only in how they came to the same choices are one explanation.
            state = (root, id(partial.goals), outcomes)
            if state in seen or any(known & outcomes == known for known in earlier[root]):
                continue
            seen[state] = partial.goals  # kept, so that its id is not used again
            if partial.goals is not None:
                push(rank, root, self._advance(partial))
            else:
                earlier[root].append(outcomes)
                yield root, unlinked(partial.choices)

    def _options(self, gate: int, holds: bool) -> list[tuple[int, float]]:
        _, variable, outcome = self._sets.gates[gate]
        chances = self._sets.variables[variable].probabilities
        outcomes = [outcome] if holds else [i for i in range(len(chances)) if i != outcome]
        return [(i, -log(chances[i])) for i in outcomes]

    def _bound(self, gate: int, holds: bool) -> float:
        kind, inputs = self._network.kinds[gate], self._network.inputs[gate]
        if kind == IS:
            return min(cost for _, cost in self._options(gate, holds))
        if kind == CONSTANT:
            return 0.0 if gate == holds else inf
        if kind == NOT:
            return self._bounds[inputs[0], not holds]
        if kind == (OR if holds else AND):
            return min(self._bounds[operand, holds] for operand in inputs)
        return sum(self._estimates(inputs, holds, 0)) if kind in (AND, OR) else 0.0

    def _estimates(self, gates: list[int], holds: bool, taken: int) -> list[float]:
        estimates = []
        for gate in gates:
            loop = self._network.loop_of.get(gate)
            support = self._supports[loop or gate]
            estimates.append(0.0 if loop or support & taken else self._bounds[gate, holds])
            taken |= support
        return estimates

    def _with_goals(
        self, partial: _Partial, gates: list[int], holds: bool, above: frozenset[tuple[int, bool]]
    ) -> _Partial:
        estimates = self._estimates(gates, holds, partial.variables)
        goals = partial.goals
        for gate, estimate in zip(reversed(gates), reversed(estimates), strict=True):
            goals = (_Goal(gate, holds, estimate, above), goals)
        return partial._replace(estimate=partial.estimate + sum(estimates), goals=goals)

    def _bit(self, gate: int, holds: bool) -> int:
        return 1 << self._bits.setdefault((gate, holds), len(self._bits))

    def _advance(self, partial: _Partial) -> list[_Partial]:
        (gate, holds, estimate, above), goals = partial.goals
        partial = partial._replace(estimate=partial.estimate - estimate, goals=goals)
        network, kind = self._network, self._sets.gates[gate][0]
        if kind == IS:
            return self._choose(partial, gate, holds)
        if kind == CONSTANT:
            return [partial] if gate == holds else []
        if gate in network.loop_of:
            inputs = [network.resolved(operand) for operand in operands(self._sets, gate)]
        elif partial.proved & (bit := self._bit(gate, holds)):
            return [partial]
        else:
            inputs = network.inputs[gate]
            partial = partial._replace(proved=partial.proved | bit)
        if kind == UNKNOWN:
            if (gate, holds) in above:
                return [] if holds else [partial]  # what only supports itself is false
            above |= {(gate, holds)}
        elif kind == NOT:
            holds, above = not holds, frozenset(goal for goal in above if goal[1])
        elif kind == (OR if holds else AND):
            return [self._with_goals(partial, [operand], holds, above) for operand in inputs]
        return [self._with_goals(partial, inputs, holds, above)]

    def _choose(self, partial: _Partial, gate: int, holds: bool) -> list[_Partial]:
        variable = self._sets.gates[gate][1]
        if partial.variables >> variable & 1:
            return [partial] if bool(partial.outcomes & self._bit(gate, True)) == holds else []
        return [
            partial._replace(
                cost=partial.cost + cost,
                choices=((variable, outcome), partial.choices),
                variables=partial.variables | 1 << variable,
                outcomes=partial.outcomes | self._bit(self._sets.literals[variable][outcome], True),
            )
            for outcome, cost in self._options(gate, holds)
        ]

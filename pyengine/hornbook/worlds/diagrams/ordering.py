"""Orders in which to take a network's variables, and the plan of work that each implies.

Every order here works from the leaves towards the query. What makes one good is that few gates are
alive at a time: computed already, and still to be used.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeAlias

from .formulas import AND, IS, NOT, OR
from .network import Network

# What to do, the gate that gets the result, and two operands.
Step: TypeAlias = tuple[int, int, int, int]

_SHALLOW = 2  # a gate no higher than this is placed with the deeper gate that it is combined with


@dataclass
class Plan:
    """Stage 0 holds what needs no variable; stage n brings in `variables[n - 1]`."""

    variables: list[int]
    stages: list[list[Step]]
    spent: list[list[int]]  # the gates that no later stage uses
    crowding: int  # grows with the number of gates alive at a time


class Walks:
    """Walks over a network. Each lists a variable every time that it meets it."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.heights: dict[int, int] = {}
        heights = self.heights
        for number, inputs in network.inputs.items():
            heights[number] = 1 + max([heights[i] for i in inputs]) if inputs else 0

    def all(self) -> list[Callable[[], list[int]]]:
        """The likeliest to serve comes first."""
        general = [self.deepest_first, self.as_written, self.eagerly]
        return [self.as_eliminated, *general] if self.network.coefficients else general

    def deepest_first(self) -> list[int]:
        return self._walk(len(self.heights), eager=False)

    def as_written(self) -> list[int]:
        return self._walk(_SHALLOW + 1, eager=False)

    def eagerly(self) -> list[int]:
        """Finish each gate as soon as its deep inputs are done, as a filter does its evidence."""
        return self._walk(len(self.heights), eager=True)

    def as_eliminated(self) -> list[int]:
        """Follow the order in which the cycles were solved, which was chosen for this purpose."""
        formulas = self.network.formulas
        rest = self.deepest_first()
        present = set(rest)
        met = []
        entered = set()
        pending = self.network.coefficients[::-1]
        while pending:
            number = formulas.plain(pending.pop())
            kind, a, b = formulas.gates[number]
            if kind == IS and a in present:
                met.append(a)
            elif kind <= NOT and number not in entered:
                entered.add(number)
                pending += (b, a)
        return by_first_use(met + rest)

    def _walk(self, highest: int, eager: bool) -> list[int]:
        network, heights = self.network, self.heights
        inputs, gates, kinds = network.inputs, network.formulas.gates, network.kinds
        rank = {number: min(height, highest) for number, height in heights.items()}.__getitem__
        users: dict[int, list[int]] = {}
        waiting: dict[int, int] = {}
        for number in inputs if eager else ():
            deep = [i for i in inputs[number] if heights[i] > _SHALLOW]
            waiting[number] = len(deep)
            for operand in deep:
                users.setdefault(operand, []).append(number)

        met = []
        entered = set()
        pending = [(root, False) for root in sorted(network.roots, key=rank, reverse=True)][::-1]
        while pending:
            number, finished = pending.pop()
            if finished:
                for user in reversed(users[number]):
                    waiting[user] -= 1
                    if not waiting[user]:
                        pending.append((user, False))
            elif kinds[number] == IS:
                met.append(gates[number][1])
            elif number not in entered:
                entered.add(number)
                if number in users:
                    pending.append((number, True))
                pending += [(i, False) for i in sorted(inputs[number], key=rank, reverse=True)][
                    ::-1
                ]
        return met


def by_first_use(met: list[int]) -> list[int]:
    return list(dict.fromkeys(met))


def by_last_use(met: list[int]) -> list[int]:
    return by_first_use(met[::-1])[::-1]


def plan(network: Network, variables: list[int]) -> Plan:
    """Compute each gate, and each part of a wide one, as soon as its variables are in."""
    gates, kinds = network.formulas.gates, network.kinds
    stage_of_variable = {variable: stage for stage, variable in enumerate(variables, 1)}
    count = len(variables) + 1
    stages: list[list[Step]] = [[] for _ in range(count)]
    change = [0] * (count + 1)
    ready: dict[int, int] = {}
    last_used = dict.fromkeys(network.inputs, 0)
    for number, inputs in network.inputs.items():
        kind = kinds[number]
        if kind in (AND, OR):
            first, *others = sorted(inputs, key=ready.__getitem__)
            stage = ready[others[0]]
            change[stage] += 1
            if stage > last_used[first]:
                last_used[first] = stage
            for operand in others:
                stage = ready[operand]
                stages[stage].append((kind, number, first, operand))
                first = number
                if stage > last_used[operand]:
                    last_used[operand] = stage
        else:
            if kind == IS:
                _, a, b = gates[number]
                stage = stage_of_variable[a]
            else:
                a = b = inputs[0] if inputs else number
                stage = max([ready[operand] for operand in inputs], default=0)
                for operand in inputs:
                    last_used[operand] = max(stage, last_used[operand])
            stages[stage].append((kind, number, a, b))
            change[stage] += 1
        ready[number] = stage
    for root in network.roots:
        last_used.pop(root, None)
    spent: list[list[int]] = [[] for _ in range(count)]
    for number, stage in last_used.items():
        spent[stage].append(number)
        change[stage] -= 1
    return Plan(variables, stages, spent, sum(alive**4 for alive in accumulate(change)))

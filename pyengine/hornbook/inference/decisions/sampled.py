"""Plans tried in shared sampled worlds. A formula's truth in them all is the bits of an integer."""

import operator
from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

from ...circuits.layers import Floats
from ...model.graphs import components
from ...worlds.diagrams.cycles import operands, well_founded
from ...worlds.diagrams.formulas import AND, CONSTANT, IS, NOT, OR
from .problem import Plan, Problem
from .search import Judge

_BITS_AT_ONCE = 1 << 31  # over all gates
_WORK = 40_000_000_000  # in bits, with each gate counted as so many more each time it is met:
_GATE = 4_000
_PASSES = 15  # around a cycle


def as_bits(truths: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(truths, bitorder="little").tobytes(), "little")


def as_truths(bits: int, count: int) -> NDArray[np.uint8]:
    packed = np.frombuffer(bits.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little")


class Gates:
    """The gates that the stakes need, in groups that each come after what they use."""

    def __init__(self, problem: Problem) -> None:
        sets, roots = problem.sets, [worlds for worlds, _ in problem.stakes]
        self.groups = list(components(roots, lambda gate: operands(sets, gate)))
        self.count = sum(map(len, self.groups))
        self.work = sum(len(group) * (_PASSES if group[1:] else 1) for group in self.groups)


class SampledJudge(Judge):
    def __init__(self, problem: Problem, gates: Gates, worlds: int, seed: int) -> None:
        super().__init__(problem)
        self.gates, self.worlds = gates, worlds
        self.steps = _WORK // (gates.work * (_GATE + worlds * (len(problem.decisions) + 1)))
        generator, decisions = np.random.default_rng(seed), set(problem.decisions)
        self._drawn: dict[int, int] = {}  # by literal
        for number, variable in enumerate(problem.sets.variables):
            if number not in decisions:
                drawn = np.cumsum(variable.probabilities[:-1]).searchsorted(
                    generator.random(worlds)
                )
                for outcome, literal in enumerate(problem.sets.literals[number]):
                    self._drawn[literal] = as_bits(drawn == outcome)

    def truths(self, plans: Sequence[Plan]) -> dict[int, int]:
        """Of every gate, in each world under the first plan, then under the next, and so on."""
        sets, worlds = self.problem.sets, self.worlds
        everywhere, one_plan = (1 << worlds * len(plans)) - 1, (1 << worlds) - 1
        decided: dict[int, int] = {}
        for position, variable in enumerate(self.problem.decisions):
            taken = sum(one_plan << i * worlds for i, plan in enumerate(plans) if position in plan)
            decided.update(zip(sets.literals[variable], (taken, everywhere ^ taken), strict=True))
        algebra = SimpleNamespace(
            both=operator.and_, either=operator.or_, negate=everywhere.__xor__
        )
        values: dict[int, int] = {}
        for group in self.gates.groups:
            kind, a, b = sets.gates[gate := group[0]]
            if group[1:] or gate in operands(sets, gate):
                used = {o: values[o] for g in group for o in operands(sets, g) if o in values}
                values.update(well_founded(sets, group, used, algebra))
            elif kind == IS and gate in decided:
                values[gate] = decided[gate]
            elif kind == IS:
                once = self._drawn[gate].to_bytes(worlds // 8, "little")
                values[gate] = int.from_bytes(once * len(plans), "little")
            elif kind in (AND, OR):
                values[gate] = values[a] & values[b] if kind == AND else values[a] | values[b]
            elif kind in (NOT, CONSTANT):
                values[gate] = everywhere ^ values[a] if kind == NOT else everywhere * gate
            else:
                values[gate] = values[operands(sets, gate)[0]]
        return values

    def utilities(self, plans: Sequence[Plan]) -> Floats:
        """A row for each plan, and a column for each world."""
        rows = []
        at_once = max(1, _BITS_AT_ONCE // (self.gates.count * self.worlds))
        for first in range(0, len(plans), at_once):
            some = plans[first : first + at_once]
            truths, total = self.truths(some), np.zeros(len(some) * self.worlds)
            for worlds, worth in self.problem.stakes:
                total += worth * as_truths(truths[worlds], len(total))
            rows.append(total.reshape(len(some), -1))
        return np.concatenate(rows)

    def values(self, plans: Sequence[Plan]) -> Floats:
        means: Floats = self.utilities(plans).mean(1)
        return means

"""A forest of proofs that exclude each other, and the sums and products over it.

All is in logarithms. These are the inside, outside and Viterbi algorithms; a cycle of nodes, as
rules like `a --> b` and `b --> a` make, is iterated to its fixpoint.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import exp, inf, log
from typing import TypeAlias

from ...model.graphs import components
from ..sets import Outcomes
from ..shared.recording import Alternatives
from .sets import Switch

Logs: TypeAlias = dict[int, float]
Reading: TypeAlias = tuple[int, int]  # a switch and one of its outcomes, by position

_MOST_SWEEPS = 20_000
_SETTLED = 1e-15


class Diverges(Exception):
    pass


def _log_sum(logs: list[float]) -> float:
    if len(logs) == 1:
        return logs[0]
    top = max(logs, default=-inf)
    return top if top == -inf else top + log(sum([exp(x - top) for x in logs]))


def _largest(logs: list[float]) -> float:
    return max(logs, default=-inf)


class Forest:
    """`answers` pairs each answer with its root. A node has alternatives, or is a reading."""

    def __init__(
        self,
        switches: list[Switch],
        readings: dict[int, Reading],
        alternatives: Alternatives,
        answers: Outcomes,
    ) -> None:
        self.switches, self.readings = switches, readings
        self.alternatives, self.answers = alternatives, answers
        parts = {
            node: {part for sequence in sequences for part in sequence if part in alternatives}
            for node, sequences in alternatives.items()
        }
        self.components = list(components(alternatives, parts.__getitem__))  # parts first
        self._cyclic = {c[0] for c in self.components if len(c) > 1 or c[0] in parts[c[0]]}

    @cached_property
    def inside(self) -> Logs:
        """The log probability of each node."""
        return self.inside_given([switch.probabilities for switch in self.switches])

    def converges(self) -> bool:
        try:
            return self.inside is not None
        except Diverges:
            return False

    def inside_given(self, probabilities: Sequence[Sequence[float]]) -> Logs:
        """As `inside`, with other probabilities for each switch."""
        return self._upward(probabilities, _log_sum)

    def _upward(
        self, probabilities: Sequence[Sequence[float]], combine: Callable[[list[float]], float]
    ) -> Logs:
        logs = dict.fromkeys(self.alternatives, -inf)
        for node, (switch, outcome) in self.readings.items():
            logs[node] = log(p) if (p := probabilities[switch][outcome]) else -inf
        value = logs.__getitem__
        for component in self.components:
            for _ in self._sweeps(component, logs):
                for node in reversed(component):
                    logs[node] = combine([sum(map(value, s), 0.0) for s in self.alternatives[node]])
        return logs

    def _sweeps(self, component: list[int], values: Logs) -> Iterator[None]:
        """Once for a plain node; for a cycle, until its values stand still."""
        if component[0] not in self._cyclic:
            yield
            return
        for _ in range(_MOST_SWEEPS):
            before = [values[node] for node in component]
            yield
            pairs = zip(before, [values[node] for node in component], strict=True)
            if all(a == b or abs(a - b) <= _SETTLED * max(1.0, abs(b)) for a, b in pairs):
                return
        raise Diverges

    def likeliest(self) -> tuple[int, list[Reading]]:
        """The answer with the likeliest proof, by position, and that proof's readings in order."""
        best = self._upward([switch.probabilities for switch in self.switches], _largest)
        answer = max(range(len(self.answers)), key=lambda at: best[self.answers[at][1]])
        proof = []
        pending = [self.answers[answer][1]]
        while pending:
            if (node := pending.pop()) in self.readings:
                proof.append(self.readings[node])
            else:
                pending += max(self.alternatives[node], key=lambda s: sum(best[n] for n in s))[::-1]
        return answer, proof

    def expected_counts(self, inside: Logs, weights: Sequence[float]) -> list[list[float]]:
        """How often each outcome of each switch is read, in the mean, given an answer.

        The counts of the answers are added up with these weights.
        """
        uses = dict.fromkeys(inside, 0.0)
        for (_, root), weight in zip(self.answers, weights, strict=True):
            uses[root] += weight
        for component in reversed(self.components):
            total = dict.fromkeys(component, 0.0)
            for _ in self._sweeps(component, total):
                for node in component:
                    passed, uses[node] = uses[node], 0.0
                    total[node] += passed
                    for sequence in self.alternatives[node] if inside[node] > -inf else ():
                        share = passed * exp(sum([inside[n] for n in sequence]) - inside[node])
                        for part in sequence:
                            uses[part] += share
        counts = [[0.0] * len(switch.outcomes) for switch in self.switches]
        for node, (switch, outcome) in self.readings.items():
            counts[switch][outcome] = uses[node]
        return counts

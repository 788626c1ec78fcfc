"""Questions answered by elimination on tables. Each is planned first, so that its cost is known."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Self

import numpy as np

from ...circuits.circuit import Circuit, Run
from ...circuits.layers import Arithmetic
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.diagram import TRUE
from ...worlds.networks.groups import Cyclic
from ...worlds.networks.network import BayesianNetwork, Event
from ...worlds.networks.proofs import conjuncts
from ...worlds.networks.tabulation import Tabulation, new_circuit
from ...worlds.sets import Worlds
from .weights import Weight

_TINY = 1e-200  # a marginal that may have lost digits to underflow
_WORTH_SPLITTING = 70_000_000  # entries
_MOST_PLANNED = 12_000  # variables, in looking for parts


def network_of(
    sets: SymbolicSets, literals: list[int], separate: Collection[int] = (), spare: int = 0
) -> BayesianNetwork | None:
    """None if the formulas have a cycle."""
    kept: BayesianNetwork | None = sets.network
    is_usual = not separate and not spare
    if is_usual and kept and kept.inputs == sets.slots and all(map(kept.has, literals)):
        return kept
    try:
        network = BayesianNetwork(sets, literals, separate, spare)
    except Cyclic:
        return None
    if is_usual:
        sets.network = network
    return network


class Marginals:
    """Every answer's probability given the evidence, from one pass if its tables are small.

    An answer needs only its own causes and those of the evidence. So where the whole network is
    wide, it may be far cheaper to take the answers in parts.
    """

    def __init__(
        self,
        sets: SymbolicSets,
        network: BayesianNetwork,
        given: list[Event],
        asked: list[list[Event]],
    ) -> None:
        self._sets, self._network, self._given, self._asked = sets, network, given, asked
        # A conjunction asked by itself is cheaper as more evidence than as one more variable.
        self._joint = self._tabulation(asked[0]) if asked and len(asked[0]) > 1 else None
        self._plans_left = _MOST_PLANNED
        self._parts = self._split([] if self._joint else [events[0] for events in asked])
        plans = [*self._parts, self._joint or self._parts[0]]
        self.entries = max(plan.entries for plan in plans)
        self.width = max(plan.width for plan in plans)

    @classmethod
    def plan(cls, sets: SymbolicSets, evidence: Worlds, answers: Sequence[Worlds]) -> Self | None:
        given = conjuncts(sets, evidence)
        asked = [[answer] for answer in answers]
        if len(answers) == 1:
            asked = [conjuncts(sets, answers[0]) or [TRUE]]
        network = network_of(sets, [*given, *[literal for each in asked for literal in each]])
        if network is None:
            return None
        event = network.event
        return cls(sets, network, [*map(event, given)], [[*map(event, each)] for each in asked])

    def _tabulation(self, also: list[Event], asked: Sequence[Event] = ()) -> Tabulation:
        return Tabulation(self._network, self._sets.most_entries, self._given + also, asked)

    def _split(self, asked: list[Event]) -> list[Tabulation]:
        whole = self._tabulation([], asked)
        self._plans_left -= len(whole.relevant)
        is_cheap = whole.entries < min(_WORTH_SPLITTING, self._sets.most_entries)
        if is_cheap or self._plans_left < 0 or not (half := whole.half_of_asked()):
            return [whole]
        parts = self._split([event for event in asked if event.node in half])
        if max(part.entries for part in parts) <= self._sets.most_entries:
            parts += self._split([event for event in asked if event.node not in half])
            is_better = sum(part.entries for part in parts) < whole.entries
            if is_better or whole.entries > self._sets.most_entries:
                return parts
        return [whole]

    def _run(self, tabulation: Tabulation, arithmetic: Arithmetic | None = None) -> Run:
        circuit = new_circuit(self._network)
        tabulation.build(circuit)
        return circuit.run(np.array(self._sets.chances)[: circuit.inputs], arithmetic)

    def weigh(self, every_digit: bool) -> tuple[Weight, list[Weight]]:
        found: dict[Event, Weight] = {}
        for done, part in enumerate(self._parts):
            if done:
                self._sets.show_progress("Summing tables", done, len(self._parts), "parts")
            run = self._run(part)
            if not (total := run.root()) or not self._asked:
                return total, []
            if self._joint:
                return total, [_ratio(self._run(self._joint).root(), total)]
            shares = part.marginals(run.flows()[:, 0])
            if run.arithmetic is Arithmetic.PLAIN and min(filter(None, shares), default=1) < _TINY:
                shares = part.marginals(self._run(part, Arithmetic.LOGS).flows()[:, 0])
            if len(self._parts) == 1 and not every_digit:
                return total, shares
            found.update(zip(part.asked, shares, strict=True))
            del run
        for event, share in found.items() if every_digit else ():
            if share < _TINY:
                found[event] = _ratio(self._run(self._tabulation([event])).root(), total)
        return total, [found[event] for [event] in self._asked]


def _ratio(part: Weight, whole: Weight) -> Weight:
    if type(part) is float and type(whole) is float:
        return min(part / whole, 1.0)
    return min(Decimal(part) / Decimal(whole), Decimal(1))


class Roots:
    """One circuit for several formulas. The `maximised` variables are eliminated last."""

    def __init__(
        self,
        network: BayesianNetwork,
        limit: int,
        roots: list[list[Event]],
        probes: list[Event],
        maximised: Collection[int],
    ) -> None:
        self._network, self._roots = network, roots
        last = [node for variable, node in network.variables.items() if variable in maximised]
        self._parts: list[Tabulation] = []
        self.entries = self.width = 0
        for given in roots:
            part = Tabulation(network, limit, given, probes=probes, last=last)
            self._parts.append(part)
            self.entries += part.entries
            self.width = max(self.width, part.width)
            if self.entries > limit:
                break

    @classmethod
    def plan(
        cls,
        sets: SymbolicSets,
        roots: Sequence[Worlds],
        probes: Sequence[Worlds] = (),
        maximised: Collection[int] = (),
    ) -> Self | None:
        split = [conjuncts(sets, root) for root in roots]
        literals = [*probes, *[literal for each in split for literal in each]]
        network = network_of(sets, literals, maximised, 2 * len(probes))
        if network is None:
            return None
        events = [[*map(network.event, each)] for each in split]
        return cls(network, sets.most_entries, events, [*map(network.event, probes)], maximised)

    @property
    def are_proofs(self) -> bool:
        """Whether the circuit's terms are just the formulas' proofs."""
        nodes = self._network.nodes.all
        return all(event.proved for given in self._roots for event in given) and all(
            nodes[node].is_plain for part in self._parts for node in part.relevant
        )

    def circuit(self, batch: int = 1) -> Circuit:
        circuit = new_circuit(self._network)
        for part in self._parts:
            part.build(circuit, counted=True, batch=batch)
        return circuit

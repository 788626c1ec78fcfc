"""One question on a network: the tables that it needs, cut down to the states that remain."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ...circuits.circuit import Circuit, padded
from ...circuits.elimination import Elimination, Factor
from ...circuits.layers import FIRST_INPUT, ONE, ZERO, Cells, Floats, Sums
from .network import BayesianNetwork, Event
from .nodes import Node, bits


def new_circuit(network: BayesianNetwork) -> Circuit:
    """With the cells that the network's tables refer to."""
    circuit = Circuit(network.inputs, network.spare)
    if sums := network.nodes.sums:
        owners = np.arange(len(sums)).repeat([len(cells) for cells in sums])
        terms = padded([[cell] for cells in sums for cell in cells])
        circuit.add(Sums(circuit.size, len(sums), owners, terms))
    return circuit


class Tabulation:
    """The probability of the `given` events, with the marginals of the `asked` ones.

    Each of the `probes` weighs by one of two inputs, as it holds or not: they are the network's
    spare ones. The nodes in `last` are maximised.
    """

    def __init__(
        self,
        network: BayesianNetwork,
        limit: int,
        given: Sequence[Event],
        asked: Sequence[Event] = (),
        probes: Sequence[Event] = (),
        last: Collection[int] = (),
    ) -> None:
        self._nodes, self._widths, self.asked = network.nodes.all, network.nodes.widths, asked
        self._free, self._observed = {event[0] for event in asked}, [event[0] for event in given]
        self.relevant = self._ancestors([*self._free, *self._observed, *[e[0] for e in probes]])
        self._states: dict[int, list[int]] = {0: [0]}  # of the nodes that have lost some
        self._marginals: dict[int, int] = {}
        self.is_impossible = not self._narrow(given)
        factors = [] if self.is_impossible else [self._factor(node) for node in self.relevant]
        first = FIRST_INPUT + network.inputs - 2 * len(probes)
        for i, (node, states, _) in enumerate([] if self.is_impossible else probes):
            cells = [first + 2 * i + (not states >> state & 1) for state in self._left(node)]
            factors.append(self._squeezed((node,), np.array(cells, np.intp)))
        sizes = {node: len(self._left(node)) for node in self.relevant}
        self._elimination = Elimination(factors, sizes, limit, last)
        _, self.entries, self.width = self._elimination.order

    def _left(self, node: int) -> Sequence[int]:
        return self._states.get(node) or range(self._widths[node])

    def _ancestors(self, nodes: Iterable[int]) -> list[int]:
        """The others' tables add up to 1."""
        found = set(nodes)
        pending = list(found)
        while pending:
            for parent in self._nodes[pending.pop()].parents:
                if parent not in found:
                    found.add(parent)
                    pending.append(parent)
        return sorted(found)

    def half_of_asked(self) -> set[int]:
        """About half of the last effects that are asked, with their causes; none if there is
        only one."""
        causes = set(self._ancestors([p for n in self._free for p in self._nodes[n].parents]))
        lasts = sorted(self._free - causes - set(self._ancestors(self._observed)))
        return (
            set(self._ancestors(lasts[: len(lasts) // 2] + self._observed)) if lasts[1:] else set()
        )

    def _narrow(self, given: Sequence[Event]) -> bool:
        """Drop the states that zeros rule out, from effects to causes and back. An absent symptom
        so costs a product over its causes."""
        states, nodes = self._states, self._nodes
        for node, mask, _ in given:
            allowed = set(bits(mask))
            if not self._keep(node, [state in allowed for state in self._left(node)]):
                return False
        for node in reversed(self.relevant):
            if node in states and nodes[node].has_zeros and nodes[node].parents:
                possible = self._table(node) >= (0 if nodes[node].is_function else ONE)
                for axis, parent in enumerate(nodes[node].parents):
                    others = tuple([other for other in range(possible.ndim) if other != axis])
                    if not self._keep(parent, list(possible.any(others).flat)):
                        return False
        for node in self.relevant:
            parents = nodes[node].parents
            if nodes[node].has_zeros and (not parents or not states.keys().isdisjoint(parents)):
                table, count = self._table(node), len(self._left(node))
                if nodes[node].is_function:
                    reached = np.bincount(table.ravel() + 1, minlength=count + 1)[1:]
                else:
                    reached = table.reshape(-1, count).max(0)
                if not self._keep(node, reached.tolist()):
                    return False
        return True

    def _keep(self, node: int, kept: Sequence[object]) -> bool:
        if not all(kept) or len(kept) == 1:
            self._states[node] = [s for s, keep in zip(self._left(node), kept, strict=True) if keep]
        return any(kept)

    def _table(self, number: int) -> Cells:
        node, states = self._nodes[number], self._states
        table = node.cells
        for axis, parent in enumerate(node.parents):
            if parent in states:
                table = table.take(states[parent], axis)
        if number not in states:
            return table
        if not node.is_function:
            return table.take(states[number], -1)
        renumbered = np.full(node.width + 1, -1, np.intp)
        renumbered[states[number]] = np.arange(len(states[number]))
        return renumbered[table]

    def _factor(self, number: int) -> Factor:
        node: Node = self._nodes[number]
        scope, table = (*node.parents, number), self._table(number)
        if not node.is_function:
            return self._squeezed(scope, table)
        if len(self._left(number)) == 1:
            return self._squeezed(node.parents, np.where(table == 0, ONE, ZERO))
        parents, table, _ = self._squeezed(node.parents, table)
        return Factor((*parents, number), table, is_function=True)

    def _squeezed(self, scope: tuple[int, ...], table: Cells) -> Factor:
        if 1 not in table.shape:
            return Factor(scope, table)
        kept = [node for node, length in zip(scope, table.shape, strict=True) if length > 1]
        return Factor(tuple(kept), table.squeeze())

    def build(self, circuit: Circuit, counted: bool = False, batch: int = 1) -> None:
        """Add a root to a circuit that `new_circuit` made."""
        if self.is_impossible:
            circuit.roots.append(ZERO)
            return
        watched = [node for node in self._free if len(self._left(node)) > 1]
        root, self._marginals = self._elimination.build(circuit, watched, counted, batch)
        circuit.roots.append(root)

    def marginals(self, flows: Floats) -> list[float]:
        """Of the events asked, from one setting's flows."""
        first = min(self._marginals.values(), default=0)
        last = max([cell + len(self._left(n)) for n, cell in self._marginals.items()], default=0)
        shares = flows[first:last].tolist()
        by_node: dict[int, dict[int, float]] = {}
        found = []
        for node, states, _ in self.asked:
            if node not in by_node:
                left, cell = self._left(node), self._marginals.get(node)
                own = [1.0] if cell is None else shares[cell - first : cell - first + len(left)]
                total = sum(own)
                by_node[node] = {1 << s: share / total for s, share in zip(left, own, strict=True)}
            own_shares = by_node[node]
            if states & (states - 1):
                found.append(min(1.0, sum([p for bit, p in own_shares.items() if bit & states])))
            else:
                found.append(own_shares.get(states, 0.0))
        return found

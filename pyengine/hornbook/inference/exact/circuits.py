"""Circuits from decision diagrams, and from formulas that are circuits as they stand."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import reduce

from ...circuits.circuit import Circuit
from ...circuits.layering import Products, lay_out
from ...circuits.layers import FIRST_INPUT
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.compiler import Compiled
from ...worlds.diagrams.diagram import TRUE, reachable
from ...worlds.diagrams.formulas import AND, CONSTANT, IS, NOT, OR
from ...worlds.diagrams.network import Network
from ...worlds.sets import Worlds


def with_probes(
    sets: SymbolicSets, roots: Sequence[Worlds], probes: Sequence[Worlds]
) -> list[Worlds]:
    """The roots, each tied to a new variable for every probe that tells whether it holds."""
    ties = []
    for i, probe in enumerate(probes):
        holds, fails = sets.indicator(sets.slots + 2 * i)
        ties.append(sets.either(sets.joined(probe, holds), sets.joined(sets.negate(probe), fails)))
    tied = reduce(sets.joined, ties, TRUE)
    return [sets.joined(root, tied) for root in roots]


def diagram_circuit(
    sets: SymbolicSets, compiled: Compiled, spare: int = 0, maximised: Collection[int] = ()
) -> Circuit:
    """The nodes of the `maximised` variables take their greatest branch."""
    nodes: dict[int, Products] = {}
    greatest = set()
    for number in reachable(compiled.nodes, compiled.roots):
        level, *children = compiled.nodes[number]
        slots = sets.variables[variable := compiled.variables[level]].slots
        nodes[number] = [
            (FIRST_INPUT + slot, child if child == TRUE else ~child)
            for slot, child in zip(slots, children, strict=True)
            if child
        ]
        if variable in maximised:
            greatest.add(number)
    circuit = Circuit(sets.slots + spare, spare)
    cells = lay_out(circuit, nodes, greatest)
    circuit.roots = [cells.get(root, root) for root in compiled.roots]
    return circuit


def proof_circuit(sets: SymbolicSets, network: Network) -> Circuit | None:
    """A circuit whose terms are the proofs, if no proof can come to a variable twice."""
    nodes: dict[int, Products] = {}
    supports: dict[int, int] = {}
    uses = Counter(operand for inputs in network.inputs.values() for operand in inputs)
    for gate, inputs in network.inputs.items():
        kind, support = network.kinds[gate], 0
        if kind == IS or (kind == NOT and network.kinds[inputs[0]] == IS):
            _, variable, outcome = sets.gates[gate if kind == IS else inputs[0]]
            slots = enumerate(sets.variables[variable].slots)
            nodes[gate] = [
                (FIRST_INPUT + slot,) for i, slot in slots if (i == outcome) == (kind == IS)
            ]
            support = 1 << variable
        elif kind == CONSTANT:
            nodes[gate] = [()] * gate
        elif kind == OR:
            nodes[gate] = [(~operand,) for operand in inputs]
        elif kind == AND:
            nodes[gate] = [[~operand for operand in inputs]]
        else:
            return None
        for operand in inputs:
            if kind == AND and support & supports[operand]:
                return None
            support |= supports[operand]
            uses[operand] -= 1
            if not uses[operand]:
                del supports[operand]
        supports[gate] = support
    circuit = Circuit(sets.slots)
    cells = lay_out(circuit, nodes)
    circuit.roots = [cells[root] for root in network.roots]
    return circuit

"""A ground formula as a Bayesian network, in which each gate that matters is a set of states."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from ...circuits.layers import FIRST_INPUT, ONE, ZERO, Cells
from ..diagrams.choices import SymbolicSets
from ..diagrams.diagram import FALSE, TRUE
from ..diagrams.formulas import IS, STATE, Dependent
from ..diagrams.variables import Conditional, Total
from .groups import Group, Groups
from .nodes import CONSTANT, Cube, Node, Nodes, Rule, bits
from .proofs import Proofs, gate_of

_SMALL_FUNCTION = 512


class Event(NamedTuple):
    """Some of a node's states. It is `proved` if they can only come about by a proof."""

    node: int
    states: int
    proved: bool = True


class BayesianNetwork:
    """Has an event for each of the roots. Raises `Cyclic`.

    The `separate` random variables are sure to be nodes of their own, and the circuit's last
    `spare` inputs are left to the caller.
    """

    def __init__(
        self,
        sets: SymbolicSets,
        roots: Iterable[int],
        separate: Collection[int] = (),
        spare: int = 0,
    ) -> None:
        self._sets = sets
        self.inputs, self.spare = sets.slots + spare, spare
        self.nodes = Nodes(FIRST_INPUT + self.inputs)
        self.variables: dict[int, int] = {}  # the node of each random variable that has one
        self._events = {FALSE: Event(CONSTANT, 0), TRUE: Event(CONSTANT, 1)}
        self._dependents: dict[Dependent, int] = {}
        self._proofs = Proofs(sets, map(gate_of, roots))
        self._groups = Groups(self._proofs, separate)
        for done, unit in enumerate(self._groups.order):
            if isinstance(unit, Dependent):
                self._dependents[unit] = self.nodes.add(self._dependent_node(unit))
            else:
                self._define(unit)
            if done % 500 == 499:
                sets.show_progress("Finding tables", done, len(self._groups.order), "variables")

    def has(self, literal: int) -> bool:
        gate = self._proofs.literals.get(gate_of(literal))
        return gate is not None and (
            (gate := gate_of(gate)) in self._events
            or gate in self._proofs.outright
            or self._sets.gates[gate][0] == STATE
        )

    def event(self, literal: int) -> Event:
        found = self._proofs.literals[~literal if literal < 0 else literal]
        return self._event(~found if literal < 0 else found)

    def _event(self, literal: int) -> Event:
        event = self._events.get(literal)
        if event is None:
            kind, a, b = self._sets.gates[gate_of(literal)]
            if literal < 0:
                node, states, _ = self._event(~literal)
                event = Event(node, states ^ (1 << self.nodes.widths[node]) - 1, kind == IS)
            elif kind == IS:
                event = Event(self._variable_node(a), 1 << b)
            else:
                event = Event(self._dependents[self._sets.dependents[a]], 1 << b)
            self._events[literal] = event
        return event

    def _variable_node(self, variable: int) -> int:
        if variable not in self.variables:
            cells = np.array(self._sets.variables[variable].slots, np.intp) + FIRST_INPUT
            self.variables[variable] = self.nodes.add(Node((), len(cells), cells, is_plain=True))
        return self.variables[variable]

    def _define(self, group: Group) -> None:
        gates, bodies, own = self._sets.gates, self._proofs.bodies, self._groups.own_choice
        chosen: dict[int, tuple[list[int], list[int]]] = {}  # a body, and atoms by outcome
        certain: dict[int, int] = {}
        for atom, gate in enumerate(group):
            for proof in self._proofs.rules[gate]:
                literal = own.get(proof)
                if literal is None:
                    certain[proof] = certain.get(proof, 0) | 1 << atom
                    continue
                _, variable, outcome = gates[~literal if literal < 0 else literal]
                if variable not in chosen:
                    body = [part for part in bodies[proof] if part != literal]
                    chosen[variable] = body, [0] * self._sets.widths[variable]
                given = chosen[variable][1]
                for i in [outcome] if literal >= 0 else {*range(len(given))} - {outcome}:
                    given[i] |= 1 << atom
        found = [(bodies[proof], [(ONE, atoms)]) for proof, atoms in certain.items()]
        for variable, (body, given) in chosen.items():
            cells = [FIRST_INPUT + slot for slot in self._sets.variables[variable].slots]
            found.append((body, list(zip(cells, given, strict=True))))
        rules, is_plain = [], True
        for body, outcomes in found:
            cube, is_proved = self._cube(body)
            is_plain &= is_proved
            if cube is not None:
                rules.append(Rule(cube, outcomes))
        defined = self.nodes.define(rules, len(group), is_plain=is_plain)
        is_plain &= all(bool(rule.cube) or len(rule.outcomes) > 1 for rule in rules)
        for gate, (node, states) in zip(group, defined, strict=True):
            self._events[gate] = Event(node, states, is_plain)

    def _cube(self, body: list[int]) -> tuple[Cube | None, bool]:
        """None if the literals contradict each other. Also whether the cube tells all that a proof
        of them needs."""
        cube: Cube = {}
        is_proved = True
        for literal in body:
            node, states, proved = self._events.get(literal) or self._event(literal)
            if states == (1 << self.nodes.widths[node]) - 1:
                is_proved &= proved and node == CONSTANT
                continue
            is_proved &= proved
            cube[node] = states = states & cube.get(node, states)
            if not states:
                return None, True
        return cube, is_proved

    def _dependent_node(self, dependent: Dependent) -> Node:
        parents = [self._parent(parent) for parent in dependent.parents]
        shape, width = dependent.parent_widths(), dependent.width
        if isinstance(dependent, Total):
            scope, results, _ = self._over_nodes(
                np.array(dependent.results).reshape(shape), parents
            )
            results = results.astype(np.intp)
            if results.size * width > _SMALL_FUNCTION:
                return Node(scope, width, results, is_function=True)
            return Node(scope, width, np.where(results[..., None] == np.arange(width), ONE, ZERO))
        assert isinstance(dependent, Conditional)
        chances = np.frombuffer(dependent.table.chances)
        cells = np.arange(len(chances), dtype=np.intp) + (FIRST_INPUT + dependent.first_slot)
        if not self._sets.keeps_impossible:
            cells[chances == 0] = ZERO
        scope, cells, stateless = self._over_nodes(cells.reshape(*shape, width), parents)
        if stateless is not None:
            cells[stateless] = ZERO
            cells = np.concatenate([cells, np.where(stateless, ONE, ZERO)[..., None]], axis=-1)
        # A row with one outcome makes no choice, but it too needs its parents' states.
        return Node(scope, cells.shape[-1], cells, is_plain=True)

    def _parent(self, parent: Dependent | list[int]) -> tuple[int, list[int]]:
        """A node, and which of the parent's states each of its own is; -1 for none."""
        if isinstance(parent, Dependent):
            node = self._dependents[parent]
            return node, list(range(self.nodes.widths[node]))
        events = [self.event(formula)[:2] for formula in parent]
        if len({node for node, states in events if states}) > 1:
            rules = [Rule({n: s}, [(ONE, 1 << i)]) for i, (n, s) in enumerate(events) if s]
            events = self.nodes.define(rules, len(events), are_exclusive=True)
        node = next((node for node, states in events if states), CONSTANT)
        positions = [-1] * self.nodes.widths[node]
        for position, (_, states) in enumerate(events):
            for state in bits(states):
                positions[state] = position
        return node, positions

    def _over_nodes(
        self, table: Cells, parents: list[tuple[int, list[int]]]
    ) -> tuple[tuple[int, ...], Cells, np.ndarray | None]:
        """A table with axes for nodes in place of parents, and where some parent has no state."""
        scope = tuple(dict.fromkeys([node for node, _ in parents]))
        lengths = zip(parents, table.shape, strict=False)
        if len(scope) == len(parents) and all(p == [*range(n)] for (_, p), n in lengths):
            return scope, table, None
        places = [
            np.array(positions).reshape([-1 if other == node else 1 for other in scope])
            for node, positions in parents
        ]
        stateless = np.logical_or.reduce(np.broadcast_arrays(*[place < 0 for place in places]))
        return scope, table[tuple(places)], stateless if stateless.any() else None

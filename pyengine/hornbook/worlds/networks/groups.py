"""Which gates are the states of one variable, and which choices belong to one row of its table.

Any grouping gives the right answer. A good one gives small tables.
"""

from collections.abc import Collection, Hashable, Iterator

from ...model.graphs import components
from ..diagrams.formulas import IS, STATE, Dependent
from .proofs import Proofs, are_apart, formulas_used, gate_of, parts_of

Group = tuple[int, ...]
Unit = int | Dependent  # a group goes by its first gate

_LONGEST_COMPARED = 32


class Cyclic(Exception):
    """The formula has a cycle, which is for diagrams."""


class Groups:
    """`order` has causes before effects. `own_choice` gives, for a proof, the literal of a choice
    that only ever counts under that proof's body. The `separate` variables are nobody's own."""

    def __init__(self, proofs: Proofs, separate: Collection[int]) -> None:
        self._proofs, self._gates = proofs, proofs.formulas.gates
        outright = [self._gates[gate] for gate in proofs.outright]
        self._shared = {*separate, *[a for kind, a, _ in outright if kind == IS]}
        self._loners: set[int] = set()
        self._hardened: set[int] = set()
        self.own_choice: dict[int, int] = {}
        self.order: list[Group | Dependent] = []
        while not self._try():
            pass

    def _try(self) -> bool:
        self.own_choice = self._own_choices()
        self._group_of = {gate: [gate] for gate in self._proofs.rules}
        firsts: dict[int, int] = {}
        for gate, proofs in self._proofs.rules.items():
            for proof in proofs:
                if (literal := self.own_choice.get(proof)) is not None:
                    self._join(gate, firsts.setdefault(self._gates[gate_of(literal)][1], gate))
        self._join_families()
        groups = {members[0]: tuple(members) for members in self._group_of.values()}
        causes: dict[Unit, set[Unit]] = {
            first: self._causes(group) for first, group in groups.items()
        }
        for dependent in self._proofs.dependents:
            used = [self._proofs.literals[gate] for gate in formulas_used(dependent)]
            causes[dependent] = self._units(used)
            causes[dependent].update(p for p in dependent.parents if not isinstance(p, list))
        self.order, is_acyclic = [], True
        for units in components(sorted(causes, key=_age), lambda u: sorted(causes[u], key=_age)):
            if len(units) > 1 or units[0] in causes[units[0]]:
                self._dissolve([groups[unit] for unit in units if isinstance(unit, int)])
                is_acyclic = False
            self.order += [u if isinstance(u, Dependent) else groups[u] for u in units]
        return is_acyclic

    def _dissolve(self, groups: list[Group]) -> None:
        """Groups that depend on each other give up their families, and then their choices."""
        gates = {gate for group in groups if len(group) > 1 for gate in group}
        if not gates or self._hardened >= gates:
            raise Cyclic
        if self._loners >= gates:
            self._hardened |= gates
            own = [self.own_choice.get(p) for gate in gates for p in self._proofs.rules[gate]]
            self._shared.update(self._gates[gate_of(lit)][1] for lit in own if lit is not None)
        self._loners |= gates

    def _own_choices(self) -> dict[int, int]:
        gates, bodies = self._gates, self._proofs.bodies
        uses: dict[int, list[tuple[int, int]]] = {}
        for proof, body in bodies.items():
            for literal in body:
                kind, variable, _ = gates[~literal if literal < 0 else literal]
                if kind == IS:
                    uses.setdefault(variable, []).append((proof, literal))
        own: dict[int, int] = {}
        # A clause's choice is made after those of its body, so the latest is tried first.
        for variable in sorted(uses.keys() - self._shared, reverse=True):
            found = dict(uses[variable])
            is_free = len(found) == len(uses[variable]) and own.keys().isdisjoint(found)
            if is_free and (len(found) == 1 or self._have_one_body(found)):
                own.update(found)
        return own

    def _have_one_body(self, choices: dict[int, int]) -> bool:
        first = None
        for proof, literal in choices.items():
            if len(body := self._proofs.bodies[proof]) > _LONGEST_COMPARED:
                return False
            rest = set(body)
            rest.remove(literal)
            if rest != (first := rest if first is None else first):
                return False
        return True

    def _join(self, one: int, other: int) -> None:
        large, small = self._group_of[one], self._group_of[other]
        if large is not small:
            if len(large) < len(small):
                large, small = small, large
            large += small
            self._group_of.update(dict.fromkeys(small, large))

    def _join_families(self) -> None:
        """Atoms that differ in one argument, the last first, and are never seen together."""
        formulas = self._proofs.formulas
        atoms = {
            gate: parts_of(atom)
            for gate in self._proofs.rules
            if (atom := formulas.atoms.get(gate)) and gate not in self._loners
        }
        twins: dict[Hashable, int] = {}
        for gate, atom in atoms.items():
            if len(atom) > 1 and (sample := formulas.sample(gate)):
                self._join(gate, twins.setdefault((atom, sample), gate))
        samples: dict[int, int] = {}
        for gate, members in self._group_of.items():
            samples[id(members)] = samples.get(id(members), 0) | formulas.sample(gate)
        for family in _families(atoms):
            groups = {id(self._group_of[gate]): gate for gate in family}
            if len(groups) > 1 and are_apart(shown := [samples[group] for group in groups]):
                for gate in groups.values():
                    self._join(family[0], gate)
                samples[id(self._group_of[family[0]])] = sum(shown)

    def _causes(self, group: Group) -> set[Unit]:
        rules, bodies = self._proofs.rules, self._proofs.bodies
        return self._units(
            {lit for gate in group for proof in rules[gate] for lit in bodies[proof]}
        )

    def _units(self, literals: Collection[int]) -> set[Unit]:
        units: set[Unit] = set()
        for gate in map(gate_of, literals):
            if members := self._group_of.get(gate):
                units.add(members[0])
            elif self._gates[gate][0] == STATE:
                units.add(self._proofs.formulas.dependents[self._gates[gate][1]])
        return units


def _age(unit: Unit) -> int:
    return unit if isinstance(unit, int) else unit.number


def _families(atoms: dict[int, tuple[Hashable, ...]]) -> Iterator[list[int]]:
    for back in range(1, max(map(len, atoms.values()), default=0)):
        families: dict[Hashable, list[int]] = {}
        for gate, atom in atoms.items():
            if (position := len(atom) - back) > 0:
                families.setdefault(atom[:position] + atom[position + 1 :], []).append(gate)
        yield from families.values()

"""A formula read as rules: each gate that is kept holds if one of its conjunctions does.

A literal is a gate's number, or its complement `~gate` where the gate must be false.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from ..diagrams.diagram import TRUE
from ..diagrams.formulas import (
    AND,
    IS,
    NAME,
    NOT,
    OR,
    STATE,
    UNKNOWN,
    Dependent,
    Formulas,
    Signature,
)

# A gate with several uses is written out in each only up to this many leaves.
_MOST_COPIED = {AND: 16, OR: 256}
_LONGEST_BODY = 8


def gate_of(literal: int) -> int:
    return ~literal if literal < 0 else literal


def conjuncts(formulas: Formulas, root: int) -> list[int]:
    """Literals that together say what a formula does. A clause's own choice stays with its head."""
    gates = formulas.gates
    found: dict[int, None] = {}
    seen = set()
    pending = [root]
    while pending:
        literal = pending.pop()
        if literal in seen or literal == TRUE:
            continue
        seen.add(literal)
        kind, a, b = gates[gate_of(literal)]
        if kind == NOT:
            pending.append(a if literal < 0 else ~a)
        elif kind == AND and literal >= 0:
            pending += (b, a)
        elif kind == OR and literal < 0:
            pending += (~b, ~a)
        elif kind == NAME and literal >= 0 and _is_mere_conjunction(formulas, a):
            pending.append(a)
        else:
            found[literal] = None
    return list(found)


def _is_mere_conjunction(formulas: Formulas, number: int) -> bool:
    gates = formulas.gates
    parts = [number]
    for part in parts:
        kind, a, b = gates[part]
        if kind == AND or (kind == NOT and gates[a][0] == NOT):
            parts += (a, b) if kind == AND else (gates[a][1],)
        if len(parts) > 2 * _LONGEST_BODY:
            return True
    return gates[number][0] not in (OR, IS) and all(
        gates[formulas.unnamed(p)][0] != IS for p in parts
    )


def parts_of(atom: Signature) -> Signature:
    """With no arguments, a state is mostly the end of the name, as in `rain_heavy`."""
    return atom if atom[1:] else tuple(str(atom[0]).rsplit("_", 1))


def formulas_used(dependent: Dependent) -> Iterator[int]:
    for parent in dependent.parents:
        if isinstance(parent, list):
            yield from parent


class Proofs:
    """`rules` lists a kept gate's proofs, and `bodies` has each proof's literals. These are of kept
    gates, choices and states. `outright` has the gates whose truth is needed by itself."""

    def __init__(self, formulas: Formulas, roots: Iterable[int]) -> None:
        self.formulas = formulas
        self.dependents: set[Dependent] = set()
        self.literals: dict[int, int] = {}  # of every gate
        self.rules: dict[int, list[int]] = {}
        self.bodies: dict[int, list[int]] = {}
        self._uses: Counter[int] = Counter()
        self._leaves: dict[int, int] = {}
        self._needed = list(roots)
        reached = sorted(self._reach())
        self._simplify(reached, self._facts(reached))
        self.outright = {gate_of(self.literals[gate]) for gate in self._needed}
        self._read(list(self.outright))
        self._factor()

    def _operand(self, gate: int) -> int:
        kind, a, _ = self.formulas.gates[gate]
        return self.formulas.equations[gate].proofs if kind == UNKNOWN else a

    def _reach(self) -> set[int]:
        gates = self.formulas.gates
        reached: set[int] = set()
        pending = self._needed.copy()
        while pending:
            gate = pending.pop()
            if gate not in reached:
                reached.add(gate)
                kind, a, b = gates[gate]
                if kind <= NOT or kind == NAME:
                    pending += (a, b)
                elif kind == UNKNOWN:
                    pending.append(self._operand(gate))
                elif kind == STATE:
                    pending += self._reach_parents(self.formulas.dependents[a])
        return reached

    def _reach_parents(self, dependent: Dependent) -> list[int]:
        if dependent in self.dependents:
            return []
        self.dependents.update(chain := dependent.chain())
        used = [formula for link in chain for formula in formulas_used(link)]
        self._needed += used
        return used

    def _facts(self, reached: list[int]) -> set[int]:
        """The names that only stand for a choice, unless other states of theirs have bodies."""
        formulas = self.formulas
        facts: set[int] = set()
        families: dict[object, dict[object, int]] = {}
        for gate in reached:
            kind, a, _ = formulas.gates[gate]
            if kind == NAME:
                if a in facts or formulas.gates[a][0] == IS:
                    facts.add(gate)
                if len(atom := parts_of(formulas.atoms[gate])) > 1:
                    families.setdefault(atom[:-1], {})[atom[-1]] = gate
        for family in families.values():
            gates = family.values()
            if not facts.issuperset(gates) and are_apart(map(formulas.sample, gates)):
                facts.difference_update(gates)
        return facts

    def _simplify(self, reached: list[int], facts: set[int]) -> None:
        gates, literals, leaves = self.formulas.gates, self.literals, self._leaves
        used: list[int] = []
        for gate in reached:
            kind, a, b = gates[gate]
            literals[gate] = ~literals[a] if kind == NOT else literals[a] if gate in facts else gate
            if kind < NOT:
                used += (a := literals[a], b := literals[b])
                leaves[gate] = (leaves[a] if a >= 0 and gates[a][0] == kind else 1) + (
                    leaves[b] if b >= 0 and gates[b][0] == kind else 1
                )
        self._uses.update(used)
        self._uses.update([~literal for literal in used if literal < 0])

    def _read(self, pending: list[int]) -> None:
        gates, rules, bodies = self.formulas.gates, self.rules, self.bodies
        while pending:
            gate = pending.pop()
            kind = gates[gate][0]
            if gate in rules or kind in (IS, STATE) or gate <= TRUE:
                continue
            whole = gate if kind < NOT else self.literals[self._operand(gate)]
            rules[gate] = self._flattened(whole, OR)
            for proof in rules[gate]:
                if proof not in bodies:
                    bodies[proof] = body = self._flattened(proof, AND)
                    pending += [~literal if literal < 0 else literal for literal in body]

    def _factor(self) -> None:
        """A choice that ends every proof of an atom, as an emission does after any transition,
        is taken out of them. Then each choice has one body, and can join its table."""
        gates, bodies = self.formulas.gates, self.bodies
        uses = Counter(
            gates[g][1] for body in bodies.values() for g in map(gate_of, body) if gates[g][0] == IS
        )
        for gate, proofs in list(self.rules.items()):
            if len(proofs) > 1 and min(proofs) > 0:
                for choice in bodies[proofs[0]]:
                    is_own = choice > 0 and gates[choice][0] == IS
                    is_own = is_own and uses[gates[choice][1]] == len(proofs)
                    if is_own and all(choice in bodies[p] and bodies[p][1:] for p in proofs):
                        self._take_out(gate, choice)
                        break
        used = {proof for proofs in self.rules.values() for proof in proofs}
        self.bodies = {proof: body for proof, body in bodies.items() if proof in used}

    def _take_out(self, gate: int, choice: int) -> None:
        """The new gates are only names, for what `rules` and `bodies` say."""
        formulas, inner = self.formulas, []
        for proof in self.rules[gate]:
            inner.append(formulas.named(proof, ("$rest",)))
            self.bodies[inner[-1]] = [part for part in self.bodies[proof] if part != choice]
        rest, whole = formulas.named(gate, ("$rest",)), formulas.named(gate, ("$whole",))
        self.rules[rest], self.rules[gate], self.bodies[whole] = inner, [whole], [rest, choice]

    def _flattened(self, whole: int, kind: int) -> list[int]:
        gates, literals = self.formulas.gates, self.literals
        if whole < 0 or gates[whole][0] != kind:
            return [whole]
        most, leaves, uses = _MOST_COPIED[kind], self._leaves, self._uses
        parts = []
        pending = [gates[whole][2], gates[whole][1]]
        while pending:
            part = literals[pending.pop()]
            if part > TRUE and gates[part][0] == kind and (leaves[part] <= most or uses[part] == 1):
                pending += gates[part][:0:-1]
            else:
                parts.append(part)
        return list(dict.fromkeys(parts))


def are_apart(samples: Iterable[int]) -> bool:
    some = 0
    for sample in samples:
        if some & sample:
            return False
        some |= sample
    return True

"""Propositional formulas over the outcomes of random variables, shared as a graph of gates."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeAlias

from ...terms.place import Place
from ...terms.term import Term
from .diagram import FALSE, TRUE, Diagrams

# A gate is (AND, a, b), (OR, a, b), (NOT, a, a), (IS, variable, outcome), (UNKNOWN, 0, 0),
# (NAME, a, a) for an atom that holds where `a` does, or (STATE, dependent, state).
AND, OR, NOT, IS, UNKNOWN, NAME, STATE, CONSTANT = range(8)
Gate: TypeAlias = tuple[int, int, int]
Signature: TypeAlias = tuple[Hashable, ...]  # an atom's name, and a key for each argument

_WITNESSES = 512
_ALL_WITNESSES = (1 << _WITNESSES) - 1
_REAL_WITNESSES = (1 << _WITNESSES // 2) - 1  # the others may be made up
# The gates looked at, and the work done, to decide whether a conjunction is a contradiction.
_HORIZON, _EFFORT = 64, 600
# After so many searches in a row that found none, as along a series of observations, less is done.
_PATIENCE, _THRIFT = 8, 4


class _TooHard(Exception):
    pass


class Equation(NamedTuple):
    """An answer that depends on itself, and the formula for its proofs."""

    answer: Term
    place: Place | None
    proofs: int


@dataclass(eq=False, repr=False)
class Dependent:
    """A variable whose state follows from its parents' by a table, with a row for each combination
    of theirs. It stands for a gate for each entry, and those are made only if a diagram needs them.

    A parent is another such variable, or formulas that exclude each other. Where a parent has no
    state, neither has this variable.
    """

    parents: Sequence["Dependent | list[int]"]
    width: int
    number: int  # to put them in order: a gate's, from when it was made
    states: list[int] = field(default_factory=list, init=False)  # their gates, once asked for
    written_out: list[int] = field(default_factory=list, init=False)

    def parent_widths(self) -> list[int]:
        return [
            len(parent) if isinstance(parent, list) else parent.width for parent in self.parents
        ]

    def chain(self) -> list["Dependent"]:
        """Itself, and the others that it reads with no gate between."""
        links = [self]
        for link in links:
            links += [parent for parent in link.parents if not isinstance(parent, list)]
        return links

    def outcomes(self, row: int) -> list[tuple[int, int]]:
        """The states that a row can give, each with the formula for its doing so."""
        raise NotImplementedError


class Formulas:
    """A formula is the number of its gate; 0 is false and 1 is true.

    Contradictions must mostly be seen at once, or the solver would explore branches that no world
    takes. Each gate carries its truth in a few hundred fixed worlds, as the bits of an integer.
    Only a conjunction that holds in none of them is looked at more closely.
    """

    def __init__(self) -> None:
        self.gates: list[Gate] = [(CONSTANT, 0, 0), (CONSTANT, 1, 1)]
        self.widths: list[int] = []  # the number of outcomes of each variable
        self.equations: dict[int, Equation] = {}
        self.atoms: dict[int, Signature] = {}  # of the names and the unknowns
        self.dependents: list[Dependent] = []
        self._witnesses = [0, _ALL_WITNESSES]
        self._names: dict[tuple[int, Signature], int] = {}
        self._satisfiable: set[int] = set()  # for certain, though they have no witness
        self._numbers: dict[Gate, int] = {}
        self._assuming: dict[tuple[int, int], int] = {}
        self._random = Random(0)
        self._fruitless = 0

    def new_variable(self, outcomes: int) -> list[int]:
        """The formulas for each outcome of a new variable."""
        self.widths.append(outcomes)
        return self._exclusive(IS, len(self.widths) - 1, outcomes)

    def states_of(self, dependent: Dependent | list[int]) -> list[int]:
        if isinstance(dependent, list):
            return dependent
        if not dependent.states:
            self.dependents.append(dependent)
            dependent.states = self._exclusive(STATE, len(self.dependents) - 1, dependent.width)
        return dependent.states

    def _exclusive(self, kind: int, variable: int, count: int) -> list[int]:
        shares = [_ALL_WITNESSES]
        for whole in range(count - 1):
            half = shares[whole] & self._random.getrandbits(_WITNESSES)
            shares += (half, shares[whole] ^ half)
        first = len(self.gates)
        self._witnesses += shares[count - 1 :]
        self.gates += [(kind, variable, i) for i in range(count)]
        return list(range(first, first + count))

    def named(self, formula: int, atom: Signature) -> int:
        """The same formula as an atom's own. Atoms mark the joints at which tables are found."""
        if formula <= TRUE:
            return formula
        number = self._names.get((formula, atom))
        if number is None:
            number = self._add((NAME, formula, formula), self._witnesses[formula])
            self._names[formula, atom], self.atoms[number] = number, atom
            if formula in self._satisfiable:
                self._satisfiable.add(number)
        return number

    def unnamed(self, number: int) -> int:
        while self.gates[number][0] == NAME:
            number = self.gates[number][1]
        return number

    def plain(self, number: int) -> int:
        """An equal formula that is neither a name nor a state."""
        kind, a, b = self.gates[number]
        while kind in (NAME, STATE):
            number = a if kind == NAME else self._written_out(self.dependents[a])[b]
            kind, a, b = self.gates[number]
        return number

    def _written_out(self, dependent: Dependent) -> list[int]:
        if not dependent.written_out:
            rows = [TRUE]
            for parent in map(self.states_of, dependent.parents):
                rows = [self.joined(row, state) for row in rows for state in parent]
            proofs = [FALSE] * dependent.width
            for row, body in enumerate(rows):
                for state, choice in dependent.outcomes(row) if body else ():
                    proofs[state] = self.either(proofs[state], self.joined(body, choice))
            dependent.written_out = proofs
        return dependent.written_out

    def sample(self, formula: int) -> int:
        """Its truth in some fixed worlds, as bits. This is a hint: some may not be real worlds."""
        return self._witnesses[formula] & _REAL_WITNESSES

    def unknown(self, answer: Term, place: Place | None) -> int:
        number = self._add((UNKNOWN, 0, 0), self._random.getrandbits(_WITNESSES))
        # Until it is defined, nothing rules the answer out.
        self.equations[number] = Equation(answer, place, TRUE)
        return number

    def define(self, unknown: int, proofs: int) -> None:
        self.equations[unknown] = self.equations[unknown]._replace(proofs=proofs)

    def has_witness(self, formula: int) -> bool:
        """Whether some world is already known to satisfy a formula."""
        if formula in self._satisfiable:
            return True
        return not self.equations and not self.dependents and bool(self.sample(formula))

    def both(self, a: int, b: int) -> int:
        if a < 2:
            return b if a else FALSE
        if b < 2 or a == b:
            return a if b else FALSE
        return self._gate((AND, a, b), self._witnesses[a] & self._witnesses[b])

    def joined(self, a: int, b: int) -> int:
        """As `both`, with no search for a contradiction."""
        if a < 2 or b < 2 or a == b:
            return self.both(a, b)
        number = self._numbers.get(gate := (AND, a, b))
        if number is None:
            number = self._numbers[gate] = self._add(gate, self._witnesses[a] & self._witnesses[b])
        return number

    def either(self, a: int, b: int) -> int:
        if a < 2:
            return TRUE if a else b
        if b < 2 or a == b:
            return TRUE if b == TRUE else a
        return self._gate((OR, a, b), self._witnesses[a] | self._witnesses[b])

    def negate(self, a: int) -> int:
        return 1 - a if a < 2 else self._gate((NOT, a, a), _ALL_WITNESSES ^ self._witnesses[a])

    def without(self, a: int, b: int) -> int:
        if a > TRUE:
            b = self._given(a, b)
        return self.both(a, self.negate(b))

    def _given(self, context: int, formula: int) -> int:
        """A formula that was built on a context, with the context taken out.

        Left in, it would make a plain recursion look like one through negation.
        """
        if formula <= context:
            return TRUE if formula == context else formula
        result = self._assuming.get((context, formula))
        if result is None:
            kind, a, b = self.gates[formula]
            if kind == AND:
                result = self.both(self._given(context, a), TRUE if b == context else b)
            elif kind == OR:
                result = self.either(self._given(context, a), self._given(context, b))
            else:
                result = formula
            self._assuming[context, formula] = result
        return result

    def _gate(self, gate: Gate, witnesses: int) -> int:
        number = self._numbers.get(gate)
        if number is None:
            if witnesses or gate[0] == OR:
                number = self._add(gate, witnesses)
            else:
                number = self._add_unless_contradictory(gate)
            self._numbers[gate] = number
        return number

    def _add(self, gate: Gate, witnesses: int) -> int:
        self.gates.append(gate)
        self._witnesses.append(witnesses)
        return len(self.gates) - 1

    def _add_unless_contradictory(self, gate: Gate) -> int:
        try:
            holds, is_certain = self._may_hold(gate)
        except _TooHard:
            holds, is_certain = True, False
        self._fruitless = 0 if is_certain or not holds else self._fruitless + 1
        if not holds:
            return FALSE
        if is_certain:
            self._satisfiable.add(len(self.gates))
        # Made-up witnesses spare what is built on this gate the same fruitless search.
        made_up = 0 if is_certain else self._random.getrandbits(_WITNESSES) & ~_REAL_WITNESSES
        return self._add(gate, made_up)

    def _may_hold(self, gate: Gate) -> tuple[bool, bool]:
        """Build the diagram of the nearest gates, taking each one beyond them as a variable.
        Says whether it can be true, and whether there was none beyond."""
        gates = self.gates
        thrift = _THRIFT if self._fruitless > _PATIENCE and self._fruitless % _PATIENCE else 1

        def unnamed(gate: Gate) -> Gate:
            return gate[0], self.unnamed(gate[1]), self.unnamed(gate[2])

        opened = {len(gates): unnamed(gate)}
        near = list(dict.fromkeys(opened[len(gates)][1:]))
        seen = set(near)
        for number in near:
            if gates[number][0] <= NOT and len(opened) < _HORIZON // thrift:
                opened[number] = unnamed(gates[number])
                for operand in opened[number][1:]:
                    if operand not in seen:
                        seen.add(operand)
                        near.append(operand)
        fuel = [_EFFORT // thrift]

        def refuel() -> int:
            if not fuel:
                raise _TooHard
            return fuel.pop()

        diagrams = Diagrams(refuel)
        values: dict[int, int] = {}
        levels: dict[int, int] = {}
        is_whole = True
        for part in [*sorted(near), len(gates)]:
            kind, a, b = opened.get(part) or gates[part]
            if kind == IS:
                values[part] = diagrams.outcome(levels.setdefault(a, -part), b, self.widths[a])
            elif kind == STATE:  # with one outcome more, for having no state
                level, width = levels.setdefault(~a, -part), self.dependents[a].width + 1
                values[part], is_whole = diagrams.outcome(level, b, width), False
            elif part not in opened:
                values[part], is_whole = diagrams.outcome(-part, 0, 2), False
            elif kind == NOT:
                values[part] = diagrams.negate(values[a])
            else:
                combine = diagrams.both if kind == AND else diagrams.either
                values[part] = combine(values[a], values[b])
        return values[len(gates)] != FALSE, is_whole

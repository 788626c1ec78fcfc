"""A recursion's ground clauses, found once for all worlds and all batches."""

from __future__ import annotations

from typing import NamedTuple

from ...model.analysis import analysis_of
from ...model.graphs import components
from ...model.rules import variable_key
from ...prolog.arithmetic import evaluate
from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.term import Term, list_items
from ...terms.walk import copy
from ..keys import Flat
from ..machine import WorldsMachine
from ..naming import Name
from ..search import Branch, Frame, Step
from ..sets import Outcomes, Unbatchable, Worlds
from ..shared.recording import EMPTY, LEAF, NONE, THEN, Alternatives, Recording
from ..solver import Solver
from ..table import Table

_STEPS_ALLOWED, _STEPS_FOR_A_CLAUSE = 60_000, 100
NEGATION = -1  # a leaf is a variable and a head, or this and a node


class _Refused(Exception):
    """It is too large, or not made of choices alone, or a world may meet an error."""


class Choice(NamedTuple):
    name: Name
    rule: int
    key: Term
    probabilities: Term
    shares: tuple[float, ...]


class Piece(NamedTuple):
    """What one more call adds to the ground program."""

    answers: Outcomes  # each with its node
    alternatives: Alternatives
    components: list[list[int]]  # of the nodes and negations, each after those that it needs
    choices: dict[int, list[tuple[int, int]]]  # by variable: its new leaves, and their heads


class _Clauses(Recording):
    def __init__(self, machine: WorldsMachine) -> None:
        super().__init__()
        self.machine = machine
        self.choices: list[Choice] = []
        self._variables: dict[Name, int] = {}
        self._leaves: dict[tuple[int, int], int] = {}
        clauses = sum(predicate.count for predicate in machine.predicates.values())
        self._most_steps = _STEPS_ALLOWED + _STEPS_FOR_A_CLAUSE * clauses

    def _leaf(self, a: int, b: int) -> Worlds:
        return self._leaves.get((a, b)) or self._leaves.setdefault((a, b), self.add(LEAF, a, b))

    def without(self, a: Worlds, b: Worlds, /) -> Worlds:
        if not a or not b:
            return a
        context = [a]
        while self.nodes[context[-1]][0] == THEN:
            context.append(self.nodes[context[-1]][1])
        if (b := self._given(context, b)) == EMPTY:
            return NONE
        return self.both(a, self._leaf(NEGATION, self.named(b)))

    def _given(self, context: list[Worlds], proofs: Worlds) -> Worlds:
        """Proofs that went on from a context, without it: left in, it could close a cycle."""
        kind, first, rest = self.nodes[proofs]
        if proofs in context:
            return EMPTY
        if kind != THEN or (start := self._given(context, first)) == first:
            return proofs
        return self.both(start, rest)

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        name = variable_key(self.machine, rule, key)
        variable = self._variables.setdefault(name, len(self.choices))
        if variable == len(self.choices):
            declared = self.machine.model.rules[rule]
            shares = declared.probabilities or declared.check(
                [float(evaluate(share)) for share in list_items(probabilities)]
            )
            self.choices.append(Choice(name, rule, copy(key), copy(probabilities), shares))
        return [(index, self.both(worlds, self._leaf(variable, index)))]

    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        raise _Refused

    def is_possible(self, worlds: Worlds) -> bool:
        if worlds > EMPTY:
            raise _Refused
        return worlds == EMPTY

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        if steps > self._most_steps:
            raise _Refused
        return NONE


class _Grounder(Solver):
    def throw(
        self, error: PrologError, frame: Frame, worlds: Worlds, step: Step | None = None
    ) -> Branch:
        if isinstance(error, Interruption):
            return super().throw(error, frame, worlds, step)
        raise _Refused


class GroundProgram:
    """It grows by a piece for each call. A batch gets the pieces that a new one would have given
    it, so that what is drawn does not depend on which batches came before."""

    def __init__(self, machine: WorldsMachine) -> None:
        self.made_for = analysis_of(machine), machine.database.changes
        self.sets = _Clauses(machine)
        self.calls: list[Flat] = []
        self.pieces: list[Piece | None] = []  # None once one has been refused
        self._solver = _Grounder(machine, self.sets)
        self._known: set[int] = set()

    def extend(self, table: Table[Step]) -> None:
        (_, goal), outputs = table.renamed()
        piece = self.piece_of(goal, outputs) if not self.pieces or self.pieces[-1] else None
        self.calls.append(table.call)
        self.pieces.append(piece)

    def piece_of(self, goal: Term, outputs: Term) -> Piece | None:
        try:
            return self._piece(goal, outputs)
        except (_Refused, Unbatchable):
            return None

    def _piece(self, goal: Term, outputs: Term) -> Piece:
        sets, known = self.sets, self._known
        answers = self._solver.answers(goal, outputs, EMPTY)
        answers = [(answer, sets.named(worlds)) for answer, worlds in answers]
        alternatives: Alternatives = {}
        needs: dict[int, list[int]] = {}
        choices: dict[int, list[tuple[int, int]]] = {}
        roots = [node for _, node in answers]
        while roots:
            alternatives |= (found := sets.alternatives(roots, known))
            known.update(found)
            roots = []
            for node, sequences in found.items():
                needs[node] = [part for sequence in sequences for part in sequence]
                for leaf in needs[node]:
                    kind, a, b = sets.nodes[leaf]
                    if kind == LEAF and leaf not in known:
                        known.add(leaf)
                        if a == NEGATION:
                            needs[leaf] = [b]
                            roots.append(b)
                        else:
                            choices.setdefault(a, []).append((leaf, b))
        order = list(components(needs, lambda node: [n for n in needs[node] if n in needs]))
        if any(len(c) > 1 and any(node not in alternatives for node in c) for c in order):
            raise _Refused  # a cycle through negation
        return Piece(answers, alternatives, order, choices)


def ground_program(machine: WorldsMachine, calls: list[Table[Step]]) -> GroundProgram:
    """One that begins with these calls, all but the last of which it has been asked before."""
    program: GroundProgram | None = machine.programs.get(GroundProgram)
    made_for = analysis_of(machine), machine.database.changes
    last = len(calls) - 1
    if (
        program is None
        or program.made_for != made_for
        or program.calls[last : last + 1] not in ([], [calls[last].call])
    ):
        program = machine.programs[GroundProgram] = GroundProgram(machine)
    try:
        for table in calls[len(program.calls) :]:
            program.extend(table)
    except BaseException:  # stopped half way
        del machine.programs[GroundProgram]
        raise
    return program

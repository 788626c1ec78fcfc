"""The examples' probabilities as circuits: the program is grounded once, then only evaluated."""

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ...circuits.circuit import Circuit
from ...inference.exact.grounding import grounding
from ...inference.exact.routes import ExactSets, circuit_for, weights_of
from ...relations.codes import Floats, Positions
from ...terms.errors import PrologError, explained
from ...terms.term import Term, deref
from ...terms.walk import copy, variant_key
from ...worlds.diagrams.choices import NotExact, TooLarge
from ...worlds.diagrams.diagram import FALSE, TRUE
from ..declared import Example
from .unknowns import Unknowns

if TYPE_CHECKING:
    from ..machine import LearningMachine

# A literal is a goal's number, or the complement of that if the goal is to fail.
Pattern = tuple[int, ...]

_MOST_CELLS = 2_000_000  # in one run of a circuit
_MOST_GOALS_GROUNDED = 2000
_SPARSEST_BATCH = 50
_ADVICE = "<advice>"


class Piece(Protocol):
    """The likelihood of some of the distinct examples."""

    rows: Positions

    def expect(self, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Each example's log probability, and each parameter's expected count."""


class Distinct:
    """Examples with the equal ones merged. `of` has the row of each original one."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.goals: list[Term] = []
        numbers: dict[Hashable, int] = {}
        same: dict[int, int] = {}  # by identity, as a table's rows share their goals
        rows: dict[Pattern, int] = {}
        of = []
        for example in examples:
            literals = set()
            for goal, holds in example.literals:
                number = same.get(id(goal))
                if number is None:
                    number = same[id(goal)] = numbers.setdefault(variant_key(goal), len(numbers))
                    self.goals += [copy(goal)] if number == len(self.goals) else []
                literals.add(number if holds else ~number)
            of.append(rows.setdefault(tuple(sorted(literals)), len(rows)))
        self.patterns = list(rows)
        self.of = np.array(of, np.intp)
        self.weights = np.bincount(self.of, [each.weight for each in examples]).astype(np.float64)


class Wired:
    """A circuit whose roots are examples, and the parameter that each of some inputs takes."""

    def __init__(
        self, circuit: Circuit, inputs: Floats, wires: Sequence[tuple[int, int]], rows: Positions
    ) -> None:
        self.rows = rows
        self._circuit = circuit
        self._inputs = inputs
        self._slots, self._positions = np.array(wires, np.intp).reshape(-1, 2).T

    def expect(self, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
        self._inputs[self._slots] = values[self._positions]
        logs, counts = self._run(weights)
        return logs, np.bincount(self._positions, counts[self._slots], len(values)).astype(float)

    def _run(self, weights: Floats) -> tuple[Floats, Floats]:
        run = self._circuit.run(self._inputs)
        return run.logs[:, 0], run.counts(weights[:, None])[:, 0]


class _Batched(Wired):
    """One root, run for all the examples side by side. Each allows some of the last inputs."""

    allowed: np.ndarray[tuple[int, int], np.dtype[np.bool_]]

    def _run(self, weights: Floats) -> tuple[Floats, Floats]:
        logs, counts = [], np.zeros(len(self._inputs))
        width = max(_MOST_CELLS // self._circuit.size, 1)
        for first in range(0, len(weights), width):
            allowed = self.allowed[:, first : first + width]
            inputs = np.repeat(self._inputs[:, None], allowed.shape[1], axis=1)
            inputs[len(inputs) - len(allowed) :] = allowed
            run = self._circuit.run(inputs)
            logs.append(run.logs[0])
            counts += run.counts(weights[None, first : first + width]).sum(axis=1)
        return np.concatenate(logs), counts


def pieces(machine: "LearningMachine", unknowns: Unknowns, examples: Distinct) -> Iterator[Piece]:
    """As few circuits as will fit. Examples that mostly speak of the same goals share one root."""
    pending = [np.arange(len(examples.patterns))]
    may_batch = True
    while pending:
        rows = pending.pop()
        patterns = [examples.patterns[row] for row in rows.tolist()]
        numbers = sorted({max(literal, ~literal) for pattern in patterns for literal in pattern})
        usual = sum(map(len, patterns)) / len(patterns)
        batches = may_batch and len(rows) > 2 and 1 < usual > len(numbers) / _SPARSEST_BATCH
        if batches or len(rows) == 1 or len(numbers) <= _MOST_GOALS_GROUNDED:
            try:
                goals = {number: examples.goals[number] for number in numbers}
                yield _piece(machine, unknowns, goals, patterns, rows, batches)
                continue
            except (TooLarge, NotExact) as error:
                if len(rows) == 1 or isinstance(error, NotExact):
                    raise _without_advice(error) from None
        may_batch = may_batch and not batches
        pending += np.array_split(rows, 2 if may_batch else min(len(rows), 16))


def _without_advice(error: PrologError) -> PrologError:
    """Exact inference would send the user to a sampler, and none of those learns."""
    _, formal, context = error.term
    sentences = deref(context[2]).text.split(". ")
    kept = [each.rstrip(".") for each in sentences if _ADVICE not in each and "mc_" not in each]
    message = ". ".join([*kept, "Learning needs exact inference on each example."])
    return explained(formal, message, error.place)


def _piece(
    machine: "LearningMachine",
    unknowns: Unknowns,
    goals: dict[int, Term],
    patterns: list[Pattern],
    rows: Positions,
    batches: bool,
) -> Piece:
    first = next(iter(goals.values()), "true")
    with grounding(machine, first, keeps_impossible=bool(unknowns.tables)) as ground:
        sets = ground.sets
        sets.advice = lambda: _ADVICE
        formulas = {number: ground.holds(goal) for number, goal in goals.items()}
        if not batches:
            roots = [_conjunction(sets, formulas, pattern) for pattern in patterns]
            circuit = circuit_for(sets, roots)
            return Wired(circuit, weights_of(sets, circuit), _wires(sets, unknowns), rows)
        circuit = circuit_for(sets, [TRUE], list(formulas.values()), batch=len(rows))
    piece = _Batched(circuit, weights_of(sets, circuit), _wires(sets, unknowns), rows)
    denied = {n: 2 * i + 1 for i, n in enumerate(goals)} | {~n: 2 * i for i, n in enumerate(goals)}
    piece.allowed = np.ones((2 * len(goals), len(rows)), bool)
    columns = np.repeat(np.arange(len(rows)), [len(pattern) for pattern in patterns])
    piece.allowed[[denied[literal] for pattern in patterns for literal in pattern], columns] = False
    return piece


def _conjunction(sets: ExactSets, formulas: dict[int, int], pattern: Pattern) -> int:
    parts = [formulas[n] if n >= 0 else sets.negate(formulas[~n]) for n in pattern]
    return FALSE if FALSE in parts else reduce(sets.joined, parts, TRUE)


def _wires(sets: ExactSets, unknowns: Unknowns) -> list[tuple[int, int]]:
    wires: list[tuple[int, int]] = []
    for variable in sets.variables:
        wires += zip(variable.slots, unknowns.of_variable(variable) or (), strict=False)
    for conditional in sets.conditionals:
        if span := unknowns.tables.get(conditional.rule.id):
            wires += enumerate(range(span.start, span.stop), conditional.first_slot)
    return wires


def probabilities(machine: "LearningMachine", goals: Sequence[Term]) -> Floats:
    """Of each goal, under the model as it is."""
    examples = Distinct([Example([(goal, True)], "") for goal in goals])
    logs = np.zeros(len(examples.patterns))
    for piece in pieces(machine, Unknowns(machine, {}), examples) if goals else ():
        logs[piece.rows] = piece.expect(np.zeros(0), np.ones(len(piece.rows)))[0]
    found: Floats = np.minimum(np.exp(logs), 1)[examples.of]
    return np.where(found > 1 - 1e-14, 1.0, found)

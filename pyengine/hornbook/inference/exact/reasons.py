"""What one circuit for a query and its evidence can tell: how likely a set of choices is given
the evidence, and how the answer moves with each probability."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import islice
from math import fsum, log
from typing import NamedTuple

import numpy as np

from ...circuits.derivations import derivations
from ...circuits.layers import Arithmetic, Floats
from ...model.rules import Kind
from ...terms.walk import variant_key
from ...worlds.diagrams.diagram import Outgrown
from ...worlds.diagrams.variables import NO_OUTCOME
from ...worlds.sets import Worlds
from .proofs import best_proofs
from .routes import ExactSets, circuit_for, weigh, weights_of
from .search import Choice

EXPLANATIONS = 5
_MOST_CANDIDATES = 100
_SEARCH_STEPS, _SEARCH_STEPS_A_GATE = 50_000, 4
_MOST_CELLS = 3_000_000  # to spend on weighing candidates
_NETWORK_ENTRIES = 40


class Sensitivity(NamedTuple):
    choice: Choice  # the first of the choices that share this probability
    shared: bool  # by all the groundings of a clause
    derivative: float


class Reasons:
    def __init__(self, sets: ExactSets, query: Worlds, given: Worlds) -> None:
        self.sets, self.query, self.given = sets, query, given
        self.evidence, shares = weigh(sets, given, [query])
        self.probability = shares[0] if shares else 0.0
        self._circuit = circuit_for(sets, [given, sets.both(given, query)])
        self._weights = weights_of(sets, self._circuit)
        self._run = self._circuit.run(self._weights)

    def explanations(
        self, worlds: Worlds, most: int = EXPLANATIONS
    ) -> list[tuple[float, list[Choice]]]:
        """The proofs of a formula that are likeliest given the evidence, among the hundred that
        are likeliest beforehand. If the formula holds the evidence, those are the same."""
        sets = self.sets
        affordable = max(most, min(_MOST_CANDIDATES, _MOST_CELLS // self._circuit.size))
        steps = _SEARCH_STEPS + _SEARCH_STEPS_A_GATE * len(sets.gates)
        found: list[tuple[float, list[Choice]]] = []
        with suppress(Outgrown):
            for _, choices in islice(best_proofs(sets, [worlds], steps), affordable):
                if chance := self._posterior(choices):
                    found = sorted([*found, (chance, choices)], key=lambda pair: -pair[0])[:most]
                bound = self._log_prior(choices) - self._run.logs[0, 0]
                if len(found) == most and bound <= log(found[-1][0]) + 1e-9:
                    break
        if not found and worlds == self.query and self.probability:
            found = [(self._posterior(path := self._likeliest_world()), path)]
        return found

    def _log_prior(self, choices: list[Choice]) -> float:
        return fsum([log(self.sets.variables[v].probabilities[outcome]) for v, outcome in choices])

    def _posterior(self, choices: list[Choice]) -> float:
        weights = self._weights.copy()
        for variable, outcome in choices:
            slots = self.sets.variables[variable].slots
            for i, slot in enumerate(slots):
                weights[slot] = i == outcome
        gain = self._circuit.run(weights).logs[0, 0] - self._run.logs[0, 0]
        return min(1.0, float(np.exp(self._log_prior(choices) + gain)))

    def _likeliest_world(self) -> list[Choice]:
        """Choices that settle both query and evidence, where the proofs are too many to search."""
        slots = next(derivations(self._circuit.run(self._weights, Arithmetic.BEST), [1]))[1]
        return sorted(filter(None, map(self.sets.choice_at, slots)))

    def sensitivities(self) -> list[Sensitivity]:
        """The derivative of the answer with respect to a head's probability, while the clause's
        other outcomes give way in proportion. The largest come first."""
        totals: dict[Hashable, float] = {}
        firsts: dict[Hashable, tuple[Choice, bool]] = {}
        for choice, slope in self._slopes():
            variable = self.sets.variables[choice[0]]
            rule, outcome = variable.rule, variable.outcomes[choice[1]]
            shared = rule.probabilities is not None or (
                rule.kind is Kind.SWITCH and bool(rule.place)
            )
            if rule.sampled is not None or outcome != NO_OUTCOME:
                name = (rule.id, None if shared else choice[0], variant_key(outcome))
                firsts.setdefault(name, (choice, shared))
                totals[name] = totals.get(name, 0) + slope
        found = [Sensitivity(*firsts[name], total) for name, total in totals.items()]
        return sorted(found, key=lambda s: (-round(abs(s.derivative), 12), s.choice))

    def _slopes(self) -> Iterator[tuple[Choice, float]]:
        sets, answer = self.sets, float(self.probability)
        uses, gains = [self._run.counts(np.array(seeds))[:, 0] for seeds in ([1, 1], [-1, 1])]
        gains *= answer
        # A network has too many rows to make a variable of each, so only the telling ones are.
        slopes = np.zeros(len(gains))
        for conditional in sets.conditionals:
            cells = slice(
                conditional.first_slot, conditional.first_slot + len(conditional.table.chances)
            )
            rows = gains[cells].reshape(-1, conditional.width)
            slopes[cells] = _against_the_rest(
                self._weights[cells].reshape(rows.shape), rows
            ).ravel()
        for slot in np.argsort(-np.abs(slopes))[:_NETWORK_ENTRIES].tolist():
            if slopes[slot]:
                sets.choice_at(slot)
        for number, variable in enumerate(sets.variables):
            slots = list(variable.slots)
            if variable.rule.id >= 0 and uses[slots].any():
                own = _against_the_rest(self._weights[slots], gains[slots]).tolist()
                yield from (((number, i), slope) for i, slope in enumerate(own))


def _against_the_rest(chances: Floats, gains: Floats) -> Floats:
    """From derivatives by the logarithms of a variable's probabilities, along the last axis."""

    def others(values: Floats) -> Floats:
        before, after = np.zeros_like(values), np.zeros_like(values)
        before[..., 1:] = values[..., :-1].cumsum(-1)
        after[..., :-1] = values[..., :0:-1].cumsum(-1)[..., ::-1]
        return before + after

    rest = others(chances)
    with np.errstate(all="ignore"):
        return np.where((chances > 0) & (rest > 0), gains / chances - others(gains) / rest, 0)

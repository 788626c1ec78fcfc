"""Sets that record proofs: `both` is one proof after another, and `either` a choice of proofs."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from ...model.distributions.single import outcomes
from ...model.rules import Rule
from ...prolog.arithmetic import evaluate
from ...terms.errors import resource_error
from ...terms.term import Term, Var, deref, is_compound, list_items
from ...terms.walk import copy, is_ground, variant_key
from ..keys import Flat
from ..machine import WorldsMachine
from ..nature import SET, Nature
from ..search import Branch, Frame, Search, Step
from ..sets import READING, Outcomes, Worlds
from ..shared.calls import SharedCall
from ..shared.recording import EMPTY, LEAF, NONE, NamingTables, Recording
from ..table import Table


class NoForest(Exception):
    """The goal's probability is not a sum of products, or cannot be shown to be."""


class Switch(NamedTuple):
    """Its outcomes are drawn values, or for a nonterminal the numbers of its rules."""

    rule: Rule
    name: Term
    outcomes: list[Term]
    probabilities: list[float]


class _Call(SharedCall):
    def merge(self, solver: Search, goal: Term, frame: Frame, worlds: Worlds) -> Branch:
        if self.nature.chooses and self.observed(solver, frame) != SET:
            raise NoForest
        return super().merge(solver, goal, frame, worlds)


class _Tables(NamingTables):
    def may_cycle(self, nature: Nature) -> bool:
        return False  # a negation that depends on a reading leaves no forest anyway

    def record(self, table: Table[Step], flat: Flat, variables: int, worlds: Worlds) -> bool:
        is_new = super().record(table, flat, variables, worlds)
        if is_new and variables:  # an open answer shares no part with others
            assert isinstance(self.sets, Proofs)
            self.sets.cells += len(flat)
        return is_new


class Proofs(Recording):
    """A leaf is a reading: a switch and an outcome."""

    strategy = replace(Recording.strategy, call=_Call, tables=_Tables)
    counts_readings = False

    def __init__(self, machine: WorldsMachine) -> None:
        super().__init__()
        self.machine = machine
        self.switches: list[Switch] = []
        self.cells = 0  # of answers with variables, which count as nodes do
        self._readings: dict[Hashable, Outcomes] = {}

    def without(self, a: Worlds, b: Worlds, /) -> Worlds:
        """A cut or a negation can be followed only if no switch was read on the way to it."""
        if not a or not b:
            return a
        if b not in (a, EMPTY):
            raise NoForest
        return NONE

    def is_possible(self, worlds: Worlds) -> bool:
        if worlds > EMPTY:
            raise NoForest
        return worlds == EMPTY

    def settled(self, worlds: Worlds) -> Worlds:
        return NONE  # another proof would leave the switches elsewhere

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        return [(index, self.both(worlds, self._read(rule, key, None)[index][1]))]

    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        readings = self._read(rule, key, distribution)
        if type(value) is not Var and type(value) is not tuple:
            readings = [pair for pair in readings if type(pair[0]) is not str or pair[0] == value]
        return [(term, self.both(worlds, reading)) for term, reading in readings]

    def _read(self, number: int, key: Term, distribution: Term) -> Outcomes:
        if not is_compound(key, READING, 1):
            raise NoForest
        name = variant_key(key[1])
        if name not in self._readings:
            rule = self.machine.model.rules[number]
            if distribution is None:
                listed: list[tuple[Term, float]] | None = list(enumerate(rule.probabilities or ()))
            else:
                listed = outcomes(copy(distribution), evaluate)
            if listed is None or not is_ground(key):
                raise NoForest
            values, chances = [x for x, _ in listed], [float(p) for _, p in listed]
            self.switches.append(Switch(rule, copy(deref(key[1])), values, chances))
            self._readings[name] = [
                (value, self.add(LEAF, len(self.switches) - 1, at) if chances[at] else NONE)
                for at, value in enumerate(values)
            ]
        return self._readings[name]

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        if len(self.nodes) + self.cells > (limit := self.machine.model.settings["node_limit"]):
            message = (
                f"The proofs of this query have outgrown the limit of {limit:,} nodes, which"
                " set_pita(node_limit, N) changes. If the query leaves a sentence unbound, there"
                " may be no end to them: mc_sample_arg_first/4 samples sentences."
            )
            raise resource_error("node_limit", message)
        return NONE


class OneProof(Proofs):
    """The one world whose switches give just these outcomes, by name and in order."""

    counts_readings = True
    follows_every_outcome = False

    def __init__(self, machine: WorldsMachine, sequences: dict[Hashable, list[Term]]) -> None:
        super().__init__(machine)
        self.sequences = sequences

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        switch, count = list_items(key)
        outcomes = self.sequences.get(variant_key(switch), [])[count - 1 : count]
        return [(outcome, worlds) for outcome in outcomes]

    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        return self.choose(rule, key, distribution, value, worlds)

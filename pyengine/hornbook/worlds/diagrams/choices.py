"""The solver's sets for exact inference: formulas over the random choices that it has met."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from math import fsum
from typing import TYPE_CHECKING

from ...model.analysis import analysis_of
from ...model.distributions.single import outcomes
from ...model.rules import FRESH, Kind, Model, Rule, place_of_definition, remainder, variable_key
from ...prolog.arithmetic import evaluate
from ...terms.errors import PrologError, explained
from ...terms.place import Place
from ...terms.term import Term, deref, indicator, list_items
from ...terms.walk import copy, is_ground
from ..sets import Outcomes, Sets, Worlds
from .compiler import Compiled, compile_formulas
from .diagram import FALSE, TRUE
from .formulas import Formulas
from .sweep import Outgrown

if TYPE_CHECKING:
    from ...prolog.machine import Machine

NO_OUTCOME = -1  # the outcome in which a clause selects none of its heads

# What a variable and a part of its key cost, against a gate.
_VARIABLE_COST, _KEY_PARTS_A_GATE = 6, 8
_CALLS_BETWEEN_REPORTS = 5


@dataclass(eq=False, repr=False)
class RandomVariable:
    """Only the outcomes that can happen are listed: a head's index, or a drawn value."""

    rule: Rule
    key: Term
    outcomes: list[Term]
    probabilities: list[float]


class SymbolicSets(Formulas, Sets):
    """`advice` is the sampling query to offer where exact inference cannot serve. Choices of the
    kind `open_kind` are left open, as if each were the toss of a coin."""

    symbolic = True
    everything = TRUE

    def __init__(
        self, machine: "Machine", advice: Callable[[], str], open_kind: Kind | None = None
    ) -> None:
        super().__init__()
        self.machine = machine
        self.variables: list[RandomVariable] = []
        self.literals: list[list[Worlds]] = []
        self.limit: int = machine.state(Model).settings["node_limit"]
        self.show_progress: Callable[[str, int, int | None, str], None] = lambda *_: None
        self._rules = machine.state(Model).rules
        self._advice = advice
        self._open_kind = open_kind
        self._known: dict[Hashable, Outcomes] = {}
        self._size = 0  # of the variables and their keys, in gates
        self._longest_key = 0

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        name = variable_key(self.machine, deref(rule), key)
        heads = self._known.get(name)
        if heads is None:
            heads = self._known[name] = self._new_choice(
                self._rules[deref(rule)], key, probabilities
            )
            self._count_key(len(name))
        index, literal = heads[deref(index)]
        chosen = self.both(worlds, literal)
        return [(index, chosen)] if chosen else []

    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        is_fresh = type(key := deref(key)) is str and key == FRESH
        name = () if is_fresh else variable_key(self.machine, deref(rule), key)
        values = None if is_fresh else self._known.get(name)
        if values is None:
            values = self._known[name] = self._new_draw(self._rules[deref(rule)], key, distribution)
            self._count_key(len(name))
        if type(value := deref(value)) in (str, int):
            values = [
                pair for pair in values if type(pair[0]) is not type(value) or pair[0] == value
            ]
        return [(term, part) for term, literal in values if (part := self.both(worlds, literal))]

    def _count_key(self, length: int) -> None:
        self._size += _VARIABLE_COST + length // _KEY_PARTS_A_GATE
        if length > self._longest_key:
            # Keys that keep growing are the mark of endless proofs, and ever slower to handle.
            self._longest_key = length
            self._size += 2 * length

    def _new_choice(self, rule: Rule, key: Term, listed: Term) -> Outcomes:
        chances = (0.5,) if rule.kind is self._open_kind else rule.probabilities
        if chances is None:
            if not is_ground(listed):
                message = "A probability of this clause has no value when its choice is made."
                raise explained("instantiation_error", message, rule.place)
            chances = rule.check([float(evaluate(term)) for term in list_items(listed)])
        possible = [(i, p) for i, p in [*enumerate(chances), (NO_OUTCOME, remainder(chances))] if p]
        literals = dict(self._new_variable(rule, key, possible))
        return [(index, literals.get(index, FALSE)) for index in range(len(chances))]

    def _new_draw(self, rule: Rule, key: Term, distribution: Term) -> Outcomes:
        name = indicator(deref(distribution))[0]
        possible = None if name == "user" else outcomes(copy(distribution), evaluate)
        if possible is None:
            message = (
                f"Exact inference needs a finite list of outcomes, which this clause's {name}"
                f" distribution does not have. Sample instead: {self._advice()}"
            )
            raise explained(("domain_error", "finite_distribution", name), message, rule.place)
        return self._new_variable(rule, key, possible) if possible else []

    def _new_variable(self, rule: Rule, key: Term, possible: list[tuple[Term, float]]) -> Outcomes:
        terms = [term for term, _ in possible]
        if len(possible) == 1:
            return [(terms[0], TRUE)]
        chances = [float(probability) for _, probability in possible]
        if abs((total := fsum(chances)) - 1) > 1e-13:
            chances = [probability / total for probability in chances]
        self.variables.append(RandomVariable(rule, copy(key), terms, chances))
        self.literals.append(self.new_variable(len(terms)))
        return list(zip(terms, self.literals[-1], strict=True))

    def unknown(self, answer: Term, place: Place | None) -> Worlds:
        return super().unknown(answer, place or place_of_definition(self.machine, answer))

    def side_effect(self, goal: Term) -> None:
        """Printing is let through: it happens once for each proof, not for each world."""
        traits = analysis_of(self.machine).of_goal(goal)
        if traits.changes_state or traits.chance:
            super().side_effect(goal)

    def is_possible(self, worlds: Worlds) -> bool:
        if worlds in (FALSE, TRUE):
            return worlds == TRUE
        return self.has_witness(worlds) or self.compile([worlds]).roots[0] != FALSE

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        if len(self.gates) + self._size > self.limit:
            raise self.too_large(
                f"This query has met {len(self.variables):,} random choices and is still growing,"
                " so its proofs may have no end. A depth bound would give a lower bound:"
                " set_pita(depth_bound, true).",
                self.variables[-1].rule if self.variables else None,
            )
        self.show_progress("Finding proofs", len(self.variables), None, "random choices")
        return FALSE

    def compile(self, roots: list[Worlds], on_top: Collection[int] = ()) -> Compiled:
        count = len(self.variables)
        calls = 0

        def show(fraction: float) -> None:
            nonlocal calls
            calls += 1
            if calls % _CALLS_BETWEEN_REPORTS == 0:
                self.show_progress("Compiling", int(fraction * count), count, "random choices")

        try:
            return compile_formulas(self, roots, self.limit, show, on_top)
        except Outgrown:
            pass  # raised below, once the traceback has let go of the diagrams
        uses = Counter(variable.rule for variable in self.variables).most_common(1)
        raise self.too_large(
            f"The decision diagram for this query's {count:,} random choices has outgrown its"
            f" limit of {self.limit:,} nodes, which set_pita(node_limit, N) changes.",
            uses[0][0] if uses else None,
        )

    def too_large(self, cause: str, rule: Rule | None = None) -> PrologError:
        message = f"{cause} Sampling can answer it: {self._advice()}"
        return explained(("resource_error", "node_limit"), message, rule.place if rule else None)

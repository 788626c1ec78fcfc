"""The solver's sets for exact inference: formulas over the random choices that it has met."""

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from math import fsum
from typing import Any

from ...model.analysis import analysis_of
from ...model.conditional import ConditionalTable
from ...model.distributions.single import outcomes
from ...model.rules import Kind, Rule, place_of_definition, remainder, variable_key
from ...prolog.arithmetic import evaluate
from ...terms.errors import PrologError, explained
from ...terms.place import Place
from ...terms.term import Term, deref, indicator, list_items, make_list
from ...terms.walk import copy, is_ground
from ..keys import Flat, Ground
from ..machine import WorldsMachine
from ..sets import Outcomes, Worlds
from ..shared.sets import SharedSets
from .compiler import Compiled, compile_formulas
from .diagram import FALSE, TRUE, Outgrown
from .formulas import Formulas
from .totals import running_totals
from .variables import NO_OUTCOME, Conditional, RandomVariable, Total

# What a variable and a part of its key cost, against a gate.
_VARIABLE_COST, _KEY_PARTS_A_GATE = 6, 8
_CALLS_BETWEEN_REPORTS = 5
_ENTRIES_A_NODE = 80  # of tables, in the memory that they take
_NO_RULE = Rule(-1, Kind.CHOICE, (), (), "true", ())


class TooLarge(PrologError):
    """Exact inference would pass its limit."""


class NotExact(PrologError):
    """The model has something that exact inference cannot serve at any size."""


class SymbolicSets(Formulas, SharedSets):
    """`advice` says what to do where exact inference cannot serve. Choices of the kind `open_kind`
    are left open, as if each were the toss of a coin."""

    everything = TRUE

    def __init__(
        self,
        machine: WorldsMachine,
        advice: Callable[[], str],
        open_kind: Kind | None = None,
        keeps_impossible: bool = False,
    ) -> None:
        super().__init__()
        self.machine = machine
        self.advice = advice
        self.keeps_impossible = keeps_impossible  # outcomes of probability 0, for a learner
        self.variables: list[RandomVariable] = []
        self.conditionals: list[Conditional] = []
        self.totals: list[Total] = []
        self.literals: list[list[Worlds]] = []
        self.chances = array("d")  # by slot
        self.limit: int = machine.model.settings["node_limit"]
        self.show_progress: Callable[[str, int, int | None, str], None] = lambda *_: None
        self.has_side_effects = False
        self.network: Any = None  # as tables were last found in these formulas
        self._open_kind = open_kind
        self._known: dict[Hashable, Outcomes] = {}
        self._listed: dict[Flat, list[tuple[Term, float]]] = {}  # by ground distribution
        self._owners: list[tuple[int, int | Conditional]] = []  # of the slots from each one on
        self._rows: dict[tuple[Conditional, int], list[tuple[int, Worlds]]] = {}
        self._size = 0  # of the variables and their keys, in gates
        self._longest_key = 0
        self.cycle_width = 0  # of the cycle that was last refused

    @property
    def slots(self) -> int:
        return len(self.chances)

    @property
    def most_entries(self) -> int:
        return self.limit * _ENTRIES_A_NODE

    def allow(self, limit: int) -> None:
        """Start a query that may add so many nodes."""
        self.limit, self._size, self.cycle_width = limit, -len(self.gates), 0

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        index, literal = self.heads(deref(rule), key, probabilities)[deref(index)]
        chosen = self.both(worlds, literal)
        return [(index, chosen)] if chosen else []

    def heads(self, rule: int, key: Term, probabilities: Term) -> Outcomes:
        """For each head of a clause, the worlds in which its choice falls on that head."""
        name = variable_key(self.machine, rule, key)
        heads = self._known.get(name)
        if heads is None:
            heads = self._new_choice(self.machine.model.rules[rule], key, probabilities)
            self._remember(name, heads)
        return heads

    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        name = variable_key(self.machine, rule := deref(rule), key)
        values = self._known.get(name)
        if values is None:
            values = self._new_draw(self.machine.model.rules[rule], key, distribution)
            self._remember(name, values)
        if type(value := deref(value)) in (str, int):
            values = [
                pair for pair in values if type(pair[0]) is not type(value) or pair[0] == value
            ]
        return [(term, part) for term, literal in values if (part := self.both(worlds, literal))]

    def _remember(self, name: Sequence[Hashable], outcomes: Outcomes) -> None:
        self._known[name] = outcomes
        self._size += _VARIABLE_COST + len(name) // _KEY_PARTS_A_GATE
        if len(name) > self._longest_key:
            # Keys that keep growing are the mark of endless proofs, and ever slower to handle.
            self._longest_key = len(name)
            self._size += 2 * len(name)

    def _new_choice(self, rule: Rule, key: Term, listed: Term) -> Outcomes:
        chances = (0.5,) if rule.kind is self._open_kind else rule.probabilities
        if chances is None:
            if not is_ground(listed):
                message = "A probability of this clause has no value when its choice is made."
                raise explained("instantiation_error", message, rule.place)
            chances = rule.check([float(evaluate(term)) for term in list_items(listed)])
        possible = [(i, p) for i, p in enumerate(chances) if p or self.keeps_impossible]
        if left := remainder(chances):
            possible.append((NO_OUTCOME, left))
        literals = dict(self._new_variable(rule, key, possible))
        return [(index, literals.get(index, FALSE)) for index in range(len(chances))]

    def may_choose(self, rule: Rule, head: int) -> bool:
        """Whether a clause with constant probabilities can select this head."""
        assert rule.probabilities is not None
        return (
            bool(rule.probabilities[head]) or self.keeps_impossible or rule.kind is self._open_kind
        )

    def _new_draw(self, rule: Rule, key: Term, distribution: Term) -> Outcomes:
        name, written = indicator(deref(distribution))[0], self.key_of(distribution, {}, 0)
        possible = self._listed.get(written)
        if possible is None and name != "user":
            possible = outcomes(copy(distribution), evaluate)
            if possible and type(written[0]) is Ground:
                self._listed[written] = possible
        if possible is None:
            message = (
                f"Exact inference needs a finite list of outcomes, which this clause's {name}"
                f" distribution does not have. Sample instead: {self.advice()}"
            )
            formal = ("domain_error", "finite_distribution", name)
            raise NotExact(explained(formal, message).term, rule.place)
        return self._new_variable(rule, key, possible) if possible else []

    def _new_variable(self, rule: Rule, key: Term, possible: list[tuple[Term, float]]) -> Outcomes:
        terms = [term for term, _ in possible]
        if len(possible) == 1:
            return [(terms[0], TRUE)]
        chances = [float(probability) for _, probability in possible]
        if abs((total := fsum(chances)) - 1) > 1e-13:
            chances = [probability / total for probability in chances]
        slots = self._new_slots(chances, len(self.variables))
        literals = self._register(RandomVariable(rule, copy(key), terms, chances, slots))
        return list(zip(terms, literals, strict=True))

    def _new_slots(self, chances: Sequence[float], owner: int | Conditional) -> range:
        self._owners.append((first := self.slots, owner))
        self.chances.extend(chances)
        return range(first, self.slots)

    def _register(self, variable: RandomVariable) -> list[Worlds]:
        self.variables.append(variable)
        self.literals.append(self.new_variable(len(variable.outcomes)))
        return self.literals[-1]

    def indicator(self, slot: int) -> list[Worlds]:
        """The outcomes of a variable that is no part of the model: this slot and the next."""
        return self._register(RandomVariable(_NO_RULE, "", [0, 1], [1.0, 1.0], (slot, slot + 1)))

    def conditional(
        self, rule: Rule, table: ConditionalTable, parents: list[list[Worlds]]
    ) -> list[Worlds]:
        """The worlds of each state of a network's variable, given those of its parents'."""
        width, number = len(table.states), len(self.gates)
        made = Conditional(parents, width, number, rule, table, self.slots, self._choice_in)
        self._new_slots(table.chances, made)
        self.conditionals.append(made)
        return self.states_of(made)

    def _choice_in(self, conditional: Conditional, row: int) -> list[tuple[int, Worlds]]:
        if (conditional, row) not in self._rows:
            table, first = conditional.table, conditional.first_slot + row * conditional.width
            chances = table.row(row)
            states = [i for i, p in enumerate(chances) if p or self.keeps_impossible]
            variable = RandomVariable(
                conditional.rule,
                make_list(table.given(row)),
                [table.states[i] for i in states],
                [chances[i] for i in states],
                [first + i for i in states],
            )
            literals = self._register(variable) if len(states) > 1 else [TRUE]
            self._rows[conditional, row] = list(zip(states, literals, strict=True))
        return self._rows[conditional, row]

    def choice_at(self, slot: int) -> tuple[int, int] | None:
        """The variable and the position of its outcome; None if there was no other outcome."""
        first, owner = self._owners[bisect_right(self._owners, slot, key=lambda o: o[0]) - 1]
        if isinstance(owner, int):
            return owner, slot - first
        row, state = divmod(slot - first, owner.width)
        literal = dict(owner.outcomes(row))[state]
        return None if literal == TRUE else self.gates[literal][1:]

    def summarised(self, summary: Term, answers: Outcomes) -> Outcomes | None:
        return running_totals(self, summary, answers, self.totals, self.limit)

    def unknown(self, answer: Term, place: Place | None) -> Worlds:
        return super().unknown(answer, place or place_of_definition(self.machine, answer))

    def side_effect(self, goal: Term) -> None:
        """Printing is let through: it happens once for each proof, not for each world."""
        traits = analysis_of(self.machine).of_goal(goal)
        if traits.changes_state or traits.chance:
            super().side_effect(goal)
        self.has_side_effects = True

    def is_possible(self, worlds: Worlds) -> bool:
        if worlds in (FALSE, TRUE):
            return worlds == TRUE
        return self.has_witness(worlds) or self.is_satisfiable(worlds)

    def is_satisfiable(self, worlds: Worlds) -> bool:
        return self.compile([worlds]).roots[0] != FALSE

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

    def try_to_compile(
        self, roots: list[Worlds], on_top: Collection[int] = (), effort: int | None = None
    ) -> Compiled | None:
        calls = 0

        def show(fraction: float) -> None:
            nonlocal calls
            calls += 1
            if calls % _CALLS_BETWEEN_REPORTS == 0:
                count = len(self.variables)
                self.show_progress("Compiling", int(fraction * count), count, "random choices")

        try:
            return compile_formulas(self, roots, self.limit, show, on_top, effort)
        except Outgrown as outgrown:
            self.cycle_width = max(outgrown.args, default=0)
            return None

    def compile(self, roots: list[Worlds], on_top: Collection[int] = ()) -> Compiled:
        compiled = self.try_to_compile(roots, on_top)
        if compiled is None:
            raise self.too_wide("")
        return compiled

    def too_wide(self, tables: str) -> TooLarge:
        """`tables` is a sentence on why they cannot serve either."""
        if self.cycle_width and not tables:
            tables = f"This query's width is at least {self.cycle_width}, in a cycle of its atoms. "
        uses = Counter(variable.rule for variable in self.variables).most_common(1)
        return self.too_large(
            f"{tables}The decision diagram for this query's"
            f" {len(self.variables) or len(self.conditionals):,} random choices would outgrow its"
            f" limit of {self.limit:,} nodes, which set_pita(node_limit, N) changes.",
            uses[0][0] if uses else None,
        )

    def too_large(self, cause: str, rule: Rule | None = None) -> TooLarge:
        message = f"{cause} Sampling can answer it: {self.advice()}"
        error = explained(("resource_error", "node_limit"), message)
        return TooLarge(error.term, rule.place if rule else None)

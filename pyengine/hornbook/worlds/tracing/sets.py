"""The solver's sets for fitting: formulas over choices, observations and comparisons."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...circuits.tape.nodes import Node, Number
from ...model.analysis import analysis_of
from ...model.distributions import Distribution, Support, read, single
from ...model.distributions.counts import ABOVE, ROUNDING
from ...model.rules import Rule, remainder, variable_key
from ...terms.errors import PrologError
from ...terms.place import Place
from ...terms.term import NIL, Term, Var, is_compound, list_items, make_list, split_list
from ...terms.walk import copy, variant_key
from ..sets import Outcomes, Worlds
from ..shared.sets import SharedSets
from . import constraints
from .arithmetic import is_integer, number_of
from .calls import Branching, TracedCall, TracedTables
from .events import FALSE, TRUE
from .observing import Observing
from .variables import Choice, Draw, Name, Symbol, Untraceable, flattened

if TYPE_CHECKING:
    from ...model.machine import ModelMachine

GAP = "missing"  # what a table has in an empty field
_MOST_VALUES_BRANCHED = 300
_WIDEST_SEARCHED, _MOST_SEARCHED = 24, 60  # variables, and formulas


def is_gap(value: Term) -> bool:
    return type(value) in (str, float) and (value == GAP or value != value)


class Trace(Observing, Branching):
    """`watch` is told of the steps taken, and may give up by raising `Untraceable`."""

    everything = TRUE
    has_varying_terms = True
    strategy = replace(SharedSets.strategy, call=TracedCall, tables=TracedTables)

    def __init__(self, machine: ModelMachine, watch: Callable[[int], None]) -> None:
        super().__init__()
        self.machine = machine
        self.rules: list[Rule] = machine.model.rules
        self.named: dict[Name, Choice | Draw | None] = {}  # None has no value in any world
        self.forks, self.at_hand = set(), {}
        self.gaps = 0
        self._watch = watch
        self._steps = 0

    def finish(self) -> None:
        super().finish()
        self.at_hand = {}

    def has_branched(self) -> bool:
        """Whether the solver may have gone where no world does."""
        return self.has_hidden_choices or any(
            type(v) is not Draw or v.observations[1:] for v in self.variables
        )

    def _number(self, expression: Term) -> Number:
        return number_of(self.tape, expression)

    def calculate(self, expression: Term, worlds: Worlds) -> Term:
        number = number_of(self.tape, expression)
        if type(number) is not Node:
            return number
        return self.term(number, int if is_integer(expression) else float)

    def compare(self, comparison: str, left: Term, right: Term, worlds: Worlds) -> Worlds:
        x, y = number_of(self.tape, left), number_of(self.tape, right)
        is_known = type(x) is not Node and type(y) is not Node
        are_integers = not is_known and is_integer(left) and is_integer(right)
        return self.both(worlds, self.relation(comparison, x, y, are_integers))

    def constrain(self, goal: Term, worlds: Worlds) -> Worlds | None:
        return constraints.constrain(self, self.machine.slopes, goal, worlds)

    def is_observed(self, term: Term) -> bool:
        return self.machine.linker.coroutining and constraints.has_slope(
            self.machine.slopes, variant_key(term)
        )

    def choose(
        self, rule: Term, key: Term, probabilities: Term, index: Term, worlds: Worlds
    ) -> Outcomes:
        name = variable_key(self.machine, rule, key)
        choice = self.named.get(name)
        self.has_hidden_choices |= choice is not None  # an observed choice is asked for once
        if choice is None:
            choice = self.named[name] = self._heads(name, self.rules[rule], probabilities)
        assert type(choice) is Choice
        if index not in choice.positions:
            return []
        mask = choice.mask(choice.positions.index(index))
        return [(index, self.both(worlds, self.literal(choice.number, mask)))]

    def _heads(self, name: Name, rule: Rule, listed: Term) -> Choice:
        shares = list(rule.probabilities or map(self._number, list_items(listed)))
        if any(type(share) is Node for share in shares):
            left = 1 - self.tape.total(shares)
            known = [share for share in shares if type(share) is not Node]
            rule.check(known if type(left) is Node else [*known, 1 - left - sum(known)])
            shares.append(left if type(left) is Node or left > ROUNDING else 0.0)
        else:
            shares = list(rule.check(shares))
            shares.append(remainder(shares))
        return self._choice(name, shares)

    def _choice(self, name: Name, shares: list[Number]) -> Choice:
        positions = [position for position, share in enumerate(shares) if share]
        choice = Choice(len(self.variables), name, positions, [shares[i] for i in positions])
        self.variables.append(choice)
        return choice

    def draw(
        self, rule: Term, key: Term, distribution: Term, value: Term, worlds: Worlds
    ) -> Outcomes:
        if is_compound(distribution, "user", 1):
            raise Untraceable("a distribution is defined in Prolog, with user/1")
        name = variable_key(self.machine, rule, key)
        if name not in self.named:
            try:
                self.named[name] = self._new_draw(name, *read(distribution, self._number))
            except PrologError as error:
                error.place = error.place or self.rules[rule].place
                raise
        variable = self.named[name]
        if variable is None:
            return []
        if isinstance(variable, Choice):
            return self._listed_terms(variable, value, worlds)
        if is_gap(value):
            self.gaps += 1
            return [(value, worlds)]
        wanted = self._wanted(variable, value)
        if wanted is None:
            if type(value) in (float, int, str):
                self.refused = variable, value
                return []
            return self._unobserved(variable, worlds)
        log_slope = 0.0
        if variable.distribution.continuous and self.machine.linker.coroutining:
            log_slope = self.tape.log(abs(self.machine.slopes.of(value)))
        return [(value, self.both(worlds, self.observe(variable, wanted, log_slope)))]

    def _new_draw(
        self, name: Name, distribution: Distribution, parameters: list[Any]
    ) -> Choice | Draw | None:
        is_finite = distribution.support is Support.FINITE
        if not _check_known(distribution, parameters, is_finite):
            return None
        if not is_finite:
            self.variables.append(draw := Draw(len(self.variables), name, distribution, parameters))
            return draw
        terms, shares = parameters
        total = self.tape.total(shares)
        choice = self._choice(name, [self.tape.over(share, total) for share in shares])
        choice.terms = [copy(terms[position]) for position in choice.positions]
        return choice

    def _listed_terms(self, choice: Choice, value: Term, worlds: Worlds) -> Outcomes:
        assert choice.terms is not None
        kind = type(value)
        outcomes = [
            (copy(term), self.both(worlds, self.literal(choice.number, choice.mask(outcome))))
            for outcome, term in enumerate(choice.terms)
            if kind not in (str, int) or type(term) is not kind or term == value
        ]
        self.has_hidden_choices |= len(outcomes) > 1
        return outcomes

    def _wanted(self, draw: Draw, value: Term) -> Any:
        """The number or list that a draw is asked to have, if it is all there."""
        distribution = draw.distribution
        kinds = (float, int) if distribution.continuous else (int,)
        if not distribution.is_vector:
            if type(value) is Symbol and distribution.continuous and not draw.inputs:
                return value.node
            return value if type(value) in kinds else None
        items, tail = split_list(value)
        return items if tail == NIL and all(type(item) in kinds for item in items) else None

    def _unobserved(self, draw: Draw, worlds: Worlds) -> Outcomes:
        distribution, parameters = draw.distribution, draw.parameters
        high = distribution.bounds(*parameters)[1]
        if distribution.listed and type(high) is not Node and high <= _MOST_VALUES_BRANCHED:
            values = list(distribution.listed(*parameters) or ())
            if 0 < len(values) <= _MOST_VALUES_BRANCHED + 1:
                self.has_hidden_choices = True
                events = [self.observe(draw, self._wanted(draw, term)) for term in values]
                return [(v, self.both(worlds, e)) for v, e in zip(values, events, strict=True)]
        if not draw.inputs:
            lengths = [len(part) for part in parameters if type(part) is list]
            draw.inputs = [self.tape.input() for _ in range(lengths[0] if lengths else 1)]
            self.owners.update(dict.fromkeys(draw.inputs, draw))
        terms = [self.term(node, float if distribution.continuous else int) for node in draw.inputs]
        return [(make_list(terms) if distribution.is_vector else terms[0], worlds)]

    def map(
        self, term: Term, function: Callable[[Term], Any], variables: dict[Var, int], worlds: Worlds
    ) -> Outcomes:
        raise Untraceable("a builtin other than arithmetic is given a drawn number")

    def side_effect(self, goal: Term) -> None:
        traits = analysis_of(self.machine).of_goal(goal)
        if traits.changes_state or traits.chance:
            super().side_effect(goal)

    def is_possible(self, worlds: Worlds) -> bool:
        """Searches a formula of few variables, and takes any other to be possible."""
        pending, seen = [worlds], {FALSE}
        while pending:
            if (event := pending.pop()) not in seen:
                span = self.newest[event >> 1] - self.oldest[event >> 1]
                if event == TRUE or span > _WIDEST_SEARCHED or len(seen) > _MOST_SEARCHED:
                    return True
                seen.add(event)
                variable = self.first_variable(event)
                outcomes = self.variables[variable].outcomes()
                pending += [self.assuming(event, variable, outcome, {}) for outcome in outcomes]
        return False

    def unknown(self, answer: Term, place: Place | None) -> Worlds:
        raise Untraceable("the evidence depends on a cycle of rules")

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        self._steps += self.review_period
        self._watch(self._steps)
        return FALSE


def _check_known(distribution: Distribution, parameters: list[Any], is_finite: bool) -> bool:
    """Refuse the parameters that are known and out of range. False if there is no value."""
    if not any(type(x) is Node for x in flattened(parameters[1] if is_finite else parameters)):
        return single.check(distribution, parameters) != ABOVE
    for declared, given in list(zip(distribution.parameters, parameters, strict=True))[is_finite:]:
        for number in flattened(given):
            if type(number) is not Node and not declared.domain.holds(number):
                raise distribution.refuse(declared, number)
    if distribution.straying is not None:
        chance = parameters[distribution.straying]
        if type(chance) is not Node and not 0 <= chance <= 1:
            raise Untraceable("a probability is outside its range")
    return True

"""A set of rules with fitted strengths, and its merit: the fit, less a price for each rule."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from math import log

import numpy as np

from ...relations.codes import Floats, Mask, Positions
from ...terms.term import Term, conjunction
from ...terms.walk import copy, variables
from ..annotated import Annotated, Chance
from ..fitting.noisy_or import NoisyOr
from .parts import Head, Part

# Made-up examples, which keep a rule from certainty, and an example from being held impossible.
_AGAINST_EACH_RULE, _FOR_THE_DEFAULT = 0.3, 0.5
_PRICE_OF_A_RULE, _LEAST_GOAL_PRICE, _MOST_GOAL_PRICE = 0.4, 1.0, 4.0
_DEVIANCE_FOR_FULL_PRICES = 200


def smoothed(counts: Floats, is_default: Mask, positive: Mask, weights: Floats) -> NoisyOr:
    """A made-up example has a rule's usual number of groundings, or more would be a gain."""
    usual: Floats = np.maximum(counts.sum(axis=1) / np.maximum((counts > 0).sum(axis=1), 1), 1)
    fired = np.where(is_default, _FOR_THE_DEFAULT, 0.0)
    idle = (_AGAINST_EACH_RULE * usual).astype(np.float64)
    return NoisyOr(counts, positive, weights, fired, idle)


class Rule:
    """With no parts it is the head's default, which holds for whatever no other rule explains."""

    def __init__(self, head: Head, parts: tuple[Part, ...]) -> None:
        self.head = head
        self.parts = parts
        self.length = sum(len(part.goals) for part in parts)
        self.variables = sum(len(part.own) for part in parts)
        self.steps = sum(part.steps for part in parts)

    @cached_property
    def counts(self) -> Floats:
        return reduce(np.multiply, [part.counts for part in self.parts], self.head.root.counts)

    @property
    def binds_outputs(self) -> bool:
        return all(
            typed.is_input or any(part.named[variable].is_input for part in self.parts)
            for variable, typed in self.head.named.items()
        )

    def without(self, *dropped: Part) -> "Rule":
        parts = list(self.parts)
        for part in dropped:
            parts.remove(part)
        return Rule(self.head, tuple(parts))

    def adding(self, part: Part) -> "Rule":
        return Rule(self.head, (*self.parts, part)) if part.goals else self

    def simpler(self) -> Iterator["Rule"]:
        for part in self.parts:
            assert part.parent is not None
            yield self.without(part).adding(part.parent)
            if part.parent.goals:
                yield self.without(part)

    def guarded(self) -> "Rule":
        """With goals that bind the head's variables, if they hold alike in every example."""
        rule, family = self, self.head.root.family
        language, unbound = self.head.language, set(self.head.named)
        for row in np.flatnonzero((family.counts == self.counts).all(axis=1)).tolist():
            longer = rule.adding(family.part(row))
            fits = longer.variables + len(self.head.named) <= language.most_variables
            fits &= longer.length <= language.longest and longer.steps <= language.most_refinements
            if fits and (bound := unbound.intersection(variables(("", *longer.parts[-1].goals)))):
                rule, unbound = longer, unbound - bound
        return rule

    def clause(self, chance: Chance) -> Annotated:
        goals: list[Term] = []
        for part in self.parts:
            renamed: dict[Term, Term] = {variable: variable for variable in self.head.named}
            goals += [copy(goal, renamed) for goal in part.goals]
        _, head, body = copy((":-", self.head.atom, conjunction(goals)))
        return Annotated((head,), (chance,), body)


class Task:
    """The examples that some rules are to explain, and what a rule costs."""

    def __init__(self, positive: Mask, weights: Floats) -> None:
        self.positive = positive
        self.weights = weights
        total = float(weights.sum())
        self.rate = (float(weights @ positive) + 0.5) / (total + 1)
        deviance = -total * (self.rate * log(self.rate) + (1 - self.rate) * log(1 - self.rate))
        # A handful of examples could never pay the full price, and would get no rule at all.
        # Further goals get no discount: among long rules, some always fit a handful by chance.
        self._scale = min(1.0, deviance / _DEVIANCE_FOR_FULL_PRICES)
        self._rule_price = _PRICE_OF_A_RULE * log(1 + total)
        # Where examples are plenty, a goal that matters shows clearly, and chance can be shut out.
        self._goal_price = min(max(log(deviance / 20), _LEAST_GOAL_PRICE), _MOST_GOAL_PRICE)

    def price(self, length: Floats | Positions | int) -> Floats | float:
        return self._scale * (self._rule_price + self._goal_price) + self._goal_price * (length - 1)


class Theory:
    def __init__(self, task: Task, rules: Sequence[Rule], start: Floats | None = None) -> None:
        self.task = task
        self.rules = list(rules)
        self.counts = np.array([rule.counts for rule in rules])
        is_default = np.array([not rule.parts for rule in rules])
        likelihood = smoothed(self.counts, is_default, task.positive, task.weights)
        self.strengths, fit, _ = likelihood.solve(start, tolerance=1e-2, most_steps=30)
        self.merit = fit - float(sum(task.price(rule.length) for rule in rules if rule.parts))

    @property
    def size(self) -> int:
        return sum(1 for rule in self.rules if rule.parts)

    def adding(self, rule: Rule) -> "Theory":
        start = np.append(self.strengths, 0.1 / max(float(rule.counts.max()), 1))
        return Theory(self.task, [*self.rules, rule], start)

    def replacing(self, position: int, rule: Rule | None) -> "Theory":
        rules = [*self.rules[:position], *filter(None, [rule]), *self.rules[position + 1 :]]
        start = self.strengths if rule else np.delete(self.strengths, position)
        return Theory(self.task, rules, np.maximum(start, 0.02))

    def pruned(self) -> "Theory":
        """Without the rules that do not earn their price, the least useful first."""
        theory = self
        while theory.size:
            surplus = theory._worth() - [theory.task.price(rule.length) for rule in theory.rules]
            surplus[[not rule.parts for rule in theory.rules]] = np.inf
            weakest = int(surplus.argmin())
            if (
                surplus[weakest] > 0
                or (less := theory.replacing(weakest, None)).merit < theory.merit
            ):
                break
            theory = less
        return theory

    def _worth(self) -> Floats:
        """About what the fit would lose without each rule, by Wald's statistic."""
        holds = np.clip(-np.expm1(-self.strengths @ self.counts), 1e-6, 1)
        information = (self.counts * (self.task.weights * (1 - holds) / holds)) @ self.counts.T
        variances = np.linalg.inv(information + 1e-6 * np.eye(len(information))).diagonal()
        worth: Floats = self.strengths**2 / np.maximum(variances, 1e-12) / 2
        return worth

    def simplified(self) -> "Theory":
        """With goals dropped from rules wherever that does no harm."""
        theory = self
        for position in range(len(self.rules)):
            while True:
                shorter = [
                    r for r in theory.rules[position].simpler() if r.parts and r.binds_outputs
                ]
                trials = [theory.replacing(position, rule) for rule in shorter]
                best = max(trials, key=lambda trial: trial.merit, default=None)
                if best is None or best.merit < theory.merit:
                    break
                theory = best
        return theory.pruned()


class Promise:
    """What rules would add to a theory's fit, estimated for a matrix of them without refitting.

    It is the score test, with the directions that the theory already has projected out.
    """

    def __init__(self, theory: Theory) -> None:
        task, counts = theory.task, theory.counts
        holds = np.clip(-np.expm1(-theory.strengths @ counts), task.rate / 20, 1 - 1e-3)
        residuals = task.weights * (task.positive - holds) / holds
        self._information = task.weights * (1 - holds) / holds
        own = (counts * self._information) @ counts.T
        ridge = np.diag(own.diagonal() * 1e-6 + 1e-9)
        basis = np.linalg.solve(np.linalg.cholesky(own + ridge), counts)
        residuals -= (basis @ residuals) @ basis * self._information
        # Whole numbers, so that equal rows get exactly equal sums.
        marks = np.random.default_rng(0).integers(1, 2**20, len(holds)).astype(np.float64)
        self._columns = np.vstack([residuals, task.weights, marks, basis * self._information]).T

    def of(self, counts: Floats, factor: Floats) -> tuple[Floats, Floats]:
        """For each row times `factor`: the gain, and a number that tells it from unequal rows."""
        sums = counts @ (self._columns * factor[:, None])
        pull, mass, marks, shared = np.maximum(sums[:, 0], 0), sums[:, 1], sums[:, 2], sums[:, 3:]
        whole = (counts * counts) @ (self._information * factor * factor)
        information = np.maximum(whole - (shared * shared).sum(axis=1), 1e-3 * whole) + 1e-9
        # The test is quadratic, where the gain on rare events grows only as a Poisson count's.
        excess = np.maximum(pull / (mass + 1e-300), 1e-3)
        bend = ((1 + excess) * np.log1p(excess) - excess) / excess**2
        return pull * pull / information * bend, marks

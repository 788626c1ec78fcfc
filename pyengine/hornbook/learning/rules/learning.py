"""From examples and a language to a program."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...prolog.database import Key
from ...relations.codes import Floats, Mask, Positions
from ...terms.errors import explained
from ...terms.term import Term, Var, indicator, new_var
from ...terms.walk import copy
from ..annotated import Chance
from ..cases import Cases, declared_predicates
from ..fitting.noisy_or import NoisyOr, probabilities_of
from ..groundings import Calls, Groundings
from ..lifted import Instance, instances
from ..modes import CONSTANT, OUTPUT, Mode, head_modes
from ..results import Learnt, watched
from ..settings import Settings
from ..supervised import Fitted, lifted_result
from .language import Language, Typed
from .parts import Head
from .search import Search
from .theory import Task, smoothed

if TYPE_CHECKING:
    from ..machine import LearningMachine

# The search looks at no more of each kind; the rules that it finds are fitted on all.
_MOST_SEARCHED = 4000

_Pattern = tuple[Term, dict[Var, Typed], Mask]  # a head, its variables, and the examples it matches


class RuleLearner:
    def __init__(self, machine: "LearningMachine", cases: Cases, seed: int) -> None:
        self._machine = machine
        self._cases = cases
        self._settings = Settings(machine)
        self._calls = Calls(machine)
        self._random = np.random.default_rng(seed)
        self._searches: list[Search] = []
        self._heads: list[Head] = []
        self._notes: list[str] = []
        limits = ("max_clauses", "max_rules", "max_iter_structure")
        self._most_clauses: int = min(self._settings[name] for name in limits)

    def learn(self) -> Fitted:
        modes, outputs = head_modes(self._machine), declared_predicates(self._machine, "output")
        if not any(mode.key in outputs for mode in modes):
            name, arity = outputs[0]
            shape = f"{name}({', '.join(['+type'] * arity)})" if arity else name
            message = f"To learn rules, give the shape of their heads, as in modeh(*, {shape})."
            raise explained(("existence_error", "mode_declaration", ("/", name, arity)), message)
        tasks = [task for key in outputs for task in self._tasks(key, modes)]
        with watched(self._machine, "Searching", "rules scored", self._so_far) as step:
            for done, (heads, task) in enumerate(tasks):
                left = self._most_clauses - sum(search.theory.size for search in self._searches)
                share = -(-left // (len(tasks) - done))
                self._heads += heads
                self._searches.append(Search(heads, task, self._settings["beamsize"], share))
                self._searches[-1].on_step = step
                self._searches[-1].run()
        return self._result()

    def _so_far(self) -> tuple[int, Learnt]:
        return sum(search.scored for search in self._searches), self._result().learnt

    def _result(self) -> Fitted:
        rules = [rule for search in self._searches for rule in search.theory.rules]
        rules = sorted((r for r in rules if r.binds_outputs), key=lambda rule: not rule.parts)
        del rules[self._most_clauses :]
        # A default that stands alone is the whole answer, and should say what it is about.
        explained_heads = {rule.head for rule in rules if rule.parts}
        shown = [rule if rule.head in explained_heads else rule.guarded() for rule in rules]
        clauses = [rule.clause(Chance(None, True)) for rule in shown]
        cases = self._cases
        found = instances(self._calls, clauses, cases.atoms, self._settings.is_set("single_var"))
        strengths = self._strengths(found, np.array([not rule.parts for rule in rules]))
        kept = np.flatnonzero(probabilities_of(strengths) > self._settings["min_probability"])
        fitted = lifted_result(self._machine, cases, [found[i] for i in kept], strengths[kept])
        scored = sum(search.scored for search in self._searches)
        fitted.learnt.summary += f" (the best of {scored:,} rules scored)"
        fitted.learnt.notes += self._notes
        if left_out := sum(head.too_large for head in self._heads):
            fitted.learnt.notes.append(
                f"{left_out:,} refinements were left out: they had too many groundings, left a"
                " variable unbound, or compared what is no number."
            )
        return fitted

    def _strengths(self, found: Sequence[Instance], is_default: Mask) -> Floats:
        if not found:
            return np.zeros(0)
        counts, cases = np.array([each.counts for each in found]), self._cases
        if self._settings.is_given("smoothing"):
            made_up = np.full(len(found), self._settings["smoothing"])
            return (
                NoisyOr(counts, cases.positive, cases.weights, made_up, made_up).solve().strengths
            )
        return smoothed(counts, is_default, cases.positive, cases.weights).solve().strengths

    def _tasks(self, key: Key, modes: list[Mode]) -> Iterator[tuple[list[Head], Task]]:
        """Heads that share no example, as those of two classes, are learnt apart."""
        keyed = (key[0], key[1] + 1)
        rows = [row for row, atom in enumerate(self._cases.atoms) if indicator(atom) == keyed]
        if not rows:
            return
        cases = self._cases.take(np.array(rows, np.intp))
        scope = Groundings(self._calls, cases.atoms)
        groups: list[tuple[list[_Pattern], Mask]] = []
        for pattern in [p for m in modes if m.key == key for p in _patterns(m, scope, cases)]:
            near = [group for group in groups if (group[1] & pattern[2]).any()]
            groups = [group for group in groups if not (group[1] & pattern[2]).any()]
            matched = np.any([pattern[2], *[group[1] for group in near]], axis=0)
            groups.append(([*[each for group in near for each in group[0]], pattern], matched))
        language, single_var = Language(self._machine, key), self._settings.is_set("single_var")
        if unused := ", ".join(sorted(f"{name}/{arity}" for name, arity in language.undetermined)):
            self._notes.append(f"No determination/2 lets rules for {key[0]}/{key[1]} use {unused}.")
        if not language.modes:
            self._notes.append(f"No modeb/2 and determination/2 give {key[0]}/{key[1]} a body.")
        if any(
            len(named) > language.most_variables for group in groups for _, named, _ in group[0]
        ):
            self._notes.append(f"The head of {key[0]}/{key[1]} has more variables than max_var.")
        for patterns, matched in groups:
            own = self._sample(cases.take(np.flatnonzero(matched)))
            scope = Groundings(self._calls, own.atoms)
            heads = [
                Head(*each[:2], scope, language, own.positive, single_var) for each in patterns
            ]
            yield heads, Task(own.positive, own.weights)

    def _sample(self, cases: Cases) -> Cases:
        """Where one kind is thinned, its weights grow to keep the balance."""
        kept: list[Positions] = []
        factors = []
        for rows in (np.flatnonzero(cases.positive), np.flatnonzero(~cases.positive)):
            kept.append(np.sort(self._random.permutation(rows)[:_MOST_SEARCHED]))
            factors.append(max(len(rows) / _MOST_SEARCHED, 1))
        sample = cases.take(np.concatenate(kept))
        scales = np.where(sample.positive, *factors) / min(factors)
        return Cases(sample.atoms, sample.positive, sample.weights * scales)


def _patterns(mode: Mode, scope: Groundings, cases: Cases) -> Iterator[_Pattern]:
    """A head for each of the constants that a mode's `#type` takes in the positive examples."""
    arguments = [new_var() for _ in mode.slots]
    slots = dict(zip(arguments, mode.slots, strict=True))
    holes = [variable for variable, slot in slots.items() if slot.kind == CONSTANT]
    named = {v: Typed(s.type, 0, s.kind != OUTPUT) for v, s in slots.items() if v not in holes}
    atom = mode.atom(arguments)
    for values, counts in zip(*scope.counts_by(scope.start(atom), holes), strict=True):
        if counts @ cases.positive > 0:
            filled = {v: v for v in named} | dict(zip(holes, values, strict=True))
            yield copy(atom, filled), named, counts > 0

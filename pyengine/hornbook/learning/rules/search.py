"""The search: rounds of a beam over rules, each aimed at what the theory so far gets wrong."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, Protocol

import numpy as np

from ...relations.codes import Floats, Positions
from .parts import Head, Part
from .theory import Promise, Rule, Task, Theory

BEAM = 6
_TRIED = 4  # rules fitted in earnest at each choice
_OPENING_JOINS = 250
_STOCK = 100


class _Shelf(Protocol):
    """Parts, of which only those that are picked need to be made."""

    counts: Floats
    lengths: Positions
    variables: Positions
    steps: Positions

    def part(self, row: int) -> Part: ...


class _Stock:
    """The parts that a rule may gain: all of one step, and the most promising longer ones."""

    def __init__(self, head: Head, promise: Promise, task: Task) -> None:
        shelves = head.families
        counts = np.concatenate([shelf.counts for shelf in shelves])
        lengths, variables, steps = (
            np.concatenate([getattr(shelf, name) for shelf in shelves])
            for name in ("lengths", "variables", "steps")
        )
        gains, marks = promise.of(counts, head.root.counts)
        order = np.argsort(task.price(lengths) - gains, kind="stable")
        order = order[np.sort(np.unique(marks[order], return_index=True)[1])]
        rows = np.union1d(order[:_STOCK], np.arange(len(head.root.family.counts)))
        self.counts, self.lengths = counts[rows], lengths[rows]
        self.variables, self.steps = variables[rows], steps[rows]
        self._places = [(shelf, row) for shelf in shelves for row in range(len(shelf.counts))]
        self._rows = rows

    def part(self, row: int) -> Part:
        shelf, own = self._places[int(self._rows[row])]
        return shelf.part(own)


class _Candidate(NamedTuple):
    score: float
    mark: float
    rule: Rule


class Search:
    """`theory` is always the best so far."""

    def __init__(self, heads: Sequence[Head], task: Task, beam: int, most_rules: int) -> None:
        self.theory = Theory(task, [Rule(head, ()) for head in heads])
        self.scored = 0
        self.on_step: Callable[[], None] = lambda: None
        self._heads = heads
        self._task = task
        self._width = min(beam, BEAM)
        self._most_rules = most_rules

    def run(self) -> Theory:
        if self._task.positive.all():
            return self.theory
        for head in self._heads:
            self._open(head)
        while True:
            before = self.theory.merit
            self._choose_from(self._round())
            self.theory = self.theory.simplified()
            self.on_step()
            if self.theory.merit < before + 0.1 * self._task.price(1):
                return self.theory

    def _open(self, head: Head) -> None:
        """Refine short parts breadth first. A goal that only brings in a variable gains nothing
        by itself, so no beam would keep it."""
        queue, seen = [head.root], set()
        for part in queue:
            if head.joins > _OPENING_JOINS:
                return
            family = part.family
            self.on_step()
            opening = np.flatnonzero(family.variables > len(part.own))
            support = (family.counts[opening] > 0) @ (self._task.positive * 1.0)
            for row in opening[np.argsort(-support, kind="stable")][:24].tolist():
                child = family.part(row)
                types = tuple(child.named[variable].type for variable in child.named)
                if (key := (child.counts.tobytes(), types, child.goals[-1][0])) not in seen:
                    seen.add(key)
                    queue.append(child)

    def _round(self) -> list[Rule]:
        promise = Promise(self.theory)
        stocks = {head: _Stock(head, promise, self._task) for head in self._heads}
        found: dict[Hashable, _Candidate] = {}
        beam, best, idle = list(self.theory.rules), -np.inf, 0
        while beam and idle < 2:
            level = [
                candidate
                for rule in beam
                for rest, shelf in self._moves(rule, stocks[rule.head])
                for candidate in self._best_of(promise, rest, shelf)
            ]
            level.sort(key=lambda candidate: (-candidate.score, candidate.rule.length))
            beam = []
            for candidate in level:
                key = (candidate.mark, candidate.rule.variables)
                if key not in found:
                    found[key] = candidate
                    beam.append(candidate.rule)
            del beam[self._width :]
            top = level[0].score if level else best
            best, idle = (top, 0) if top > best + 1e-6 else (best, idle + 1)
            self.on_step()
        return [candidate.rule for candidate in found.values() if candidate.rule.binds_outputs]

    def _moves(self, rule: Rule, stock: _Shelf) -> Iterator[tuple[Rule, _Shelf]]:
        """What stays of a rule, beside the parts that may complete it."""
        head, language = rule.head, rule.head.language
        if rule.steps >= language.most_refinements or rule.length >= language.longest:
            return
        yield rule, stock
        open_parts = [part for part in rule.parts if part.own]
        for part in open_parts:
            yield rule.without(part), part.family
        for first, second in combinations(open_parts if language.links else (), 2):
            yield rule.without(first, second), head.union(first, second).family

    def _best_of(self, promise: Promise, rest: Rule, shelf: _Shelf) -> Iterator[_Candidate]:
        language = rest.head.language
        gains, marks = promise.of(shelf.counts, rest.counts)
        lengths = shelf.lengths + rest.length
        room = language.most_variables - len(rest.head.named) - rest.variables
        fits = (lengths <= language.longest) & (shelf.variables <= room) & (marks > 0)
        rows = np.flatnonzero(fits & (shelf.steps + rest.steps <= language.most_refinements))
        scores = gains - self._task.price(lengths)
        self.scored += len(rows)
        for row in rows[np.argsort(-scores[rows], kind="stable")][: self._width].tolist():
            part = shelf.part(row)
            if part not in rest.parts or part.counts.max() > 1:
                yield _Candidate(scores[row], marks[row], rest.adding(part))

    def _choose_from(self, pool: list[Rule]) -> None:
        """Add rules while one raises the merit, letting each push out those that it outdoes."""
        if not pool:
            return
        counts = np.array([rule.counts for rule in pool])
        prices = self._task.price(np.array([rule.length for rule in pool], float))
        while True:
            gains, marks = Promise(self.theory).of(counts, np.ones(counts.shape[1]))
            order = np.argsort(prices - gains, kind="stable")
            order = order[np.sort(np.unique(marks[order], return_index=True)[1])]
            trials = [self.theory.adding(pool[row]) for row in order[:_TRIED] if gains[row] > 1e-6]
            trials = [trial.pruned() for trial in trials]
            allowed = [trial for trial in trials if trial.size <= self._most_rules]
            best = max(allowed, key=lambda trial: trial.merit, default=None)
            if best is None or best.merit <= self.theory.merit + 1e-2:
                return
            self.theory = best
            self.on_step()

"""A body's parts: groups of goals that share variables besides the head's.

A body's groundings in an example are the product of its parts', so a part is joined once, and
serves in every rule that has it.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from ...relations.codes import Declined, Floats, Mask
from ...relations.table import Table
from ...terms.term import Term, Var
from ...terms.walk import copy, variables, variant_key
from ..groundings import Groundings
from .constants import most_supported, with_candidates
from .language import Language, Literal, Refinement, Typed

_MOST_ROWS = 250_000


class Head:
    """A head, and the parts that have been found for its bodies."""

    def __init__(
        self,
        atom: Term,
        named: Mapping[Var, Typed],
        scope: Groundings,
        language: Language,
        positive: Mask,
        single_var: bool,
    ) -> None:
        self.atom = atom
        self.named = named
        self.scope = scope
        self.language = language
        self.positive = positive
        self.single_var = single_var
        self.table = scope.start(atom)
        self.root = Part(self, None, (), named, scope.counts(self.table), 0)
        self.families: list[Family] = []  # all that have been counted
        self.joins = 0
        self.too_large = 0  # refinements left out for their many groundings
        self._unions: dict[tuple[Part, Part], Part] = {}

    def union(self, first: "Part", second: "Part") -> "Part":
        """Two parts as one, for a goal that links them."""
        if (first, second) not in self._unions:
            renamed: dict[Var, Term] = {variable: variable for variable in self.named}
            goals = (*first.goals, *[copy(goal, renamed) for goal in second.goals])
            named = {**{renamed.get(v, v): t for v, t in second.named.items()}, **first.named}
            counts, steps = first.counts * second.counts, first.steps + second.steps
            union = self._unions[first, second] = Part(self, first, goals, named, counts, steps)
            union.sides = (first.own, union.own - first.own)
        return self._unions[first, second]


class Part:
    """`named` holds the head's variables too, and `steps` counts the refinements so far."""

    def __init__(
        self,
        head: Head,
        parent: "Part | None",
        goals: tuple[Term, ...],
        named: Mapping[Var, Typed],
        counts: Floats,
        steps: int,
    ) -> None:
        self.head = head
        self.parent = parent
        self.goals = goals
        self.named = named
        self.counts = counts
        self.steps = steps
        self.own = named.keys() - head.named.keys()
        # A new goal has a variable from each of these.
        self.sides: tuple[set[Var], ...] = (self.own,) if parent else ()

    @cached_property
    def table(self) -> Table:
        if self.parent is None:
            return self.head.table
        table = self.parent.table
        for goal in self.goals[len(self.parent.goals) :]:
            table = self.head.scope.extend(table, goal, _MOST_ROWS)
        return table

    @cached_property
    def family(self) -> "Family":
        """Every refinement of this part that some positive example satisfies."""
        family = Family(self)
        self.head.families.append(family)
        return family


class Family:
    """The refinements of one part. `counts` has a row for each, and a column for each example."""

    def __init__(self, parent: Part) -> None:
        self.parent = parent
        self._recipes: list[tuple[Refinement, Sequence[Term]]] = []
        self._parts: dict[int, Part] = {}
        head = parent.head
        rows = [np.zeros((0, head.scope.size))]
        sizes: list[tuple[int, int]] = []
        for refinement in self._refinements():
            try:
                values, counts = self._count(refinement)
            except Declined:
                head.too_large += 1
                continue
            rows.append(counts)
            self._recipes += [(refinement, constants) for constants in values]
            named = {*parent.named, *[v for literal in refinement for v in literal.gives]}
            size = (len(parent.goals) + len(refinement), len(named) - len(head.named))
            sizes += [size] * len(values)
        counts = np.concatenate(rows)
        self.counts = np.minimum(counts, 1) if head.single_var else counts
        self.lengths, self.variables = np.array(sizes, np.intp).reshape(-1, 2).T
        self.steps = np.full(len(sizes), parent.steps + 1)

    def part(self, row: int) -> Part:
        if row not in self._parts:
            refinement, constants = self._recipes[row]
            parent, named = self.parent, dict(self.parent.named)
            filled = dict(
                zip([h for each in refinement for h in each.holes], constants, strict=True)
            )
            goals = []
            for literal in refinement:
                goal = _goal(literal)
                goals.append(copy(goal, {v: filled.get(v, v) for v in variables(goal)}))
                named.update(literal.gives)
            counts, steps = self.counts[row], parent.steps + 1
            self._parts[row] = Part(
                parent.head, parent, (*parent.goals, *goals), named, counts, steps
            )
        return self._parts[row]

    def _refinements(self) -> Iterator[Refinement]:
        parent, head = self.parent, self.parent.head
        if parent.steps >= head.language.most_refinements or not all(parent.sides):
            return
        seen = {_spelling(goal, parent.named) for goal in (head.atom, *parent.goals)}
        for refinement in head.language.refinements(parent.named):
            used = set(variables(("", *[literal.atom for literal in refinement])))
            is_short = len(parent.goals) + len(refinement) <= head.language.longest
            if is_short and all(side & used for side in parent.sides):
                goals = [("", _goal(literal), *literal.holes) for literal in refinement]
                spelling = _spelling(("", *goals), parent.named)
                if spelling not in seen and _spelling(refinement[0].atom, parent.named) not in seen:
                    seen.add(spelling)
                    yield refinement

    def _count(self, refinement: Refinement) -> tuple[list[list[Term]], Floats]:
        head, table = self.parent.head, self.parent.table
        holes: list[Var] = []
        for literal in refinement:
            head.joins += 1
            if literal.holes:
                table = with_candidates(head.scope, table, literal, _MOST_ROWS)
                holes += literal.holes
            table = head.scope.extend(table, _goal(literal), _MOST_ROWS)
        if holes:
            table = most_supported(table, holes, head.positive)
        values, counts = head.scope.counts_by(table, holes)
        useful = counts @ head.positive > 0
        if all(v in self.parent.named for literal in refinement for v in literal.gives):
            gives_output = any(not typed.is_input for typed in self.parent.named.values())
            if not gives_output and not head.single_var:
                useful &= (counts != self.parent.counts).any(axis=1)
        return [v for v, keep in zip(values, useful.tolist(), strict=True) if keep], counts[useful]


def _goal(literal: Literal) -> Term:
    return ("\\+", literal.atom) if literal.is_negated else literal.atom


def _spelling(goal: Term, named: Mapping[Var, Typed]) -> Hashable:
    """The same for goals that differ only in their new variables."""
    return variant_key(goal, {variable: i for i, variable in enumerate(named)})

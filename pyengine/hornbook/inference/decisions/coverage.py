"""Plans whose effects spread, as in a cascade, judged from behind (Borgs and others 2014).

If a utility is gained wherever any one decision has a live path to it, then one walk back from it
in a sampled world finds all the decisions that would serve there. A plan's value is then the share
of such walks that it covers, and every decision is judged at once.
"""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ...circuits.layers import Cells, Floats
from ...worlds.diagrams.cycles import operands
from ...worlds.diagrams.formulas import AND, IS, NOT, UNKNOWN
from .problem import Plan, Problem
from .sampled import SampledJudge, as_truths
from .search import Judge

_MOST_WALKS, _MOST_LINKS_TRIED, _MOST_COVERS = 400_000, 80_000_000, 3_000_000
_PLACES_AT_ONCE = 8_000_000
_WORK = 500_000_000


def spreading_gates(problem: Problem, groups: list[list[int]]) -> set[int] | None:
    """The gates that depend on a decision; None if one negates such a gate, or needs two."""
    sets = problem.sets
    found = {sets.literals[variable][0] for variable in problem.decisions}
    for group in groups:
        if any(operand in found for gate in group for operand in operands(sets, gate)):
            found.update(group)
            for kind, a, b in [sets.gates[gate] for gate in group]:
                if kind in (AND, NOT) and a in found and b in found:
                    return None
    return found


class CoverageJudge(Judge):
    def __init__(self, sampled: SampledJudge, spreading: set[int], seed: int) -> None:
        super().__init__(problem := sampled.problem)
        self._worlds, self._truths = sampled.worlds, sampled.truths([Plan()])
        # A place is a gate that walks stop at. The decisions come first.
        self._places = {problem.sets.literals[v][0]: i for i, v in enumerate(problem.decisions)}
        self._costs = np.zeros(len(problem.decisions))
        self._base = 0.0
        starts: dict[int, float] = {}
        for gate, worth in problem.stakes:
            self._base += worth * self._truths[gate].bit_count() / self._worlds
            if (literal := problem.sets.unnamed(gate)) in self._places:
                self._costs[self._places[literal]] += worth
            elif gate in spreading:
                starts[gate] = starts.get(gate, 0) + worth
        self._link(spreading, starts)
        self._walk_from({gate: worth for gate, worth in starts.items() if worth}, seed)
        self.steps = _WORK // (len(self._covering) + len(self._worths) + 10_000)

    def _link(self, spreading: set[int], starts: Collection[int]) -> None:
        """From each place, the places that it reaches, and the worlds in which each way is open."""
        sets, places = self.problem.sets, self._places
        uses = Counter(operand for gate in spreading for operand in set(operands(sets, gate)))
        for gate in [*starts, *sorted(spreading)]:
            if uses[gate] != 1 or gate in starts or sets.gates[gate][0] == UNKNOWN:
                places.setdefault(gate, len(places))
        ends: list[int] = []
        opens, counts = [], []
        for place in places:
            before = len(ends)
            pending = [] if sets.gates[place][0] == IS else [(place, (1 << self._worlds) - 1)]
            while pending:
                gate, is_open = pending.pop()
                for operand in operands(sets, gate):
                    if operand not in spreading and sets.gates[gate][0] == AND:
                        is_open &= self._truths[operand]
                for operand in spreading.intersection(operands(sets, gate)):
                    if operand in places:
                        ends.append(places[operand])
                        opens.append(as_truths(is_open, self._worlds))
                    else:
                        pending.append((operand, is_open))
            counts.append(len(ends) - before)
        self._ends, self._counts = np.array(ends, np.intp), np.array(counts, np.intp)
        self._firsts = self._counts.cumsum() - self._counts
        self._opens = np.array(opens, bool).reshape(len(ends), self._worlds).T.ravel()

    def _walk_from(self, starts: dict[int, float], seed: int) -> None:
        """Utilities are picked in proportion to their worth. One that is gained anyway needs no
        decision."""
        generator, worths = np.random.default_rng(seed), np.array(list(starts.values()), float)
        places = np.array([self._places[gate] for gate in starts], np.intp)
        anyway = np.array([as_truths(self._truths[gate], self._worlds) for gate in starts])
        at_once = max(1, min(_PLACES_AT_ONCE // len(self._places), 20_000))
        none = np.zeros(0, np.intp)
        covers, signs = [(none, none)], [np.zeros(0)]
        self._tried = walks = found = 0
        while starts and walks < _MOST_WALKS and self._tried < _MOST_LINKS_TRIED:
            picked = generator.choice(len(starts), at_once, p=abs(worths) / abs(worths).sum())
            worlds = np.sort(generator.integers(self._worlds, size=at_once)).astype(np.intp)
            needed = np.flatnonzero(anyway[picked, worlds] == 0)
            walk, decision = self._reached(needed, places[picked[needed]], worlds)
            covers.append((walk + walks, decision))
            signs.append(np.sign(worths[picked]))
            walks, found = walks + at_once, found + len(walk)
            self.problem.sets.show_progress("Sampling", walks, None, "walks")
            if found > _MOST_COVERS:
                break
        self._covered, self._covering = map(np.concatenate, zip(*covers, strict=True))
        self._worths = np.concatenate(signs) * (abs(worths).sum() / max(walks, 1))

    def _reached(self, walks: Cells, places: Cells, worlds: Cells) -> tuple[Cells, Cells]:
        """Pairs of a walk and a decision that it comes to."""
        count = len(self._places)
        visited = np.zeros(len(worlds) * count, bool)
        found = [keys := walks * count + places]
        while len(keys):
            visited[keys] = True
            walks, places = np.divmod(keys, count)
            ways = self._counts[places]
            links = np.arange(ways.sum()) + (self._firsts[places] - ways.cumsum() + ways).repeat(
                ways
            )
            self._tried += len(links)
            walks = walks.repeat(ways)
            is_open = self._opens[worlds[walks] * len(self._ends) + links]
            keys = walks[is_open] * count + self._ends[links[is_open]]
            found.append(keys := np.unique(keys[~visited[keys]]))
        walks, places = np.divmod(np.concatenate(found), count)
        is_decision = places < len(self._costs)
        return walks[is_decision], places[is_decision]

    def values(self, plans: Sequence[Plan]) -> Floats:
        return np.array([self.neighbours(plan)[-1] for plan in plans])

    def neighbours(self, plan: Plan) -> Floats:
        taken = np.zeros(len(self._costs), bool)
        taken[list(plan)] = True
        is_taken = taken[self._covering]
        counts = np.bincount(self._covered[is_taken], minlength=len(self._worths))
        value = self._base + self._costs[taken].sum() + self._worths[counts > 0].sum()
        # A decision matters to a walk that nothing else covers.
        matters = counts[self._covered] == is_taken
        worths = self._worths[self._covered[matters]]
        gains = self._costs + np.bincount(self._covering[matters], worths, len(taken))
        return np.append(value + np.where(taken, -gains, gains), value)

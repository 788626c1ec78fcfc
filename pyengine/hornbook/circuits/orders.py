"""The order in which to eliminate variables, which decides how large the tables grow.

Finding the best is NP-hard, and a search must not cost more than it saves. So the cheapest rule
goes first, and the dearer ones are tried only while the tables are large (Kjaerulff 1990).
"""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from math import prod
from random import Random
from typing import NamedTuple, TypeAlias

Graph: TypeAlias = dict[int, set[int]]
Step: TypeAlias = tuple[int, set[int]]  # a variable, and its neighbours when it goes

# What one more attempt costs for each variable, in entries of tables.
_ATTEMPT = 10_000
_MOST_ATTEMPTS = 12
# A table that is summed over is seldom held whole. The sum is, and counts for so many entries more.
_HELD = 3
_SLACK = 1_000  # by how much an order may pass the limit, and still show that others may not


class Order(NamedTuple):
    """If the tables would pass the limit, `steps` stops there, and the figures are lower bounds."""

    steps: list[Step]
    entries: int
    width: int  # the most variables in one table


class Problem(NamedTuple):
    scopes: Sequence[Sequence[int]]
    sizes: Mapping[int, int]
    last: Collection[int]  # to be eliminated after all the others
    functions: Mapping[int, Sequence[int]]  # variables that are determined by these others


def best_order(problem: Problem, limit: int) -> Order:
    graph: Graph = {}
    for scope in problem.scopes:
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    for variable, neighbours in graph.items():
        neighbours.remove(variable)
    # A variable whose neighbours all know each other can go at no loss.
    settled = _measured(problem, _simplicial(graph, problem.last), limit)
    if not graph:
        return settled

    def attempt(rule: Callable[[Graph], Iterator[Step]], bound: int) -> Order:
        return _measured(problem, rule({v: near.copy() for v, near in graph.items()}), bound)

    best = attempt(lambda graph: _smallest_first(graph, problem), limit * _SLACK)
    for spent, rule in enumerate(_dearer_rules(problem)):
        is_hopeless = best.entries > limit * _SLACK and spent >= 3
        if best.entries < _ATTEMPT * len(graph) * (1 + 2 * spent) or is_hopeless:
            break
        found = attempt(rule, min(best.entries, limit * _SLACK))
        best = found if found.entries < best.entries else best
    entries, width = settled.entries + best.entries, max(settled.width, best.width)
    return Order(settled.steps + best.steps, entries, width)


def _dearer_rules(problem: Problem) -> Iterator[Callable[[Graph], Iterator[Step]]]:
    ones = dict.fromkeys(problem.sizes, 1)
    yield lambda graph: _least_fill_first(graph, problem, problem.sizes, None)
    yield lambda graph: _in_turn(graph, sorted(graph, key=lambda v: (v in problem.last, v)))
    yield lambda graph: _least_fill_first(graph, problem, ones, None)
    random = Random(0)
    for _ in range(_MOST_ATTEMPTS):
        yield lambda graph: _least_fill_first(graph, problem, problem.sizes, random)


def _measured(problem: Problem, steps: Iterable[Step], bound: int) -> Order:
    size_of, functions = problem.sizes.__getitem__, problem.functions
    taken, entries, width = [], 0, 0
    for step in steps:
        taken.append(step)
        variable, near = step
        size = prod(map(size_of, near), start=size_of(variable) + _HELD)
        if functions:
            whole = near | {variable}
            size //= prod(size_of(v) for v in whole & functions.keys() if whole >= {*functions[v]})
        entries += size
        if len(near) >= width:
            width = len(near) + 1
        if entries > bound:
            break
    return Order(taken, entries, width)


def _remove(graph: Graph, variable: int) -> set[int]:
    near = graph.pop(variable)
    for other in near:
        theirs = graph[other]
        theirs |= near
        theirs.remove(other)
        theirs.remove(variable)
    return near


def _simplicial(graph: Graph, last: Collection[int]) -> Iterator[Step]:
    pending = list(graph)
    while pending:
        variable = pending.pop()
        near = graph.get(variable)
        if near is None or variable in last:
            continue
        for other in near:
            theirs = graph[other]
            if len(theirs) < len(near) or len(near - theirs) > 1:
                break
        else:
            del graph[variable]
            for other in near:
                graph[other].remove(variable)
            pending += near
            yield variable, near


def _in_turn(graph: Graph, variables: list[int]) -> Iterator[Step]:
    for variable in variables:
        yield variable, _remove(graph, variable)


def _smallest_first(graph: Graph, problem: Problem) -> Iterator[Step]:
    size_of, last = problem.sizes.__getitem__, problem.last
    known = {v: (v in last, prod(map(size_of, near)), v) for v, near in graph.items()}
    queue = sorted(known.values())
    while known:
        entry = heapq.heappop(queue)
        if known.get(variable := entry[2]) is entry:
            del known[variable]
            near = _remove(graph, variable)
            yield variable, near
            for v in near:
                known[v] = entry = (v in last, prod(map(size_of, graph[v])), v)
                heapq.heappush(queue, entry)


def _least_fill_first(
    graph: Graph, problem: Problem, weights: Mapping[int, int], random: Random | None
) -> Iterator[Step]:
    """A variable's fill is the weight of the links that its neighbours lack. It is kept up to
    date link by link."""
    weight_of, size_of, last = weights.__getitem__, problem.sizes.__getitem__, problem.last
    fill = {
        v: sum([weights[a] * (sum(map(weight_of, near - graph[a])) - weights[a]) for a in near])
        // 2
        for v, near in graph.items()
    }
    bias = {v: random.uniform(0.6, 1.4) if random else 1 for v in graph}
    known = {v: (v in last, fill[v] * bias[v], prod(map(size_of, graph[v])), v) for v in graph}
    queue = sorted(known.values())
    while known:
        entry = heapq.heappop(queue)
        if known.get(variable := entry[3]) is not entry:
            continue
        del known[variable]
        near = graph[variable]
        yield variable, near
        touched = near.copy()
        for a in near if fill[variable] else ():
            mine = graph[a]
            for b in near - mine - {a}:
                theirs = graph[b]
                common, link = mine & theirs, weights[a] * weights[b]
                for c in common:
                    fill[c] -= link
                fill[a] += weights[b] * sum(map(weight_of, mine - common))
                fill[b] += weights[a] * sum(map(weight_of, theirs - common))
                mine.add(b)
                theirs.add(a)
                touched |= common
        del graph[variable]
        touched.discard(variable)
        for a in near:
            graph[a].remove(variable)
            fill[a] -= weights[variable] * sum(map(weight_of, graph[a] - near))
        for v in touched:
            size = prod(map(size_of, graph[v])) if v in near else known[v][2]
            known[v] = entry = (v in last, fill[v] * bias[v], size, v)
            heapq.heappush(queue, entry)

"""The total weight of a graph's paths, as a number on the tape.

Vertices are eliminated in rounds, no two neighbours in one round. A chain of n steps then takes
log n rounds, and the tape gathers the work of each into a few array operations.
"""

from collections.abc import Callable
from math import inf

from ...circuits.tape.nodes import Node, Number, Tape
from .paths import START, Edge, Paths

_MOST_FILL = 16  # edges made by one elimination; a wider graph is summed from end to end


def is_impossible(log_weight: Number) -> bool:
    return bool((log_weight.constant if type(log_weight) is Node else log_weight) == -inf)


def log_sum(tape: Tape, logs: list[Number]) -> Number:
    while len(logs) > 1:
        pairs = [tape.log_add(a, b) for a, b in zip(logs[::2], logs[1::2], strict=False)]
        logs = pairs + logs[2 * len(pairs) :]
    return logs[0] if logs else -inf


def log_total(tape: Tape, paths: Paths, log_weight: Callable[[Edge], Number]) -> Number:
    leaving: dict[int, dict[int, list[Number]]] = {edge.source: {} for edge in paths.edges}
    entering: dict[int, dict[int, None]] = {edge.target: {} for edge in paths.edges}
    for edge in paths.edges:
        if not is_impossible(weight := log_weight(edge)):
            leaving[edge.source].setdefault(edge.target, []).append(weight)
            entering[edge.target][edge.source] = None

    def eliminate(vertex: int) -> None:
        onward = [(target, log_sum(tape, logs)) for target, logs in leaving.pop(vertex).items()]
        for target, _ in onward:
            del entering[target][vertex]
        for source in entering.pop(vertex):
            first = log_sum(tape, leaving[source].pop(vertex))
            for target, second in onward:
                leaving[source].setdefault(target, []).append(first + second)
                entering[target][source] = None

    def apart(vertices: list[int], is_cheap: Callable[[int, int], bool]) -> list[int]:
        chosen: list[int] = []
        beside: set[int] = set()
        for vertex in vertices:
            if vertex not in beside and is_cheap(len(entering[vertex]), len(leaving[vertex])):
                chosen.append(vertex)
                beside.update(leaving[vertex])
        return chosen

    while inner := [vertex for vertex in leaving if vertex != START]:
        chosen = apart(inner, lambda ins, outs: min(ins, outs) <= 1)
        if 10 * len(chosen) < len(inner):
            chosen = apart(inner, lambda ins, outs: ins * outs <= _MOST_FILL)
        for vertex in chosen if 10 * len(chosen) >= len(inner) else inner:
            eliminate(vertex)
    return log_sum(tape, leaving[START].get(paths.end, []))

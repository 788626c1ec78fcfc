"""A long recurrence v' = a + b*v, rewritten so that its steps need not wait for each other.

Two steps compose into one of the same form, so n steps take log n rounds (a parallel prefix).
"""

from typing import NamedTuple

from .nodes import Node, Number, Tape, reached
from .operations import TIMES
from .walks import Rewriting

_SHORTEST = 16


class _Step(NamedTuple):
    offset: Number
    factor: Number


def shortened(tape: Tape, result: Node) -> Number:
    depths: dict[Node, int] = {}
    links: dict[Node, tuple[Node, Node]] = {}  # from a sum to its product, and the value before
    for node in reached([result]):
        parts = [part for part in node.parts if type(part) is Node]
        deepest = max(parts, key=depths.__getitem__, default=None)
        depths[node] = depths[deepest] + 1 if deepest else 0
        if deepest and node.factors and deepest.operation is TIMES:
            links[node] = deepest, max(deepest.parts, key=depths.__getitem__)
    replacements: dict[Node, Number] = {}
    for last in list(reversed(links)):
        chain = []
        while last in links:
            product, before = links.pop(last)
            chain.append((last, product, before))
            last = before
        if len(chain) >= _SHORTEST and _waits_only_for_itself(chain, depths):
            chain.reverse()
            values = _prefixes([_step(tape, *link) for link in chain], last)
            pairs = zip(chain, values, strict=True)
            replacements.update({node: new for (node, _, _), new in pairs if new is not node})
    return Rewriting(tape, replacements)(result) if replacements else result


def _waits_only_for_itself(chain: list[tuple[Node, Node, Node]], depths: dict[Node, int]) -> bool:
    node, product, before = chain[0]
    others = [part for part in (*node.parts, *product.parts) if part not in (product, before)]
    return all(depths[part] < depths[node] - len(chain) for part in others)


def _step(tape: Tape, node: Node, product: Node, before: Node) -> _Step:
    terms = dict(zip(node.parts, node.factors, strict=True))
    factor = terms.pop(product) * product.parts[product.parts[0] is before]
    return _Step(tape.sum_of(node.constant, terms), factor)


def _prefixes(steps: list[_Step], start: Number) -> list[Number]:
    """The value after each step."""
    pairs = [
        _Step(second.offset + second.factor * first.offset, second.factor * first.factor)
        for first, second in zip(steps[::2], steps[1::2], strict=False)
    ]
    after_pairs = _prefixes(pairs, start) if pairs else []
    values = []
    for position, before in enumerate([start, *after_pairs][: (len(steps) + 1) // 2]):
        values.append(steps[2 * position].offset + steps[2 * position].factor * before)
        values += after_pairs[position : position + 1]
    return values

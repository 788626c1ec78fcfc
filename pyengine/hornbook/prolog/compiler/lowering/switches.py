"""A choice among blocks by the principal functor of a bound term."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ....terms.term import Term
from ...clauses import principal_key
from ..code.instructions import Block, Fail, If, Return
from .matching import Matcher
from .scope import BOUND, Scope, Shape

_MOST_NAMES_IN_TURN = 12


class Case(NamedTuple):
    count_seen: int
    pattern: Term
    code: Callable[[Scope], None] | Return  # what lowers it, or the miss if it has never been seen


def _in_turn(tests: list[tuple[str, Block]], otherwise: Block) -> Block:
    for test, block in reversed(tests):
        otherwise = [If(test, block, otherwise)]
    return otherwise


def _by_halves(number: str, blocks: list[Block], first: int = 0) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    half = len(blocks) // 2
    low, high = _by_halves(number, blocks[:half], first), blocks[half:]
    return [If(f"{number} < {first + half}", low, _by_halves(number, high, first + half))]


def switch(matcher: Matcher, local: str, cases: list[Case], others: Block, scope: Scope) -> None:
    """`others` runs for a variable, and may run for any term that has no case."""
    kind = scope.kinds.get(local, BOUND)
    cases = sorted(cases, key=lambda case: -case.count_seen)
    compounds = [case for case in cases if type(case.pattern) is tuple]
    tests = []
    for _, pattern, lower in cases:
        if type(pattern) is not tuple and (test := matcher.has_key(local, pattern, scope)):
            inner = scope.fork()
            inner.kinds[local] = type(pattern)
            inner.shapes[local] = Shape(principal_key(pattern), [])
            with matcher.code as block:
                matcher.code.add(lower) if isinstance(lower, Return) else lower(inner)
            tests.append((str(test), block))
    if compounds and kind in (BOUND, tuple):
        with matcher.code as block:
            _by_name(matcher, local, compounds, scope)
        if kind is tuple:
            matcher.code.extend(block)
            return
        is_usual = type(cases[0].pattern) is tuple or not cases[0].count_seen
        tests.insert(
            0 if is_usual or len(tests) < 3 else len(tests), (f"type({local}) is tuple", block)
        )
    matcher.code.extend(_in_turn(tests, others))


def _by_name(matcher: Matcher, local: str, cases: list[Case], scope: Scope) -> None:
    code, arities = matcher.code, Counter(case.pattern[0] for case in cases)
    named: dict[str, list[tuple[str, Block]]] = {}
    for _, pattern, lower in cases:
        inner = scope.fork()
        inner.depth += 2
        with code as block:
            if isinstance(lower, Return):
                code.add(lower)
            else:
                matcher.unpack(local, pattern, inner, sure=arities[pattern[0]] > 1)
                lower(inner)
        named.setdefault(pattern[0], []).append((f"len({local}) == {len(pattern)}", block))
    blocks = {
        name: _in_turn(ways, [Fail()]) if len(ways) > 1 else ways[0][1]
        for name, ways in named.items()
    }
    if len(blocks) > _MOST_NAMES_IN_TURN:
        numbers = code.constant({name: n for n, name in enumerate(blocks)}, "cases")
        number = code.assign(f"{numbers}.get({local}[0], {len(blocks)})", "case")
        code.extend(_by_halves(number, [*blocks.values(), [Fail()]]))
    else:
        held = code.assign(f"{local}[0]", "name") if len(blocks) > 2 else f"{local}[0]"
        tests = [(f"{held} == {name!r}", block) for name, block in blocks.items()]
        code.extend(_in_turn(tests, [Fail()]))

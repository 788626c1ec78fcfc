"""A choice among blocks by the principal functor of a bound term."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ....terms.term import Term
from ...clauses import principal_key
from ..code.instructions import Block, Fail, If
from ..profile import Probe
from .matching import Matcher
from .scope import BOUND, Scope, Shape

_MOST_NAMES_IN_TURN = 12


class Case(NamedTuple):
    count_seen: int
    pattern: Term
    lower: Callable[[Scope], None]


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


def switch(
    matcher: Matcher,
    local: str,
    cases: list[Case],
    unseen: list[tuple[Term, Probe]],
    others: Block,
    scope: Scope,
) -> None:
    """`others` runs for a variable, and may run for any term that has no case.

    The `unseen` patterns, each with its probe, lead to a miss.
    """
    cases = sorted(cases, key=lambda case: -case.count_seen)
    kind, in_use = scope.kinds.get(local, BOUND), matcher.code.locals_in_use
    tests: list[tuple[str, Block]] = []
    for _, pattern, lower in cases:
        if type(pattern) is not tuple and (test := matcher.has_key(local, pattern, scope)):
            inner = scope.fork()
            inner.kinds[local] = type(pattern)
            inner.shapes[local] = Shape(principal_key(pattern), [])
            with matcher.code as block:
                lower(inner)
            tests.append((str(test), block))
            matcher.release(in_use, scope)
    is_mostly_atomic = len(tests) > 2 and type(cases[0].pattern) is not tuple
    position = len(tests) if is_mostly_atomic else 0
    for pattern, probe in unseen:
        if type(pattern) is not tuple and (test := matcher.has_key(local, pattern, scope)):
            tests.append((str(test), [matcher.miss(probe, local, scope)]))
    compounds = [case for case in cases if type(case.pattern) is tuple]
    names = {pattern[0]: probe for pattern, probe in unseen if type(pattern) is tuple}
    if (compounds or names) and kind in (BOUND, tuple):
        with matcher.code as block:
            _by_name(matcher, local, compounds, names, scope)
        if kind is tuple:
            matcher.code.extend(block)
            return
        tests.insert(position if compounds else len(tests), (f"type({local}) is tuple", block))
    scope.may_fail()
    matcher.code.extend(_in_turn(tests, others))


def _by_name(
    matcher: Matcher, local: str, cases: list[Case], unseen: dict[str, Probe], scope: Scope
) -> None:
    code, arities = matcher.code, Counter(case.pattern[0] for case in cases)
    is_many = len(arities) > _MOST_NAMES_IN_TURN
    name = code.assign(f"{local}[0]", "name") if len(arities) > 2 else f"{local}[0]"
    in_use = code.locals_in_use
    named: dict[str, list[tuple[str, Block]]] = {}
    for _, pattern, lower in cases:
        inner = scope.fork()
        inner.depth += 2
        with code as block:
            is_shared = arities[pattern[0]] > 1 or pattern[0] in unseen
            matcher.unpack(local, pattern, inner, sure=is_shared)
            lower(inner)
        named.setdefault(pattern[0], []).append((f"len({local}) == {len(pattern)}", block))
        matcher.release(in_use, scope)
    otherwise: Block = [Fail()]
    if unseen:
        probes = code.constant(unseen, "unseen")
        miss = matcher.miss(f"{probes}[{name}]", local, scope)
        otherwise = [If(f"{name} in {probes}", [miss], []), Fail()]
    blocks = {
        key: _in_turn(ways, otherwise) if len(ways) > 1 or key in unseen else ways[0][1]
        for key, ways in named.items()
    }
    if is_many:
        numbers = code.constant({key: n for n, key in enumerate(blocks)}, "cases")
        number = code.assign(f"{numbers}.get({name}, {len(blocks)})", "case")
        code.extend(_by_halves(number, [*blocks.values(), otherwise]))
    else:
        code.extend(_in_turn([(f"{name} == {k!r}", b) for k, b in blocks.items()], otherwise))

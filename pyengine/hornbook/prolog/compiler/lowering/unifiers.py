"""Unification unrolled for compounds of one arity, which is three times as fast as the loop."""

from functools import cache

from ..code.builder import Builder
from ..code.instructions import Assign, Bind, Block, Catch, Deref, If, Require, Return
from ..code.runtime import new_runtime
from ..links import Function

LARGEST_ARITY = 8


@cache
def unifier(arity: int) -> Function:
    """As `unify`, to which it leaves other terms, and the compounds among the arguments."""
    code = Builder(new_runtime(), f"unify_{arity}")
    general: Block = [Return("unify(left, right, trail)")]
    code.add(If("type(left) is not tuple or type(right) is not tuple", general, []))
    unpack: Block = [
        Assign(", ".join(f"{letter}{n}" for n in range(arity + 1)), side)
        for letter, side in (("a", "left"), ("b", "right"))
    ]
    code.add(Catch(unpack, "ValueError", general, []))
    code.add(Require("a0 == b0"))
    for a, b in [(f"a{n}", f"b{n}") for n in range(1, arity + 1)]:
        others: Block = [
            Deref(a),
            Deref(b),
            If(
                f"type({a}) is Var",
                [If(f"{a} is not {b}", [Bind(a, b)], [])],
                [If(f"type({b}) is Var", [Bind(b, a)], [Require(f"unify({a}, {b}, trail)")])],
            ),
        ]
        simple = If(f"type({a}) is type({b}) in SIMPLE", [Require(f"{a} == {b}")], others)
        code.add(If(f"{a} is not {b}", [simple], []))
    code.add(Return("True"))
    return code.finish(["left", "right", "trail"])

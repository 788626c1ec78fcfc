"""Drops the rows of a fact table that the comparisons after a call would refuse.

In a join most rows fail the first test, and a loop that only compares is three times as fast as a
call to the rest of the clause for each. It passes any row that it cannot judge.
"""

from itertools import takewhile

from ...terms.term import Var
from ..arithmetic import COMPARISONS
from .goals import Goal, Goals, Test
from .links import Function
from .matching import Matcher
from .scope import Scope
from .source import Runtime, Source


def sieve_tests(goals: Goals, known: tuple[Var, ...]) -> list[Test]:
    def is_plain(goal: Goal) -> bool:
        is_comparison = isinstance(goal, Test) and goal.name in COMPARISONS
        return is_comparison and all(
            arg in known if type(arg) is Var else type(arg) in (int, float) for arg in goal.args
        )

    return [goal for goal in takewhile(is_plain, goals[:6]) if isinstance(goal, Test)]


def compile_sieve(
    runtime: Runtime, tests: list[Test], live: tuple[Var, ...], outputs: tuple[Var, ...]
) -> Function:
    """A generator function of the rows and the environment."""
    source, scope = Source(runtime, "sieve"), Scope()
    matcher = Matcher(source)
    held = "".join(f" {matcher.introduce(var, scope)}," for var in live)
    source.line(f"_,{held} = environment")
    compared = [var for test in tests for var in test.variables]
    for var in dict.fromkeys(var for var in compared if var in live):
        source.line(f"if type({scope.values[var]}) not in NUMBERS: yield from rows; return")
    for position, var in enumerate(outputs, 1):
        scope.values[var] = f"row[{position}]" if len(outputs) > 1 else "row"
    with source.block("for row in rows:"):
        with source.block("try:"):
            for test in tests:
                left, right = (matcher.build(arg, scope) for arg in test.args)
                # Against a number, `<` raises for anything else, but `==` and two atoms do not.
                in_row = [arg for arg in test.args if type(arg) is Var and arg in outputs]
                if len(in_row) == 2 or test.name in ("=:=", "=\\="):
                    left, right = f"+{left}", f"+{right}"
                source.line(f"if not {left} {COMPARISONS[test.name]} {right}: continue")
        source.line("except TypeError: pass")
        source.line("yield row")
    return source.finish(["rows", "environment"])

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
from .source import Source


def sieve_tests(goals: Goals, known: tuple[Var, ...]) -> list[Test]:
    def is_plain(goal: Goal) -> bool:
        is_comparison = isinstance(goal, Test) and goal.name in COMPARISONS
        return is_comparison and all(
            arg in known if type(arg) is Var else type(arg) in (int, float) for arg in goal.args
        )

    return [goal for goal in takewhile(is_plain, goals[:6]) if isinstance(goal, Test)]


def compile_sieve(tests: list[Test], live: tuple[Var, ...], outputs: tuple[Var, ...]) -> Function:
    """A generator function of the rows and the environment."""
    source, scope = Source("sieve"), Scope()
    matcher = Matcher(source)
    held = "".join(f" {matcher.introduce(var, scope)}," for var in live)
    source.line(f"_,{held} = environment")
    compared = [var for test in tests for var in test.variables]
    for var in dict.fromkeys(var for var in compared if var in live):
        source.line(f"if type({scope.values[var]}) not in NUMBERS: yield from rows; return")
    with source.block("for row in rows:"):
        names = ", ".join(matcher.introduce(var, scope) for var in outputs)
        source.line(f"_, {names} = row" if len(outputs) > 1 else f"{names} = row")
        judged = set(live)
        for test in tests:
            for var in [var for var in test.variables if var not in judged]:
                local = scope.values[var]
                unknown = f"type({local}) is not int and type({local}) is not float"
                source.line(f"if {unknown}: yield row; continue")
                judged.add(var)
            left, right = (matcher.build(arg, scope) for arg in test.args)
            source.line(f"if not {left} {COMPARISONS[test.name]} {right}: continue")
        source.line("yield row")
    return source.finish(["rows", "environment"])

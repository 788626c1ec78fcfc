"""Drops the rows of a fact table that the comparisons after a call would refuse.

In a join most rows fail the first test, and a loop that only compares is three times as fast as a
call to the rest of the clause for each. It passes any row that it cannot judge.
"""

from itertools import takewhile

from ....terms.term import Var
from ...arithmetic import COMPARISONS
from ..code.builder import Builder
from ..code.instructions import Assign, Block, Catch, If, Jump, Repeat, Return
from ..context import Context
from ..goals import Goal, Goals, Test
from ..links import Function


def _is_short_number(term: object) -> bool:
    return (type(term) is int or type(term) is float) and abs(term) < 1e18


def sieve_tests(goals: Goals, known: tuple[Var, ...]) -> list[Test]:
    def is_plain(goal: Goal) -> bool:
        is_comparison = isinstance(goal, Test) and goal.name in COMPARISONS
        return is_comparison and all(
            arg in known if type(arg) is Var else _is_short_number(arg) for arg in goal.args
        )

    return [goal for goal in takewhile(is_plain, goals[:6]) if isinstance(goal, Test)]


def compile_sieve(
    linker: Context, tests: list[Test], live: tuple[Var, ...], outputs: tuple[Var, ...]
) -> Function:
    """A generator function of the rows and the environment."""
    code, held = Builder(linker.runtime, "sieve"), {}
    for var in dict.fromkeys(var for test in tests for var in test.variables if var in live):
        held[var] = code.assign(f"environment[{live.index(var) + 1}]", "v")
        code.add(If(f"type({held[var]}) not in NUMBERS", [Return("(yield from rows)")], []))
    for position, var in enumerate(outputs, 1):
        held[var] = f"row[{position}]" if len(outputs) > 1 else "row"
    checks: Block = []
    for test in tests:
        left, right = (held[arg] if type(arg) is Var else repr(arg) for arg in test.args)
        # Against a number, `<` raises for anything else, but `==` and two atoms do not.
        in_row = [arg for arg in test.args if type(arg) is Var and arg in outputs]
        if len(in_row) == 2 or test.name in ("=:=", "=\\="):
            left, right = f"+{left}", f"+{right}"
        checks.append(If(f"{left} {COMPARISONS[test.name]} {right}", [], [Jump("continue")]))
    each_row: Block = [Catch(checks, "TypeError", [], []), Assign(None, "yield row")]
    code.add(Repeat("for row in rows", each_row))
    return code.finish(["rows", "environment"])

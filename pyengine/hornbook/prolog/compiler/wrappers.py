"""Small functions that stand between a caller and a predicate's own code."""

from ...terms.term import Term
from ..clauses import Predicate
from ..results import Native, Result, and_then
from .code.builder import Builder
from .code.instructions import If, Return
from .context import Context
from .links import Function, Link

_SAME_VALUE = Native(lambda _, held: held[1])


def spreading(linker: Context, link: Link, count: int) -> Function:
    """Takes the inputs as the arguments of one compound."""
    code = Builder(linker.runtime, f"spread_{link.hint}")
    passed = ", ".join(f"inputs[{position}]" for position in range(1, count + 1))
    code.add(Return(f"{code.callee(link)}({passed})"))
    return code.finish(["inputs"])


def behind_barrier(linker: Context, clauses: Link, arity: int) -> Function:
    code = Builder(linker.runtime, clauses.hint)
    parameters = [code.unique("arg") for _ in range(arity)]
    code.add(Return(f"cut_barrier({code.callee(clauses)}({', '.join(parameters)}))"))
    return code.finish(parameters)


def tabled(
    linker: Context, call_tabled: Function, predicate: Predicate, modes: str, clauses: Link
) -> Function:
    code = Builder(linker.runtime, f"tabled_{clauses.hint}")
    names = [code.unique("arg") for _ in range(modes.count("i"))]
    call, table = code.constant(call_tabled, "call_tabled"), code.constant(predicate, "table")
    worker = code.constant(spreading(linker, clauses, len(names)), "worker")
    code.add(Return(f"{call}({table}, {modes!r}, {worker}, ({modes!r}, {', '.join(names)}))"))
    return code.finish(names)


def waking(linker: Context, function: Function, modes: str) -> Function:
    """Wakes what a table or a fact binds, as a compiled clause does for itself."""
    if not linker.wakes:
        return function

    def wake(value: Term, _: object) -> Result:
        return and_then(linker.call("$wake"), _SAME_VALUE, ("", value))

    code = Builder(linker.runtime, f"waking_{function.__name__}")
    names = [code.unique("arg") for _ in range(modes.count("i"))]
    call = f"{code.constant(function, function.__name__)}({', '.join(names)})"
    rest = f"{code.constant(and_then, 'and_then')}({call}, {code.constant(Native(wake), 'wake')}"
    code.add(If("attributes", [Return(f"{rest}, ('',))")], [Return(call)]))
    return code.finish(names)

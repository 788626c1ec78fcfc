"""The functions for a predicate that is held as data: dynamic, large, or a table of facts."""

from typing import TYPE_CHECKING

from ...terms.term import Term, conjunction, deref, indicator, operands
from ...terms.unify import unify
from ..clauses import Clause, Node, Predicate, visible
from ..core import CONTROL_CONSTRUCTS
from ..results import (
    FAIL,
    Choice,
    Native,
    Result,
    and_then,
    first,
    or_else,
    solutions_in,
    solutions_of,
)
from .links import Function, Link
from .matching import packed
from .source import Source

if TYPE_CHECKING:
    from .linker import Linker

# A clause among very many, or an asserted one, may never run again: compiling it waits this long.
_CALLS_BEFORE_COMPILING = 12
_FEW_RULES = 200
_CALLS_BEFORE_LISTING = 8


def compile_scan(
    linker: "Linker", predicate: Predicate, modes: str, sample: tuple[Term, ...]
) -> Function:
    source = Source(linker.runtime, f"{predicate.name}_{modes}")
    inputs = {p: source.unique(f"arg{p}") for p, mode in enumerate(modes, 1) if mode == "i"}
    table = source.constant(predicate, "predicate")
    scan = Link(f"scan_{source.name}", 1, lambda _: _scanner(linker, predicate, modes, scan))
    held = "".join(f", {name}" for name in inputs.values())
    if not predicate.not_ground and all(type(deref(arg)) in (str, int) for arg in sample):
        _look_up_facts(source, predicate, modes, inputs)
    goal = packed(inputs.get(position, "None") for position in range(1, len(modes) + 1))
    source.line(f"node = {table}.candidates({goal})")
    source.line("if node is None: return FAIL")
    source.line(f"return {source.callee(scan)}((0, 0, trail[-1], node, {table}.version{held}))")
    return source.finish(list(inputs.values()))


def _value(modes: str) -> str:
    outputs = [f"head[{position}]" for position, mode in enumerate(modes, 1) if mode == "o"]
    return packed(outputs) if len(outputs) > 1 else outputs[0] if outputs else "True"


def _look_up_facts(
    source: Source, predicate: Predicate, modes: str, inputs: dict[int, str]
) -> None:
    """Where the facts are ground and the inputs are atoms or integers, the index is the answer."""
    table, names = source.constant(predicate), list(inputs.values())
    chains = source.constant(predicate.index(tuple(inputs)).first, "chains")
    rows = source.constant(_Rows(predicate, modes).of, "rows")
    for name in names:
        source.line(f"if type({name}) is Var: {name} = deref({name})")
    simple = [f"type({name}) in SIMPLE" for name in names]
    with source.block(f"if {' and '.join([*simple, f'not {table}.not_ground'])}:"):
        key = names[0] if len(names) == 1 else f"({', '.join(names)})"
        source.line(f"node = {chains}.get({key})")
        source.line("if node is None: return FAIL")
        source.line(f"if node[1] is not None: return {rows}(node)")
        source.line("head = node[0].head")
        source.line(f"return {_value(modes)}")


class _Rows:
    """The outputs of a chain of ground facts, listed once the facts have stopped changing."""

    def __init__(self, predicate: Predicate, modes: str) -> None:
        self._predicate = predicate
        self._project = eval(f"lambda head: {_value(modes)}")
        self._version = predicate.version
        self._listed: dict[Clause, list[Term] | int] = {}

    def of(self, node: Node) -> Result:
        version = self._predicate.version
        if version != self._version:
            self._version, self._listed = version, {}
        rows = self._listed.get(node[0], 0)
        if type(rows) is list:
            return solutions_in(rows) if len(rows) > 1 else rows[0]
        assert isinstance(rows, int)
        values = (self._project(clause.head) for clause in visible(node, version))
        if rows < _CALLS_BEFORE_LISTING:
            self._listed[node[0]] = rows + 1
            return solutions_of(values)
        listed = self._listed[node[0]] = list(values)
        return solutions_of(listed)


def _scanner(linker: "Linker", predicate: Predicate, modes: str, itself: Link) -> Function:
    source = Source(linker.runtime, itself.hint)
    inputs = {p: source.unique(f"arg{p}") for p, mode in enumerate(modes, 1) if mode == "i"}
    held = "".join(f"{name}, " for name in inputs.values())
    choice = f"[{{}}, {source.callee(itself)}, mark, node, version, {held}]"
    runner = source.constant(_RuleRunner(linker, predicate, modes).code_for, "code_for")
    source.line(f"_, _, mark, node, version, {held}= choice")
    with source.block("while node is not None:"):
        source.undo("mark")
        source.line("clause, node = node")
        source.line("if not clause.born <= version < clause.died: continue")
        with source.block("if clause.ground:"):
            source.line("head = clause.head")
            for position, name in inputs.items():
                source.line(f"if not unify({name}, head[{position}]): continue")
            source.line(f"if node is None: return {_value(modes)}")
            source.line(f"return {choice.format(_value(modes))}")
        source.line(f"result = {runner}(clause)(({held}), node and {choice.format(None)})")
        source.line("if result is not None: return result")
    source.line("return FAIL")
    return source.finish(["choice"])


_OUTPUTS = Native(lambda _, held: held[1] if len(held) == 2 else held)


def _cuts_within(goal: Term) -> bool:
    if type(goal) is tuple:
        return indicator(goal) in CONTROL_CONSTRUCTS and any(_cuts_within(g) for g in goal[1:])
    return type(goal) is str and goal == "!"


class _RuleRunner:
    def __init__(self, linker: "Linker", predicate: Predicate, modes: str) -> None:
        self._linker = linker
        self._predicate = predicate
        self._modes = modes

    def code_for(self, clause: Clause) -> Function:
        if clause.code and (code := clause.code.get(self._modes)):
            return code
        clause.calls += 1
        one_of_few = clause.origin is not None and self._predicate.not_ground <= _FEW_RULES
        if (
            one_of_few
            or clause.calls > _CALLS_BEFORE_COMPILING
            or self._predicate.module
            or any(type(g) is tuple and _cuts_within(g) for g in operands(clause.body, ","))
        ):
            return self._linker.clause_code(self._predicate, clause, self._modes)
        return lambda inputs, alternative: self._interpret(clause, inputs, alternative)

    def _interpret(
        self, clause: Clause, inputs: tuple[Term, ...], alternative: Choice | None
    ) -> Result:
        call = self._linker.meta.call
        head, body = clause.renamed()
        args = list(zip(head[1:], self._modes, strict=True)) if self._modes else []
        if not unify(("", *inputs), ("", *[arg for arg, mode in args if mode == "i"])):
            return None
        goals = operands(body, ",")
        cut = next((n for n, goal in enumerate(goals) if type(goal) is str and goal == "!"), None)
        if cut is not None:
            if first(call((",", conjunction(goals[:cut]), "true"))) is FAIL:
                return None
            body, alternative = conjunction(goals[cut + 1 :]), None
        result = call(body)
        if result is FAIL:
            return None if cut is None else FAIL
        if "o" in self._modes:
            result = and_then(result, _OUTPUTS, ("", *[arg for arg, mode in args if mode == "o"]))
        return or_else(result, alternative)

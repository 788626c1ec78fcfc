"""The functions for a predicate that is held as data: dynamic, large, or a table of facts."""

from ...terms.term import Term, conjunction, deref, indicator, operands
from ...terms.unify import unify
from ..clauses import Clause, FullClause, Node, Predicate, visible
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
from .code.builder import Builder, packed
from .code.instructions import Assign, Block, If, Instruction, Jump, Repeat, Return, Undo
from .context import Context
from .links import Function, Link
from .units import clause_function
from .wrappers import waking

# A clause among very many, or an asserted one, may never run again: compiling it waits this long.
_CALLS_BEFORE_COMPILING = 12
_FEW_RULES = 200
_CALLS_BEFORE_LISTING = 8


def compile_scan(
    linker: Context, predicate: Predicate, modes: str, sample: tuple[Term, ...]
) -> Function:
    code = Builder(linker.runtime, f"{predicate.name}_{modes}")
    inputs = {p: code.unique(f"arg{p}") for p, mode in enumerate(modes, 1) if mode == "i"}
    table = code.constant(predicate, "predicate")
    scan = Link(f"scan_{code.name}", 1, lambda link, _: _scanner(linker, predicate, modes, link))
    held = "".join(f", {name}" for name in inputs.values())
    if not predicate.not_ground and all(type(deref(arg)) in (str, int) for arg in sample):
        _look_up_facts(code, predicate, modes, inputs)
    goal = packed(inputs.get(position, "None") for position in range(1, len(modes) + 1))
    code.add(Assign("node", f"{table}.candidates({goal})"))
    code.add(_when("node is None", Return("FAIL")))
    code.add(Return(f"{code.callee(scan)}((0, 0, trail[-1], node, {table}.version{held}))"))
    return waking(linker, code.finish(list(inputs.values())), modes)


def _when(test: str, *block: Instruction) -> If:
    return If(test, list(block), [])


def _value(modes: str) -> str:
    outputs = [f"head[{position}]" for position, mode in enumerate(modes, 1) if mode == "o"]
    return packed(outputs) if len(outputs) > 1 else outputs[0] if outputs else "True"


def _look_up_facts(code: Builder, predicate: Predicate, modes: str, inputs: dict[int, str]) -> None:
    """Where the facts are ground and the inputs are atoms or integers, the index is the answer."""
    table, names = code.constant(predicate), list(inputs.values())
    chains = code.constant(predicate.index(tuple(inputs)).first, "chains")
    rows = code.constant(_Rows(predicate, modes).of, "rows")
    simple = [f"(type({x}) in SIMPLE or type({x} := deref({x})) in SIMPLE)" for x in names]
    key = names[0] if len(names) == 1 else f"({', '.join(names)})"
    found = _when(
        " and ".join([*simple, f"not {table}.not_ground"]),
        Assign("node", f"{chains}.get({key})"),
        _when("node is None", Return("FAIL")),
        _when("node[1] is not None", Return(f"{rows}(node)")),
        Assign("head", "node[0].head"),
        Return(_value(modes)),
    )
    code.add(found)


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


def _scanner(linker: Context, predicate: Predicate, modes: str, itself: Link) -> Function:
    code = Builder(linker.runtime, itself.hint)
    inputs = {p: code.unique(f"arg{p}") for p, mode in enumerate(modes, 1) if mode == "i"}
    held = "".join(f"{name}, " for name in inputs.values())
    choice = f"[{{}}, {code.callee(itself)}, mark, node, version, {held}]"
    runner = code.constant(_RuleRunner(linker, predicate, modes).code_for, "code_for")
    skip = Jump("continue")
    fact = [
        Assign("head", "clause.head"),
        *[_when(f"not unify({name}, head[{p}], trail)", skip) for p, name in inputs.items()],
        _when("node is None", Return(_value(modes))),
        Return(choice.format(_value(modes))),
    ]
    each_clause: Block = [
        Undo("mark"),
        Assign("clause, node", "node"),
        _when("not clause.born <= version < clause.died", skip),
        _when("clause.ground", *fact),
        Assign("result", f"{runner}(clause)(({held}), node and {choice.format(None)})"),
        _when("result is not None", Return("result")),
    ]
    code.add(Assign(f"_, _, mark, node, version, {held}".rstrip(", "), "choice"))
    code.add(Repeat("while node is not None", each_clause))
    code.add(Return("FAIL"))
    return code.finish(["choice"])


_OUTPUTS = Native(lambda _, held: held[1] if len(held) == 2 else held)


def _cuts_within(goal: Term) -> bool:
    if type(goal) is tuple:
        return indicator(goal) in CONTROL_CONSTRUCTS and any(_cuts_within(g) for g in goal[1:])
    return type(goal) is str and goal == "!"


class _RuleRunner:
    def __init__(self, linker: Context, predicate: Predicate, modes: str) -> None:
        self._linker = linker
        self._predicate = predicate
        self._modes = modes

    def code_for(self, clause: FullClause) -> Function:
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
            return self._compiled(clause)
        return lambda inputs, alternative: self._interpret(clause, inputs, alternative)

    def _compiled(self, clause: FullClause) -> Function:
        linker, modes = self._linker, self._modes
        procedure = linker.part_of(self._predicate, [clause])
        link = Link("clause", 2, lambda link, _: clause_function(linker, procedure, modes, link))
        clause.code = clause.code or {}
        return link.keep_in(clause.code, modes)

    def _interpret(
        self, clause: Clause, inputs: tuple[Term, ...], alternative: Choice | None
    ) -> Result:
        call = self._linker.call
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

"""A static predicate with many rules: a dict leads to the few that share the call's name."""

from collections.abc import Hashable
from functools import partial

from ...terms.term import Term, Var, deref
from ..clauses import Clause, Predicate
from .code.builder import Builder
from .code.instructions import Assign, If, Repeat, Return
from .context import Context
from .links import Function, Link
from .lowering.procedure import MOST_RULES
from .scan import compile_scan
from .units import procedure_function

MOST_CLAUSES = 1000  # past this, most would run too seldom to repay compiling


def _name(term: Term) -> Hashable:
    return term[0] if type(term) is tuple else None if type(term) is Var else term


def compile_dispatch(
    linker: Context, predicate: Predicate, modes: str, sample: tuple[Term, ...]
) -> Function:
    clauses, hint = predicate.clauses, f"{predicate.name}_{modes}"
    positions = [position for position, mode in enumerate(modes, 1) if mode == "i"]
    bound = [p for p, arg in zip(positions, sample, strict=True) if type(deref(arg)) is not Var]
    names = {p: [_name(clause.head[p]) for clause in clauses] for p in bound}
    useful = [p for p in bound if names[p].count(None) < MOST_RULES]
    if not useful:
        return compile_scan(linker, predicate, modes, sample)
    switch = max(useful, key=lambda position: len(set(names[position])))
    groups: dict[Hashable, list[Clause]] = {name: [] for name in [None, *names[switch]]}
    for name, clause in zip(names[switch], clauses, strict=True):
        for group in groups.values() if name is None else [groups[name]]:
            group.append(clause)
    scan = Link(f"scan_{hint}", len(sample), lambda _, s: compile_scan(linker, predicate, modes, s))
    entries: dict[Hashable, Function] = {}

    def build(group: list[Clause], link: Link, sample: tuple[Term, ...]) -> Function:
        if len(group) > MOST_RULES:
            return scan.load(sample)
        return procedure_function(linker, linker.part_of(predicate, group), modes, link)

    for name, group in groups.items():
        Link(hint, len(sample), partial(build, group)).keep_in(entries, name)
    code = Builder(linker.runtime, hint)
    parameters = [code.unique(f"arg{position}") for position in positions]
    local, passed = f"arg{switch}", ", ".join(parameters)
    unbound = If(f"{local}.ref is None", [Return(f"{code.callee(scan)}({passed})")], [])
    code.add(Repeat(f"while type({local}) is Var", [unbound, Assign(local, f"{local}.ref")]))
    table, name = (
        code.constant(entries, "entries"),
        f"{local}[0] if type({local}) is tuple else {local}",
    )
    code.add(Return(f"({table}.get({name}) or {table}[None])({passed})"))
    return code.finish(parameters)

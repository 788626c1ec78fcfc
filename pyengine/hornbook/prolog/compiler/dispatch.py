"""A static predicate with many rules: a dict leads to the few that share the call's name."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from ...terms.term import Term, Var, deref
from ..clauses import Clause, Predicate
from .links import Function, Link
from .procedure import MOST_RULES, compile_procedure
from .scan import compile_scan
from .source import Source

if TYPE_CHECKING:
    from .linker import Linker

MOST_CLAUSES = 1000  # past this, most would run too seldom to repay compiling


def _name(term: Term) -> Hashable:
    return term[0] if type(term) is tuple else None if type(term) is Var else term


def compile_dispatch(
    linker: "Linker", predicate: Predicate, modes: str, sample: tuple[Term, ...]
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
    scan = Link(f"scan_{hint}", len(sample), lambda s: compile_scan(linker, predicate, modes, s))
    entries: dict[Hashable, Function] = {}

    def add_entry(name: Hashable) -> None:
        def build(sample: tuple[Term, ...]) -> Function:
            if len(groups[name]) > MOST_RULES:
                entries[name] = scan.load(sample)
            else:
                part = linker.part_of(predicate, groups[name])
                entries[name] = compile_procedure(linker, part, modes, sample)
            return entries[name]

        entries[name] = Link(hint, len(sample), build).entry

    for name in groups:
        add_entry(name)
    source = Source(linker.runtime, hint)
    parameters = [source.unique(f"arg{position}") for position in positions]
    local, passed = f"arg{switch}", ", ".join(parameters)
    table = source.constant(entries, "entries")
    with source.block(f"while type({local}) is Var:"):
        source.line(f"if {local}.ref is None: return {source.callee(scan)}({passed})")
        source.line(f"{local} = {local}.ref")
    source.line(f"entry = {table}.get({local}[0] if type({local}) is tuple else {local})")
    source.line(f"return (entry or {table}[None])({passed})")
    return source.finish(parameters)

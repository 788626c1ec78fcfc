"""Declaring predicates, and asking about them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...terms.errors import type_error
from ...terms.term import CONS, NIL, Term, Var, deref, indicator, is_compound, most_general
from ...terms.unify import unifiable
from ..clauses import Predicate
from ..core import is_protected
from ..database import Key, strip_module
from ..moded_answers import read_mode
from ..registry import KINDS, Builtin, builtin, generator, wrong_type

if TYPE_CHECKING:
    from ..machine import Machine


def _items(specification: Term) -> Iterator[Term]:
    """The parts of `a/1, [b/2, c/3] as incremental`."""
    pending = [specification]
    while pending:
        item = strip_module(pending.pop())
        if is_compound(item, ",", 2) or is_compound(item, CONS, 2):
            pending += (item[2], item[1])
        elif is_compound(item, "as", 2):
            pending.append(item[1])
        elif type(item) is not str or item != NIL:
            yield item


def _is_indicator(term: Term) -> bool:
    return is_compound(term, "/", 2) or is_compound(term, "//", 2)


def _key(term: Term) -> Key:
    if not _is_indicator(term):
        raise wrong_type("predicate_indicator", term)
    name, arity = KINDS["atom"](strip_module(term[1])), KINDS["nonneg"](deref(term[2]))
    return name, arity + (2 if term[0] == "//" else 0)


@builtin("thread_local(+Indicators) is det, changes, redefines")
@builtin("dynamic(+Indicators) is det, changes, redefines")
def dynamic(machine: "Machine", specification: Term) -> bool:
    """Lets assert and retract change these predicates. With no clauses they fail."""
    for item in _items(specification):
        machine.declare_dynamic(*_key(item))
    return True


@builtin("multifile(+Indicators)")
@builtin("discontiguous(+Indicators)")
def discontiguous(machine: "Machine", specification: Term) -> bool:
    """Says that the clauses of these predicates may stand apart."""
    for item in _items(specification):
        machine.database.redefine(_key(item))
    return True


@builtin("table(+Specifications) is det, changes, redefines")
def table(machine: "Machine", specification: Term) -> bool:
    """Remembers these predicates' answers, so that left recursion ends.

    A head such as path(_, _, min) keeps one answer for each key. The modes are min, max, first,
    last, sum, lattice(Join/3) and po(Better/2).
    """
    for item in _items(specification):
        if _is_indicator(item):
            machine.declare_tabled(*_key(item))
        else:
            head = KINDS["callable"](item)
            modes = {p: read_mode(head[p]) for p in range(1, indicator(head)[1] + 1)}
            machine.declare_tabled(*indicator(head), {p: m for p, m in modes.items() if m})
    return True


@builtin("abolish_all_tables")
def abolish_all_tables(machine: "Machine") -> bool:
    """Forgets every tabled answer."""
    machine.tables.abolish()
    return True


@builtin("abolish(+Indicator) is det, changes, redefines")
def abolish(machine: "Machine", term: Term) -> bool:
    """Removes a predicate, which is then unknown."""
    machine.database.remove(_key(strip_module(term)))
    return True


@builtin("abolish(+Name, +Arity) is det, changes, redefines")
def abolish_by_parts(machine: "Machine", name: Term, arity: Term) -> bool:
    """The same as abolish(Name/Arity)."""
    return abolish(machine, ("/", name, arity))


def _defined(machine: "Machine", name: Term) -> list[Key]:
    keys = [key for key, p in machine.predicates.items() if p.count or p.dynamic]
    return [key for key in (*keys, *machine.defined) if type(name) is Var or key[0] == name]


@generator("current_predicate(?Indicator) is nondet, looks")
def current_predicate(machine: "Machine", term: Term) -> list[Term]:
    """Indicator is the Name/Arity of a predicate that the program defines."""
    plain = strip_module(term)
    if type(plain) is not Var and not is_compound(plain, "/", 2):
        if is_compound(plain, ":", 2):
            return [(":", "user", found) for found in current_predicate(machine, plain[2])]
        raise type_error("predicate_indicator", term)
    name, arity = map(strip_module, plain[1:] if type(plain) is tuple else (plain, plain))
    if type(name) not in (Var, str) or type(arity) not in (Var, int):
        raise type_error("predicate_indicator", term)
    if type(name) is str and type(arity) is int:
        exists = (name, arity) in _defined(machine, name) or machine.may_be_builtin((name, arity))
        return [term] if exists else []
    return [("/", *key) for key in _defined(machine, name)]


@generator("current_predicate(?Name, ?Head) is nondet, looks")
def current_predicate_by_head(machine: "Machine", name: Term, term: Term) -> list[Term]:
    """Head is the most general goal of a predicate Name that the program defines."""
    head = strip_module(term)
    if type(head) is Var:
        return [(key[0], most_general(*key)) for key in _defined(machine, name)]
    key = indicator(KINDS["callable"](head))
    return [(key[0], term)] if key in _defined(machine, name) else []


def _properties(found: Predicate | Builtin) -> Iterator[Term]:
    yield from ("defined", "visible")
    if isinstance(found, Builtin):
        yield from ("built_in", "system", "static", "foreign")
        if is_protected((found.name, found.arity)):
            yield "iso"
        return
    yield "dynamic" if found.dynamic else "static"
    yield ("number_of_clauses", found.count)
    if found.is_declared_tabled:
        yield "tabled"
    if found.module:
        yield ("imported_from", found.module)


@generator("predicate_property(?Head, ?Property) is nondet, looks")
def predicate_property(machine: "Machine", term: Term, wanted: Term) -> list[Term]:
    """Property is defined, dynamic, static, built_in, tabled or number_of_clauses(N)."""
    head = strip_module(term)
    if type(head) is Var:
        found = [(most_general(*key), p) for key, p in machine.predicates.items()]
        return [(goal, known) for goal, predicate in found for known in _properties(predicate)]
    meaning = machine.lookup(*indicator(head)) if type(head) in (str, tuple) else None
    properties = _properties(meaning) if meaning else ()
    return [(term, known) for known in properties if unifiable(known, wanted)]


@builtin("python_listing(+Indicator)")
def python_listing(machine: "Machine", term: Term) -> bool:
    """Prints the Python that a predicate has been compiled to: a function for each mode called."""
    machine.write(machine.linker.listing(_key(term)) + "\n")
    return True


@builtin("mode(+Declarations)")
@builtin("det(+Indicators)")
@builtin("public(+Indicators)")
def declaration(_: Term) -> bool:
    """Is accepted and has no effect: modes and determinism are found as the program runs."""
    return True

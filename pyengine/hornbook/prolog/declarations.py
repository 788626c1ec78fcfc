"""Reading the arguments of declarations: operators, and lists of predicates."""

from functools import cache

from ..terms.errors import domain_error, permission_error
from ..terms.operators import TYPES, Operators
from ..terms.reader import read_term
from ..terms.term import NIL, Term, deref, is_compound, list_items, split_list
from .catalogue import libraries
from .registry import KINDS


def declare_operators(operators: Operators, priority: Term, kind: Term, names: Term) -> None:
    """What `op/3` does, with its checks."""
    priority, kind = KINDS["int"](deref(priority)), KINDS["atom"](deref(kind))
    if not 0 <= priority <= 1200:
        raise domain_error("operator_priority", priority)
    if kind not in TYPES:
        raise domain_error("operator_specifier", kind)
    names = deref(names)
    for name in [names] if type(names) is str or is_compound(names, ":", 2) else list_items(names):
        name = KINDS["atom"](deref(name[2]) if is_compound(name, ":", 2) else name)
        if name == ",":
            raise permission_error("modify", "operator", name)
        if name in (NIL, "{}") or (name == "|" and (len(kind) != 3 or 0 < priority <= 1000)):
            raise permission_error("create", "operator", name)
        operators.add(priority, kind, name)


def exported_operators(library: str) -> tuple[Term, ...]:
    """The `op/3` terms among a library's exports."""
    found = libraries().get(library.replace("/", "_"))
    return _operators_in_header(found.text) if found else ()


@cache
def _operators_in_header(text: str) -> tuple[Term, ...]:
    if "op(" not in text:
        return ()
    exports = split_list(read_term(text).term[1][2])[0]
    return tuple([export for export in exports if is_compound(export, "op", 3)])


def indicators_in(term: Term) -> list[tuple[str, int]]:
    """The names and arities in a list or conjunction of `Name/Arity` and `Name//Arity`."""
    found = []
    pending = [term]
    while pending:
        term = deref(pending.pop())
        if type(term) is not tuple or len(term) != 3:
            continue
        name, arity = deref(term[1]), deref(term[2])
        if term[0] not in ("/", "//"):
            pending += (arity, name)
        elif type(arity) is int:
            name = deref(name[2]) if is_compound(name, ":", 2) else name
            if type(name) is str:
                found.append((name, arity + 2 * (term[0] == "//")))
    return found

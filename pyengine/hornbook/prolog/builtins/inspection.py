"""Taking terms apart and putting them together."""

import hashlib
import zlib
from collections.abc import Iterable

from ...terms.errors import domain_error, explained, instantiation_error, resource_error, type_error
from ...terms.order import compare
from ...terms.term import (
    CONS,
    NIL,
    Compound,
    Term,
    Var,
    deref,
    is_compound,
    list_items,
    make_list,
    new_var,
    split_list,
)
from ...terms.unify import bind, entries_since, mark, undo, unify
from ...terms.walk import copy, is_cyclic, is_ground, require_acyclic, variables, variant_key
from ..registry import builtin, generator, kind, wrong_type

# Building more than this in one step would take the memory before the watchdog could object.
LARGEST_TERM = 10_000_000


@kind("natural")
def natural(term: Term) -> int:
    if type(term) is not int:
        raise wrong_type("integer", term)
    if term < 0:
        raise domain_error("not_less_than_zero", term)
    return term


def require_room(count: int) -> None:
    if count > LARGEST_TERM:
        message = f"One step can build a term of at most {LARGEST_TERM:,} elements."
        raise resource_error("memory", message)


def fresh_variables(count: int) -> list[Var]:
    require_room(count)
    fresh = [Var() for _ in range(count)]
    for var in fresh:
        var.ref = None
    return fresh


def _compound(name: Term, arguments: list[Term]) -> Compound:
    if type(name) is not str:
        raise wrong_type("atom", name)
    if name == CONS and len(arguments) != 2:
        raise domain_error("list_cell_arity", len(arguments))
    return (name, *arguments)


def _require_arguments(term: Compound) -> None:
    if len(term) == 1:
        raise domain_error("compound_non_zero_arity", term)


@builtin("functor(?Term, ?Name, ?Arity)", pure=True)
def functor(term: Term, name: Term, arity: Term) -> bool:
    """Term has this Name and Arity. An unbound Term becomes one with fresh arguments."""
    if type(term) is tuple:
        _require_arguments(term)
        return unify(name, term[0]) and unify(arity, len(term) - 1)
    if type(term) is not Var:
        return unify(name, term) and unify(arity, 0)
    return unify(term, new_term(name, arity))


@builtin("$functor(+Name, +Arity, -Term)", pure=True)
def new_term(name: Term, arity: Term) -> Term:
    if type(name) is str and type(arity) is int and 0 < arity < 64 and name != CONS:
        parts: list[Term] = [name]
        while arity:
            var = Var()
            var.ref = None
            parts.append(var)
            arity -= 1
        return tuple(parts)
    if type(name) is Var or type(name) is tuple:
        raise wrong_type("atomic", name)
    count = natural(arity)
    return _compound(name, fresh_variables(count)) if count else name


@builtin("compound_name_arity(?Compound, ?Name, ?Arity)", pure=True)
def compound_name_arity(term: Term, name: Term, arity: Term) -> bool:
    """As functor/3, for compounds only, `f()` included."""
    if type(term) is Var:
        return unify(term, _compound(name, fresh_variables(natural(arity))))
    if type(term) is not tuple:
        raise type_error("compound", term)
    return unify(name, term[0]) and unify(arity, len(term) - 1)


@builtin("compound_name_arguments(?Compound, ?Name, ?Arguments)", pure=True)
def compound_name_arguments(term: Term, name: Term, arguments: Term) -> bool:
    """Compound has this Name and this list of Arguments."""
    if type(term) is Var:
        return unify(term, _compound(name, list_items(arguments)))
    if type(term) is not tuple:
        raise type_error("compound", term)
    return unify(name, term[0]) and unify(arguments, make_list(term[1:]))


@builtin("=..(?Term, ?List)", pure=True)
def univ(term: Term, parts: Term) -> bool:
    """List is the name of Term followed by its arguments."""
    if type(term) is not Var:
        if type(parts) is not Var and parts != NIL and not is_compound(parts, CONS, 2):
            raise type_error("list", parts)
        if type(term) is not tuple:
            return unify(parts, (CONS, term, NIL))
        _require_arguments(term)
        return unify(parts, make_list(term))
    items = list_items(parts)
    if not items:
        raise domain_error("non_empty_list", NIL)
    name = items[0]
    if len(items) > 1:
        return unify(term, _compound(name, items[1:]))
    if type(name) is Var or type(name) is tuple:
        raise wrong_type("atomic", name)
    return unify(term, name)


@builtin("$argument(+Index:natural, +Term:compound, -Argument)", pure=True)
def argument(index: int, term: Compound) -> Term:
    return deref(term[index]) if 0 < index < len(term) else None


@generator("$arguments(+Term:compound, -Index, -Argument)", pure=True)
def arguments(term: Compound) -> Iterable[tuple[int, Term]]:
    return ((index, deref(term[index])) for index in range(1, len(term)))


@builtin("$list_front(+List, -Length, -Tail)", pure=True)
def list_front(term: Term) -> tuple[int, Term]:
    items, tail = split_list(term)
    return len(items), tail


@builtin("$fresh_list(+Length:natural, -List)", pure=True)
def fresh_list(length: int) -> Term:
    return make_list(fresh_variables(length))


@builtin("copy_term_nat(+Term, -Copy)", pure=True)
def copy_term_nat(term: Term) -> Term:
    """Copy is Term with fresh variables, which carry no constraints."""
    return copy(term)


@builtin("term_variables(+Term, -Variables)", pure=True)
def term_variables(term: Term) -> Term:
    """Variables lists the variables of Term, each once, from left to right."""
    return make_list(variables(term))


@builtin("term_variables(+Term, -Variables, ?Tail)", pure=True)
def term_variables_with_tail(term: Term, tail: Term) -> Term:
    """As term_variables/2, with the list ending in Tail."""
    return make_list(variables(term), tail)


@builtin("nonground(+Term, -Variable)", pure=True)
def nonground(term: Term) -> Term:
    """Variable is the first variable in Term. Fails if Term is ground."""
    found = variables(term, 1)
    return found[0] if found else None


def _singletons(term: Term) -> list[Var]:
    numbered: dict[Var, int] = {}
    uses = [0] * len(variables(term))
    for part in variant_key(term, numbered):
        if type(part) is tuple and part[0] is None:
            uses[part[1]] += 1
    return [var for var, number in numbered.items() if uses[number] == 1]


@builtin("term_singletons(+Term, -Variables)", pure=True)
def term_singletons(term: Term) -> Term:
    """Variables lists the variables that appear exactly once in Term."""
    return make_list(_singletons(term))


@builtin("numbervars(+Term, +Start:int, -End)", pure=True)
def numbervars(term: Term, start: int) -> int:
    """Bind the variables of Term to `'$VAR'(Start)` and onwards, which print as A, B, ..."""
    return numbervars_with_options(term, start, [])


@builtin("numbervars(+Term, +Start:int, -End, +Options:list)", pure=True)
def numbervars_with_options(term: Term, start: int, options: list[Term]) -> int:
    """As numbervars/3, with the options `singletons(true)` and `functor_name(Name)`."""
    chosen = {option[0]: deref(option[-1]) for option in options if type(option) is tuple}
    name = chosen.get("functor_name", "$VAR")
    if chosen.get("singletons") == "true":
        for var in _singletons(term):
            bind(var, _compound(name, ["_"]))
    found = variables(term)
    for number, var in enumerate(found, start):
        bind(var, _compound(name, [number]))
    return start + len(found)


@builtin("var_number(+Term, -Number)", pure=True)
def var_number(term: Term) -> Term:
    """Term is a variable that numbervars/3 gave this Number."""
    return term[1] if is_compound(term, "$VAR", 1) else None


@builtin("subsumes_term(+General, +Specific)", pure=True)
def subsumes_term(general: Term, specific: Term) -> bool:
    """Binding variables of General alone could make it identical to Specific."""
    before = variables(specific)
    start = mark()
    subsumes = unify(general, specific)
    if subsumes:
        after = [deref(var) for var in before]
        subsumes = all(type(var) is Var for var in after) and len(set(after)) == len(before)
    undo(start)
    return subsumes


def unifier(left: Term, right: Term) -> list[tuple[Var, Term]] | None:
    """The bindings that would unify two terms, oldest first, or None if there are none."""
    start = mark()
    unifies = unify(left, right)
    bindings = [(var, var.ref) for var in reversed(entries_since(start))] if unifies else None
    undo(start)
    return bindings


@builtin("unifiable(+Left, +Right, -Unifier)", pure=True)
def unifiable(left: Term, right: Term) -> Term:
    """Unifier lists the Variable=Value bindings that would unify Left and Right."""
    bindings = unifier(left, right)
    if bindings is None:
        return None
    return make_list([("=", var, value) for var, value in reversed(bindings)])


@builtin("?=(+Left, +Right)", pure=True)
def decided(left: Term, right: Term) -> bool:
    """Left and Right are identical or cannot unify, so `==` will never change its mind."""
    return not unifier(left, right)


@builtin("=@=(+Left, +Right)", pure=True)
def is_variant(left: Term, right: Term) -> bool:
    """Left and Right differ only in the names of their variables."""
    return variant_key(left) == variant_key(right)


@builtin("\\=@=(+Left, +Right)", pure=True)
def is_not_variant(left: Term, right: Term) -> bool:
    """Left and Right differ in more than the names of their variables."""
    return not is_variant(left, right)


@builtin("setarg(+Index, +Term, +Value)", pure=True)
@builtin("nb_setarg(+Index, +Term, +Value)", pure=True)
def setarg(_index: Term, term: Term, _value: Term) -> bool:
    """Not supported: raises an error that says what to use."""
    message = (
        "Hornbook cannot change a term in place. Keep the value in a global variable (b_setval/2, "
        "nb_setval/2) or an association list, or count answers with aggregate_all/3."
    )
    raise explained(("permission_error", "modify", "term", term), message)


@builtin("same_term(+Left, +Right)", pure=True)
def same_term(left: Term, right: Term) -> bool:
    """Left and Right are one term in memory, or equal atomic values."""
    return left is right or (type(left) is not tuple and compare(left, right) == 0)


@builtin("cyclic_term(+Term)", pure=True)
def cyclic_term(term: Term) -> bool:
    """Term contains itself."""
    return is_cyclic(term)


@builtin("acyclic_term(+Term)", pure=True)
def acyclic_term(term: Term) -> bool:
    """Term is finite."""
    return not is_cyclic(term)


def _fingerprint(term: Term) -> bytes:
    return repr(variant_key(term)).encode(errors="surrogatepass")


@builtin("term_hash(+Term, -Hash)", pure=True)
def term_hash(term: Term) -> Term:
    """Hash is a 24-bit number that equal ground terms share. It stays unbound for other terms."""
    return zlib.crc32(_fingerprint(term)) & 0xFFFFFF if is_ground(term) else new_var()


@builtin("variant_sha1(+Term, -Hash)", pure=True)
def variant_sha1(term: Term) -> str:
    """Hash is an atom of 40 hexadecimal digits that is the same for all variants of Term."""
    return hashlib.sha1(_fingerprint(term), usedforsecurity=False).hexdigest()


@generator("sub_term(-Part, +Term)", pure=True)
def sub_term(term: Term) -> Iterable[Term]:
    """Part is Term or any term inside it, from left to right."""
    require_acyclic(term)
    pending = [term]
    while pending:
        part = deref(pending.pop())
        yield part
        if type(part) is tuple:
            pending += part[:0:-1]


@builtin("$lambda(+Lambda, +Arguments:list, -Parameters, -Values, -Goal)", pure=True)
def instantiate_lambda(lambda_: Compound, given: list[Term]) -> tuple[Term, Term, Term]:
    """Rename a yall lambda apart, and pair its parameters with the first arguments given."""
    head = deref(lambda_[1])
    while is_compound(head, ":", 2):
        head = deref(head[2])
    shared: dict[Var, Term] = {}
    if is_compound(head, "/", 2):
        if type(deref(head[1])) is Var:
            raise instantiation_error()
        shared = {var: var for var in variables(head[1])}
        head = head[2]
    _, parameters, body = copy((">>", head, lambda_[2]), shared)
    count = len(list_items(parameters))
    if count > len(given):
        raise domain_error("lambda_parameters", lambda_)
    goal = ("call", body, *given[count:]) if count < len(given) else body
    return parameters, make_list(given[:count]), goal


@builtin("unify_with_occurs_check(?Left, ?Right)", pure=True)
def unify_with_occurs_check(left: Term, right: Term) -> bool:
    """Unify Left and Right, unless that would make a term that contains itself."""
    start = mark()
    if not unify(left, right):
        return False
    return not (is_cyclic(left) and any(map(_reaches_itself, entries_since(start))))


def _reaches_itself(var: Var) -> bool:
    seen: set[Var] = set()
    pending = [var.ref]
    while pending and var not in seen:
        part = pending.pop()
        if type(part) is tuple:
            pending += part
        elif type(part) is Var and part not in seen:
            seen.add(part)
            pending.append(part.ref)
    return var in seen

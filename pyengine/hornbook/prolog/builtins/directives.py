"""Operators, flags, and the predicates that load and expand programs."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ...terms.errors import domain_error, explained, permission_error, type_error
from ...terms.operators import TYPES
from ...terms.place import Origin, Place
from ...terms.term import CONS, NIL, Term, Var, indicator, is_compound, make_list
from ...terms.walk import copy
from ...terms.writer import format_term
from ..declarations import declare_operators
from ..grammar import translate_body, translate_rule
from ..loader import Loader, find_file
from ..options import Options
from ..registry import builtin, generator, wrong_type

if TYPE_CHECKING:
    from ..machine import Machine

_READ_ONLY: dict[str, Term] = {
    "bounded": "false",
    "max_integer": 2**63 - 1,
    "min_integer": -(2**63),
    "max_tagged_integer": 2**60 - 1,
    "min_tagged_integer": -(2**60),
    "integer_rounding_function": "toward_zero",
    "max_arity": "unbounded",
    "dialect": "swi",
    "version": 90004,
    "hornbook": "true",
    "float_max": sys.float_info.max,
    "float_min": sys.float_info.min,
}
# The values that a flag can take, its default first. Other flags hold any value.
_CHOICES = {
    "double_quotes": ("string", "codes", "chars", "atom"),
    "unknown": ("error", "fail", "warning"),
    "occurs_check": ("false",),
    "prefer_rationals": ("false", "true"),
    "rational_syntax": ("compatibility",),
    "max_rational_size_action": ("error", "float"),
    "float_overflow": ("error", "infinity"),
    "float_zero_div": ("error", "infinity"),
    "float_undefined": ("error", "nan"),
    "float_underflow": ("ignore",),
    "float_rounding": ("to_nearest",),
    "char_conversion": ("false", "true", "off", "on"),
    "debug": ("false", "true", "off", "on"),
    "iso": ("false",),
}


@builtin("op(+Priority, +Type, +Names)")
def op(machine: Machine, priority: Term, kind: Term, names: Term) -> bool:
    """Make Names operators of this Priority (0 removes them) and Type, such as `xfx` or `fy`."""
    declare_operators(machine.operators, priority, kind, names)
    return True


@generator("current_op(?Priority, ?Type, ?Name) is nondet, looks")
def current_op(machine: Machine, priority: Term, kind: Term, name: Term) -> Iterable[Term]:
    """Name is an operator of this Priority and Type."""
    if type(priority) is not Var and not (type(priority) is int and 0 <= priority <= 1200):
        raise domain_error("operator_priority", priority)
    if type(kind) is not Var and not (type(kind) is str and kind in TYPES):
        raise domain_error("operator_specifier", kind)
    if type(name) not in (Var, str):
        raise type_error("atom", name)
    return [row for row in machine.operators if type(name) is Var or row[2] == name]


@builtin("set_prolog_flag(+Flag:atom, +Value:nonvar)")
def set_prolog_flag(machine: Machine, flag: str, value: Term) -> bool:
    """Set a flag, such as `double_quotes` or `unknown`."""
    if flag in _READ_ONLY:
        raise permission_error("modify", "flag", flag)
    if flag in _CHOICES and not (type(value) is str and value in _CHOICES[flag]):
        message = f"The flag {flag} can be set only to {' or '.join(_CHOICES[flag])}."
        raise explained(("domain_error", flag, value), message)
    machine.flags[flag] = copy(value)
    return True


@builtin("create_prolog_flag(+Flag:atom, +Value:nonvar, +Options:option_list)")
def create_prolog_flag(machine: Machine, flag: str, value: Term, options: Options) -> bool:
    """Make a flag of one's own. With `keep(true)`, one that exists keeps its value."""
    return (options.flag("keep") and flag in machine.flags) or set_prolog_flag(machine, flag, value)


@generator("current_prolog_flag(?Flag, ?Value) is nondet, looks")
def current_prolog_flag(machine: Machine, flag: Term, value: Term) -> Iterable[Term]:
    """Flag has this Value."""
    flags = _READ_ONLY | {name: values[0] for name, values in _CHOICES.items()} | machine.flags
    if type(flag) is Var:
        return list(flags.items())
    if type(flag) is not str:
        raise type_error("atom", flag)
    return [(flag, flags[flag])] if flag in flags else []


@builtin("consult(+Files) is det, changes, redefines")
@builtin("ensure_loaded(+Files) is det, changes, redefines")
@builtin("use_module(+Files) is det, changes, redefines")
@builtin("use_module(+Files, +Imports) is det, changes, redefines")
@builtin("load_files(+Files, +Options) is det, changes, redefines")
def consult(machine: Machine, files: Term, _: Term = NIL) -> bool:
    """Load Prolog files. `library(Name)` is always accepted: libraries load on first use."""
    if type(files) is Var:
        raise wrong_type("source_sink", files)
    for diagnostic in (machine.consult or Loader(machine).consult)(files):
        machine.report(
            {"type": "warning", "message": diagnostic.message, "place": diagnostic.place}
        )
    return True


@builtin("module(+Name:atom, +Exports:list)")
def module(machine: Machine, name: str, exports: list[Term]) -> bool:
    """Start a module. Its operators are declared; all predicates share one name space."""
    for export in exports:
        if is_compound(export, "op", 3):
            declare_operators(machine.operators, *export[1:])
    return True


@builtin("initialization(:Goal)")
@builtin("initialization(:Goal, +When)")
def initialization(machine: Machine, goal: Term, when: Term = "after_load") -> bool:
    """As a directive, run Goal when the whole program has loaded."""
    return machine.once(goal)


@builtin("style_check(+Setting)")
def style_check(setting: Term) -> bool:
    """As a directive, `-singleton` or `-discontiguous` turns a warning off, and `+` turns it on."""
    return True


@builtin("meta_predicate(+Heads)")
@builtin("module_transparent(+Indicators)")
def meta_predicate(heads: Term) -> bool:
    """Accepted as a directive. With one name space, there is nothing to declare."""
    return True


@builtin("exists_source(+File:nonvar)")
def exists_source(machine: Machine, spec: Term) -> bool:
    """File is a Prolog file or a library that is there to be loaded."""
    if is_compound(spec, "library", 1):
        return format_term(spec[1]).replace("/", "_") in machine.libraries.files()
    return find_file(spec, Path()) is not None


@builtin("encoding(+Encoding:atom)")
def encoding(name: str) -> bool:
    """Accepted as a directive. Program text is always UTF-8."""
    return True


@builtin("expand_term(+Term, -Expanded)")
def expand_term(machine: Machine, term: Term) -> Term:
    """Expanded is what loading makes of Term: `term_expansion/2` first, then grammar rules."""
    terms = Loader(machine).expand(term, Origin(Place("", 1, 1)))
    return terms[0] if len(terms) == 1 else make_list(terms)


@builtin("dcg_translate_rule(+Rule:nonvar, -Clause)", pure=True)
def dcg_translate_rule(rule: Term) -> Term | None:
    """Clause is the grammar rule `Head --> Body` as an ordinary clause."""
    return translate_rule(rule, match_in_head=False) if is_compound(rule, "-->", 2) else None


@builtin("$grammar_goal(+Body:nonvar, +Before, +After, -Goal)", pure=True)
def grammar_goal(body: Term, before: Term, after: Term) -> Term:
    """Goal runs a grammar body. Only the start of each list is checked, which is cheap."""
    for text in (before, after):
        if type(text) is not Var and indicator(text) not in ((CONS, 2), (NIL, 0)):
            raise type_error("list", text)
    return translate_body(body, before, after)

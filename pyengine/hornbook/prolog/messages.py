"""Turns a Prolog error into a sentence with a place."""

from __future__ import annotations

import re
from difflib import get_close_matches
from typing import TYPE_CHECKING

from ..terms.errors import PrologError
from ..terms.place import Diagnostic, Origin, Place
from ..terms.reader import Parsed, ReadError, names_of
from ..terms.spelling import quote_atom
from ..terms.term import CONS, DICT, NIL, String, Term, Var, deref, indicator, is_compound, new_var
from ..terms.walk import variables
from ..terms.writer import format_term
from .registry import BUILTINS

if TYPE_CHECKING:
    from .machine import Machine

_LONGEST_TERM = 160

_EXPECTED = {
    "callable": "a goal",
    "character": "a single character",
    "compound": "a compound term",
    "atomic": "an atom, a number or a string",
    "text": "text",
    "not_less_than_zero": "an integer that is not negative",
    "nonneg": "an integer that is not negative",
    "non_empty_list": "a list that is not empty",
    "predicate_indicator": "Name/Arity",
    "key-value": "Key-Value or Key=Value",
    "list_or_partial_list": "a list",
    "pair": "a pair Key-Value",
    "order": "one of <, = and >",
    "bool": "true or false",
    "boolean": "true or false",
    "operator_priority": "an operator priority from 0 to 1200",
    "operator_specifier": "one of xfx, xfy, yfx, fy, fx, xf and yf",
    "stream_or_alias": "a stream",
    "acyclic_term": "a term that does not contain itself",
}
_EVALUATION = {
    "zero_divisor": "Division by zero",
    "undefined": "The arithmetic result is undefined",
    "float_overflow": "The result is too large for a float",
    "int_overflow": "The integer result is too large",
}
_ABOUT_ARGUMENTS = ("instantiation_error", "type_error", "domain_error", "evaluation_error")
_KIND_NAMES = {int: "the integer", float: "the float", str: "the atom", String: "the string"}


def describe(machine: Machine, error: PrologError, origin: Origin | None = None) -> Diagnostic:
    """The diagnostic for an error. `origin` gives the user's names for variables."""
    if isinstance(error, ReadError):
        return Diagnostic("error", error.message, error.place, error.end)
    text = sentence(machine, error.term, origin)
    if _names_only_a_builtin(error.term):
        text += _goal_as_written(machine, error, origin)
    return Diagnostic("error", text, error.place)


def _names_only_a_builtin(ball: Term) -> bool:
    if not is_compound(ball, "error", 2) or not is_compound(
        context := deref(ball[2]), "context", 2
    ):
        return False
    return type(deref(context[2])) is Var and indicator(deref(ball[1]))[0] in _ABOUT_ARGUMENTS


def _goal_as_written(machine: Machine, error: PrologError, query: Origin | None) -> str:
    """A sentence that shows the goal at the error's place, with its variables' names."""
    running = machine.predicates.get(error.predicate) if error.predicate else None
    for origin in [query, *[clause.origin for clause in (running.clauses if running else ())]]:
        if error.place and isinstance(origin, Parsed) and (goal := origin.compound_at(error.place)):
            return f" The goal is `{show(machine, goal, origin)}`."
    return ""


def sentence(machine: Machine, ball: Term, origin: Origin | None = None) -> str:
    """What a thrown term means."""
    ball = deref(ball)
    if type(ball) is str and ball == "time_limit_exceeded":
        return "The time limit was exceeded."
    if is_compound(ball, "error", 2):
        context = deref(ball[2])
        if not is_compound(context, "context", 2):
            context = ("context", new_var(), new_var())
        culprit, remark = deref(context[1]), deref(context[2])
        if type(remark) is String:
            return without_generated_names(remark.text)
        if is_compound(culprit, ":", 2):
            culprit = deref(culprit[2])
        where = ""
        name = deref(culprit[1]) if is_compound(culprit, "/", 2) else None
        if type(name) is str and not name.startswith("$"):  # a library's helper means nothing
            where = f" in {show_indicator(name, deref(culprit[2]))}"
        text = _Wording(machine, origin, where).of(deref(ball[1]))
        if text is not None:
            return f"{text} ({remark})" if type(remark) is str else text
    return f"Unhandled exception: {show(machine, ball, origin)}"


def without_generated_names(text: str) -> str:
    """A sentence with `_` for each variable that was written with a number for a name."""
    return re.sub(r"(?<![\w'\"])_G\d+\b", "_", text)


def show(machine: Machine, term: Term, origin: Origin | None = None) -> str:
    """A term as it should stand in a message: in the user's names, and not too long."""
    names = dict.fromkeys(variables(term, _LONGEST_TERM), "_") | names_of(origin)
    return format_term(
        term, machine.operators, quoted=True, spacing=True, names=names, max_length=_LONGEST_TERM
    )


def show_indicator(name: Term, arity: Term) -> str:
    return f"{quote_atom(name) if type(name) is str else format_term(name)}/{format_term(arity)}"


def show_place(place: Place, seen_from: Place | None = None) -> str:
    same_cell = not place.cell or (seen_from is not None and seen_from.cell == place.cell)
    return f"line {place.line}" if same_cell else f"{place.cell}, line {place.line}"


def near_misses(machine: Machine, name: str, arity: int) -> str:
    """A sentence on what an unknown predicate may have been meant to be, or nothing."""
    own = list(machine.predicates)
    known = [key for key in {*own, *BUILTINS, *machine.libraries.exports()} if key[0][:1] != "$"]
    if others := sorted(key for key in known if key[0] == name and key[1] != arity):
        listed = _listed([show_indicator(*key) for key in others], "and")
        advice = "count the arguments"
        if arity > others[-1][1] and (name == "prob" or name.startswith("mc_")):
            advice = "put several goals in brackets, as in prob(q, (e1, e2), P)"
        return f" There {'is' if len(others) == 1 else 'are'} {listed}: {advice}."
    # The program's own names come first, and those of the same arity before the rest.
    for keys, same_arity, cutoff in ((own, True, 0.7), (known, True, 0.8), (own, False, 0.8)):
        candidates = {
            key[0].lower(): key for key in sorted(keys) if not same_arity or key[1] == arity
        }
        if alike := get_close_matches(name.lower(), candidates, 2, cutoff):
            shown = [show_indicator(*candidates[other]) for other in alike]
            return f" Did you mean {_listed(shown, 'or')}?"
    return ""


def _listed(items: list[str], last_word: str) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {last_word} {items[-1]}"


def _words(term: Term) -> str:
    return format_term(term, max_length=_LONGEST_TERM).replace("_", " ")


class _Wording:
    """A sentence for each ISO error term."""

    def __init__(self, machine: Machine, origin: Origin | None, where: str) -> None:
        self.machine = machine
        self.origin = origin
        self.where = where  # " in name/arity", or nothing

    def of(self, formal: Term) -> str | None:
        args = [deref(arg) for arg in formal[1:]] if type(formal) is tuple else []
        where = self.where
        match indicator(formal):
            case "instantiation_error", 0:
                return (
                    f"Arguments are not sufficiently instantiated{where}: "
                    "a variable is still unbound where a value is needed."
                )
            case "uninstantiation_error", 1:
                return f"An unbound variable is needed{where}, but found {self._found(args[0])}."
            case "type_error", 2 if format_term(args[0]) == "evaluable":
                return self._not_evaluable(args[1])
            case ("type_error" | "domain_error") as name, 2:
                expected, found = self._expected(args[0]), self._found(args[1])
                return (
                    f"{_words(name).capitalize()}{where}: expected {expected}, but found {found}."
                )
            case "existence_error", 2 | 3:
                return self._missing(format_term(args[0]), args[1], args[2:])
            case "permission_error", 3:
                return self._forbidden(_words(args[0]), _words(args[1]), args[2])
            case "evaluation_error", 1:
                reason = _EVALUATION.get(format_term(args[0]))
                return f"{reason or f'Arithmetic error: {_words(args[0])}'}{where}."
            case "representation_error", 1:
                return f"A value{where} cannot be represented as {self._expected(args[0])}."
            case "resource_error", 1:
                return f"Not enough resources{where}: {_words(args[0])}."
            case "syntax_error", 1:
                return f"Syntax error{where}: {_words(args[0])}."
            case "format", 1:
                return f"The format cannot be used: {format_term(args[0])}."
            case "assertion_failed", 1:
                return f"The assertion {self._show(args[0])} failed."
            case "duplicate_key", 1:
                return f"The key {self._show(args[0])} appears twice{where}."
        return None

    def _show(self, term: Term) -> str:
        return show(self.machine, term, self.origin)

    def _expected(self, kind: Term) -> str:
        if is_compound(kind, "between", 2):
            return f"a number from {self._show(kind[1])} to {self._show(kind[2])}"
        if is_compound(kind, "oneof", 1):
            return f"one of {self._show(kind[1])}"
        if type(kind) is not str:
            return self._show(kind)
        return _EXPECTED.get(kind) or f"{'an' if kind[:1] in 'aeiou' else 'a'} {_words(kind)}"

    def _found(self, term: Term) -> str:
        if type(term) is Var:
            return "an unbound variable"
        if is_compound(term, CONS, 2) or (type(term) is str and term == NIL):
            return self._show(term)
        if type(term) is tuple and term[0] == DICT:
            return f"the dict {self._show(term)}"
        return f"{_KIND_NAMES.get(type(term), 'the term')} {self._show(term)}"

    def _not_evaluable(self, culprit: Term) -> str:
        name, arity = map(deref, culprit[1:]) if is_compound(culprit, "/", 2) else (culprit, 0)
        if type(name) is str and name == CONS:
            return f"Arithmetic{self.where} needs a number, but found a list."
        if type(arity) is int and arity == 0:
            return f"Arithmetic{self.where} needs a number, but found {self._found(name)}."
        return f"Arithmetic{self.where} has no function {show_indicator(name, arity)}."

    def _missing(self, kind: str, culprit: Term, within: list[Term]) -> str:
        if kind == "procedure":
            culprit = deref(culprit[2]) if is_compound(culprit, ":", 2) else culprit
            if is_compound(culprit, "/", 2):
                name, arity = deref(culprit[1]), deref(culprit[2])
                name = deref(name[2]) if is_compound(name, ":", 2) else name
                if type(name) is str and type(arity) is int:
                    advice = near_misses(self.machine, name, arity)
                    return f"Unknown predicate {show_indicator(name, arity)}.{advice}"
        if kind == "matching_rule":
            return f"No `=>` rule matches {self._show(culprit)}."
        noun = {"source_sink": "file", "variable": "global variable"}.get(kind, _words(kind))
        inside = f" in {self._show(within[0])}" if within else ""
        return f"There is no {noun} {self._show(culprit)}{inside}."

    def _forbidden(self, action: str, kind: str, culprit: Term) -> str:
        culprit = deref(culprit[2]) if is_compound(culprit, ":", 2) else culprit
        shown = self._show(culprit)
        if is_compound(culprit, "/", 2):
            name, arity = deref(culprit[1]), deref(culprit[2])
            shown = show_indicator(name, arity)
            if kind == "static procedure" and type(name) is str and type(arity) is int:
                if (name, arity) in self.machine.predicates:
                    return (
                        f"No permission to {action} {shown}, which is static. "
                        f"Declare it with `:- dynamic {shown}.`"
                    )
                if (name, arity) == (",", 2):
                    return (
                        "A clause cannot start with goals joined by a comma. "
                        "A full stop may stand where a comma was meant, or the reverse."
                    )
                return f"No permission to {action} {shown}, which is built in. Choose another name."
        return f"No permission to {action} the {kind.replace('source sink', 'file')} {shown}."

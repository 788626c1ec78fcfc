"""SWISH's `parameters/1`: a query's inputs as a form."""

import math
from dataclasses import dataclass, field

from ...prolog.messages import show
from ...prolog.registry import builtin
from ...terms.errors import PrologError, explained
from ...terms.reader import read_term
from ...terms.term import (
    String,
    Term,
    Var,
    deref,
    indicator,
    is_compound,
    list_items,
    make_list,
    operands,
)
from ...terms.unify import unify
from ...terms.writer import format_term
from ..display.stream import Item
from ..machine import NotebookMachine
from .figures import figure

# A type's kind of field, and its bounds.
_TYPES: dict[str, tuple[str, int | None, int | None]] = {
    "integer": ("integer", None, None),
    "nonneg": ("integer", 0, None),
    "positive_integer": ("integer", 1, None),
    "negative_integer": ("integer", None, -1),
    "float": ("float", None, None),
    "number": ("float", None, None),
    "probability": ("float", 0, 1),
    "boolean": ("boolean", None, None),
    "bool": ("boolean", None, None),
    **dict.fromkeys(["atom", "string", "text", "term", "any"], ("text", None, None)),
}
_VERBATIM = ("atom", "string", "text")
_WANTED = {"integer": "a whole number", "float": "a number", "boolean": "true or false"}
_USAGE = (
    "A parameter is written `X: Type + default(Value) + label(Text)`. The types are "
    "between(Low, High), oneof(List), probability, integer, float, boolean, atom, string, term, "
    "and the others of must_be/2."
)


@dataclass
class _Field:
    name: str
    variable: Var
    type: str = "term"
    label: str | None = None
    low: float | None = None
    high: float | None = None
    step: float | None = None
    default: Term = None
    choices: list[Term] = field(default_factory=list)
    test: Term = None  # a type of must_be/2 that has no field of its own
    is_whole: bool = False  # by its type, and not just by its bounds

    @property
    def title(self) -> str:
        return self.label or self.name.lstrip("_")

    @property
    def kind(self) -> str:
        return "choice" if self.choices else _TYPES[self.type][0]

    def read_option(self, option: Term, machine: NotebookMachine) -> None:
        arguments = [deref(each) for each in option[1:]] if type(option) is tuple else []
        match indicator(option) if type(option) in (str, tuple) else None:
            case "type", 1:
                self.read_option(arguments[0], machine)
            case "name", 1:
                self.name = format_term(arguments[0])
            case "default", 1:
                self.default = arguments[0]
            case "label", 1:
                self.label = format_term(arguments[0])
            case "step", 1 if (step := figure(arguments[0])) and step > 0:
                self.step = step
            case "oneof", 1 if choices := list_items(arguments[0]):
                self.choices = choices
            case "between", 2 if bounds := _bounds(*arguments):
                self.low, self.high = bounds
                if self.type == "term":
                    self.type = "integer"
            case name, 0 if name in _TYPES:
                self.type, self.is_whole = name, _TYPES[name][0] == "integer"
                if self.low is None and self.high is None:
                    self.low, self.high = _TYPES[name][1:]
            case name, _ if name not in ("between", "oneof") and _is_type(option, machine):
                self.test = option
            case _:
                message = f"{show(machine, option)} does not describe a parameter. {_USAGE}"
                raise explained(("domain_error", "parameter", option), message)
        numbers = (self.low, self.high, self.step, figure(self.default))
        if self.kind == "integer" and not self.is_whole and float in map(type, numbers):
            self.type = "float"

    def default_text(self) -> str:
        """Without a default, a choice starts at its first value and a slider in the middle."""
        if self.kind in ("integer", "float") and (number := figure(self.default)) is not None:
            return format_term(number)
        if self.default is not None:
            return format_term(
                self.default, quoted=self.type in ("term", "any") and not self.choices
            )
        if self.choices:
            return format_term(self.choices[0])
        if self.low is not None and self.high is not None:
            middle = (self.low + self.high) / 2
            return str(math.floor(middle) if self.kind == "integer" else middle)
        return "false" if self.kind == "boolean" else ""

    def text(self, typed: str | None) -> str:
        """An emptied box stands for the default, unless it is a box for any text."""
        if typed is not None and (typed.strip() or self.type in _VERBATIM):
            return typed
        return self.default_text()

    def item(self, text: str) -> Item:
        optional = {"min": self.low, "max": self.high, "step": self.step}
        return {
            "name": self.name,
            "label": self.title,
            "kind": self.kind,
            "value": text,
            "default": self.default_text(),
            **{key: number for key, number in optional.items() if number is not None},
            **({"choices": list(map(format_term, self.choices))} if self.choices else {}),
        }

    def value(self, text: str, machine: NotebookMachine) -> Term:
        if self.choices:
            by_text = {format_term(choice): choice for choice in self.choices}
            if text not in by_text:
                raise self._refusal(text, f"one of {', '.join(by_text)}")
            return by_text[text]
        if self.type in _VERBATIM:
            return String(text) if self.type == "string" else text
        try:
            value = read_term(text.strip(), machine.operators).term
        except PrologError:
            raise self._refusal(text, _WANTED.get(self.kind, "a Prolog term")) from None
        if self.kind == "boolean" and not (type(value) is str and value in ("true", "false")):
            raise self._refusal(text, _WANTED["boolean"])
        if self.test is not None and not _is_of_type(self.test, value, machine):
            raise self._refusal(text, f"of the type {show(machine, self.test)}")
        return self._number(value, text) if self.kind in ("integer", "float") else value

    def _number(self, value: Term, text: str) -> Term:
        if type(value) is not int and (type(value) is not float or self.kind == "integer"):
            raise self._refusal(text, _WANTED[self.kind])
        if self.low is not None and value < self.low:
            raise self._refusal(text, f"at least {self.low}")
        if self.high is not None and value > self.high:
            raise self._refusal(text, f"at most {self.high}")
        return (
            value if self.type in ("integer", "number") or self.kind == "integer" else value + 0.0
        )

    def _refusal(self, text: str, wanted: str) -> PrologError:
        message = f"{self.title} must be {wanted}, not {text}."
        if not text.strip():
            message = (
                f"{self.title} needs a value: {wanted}. "
                f"Fill in the form, or add `+default(Value)` to {self.name}."
            )
        return explained(("domain_error", "parameter", self.name), message)


def _bounds(low: Term, high: Term) -> tuple[float | None, float | None] | None:
    """An end that is infinite is no bound."""
    least, most = figure(low), figure(high)
    if least is None and format_term(low) not in ("-inf", "-infinite"):
        return None
    if most is None and format_term(high) not in ("inf", "infinite"):
        return None
    return (least, most) if least is None or most is None or least <= most else None


def _is_of_type(name: Term, value: Term, machine: NotebookMachine) -> bool:
    return bool(machine.once((":", "error", ("is_of_type", name, value))))


def _is_type(name: Term, machine: NotebookMachine) -> bool:
    try:
        _is_of_type(name, make_list([0]), machine)
    except PrologError:
        return False
    return True


@builtin("parameters(+Fields:list) is det, prints")
def parameters(machine: NotebookMachine, specifications: list[Term]) -> bool:
    """Ask for the query's inputs in a form, as in `parameters([N: between(1, 20) + default(5)])`.
    Each field has a type (`between(Low, High)` gives a slider; `oneof(List)`, `probability`,
    `integer`, `float`, `boolean`, `atom`, `string`, `term`, or another of `must_be/2`), and may
    have `default(Value)`, `label(Text)` and `step(Size)`. The command line uses the defaults."""
    names = {var: name for name, var in machine.query_variables.items()}
    fields: list[_Field] = []
    for specification in specifications:
        if not is_compound(specification, ":", 2):
            raise explained(("domain_error", "parameter", specification), _USAGE)
        if type(variable := deref(specification[1])) is Var:  # or Python has given it a value
            fields.append(_Field(names.get(variable, f"Parameter{len(fields) + 1}"), variable))
            for option in operands(specification[2], "+"):
                fields[-1].read_option(deref(option), machine)
    texts = [each.text(machine.typed_parameters.get(each.name)) for each in fields]
    items = [each.item(text) for each, text in zip(fields, texts, strict=True)]
    machine.report({"type": "parameters", "fields": items})
    values = [each.value(text, machine) for each, text in zip(fields, texts, strict=True)]
    return bool(unify(("", *[each.variable for each in fields]), ("", *values)))

"""Messages that a program prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...terms.term import NIL, String, Term, deref, indicator, is_compound, list_items, new_var
from ...terms.unify import mark, undo
from ..formatting import format_text
from ..messages import sentence, show
from ..registry import builtin
from ..streams import emit
from ..text import any_text

if TYPE_CHECKING:
    from ..machine import Machine


def _lines(machine: Machine, items: list[Term]) -> list[str]:
    """The lines of a message given as a list of `Format-Arguments`, text and `nl`."""
    lines = [""]
    for item in items:
        if is_compound(item, "ansi", 3):
            item = ("-", item[2], item[3])
        if is_compound(item, "-", 2):
            lines[-1] += format_text(machine, any_text(deref(item[1])), deref(item[2]))
        elif indicator(item) == ("nl", 0):
            lines.append("")
        elif indicator(item) != ("flush", 0):
            lines[-1] += format_text(machine, any_text(item), NIL)
    return lines


def _text(machine: Machine, message: Term) -> str:
    if is_compound(message, "format", 2):
        return format_text(machine, any_text(deref(message[1])), deref(message[2]))
    if is_compound(message, "error", 2):
        return sentence(machine, message)
    items, start = new_var(), mark()
    try:
        if ("message", 3) in machine.predicates and machine.once(("message", message, items, NIL)):
            return "\n".join(_lines(machine, list_items(items)))
    finally:
        undo(start)
    return f"Unknown message: {show(machine, message)}"


@builtin("print_message(+Kind, +Message) is det, prints")
def print_message(machine: Machine, kind: Term, message: Term) -> bool:
    """Show Message: an error term, `format(Format, Arguments)`, or what `message//1` translates.

    The kinds `error` and `warning` show as warnings, and `silent` shows nothing.
    """
    name = indicator(kind)[0]
    if name in ("error", "warning"):
        machine.report({"type": "warning", "message": _text(machine, message)})
    elif name != "silent":
        lines = _text(machine, message).splitlines()
        emit(machine, "".join([f"% {line}\n" for line in lines]), "user_error")
    return True


@builtin("print_message_lines(+Stream, +Prefix, +Lines:list) is det, prints")
def print_message_lines(machine: Machine, stream: Term, prefix: Term, items: list[Term]) -> bool:
    """Write Lines, a list of `Format-Arguments` and `nl`, with Prefix before each line."""
    start = "" if type(prefix) is tuple else format_text(machine, any_text(prefix), NIL)
    return emit(machine, "".join([f"{start}{line}\n" for line in _lines(machine, items)]), stream)


@builtin("message_to_string(+Message, -String)")
def message_to_string(machine: Machine, message: Term) -> Term:
    """String is the text that `print_message/2` shows for Message."""
    return String(_text(machine, message))


@builtin("ansi_format(+Style, +Format:text, +Arguments) is det, prints")
def ansi_format(machine: Machine, style: Term, template: str, arguments: Term) -> bool:
    """As `format/2`. The Style is ignored."""
    return emit(machine, format_text(machine, template, arguments))

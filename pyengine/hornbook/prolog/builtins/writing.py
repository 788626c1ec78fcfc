"""Writing terms and formatted text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ...terms.errors import (
    domain_error,
    existence_error,
    explained,
    instantiation_error,
    representation_error,
    type_error,
)
from ...terms.term import NIL, Term, Var, make_list
from ...terms.writer import format_term
from ..formatting import LARGEST_COUNT, format_text
from ..options import Options
from ..printing import canonical_text, clause_text, printed_text, text_with_options
from ..registry import KINDS, builtin
from ..streams import captured, emit, fill_sink, is_sink, output
from ..text import character_of_code, character_or_code

if TYPE_CHECKING:
    from ..machine import Machine

_WRITEF_DIRECTIVES = {"%w": "~w", "%d": "~w", "%p": "~p", "%s": "~s"}


def _writer(name: str, arguments: str) -> Callable[[Callable[..., str]], None]:
    """Declare a predicate that writes a function's text, with and without a stream."""

    def declare(text_of: Callable[..., str]) -> None:
        def to_current(machine: Machine, *args: Term) -> bool:
            return emit(machine, text_of(machine, *args))

        def to_stream(machine: Machine, stream: Term, *args: Term) -> bool:
            output(machine, stream).write(machine, text_of(machine, *args))
            return True

        to_current.__doc__ = to_stream.__doc__ = text_of.__doc__
        for listed, function in ((arguments, to_current), (f"+Stream, {arguments}", to_stream)):
            head = f"{name}({listed.rstrip(', ')})" if listed else name
            builtin(f"{head} is det, prints")(function)

    return declare


@_writer("write", "+Term")
def write(machine: Machine, term: Term) -> str:
    """Write Term with its operators, and without quotes."""
    return format_term(term, machine.operators)


@_writer("writeln", "+Term")
def writeln(machine: Machine, term: Term) -> str:
    """Write Term and end the line."""
    return format_term(term, machine.operators) + "\n"


@_writer("writeq", "+Term")
def writeq(machine: Machine, term: Term) -> str:
    """Write Term with quotes where they are needed to read it back."""
    return format_term(term, machine.operators, quoted=True)


@_writer("print", "+Term")
def print_term(machine: Machine, term: Term) -> str:
    """Write Term as `writeq/1` does, leaving to `portray/1` the parts that it takes."""
    return printed_text(machine, term)


@_writer("write_canonical", "+Term")
def write_canonical(machine: Machine, term: Term) -> str:
    """Write Term with quotes and without operators, so that any Prolog reads it back."""
    return canonical_text(term)


@_writer("write_term", "+Term, +Options:option_list")
def write_term(machine: Machine, term: Term, options: Options) -> str:
    """Write Term as Options say.

    They are `quoted`, `ignore_ops`, `numbervars`, `portray`, `max_depth`, `priority`, `spacing`,
    `variable_names`, `fullstop` and `nl`.
    """
    return text_with_options(machine, term, options)


@_writer("portray_clause", "+Clause")
def portray_clause(machine: Machine, clause: Term) -> str:
    """Write Clause as a listing shows it."""
    return clause_text(clause, machine.operators)


@_writer("nl", "")
def nl(machine: Machine) -> str:
    """End the line."""
    return "\n"


@_writer("tab", "+Count:eval")
def tab(machine: Machine, count: Term) -> str:
    """Write Count spaces."""
    if type(count) is not int:
        raise type_error("integer", count)
    if count > LARGEST_COUNT:
        raise explained(("resource_error", "memory"), f"tab/1 stops at {LARGEST_COUNT:,} spaces.")
    return " " * max(count, 0)


@_writer("put_char", "+Char")
def put_char(machine: Machine, char: Term) -> str:
    """Write one character."""
    return character_or_code(char)


@_writer("put_code", "+Code")
def put_code(machine: Machine, code: Term) -> str:
    """Write the character with this code."""
    is_character = type(code) is str and len(code) == 1
    if not is_character and KINDS["int"](code) < 0:
        raise representation_error("character_code")
    return character_or_code(code)


@_writer("put", "+Code")
def put(machine: Machine, code: Term) -> str:
    """An old name for `put_code/1`."""
    return character_or_code(code)


@_writer("put_byte", "+Byte:nonvar")
def put_byte(machine: Machine, byte: Term) -> str:
    """Write one byte to a binary stream."""
    if type(byte) is not int or not 0 <= byte <= 255:
        raise type_error("byte", byte)
    return character_of_code(byte)


@builtin("format(+Format:text) is det, prints")
@builtin("format(+Format:text, +Arguments) is det, prints")
def format_current(machine: Machine, template: str, arguments: Term = NIL) -> bool:
    """Write Format, with Arguments in the place of its directives.

    `~w` writes a term, `~q` quotes it, `~a` takes an atom, `~d` an integer, `~2f` a number with
    two decimals, `~s` text, and `~n` ends the line. `~t` fills up to a stop, `~20|` or `~8+`.
    """
    stream = output(machine)
    stream.write(machine, format_text(machine, template, arguments, stream.column))
    return True


@builtin("format(+Output, +Format:text, +Arguments) is det, prints")
def format_to(machine: Machine, target: Term, template: str, arguments: Term) -> bool:
    """As `format/2`, to a stream or to `atom(A)`, `string(S)`, `codes(Cs)` or `chars(Cs)`."""
    if is_sink(target):
        return fill_sink(target, format_text(machine, template, arguments))
    stream = output(machine, target)
    stream.write(machine, format_text(machine, template, arguments, stream.column))
    return True


@builtin("writef(+Format:text) is det, prints")
@builtin("writef(+Format:text, +Arguments:list) is det, prints")
def writef(machine: Machine, template: str, arguments: Iterable[Term] = ()) -> bool:
    """An older form of `format/2`, with `%w`, `%d` and `%p` for a term, and `%s` for text."""
    remaining = iter(arguments)

    def replacement(found: re.Match[str]) -> str:
        if found[0][0] == "\\":
            return "\n"
        argument = next(remaining, None)
        if argument is None:
            return found[0]
        return format_text(machine, _WRITEF_DIRECTIVES[found[0]], make_list([argument]))

    return emit(machine, re.sub(r"%[wdps]|\\[nl]", replacement, template))


@builtin("with_output_to(+Output, :Goal)")
def with_output_to(machine: Machine, sink: Term, goal: Term) -> bool:
    """Run Goal once; its output is `atom(A)`, `string(S)`, `codes(Cs)` or `chars(Cs)`."""
    if type(sink) is str:
        raise existence_error("stream", sink)
    if not is_sink(sink):
        raise instantiation_error() if type(sink) is Var else domain_error("output_sink", sink)
    with captured(machine) as buffer:
        succeeded = machine.once(goal)
    return succeeded and fill_sink(sink, buffer.getvalue())

"""Reading terms, characters and lines, from streams and from text."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...terms.errors import explained, representation_error, type_error
from ...terms.reader import Parsed, Reader, ReadError
from ...terms.spelling import quote_text
from ...terms.term import NIL, String, Term, Var, make_list
from ...terms.unify import unify
from ...terms.walk import variables
from ..options import Options
from ..printing import text_with_options
from ..registry import KINDS, builtin, generator
from ..streams import Input, read_file, source, unread
from ..text import any_text, character_or_code, codes
from .stream_control import encoding_in

if TYPE_CHECKING:
    from ..machine import Machine

END_OF_FILE = "end_of_file"
_QUOTED_OR_ONE = re.compile(r"""(0'(?:\\.|''|.)|(['"`])(?:\\.|(?!\2).)*\2)|.""", re.DOTALL)
_MEANINGS_OF_QUOTES = ("string", "codes", "chars", "atom")


def _read(machine: Machine, reader: Reader, options: Options) -> Term | None:
    """The next term, or None if an option does not unify."""
    default = machine.flags.get("double_quotes", "string")
    reader.parser.operators = machine.operators
    reader.parser.double_quotes = options.choice("double_quotes", default, *_MEANINGS_OF_QUOTES)
    parsed = reader.read()
    term = END_OF_FILE if parsed is None else parsed.term
    for name, wanted in options.items():
        if name == "variables" and not unify(wanted, make_list(variables(term))):
            return None
        if name in ("variable_names", "singletons") and not unify(wanted, _named(parsed, name)):
            return None
    return term


def _named(parsed: Parsed | None, option: str) -> Term:
    if parsed is None:
        return NIL
    names = parsed.singletons if option == "singletons" else parsed.variable_names
    return make_list([("=", name, parsed.variable_names[name]) for name in names])


def _read_stream(machine: Machine, stream: Input, options: Options) -> Term | None:
    text, conversions = stream.text, machine.streams.conversions
    if conversions and machine.flags.get("char_conversion") in ("true", "on"):
        rest = _QUOTED_OR_ONE.sub(
            lambda m: m[1] or conversions.get(m[0], m[0]), text[stream.offset :]
        )
        text = text[: stream.offset] + rest
    if stream.reader is None or stream.reader.text is not text:
        stream.reader = Reader(text, cell=stream.file_name or "")
    reader = stream.reader
    stream.is_past_end = stream.offset == len(text)
    if stream.offset > reader.offset or stream.text[stream.offset : reader.offset].strip():
        reader.seek(stream.offset)
    try:
        return _read(machine, reader, options)
    finally:
        stream.offset = reader.offset
        if reader.offset > 1 and stream.text[reader.offset - 1].isspace():
            stream.offset -= stream.text[reader.offset - 2] == "."  # leave the space after the stop


def _read_text(machine: Machine, text: str, options: Options) -> Term | None:
    try:
        return _read(machine, Reader(text, needs_stop=False), options)
    except ReadError as error:
        # The place is in the text, and so means nothing to the user: let the machine give one.
        message = f"{error.message[:-1]}, in the text {quote_text(text[:60], chr(34))}."
        raise explained(error.term[1], message) from None


@builtin("read(-Term)")
@builtin("read(+Stream, -Term)")
def read(machine: Machine, stream: Term = None) -> Term | None:
    """Read a term up to its full stop. At the end of the input, Term is `end_of_file`."""
    return _read_stream(machine, unread(machine, stream), Options())


@builtin("read_term(-Term, +Options:option_list)")
def read_term(machine: Machine, options: Options) -> Term | None:
    """As `read/1`. Options: `variable_names`, `variables`, `singletons`, `double_quotes`."""
    return _read_stream(machine, unread(machine), options)


@builtin("read_term(+Stream, -Term, +Options:option_list)")
def read_term_from(machine: Machine, stream: Term, options: Options) -> Term | None:
    """As `read_term/2`, from Stream."""
    return _read_stream(machine, unread(machine, stream), options)


@builtin("read_term_from_atom(+Text:text, -Term, +Options:option_list)")
def read_term_from_atom(machine: Machine, text: str, options: Options) -> Term | None:
    """Read Term from Text, with the options of `read_term/2`."""
    return _read_text(machine, text, options)


@builtin("atom_to_term(+Text:text, -Term, ?Bindings)", pure=True)
def atom_to_term(machine: Machine, text: str, bindings: Term) -> Term | None:
    """Read Term from Text. Bindings lists its variables as `Name = Variable`."""
    return _read_text(machine, text, Options(variable_names=bindings))


def _term_text(
    machine: Machine, term: Term, text: Term, make: Callable[[str], Term], options: Options
) -> bool:
    if type(text) is Var:
        options = Options({"quoted": "true", "numbervars": "true"} | options)
        return unify(text, make(text_with_options(machine, term, options)))
    parsed = _read_text(machine, any_text(text) if type(text) is not str else text, options)
    return parsed is not None and unify(term, parsed)


@builtin("term_to_atom(?Term, ?Atom)", pure=True)
def term_to_atom(machine: Machine, term: Term, atom: Term) -> bool:
    """Atom is the text of Term: read if Atom is given, and else written with quotes."""
    return _term_text(machine, term, atom, str, Options())


@builtin("term_string(?Term, ?String)", pure=True)
@builtin("term_string(?Term, ?String, +Options:option_list)", pure=True)
def term_string(machine: Machine, term: Term, text: Term, options: Options | None = None) -> bool:
    """String is the text of Term. Options are those of `read_term/2` or `write_term/2`."""
    return _term_text(machine, term, text, String, options or Options())


def _character_reader(
    name: str, make: Callable[[str], Term], at_end: Term, check: Callable[[Term], None]
) -> None:
    noun = name.capitalize()

    def declare(verb: str, doc: str, read: Callable[[Input], str]) -> None:
        def from_stream(machine: Machine, stream: Term, wanted: Term) -> bool:
            if type(wanted) is not Var and not (type(wanted) is type(at_end) and wanted == at_end):
                check(wanted)
            char = read(unread(machine, stream))
            return unify(wanted, make(char) if char else at_end)

        def from_current(machine: Machine, wanted: Term) -> bool:
            return from_stream(machine, None, wanted)

        from_stream.__doc__ = from_current.__doc__ = doc
        builtin(f"{verb}_{name}(?{noun})")(from_current)
        builtin(f"{verb}_{name}(+Stream, ?{noun})")(from_stream)

    got = f"Read the next {noun}, which is {at_end} at the end of the input."
    declare("get", got, lambda stream: stream.take(1))
    peeked = f"As `get_{name}/1`, but leave the {noun} to be read again."
    declare("peek", peeked, lambda stream: stream.text[stream.offset : stream.offset + 1])


def _check_character(term: Term) -> None:
    if type(term) is not str or len(term) != 1:
        raise type_error("in_character", term)


def _check_code(term: Term) -> None:
    if not 0 <= KINDS["int"](term) <= sys.maxunicode:
        raise representation_error("in_character_code")


def _check_byte(term: Term) -> None:
    if type(term) is not int or not 0 <= term <= 255:
        raise type_error("in_byte", term)


_character_reader("char", str, END_OF_FILE, _check_character)
_character_reader("code", ord, -1, _check_code)
_character_reader("byte", ord, -1, _check_byte)


@builtin("char_conversion(+From:char, +To:char)")
def char_conversion(machine: Machine, old: str, new: str) -> bool:
    """While the flag `char_conversion` is on, read/1 takes From for To, except inside quotes."""
    streams = machine.streams
    streams.conversions = {a: b for a, b in (streams.conversions | {old: new}).items() if a != b}
    return True


@generator("current_char_conversion(?From, ?To) is nondet, looks")
def current_char_conversion(machine: Machine, old: Term, new: Term) -> list[tuple[str, str]]:
    """char_conversion/2 has been given From and To, which differ."""
    return list(machine.streams.conversions.items())


@builtin("at_end_of_stream")
@builtin("at_end_of_stream(+Stream)")
def at_end_of_stream(machine: Machine, stream: Term = None) -> bool:
    """There is nothing left to read."""
    found = source(machine, stream)
    return found.offset == len(found.text)


def _until(stream: Input, separators: str) -> tuple[str, str]:
    """Read past the next separator. Give the text before it, and the separator if there was one."""
    end = len(stream.text)
    for separator in separators:
        found = stream.text.find(separator, stream.offset, end)
        end = end if found < 0 else found
    return stream.take(end - stream.offset), stream.take(1)


def _line(stream: Input, make: Callable[[str], Term]) -> Term:
    line, end = _until(stream, "\n")
    return make(line.removesuffix("\r")) if line or end else END_OF_FILE


@builtin("skip(+Stream, +Char)")
def skip(machine: Machine, stream: Term, char: Term) -> bool:
    """Read on until just after Char."""
    _until(source(machine, stream), character_or_code(char))
    return True


@builtin("read_line_to_string(+Stream, -Line)")
def read_line_to_string(machine: Machine, stream: Term) -> Term:
    """Line is the next line as a string, without its end, or `end_of_file`."""
    return _line(source(machine, stream), String)


@builtin("read_line_to_codes(+Stream, -Line)")
def read_line_to_codes(machine: Machine, stream: Term) -> Term:
    """Line is the next line as a list of codes, without its end, or `end_of_file`."""
    return _line(source(machine, stream), codes)


@builtin("read_stream_to_codes(+Stream, -Codes)")
def read_stream_to_codes(machine: Machine, stream: Term) -> Term:
    """Codes is all that is left to read."""
    return codes(_until(source(machine, stream), "")[0])


@builtin("read_string(+Stream, ?Length, -String)")
def read_string(machine: Machine, stream: Term, length: Term) -> Term | None:
    """Read up to Length characters; if Length is unbound, all that are left."""
    found = source(machine, stream)
    if type(length) is not Var:
        return String(found.take(KINDS["nonneg"](length)))
    text = found.take(len(found.text))
    return String(text) if unify(length, len(text)) else None


@builtin("read_string(+Stream, +Separators:text, +Padding:text, -Separator, -String)")
def read_string_until(machine: Machine, stream: Term, separators: str, padding: str) -> Term:
    """Read up to one of Separators, whose code is Separator (-1 at the end), and strip Padding."""
    found = source(machine, stream)
    while found.offset < len(found.text) and found.text[found.offset] in padding:
        found.offset += 1
    text, separator = _until(found, separators)
    return ord(separator) if separator else -1, String(text.rstrip(padding))


@builtin("read_file_to_string(+File:atomic_text, -String, +Options:option_list)")
def read_file_to_string(name: str, options: Options) -> Term:
    """String is the text of File."""
    return String(read_file(name, encoding_in(options)).text)


@builtin("read_file_to_codes(+File:atomic_text, -Codes, +Options:option_list)")
def read_file_to_codes(name: str, options: Options) -> Term:
    """Codes is the text of File."""
    return codes(read_file(name, encoding_in(options)).text)


@builtin("read_file_to_terms(+File:atomic_text, -Terms, +Options:option_list)")
def read_file_to_terms(machine: Machine, name: str, options: Options) -> Term:
    """Terms lists the terms in File."""
    reader = Reader(read_file(name, encoding_in(options)).text, machine.operators, name)
    return make_list([parsed.term for parsed in reader])

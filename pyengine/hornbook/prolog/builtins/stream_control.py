"""Opening, closing, choosing and inspecting streams."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...terms.errors import domain_error, permission_error, uninstantiation_error
from ...terms.term import Term, Var, deref, indicator, is_compound
from ...terms.unify import unifiable, unify
from ..options import Options
from ..registry import KINDS, builtin, generator
from ..streams import Input, Output, Stream, column_after, output, read_file, source, write_file
from ..text import atomic_text

if TYPE_CHECKING:
    from ..machine import Machine

_POSITION = "$stream_position"
# Those that a stream here can have, and those of SWI-Prolog's that none has.
_PROPERTY_NAMES = """file_name mode alias eof_action reposition type end_of_stream position buffer
    buffer_size bom close_on_abort close_on_exec encoding error file_no locale newline nlink
    representation_errors timeout tty write_errors"""
_PROPERTIES = {("input", 0), ("output", 0), *[(name, 1) for name in _PROPERTY_NAMES.split()]}
_CODECS = {
    **dict.fromkeys(["utf8", "text", "default"], "utf-8"),
    **dict.fromkeys(["octet", "iso_latin_1", "ascii"], "latin-1"),
}


def encoding_in(options: Options) -> str:
    """Python's name for the encoding that the options of `open/4` ask for."""
    if options.choice("type", "text", "binary") == "binary":
        return "latin-1"
    return _CODECS[options.choice("encoding", *_CODECS)]


def _open(name: Term, mode: str, options: Options) -> Stream:
    if mode not in ("read", "write", "append"):
        raise domain_error("io_mode", mode)
    if type(name) is tuple:
        raise domain_error("source_sink", name)
    path, encoding = atomic_text(name), encoding_in(options)
    if mode == "read":
        return read_file(path, encoding)
    return write_file(path, encoding, append=mode == "append")


@builtin("open(+File, +Mode:atom, ?Stream)")
@builtin("open(+File, +Mode:atom, ?Stream, +Options:option_list)")
def open_file(
    machine: Machine, name: Term, mode: str, term: Term, options: Options | None = None
) -> bool:
    """Open File to `read`, `write` or `append`, with the options `alias`, `type`, `encoding`
    and `eof_action`.

    There are no files in the browser.
    """
    options = options or Options()
    if type(term) not in (Var, str):
        raise uninstantiation_error(term)
    alias = term if type(term) is str else options.get("alias")
    alias = None if alias is None else KINDS["atom"](alias)
    if alias in machine.streams.aliases:
        raise permission_error("open", "source_sink", ("alias", alias))
    eof_action = options.choice("eof_action", "eof_code", "error", "reset")
    stream = _open(name, mode, options)
    stream.eof_action = eof_action
    stream.binary = options.choice("type", "text", "binary") == "binary"
    opened = machine.streams.add(stream, alias)
    return type(term) is str or unify(term, opened)


@builtin("open_string(+Text:text, -Stream)")
def open_string(machine: Machine, text: str) -> Term:
    """Stream is a new input stream that reads Text."""
    return machine.streams.add(Input(text))


@builtin("close(+Stream)")
@builtin("close(+Stream, +Options:option_list)")
def close(machine: Machine, stream: Term, options: Options | None = None) -> bool:
    """Close Stream. If it was the current input or output, the user's takes its place."""
    streams = machine.streams
    streams.close(streams.get(stream))
    return True


def _is_current(machine: Machine, term: Term, current: Stream) -> bool:
    if type(term) is Var:
        return unify(term, current.term)
    return _named(machine, term) is current


def _named(machine: Machine, term: Term) -> Stream:
    if (stream := machine.streams.find(term)) is None:
        raise domain_error("stream", term)
    return stream


@builtin("current_output(?Stream)")
@builtin("telling(?Stream)")
def current_output(machine: Machine, stream: Term) -> bool:
    """Stream is where output goes."""
    return _is_current(machine, stream, output(machine))


@builtin("current_input(?Stream)")
@builtin("seeing(?Stream)")
def current_input(machine: Machine, stream: Term) -> bool:
    """Stream is where input comes from."""
    return _is_current(machine, stream, source(machine))


@builtin("set_output(+Stream)")
def set_output(machine: Machine, stream: Term) -> bool:
    """Send output to Stream from now on."""
    machine.streams.output = output(machine, stream)
    return True


@builtin("set_input(+Stream)")
def set_input(machine: Machine, stream: Term) -> bool:
    """Take input from Stream from now on."""
    machine.streams.input = source(machine, stream)
    return True


def _stream_or_file(machine: Machine, term: Term, mode: str) -> Term:
    streams = machine.streams
    if streams.find(term) or (type(term) is str and term == "user"):
        return term
    for stream in streams.open.values():
        if type(term) is str and (stream.file_name, stream.mode) == (term, mode):
            return stream.term
    return streams.add(_open(term, mode, Options()))


@builtin("tell(+File)")
def tell(machine: Machine, target: Term) -> bool:
    """Send output to a file or a stream, until `told/0`."""
    return set_output(machine, _stream_or_file(machine, target, "write"))


@builtin("told")
def told(machine: Machine) -> bool:
    """Close the current output."""
    return close(machine, output(machine).term)


@builtin("see(+File)")
def see(machine: Machine, origin: Term) -> bool:
    """Take input from a file or a stream, until `seen/0`."""
    return set_input(machine, _stream_or_file(machine, origin, "read"))


@builtin("seen")
def seen(machine: Machine) -> bool:
    """Close the current input."""
    return close(machine, source(machine).term)


@builtin("flush_output is det, prints")
@builtin("flush_output(+Stream) is det, prints")
@builtin("ttyflush is det, prints")
def flush_output(machine: Machine, stream: Term = None) -> bool:
    """Send on whatever output is still buffered."""
    output(machine, stream).flush()
    return True


@builtin("is_stream(+Term)")
def is_stream(machine: Machine, term: Term) -> bool:
    """Term is an open stream, or an alias of one."""
    return machine.streams.find(term) is not None


@builtin("set_stream(+Stream, +Property)")
def set_stream(machine: Machine, term: Term, setting: Term) -> bool:
    """Give Stream an `alias(Name)`. Other properties are accepted and change nothing."""
    streams = machine.streams
    stream = streams.get(term)
    if is_compound(setting, "alias", 1):
        streams.aliases[KINDS["atom"](deref(setting[1]))] = stream
    return True


@generator("stream_property(?Stream, ?Property)")
def stream_property(machine: Machine, term: Term, wanted: Term) -> Iterator[Term]:
    """Stream is `input` or `output`, and has a `mode`, `type`, `alias`, `file_name` and more."""
    streams = machine.streams
    if type(wanted) is not Var and indicator(wanted) not in _PROPERTIES:
        raise domain_error("stream_property", wanted)
    for stream in list(streams.open.values()) if type(term) is Var else [_named(machine, term)]:
        properties: list[Term] = [("file_name", stream.file_name)] if stream.file_name else []
        properties += [("mode", stream.mode), "input" if isinstance(stream, Input) else "output"]
        properties += [
            ("alias", name) for name, named in streams.aliases.items() if named is stream
        ]
        can_move = isinstance(stream, Input) and stream is not streams.user_input
        properties += [
            ("eof_action", stream.eof_action),
            ("reposition", "true" if can_move else "false"),
            ("type", "binary" if stream.binary else "text"),
        ]
        if isinstance(stream, Input):
            end = "not" if stream.offset < len(stream.text) else "at"
            properties.append(("end_of_stream", "past" if stream.is_past_end else end))
            properties.append(("position", (_POSITION, stream.offset)))
        elif stream.file_name and isinstance(stream, Output) and stream.target:
            properties.append(("position", (_POSITION, stream.target.tell())))
        for found in properties:
            if unifiable(wanted, found):
                yield stream.term if type(term) is Var else term, found


@builtin("set_stream_position(+Stream, +Position:nonvar)")
def set_stream_position(machine: Machine, term: Term, position: Term) -> bool:
    """Move a stream to a Position that `stream_property/2` gave."""
    stream = machine.streams.get(term)
    if not is_compound(position, _POSITION, 1):
        raise domain_error("stream_position", position)
    offset = KINDS["nonneg"](deref(position[1]))
    if isinstance(stream, Input) and stream is not machine.streams.user_input:
        stream.offset, stream.is_past_end = min(offset, len(stream.text)), False
    elif isinstance(stream, Output) and stream.file_name and stream.target:
        stream.target.seek(offset)
    else:
        raise permission_error("reposition", "stream", term)
    return True


@builtin("line_count(+Stream, -Line)")
def line_count(machine: Machine, term: Term) -> int:
    """Line is the number of the line that an input stream has reached, counting from 1."""
    stream = source(machine, term)
    return stream.text.count("\n", 0, stream.offset) + 1


@builtin("line_position(+Stream, -Column)")
def line_position(machine: Machine, term: Term) -> int:
    """Column is how far along its line Stream is, counting from 0."""
    stream = machine.streams.get(term)
    if isinstance(stream, Input):
        return column_after(stream.text[: stream.offset], 0)
    return output(machine, term).column


@builtin("exists_file(+File:atomic_text)")
def exists_file(name: str) -> bool:
    """File is an ordinary file."""
    return os.path.isfile(name)


@builtin("absolute_file_name(+File:atomic_text, -Path)")
def absolute_file_name(name: str) -> str:
    """Path is the full path of File."""
    return os.path.abspath(name)

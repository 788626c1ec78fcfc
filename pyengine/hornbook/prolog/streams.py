"""Streams: the user's console, text in memory, and files where there are any."""

from __future__ import annotations

import copy
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TextIO

from ..terms.errors import (
    PrologError,
    domain_error,
    existence_error,
    explained,
    instantiation_error,
    permission_error,
)
from ..terms.reader import Reader
from ..terms.term import String, Term, Var, deref, indicator, is_compound
from ..terms.unify import unify
from .text import chars, codes

STREAM = "$stream"
_SINKS = {("atom", 1), ("string", 1), ("codes", 1), ("codes", 2), ("chars", 1), ("chars", 2)}


class Console(Protocol):
    """What streams need of a machine."""

    streams: Streams

    def write(self, text: str) -> None: ...


class Stream:
    number = -1
    file_name: str | None = None
    binary = False
    mode = "read"
    eof_action = "eof_code"

    @property
    def term(self) -> Term:
        return (STREAM, self.number)

    def close(self) -> None:
        """Release what the stream holds."""


class Input(Stream):
    """All of the text is held, so that looking ahead is free."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0
        self.reader: Reader | None = None
        self.is_past_end = False

    def take(self, count: int) -> str:
        taken = self.text[self.offset : self.offset + count]
        self.offset += len(taken)
        self.is_past_end = count > 0 and not taken
        return taken


class Output(Stream):
    """Text goes to a file or a buffer; with neither, to the machine's output."""

    mode = "write"

    def __init__(self, target: TextIO | None = None) -> None:
        self.target = target
        self.column = 0

    def write(self, machine: Console, text: str) -> None:
        if not text:
            return
        if self.target is None:
            machine.write(text)
        else:
            try:
                self.target.write(text)
            except (OSError, UnicodeEncodeError) as error:
                raise _write_error(self, error) from None
        self.column = column_after(text, self.column)

    def flush(self) -> None:
        try:
            if self.target is not None:
                self.target.flush()
        except OSError as error:
            raise _write_error(self, error) from None

    def close(self) -> None:
        if self.file_name is not None and self.target is not None:
            self.flush()
            self.target.close()


def _write_error(stream: Stream, cause: Exception) -> PrologError:
    message = f"{stream.file_name or 'The stream'} cannot be written: {cause}."
    return explained(("io_error", "write", stream.term), message)


def column_after(text: str, column: int) -> int:
    """The column, counted from 0, after a text that starts at `column`."""
    if "\n" in text:
        text, column = text[text.rindex("\n") + 1 :], 0
    if "\t" in text:
        return len((" " * column + text).expandtabs())
    return column + len(text)


class Streams:
    """One machine's open streams. A front may give `user_error` a `target` of its own."""

    def __init__(self) -> None:
        self.open: dict[int, Stream] = {}
        self.aliases: dict[str, Stream] = {}
        self._opened = 0
        self.input = self.user_input = Input("")
        self.output = self.user_output = Output()
        self.user_error = Output()
        self.user_input.eof_action = self.user_output.eof_action = "reset"
        self.user_output.mode = self.user_error.mode = "append"
        self.conversions: dict[str, str] = {}  # of char_conversion/2; replaced, never changed
        for alias in ("user_input", "user_output", "user_error"):
            self.add(getattr(self, alias), alias)

    def copy(self) -> Streams:
        twin = copy.copy(self)
        twin.open, twin.aliases = dict(self.open), dict(self.aliases)
        self.user_output.column = 0  # each query's output starts on a line of its own
        return twin

    def add(self, stream: Stream, alias: str | None = None) -> Term:
        stream.number = self._opened
        self._opened += 1
        self.open[stream.number] = stream
        if alias is not None:
            self.aliases[alias] = stream
        return stream.term

    def close(self, stream: Stream) -> None:
        if stream in (self.user_input, self.user_output, self.user_error):
            return
        self.open.pop(stream.number, None)
        self.aliases = {name: s for name, s in self.aliases.items() if s is not stream}
        if self.input is stream:
            self.input = self.user_input
        if self.output is stream:
            self.output = self.user_output
        stream.close()

    def find(self, term: Term) -> Stream | None:
        if type(term) is str:
            current = {"current_output": self.output, "current_input": self.input}
            return self.aliases.get(term) or current.get(term)
        if is_compound(term, STREAM, 1) and type(deref(term[1])) is int:
            return self.open.get(deref(term[1]))
        return None

    def get(self, term: Term) -> Stream:
        stream = self.find(term)
        if stream is not None:
            return stream
        if type(term) is str or is_compound(term, STREAM, 1):
            raise existence_error("stream", term)
        raise instantiation_error() if type(term) is Var else domain_error("stream_or_alias", term)


def output(machine: Console, term: Term | None = None) -> Output:
    """The output stream that a term names, or the current one."""
    streams = machine.streams
    if term is None:
        return streams.output
    stream = streams.user_output if type(term) is str and term == "user" else streams.get(term)
    if not isinstance(stream, Output):
        raise permission_error("output", "stream", term)
    return stream


def source(machine: Console, term: Term | None = None) -> Input:
    """The input stream that a term names, or the current one."""
    streams = machine.streams
    if term is None:
        return streams.input
    stream = streams.user_input if type(term) is str and term == "user" else streams.get(term)
    if not isinstance(stream, Input):
        raise permission_error("input", "stream", term)
    return stream


def unread(machine: Console, term: Term | None = None) -> Input:
    """As `source`, for a stream that is about to be read."""
    stream = source(machine, term)
    if stream.is_past_end and stream.eof_action == "error":
        raise permission_error("input", "past_end_of_stream", term or stream.term)
    return stream


def emit(machine: Console, text: str, stream: Term | None = None) -> bool:
    output(machine, stream).write(machine, text)
    return True


@contextmanager
def captured(machine: Console, column: int = 0) -> Iterator[io.StringIO]:
    """Send the current output to a buffer for a while."""
    streams, buffer = machine.streams, io.StringIO()
    stream, before = Output(buffer), streams.output
    stream.column = column
    streams.add(stream)
    streams.output = stream
    try:
        yield buffer
    finally:
        streams.close(stream)
        streams.output = before


def is_sink(term: Term) -> bool:
    """Whether a term is `atom(A)`, `string(S)`, `codes(Cs)` or one of their kin."""
    return type(term) is tuple and indicator(term) in _SINKS


def fill_sink(sink: Term, text: str) -> bool:
    makers: dict[str, Callable[..., Term]] = {
        "atom": str,
        "string": String,
        "codes": codes,
        "chars": chars,
    }
    return unify(sink[1], makers[sink[0]](text, *sink[2:]))


def read_file(name: str, encoding: str = "utf-8") -> Input:
    """A stream on a file's text. The encoding latin-1 gives its bytes."""
    codec, newline = ("utf-8-sig", None) if encoding == "utf-8" else (encoding, "")
    with _file_errors(name), open(name, encoding=codec, newline=newline) as file:
        stream = Input(file.read())
    stream.file_name = name
    return stream


def write_file(name: str, encoding: str = "utf-8", *, append: bool = False) -> Output:
    with _file_errors(name):
        stream = Output(open(name, "a" if append else "w", encoding=encoding, newline=""))  # noqa: SIM115
    stream.file_name, stream.mode = name, "append" if append else "write"
    return stream


@contextmanager
def _file_errors(name: str) -> Iterator[None]:
    if sys.platform == "emscripten":
        message = f"{name} cannot be opened: a notebook in a browser has no files. Use a data cell."
        raise explained(("permission_error", "open", "source_sink", name), message)
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise existence_error("source_sink", name) from None
    except UnicodeDecodeError as error:
        message = f"{name} is not UTF-8 text: {error.reason} at byte {error.start}."
        raise explained(("representation_error", "encoding"), message) from None
    except (OSError, ValueError):
        raise permission_error("open", "source_sink", name) from None

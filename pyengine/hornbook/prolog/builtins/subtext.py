"""Joining text, splitting it, and finding its parts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from ...terms.errors import domain_error, instantiation_error, type_error
from ...terms.term import NIL, String, Term, Var, list_items, make_list, split_list
from ...terms.unify import unify
from ..registry import builtin, generator
from ..streams import emit, fill_sink, is_sink
from ..text import any_text, atomic_text, chars, codes, optional_integer

if TYPE_CHECKING:
    from ..machine import Machine

Maker = Callable[[str], Term]


def _concatenations(
    front: Term, back: Term, whole: Term, make: Maker, read: Callable[[Term], str] = atomic_text
) -> Iterable[Term]:
    if type(front) is not Var and type(back) is not Var:
        text = read(front) + read(back)
        if type(whole) is Var:
            return [(front, back, make(text))]
        return [(front, back, whole)] if read(whole) == text else []
    text = read(whole)
    if type(front) is not Var:
        known = read(front)
        return [(front, make(text[len(known) :]), whole)] if text.startswith(known) else []
    if type(back) is not Var:
        known = read(back)
        return [(make(text.removesuffix(known)), back, whole)] if text.endswith(known) else []
    return ((make(text[:cut]), make(text[cut:]), whole) for cut in range(len(text) + 1))


@generator("atom_concat(?Front, ?Back, ?Whole)", pure=True)
def atom_concat(front: Term, back: Term, whole: Term) -> Iterable[Term]:
    """The atom Whole is Front followed by Back. Given only Whole, it gives each way to cut it."""
    if type(front) is tuple or type(back) is tuple:
        raise type_error("atomic", front if type(front) is tuple else back)
    return _concatenations(front, back, whole, str)


@generator("string_concat(?Front, ?Back, ?Whole)", pure=True)
def string_concat(front: Term, back: Term, whole: Term) -> Iterable[Term]:
    """The string Whole is Front followed by Back. Given only Whole, it gives each way to cut it."""
    return _concatenations(front, back, whole, String)


@generator("text_concat(?Front, ?Back, ?Whole)", pure=True)
def text_concat(front: Term, back: Term, whole: Term) -> Iterable[Term]:
    """Whole is Front followed by Back, in the form of text that the given ones have."""
    make: Maker = str
    for given in (front, back, whole):
        if type(given) is String:
            make = String
            break
        if type(given) is tuple and make is str:
            any_text(given)
            make = codes if type(list_items(given)[0]) is int else chars
    return _concatenations(front, back, whole, make, any_text)


def _parts(
    whole: Term, before: Term, length: Term, after: Term, part: Term, make: Maker
) -> Iterable[Term]:
    text = any_text(whole) if make is String and type(whole) is tuple else atomic_text(whole)
    start, count, rest = (optional_integer(term) for term in (before, length, after))
    size = len(text)
    if type(part) is Var:
        spans = _spans(size, start, count, rest)
        return ((at, n, size - at - n, make(text[at : at + n])) for at, n in spans)
    wanted = any_text(part) if make is String and type(part) is tuple else atomic_text(part)
    count = len(wanted)
    if start is None and rest is None:
        places: Iterable[int] = _occurrences(text, wanted)
    else:
        places = [at for at, _ in _spans(size, start, count, rest) if text.startswith(wanted, at)]
    return ((at, count, size - at - count, part) for at in places)


def _spans(
    size: int, start: int | None, count: int | None, rest: int | None
) -> Iterator[tuple[int, int]]:
    """The starts and lengths of the parts of a text that fit what is known."""
    if any(known is not None and known < 0 for known in (start, count, rest)):
        return
    end = size - (rest or 0)
    if start is None and count is not None and rest is not None:
        start = end - count
    for at in range(end - (count or 0) + 1) if start is None else [start]:
        if count is None and rest is None:
            for length in range(size - at + 1):
                yield at, length
        elif 0 <= at <= end - (count or 0):
            yield at, end - at if count is None else count


def _occurrences(text: str, wanted: str) -> Iterator[int]:
    at = text.find(wanted)
    while at >= 0:
        yield at
        at = text.find(wanted, at + 1)


@generator("sub_atom(+Atom, ?Before, ?Length, ?After, ?Part)", pure=True)
def sub_atom(atom: Term, before: Term, length: Term, after: Term, part: Term) -> Iterable[Term]:
    """Part is Length characters of Atom, with Before characters before it and After after it."""
    return _parts(atom, before, length, after, part, str)


@generator("sub_string(+String, ?Before, ?Length, ?After, ?Part)", pure=True)
def sub_string(text: Term, before: Term, length: Term, after: Term, part: Term) -> Iterable[Term]:
    """Part is Length characters of String, with Before characters before it and After after it."""
    return _parts(text, before, length, after, part, String)


@builtin("sub_atom_icasechk(+Text:atomic_text, ?Start, +Part:atomic_text)", pure=True)
def sub_atom_icasechk(text: str, start: Term, part: str) -> bool:
    """Part stands in Text at the offset Start, in upper or lower case."""
    given = optional_integer(start)
    at = text.lower().find(part.lower(), given or 0)
    return at >= 0 and unify(start, at)


@builtin("atom_prefix(+Atom:atomic_text, +Prefix:atomic_text)", pure=True)
def atom_prefix(text: str, prefix: str) -> bool:
    """Atom starts with Prefix."""
    return text.startswith(prefix)


def _join(items: list[Term], separator: str) -> str:
    for item in items:
        if type(item) is tuple:
            raise type_error("text", item)
    return separator.join([atomic_text(item) for item in items])


@builtin("atomic_list_concat(+Parts:list, -Atom)", pure=True)
@builtin("concat_atom(+Parts:list, -Atom)", pure=True)
def atomic_list_concat(parts: list[Term]) -> Term:
    """Atom joins Parts: atoms, strings and numbers."""
    return _join(parts, "")


@builtin("atomic_list_concat(?Parts, +Separator:atomic_text, ?Atom)", pure=True)
@builtin("concat_atom(?Parts, +Separator:atomic_text, ?Atom)", pure=True)
def join_or_split(parts: Term, separator: str, atom: Term) -> bool:
    """Atom joins Parts with Separator between them. If Parts is not known, it splits Atom."""
    items, tail = split_list(parts)
    if type(tail) is not Var and not any(type(item) is Var for item in items):
        return unify(atom, _join(list_items(parts), separator))
    if type(atom) is Var:
        raise instantiation_error()
    if not separator:
        raise domain_error("non_empty_atom", separator)
    return unify(parts, make_list(atomic_text(atom).split(separator)))


@builtin("atomic_concat(+Front, +Back, -Atom)", pure=True)
def atomic_concat(front: Term, back: Term) -> Term:
    """Atom is Front followed by Back."""
    return _join([front, back], "")


@builtin("atomics_to_string(+Parts:list, -String)", pure=True)
@builtin("atomics_to_string(+Parts:list, +Separator:atomic_text, -String)", pure=True)
def atomics_to_string(parts: list[Term], separator: str = "") -> Term:
    """String joins Parts, with Separator between them if there is one."""
    return String(_join(parts, separator))


@builtin("split_string(+Text:text, +Separators:text, +Padding:text, -Parts)", pure=True)
def split_string(text: str, separators: str, padding: str) -> Term:
    """Parts are the strings of Text between Separators, less any Padding at their ends."""
    text = text.strip(padding)
    find = re.compile(f"[{re.escape(separators)}]" if separators else "(?!)").search
    parts, start = [], 0
    while True:
        separator = find(text, start)
        parts.append(String(text[start : separator.start() if separator else None].strip(padding)))
        if separator is None:
            return make_list(parts)
        start = separator.end()
        # A separator that is also padding takes the padding after it, so that a run counts as one.
        while separator[0] in padding and start < len(text) and text[start] in padding:
            start += 1


@builtin("string_lines(?String, ?Lines)", pure=True)
def string_lines(string: Term, lines: Term) -> bool:
    """Lines is the list of String's lines, without their line ends."""
    if type(string) is Var:
        return unify(string, String("".join([any_text(line) + "\n" for line in list_items(lines)])))
    text = any_text(string)
    parts = [String(line.strip("\r")) for line in text.removesuffix("\n").split("\n")]
    return unify(lines, make_list(parts) if text else NIL)


@builtin("normalize_space(+Output, +Text:text)")
def normalize_space(machine: Machine, target: Term, text: str) -> bool:
    """Write Text with single spaces between its words to Output, such as `atom(A)`."""
    text = " ".join(text.split())
    return fill_sink(target, text) if is_sink(target) else emit(machine, text, target)

"""Reading Bayesian networks in the Bayesian Interchange Format.

Tables can run to megabytes, so each statement is cut out whole, and its place is worked out only
for an error.
"""

import re
from array import array
from collections.abc import Iterator
from math import fsum, prod
from typing import NamedTuple

from ..terms.errors import PrologError, explained
from ..terms.place import Place
from .conditional import ConditionalTable, Name
from .graphs import components

MOST_ENTRIES = 20_000_000
_TOLERANCE = 0.0101  # for a row's sum: files hold rounded figures, such as three times 0.33

_QUOTED = r'"[^"\n]*"'
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_NAME = re.compile(rf'{_QUOTED}|[^\s,|"]+')
_START = re.compile(
    rf"(?:\s|{_COMMENT})*+(?:network\s*(?:{_QUOTED}|[^{{}}()\n.]|\.(?=\S))*\s*\{{"
    rf"|variable\s+(?:{_QUOTED}|[^\s{{(]+)\s*\{{\s*(?:type|property)\s)",
    re.DOTALL,
)
_NOISE = re.compile(rf"({_QUOTED})|{_COMMENT}|\bproperty\s(?:{_QUOTED}|[^;\n])*;", re.DOTALL)
_BLOCK = re.compile(
    r"\s*+(network|variable|probability)\b([^{}]*+)\{((?:[^{}]++|\{[^{}]*+\})*+)\}\s*+;?"
)
_TYPE = re.compile(r"\s*type\s+discrete\s*\[\s*(\d+)\s*\]\s*\{([^{}]*)\}\s*;?\s*")
_ROW = re.compile(r"\s*(?:\(((?:[^()]|\([^()]*\))*)\)|(table|default)\s)")
_WHOLE = re.compile(r"0|-?[1-9]\d{0,17}")


class Variable(NamedTuple):
    table: ConditionalTable
    place: Place


def is_bif(text: str) -> bool:
    """No Prolog text starts in this way."""
    return _START.match(text) is not None


def read_bif(text: str, cell: str) -> list[Variable]:
    """In the order of their declarations, with each row scaled to add up to exactly 1."""
    return _Reader(text, cell).read()


def _names(text: str) -> list[str]:
    """Commas part names if there are any, so that a name may hold a space."""
    if '"' in text:
        return [name.strip('"') for name in _NAME.findall(text)]
    return [name.strip() for name in text.split(",")] if "," in text else text.split()


def _blanked(match: re.Match[str]) -> str:
    return match[1] or re.sub(r"[^\n]", " ", match[0])


class _Reader:
    def __init__(self, text: str, cell: str) -> None:
        has_noise = any(mark in text for mark in ("//", "/*", "property"))
        self._text = _NOISE.sub(_blanked, text) if has_noise else text
        self._cell = cell
        self._states: dict[str, dict[str, int]] = {}
        self._entries = 0
        self._counted = (0, 1)  # an offset, and its line

    def _place(self, offset: int) -> Place:
        while self._text[offset : offset + 1].isspace():
            offset += 1
        start, line = self._counted if offset >= self._counted[0] else (0, 1)
        self._counted = offset, line + self._text.count("\n", start, offset)
        return Place(self._cell, self._counted[1], offset - self._text.rfind("\n", 0, offset))

    def _fault(self, offset: int, message: str) -> PrologError:
        return explained(("syntax_error", "bif"), message, self._place(offset))

    def _blocks(self) -> Iterator[re.Match[str]]:
        offset = 0
        while block := _BLOCK.match(self._text, offset):
            yield block
            offset = block.end()
        if rest := self._text[offset:].split(maxsplit=1):
            if rest[0].startswith(("network", "variable", "probability")):
                raise self._fault(offset, "The braces of this block do not match.")
            message = (
                f"A BIF file has network, variable and probability blocks, not {rest[0][:40]}."
            )
            raise self._fault(offset, message)

    def read(self) -> list[Variable]:
        blocks = list(self._blocks())
        declared = {self._declare(block): block for block in blocks if block[1] == "variable"}
        found: dict[Name, Variable] = {}
        for block in blocks:
            if block[1] == "probability":
                table = self._table(block)
                if table.variable in found:
                    raise self._fault(block.start(), f"{table.variable} has a table already.")
                found[table.variable] = Variable(table, self._place(block.start()))
        for name, block in declared.items():
            if name not in found:
                raise self._fault(block.start(), f"{name} has no probability block.")
        for names in components(found, lambda name: found[name].table.parents):
            if len(names) > 1:
                message = (
                    f"These variables are among their own causes: {', '.join(map(str, names))}."
                )
                raise explained(("syntax_error", "bif"), message, found[names[0]].place)
        return [found[name] for name in declared]

    def _declare(self, block: re.Match[str]) -> str:
        name, kind = block[2].strip().strip('"'), _TYPE.fullmatch(block[3])
        if not name or name in self._states:
            message = f"{name} is declared already." if name else "This variable has no name."
            raise self._fault(block.start(), message)
        if kind is None:
            message = f"{name} needs one type, such as: type discrete [ 2 ] {{ yes, no }};"
            raise self._fault(block.start(3), message)
        states = [kind[2].strip().strip('"')] if kind[1] == "1" else _names(kind[2])
        self._states[name] = {state: i for i, state in enumerate(states)}
        if len(states) != int(kind[1]) or not states or "" in states:
            listed = len([state for state in states if state])
            message = f"{name} is said to have {kind[1]} states, and {listed} are listed."
            raise self._fault(block.start(3), message)
        if len(self._states[name]) < len(states):
            raise self._fault(block.start(3), f"{name} has two states with the same name.")
        return name

    def _family(self, block: re.Match[str]) -> list[str]:
        head = block[2].strip()
        own, bar, others = head[1:-1].partition("|")
        names = [own.strip().strip('"')] if bar or own.strip() in self._states else _names(own)
        names += [others.strip()] if others.strip() in self._states else _names(others)
        if head[:1] + head[-1:] != "()" or not names:
            message = "A probability block starts as: probability ( child | parent, parent ) {"
            raise self._fault(block.start(), message)
        for name in names:
            if name not in self._states:
                raise self._fault(block.start(), f"No variable is named {name}.")
            if names.count(name) > 1:
                raise self._fault(block.start(), f"{name} is named twice here.")
        return names

    def _table(self, block: re.Match[str]) -> ConditionalTable:
        name, *parents = self._family(block)
        given = [self._states[parent] for parent in parents]
        width, count = len(self._states[name]), prod(map(len, given))
        self._entries += width * count
        if self._entries > MOST_ENTRIES:
            raise self._fault(block.start(), f"A network may have {MOST_ENTRIES:,} probabilities.")
        rows: dict[int, list[float]] = {}
        default = None
        offset = block.start(3)
        for statement in block[3].split(";"):
            if start := _ROW.match(statement):
                numbers = self._numbers(statement[start.end() :], offset)
                if start[2] == "default":
                    default = self._scaled(numbers, name, offset)
                elif start[2] == "table":
                    rows = dict(enumerate(self._whole(numbers, name, count, offset)))
                elif (row := self._row(start[1], parents, offset)) in rows:
                    raise self._fault(offset, f"{name} has a row for ({start[1]}) already.")
                else:
                    rows[row] = self._scaled(numbers, name, offset)
            elif statement and not statement.isspace():
                message = "A row starts with its parents' states in brackets, `table` or `default`."
                raise self._fault(offset, message)
            offset += len(statement) + 1
        states = [tuple(map(_state, self._states[each])) for each in (name, *parents)]
        table = ConditionalTable(name, states[0], tuple(parents), tuple(states[1:]), array("d"))
        for row in range(count):
            if (chances := rows.get(row, default)) is None:
                missing = f" for ({', '.join(map(str, table.given(row)))})" if parents else ""
                raise self._fault(block.start(), f"{name} has no probabilities{missing}.")
            table.chances.fromlist(chances)
        return table

    def _row(self, text: str, parents: list[str], offset: int) -> int:
        states = [text.strip().strip('"')] if len(parents) == 1 else _names(text)
        if len(states) != len(parents):
            message = f"This row needs a state for each of {len(parents)} parents."
            raise self._fault(offset, message)
        row = 0
        for parent, state in zip(parents, states, strict=True):
            known = self._states[parent]
            if state not in known:
                raise self._fault(offset, f"{parent} has no state {state}.")
            row = row * len(known) + known[state]
        return row

    def _numbers(self, text: str, offset: int) -> list[float]:
        words = text.replace(",", " ").split()
        try:
            return list(map(float, words))
        except ValueError as error:
            word = str(error).rpartition(": ")[2][:40]
            raise self._fault(offset, f"{word} is not a number. Is a `;` missing?") from None

    def _whole(self, numbers: list[float], name: str, count: int, offset: int) -> list[list[float]]:
        """The format has the variable's own state change slowest. Some programs write it fastest,
        and then only that reading adds up."""
        width = len(self._states[name])
        if len(numbers) != width * count:
            message = f"{name} needs {width * count} probabilities, and has {len(numbers)}."
            raise self._fault(offset, message)
        rows = [numbers[row::count] for row in range(count)]
        others = [numbers[row * width : (row + 1) * width] for row in range(count)]
        if not all(map(_adds_up, rows)) and all(map(_adds_up, others)):
            rows = others
        return [self._scaled(row, name, offset) for row in rows]

    def _scaled(self, row: list[float], name: str, offset: int) -> list[float]:
        if len(row) != (width := len(self._states[name])):
            message = f"{name} has {width} states, and this row has {len(row)} probabilities."
            raise self._fault(offset, message)
        if min(row) < 0 or not max(row) <= 1 + _TOLERANCE:
            raise self._fault(offset, "A probability must be from 0 to 1.")
        total = fsum(row)
        if not abs(total - 1) <= _TOLERANCE:
            raise self._fault(
                offset, f"These probabilities of {name} add up to {total:.6g}, not 1."
            )
        return row if abs(total - 1) < 1e-15 else [chance / total for chance in row]


def _adds_up(row: list[float]) -> bool:
    return abs(sum(row) - 1) <= _TOLERANCE


def _state(text: str) -> Name:
    return int(text) if _WHOLE.fullmatch(text) else text

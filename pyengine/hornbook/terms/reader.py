"""Reads terms from text, with their places, and says clearly what is wrong where it cannot."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from . import lexer
from .errors import PrologError
from .lexer import END_OF_TEXT_TOKEN, END_TOKEN, Token, Tokens, layout_length, split_pieces
from .operators import STANDARD, Operators
from .parser import ParseError, Parser
from .place import Origin, Place
from .syntax_errors import explain
from .term import String, Term, Var, deref, new_var

# Text is cut into tokens a window at a time, so that reading on after an error stays cheap.
_FIRST_WINDOW = 256
_MOST_TOKENS_REMEMBERED = 20_000
_LAST_WINDOW = 32_768

_find_stop_at_line_end = re.compile(r"\.[^\S\n]*(?:%.*)?(?:\n|\Z)").search


class ReadError(PrologError):
    """A syntax error. `message` is a whole sentence, and `end` is where the faulty token ends."""

    def __init__(self, reason: str, message: str, place: Place, end: Place) -> None:
        context = ("context", new_var(), String(message))
        super().__init__(("error", ("syntax_error", reason), context), place)
        self.message = message
        self.end = end


class Parsed(Origin):
    """A term that was read. It serves as its own `Origin`, and finds inner places on demand."""

    __slots__ = ("_operators", "_repeated", "has_dots", "term", "text")

    def __init__(self, term: Term, text: str, place: Place, parser: Parser) -> None:
        self.term = term
        self.text = text  # from the first token to the full stop
        self.place = place
        self.variable_names = parser.names
        self.has_dots = parser.has_dots  # whether it holds a `Dict.key`
        self._repeated = tuple(parser.repeated)
        self._operators = parser.operators

    def __repr__(self) -> str:
        return f"Parsed({self.text!r})"

    @property
    def origin(self) -> Origin:
        return self

    @property
    def singletons(self) -> list[str]:
        """The names of the variables that appear once."""
        if len(self._repeated) == len(self.variable_names):
            return []
        repeated = set(self._repeated)
        return [name for name in self.variable_names if name not in repeated]

    @property
    def end(self) -> Place:
        return _advance(self.place, self.text.rstrip())

    def place_of(self, goal: Term) -> Place:
        return self.span_of(goal)[0]

    def span_of(self, goal: Term) -> tuple[Place, Place]:
        """Where a subterm's name or operator starts and ends.

        A goal that a translation has rebuilt is found by its name.
        """
        pieces = split_pieces(self.text + "\n")  # a full stop is one only before layout
        tokens = list(map(Tokens().__getitem__, pieces))
        spots = self._spots(tokens) if type(goal) is tuple else []
        index = next((index for term, index in spots if term is goal), None)
        if index is None:
            index = self._index_of_name(goal, tokens)
        start = sum(map(len, pieces[:index])) + layout_length(pieces[index])
        place = _advance(self.place, self.text[:start])
        token = pieces[index][layout_length(pieces[index]) :]
        return place, _advance(place, token[:1] + token[1:].rstrip("({"))

    def compound_at(self, place: Place) -> Term | None:
        """The subterm whose name or operator starts at a place: the inverse of `place_of`."""
        if place.cell != self.place.cell or not self.place <= place <= self.end:
            return None
        *above, _ = self.text.split("\n", place.line - self.place.line)
        first_column = 1 if above else self.place.column
        offset = sum(map(len, above)) + len(above) + place.column - first_column
        pieces = split_pieces(self.text + "\n")  # a full stop is one only before layout
        wanted = bisect_right(list(accumulate(map(len, pieces))), offset)
        spots = self._spots(list(map(Tokens().__getitem__, pieces)))
        return next((term for term, index in spots if index == wanted), None)

    def _spots(self, tokens: list[Token]) -> list[tuple[Term, int]]:
        """Each compound with the index of its name's token, found by parsing again."""
        parser = Parser(self._operators)
        indices = parser.spots = {}
        try:
            again = parser.parse(tokens, 0)
        except ParseError:  # the operators have changed since
            return []
        spots = []
        pending = [(self.term, again)]
        while pending:
            original, twin = pending.pop()
            if type(original) is type(twin) is tuple and original[0] == twin[0]:
                pending += zip(original, twin, strict=False)
                if id(twin) in indices:
                    spots.append((original, indices[id(twin)]))
        return spots

    def _index_of_name(self, goal: Term, tokens: list[Token]) -> int:
        if type(goal) is Var:
            names = [name for name, var in self.variable_names.items() if var is goal]
            wanted = [(lexer.VARIABLE, name) for name in names]
        elif type(goal) is tuple:
            wanted = [(lexer.FUNCTOR, goal[0]), (lexer.NAME, goal[0])]
        else:
            wanted = [(lexer.NAME, goal), (lexer.QUOTED, goal)]
        necks = [(lexer.NAME, neck) for neck in (":-", "-->")] if type(goal) is not Var else []
        body = next((tokens.index(neck) for neck in necks if neck in tokens), 0)
        for start in (body, 0):
            for token in wanted:
                if token in tokens[start:]:
                    return tokens.index(token, start)
        return 0


def _is_bare_stop(piece: str) -> bool:
    """Whether a text's last piece is a full stop, which there needs no space after it."""
    return piece[layout_length(piece) :] == "."


def _advance(place: Place, text: str) -> Place:
    """The place after a text that starts at `place`."""
    lines = text.count("\n")
    column = len(text) - text.rfind("\n") if lines else place.column + len(text)
    return Place(place.cell, place.line + lines, column)


class Reader:
    """Reads a text clause by clause. After a `ReadError`, reading goes on at the next clause.

    `offset` is how far it has read. With `needs_stop` off, the last full stop may be missing.
    """

    def __init__(
        self,
        text: str,
        operators: Operators | None = None,
        cell: str = "",
        *,
        double_quotes: str = "string",
        needs_stop: bool = True,
    ) -> None:
        self.text = text
        self.cell = cell
        self.parser = Parser(operators or STANDARD, double_quotes)
        self._needs_stop = needs_stop
        self._table = Tokens()
        self._window = _FIRST_WINDOW
        self._known = (0, 1)  # an offset and its line, to count lines from
        self.seek(0)

    def __iter__(self) -> Iterator[Parsed]:
        return iter(self.read, None)

    def seek(self, offset: int) -> None:
        self.offset = offset
        self._tokens: list[Token] = []
        self._starts = [offset]  # where each token's piece starts
        self._next = 0

    def read(self, fallback: Operators | None = None) -> Parsed | None:
        """The next term, or None at the end. `fallback` is tried after a syntax error."""
        try:
            stop = self._tokens.index(END_TOKEN, self._next)
        except ValueError:
            stop = self._fill()
            if stop == 0 and self._tokens[0] is END_OF_TEXT_TOKEN:
                self.seek(len(self.text))
                return None
        first, tokens, parser = self._next, self._tokens, self.parser
        self._next = stop + 1
        self.offset = end = self._starts[stop + 1]
        try:
            term = parser.parse(tokens, first)
        except ParseError as error:
            term, parser = self._parse_again(first, stop, error, fallback)
        if self._needs_stop and tokens[stop] is END_OF_TEXT_TOKEN:
            raise self._error(first, stop, ParseError("end_of_file", stop))
        start = self._start_of(first)
        return Parsed(term, self.text[start:end], self.place_at(start), parser)

    def _fill(self) -> int:
        """Cut enough text into tokens to reach a clause's end, and give that end's index."""
        if len(self._table) > _MOST_TOKENS_REMEMBERED:  # it would outweigh a table of numbers
            self._table.clear()
        size = self._window
        self._window = min(4 * size, _LAST_WINDOW)
        while True:
            # A window ends with a line, so only a quote or a comment can be cut short by it.
            limit = self.text.find("\n", self.offset + size) + 1 or len(self.text)
            pieces = split_pieces(self.text, self.offset, limit)
            tokens = list(map(self._table.__getitem__, pieces))
            stop = tokens.index(END_OF_TEXT_TOKEN)
            if limit == len(self.text) and stop and _is_bare_stop(pieces[stop - 1]):
                tokens[stop - 1] = END_TOKEN
            if END_TOKEN in tokens:
                stop = tokens.index(END_TOKEN)
                break
            if limit == len(self.text):
                break
            size = 8 * (limit - self.offset)
        self._tokens, self._next = tokens, 0
        self._starts = list(accumulate(map(len, pieces), initial=self.offset))
        return stop

    def _parse_again(
        self, first: int, stop: int, error: ParseError, fallback: Operators | None
    ) -> tuple[Term, Parser]:
        if fallback is not None:
            parser = Parser(fallback, self.parser.double_quotes)
            try:
                return parser.parse(self._tokens, first), parser
            except ParseError as second:
                error = second if second.index > error.index else error
        raise self._error(first, stop, error) from None

    def _error(self, first: int, stop: int, error: ParseError) -> ReadError:
        starts = [self._start_of(index) for index in range(first, stop + 1)]
        ends = islice(self._starts, first + 1, stop + 2)
        texts = [self.text[start:end] for start, end in zip(starts, ends, strict=True)]
        columns = [self.text[start - 1 : start] in ("", "\n") for start in starts]
        fault = explain(
            error.reason, error.index - first, self._tokens[first : stop + 1], texts, columns
        )
        start = starts[fault.index]
        place = self.place_at(start)
        end = _advance(place, texts[fault.index].partition("\n")[0])
        if fault.reason == "end_of_file_in_quoted":
            # The quote has swallowed the clause's full stop, and perhaps good clauses after it.
            match = _find_stop_at_line_end(self.text, start)
            self.seek(match.end() if match else len(self.text))
            self._window = _FIRST_WINDOW
        elif fault.reason == "missing_full_stop":
            self._next = bisect_right(self._starts, start, first)
            self.offset = self._starts[self._next]
        return ReadError(fault.iso_reason, f"Syntax error: {fault.sentence}.", place, end)

    def _start_of(self, index: int) -> int:
        offset = self._starts[index]
        return offset + layout_length(self.text, offset)

    def place_at(self, offset: int) -> Place:
        known, line = self._known if offset >= self._known[0] else (0, 1)
        line += self.text.count("\n", known, offset)
        self._known = (offset, line)
        return Place(self.cell, line, offset - self.text.rfind("\n", 0, offset))


def read_term(
    text: str, operators: Operators | None = None, cell: str = "", *, double_quotes: str = "string"
) -> Parsed:
    """The first term of a text, with or without a full stop; `end_of_file` if there is none."""
    reader = Reader(text, operators, cell, double_quotes=double_quotes, needs_stop=False)
    return reader.read() or Parsed("end_of_file", "", Place(cell, 1, 1), reader.parser)


def names_of(origin: Origin | None) -> dict[Var, str]:
    """The user's name for each variable of a clause that is still unbound, for the writer."""
    if origin is None:
        return {}
    named = [(deref(var), name) for name, var in origin.variable_names.items()]
    return {var: name for var, name in reversed(named) if type(var) is Var}

"""Finding the rows that sum up others. Arithmetic decides; a label or a gap only adds weight."""

import math
import re
import statistics
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from .columns import Value
from .notes import DROP_TOTALS, KEEP_ALL, Notes
from .records import Record

_LAST_ROWS = 8  # how many summary rows may stand under a table
_SUMMARY_WORD = re.compile(
    r"\b(?:(?:sub)?tota(?:l|ls|le|al|ux)|sum|summe|somme|suma|soma|(?:ins)?gesamt\w*|overall"
    r"|average|avg|mean|mittel(?:wert)?|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde"
    r"|итого|всего|合計|合计)\b|^all$",
    re.IGNORECASE,
)
_OTHER_STATISTIC = re.compile(r"(?i)\b(?:median|min(?:imum)?|max(?:imum)?|count|st(?:d|dev)|sd)\b")
_STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "sum": math.fsum,
    "mean": statistics.fmean,
    # Any row may happen to hold one of these, so they count only under a label that says so.
    "median": statistics.median,
    "least": min,
    "greatest": max,
    "count": len,
    "deviation": lambda numbers: statistics.stdev(numbers) if len(numbers) > 1 else math.nan,
}


class _Match(NamedTuple):
    """One field that equals a statistic of its column."""

    statistic: str
    value: float
    numbers: list[float]

    @property
    def terms(self) -> int:
        return len(self.numbers) - self.numbers.count(0)

    @property
    def is_trivial(self) -> bool:
        """Whether the next value of an everyday series would match too."""
        if self.statistic == "mean":
            return min(self.numbers) == max(self.numbers)
        counts_on = len(self.numbers) == 2 and 2 * min(self.numbers) == max(self.numbers)
        return self.terms < 2 or counts_on or self.value == 0 or self.value in self.numbers

    @property
    def is_telling(self) -> bool:
        """Whether chance would seldom give it."""
        if self.statistic == "mean":
            return _decimals(self.value) > max(map(_decimals, self.numbers[:1000]))
        digits = len(Decimal(repr(self.value)).normalize().as_tuple().digits)
        # One outcome of a distribution may well weigh as much as all the others.
        return (
            not self.is_trivial
            and self.value not in (0.5, 50)
            and digits > (1 if self.terms > 2 else 2)
        )


def _names_a_summary(text: str) -> bool:
    return bool(_SUMMARY_WORD.search(text) or _OTHER_STATISTIC.search(text))


def _decimals(number: float) -> int:
    return max(-int(Decimal(repr(number)).normalize().as_tuple().exponent), 0)


def _is_number(value: Value) -> bool:
    return (type(value) is int and abs(value) < 1e150) or (
        type(value) is float and abs(value) < 1e150
    )


class Totals:
    def __init__(self, records: list[Record], columns: list[list[Value]], notes: Notes) -> None:
        self._records, self._columns, self._notes = records, columns, notes
        self._labels = [c for c in columns if not any(map(_is_number, c[:200]))]
        self._found: dict[int, str] = {}

    def rows(self, when_in_doubt: bool) -> set[int]:
        """The positions of the summary rows. The notes say which they are."""
        if len(self._labels) < len(self._columns):
            self._find_subtotals()
            self._find_last_rows(when_in_doubt)
            self._find_first_row()
            self._spare_lone_subtotal()
        if self._found:
            first, *others = sorted(self._found)
            more = f", and so {'are' if others[1:] else 'is'} {len(others)} more" if others else ""
            is_sure = all(map(self._is_marked, self._found))
            (self._notes.inform if is_sure else self._notes.warn)(
                self._records[first].line,
                f"This row holds the {self._found[first]} of other rows, so it is left out{more}. "
                + KEEP_ALL,
            )
        return set(self._found)

    def _find_subtotals(self) -> None:
        marked: set[int] = set()
        for column in self._labels:
            marks = {t for t in set(column) if t is None or _names_a_summary(str(t))}
            rows = [row for row, text in enumerate(column) if text in marks] if marks else []
            if 2 * len(rows) <= len(column):
                marked.update(rows)
        start = misses = 0
        for row in sorted(marked):
            matches = self._matches(row, range(start, row), ("sum",))
            if any(m.is_telling or (m.terms and self._is_named(row)) for m in matches if m):
                self._found[row], start = "sum", row + 1
            elif (misses := misses + 1) > _LAST_ROWS:
                return  # the gaps or the words are ordinary in this table

    def _find_last_rows(self, when_in_doubt: bool) -> None:
        """Find where the data ends: at the first of a run of rows that all sum up those above."""
        count = len(self._records)
        for end in range(max(count - _LAST_ROWS, 1), count):
            # Only the very last row is worth a pass over the table with nothing to mark it.
            if end < count - 2 and not self._is_marked(end):
                continue
            found = {}
            for row in range(end, count):
                if not (statistic := self._found.get(row) or self._summarises(row, range(end))):
                    break
                found[row] = statistic
            else:
                self._found |= found
                return
        self._doubt_last_row(when_in_doubt)

    def _doubt_last_row(self, drop: bool) -> None:
        last = len(self._records) - 1
        line, matches = self._records[last].line, self._matches(last, range(last), ("sum", "mean"))
        strong = [m for m in matches if m and not m.is_trivial] if all(matches) else []
        likely = [m for m in strong if m.statistic == "sum" and (m.terms > 2 or m.value != 0.5)]
        if drop and (strong or self._is_named(last)):
            self._found[last] = strong[0].statistic if strong else "total"
        elif likely or len(strong) > 1:
            statistic = (likely or strong)[0].statistic
            message = f"This row is the {statistic} of those above, perhaps by chance, and is kept."
            self._notes.warn(line, f"{message} {DROP_TOTALS}")
        elif last and matches and self._is_named(last) and not self._names_another_statistic(last):
            message = "This row is named like a total, but is none by its numbers, and is kept."
            self._notes.inform(line, f"{message} {DROP_TOTALS}")

    def _find_first_row(self) -> None:
        if self._is_named(0):
            matches = self._matches(0, range(1, len(self._records)), ("sum",))
            if any(match and match.terms > 1 for match in matches):
                self._found[0] = "sum"

    def _spare_lone_subtotal(self) -> None:
        """One row in the middle, with no other total in the table, may match by chance."""
        if len(self._found) == 1 and 1 < (row := min(self._found)) < len(self._records) - 1:
            matches = self._matches(row, range(row), ("sum",))
            if not any(match and match.is_telling for match in matches):
                del self._found[row]
                message = "This row is the sum of those above, perhaps by chance, and is kept."
                self._notes.warn(self._records[row].line, f"{message} If it is a total, delete it.")

    def _summarises(self, row: int, rows: range) -> str | None:
        """The statistic of the rows that this one surely holds."""
        if self._is_named(row):
            # Max may be somebody's name, unless the row is one of several that are set off.
            is_in_footer = len(self._records) - rows.stop > 1 or self._records[row].set_apart
            is_total = not (is_in_footer and self._names_another_statistic(row))
            kinds = ("sum", "mean") if is_total else tuple(_STATISTICS)
            return next((m.statistic for m in self._matches(row, rows, kinds) if m), None)
        matches = self._matches(row, rows, ("sum", "mean"))
        if self._is_marked(row):
            return next((m.statistic for m in matches if m and not m.is_trivial), None)
        if not all(matches) or self._continues_labels(row):
            return None
        sums = [
            m for m in matches if m and m.statistic == "sum" and m.terms > 2 and not m.is_trivial
        ]
        return next((m.statistic for m in matches if m and (m.is_telling or len(sums) > 1)), None)

    def _matches(self, row: int, rows: range, kinds: Sequence[str]) -> list[_Match | None]:
        """For each number in the row, the statistic of the other rows that it equals."""
        named = self._is_named(row)
        matches: list[_Match | None] = []
        for column in self._columns:
            if _is_number(value := column[row]):
                others = column[rows.start : rows.stop]
                if self._found:
                    others = [column[index] for index in rows if index not in self._found]
                matches.append(_match(value, list(filter(_is_number, others)), kinds, named))
        return matches

    def _is_named(self, row: int) -> bool:
        return any(map(_names_a_summary, self._records[row].fields))

    def _names_another_statistic(self, row: int) -> bool:
        """Another than a sum or a mean."""
        return any(map(_OTHER_STATISTIC.search, self._records[row].fields))

    def _is_marked(self, row: int) -> bool:
        """Whether its name, a blank row above or a gap where others have none sets the row off."""
        earlier = range(min(row, 200))
        set_apart = self._records[row].set_apart and not (row > 1 and self._records[1].set_apart)
        return (
            set_apart
            or self._is_named(row)
            or any(
                not self._records[row].fields[index]
                and sum(column[above] is None for above in earlier) * 4 <= len(earlier)
                for index, column in enumerate(self._columns)
            )
        )

    def _continues_labels(self, row: int) -> bool:
        """Whether a label is like those above: one of them, or the next of p1, p2 or of a, b."""
        for column in self._labels:
            shapes = {re.sub(r"\d+|^\w$", "#", str(text)) for text in column[:row][-200:]}
            if re.sub(r"\d+|^\w$", "#", str(column[row])) in shapes:
                return True
        return False


def _match(value: Any, numbers: list[Any], kinds: Sequence[str], named: bool) -> _Match | None:
    for kind in kinds if numbers else ():
        exact = _STATISTICS[kind](numbers)
        slack = 1e-9 * abs(exact)
        # A sheet shows rounded figures: a mean to its last digit, and a sum's terms to theirs.
        shown = max(map(_decimals, [value, *numbers[:200]]))
        if kind == "sum":
            slack += 10**-shown * math.sqrt(len(numbers)) / 2 if named and shown > 1 else 0
        elif kind in ("mean", "deviation") and (named or _decimals(value) == shown > 0):
            slack += 10**-shown / 2
        if abs(value - exact) <= slack:
            return _Match(kind, value, numbers)
    return None

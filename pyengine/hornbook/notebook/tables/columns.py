"""A column's fields as numbers, atoms and gaps."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .notes import Notes
from .spelling import GAPS, TRUTHS, Numeral, decimal_mark, numeral

Value = str | int | float | None

_PLAIN_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,999})")
_WHOLE = re.compile(r"[-+]?[0-9]+(?:\.0*)?")
_CODE = re.compile(r"0[0-9]+")


@dataclass(frozen=True)
class Marks:
    """What the rest of the file says of its decimal mark."""

    chosen: str | None
    shown: str | None
    delimiter: str


class Column:
    def __init__(self, name: str, texts: Sequence[str], lines: list[int], notes: Notes) -> None:
        self._name, self._texts, self._lines, self._notes = name, texts, lines, notes

    def values(self, marks: Marks) -> list[Value]:
        """A number is a number whatever stands beside it; and all are floats if any is."""
        if all(map(_PLAIN_INTEGER.fullmatch, self._texts)):
            return list(map(int, self._texts))
        counts = Counter(self._texts)
        present = [text for text in counts if text.lower() not in GAPS]
        if present and all(text.lower() in TRUTHS for text in present):
            return [TRUTHS.get(text.lower()) for text in self._texts]
        numerals = self._numerals(present)
        is_numeric = 4 * sum(counts[t] for t in numerals) >= sum(counts[t] for t in present)
        values: dict[str, Value] = {"": None, "TRUE": "true", "FALSE": "false"}
        if numerals:
            values |= self._numbers(numerals, marks, is_numeric)
        if numerals and is_numeric:
            values |= dict.fromkeys(counts.keys() - present)
            self._warn_of_text([text for text in present if text not in numerals])
        return [values.get(text, text) for text in self._texts]

    def _line_of(self, text: str) -> int:
        return self._lines[self._texts.index(text)]

    def _numerals(self, present: list[str]) -> dict[str, Numeral]:
        found = {text: spelt for text in present if (spelt := numeral(text))}
        codes = list(filter(_CODE.fullmatch, present))
        if codes and found and all(t.isdigit() and len(t) == len(codes[0]) for t in found):
            self._notes.inform(
                self._line_of(codes[0]),
                f"Column {self._name} holds codes of one length, such as {codes[0]}, "
                "so all of them are atoms.",
            )
            return {}
        units = {spelt.unit for spelt in found.values()}
        if len(units - {"", "%"}) > 1:  # amounts in several currencies are not one scale
            self._notes.warn(
                self._lines[0], f"Column {self._name} mixes currencies: they are text."
            )
            return {text: spelt for text, spelt in found.items() if spelt.unit in ("", "%")}
        return found

    def _numbers(
        self, numerals: dict[str, Numeral], marks: Marks, strict: bool
    ) -> dict[str, Value]:
        mark = marks.chosen or decimal_mark(numerals.values()) or marks.shown
        doubtful = "" if mark else ",." if marks.delimiter == ";" else ","
        plain = {}
        for text, spelt in numerals.items():
            if doubtful and any(character in text for character in doubtful):
                fault = (
                    f"In column {self._name}, the mark in {text} could be a decimal mark or could "
                    "group thousands. Say which with the Decimals setting (--decimal)."
                )
            elif not spelt.fits(mark or "."):
                fault = f"Column {self._name} mixes decimal marks: {text} differs."
            else:
                plain[text] = spelt.plain(mark or ".")
                continue
            if strict:
                raise self._notes.error(self._line_of(text), fault)
        if unread := next((text for text in numerals if text not in plain), None):
            message = f'In column {self._name}, "{unread}" is text: its decimal mark is in doubt.'
            self._notes.warn(self._line_of(unread), message)
        self._warn_of_bare_percentages(numerals, plain)
        if all(map(_WHOLE.fullmatch, plain.values())):
            return {text: int(number.partition(".")[0]) for text, number in plain.items()}
        return {text: float(number) for text, number in plain.items()}

    def _warn_of_bare_percentages(
        self, numerals: dict[str, Numeral], plain: dict[str, str]
    ) -> None:
        if any(spelt.unit == "%" for spelt in numerals.values()):
            bare = (t for t, number in plain.items() if not numerals[t].unit and float(number) > 1)
            if text := next(bare, None):
                message = (
                    f"Column {self._name} holds percentages, but {text} has no %: it is {text}."
                )
                self._notes.warn(self._line_of(text), message)

    def _warn_of_text(self, odd: list[str]) -> None:
        if odd:
            more = f", as do {len(odd) - 1:,} other texts" if len(odd) > 2 else ""
            more = f', as does "{odd[1]}"' if len(odd) == 2 else more
            message = f'Column {self._name} holds numbers, but "{odd[0]}" stays an atom{more}.'
            self._notes.warn(self._line_of(odd[0]), message)

"""The ways in which a spreadsheet writes a number, a truth value or a gap."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

MARKS = (".", ",")
GAPS = frozenset(["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"])
# What people type where they have no value. These stay atoms, but no column is named so.
EXCUSES = GAPS | {"unknown", "missing", "refused", "pending", "tbd", "n.a.", "n.d.", "--", "error"}
TRUTHS = {
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"], "true"),
    **dict.fromkeys(["false", "falsch", "faux", "falso", "onwaar"], "false"),
}

_SPACES = " \u00a0\u202f'\u2019"  # marks that can only group thousands
_UNIT = re.compile(r"([-+\u2212]?)([$€£¥])\s?(.+)|(.+?)\s?([%$€£¥])")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[ T].*)?|\d{1,2}:\d\d(?::\d\d)?.*")


def _number_pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    # A leading zero marks a code, such as 007, which stays text.
    whole = rf"0|[1-9][0-9]{{0,999}}|[1-9][0-9]{{0,2}}(?:[{grouping}{_SPACES}][0-9]{{3}}){{1,99}}"
    digits = rf"(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return re.compile(rf"[-+\u2212]?(?:{digits})(?:[eE][-+]?[0-9]{{1,3}})?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("\u2212", "-", "," + _SPACES),
    ",": str.maketrans("\u2212,", "-.", "." + _SPACES),
}


class Numeral(NamedTuple):
    """A number whose decimal mark is still to be settled."""

    digits: str
    unit: str  # a percent sign, a currency's sign or nothing

    def fits(self, mark: str) -> bool:
        return bool(_NUMBER[mark].fullmatch(self.digits))

    def plain(self, mark: str) -> str:
        """As Python writes it."""
        text = self.digits.translate(_TO_PYTHON[mark])
        # Moving the point keeps 7% at 0.07, where a division would not always.
        return f"{Decimal(text).scaleb(-2):e}" if self.unit == "%" else text


def numeral(text: str) -> Numeral | None:
    if _NUMBER["."].fullmatch(text):
        return Numeral(text, "")
    if not text:
        return None
    if not text.isascii():
        text = re.sub(r"[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    if text[0] == "(" and text[-1] == ")":  # an accountant's minus
        text = "-" + text[1:-1]
    elif text[-1] == "-":
        text = "-" + text[:-1]
    found = Numeral(text, "")
    if unit := _UNIT.fullmatch(text):
        found = Numeral(unit[1] + unit[3], unit[2]) if unit[2] else Numeral(unit[4], unit[5])
    return found if any(map(found.fits, MARKS)) else None


def is_value(text: str) -> bool:
    """Whether the text is a number, a date or a truth value, as a column's name seldom is."""
    return bool(numeral(text) or text.lower() in TRUTHS or text.isdigit() or _DATE.fullmatch(text))


def decimal_mark(numerals: Iterable[Numeral]) -> str | None:
    """The mark shown by the numbers that can be read only one way."""
    votes = Counter(
        "." if point else "," for each in numerals if (point := each.fits(".")) != each.fits(",")
    )
    return max(sorted(votes), key=lambda mark: votes[mark], default=None)

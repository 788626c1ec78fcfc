"""Ground terms as 64-bit codes, which are equal exactly where the terms unify.

An integer that a float holds exactly is its own double, so that arithmetic needs no dictionary.
Every other term has an odd code, in the order in which it was met.
"""

from array import array
from collections.abc import Hashable, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..terms.term import Term
from ..terms.walk import variant_key

Column: TypeAlias = NDArray[np.int64]
Positions: TypeAlias = NDArray[np.intp]  # 32 bits in Pyodide, where `repeat` takes no other kind
Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]

EXACT = 2**53


class Declined(Exception):
    """Columns cannot be sure to give what Prolog gives, so the caller must ask Prolog."""


class Numbers(NamedTuple):
    """Prolog's numbers: `whole` marks the integers, and either part may be one for all rows."""

    values: Any
    whole: Any


class Codes:
    def __init__(self) -> None:
        self._codes: dict[Hashable, int] = {}
        self._terms: list[Term] = []
        self._floats: Floats = np.zeros(0)
        self.has_strange_floats = False  # -0.0 or NaN, on which unifying and comparing differ

    def __len__(self) -> int:
        return len(self._terms)

    def of(self, term: Term) -> int:
        """The code of a term that holds no variable, bound or not."""
        kind = type(term)
        if kind is int and -EXACT < term < EXACT:
            return 2 * int(term)
        key = term if kind is str else (term.hex(),) if kind is float else (variant_key(term), 0)
        code = self._codes.get(key)
        if code is None:
            code = self._codes[key] = 2 * len(self._terms) + 1
            self._terms.append(term)
            self.has_strange_floats |= key in (("nan",), ("-0x0.0p+0",))
        return code

    def column(self, terms: Sequence[Term]) -> Column:
        with suppress(TypeError, OverflowError):
            integers = np.array(array("q", terms), np.int64)
            if integers.min(initial=0) > -EXACT and integers.max(initial=0) < EXACT:
                return 2 * integers
        if set(map(type, terms)) == {str}:
            known = {name: self.of(name) for name in dict.fromkeys(terms)}
            return np.fromiter(map(known.__getitem__, terms), np.int64, len(terms))
        return np.fromiter(map(self.of, terms), np.int64, len(terms))

    def term(self, code: int) -> Term:
        return self._terms[code >> 1] if code & 1 else code >> 1

    def terms(self, column: Column) -> list[Term]:
        halves: list[int] = (column >> 1).tolist()
        odd = column & 1
        if not odd.any():
            return halves
        if odd.all():
            return list(map(self._terms.__getitem__, halves))
        return list(map(self.term, column.tolist()))

    def numbers(self, column: Column) -> Numbers:
        """A column's values; NaN where a term is no finite float and no small integer."""
        odd, halves = (column & 1).astype(bool), column >> 1
        if not odd.any():
            return Numbers(halves.astype(np.float64), True)
        if len(self._floats) < len(self._terms):
            new = self._terms[len(self._floats) :]
            floats = [term if type(term) is float and isfinite(term) else np.nan for term in new]
            self._floats = np.concatenate([self._floats, floats])
        if odd.all():
            return Numbers(self._floats[halves], False)
        return Numbers(np.where(odd, self._floats[halves * odd], halves), ~odd)

    def from_numbers(self, numbers: Numbers, size: int) -> Column:
        values, whole = np.broadcast_to(numbers.values, size), np.broadcast_to(numbers.whole, size)
        column: Column = 2 * np.where(whole, values, 0).astype(np.int64)
        if not whole.all():
            # By their bits, which tell 0.0 from -0.0.
            bits, inverse = np.unique(values[~whole].view(np.int64), return_inverse=True)
            column[~whole] = self.column(bits.view(np.float64).tolist())[inverse]
        return column

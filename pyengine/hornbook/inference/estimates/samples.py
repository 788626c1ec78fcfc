"""What a run of worlds gave: the one shape that passes from every method to every summary."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np

from ...prolog.arithmetic import evaluate
from ...terms.errors import PrologError, explained
from ...terms.term import CONS, NIL, Term, Var, is_compound, list_items
from ...terms.walk import variant_key
from ...terms.writer import format_term
from ...worlds.arrays import picked

Array: TypeAlias = Any
FAILED = -1


@dataclass(frozen=True)
class Samples:
    """A row for each world that met the evidence. Worlds may share an entry of `table`."""

    codes: Array  # a position in the table, or FAILED where the query failed
    table: list[Term] | Array  # terms, or an array of numbers
    log_weights: Array = None
    # How many densities are factors of each weight. A lower order outweighs any higher one.
    orders: Array = None

    @classmethod
    def of(cls, answers: list[Term | None]) -> Samples:
        """From an answer for each world, None where the query failed."""
        table = [answer for answer in answers if answer is not None]
        found = np.array([answer is not None for answer in answers], bool)
        return cls(np.where(found, found.cumsum() - 1, FAILED), table)

    @classmethod
    def joined(cls, parts: list[Samples]) -> Samples:
        """The rows of unweighted parts, one after the other."""
        if len(parts) == 1:
            return parts[0]
        starts = accumulate([len(part.table) for part in parts], initial=0)
        codes = [
            np.where(part.codes == FAILED, FAILED, part.codes + start) if start else part.codes
            for part, start in zip(parts, starts, strict=False)
        ]
        tables = [part.table for part in parts if len(part.table)]
        kinds = {table.dtype.kind if isinstance(table, np.ndarray) else "" for table in tables}
        if len(kinds) == 1 and "" not in kinds:
            return cls(np.concatenate(codes), np.concatenate(tables))
        return cls(np.concatenate(codes), [term for part in parts for term in part.terms()])

    def __len__(self) -> int:
        return len(self.codes)

    def rows(self, chosen: Array | slice) -> Samples:
        """By a slice, positions or a mask."""
        if not isinstance(chosen, slice) and chosen.dtype == bool:
            chosen = slice(None) if chosen.all() else chosen.nonzero()[0]
        codes = self.codes[chosen]
        if self.log_weights is None:
            return Samples(codes, self.table)
        return Samples(codes, self.table, self.log_weights[chosen], self.orders[chosen])

    def counts(self) -> Array:
        """Of the rows with each entry of the table, and last of those that failed."""
        if len(self.table) == 1:
            failed = np.count_nonzero(self.codes)
            return np.array([len(self) - failed, failed])
        return np.roll(np.bincount(self.codes - FAILED, minlength=len(self.table) + 1), FAILED)

    def replaced(self, rows: Array, new: Samples) -> Samples:
        """These unweighted rows with some of them new, and no entry that none of them uses."""
        both = Samples.joined([self, new])
        codes = both.codes[: len(self)].copy()
        codes[rows] = both.codes[len(self) :]
        return _compact(codes, both.table)

    def weighted(self, log_weights: Array, orders: Array) -> Samples:
        return Samples(self.codes, self.table, np.asarray(log_weights, float), np.asarray(orders))

    def terms(self) -> list[Term]:
        return self.table if isinstance(self.table, list) else self.table.tolist()

    def numbers(self) -> Array:
        """The table as a matrix with a row for each entry, to be averaged."""
        if type(self.table) is not list:
            return np.asarray(self.table, float).reshape(-1, 1)
        if set(map(type, self.table)) <= {int, float}:
            return _floats(self.table).reshape(-1, 1)
        rows = [_numbers_in(term) for term in self.table]
        if len({len(row) for row in rows}) > 1:
            raise uneven_lists_error()
        return _floats(rows)

    def holds_lists(self) -> bool:
        return type(self.table) is list and any(is_compound(t, CONS, 2) for t in self.table[:1])

    def stand_ins(self) -> tuple[Array, bool]:
        """A number for each entry, by which to judge any terms, and whether each is a number.

        A list of one answer stands for that answer. Any other term gets an arbitrary number.
        """
        if type(self.table) is not list:
            return self.numbers(), True
        plain = [
            t[1] if type(t) is tuple and t[0] == CONS and t[2] == NIL else t for t in self.table
        ]
        numeric = [type(t) is float or (type(t) is int and abs(t) < 1e150) for t in plain]
        numbers = [t if ok else _checksum(t) for t, ok in zip(plain, numeric, strict=True)]
        return np.array(numbers, float).reshape(-1, 1), all(numeric)


def _compact(codes: Array, table: list[Term] | Array) -> Samples:
    used = np.zeros(len(table) + 1, bool)
    used[codes] = True
    kept = used[:-1].nonzero()[0]
    places = np.full(len(used), FAILED)  # and FAILED, being -1, picks the last
    places[kept] = np.arange(len(kept))
    table = [table[i] for i in kept.tolist()] if type(table) is list else table[kept]
    return Samples(picked(places, codes), table)


def sifted(parts: list[Samples], each: int, generator: np.random.Generator) -> Samples:
    """One of every so many weighted rows, chosen by its weight, and given the weight of them all.

    The rows that are left are independent and properly weighted, but more evenly.
    """
    orders = np.concatenate([part.orders for part in parts]).reshape(-1, each)
    logs = np.concatenate([part.log_weights for part in parts]).reshape(-1, each)
    lowest = orders.min(1)
    logs = np.where(orders == lowest[:, None], logs, -np.inf)
    winners = (logs + generator.gumbel(size=logs.shape)).argmax(1)
    whole = Samples.joined(parts)
    kept = _compact(whole.codes[winners + each * np.arange(len(winners))], whole.table)
    return kept.weighted(np.logaddexp.reduce(logs, axis=1), lowest)


def _checksum(term: Term) -> float:
    # Python's own hash of a string differs from one process to the next.
    return zlib.crc32(ascii(variant_key(term)).encode()) / 2**32


def _floats(numbers: list[Any]) -> Array:
    try:
        return np.array(numbers, float)
    except OverflowError:
        message = "A sampled integer is too large to be averaged as a float."
        raise explained(("evaluation_error", "float_overflow"), message) from None


def _numbers_in(term: Term) -> list[float]:
    parts = list_items(term) if is_compound(term, CONS, 2) else [term]
    try:
        return [evaluate(part) for part in parts]
    except PrologError:
        if type(term) is Var:
            message = "The query succeeded without giving a value to the argument to be averaged."
            raise explained("instantiation_error", message) from None
        message = (
            f"Only numbers and lists of numbers can be averaged, but a sample gave "
            f"{format_term(term, quoted=True)[:200]}. mc_sample_arg/4 counts any terms."
        )
        raise explained(("type_error", "number", term), message) from None


def uneven_lists_error() -> PrologError:
    message = "Lists are averaged item by item, but the samples gave lists of different lengths."
    return explained(("domain_error", "lists_of_one_length", NIL), message)


def relative_weights(log_weights: Array, orders: Array) -> tuple[Array, int, float]:
    """Weights scaled so that the largest is 1, with that one's order and log weight."""
    order = int(orders.min())
    logs = np.where(orders == order, log_weights, -np.inf)
    top = float(logs.max())
    if top == np.inf:
        message = "An observed value lies where its density is infinite, so it cannot be weighted."
        raise explained(("evaluation_error", "undefined"), message)
    return np.exp(logs - top), order, top


def effective_size(weights: Array) -> float:
    return float(weights.sum() ** 2 / (weights * weights).sum())


def resample(weights: Array, count: int, generator: np.random.Generator) -> Array:
    """Systematic resampling: `count` positions, each as often as its weight deserves."""
    edges = np.cumsum(weights)
    points = (generator.random() + np.arange(count)) * (edges[-1] / count)
    return np.minimum(edges.searchsorted(points, side="right"), np.flatnonzero(weights)[-1])

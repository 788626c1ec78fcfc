"""How far chains step, and in which ways. It is learnt from all of them together.

Nothing here depends on the state of the chain that is about to step, so each step stays exact.
"""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from ...worlds.masks.priors import pick
from ...worlds.steering.addresses import Kind
from ...worlds.steering.traces import Offer, Trace
from ..estimates.samples import Array
from .copula import Copula


class Move(IntEnum):
    RESTART = 0  # draw everything again, so that no world is out of reach
    REDRAW = 1  # draw a block of variables again
    NUDGE = 2  # move the numbers in a block a little
    SHIFT = 3  # move all numbers along the difference between two other worlds
    REFRESH = 4  # draw again each variable with a small chance
    TURN = 5  # move the real numbers that all worlds have toward a draw from their copula
    LEAP = 6  # go all the way to such a draw
    BORROW = 7  # draw some of those numbers again, each from the population's quantiles


_FOR_FEW_CHOICES = (0.3, 0.7, 0, 0, 0, 0, 0, 0)
_FOR_MANY_CHOICES = (0.2, 0.4, 0, 0, 0.4, 0, 0, 0)
_FOR_NUMBERS = (0.15, 0.15, 0.15, 0.1, 0.1, 0.1, 0.15, 0.1)
_MANY_CHOICES = 12
_LEAST_SHARE = 0.03
_WANTED_ACCEPTANCE = {
    Move.NUDGE: 0.4,
    Move.SHIFT: 0.25,
    Move.REFRESH: 0.35,
    Move.TURN: 0.3,
    Move.BORROW: 0.35,
}
_LARGEST = {
    Move.SHIFT: 1.0,
    Move.REFRESH: 2.5,
    Move.TURN: 0.0,
    Move.BORROW: -0.3,
}  # logarithm of a scale
_LARGEST_ARCHIVE, _MOST_TO_LEARN_FROM = 512, 4096  # worlds
_FEWEST_FOR_A_COPULA, _MOST_IN_A_COPULA = 24, 60  # worlds, and numbers
_BESIDE_ENERGY = 0.4
_MEMORY = 0.8  # what is left, after a step, of the evidence from earlier ones


class Tuning:
    """Arrays by row are as long as the trace last studied. Later rows are only drawn again."""

    def __init__(
        self, trace: Trace, generator: np.random.Generator, may_grow: bool = False
    ) -> None:
        self.generator = generator
        self.rate = 1.0  # of adaptation
        self._log_scales = np.zeros(len(Move))
        self._log_scales[Move.BORROW] = -1.0
        self._log_nudges = np.zeros(0)
        self._refreshed = np.zeros((3, 0))  # by row: tries, acceptances, and those expected
        self._merits = np.zeros(len(Move))
        self.study(trace)
        has_many = may_grow or trace.movable().sum(0).mean() > _MANY_CHOICES
        for_choices = _FOR_MANY_CHOICES if has_many else _FOR_FEW_CHOICES
        self.shares = np.array(_FOR_NUMBERS if len(self.numeric) else for_choices)

    def study(self, trace: Trace, energies: Array = None) -> None:
        """Take these worlds as a picture of the target, and start counting renewal again.

        Tempering gives the energies by which it will weight them next, which matter most of all.
        """
        values = trace.values[:, :: -(-trace.size // _LARGEST_ARCHIVE)]
        kinds, height = trace.kinds(), len(values)
        present = ~np.isnan(values)
        presence = present.mean(1)
        self.numeric = np.flatnonzero((kinds >= Kind.COUNT) & (presence > 0))
        self.is_count = kinds[self.numeric] == Kind.COUNT
        self.archive = values[self.numeric]
        is_positive = kinds[self.numeric] == Kind.POSITIVE
        self.archive[is_positive] = np.log(self.archive[is_positive])
        least = 1e-9 * (1 + np.nanmax(abs(self.archive), axis=1)) + 0.5 * self.is_count
        self.deviations = np.maximum(np.nanstd(self.archive, axis=1), least)
        self.dimensions = max(float(presence[self.numeric].sum()), 1.0)
        self._fit_copulas(trace)
        self._log_nudges = _padded(self._log_nudges, height)
        self._refreshed = _padded(self._refreshed, height)
        varies = (np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)) | (
            kinds >= Kind.REAL
        )
        self._watched = varies & (kinds > Kind.OBSERVED)
        self._rules = np.unique(trace.addresses.rules[:height], return_inverse=True)[1]
        has_energy = energies is not None and energies.var() > 1e-12
        if has_energy:  # times a change of energy, it is how much of the first is forgotten
            self._recall = (energies.mean() - energies) / energies.var()
        # What there is to renew: of each rule's variables, and last of the energy
        by_rule = np.bincount(self._rules, presence * self._watched)
        self._presence = np.r_[by_rule * (_BESIDE_ENERGY if has_energy else 1), has_energy]
        self._renewed = np.zeros(len(self._presence))

    def _fit_copulas(self, trace: Trace) -> None:
        """One for each half of the worlds, fitted to the other, so no world shapes its own step."""
        kinds, leaders = trace.kinds(), trace.leaders()
        is_share = (kinds == Kind.POSITIVE) & (np.bincount(leaders)[leaders] > 1)
        is_common = (kinds >= Kind.REAL) & ~is_share & ~np.isnan(trace.values).any(1)
        can_fit = trace.size >= _FEWEST_FOR_A_COPULA and is_common.sum() <= _MOST_IN_A_COPULA
        self.common = np.flatnonzero(is_common & can_fit)
        self._copulas = []
        if len(self.common):
            points, half = self._points(trace, slice(None)), trace.size // 2
            self._copulas = [Copula(points[:, half:]), Copula(points[:, :half])]

    def _points(self, trace: Trace, worlds: Array) -> Array:
        values, kinds = trace.values, trace.kinds()
        rows = [(values[row][worlds], kinds[row]) for row in self.common.tolist()]
        return np.array([np.log(x) if kind == Kind.POSITIVE else x for x, kind in rows])

    def turn(self, trace: Trace, moves: Array, shifts: Array) -> Array:
        """Write the copulas' steps into the common rows, and return their log ratios."""
        log_ratios, borrows = np.zeros(trace.size), moves == Move.BORROW
        turning = (moves >= Move.TURN) & ~np.isnan(trace.values[self.common]).any(0)
        is_late = np.arange(trace.size) >= trace.size // 2
        for half, copula in zip(
            (turning & ~is_late, turning & is_late), self._copulas, strict=True
        ):
            for chosen, step in ((~borrows, copula.turned), (borrows, copula.borrowed)):
                if len(own := (half & chosen).nonzero()[0]):
                    turns = np.exp(self._log_scales)[moves[own]] * self._varied(len(own))
                    turns = np.where(moves[own] == Move.LEAP, 1.0, np.minimum(turns, 1))
                    steps, log_ratios[own] = step(self._points(trace, own), turns, self.generator)
                    for row, along in zip(self.common.tolist(), steps, strict=True):
                        shifts[row][own] = along
        return log_ratios

    @property
    def renewal(self) -> float:
        """About how often the variables of the slowest rule have been renewed since `study`."""
        common = self._presence > 0.02
        return float((self._renewed[common] / self._presence[common]).min(initial=np.inf))

    def moves(self, size: int) -> Array:
        used = self.shares[: np.flatnonzero(self.shares)[-1] + 1] / self.shares.sum()
        return pick(used[:-1].tolist(), self.generator.random(size))

    def nudges(self, count: int) -> Array:
        """A step for each numeric row, in so many worlds."""
        sizes = self.deviations * np.exp(self._log_nudges[self.numeric])
        noise = self.generator.standard_normal((len(sizes), count))
        return self._whole(noise * sizes[:, None] * self._varied(count))

    def shifts(self, count: int) -> Array:
        """Differential evolution: steps with the target's scales and correlations."""
        first, second = self.generator.integers(self.archive.shape[1], size=(2, count))
        steps = np.nan_to_num(self.archive[:, first] - self.archive[:, second])
        steps += 0.02 * self.deviations[:, None] * self.generator.standard_normal(steps.shape)
        sizes = 1.68 / self.dimensions**0.5 * np.exp(self._log_scales[Move.SHIFT])
        jumps = self.generator.random(count) < 0.08  # a whole difference can reach another mode
        return self._whole(steps * np.where(jumps, 1.0, sizes * self._varied(count)))

    def _varied(self, count: int) -> Array:
        return np.exp(0.4 * self.generator.standard_normal(count))

    def _whole(self, steps: Array) -> Array:
        return np.where(self.is_count[:, None], steps.round(), steps)

    def refresh_chances(self, height: int) -> Array:
        """By row. A variable whose redrawing seldom gets a step refused is redrawn often."""
        tries, accepted, expected = _padded(self._refreshed, height)
        harm = (1 - (accepted + 1) / (expected + 1)).clip(0) + 1 / np.sqrt(tries + 1)
        return np.minimum(0.05 * np.exp(self._log_scales[Move.REFRESH]) / harm, 0.6)

    def learn(self, moves: Array, offer: Offer, accepted: Array, jumps: Array) -> None:
        """Adapt to a step, in which the energies of the worlds changed by `jumps`."""
        height, some = len(self._rules), slice(None, None, -(-len(moves) // _MOST_TO_LEARN_FROM))
        moves, accepted, jumps = moves[some], accepted[some], jumps[some]
        forgotten = ~(offer.kept[:height, some] | np.isnan(offer.trace.values[:height, some]))
        shifts: Array = offer.shifts[self.numeric, some] if len(self.numeric) else None
        gains = np.zeros((len(Move), len(self._presence)))
        for move in Move:
            tried = (moves == int(move)).nonzero()[0]
            if not len(tried):
                continue
            taken = tried[accepted[tried]]
            renewed = forgotten[:, taken].sum(1).astype(float)
            if move is Move.REFRESH:
                tries = forgotten[:, tried].sum(1)
                self._refreshed *= _MEMORY
                self._refreshed += [tries, renewed, tries * (len(taken) / len(tried))]
            elif move >= Move.NUDGE:
                lengths = shifts[:, taken] / self.deviations[:, None]
                renewed[self.numeric] += np.minimum(lengths * lengths / 2, 1).sum(1)
            if move is Move.NUDGE:
                steps = shifts[:, tried]
                surplus = (steps != 0) * (accepted[tried] - _WANTED_ACCEPTANCE[move])
                change = 2 * self.rate * surplus.sum(1) / ((steps != 0).sum(1) + 4)
                self._log_nudges[self.numeric] = (self._log_nudges[self.numeric] + change).clip(
                    -30, 3
                )
            elif move in _WANTED_ACCEPTANCE:
                surplus = len(taken) - _WANTED_ACCEPTANCE[move] * len(tried)
                change = 2 * self.rate * surplus / (len(tried) + 4)
                self._log_scales[move] = np.clip(
                    self._log_scales[move] + change, -12, _LARGEST[move]
                )
            gains[move, :-1] = np.bincount(self._rules, renewed * self._watched)
            if self._presence[-1]:
                gains[move, -1] = (jumps[taken] * self._recall[some][taken]).sum()
        self._renewed += gains.sum(0) / len(moves)
        self._reshare(gains, np.bincount(moves, minlength=len(Move)))

    def _reshare(self, gains: Array, tries: Array) -> None:
        """Favour the moves that do most for the rules that lag."""
        common = self._presence > 0.02
        lag = common / (self._renewed.clip(0) + 0.02 * self._presence + 1e-12) ** 2 * self._presence
        if self._presence[-1]:  # the last of the energy to be forgotten is the hardest
            lag[-1] += 1 / max(1 - self._renewed[-1], 0.1) ** 2
        merits = (gains * lag).sum(1).clip(0) / (tries + 1)
        if merits.any():
            self._merits = _MEMORY * self._merits + merits / merits.sum()
            keen = self._merits**2
            wanted = (keen / keen.sum() + _LEAST_SHARE) * (self.shares > 0)
            self.shares += 0.5 * self.rate * (wanted / wanted.sum() - self.shares)


def _padded(by_row: Array, height: int) -> Array:
    missing = np.zeros((*by_row.shape[:-1], height - by_row.shape[-1]))
    return np.concatenate([by_row, missing], axis=-1)

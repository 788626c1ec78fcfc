"""Expectation maximisation from several starts, sped up by extrapolation.

After two steps of EM the climb tries a long stride along their curve (the method is called
SQUAREM), and keeps it only if it is higher. So the objective never falls.
"""

from collections.abc import Callable, Iterator
from math import sqrt
from typing import NamedTuple, TypeAlias

import numpy as np

from ...relations.codes import Floats
from .parameters import Parameters

# From the parameters to the log-likelihood and each outcome's expected count.
Expectation: TypeAlias = Callable[[Floats], tuple[float, Floats]]

_MOST_STEPS = 3000
# Gains, as parts of the objective, below which a start is judged, and the best one is done.
_ROUGH, _FINE = 1e-6, 1e-11
_AGREEING_STARTS = 3


class Point(NamedTuple):
    values: Floats
    log_likelihood: float
    objective: float  # with the smoothing
    counts: Floats


class Climb:
    """`best` is always the best point so far, so that a stopped climb has something to show."""

    def __init__(self, parameters: Parameters, expect: Expectation, smoothing: float = 0) -> None:
        self.parameters = parameters
        self.best: Point | None = None
        self.history: list[float] = []  # the objective, along the way of the best start
        self.steps = self.starts = 0
        self.is_done = self.has_converged = False
        self.is_direct = True  # one step reaches the top, as when the examples show every choice
        self.summits: list[float] = []
        self.on_step: Callable[[], None] = lambda: None
        self._expect = expect
        self._smoothing = smoothing

    def run(
        self, seed: int, starts: int, most_steps: int = -1, *, every_start: bool = False
    ) -> Point:
        random = np.random.default_rng(seed)
        most_steps = _MOST_STEPS if most_steps < 0 else most_steps
        for start in range(starts):
            self.starts += 1
            history: list[float] = []
            first = self._at(self.parameters.start(random, as_given=not start))
            self.is_direct &= self._ascend(first, history, _ROUGH, most_steps) <= 1 < most_steps
            self.summits.append(history[-1])
            near = max(self.summits) - 1e-3 - 10 * _ROUGH * abs(max(self.summits))
            agreeing = sum(summit >= near for summit in self.summits)
            if not every_start and agreeing >= (2 if self.is_direct else _AGREEING_STARTS):
                break
        self.is_direct &= self._is_counted(first)
        assert self.best is not None
        left = most_steps - len(self.history) + 1
        self.has_converged = self._ascend(self.best, self.history, _FINE, left) < left
        self.is_done = True
        return self.best

    def _is_counted(self, start: Point) -> bool:
        return self.best is not None and np.allclose(start.counts, self.best.counts)

    def _ascend(self, point: Point, history: list[float], tolerance: float, most: int) -> int:
        """Climb until three steps gain too little, and say how many steps moved."""
        if not history:
            self._note(point, history)
        steps = 0
        for following in self._path(point) if most > 0 else ():
            is_still = np.abs(following.values - point.values).max(initial=0) < 1e-12
            if is_still or following.objective < point.objective:  # lower only by rounding
                break
            point, steps = following, steps + 1
            self._note(point, history)
            gain = history[-1] - history[-4] if steps >= 3 else np.inf
            if steps == most or gain <= tolerance * (1 + abs(point.objective)):
                break
        return steps

    def _note(self, point: Point, history: list[float]) -> None:
        history.append(point.objective)
        if self.best is None or history is self.history or point.objective > self.best.objective:
            self.best, self.history = point, history
        self.on_step()

    def _path(self, point: Point) -> Iterator[Point]:
        longest = 4.0
        while True:
            yield (first := self._at(self._improved(point)))
            change = first.values - point.values
            second = self._improved(first)
            bend = second - first.values - change
            stride = min(sqrt(float(change @ change) / max(float(bend @ bend), 1e-300)), longest)
            far = None
            if stride > 1:
                # An outcome that reached 0 could never come back, so none falls all the way.
                target = point.values + 2 * stride * change + stride**2 * bend
                far = self._at(
                    self.parameters.in_proportion(np.maximum(target, second / 8), second)
                )
                far = self._at(self._improved(far))
                if far.objective < first.objective:
                    far, longest = None, max(longest / 4, 2)
                elif stride == longest:
                    longest *= 4
            yield (point := far or self._at(second))

    def _improved(self, point: Point) -> Floats:
        return self.parameters.in_proportion(point.counts + self._smoothing, point.values)

    def _at(self, values: Floats) -> Point:
        self.steps += 1
        log_likelihood, counts = self._expect(values)
        prior = np.log(values[self.parameters.free & (values > 0)]).sum() if self._smoothing else 0
        return Point(
            values, log_likelihood, log_likelihood + self._smoothing * float(prior), counts
        )

"""The moves of a large fit as seeded stretches of one chain, which any worker can run.

A worker is sent the tape's arrays and not the program, so it traces nothing.
"""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np

from ....circuits.tape.gradient import Gradient
from ....circuits.tape.operations import Array
from ...parallel.scheduling import Scheduler
from ...parallel.workers import Workers
from ..joint.target import log_density
from .chains import Chains, Gait
from .moves import Walkers

_MOVES = 25
_LEAST_NODES_A_GROUP = 5000
_ONE_AT_A_TIME = threading.Lock()  # a worker's threads would share one gradient's tables


def is_worth_splitting(gradient: Gradient) -> bool:
    """Whether one chain fills NumPy's calls, so that chains gain nothing by moving in step."""
    return gradient.size >= _LEAST_NODES_A_GROUP * gradient.groups


@dataclass(frozen=True)
class Stretch:
    gait: Gait
    settings: Array  # of the gradient
    start: Array  # a column
    seed: int
    count: int = _MOVES


@dataclass
class Track:
    points: list[Array] = field(default_factory=list)  # by move
    diverged: list[Array] = field(default_factory=list)
    gradients: int = 0


def _walk(gradient: Gradient, stretch: Stretch, track: Track) -> Iterator[None]:
    gradient.settings = stretch.settings
    rng = np.random.default_rng(stretch.seed)
    walkers = Walkers(partial(log_density, gradient), stretch.start, rng)
    for _ in range(stretch.count):
        leap, gradients = stretch.gait.move(walkers)
        track.points.append(walkers.points)
        track.diverged.append(leap.diverged)
        track.gradients += gradients
        yield


@lru_cache(maxsize=1)
def _gradient(packed: bytes) -> Gradient:
    gradient: Gradient = pickle.loads(packed)
    return gradient


def run_task(gradient: bytes, task: bytes) -> list[Track]:
    """What a worker runs."""
    stretches = pickle.loads(task)
    tracks = [Track() for _ in stretches]
    with _ONE_AT_A_TIME, np.errstate(all="ignore"):
        for stretch, track in zip(stretches, tracks, strict=True):
            for _ in _walk(_gradient(gradient), stretch, track):
                pass
    return tracks


class Stretches(Scheduler[Stretch, Track]):
    def __init__(self, chains: Chains, workers: Workers) -> None:
        super().__init__(workers)
        self.chains = chains
        self._packed: bytes | None = None

    def advance(self, moves_left: int) -> tuple[list[Array], list[Array]]:
        """Take every chain one stretch further. By move: the points, and which chains diverged."""
        chains, walkers = self.chains, self.chains.walkers
        gait, settings = chains.gait, chains.target.gradient.settings
        seeds = chains.rng.integers(1 << 62, size=walkers.count, dtype=np.int64)

        def stretch(chain: int) -> Stretch:
            return Stretch(gait, settings, walkers.points[:, [chain]], int(seeds[chain]))

        tracks, to_follow = [], (moves_left - 1) // _MOVES * walkers.count
        with closing(self.in_order(stretch, range(walkers.count), to_follow)) as updates:
            for track, is_complete in updates:
                chains.tick()
                if is_complete:
                    tracks.append(track)
        points = np.concatenate([track.points for track in tracks], -1)
        diverged = np.concatenate([track.diverged for track in tracks], -1)
        chains.gradients += sum(track.gradients for track in tracks) // walkers.count
        walkers.place(points[-1])
        return list(points), list(diverged)

    def blank(self) -> Track:
        return Track()

    def run(self, chunk: Stretch, summary: Track) -> Iterator[None]:
        return _walk(self.chains.target.gradient, chunk, summary)

    def packed(
        self, chunks: list[Stretch]
    ) -> tuple[Callable[[bytes, bytes], list[Track]], bytes, bytes]:
        self._packed = self._packed or pickle.dumps(self.chains.target.gradient)
        return run_task, self._packed, pickle.dumps(chunks)

"""Choosing how to draw worlds given the evidence, and drawing them until an answer is accurate."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...circuits.tape.operations import Array
from ...model.actions import intervened
from ...model.analysis import analysis_of
from ...prolog.watchdog import Interruption
from ...terms.errors import PrologError
from ...terms.term import Term
from ...terms.walk import variant_key
from ...worlds.tracing.sets import GAP
from ...worlds.tracing.variables import Name, Untraceable
from ..automatic import draws_given
from ..exact.grounding import is_true
from ..parallel.workers import Workers
from ..populations.one_by_one import own_worlds
from . import mixing, room
from .answers import Sample, layers_of
from .fit import Fit
from .fitted.asking import layers_in
from .instances import spelling_out, spelt_out, with_open_key
from .labels import variable_label
from .progress import Progress
from .tracing import density_of, predicates_behind
from .unmet import explaining

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_FITS_KEPT = 3
_FEW_VARIABLES = 12


class _Obstacle(NamedTuple):
    """Why there can be no fit, and the variables that the evidence was seen to draw."""

    why: str
    met: tuple[Name, ...]


class _Kept(NamedTuple):
    program: tuple[Any, ...]
    seed: object
    fit: Fit | _Obstacle

    @property
    def bulk(self) -> int:
        return self.fit.bulk if isinstance(self.fit, Fit) else 0


class Route:
    """One question about the worlds in which some evidence holds."""

    def __init__(self, machine: InferenceMachine, query: Term, evidence: Term) -> None:
        self.machine, self.query, self.evidence = machine, query, evidence
        self.is_nested = machine.world.depth > 0
        self.progress = Progress((lambda _: None) if self.is_nested else machine.report)
        self.rng = np.random.default_rng(machine.randomness.generator.getrandbits(64))
        self.obstacle: _Obstacle | None = None
        self.is_shared = False
        self.is_slight = False  # the evidence has few variables
        predicates = predicates_behind(machine, evidence)
        self._program = (variant_key(evidence), [(p.key, tuple(p.clauses)) for p in predicates])
        self._kept = self._recall()

    @property
    def has_chains(self) -> bool:
        """Whether an earlier query has found unknown numbers in this evidence."""
        fit = self._kept and self._kept.fit
        return isinstance(fit, Fit) and fit.target is not None

    def _recall(self) -> _Kept | None:
        randomness = self.machine.randomness
        for kept in self.machine.fits:
            is_served = not randomness.is_chosen or kept.seed == randomness.started_from
            if is_served and kept.program == self._program:
                return kept  # type: ignore[no-any-return]
        return None

    def _keep(self, fit: Fit | _Obstacle) -> None:
        fits = self.machine.fits
        if not analysis_of(self.machine).of_goal(self.evidence).effects:
            fits[:] = [kept for kept in fits if kept.program != self._program][1 - _FITS_KEPT :]
            fits.append(_Kept(self._program, self.machine.randomness.started_from, fit))
            room.keepers.add(self.machine)

    @contextmanager
    def fitting(self) -> Iterator[Fit | None]:
        """The fit, with the evidence's actions applied. An `Untraceable` in the block ends it, and
        leaves its reason in `obstacle`."""
        machine = self.machine
        fit = self._kept.fit if self._kept else None
        self.is_shared = fit is not None
        if isinstance(fit, _Obstacle) or is_true(self.evidence):
            self.obstacle = fit if isinstance(fit, _Obstacle) else None
            yield None
            return
        with (
            intervened(machine, self.evidence) as observed,
            own_worlds(machine, observed, self.query),
        ):
            try:
                fit = fit or self._new_fit(observed)
                if fit:
                    fit.progress = self.progress
                    fit.workers = Workers() if self.is_nested else machine.workers
                    self.is_slight = len(fit.density.trace.variables) <= _FEW_VARIABLES
                with np.errstate(all="ignore"):
                    yield fit
            except Untraceable as obstacle:
                self.obstacle = _Obstacle(str(obstacle), tuple(fit.names) if fit else ())
            except BaseException as error:
                machine.fits[:] = [kept for kept in machine.fits if kept.fit is not fit]
                # A query's own error leaves the fit whole. Stop may come in the middle of a move.
                is_own = isinstance(error, PrologError) and not isinstance(error, Interruption)
                if fit and is_own and fit.is_settled:
                    self._keep(fit)
                raise
            finally:
                if fit:
                    fit.rest()
        if kept := fit if fit and fit.is_settled else self.obstacle:
            self._keep(kept)

    def _new_fit(self, evidence: Term) -> Fit | None:
        start = self.machine.randomness.started_from
        seed = (
            int(self.rng.integers(1 << 30)) if start is None else Random(str(start)).getrandbits(62)
        )
        try:
            return Fit(density_of(self.machine, evidence, self.progress), seed, self.progress)
        except Untraceable as obstacle:
            self.obstacle = _Obstacle(str(obstacle), obstacle.met)
            return None

    def from_fit(
        self, query: Term, template: Term, every_answer: bool, use: Callable[[Sample], bool]
    ) -> bool:
        """Give `use` ever larger samples until it is content. False if there is no fit."""
        is_done = False
        with self.fitting() as fit:

            def sample(length: int) -> Sample:
                assert fit is not None
                worlds = fit.worlds(length, self.rng)
                machine, names = self.machine, fit.names
                layers = spelling_out(
                    lambda goal: layers_in(machine, names, worlds, goal, template, every_answer),
                    query,
                    lambda: spelt_out(query, machine.model.rules, names),
                )
                return self._described(
                    fit, length, Sample(layers, worlds.size, "", "", _judge(fit))
                )

            try:
                for length, is_last in fit.lengths() if fit else ():
                    found = sample(length)
                    found.is_last = is_last
                    if is_done := use(found) or is_last:
                        break
            except KeyboardInterrupt:
                if fit and fit.partial_length:
                    found = sample(fit.partial_length)
                    found.is_partial = True
                    use(found)
                raise
        return is_done

    def _described(self, fit: Fit, length: int, sample: Sample) -> Sample:
        sample.chains = fit.chain_count
        sample.method, sample.why = method_of(fit)
        sample.notes, sample.warnings = self.remarks(fit, length)
        return sample

    def remarks(self, fit: Fit, length: int) -> tuple[list[str], list[str]]:
        notes, warnings = [], []
        if gaps := fit.density.trace.gaps:
            notes.append(
                f"{gaps:,} {GAP} {'value is' if gaps == 1 else 'values are'} left unobserved."
            )
        if self.is_shared:
            notes.append("The fit is shared with an earlier query.")
        if diverging := fit.diverging(length):
            count, draw = diverging
            warnings.append(
                f"{count:,} of the {length * fit.chain_count:,} moves diverged, mostly at extreme"
                f" values of {variable_label(self.machine, draw)}, so the draws may miss a narrow"
                " part of the posterior. A firmer prior for it usually helps."
            )
        if fit.chains and fit.chains.may_lack_modes:
            warnings.append(
                "The search kept finding new modes, so the draws may miss some. If components can"
                " swap places, put an order on them in the evidence."
            )
        if unmixed := fit.unmixed(length):
            _, r_hat, draw = unmixed
            warnings.append(
                f"The chains disagree about {variable_label(self.machine, draw)} (R-hat"
                f" {r_hat:.2f}), so do not trust these figures. The data may not determine it: give"
                " it a firmer prior, or put an order on components that can swap places."
            )
        return notes, warnings

    def untraced(self) -> AbstractContextManager[None]:
        """For running the samplers on the solver."""
        return explaining(self.machine, self.evidence, self.obstacle.why if self.obstacle else None)

    def why_not_traced(self, why: str) -> str:
        return f"The evidence has no gradient: {self.obstacle.why}. {why}" if self.obstacle else why

    def sampled(
        self,
        query: Term,
        template: Term,
        every_answer: bool,
        use: Callable[[Sample], bool],
        effective: int = mixing.WANTED_SIZE,
    ) -> None:
        """Give `use` a sample from the fit or, failing that, from the samplers on the solver."""
        if self.from_fit(query, template, every_answer, use):
            return
        machine, evidence, rules = self.machine, self.evidence, self.machine.model.rules
        met = self.obstacle.met if self.obstacle else ()
        with self.untraced():
            draws = spelling_out(
                lambda goal: draws_given(
                    machine, goal, template, evidence, effective, every_answer
                ),
                spelt := spelt_out(query, with_open_key(rules), met),
                lambda: spelt_out(spelt, rules, met),
            )

        def judge(numbers: Array) -> tuple[Array, None]:
            return np.array([draws.effective_size(row) for row in numbers]), None

        layers, why = layers_of(draws.answers), self.why_not_traced(draws.why)
        sample = Sample(layers, len(draws.answers), draws.method, why, judge)
        sample.weights, sample.warnings = draws.weights, list(draws.warnings)
        sample.is_partial = draws.partial
        use(sample)
        if draws.partial:
            raise KeyboardInterrupt


def _judge(fit: Fit) -> Callable[[Array], tuple[Array, Array | None]]:
    if fit.target is None:
        return lambda numbers: (np.full(len(numbers), numbers.shape[1]), None)
    return lambda numbers: mixing.judged(numbers.reshape(len(numbers), fit.chain_count, -1))


def method_of(fit: Fit) -> tuple[str, str]:
    """Its name, and why it was chosen."""
    parts = fit.density.ways.parts
    summed = " Its hidden choices are summed out." if parts else ""
    if fit.chains is None:
        return "exact draws", "No unknown number needs a chain, so the draws are independent."
    size = fit.chains.target.size
    unknowns = f"{size:,} unknown number{'s' * (size > 1)}"
    if fit.chains.archive is None:
        why = f"The evidence is a smooth function of {unknowns}."
        return "Hamiltonian Monte Carlo", why + summed
    if fit.chains.has_jumps:
        return "tempered particles", f"The evidence has jumps in its {unknowns}.{summed}"
    modes = len(fit.chains.modes)
    return "tempered particles", f"The posterior of {unknowns} has at least {modes} modes.{summed}"

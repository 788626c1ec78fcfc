"""Fitting a model's unknown probabilities to examples."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...inference.exact.grounding import grounding
from ...model.conditional import ConditionalTable
from ...relations.codes import Floats, Positions
from ...terms.errors import PrologError, explained
from ...terms.term import Term, conjunction, deref
from ..annotated import Annotated
from ..declared import Example
from ..results import Learnt, Line, counted, watched
from ..settings import Settings
from .climb import Climb, Point
from .errors import UNDETERMINED, standard_errors
from .forests import forest_piece
from .grounded import Distinct, pieces
from .unknowns import Unknowns

if TYPE_CHECKING:
    from ..machine import LearningMachine

_TRACE = 1e-12
_GAIN_FOR_NO_HEAD = 2.0  # in log-likelihood: about what chance gives once in 40 times


class Estimate(NamedTuple):
    """A clause's heads, with values for its arguments; or a switch's outcomes."""

    values: Sequence[Term]
    probabilities: list[float]
    errors: list[float]
    support: float  # how often an outcome is expected to have been chosen
    against: float  # and how often none of them

    def line(self, text: str) -> Line:
        errors = self.errors if np.isfinite(self.errors).any() else []
        return Line(text, self.support, self.against, errors)


class Fitter:
    """An impossible example is an error, unless `log_zero` says what it counts as."""

    def __init__(
        self,
        machine: "LearningMachine",
        tunables: Mapping[int, Annotated],
        examples: Sequence[Example],
        *,
        log_zero: float | None = None,
        switches: bool = False,
        tables: Mapping[int, ConditionalTable] | None = None,
    ) -> None:
        self.unknowns = Unknowns(machine, tunables, switches=switches, tables=tables)
        self.unexplained = 0
        self._machine = machine
        self._examples = examples
        self._distinct = Distinct(examples)
        self._log_zero = log_zero
        self._settings = Settings(machine)
        piece = forest_piece(machine, self.unknowns, self._distinct) if switches else None
        self._pieces = [piece] if piece else list(pieces(machine, self.unknowns, self._distinct))
        self._parameters = self.unknowns.parameters
        self._climb = Climb(self._parameters, self._expect)
        self._errors = np.full(len(self._parameters), np.nan)
        self._possible = np.ones(len(self._distinct.patterns), bool)

    def run(self, seed: int, so_far: Callable[[], Learnt]) -> None:
        def progress() -> tuple[int, Learnt | None]:
            return self._climb.steps, self._climb.best and so_far()

        doubtful = np.array(self.unknowns.doubtful, np.intp)
        logs, counts = self._evaluate(self._with_trace(self._parameters.start(), doubtful))
        self._note_impossible(logs)
        least = self._distinct.weights[self._distinct.weights > 0].min(initial=1)
        closed = doubtful[counts[doubtful] < 1e-3 * least]
        with watched(self._machine, "Fitting", "steps", progress) as step:
            self._ascend(closed, seed, step)
            if len(opened := self._called_for(closed)):
                before = self._climb
                self._ascend(np.setdiff1d(closed, opened), seed, step)
                needed = _GAIN_FOR_NO_HEAD + (len(opened) - 1) / 2
                if before.best and self._point.objective < before.best.objective + needed:
                    self._climb = before
            climb = self._climb
            self._errors = standard_errors(
                climb.parameters, self._expect, self._point, is_complete=climb.is_direct
            )

    def _ascend(self, closed: Positions, seed: int, step: Callable[[], None]) -> None:
        settings = self._settings
        self._climb = Climb(self._parameters.without(closed), self._expect, settings["smoothing"])
        self._climb.on_step = step
        starts = "random_restarts_number"
        self._climb.run(
            seed, settings[starts], settings["iter"], every_start=settings.is_given(starts)
        )

    def _with_trace(self, values: Floats, positions: Positions) -> Floats:
        values = values.copy()
        values[positions] = _TRACE
        return self._parameters.in_proportion(values, values)

    def _called_for(self, closed: Positions) -> Positions:
        """The outcomes now held at 0 that would raise the likelihood if they were let go."""
        if not len(closed):
            return closed
        counts = self._evaluate(self._with_trace(self._point.values, closed))[1]
        trials = self._parameters.totals(counts * self._parameters.free)
        return closed[counts[closed] > 1.001 * _TRACE * trials[closed] + 1e-300]

    def _evaluate(self, values: Floats) -> tuple[Floats, Floats]:
        weights = self._distinct.weights
        logs, counts = np.zeros(len(weights)), np.zeros(len(values))
        for piece in self._pieces:
            logs[piece.rows], own = piece.expect(values, weights[piece.rows])
            counts += own
        return logs, counts

    def _expect(self, values: Floats) -> tuple[float, Floats]:
        logs, counts = self._evaluate(values)
        return float(logs[self._possible] @ self._distinct.weights[self._possible]), counts

    def _note_impossible(self, logs: Floats) -> None:
        weights = self._distinct.weights
        self._possible = (logs > -np.inf) & (weights > 0)
        culprits = np.flatnonzero(((logs == -np.inf) & (weights > 0))[self._distinct.of])
        self.unexplained = len(culprits)
        if len(culprits) and self._log_zero is None:
            raise self._contradiction(self._examples[culprits[0]], len(culprits) - 1)

    def _contradiction(self, example: Example, others: int) -> PrologError:
        goal = conjunction([atom if holds else ("\\+", atom) for atom, holds in example.literals])
        with grounding(self._machine, goal, keeps_impossible=bool(self.unknowns.tables)) as ground:
            _, formal, context = ground.impossible_evidence(goal).term
        cause = deref(context[2]).text.split(": ", 1)[-1]
        more = f" So it is with {counted(others, 'more example')}." if others else ""
        message = f"{example.name} cannot happen, whatever is learnt: {cause}{more}"
        return explained(formal, message, example.place)

    @property
    def _point(self) -> Point:
        assert self._climb.best is not None
        return self._climb.best

    @property
    def log_likelihood(self) -> float:
        lost = float(self._distinct.weights[~self._possible].sum())
        return self._point.log_likelihood + lost * (self._log_zero or 0)

    def estimates(self, spans: Sequence[slice], *, has_no_head: bool = False) -> Iterator[Estimate]:
        """A group that no example bears on keeps the given start, not a random one."""
        parameters, point = self._climb.parameters, self._point
        values = np.where(parameters.totals(point.counts) > 0, point.values, parameters.start())
        values = np.where(parameters.free & (point.counts < 1e-9) & (values < 1e-9), 0.0, values)
        for span in spans:
            own = slice(span.start, span.stop - has_no_head)
            support, total = float(point.counts[own].sum()), float(point.counts[span].sum())
            errors = self._errors[own].tolist()
            yield Estimate((), values[own].tolist(), errors, support, max(total - support, 0))

    def of_clause(self, number: int) -> list[Estimate]:
        instances = list(self.unknowns.clauses[number].values())
        found = self.estimates([span for _, span in instances], has_no_head=True)
        return [each._replace(values=pair[0]) for each, pair in zip(found, instances, strict=True)]

    def statistics(self) -> dict[str, Term]:
        """Under PRISM's names."""
        parameters = self._climb.parameters
        free = int(parameters.free.sum()) - parameters.count_groups(parameters.free)
        size = float(self._distinct.weights.sum())
        return {
            "log_likelihood": self.log_likelihood,
            "bic": self.log_likelihood - free * log(size) / 2,
            "num_parameters": free,
            "num_iterations": self._climb.steps,
        }

    def described(self, learnt: Learnt) -> Learnt:
        """With how the climb went, and what it could not settle."""
        climb, parameters = self._climb, self._climb.parameters
        learnt.summary += f" (EM, {counted(climb.steps, 'step')}, {counted(climb.starts, 'start')})"
        learnt.figures |= {"logLikelihood": self.log_likelihood, "history": climb.history[:500]}
        if unseen := parameters.count_groups(parameters.totals(self._point.counts) == 0):
            learnt.notes.append(
                f"No example bears on {counted(unseen, 'choice')}; the starting values stand there."
            )
        if loose := parameters.count_groups(self._errors >= UNDETERMINED):
            learnt.notes.append(
                f"The examples do not determine {counted(loose, 'choice')}: others fit as well."
            )
        if climb.summits and min(climb.summits) < max(climb.summits) - 0.5:
            learnt.notes.append(
                "The starts ended on different peaks, and this is the highest."
                " set_learning(restarts, N) tries more."
            )
        if climb.is_done and not climb.has_converged:
            learnt.warnings.append("The limit of steps came before the fit had settled.")
        return learnt

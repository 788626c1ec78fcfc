"""What the methods ask of worlds. `one_by_one.py` and `batched.py` provide it."""

from __future__ import annotations

from typing import Protocol

from ...terms.errors import PrologError, explained
from ...terms.term import Term, conjunction, is_compound, operands
from ...terms.writer import format_term
from ...worlds.steering.census import Census
from ...worlds.steering.laws import Steering
from ...worlds.steering.traces import Offer, Trace, Weights
from ..estimates.samples import Array, Samples
from ..machine import InferenceMachine
from ..question import Question

LARGEST_BATCH = 16_384
SMALLEST_BATCH = 100  # below this, single worlds are faster


class Population(Protocol):
    """A row of worlds that remember what they have drawn."""

    @property
    def live(self) -> Array: ...
    @property
    def weights(self) -> Weights: ...
    @property
    def trace(self) -> Trace | None: ...

    def narrow(self, mask: Array) -> None:
        """Leave only these worlds live."""

    def observe(
        self, evidence: Term, steering: Steering | None, offer: Offer | None = None
    ) -> None:
        """Run evidence in the live worlds. Those where it fails stop being live.

        With an offer, they keep what it keeps, and leave a trace.
        """

    def ask(self, question: Question) -> Samples:
        """The unweighted answer in each live world. What the query draws is not remembered."""

    def resample(self, parents: Array) -> None:
        """For particles: make world `i` a copy of world `parents[i]`, live and of weight 1."""


class Source(Protocol):
    """Where new worlds come from."""

    machine: InferenceMachine
    batched: bool
    handed_over: int
    census: Census | None
    work: float  # so far, in about microseconds; but it is counted, so a seed fixes it

    def sample(
        self, question: Question, steering: Steering | None, tries: int, needed: int
    ) -> tuple[Samples, int]:
        """Answer in new worlds that meet the evidence, until either count is reached.

        Also returns how many worlds were tried.
        """

    def population(self, size: int) -> Population: ...
    def particles(self, size: int) -> Population: ...


def as_written(evidence: Term) -> Term:
    """Without the `-> true` that planning adds."""
    parts = operands(evidence, ",")
    return conjunction([p[1] if is_compound(p, "->", 2) and p[2] == "true" else p for p in parts])


def never_met_error(question: Question, evidence: Term, tries: int) -> PrologError:
    evidence = as_written(evidence)
    message = (
        f"The evidence {format_term(evidence, quoted=True)[:300]} was never met in {tries:,}"
        f" tries, so it may be impossible; for a discrete model, prob/2 can tell."
        f" {question.method.if_never_met}"
    )
    return explained(("evaluation_error", "impossible_evidence"), message)

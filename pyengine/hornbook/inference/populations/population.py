"""What the methods ask of worlds. `one_by_one.py` and `batched.py` provide it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, Self

from ...terms.errors import PrologError, explained
from ...terms.term import Term, conjunction, is_compound, operands
from ...terms.writer import format_term
from ..estimates.samples import Array, Samples
from ..question import Question

if TYPE_CHECKING:
    from ...worlds.single.world import Pull

LARGEST_BATCH = 16_384
SMALLEST_BATCH = 100  # below this, single worlds are faster


class Population(Protocol):
    """A row of worlds that remember what they have drawn."""

    @property
    def live(self) -> Array: ...
    @property
    def log_weights(self) -> Array: ...
    @property
    def orders(self) -> Array: ...

    def observe(self, evidence: Term, pull: Pull | None) -> None:
        """Run evidence in the live worlds. Those where it fails stop being live."""

    def ask(self, question: Question) -> Samples:
        """The unweighted answer in each live world. What the query draws is not remembered."""

    def select(self, rows: Array) -> Self:
        """Copies of these worlds, all live and of weight 1."""

    def choice_counts(self) -> Array:
        """How many variables each world has that a chain may redraw."""

    def redraw(self, ranks: Array, restart: Array, rows: Array) -> Self:
        """Empty worlds that inherit a variable when they ask for it, live only in `rows`.

        World i does not pass on its variables number `ranks[:, i]`, nor any if `restart[i]`.
        """

    def shared_counts(self) -> tuple[Array, Array]:
        """Of the old variables that a redrawn world asked for: those inherited, those redrawn."""

    def accept(self, proposed: Self, accepted: Array) -> Self:
        """The proposed worlds where accepted, and these elsewhere."""


class Source(Protocol):
    """Where new worlds come from."""

    handed_over: int

    def sample(
        self, question: Question, pull: Pull | None, tries: int, needed: int
    ) -> tuple[Samples, int]:
        """Answer in new worlds that meet the evidence, until either count is reached.

        Also returns how many worlds were tried.
        """

    def population(self, size: int) -> Population: ...


def _as_written(goal: Term) -> Term:
    """Without the `-> true` that planning adds."""
    return goal[1] if is_compound(goal, "->", 2) and goal[2] == "true" else goal


def never_met_error(question: Question, evidence: Term, tries: int) -> PrologError:
    evidence = conjunction([_as_written(part) for part in operands(evidence, ",")])
    message = (
        f"The evidence {format_term(evidence, quoted=True)[:300]} was never met in {tries:,}"
        f" tries, so it may be impossible; for a discrete model, prob/2 can tell."
        f" {question.method.if_never_met}"
    )
    return explained(("evaluation_error", "impossible_evidence"), message)

"""What a sampling method provides.

Every method's file is read when the engine starts, so it imports drivers, and with them NumPy,
only inside its functions.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..forms import ALL_ANSWERS, EXPECTATION, PROBABILITY, WEIGHTED, Form
from ..question import Description, Question

if TYPE_CHECKING:
    from ..estimates.summaries import Summary
    from ..machine import InferenceMachine
    from ..parallel.chunks import Sampler

# The arguments of a predicate. `Result` stands for the output of its form.
TRUTH, VALUES = "Query Samples Result", "Query Samples Arg Result"
TRUTH_GIVEN, VALUES_GIVEN = "Query Evidence Samples Result", "Query Evidence Samples Arg Result"


class Signature(NamedTuple):
    name: str
    form: Form
    arguments: str
    takes_options: bool = False  # it also exists with a last argument of options


class Method(Description):
    """Set `name` and `prefix`, and write `sampler`; or write `answer`, to run in another way."""

    prefix: str
    options: tuple[str, ...] = ()
    help = ""  # added to that of each of its predicates

    def signatures(self) -> Iterator[Signature]:
        options = not self.is_weighted
        values = WEIGHTED if self.is_weighted else ALL_ANSWERS
        yield Signature(f"{self.prefix}_sample", PROBABILITY, TRUTH_GIVEN, options)
        yield Signature(f"{self.prefix}_sample_arg", values, VALUES_GIVEN, options)
        yield Signature(f"{self.prefix}_expectation", EXPECTATION, VALUES_GIVEN, options)

    def with_evidence(self) -> Method:
        """The method to use when a predicate that takes no evidence is asked for `A | B`."""
        return self

    def sampler(self) -> Sampler:
        """What plans the run and draws each chunk of it."""
        raise NotImplementedError

    def answer(
        self, machine: InferenceMachine, question: Question
    ) -> list[tuple[Question, Summary]]:
        """Report an estimate, and return its summary: one for each query, if given a list."""
        from ..drivers import chunked

        return [chunked.answer(machine, question, self.sampler())]

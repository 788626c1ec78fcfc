"""What a sampling predicate asks: a method, crossed with what to take from each world."""

from dataclasses import dataclass
from enum import Enum

from ..terms.term import Term


class Method(Enum):
    FORWARD = "forward sampling"
    REJECTION = "rejection sampling"
    WEIGHTING = "likelihood weighting"
    METROPOLIS = "Metropolis-Hastings"
    GIBBS = "Gibbs sampling"
    PARTICLES = "particle filtering"

    @property
    def is_chain(self) -> bool:
        return self in (Method.METROPOLIS, Method.GIBBS)

    @property
    def is_weighted(self) -> bool:
        return self in (Method.WEIGHTING, Method.PARTICLES)


class Take(Enum):
    """What one world contributes."""

    TRUTH = "whether the query holds"
    FIRST = "the argument in the first answer"
    ALL = "the list of the argument in every answer"
    ONE = "the argument in an answer picked at random"


class Keep(Enum):
    """What is kept of all the contributions."""

    MEAN = "their mean"
    COUNTS = "how often each came"
    EACH = "every one, with its weight"


@dataclass(frozen=True)
class Question:
    method: Method
    take: Take
    keep: Keep
    count: int
    query: Term
    argument: Term = "true"
    evidence: Term = "true"
    mix: int = 0  # steps that a chain discards first
    block: int = 1  # choices that a chain redraws in a local step
    raw_weights: bool = False  # the weights themselves are wanted, and not only their ratios

    @property
    def has_evidence(self) -> bool:
        return type(self.evidence) is not str or self.evidence != "true"

    @property
    def failure_counts_as_zero(self) -> bool:
        """A conditional mean leaves out the worlds where the query fails; the others do not."""
        unconditional = self.method is Method.FORWARD or (
            self.method is Method.GIBBS and not self.has_evidence
        )
        return self.take is Take.TRUTH or (self.keep is Keep.MEAN and unconditional)

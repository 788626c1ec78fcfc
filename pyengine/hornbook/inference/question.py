"""What a sampling predicate asks: a method, crossed with what to take from each world."""

from dataclasses import dataclass
from enum import Enum

from ..terms.term import Term, new_var


class Description:
    """What estimates and messages need to know of a method."""

    name: str
    is_weighted = False
    if_never_met = (
        "A real number can be observed only as it is drawn or through a linear {} constraint,"
        " and not after is/2. For a long series of observations, use particle filtering"
        " (mc_particle_sample/4 and its kin)."
    )
    # If its samples can be worth fewer independent ones: the usual cause, and what else to try
    if_worth_little: tuple[str, str] | None = None

    def is_conditional(self, has_evidence: bool) -> bool:
        """Whether a mean leaves out the worlds where the query fails, or counts them as 0."""
        return True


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
    method: Description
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
    def goal(self) -> Term:
        """The query as it runs in a world."""
        takes_all = self.take is Take.ALL or self.take is Take.ONE
        return ("findall", self.argument, self.query, new_var()) if takes_all else self.query

    @property
    def has_evidence(self) -> bool:
        return type(self.evidence) is not str or self.evidence != "true"

    @property
    def failure_counts_as_zero(self) -> bool:
        is_plain_mean = self.keep is Keep.MEAN and not self.method.is_conditional(self.has_evidence)
        return self.take is Take.TRUTH or is_plain_mean

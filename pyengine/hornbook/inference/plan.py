"""How a question is to be sampled, and its division into seeded chunks.

Everything here follows from the program, the seed and the count, and nothing from a clock or the
number of workers. So the digits are the same wherever the chunks run.
"""

from dataclasses import dataclass

from .proposal import Proposal
from .question import Method, Question

LARGEST_BATCH = 16_384
STEPS_OF_A_BATCHED_CHAIN = 8  # at least
_MOST_CHUNKS_OF_CHAINS = 48
_FIRST_BATCH = 8000
SMALLEST_BATCH = 100  # below this, single worlds are faster


@dataclass(frozen=True)
class Plan:
    seed: int
    batched: bool
    max_tries: int  # after which evidence that was never met is given up
    proposal: Proposal | None = None
    share_met: float = 1.0  # of worlds that meet the evidence; for chains, counted by weight
    check_every: int = 0  # if the run may stop early, it does so at a multiple of this

    def chunk_size(self, question: Question, first: bool = False) -> int:
        count = question.count
        if question.method.is_chain:  # long chains, and a bounded number of them
            shortest = 4 * LARGEST_BATCH if self.batched else 6000 if self.proposal else 1500
            parts = min(count // shortest, _MOST_CHUNKS_OF_CHAINS)
            return -(-count // max(parts, 1))
        if self.check_every:
            return self.check_every * (
                max(_FIRST_BATCH // self.check_every, 1) if self.batched else 1
            )
        if not self.batched:
            return min(max(count // 64, 128), 4096)
        if first and question.method is Method.REJECTION:  # it finds how often the evidence holds
            return max(count // 64, 256)
        size = max(int(0.97 * LARGEST_BATCH * self.share_met), 50)
        return -(-count // -(-count // size))


@dataclass(frozen=True)
class Chunk:
    question: Question
    plan: Plan
    index: int  # with the plan's seed, it seeds the chunk
    count: int

"""Forward sampling, rejection sampling and likelihood weighting.

They are one method: draw worlds until enough have met the evidence. Forward sampling has no
evidence, and rejection sampling no proposal.
"""

from collections.abc import Iterator

from .plan import LARGEST_BATCH, Chunk
from .population import Source, never_met_error
from .summaries import Summary

_LONGEST_RUN_OF_SINGLES = 1024


def sample(source: Source, chunk: Chunk, summary: Summary) -> Iterator[None]:
    """Add a chunk's samples to the summary, pausing whenever it has grown."""
    question, plan = chunk.question, chunk.plan
    pull = plan.proposal.pull if plan.proposal else None
    while (needed := chunk.count - summary.samples) > 0:
        if plan.batched:
            size = _batch_size(needed, summary, plan.share_met if question.has_evidence else None)
        else:
            # The first chunk starts with short runs, so that a slow model soon shows an estimate.
            size = min(
                max(summary.tries, 8 if chunk.index == 0 else needed), _LONGEST_RUN_OF_SINGLES
            )
        # Once the first chunk has met the evidence, it is known to be possible.
        if chunk.index == 0 and not summary.samples and question.has_evidence:
            if summary.tries >= plan.max_tries:
                raise never_met_error(question, question.evidence, summary.tries)
            size = min(size, plan.max_tries - summary.tries)
        samples, tries = source.sample(question, pull, size, needed)
        summary.tries += tries
        summary.handed_over = source.handed_over
        if len(samples):
            summary.add(question, samples)
        yield


def _batch_size(needed: int, summary: Summary, expected_share: float | None) -> int:
    if expected_share is None:
        return min(needed, LARGEST_BATCH)
    share = (summary.samples + 10 * expected_share) / (summary.tries + 10)
    return int(min((needed + 3 * needed**0.5) / share + 32, LARGEST_BATCH))

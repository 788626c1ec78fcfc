"""Rejection sampling: draw worlds from the prior, and keep those that meet the evidence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..forms import FIRST_ANSWER, ONE_ANSWER, PROBABILITY, RAW
from .method import VALUES_GIVEN, Method, Signature

if TYPE_CHECKING:
    from ..parallel.chunks import Sampler


class Rejection(Method):
    name = "rejection sampling"
    prefix = "mc_rejection"
    if_never_met = (
        "If it observes a real number or is very unlikely, use likelihood weighting"
        " (mc_lw_sample/4 and its kin)."
    )

    def signatures(self) -> Iterator[Signature]:
        yield from super().signatures()
        older = "Query Evidence Samples Successes Failures Result"
        yield Signature("mc_rejection_sample", PROBABILITY, older)
        yield Signature("mc_rejection_sample_arg_first", FIRST_ANSWER, VALUES_GIVEN, True)
        yield Signature("mc_rejection_sample_arg_one", ONE_ANSWER, VALUES_GIVEN, True)
        yield Signature("mc_rejection_sample_arg_raw", RAW, VALUES_GIVEN)

    def sampler(self) -> Sampler:
        from ..drivers.independent import Rejecting

        return Rejecting()


METHOD = Rejection()

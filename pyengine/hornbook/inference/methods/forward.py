"""Forward sampling: draw worlds from the prior."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..forms import ALL_ANSWERS, EXPECTATION, FIRST_ANSWER, ONE_ANSWER, PROBABILITY, RAW
from . import rejection
from .method import TRUTH, VALUES, Method, Signature

if TYPE_CHECKING:
    from ..parallel.chunks import Sampler


class Forward(Method):
    name = "forward sampling"

    def signatures(self) -> Iterator[Signature]:
        yield Signature("mc_prob", PROBABILITY, "Query Result", takes_options=True)
        yield Signature("mc_sample", PROBABILITY, TRUTH, takes_options=True)
        yield Signature("mc_sample", PROBABILITY, "Query Samples Successes Failures Result")
        yield Signature("mc_sample_arg", ALL_ANSWERS, VALUES, takes_options=True)
        yield Signature("mc_sample_arg_first", FIRST_ANSWER, VALUES, takes_options=True)
        yield Signature("mc_sample_arg_one", ONE_ANSWER, VALUES, takes_options=True)
        yield Signature("mc_sample_arg_raw", RAW, VALUES)
        yield Signature("mc_expectation", EXPECTATION, VALUES)

    def sampler(self) -> Sampler:
        from ..drivers.independent import Independent

        return Independent()

    def with_evidence(self) -> Method:
        return rejection.METHOD

    def is_conditional(self, has_evidence: bool) -> bool:
        return False


METHOD = Forward()

"""Likelihood weighting: steer each world toward the evidence, and weight it to make up."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..forms import LOG_WEIGHTED
from .method import VALUES_GIVEN, Method, Signature

if TYPE_CHECKING:
    from ..parallel.chunks import Sampler


class Weighting(Method):
    name = "likelihood weighting"
    prefix = "mc_lw"
    is_weighted = True
    if_worth_little = ("A few samples carry most of the weight", "try particles or a chain")

    def signatures(self) -> Iterator[Signature]:
        yield from super().signatures()
        yield Signature("mc_lw_sample_arg_log", LOG_WEIGHTED, VALUES_GIVEN)

    def sampler(self) -> Sampler:
        from ..drivers.weighing import Weighing

        return Weighing()


METHOD = Weighting()

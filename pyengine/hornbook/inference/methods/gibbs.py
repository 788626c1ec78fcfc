"""Gibbs sampling: chains that draw a block of variables again until the evidence holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..forms import ALL_ANSWERS, EXPECTATION, PROBABILITY
from .method import TRUTH, TRUTH_GIVEN, VALUES, VALUES_GIVEN, Method, Signature
from .metropolis import Metropolis

if TYPE_CHECKING:
    from ..parallel.chunks import Sampler


class Gibbs(Method):
    name = "Gibbs sampling"
    options = ("mix", "block")
    if_worth_little = Metropolis.if_worth_little

    def signatures(self) -> Iterator[Signature]:
        for name, form, plain, given in (
            ("mc_gibbs_sample", PROBABILITY, TRUTH, TRUTH_GIVEN),
            ("mc_gibbs_sample_arg", ALL_ANSWERS, VALUES, VALUES_GIVEN),
            ("mc_gibbs_expectation", EXPECTATION, VALUES, VALUES_GIVEN),
        ):
            yield Signature(name, form, plain, takes_options=True)
            yield Signature(name, form, f"{given} Options")

    def sampler(self) -> Sampler:
        from ..drivers.chains import Chaining

        # In a batch, an attempt costs the same however few chains need it.
        return Chaining(attempts=3, attempts_in_a_batch=2)

    def is_conditional(self, has_evidence: bool) -> bool:
        return has_evidence


METHOD = Gibbs()

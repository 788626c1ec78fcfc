"""Metropolis-Hastings: chains of worlds, each step a proposal that may be refused."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..forms import PROBABILITY
from .method import Method, Signature

if TYPE_CHECKING:
    from ..parallel.chunks import Sampler


class Metropolis(Method):
    name = "Metropolis-Hastings"
    prefix = "mc_mh"
    options = ("mix", "lag")
    if_worth_little = ("The chains moved too little", "raise the lag or block")

    def signatures(self) -> Iterator[Signature]:
        yield from super().signatures()
        for older in ("Lag", "Mix Lag"):
            arguments = f"Query Evidence Samples {older} Successes Failures Result"
            yield Signature("mc_mh_sample", PROBABILITY, arguments)

    def sampler(self) -> Sampler:
        from ..drivers.chains import Chaining

        return Chaining()


METHOD = Metropolis()

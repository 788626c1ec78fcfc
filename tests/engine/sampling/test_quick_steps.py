"""The quick ways of summarising samples and stepping chains, held to the plain ones."""

from itertools import combinations
from math import log

import numpy as np
import pytest

from hornbook.inference.estimates.means import Mean, Numbered
from hornbook.inference.estimates.samples import FAILED, Samples
from hornbook.inference.kernels.blocks import block_of, log_way_back


@pytest.mark.parametrize("counts_failures", [False, True])
@pytest.mark.parametrize("entries", [1, 2, 9])
def test_a_mean_by_counts_is_the_mean_by_rows(entries, counts_failures):
    rng = np.random.default_rng(entries)
    table, codes = rng.normal(size=(entries, 2)), rng.integers(FAILED, max(entries - 1, 1), 400)
    numbered = Numbered(Samples(codes, ["x"] * entries), table, counts_failures)
    quick, plain = numbered.mean(), Mean.of(numbered.numbers, numbered.rows)
    assert len(numbered.rows) == (400 if counts_failures else (codes != FAILED).sum())
    assert quick.value == pytest.approx(plain.value)
    assert quick.largest == pytest.approx(plain.largest)
    for powers, total in plain.sums.items():
        assert quick.sums[powers] == pytest.approx(total)


@pytest.mark.parametrize("block", [1, 2, 3])
@pytest.mark.parametrize("width", [60, 600])
def test_the_way_back_counts_the_blocks_that_would_serve(block, width):
    rng = np.random.default_rng(block)
    before, after = rng.random((5, width)) < 0.6, rng.random((7, width)) < 0.6
    picked = block_of(before, block, np.ones(width, bool), rng)
    assert (picked.sum(0) == np.minimum(before.sum(0), block)).all()
    assert not (picked & ~before).any()
    with np.errstate(all="ignore"):
        found = log_way_back(before, picked, after, block, is_retry=False)

    def log_chance(own, shared, chosen):
        blocks = list(combinations(own, min(block, len(own))))
        serving = sum(shared.intersection(rows) == chosen for rows in blocks)
        return log(serving / len(blocks)) if serving else -np.inf

    for world in range(width):
        old, new, block_rows = (set(t[:, world].nonzero()[0]) for t in (before, after, picked))
        both = old & new
        back, forth = (log_chance(own, both, both & block_rows) for own in (new, old))
        assert found[world] == pytest.approx(back - forth)

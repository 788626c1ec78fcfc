"""Running a batch directly, and comparing what its worlds did with enumeration."""

from collections import Counter
from math import sqrt

import numpy as np

from enumeration import Enumeration, plain
from hornbook.terms.reader import read_term
from hornbook.worlds.batch import Batch
from models import Loaded


def batch_of(text, size=2000, **options):
    return Batch(Loaded(text).machine, size, np.random.default_rng(1), **options)


def term(text):
    return read_term(text).term


def answers_by_world(batch, goal, template="X", take="all"):
    """For each live world, the tuple of its answers."""
    _, goal, template = term(f"({goal}) - ({template})")
    worlds = {row: [] for row in np.flatnonzero(batch.live).tolist()}
    for answer in getattr(batch, take)(goal, template):
        terms, codes = answer.distinct()
        terms = [plain(one) for one in terms]
        for row, code in zip(answer.rows.tolist(), codes.tolist(), strict=True):
            worlds[row].append(terms[code])
    return [tuple(answers) for answers in worlds.values()]


def regrouped(shares, key):
    totals = Counter()
    for answers, share in shares.items():
        totals[key(answers)] += share
    return totals


def assert_frequencies(results, expected):
    """Nothing impossible happened, and each count is within five standard errors."""
    counts, total = Counter(results), len(results)
    assert counts.keys() <= expected.keys()
    for result, share in expected.items():
        error = sqrt(total * share * max(1 - share, 0))
        assert abs(counts[result] - total * share) <= 5 * error + 3, result


def assert_as_enumerated(text, goal, template="X"):
    """Each world has the answers that Prolog gives in it, in order, with duplicates."""
    expected = Enumeration(text).distribution(goal, template)
    assert_frequencies(answers_by_world(batch_of(text), goal, template), expected)
    first = answers_by_world(batch_of(text), goal, template, "first")
    assert_frequencies(first, regrouped(expected, lambda answers: answers[:1]))

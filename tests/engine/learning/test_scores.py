"""Areas under curves, against their definitions."""

import itertools
import random

import pytest
from learners import ask


def scored(pairs):
    return "[" + ", ".join(f"{p}-a" if positive else f"{p}-(\\+a)" for p, positive in pairs) + "]"


def test_the_area_under_roc_is_the_chance_that_a_positive_outranks_a_negative():
    source = random.Random(1)
    pairs = [(source.randrange(8) / 8, source.random() < 0.4) for _ in range(60)]
    sides = [[p for p, positive in pairs if positive == side] for side in (True, False)]
    wins = [(a > b) + (a == b) / 2 for a, b in itertools.product(*sides)]
    accuracies = [sum((p >= cut / 8) == positive for p, positive in pairs) for cut in range(9)]
    answer = ask("", f"L = {scored(pairs)}, compute_areas(L, A, _, _, _), compute_maxacc(L, Best)")
    assert answer["A"] == pytest.approx(sum(wins) / len(wins))
    assert answer["Best"] == pytest.approx(max(accuracies) / 60)


@pytest.mark.parametrize(
    ("pairs", "area"),
    [
        ([(0.9, True), (0.8, False), (0.7, True), (0.6, False)], 1 / 2 + (1 / 2 + 2 / 3) / 4),
        # Within the tie, the negative comes in by halves: precision 1, then 2/2.5, then 3/4.
        ([(0.9, True), (0.5, True), (0.5, True), (0.5, False)], (1 + 0.9 + 0.775) / 3),
        ([(0.5, True), (0.5, False), (0.5, False), (0.5, False)], 1 / 4),
    ],
)
def test_precision_is_interpolated_between_thresholds(pairs, area):
    assert ask("", f"compute_areas({scored(pairs)}, _, _, A, _)")["A"] == pytest.approx(area)


def test_the_curves_are_charts():
    goal = f"compute_areas_diagrams({scored([(0.9, True), (0.1, False)])}, _, Chart, _, _)"
    assert ask("", goal + ", is_dict(Chart, c3), Chart.data.rows = [x-'ROC', _, 0.0-1.0, _]")

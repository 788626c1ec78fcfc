"""Every notebook in examples/ runs cleanly, and gives the numbers that its prose speaks of."""

import ast
from functools import cache

import pytest
from fronts import ROOT, hornbook, json_lines

NAMES = sorted(path.stem for path in (ROOT / "examples").glob("*.swinb"))


@cache
def run(name):
    return hornbook(ROOT / "examples" / f"{name}.swinb", "--json")


def line(name, cell):
    return next(line for line in json_lines(run(name)) if line["cell"] == cell)


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_runs_without_an_error_or_a_warning(name):
    result = run(name)
    assert (result.status, "Warning" in result.err) == (0, False), result.err
    assert "np." not in result.err  # a NumPy scalar, printed with its type
    reports = [report for line in json_lines(result) for report in line["reports"]]
    assert not [each for each in reports if each.get("warnings") or each["type"] == "warning"]


@pytest.mark.parametrize(
    ("name", "cell", "variable", "expected"),
    [
        ("welcome", "q1", "P", 0.27 / (0.27 + 0.7 * 0.4 * 0.8)),
        ("causal_effects", "q2", "With", (0.32 * 0.55 + 0.06 * 0.95) / 0.38),
        ("causal_effects", "q3", "With", 0.4 * 0.55 + 0.6 * 0.95),
        ("causal_effects", "q3", "Without", 0.4 * 0.35 + 0.6 * 0.85),
        ("causal_effects", "q4", "Adjusted", 0.4 * 0.55 + 0.6 * 0.95),
        ("decisions", "q2", "Takings", 2000 * (1 - 0.7 * 0.4) - 460),
    ],
)
def test_an_exact_answer_is_right(name, cell, variable, expected):
    assert float(line(name, cell)["answers"][0][variable]) == pytest.approx(expected)


def assert_estimates(found, expected):
    [report] = [report for report in found["reports"] if report["type"] == "estimate"]
    low, high = report["interval"]
    assert report["value"] == pytest.approx(expected, abs=5 * (high - low) / (2 * 1.96))


@pytest.mark.parametrize(
    ("name", "cell", "expected"),
    [
        ("welcome", "q2", 20 + 11 * 0.27 / 0.494),
        ("coin_bag", "q2", 0.70981),
        ("coin_bag", "q4", 0.48547),
        ("coin_bag", "q5", 0.70981 / 2 + (1 - 0.70981) * 2 / 7),
    ],
)
def test_an_estimate_is_right(name, cell, expected):
    assert_estimates(line(name, cell), expected)


def test_the_particle_filter_agrees_with_kalmans_recursion():
    exact = float(line("kalman_filter", "q3")["answers"][0]["Mean"])
    assert_estimates(line("kalman_filter", "q1"), exact)


def test_segmentation_recovers_the_five_lines():
    cover = ast.literal_eval(line("segmentation", "q1")["answers"][0]["Cover"])
    assert [slope for _, _, slope in cover] == [0.25, -0.2, 0.1, 0.3, -0.3]
    assert sum(last - first for first, last, _ in cover) > 0.95 * 700


def test_the_people_that_are_drawn_as_chosen_are_those_of_the_best_plan():
    [best], [own] = (line("whom_to_target", cell)["answers"] for cell in ("q1", "q3"))
    assert best["Plan"] == "[[sample(ada)],[sample(max)],[sample(yara)]]"
    assert line("whom_to_target", "q4")["query"].startswith("map_of([ada, max, yara],")
    assert float(own["Profit"]) / float(best["Profit"]) == pytest.approx(0.5, abs=0.08)

"""Other people's notebooks, read from beside the project where they are present."""

import math
import random
import re
import shutil
import subprocess
from itertools import pairwise

import pytest
from fronts import ROOT, hornbook, json_lines

from hornbook.notebook.formats import read_file

DOCUMENTS = ROOT.parent / "shared" / "notebooks"
SAMPLES = 50_000

pytestmark = pytest.mark.skipif(not DOCUMENTS.is_dir(), reason=f"{DOCUMENTS} is absent")


def estimate(path, goal):
    [line] = json_lines(hornbook(path, "-g", goal, "--seed", 1, "--json"))
    [report] = [report for report in line["reports"] if report["type"] == "estimate"]
    return float(line["answers"][0]["E"]), report


@pytest.mark.parametrize("copy", ["product", "product_one_line"])
@pytest.mark.parametrize(
    ("arguments", "mean", "deviation"),
    [
        ("0.9,0.5,100", 29.599, 12.15),
        ("0.5,0.9,100", 3.347, 6.07),
        ("0.9,0.5,10", 3.343, 2.18),
        ("0.5,0.9,10", 1.433, 1.96),
    ],
)
def test_the_product_notebook_gives_the_exact_means(copy, arguments, mean, deviation):
    goal = f"mc_expectation(numberBuy({arguments},N),{SAMPLES},N,E)"
    value, _ = estimate(DOCUMENTS / f"{copy}.swinb", goal)
    assert value == pytest.approx(mean, abs=5 * deviation / math.sqrt(SAMPLES))


@pytest.mark.parametrize("copy", ["coin_bag", "coin_bag_one_line"])
@pytest.mark.parametrize(
    ("cell", "mean", "deviation"), [("q2", 0.70981, 0.232), ("q3", 0.48547, 0.065)]
)
def test_the_coin_bag_gives_the_exact_means(copy, cell, mean, deviation):
    path = DOCUMENTS / f"{copy}.swinb"
    [text] = [each.text for each in read_file(path).cells if each.name == cell]
    goal = re.sub(r"1000,P,\w+", f"{SAMPLES},P,E", text)
    value, report = estimate(path, goal)
    assert report["effectiveSamples"] >= SAMPLES / 4
    assert value == pytest.approx(mean, abs=5 * deviation / math.sqrt(report["effectiveSamples"]))


@pytest.mark.parametrize("name", ["product", "product_one_line", "coin_bag", "coin_bag_one_line"])
def test_every_query_of_the_notebooks_succeeds(name):
    result = hornbook(DOCUMENTS / f"{name}.swinb", "--seed", 1, "--json")
    assert result.status == 0, result.err
    assert len(json_lines(result)) == (6 if name.startswith("product") else 3)


@pytest.fixture
def article(tmp_path):
    """The article's two listings as printed, with facts for a series of five lines."""
    text = (DOCUMENTS / "segments_article.txt").read_text(encoding="utf-8")
    listings = re.findall(r"Prolog(?: I could[^\n]*)?:\n(.*?\)\.)(?=[A-Z])", text, re.DOTALL)
    generator, facts = random.Random(1), []
    for low, high in pairwise([0, 150, 330, 600, 780, 999]):
        for _ in range(8):
            start, stop = sorted(generator.sample(range(low + 1, high), 2))
            facts.append(f"segment(i{len(facts)},{start},{stop},{low},1.0).")
    path = tmp_path / "article.pl"
    path.write_text("\n".join([*facts, *listings[:2], ""]))
    return path


COVER = "[(1,146),(153,329),(342,584),(609,772),(803,985)]"


def test_the_articles_prolog_gives_swi_prologs_cover(article):
    result = hornbook(article, "-g", "find_cover(Cover)")
    assert (result.status, result.out) == (0, f"Cover = {COVER}\n")
    assert "use_module" in result.err


@pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is absent")
def test_the_recorded_cover_is_swi_prologs(article):
    command = ["swipl", "-q", "-g", "find_cover(C), print(C)", "-t", "halt", article]
    assert subprocess.run(command, capture_output=True, text=True).stdout == COVER

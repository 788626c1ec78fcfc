"""However a model is written, its posterior and its marginal likelihood are those of quadrature."""

import csv
from pathlib import Path

import numpy as np
import pytest
from fitting import is_near, report
from styles import DATA, STYLES

from hornbook import Prolog

pytestmark = pytest.mark.filterwarnings("error")
SHARED = Path(__file__).parents[4] / "shared" / "posteriors"


@pytest.mark.parametrize("name", STYLES)
def test_a_style_gives_the_exact_posterior(name):
    style = STYLES[name]
    mean, sd, log_evidence = style.exact()
    prolog = Prolog(DATA + style.clauses, seed=1)
    fit = report(prolog, "posterior(x(X), seen)")
    (row,) = fit["rows"]
    assert fit["method"] == style.method
    assert is_near(row, mean)
    assert row["effectiveSamples"] >= 1000
    assert row["rHat"] < 1.01
    squares = (fit["python"]["draws"]["x(X)"] - mean) ** 2
    assert abs(squares.mean() - sd**2) < 4.5 * squares.std() / np.sqrt(500) + 0.1 * sd**2
    marginal = report(prolog, "log_evidence(seen, _)")
    assert abs(marginal["value"] - log_evidence) < 5 * marginal["error"] + 0.01


@pytest.mark.skipif(not SHARED.is_dir(), reason="the shared posteriors are not beside the project")
@pytest.mark.parametrize(
    "model", ["scores", "schools", "mixture", "regimes", "volatility", "radon"]
)
def test_a_real_posterior_agrees_with_its_reference(model):
    with (SHARED / "expected.tsv").open(encoding="utf-8") as file:
        expected = [
            row for row in csv.DictReader(file, delimiter="\t") if row["model"] == f"{model}.pl"
        ]
    prolog = Prolog(seed=1)
    prolog.load(SHARED / expected[0]["data"])
    prolog.load(SHARED / f"{model}.pl")
    for reference in expected:
        (row,) = report(prolog, f"posterior({reference['goal']}, seen)")["rows"]
        sd = float(reference["sd"])
        assert row["mean"] == pytest.approx(float(reference["mean"]), abs=0.15 * sd)
        assert row["sd"] == pytest.approx(sd, rel=0.15)

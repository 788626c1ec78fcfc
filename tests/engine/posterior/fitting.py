"""Asking for a posterior in tests."""

from hornbook import Prolog


def report(prolog, goal, **options):
    """The last thing that a goal's posterior predicates said."""
    prolog = Prolog(prolog, seed=1) if isinstance(prolog, str) else prolog
    reports = prolog.once(goal, **options).reports
    return [each for each in reports if each["type"] == "posterior"][-1]


def table(prolog, goal):
    return {row["label"]: row for row in report(prolog, goal)["rows"]}


def is_near(row, mean):
    """Within four and a half standard errors."""
    sd = row.get("sd") or (mean * (1 - mean)) ** 0.5
    return abs(row["mean"] - mean) <= 4.5 * sd / row["effectiveSamples"] ** 0.5

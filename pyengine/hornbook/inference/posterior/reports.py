"""What the posterior predicates say beside their answers: web/views/posterior.js has the form."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...terms.term import Term
from ...terms.walk import variables
from ...terms.writer import format_term
from . import mixing
from .answers import Sample
from .quantities import Quantity
from .table import Row, add_density, cells_of, is_accurate, rounded, series

if TYPE_CHECKING:
    from ..machine import InferenceMachine

Report = dict[str, Any]

MOST_ROWS = 300
_MOST_DENSITIES = 24
_MOST_TRACED = 6
_CHAINS_TRACED, _MOVES_TRACED = 4, 120
_LONGEST_EVIDENCE = 20_000
_HEADINGS = ["mean", "sd", "2.5%", "97.5%", "effective", "R-hat"]


def new_report(
    method: str, why: str, headline: str, facts: list[str], is_partial: bool = False
) -> Report:
    parts = ", ".join(filter(None, [headline, *facts]))
    return {
        "type": "posterior",
        "summary": f"{'Partial: ' * is_partial}{parts} ({method})",
        "method": method,
        "partial": is_partial,
        "notes": [why],
        "warnings": [],
    }


def interval_text(value: float, interval: list[float] | tuple[float, float]) -> str:
    width = interval[1] - interval[0]
    return "{}, 95% interval {} to {}".format(*[rounded(x, width) for x in (value, *interval)])


def sample_report(sample: Sample, rows: list[Row], headline: str = "") -> Report:
    """The rows must have their labels."""
    chains = f" in {sample.chains} chains" if any("rHat" in row for row in rows) else ""
    facts = [f"{sample.size:,} draws{chains}"]
    judged = [row for row in rows if row.get("sd") or 0 < row["mean"] < 1] or rows
    size = min(row["effectiveSamples"] for row in judged)
    r_hat = max((row["rHat"] for row in rows if "rHat" in row), default=None)
    several = len(judged) > 1
    facts.append(f"effective size {'at least ' * several}{size:,.0f}")
    if r_hat is not None:
        facts.append(f"R-hat {'at most ' * several}{r_hat:.3f}")
    report = new_report(sample.method, sample.why, headline, facts, sample.is_partial)
    report |= {"samples": sample.size, "effectiveSamples": size, "rHat": r_hat}
    report["notes"] += sample.notes
    report["warnings"] += sample.warnings or _doubts(sample, rows)
    return report


def _doubts(sample: Sample, rows: list[Row]) -> list[str]:
    rough = [row for row in rows if not is_accurate(row)]
    if not rough or sample.is_partial:
        return []
    worst = max(rough, key=lambda row: (row.get("rHat", 1), -row["effectiveSamples"]))
    if worst["effectiveSamples"] > mixing.WANTED_SIZE / 2.5 and worst.get("rHat", 1) < 1.02:
        return []
    r_hat = f" and R-hat {worst['rHat']:.3f}" if "rHat" in worst else ""
    others = f", as are those of {len(rough) - 1:,} more" if rough[1:] else ""
    return [
        f"The budget ran out with an effective size of {worst['effectiveSamples']:,.0f}{r_hat} for"
        f" {worst['label']}, so its figures are rough{others}."
    ]


def add_table(report: Report, rows: list[Row]) -> None:
    shown = rows[:MOST_ROWS]
    for row in shown:
        row["cells"] = cells_of(row)
    headings = _HEADINGS.copy()
    kinds = {row["kind"] for row in shown}
    if "probability" in kinds:
        headings[0] = "mean or probability" if "number" in kinds else "probability"
    columns = [["", *[row["label"] for row in shown]]]
    columns += [
        [heading, *cells]
        for heading, *cells in zip(headings, *[r["cells"] for r in shown], strict=True)
        if any(cells)
    ]
    widths = [max(map(len, column)) for column in columns]
    lines = [
        "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for label, *cells in zip(*columns, strict=True)
    ]
    report |= {"rows": shown, "headings": headings, "text": "\n".join(lines), "printed": True}
    if len(rows) > MOST_ROWS:
        report["notes"].append(f"The first {MOST_ROWS} of {len(rows):,} rows are shown.")
    partly = [row for row in shown if row.get("share", 1) < 1]
    for row in partly[:3]:
        report["notes"].append(
            f"{row['label']} has a value with probability {row['share']:.3g}; its figures are for"
            " the worlds in which it has."
        )


def add_pictures(
    report: Report, sample: Sample, rows: list[Row], quantities: list[Quantity]
) -> None:
    numbers = [
        pair for pair in zip(rows[:MOST_ROWS], quantities, strict=False) if pair[0].get("sd")
    ]
    for row, quantity in numbers[:_MOST_DENSITIES]:
        add_density(row, sample, quantity)
    for row, quantity in numbers[:_MOST_TRACED]:
        draws = _by_chain(sample, quantity)[:_CHAINS_TRACED]
        kept = _MOVES_TRACED * _CHAINS_TRACED // len(draws)
        thinned = draws[:, :: -(-draws.shape[1] // kept)]
        row["scores"] = ((thinned - row["mean"]) / row["sd"]).round(2).tolist()


def _by_chain(sample: Sample, quantity: Quantity) -> Any:
    numbers = series(quantity, sample.size)
    return (numbers if sample.weights is None else numbers[sample.resampled]).reshape(
        sample.chains, -1
    )


def add_draws(report: Report, sample: Sample, rows: list[Row], quantities: list[Quantity]) -> None:
    """For Python: an array by chain and draw for each row, which is what ArviZ reads."""
    pairs = zip(rows, quantities, strict=True)
    report["python"] = {"draws": {row["label"]: _by_chain(sample, q) for row, q in pairs}}


def offer_check(report: Report, machine: InferenceMachine, evidence: Term) -> None:
    names = {var: f"_{i}" for i, var in enumerate(variables(evidence), 1)}
    shown = format_term(evidence, machine.operators, quoted=True, names=names)
    if len(shown) <= _LONGEST_EVIDENCE:
        goal = f"posterior_check(({shown}))"
        report["actions"] = [{"kind": "check", "label": "Compare with the data", "goal": goal}]

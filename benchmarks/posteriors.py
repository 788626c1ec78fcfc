"""Time posteriors in Chromium on one worker, beside native CmdStan and NumPyro.

    python3 benchmarks/posteriors.py POSTERIORDB STAN [--only WORD] [--runs N] [--chains N]
    python3 benchmarks/posteriors.py --rows 10000 100000

POSTERIORDB is a checkout of stan-dev/posteriordb. STAN holds each model built by CmdStan, as NAME,
with the user and system seconds that building took in NAME.compile; and numpyro.json, which is
what posteriors_numpyro.py prints.

Hornbook's time is the median of the runs, from the text of the model and its CSV to a table in
which every parameter has 1,000 effective draws; the engine's modules are already loaded. A peer
runs its default chains one after another, warm-up included, and its time is scaled to 1,000
effective draws of its worst parameter. "Off" is the largest distance of one of our means from the
reference mean, in reference deviations.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from browser import Browser, BrowserError
from posterior_cases import CASES, Case

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "pyengine"))

from hornbook.inference.posterior import mixing

GOAL = "posterior(parameter(Name, V), seen)."
HEAP = "import ctypes; print(ctypes.CDLL(None).sbrk(0) // 10**6)"
ROWS_MODEL = """
weight(_, B):normal(B, 0, 10).
noise(S):half_normal(S, 5).
mean(I, M) :- row(I, X, Z, _, _), weight(0, A), weight(1, B), weight(2, C), M is A + B*X + C*Z.
y(I, Y):normal(Y, M, S) :- mean(I, M), noise(S).
flag(I):P :- mean(I, M), P is 1/(1 + exp(-M)).
linear :- forall(row(I, _, _, Y, _), y(I, Y)).
logistic :- forall(row(I, _, _, _, F), (F =:= 1 -> flag(I) ; \\+ flag(I))).
"""


def fit(browser: Browser, program: str, table: str, goal: str, seed: int) -> tuple[float, Any]:
    """The seconds and the report. The comment makes the program a new one, to be loaded afresh."""
    cells = [
        {"name": "d1", "kind": "data", "predicate": "row", "text": table},
        {"name": "p1", "kind": "program", "text": f"{program}\n% {seed} {goal}"},
        {"name": "q1", "kind": "query", "text": goal},
    ]
    events = browser.request({"type": "run", "cells": cells, "cell": "q1", "seed": seed}, 300)
    items = items_of(events)
    reports = [r for item in items for r in item.get("reports", ()) if r["type"] == "posterior"]
    if not reports or reports[0]["warnings"]:
        raise BrowserError(
            f"no clean fit: {str(reports[0]['warnings'] if reports else items)[-600:]}"
        )
    return events[-1]["seconds"], reports[0]


def stan_seconds(case: Case, database: Path, built: Path, chains: int) -> float:
    draws = []
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as folder:
        data, output = Path(folder, "data.json"), Path(folder, "draws.csv")
        data.write_text(json.dumps(case.values(database)))
        for chain in range(1, chains + 1):
            options = f"sample random seed={chain} data file={data} output file={output}"
            subprocess.run([built / case.model, *options.split()], check=True, capture_output=True)
            heading, *lines = [x for x in output.read_text().splitlines() if x[:1] not in "#"]
            names = [name.replace("[", ".").rstrip("]") for name in case.parameters]
            columns = [heading.split(",").index(name) for name in names]
            draws.append(np.loadtxt(lines, delimiter=",", usecols=columns))
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return float(
        seconds
        * 1000
        / mixing.effective_size(mixing.ranked(np.array(draws).transpose(2, 0, 1))).min()
    )


def compare(browser: Browser, options: argparse.Namespace) -> None:
    database, built = options.posteriordb / "posterior_database", options.stan
    numpyro = json.loads(path.read_text()) if (path := built / "numpyro.json").exists() else {}
    print(
        "| Posterior | Hornbook, s | Off | CmdStan's sampling, s | Ratio | With compilation, s"
        f" | Ratio | NumPyro with compilation, s |\n|---{'|--:' * 7}|"
    )
    ratios = []
    for case in [case for case in CASES if options.only in case.name]:
        program, table = case.program(database), case.table(database)
        runs = [fit(browser, program, table, GOAL, seed) for seed in range(options.runs)]
        ours = statistics.median(seconds for seconds, _ in runs)
        reference = case.reference(database).values()
        off = max(
            abs(row["mean"] - np.mean(draws)) / np.std(draws)
            for _, report in runs
            for row, draws in zip(report["rows"], reference, strict=True)
        )
        sampling = stan_seconds(case, database, built, options.chains)
        whole = sampling + sum(map(float, (built / f"{case.model}.compile").read_text().split()))
        ratios.append((sampling / ours, whole / ours))
        other = f"{numpyro[case.name]:.1f}" if case.name in numpyro else ""
        print(
            f"| {case.name} | {ours:.2f} | {off:.2f} | {sampling:.2f} | {sampling / ours:.1f}"
            f" | {whole:.1f} | {whole / ours:.0f} | {other} |",
            flush=True,
        )
    alone, together = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"| Geometric mean | | | | {alone:.1f} | | {together:.0f} | |")


def made_up(count: int) -> str:
    rng = np.random.default_rng(1)
    x, z = rng.normal(size=(2, count))
    mean = 0.5 + x - 2 * z
    y, flags = rng.normal(mean), rng.random(count) < 1 / (1 + np.exp(-mean))
    lines = [f"{i},{x[i]:.5f},{z[i]:.5f},{y[i]:.5f},{int(flags[i])}" for i in range(count)]
    return "\n".join(["i,x,z,y,flag", *lines])


def items_of(events: list[Any]) -> list[Any]:
    return [item for event in events for item in event.get("items", [event.get("item", event)])]


def scale(browser: Browser, counts: list[int]) -> None:
    print("| Regression | Rows | Seconds | Largest memory so far, MB |\n|---|--:|--:|--:|")
    for count in counts:
        for kind in ("linear", "logistic"):
            goal = f"posterior(weight(K, B), {kind})."
            seconds, _ = fit(browser, ROWS_MODEL, made_up(count), goal, 1)
            cells = [{"name": "py1", "kind": "python", "text": HEAP}]
            events = browser.request({"type": "run", "cells": cells, "cell": "py1"})
            heap = next(item["text"] for item in items_of(events) if "text" in item).strip()
            print(f"| {kind} | {count:,} | {seconds:.1f} | {heap} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posteriordb", type=Path, nargs="?")
    parser.add_argument("stan", type=Path, nargs="?")
    parser.add_argument("--only", default="")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--chains", type=int, default=2, help="CmdStan's")
    parser.add_argument("--rows", type=int, nargs="+", help="time regressions of these sizes")
    options = parser.parse_args()
    if not options.rows and not options.stan:
        parser.error("give the two folders, or --rows")
    with Browser() as browser:
        first, _ = fit(browser, ROWS_MODEL, made_up(30), "posterior(noise(S), linear).", 1)
        print(f"The first fit of a visit, which loads the engine's modules, took {first:.1f} s.\n")
        if options.rows:
            scale(browser, options.rows)
        else:
            compare(browser, options)


if __name__ == "__main__":
    main()

"""How much faster `hornbook run --jobs N` is than one worker, start-up included.

    python3 benchmarks/workers.py [JOBS [SECONDS]]

Each query is sized to take about SECONDS (10) on one worker. The digits must be the same.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ENGINE = Path(__file__).parents[1] / "pyengine"
MODEL = """
step(_, D):gaussian(D, 0, 1).
walk(0, 0).
walk(T, X) :- T > 0, U is T - 1, walk(U, Y), step(T, D), X is Y + D.
blur(X, Y):gaussian(Y, X, 4).
seen(Y) :- walk(20, X), blur(X, Y).
far :- walk(20, X), X > 3.
"""
QUERIES = {
    "Forward, in batches": "mc_expectation(walk(20,X), {}, X, E)",
    "Forward, world by world": "set_mc(worlds, single), mc_expectation(walk(20,X), {}, X, E)",
    "Weighting": "mc_lw_expectation(walk(10,X), seen(3.0), {}, X, E)",
    "Metropolis-Hastings": "mc_mh_expectation(walk(10,X), far, {}, X, E)",
}


def run(model: Path, goal: str, jobs: int) -> tuple[float, float, object]:
    """The seconds of the command and of its query, and the answers."""
    command = [sys.executable, "-m", "hornbook", "run", str(model), "-g", goal, "--json"]
    start = time.perf_counter()
    output = subprocess.check_output(
        [*command, "--seed", "1", "--jobs", str(jobs)],
        env={**os.environ, "PYTHONPATH": str(ENGINE)},
    )
    result = json.loads(output)
    return time.perf_counter() - start, result["seconds"], result["answers"]


def main(jobs: int = 2, seconds: int = 10) -> None:
    print(f"| Query | Samples | One worker, s | {jobs} workers, s | Speed-up | Same digits |")
    print("|---|---:|---:|---:|---:|---|")
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "walk.pl")
        model.write_text(MODEL, encoding="utf-8")
        for name, goal in QUERIES.items():
            count = 5000
            overhead = run(model, goal.format(count), 1)[1]
            while (taken := run(model, goal.format(count), 1)[1] - overhead) < seconds / 8:
                count *= 6
            count = int(count * seconds / taken)
            (alone, _, expected), (shared, _, found) = (
                run(model, goal.format(count), workers) for workers in (1, jobs)
            )
            same = "yes" if found == expected else "NO"
            times = f"{alone:.1f} | {shared:.1f} | {alone / shared:.2f}"
            print(f"| {name} | {count:,} | {times} | {same} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

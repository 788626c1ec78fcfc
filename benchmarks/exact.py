"""Exact inference in Chromium against native ProbLog with PySDD, and cplint's PITA if it loads.

    python3 benchmarks/exact.py PYTHON [--pita CPLINT BDDEM] [--sizes FILE]

PYTHON is an interpreter that has `problog` and `pysdd`. Each family counts once, at the largest
size that ProbLog finishes in 20 s. Finding those sizes takes minutes, so they are kept in FILE.
Every time covers reading the model and answering it, and leaves out start-up.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from math import isclose
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from browser import Browser
from exact_families import FAMILIES, Problem, chain

LIMIT, CAP = 20, 10

PROBLOG = """
import resource, sys, threading, time
from problog.program import PrologString
from problog.sdd_formula import SDD
def run():
    seconds = round(int(sys.argv[1]) + time.process_time())
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    text = sys.stdin.read()
    start = time.perf_counter()
    [value] = SDD.create_from(PrologString(text)).evaluate().values()
    print(value, time.perf_counter() - start)
sys.setrecursionlimit(10**6)
threading.stack_size(1 << 29)
threading.Thread(target=run).start()
"""


class Timing(NamedTuple):
    value: float
    seconds: float


def peer(command: list[str], text: str, seconds: float | None) -> Timing | None:
    """None if the peer fails or runs out of time."""
    try:
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=seconds)
        return Timing(*map(float, done.stdout.split()[-2:]))
    except (subprocess.TimeoutExpired, TypeError, ValueError):
        return None


def problog(python: str, problem: Problem, seconds: int) -> Timing | None:
    """The limit is on processor time, so that a busy machine finds the same sizes."""
    return peer([python, "-c", PROBLOG, str(seconds)], problem.as_problog(), None)


def pita(checkouts: list[Path], problem: Problem) -> Timing | None:
    cplint, bddem = checkouts
    lines = [":- use_module(library(pita)).", ":- pita.", ":- begin_lpad."]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.pl")
        model.write_text("\n".join([*lines, *problem.clauses, ":- end_lpad.\n"]), encoding="utf-8")
        goal = (
            f"use_module(library(pita)), get_time(Start), consult('{model}'), {problem.goal()},"
            " get_time(End), Seconds is End - Start, format('~w ~w~n', [P, Seconds])"
        )
        paths = [f"library={cplint}/prolog:{bddem}/prolog"]
        paths += [f"foreign={folder}" for folder in bddem.glob("lib/*linux*")]
        options = [part for path in paths for part in ("-p", path)]
        return peer(["swipl", *options, "-g", goal, "-t", "halt"], "", LIMIT)


def hornbook(browser: Browser, problem: Problem) -> Timing:
    events = browser.query("\n".join(problem.clauses), problem.goal())
    items = [event["item"] for event in events if event["type"] == "output"]
    answers = [item for item in items if item["type"] == "answer"]
    if not answers:
        sys.exit(f"No answer to {problem.goal()}: {items}")
    return Timing(float(answers[0]["bindings"][0]["text"]), events[-1]["seconds"])


def largest_sizes(python: str, file: Path) -> dict[str, int]:
    sizes: dict[str, int] = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    for name, (family, steps) in FAMILIES.items():
        if name not in sizes:
            for size in steps:
                print(f"ProbLog tries {name} at {size}", file=sys.stderr)
                if problog(python, family(size), LIMIT) is None:
                    break
                sizes[name] = size
            else:
                print(f"ProbLog finishes every size of {name}", file=sys.stderr)
            if name not in sizes:
                sys.exit(f"ProbLog did not answer the smallest {name}. Has {python} got PySDD?")
            file.write_text(json.dumps(sizes), encoding="utf-8")
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--pita", nargs=2, type=Path, metavar=("CPLINT", "BDDEM"))
    default = Path(tempfile.gettempdir(), "hornbook-problog-sizes.json")
    parser.add_argument("--sizes", type=Path, default=default)
    arguments = parser.parse_args()
    sizes = largest_sizes(arguments.python, arguments.sizes)

    print("| Family | Size | Hornbook (s) | ProbLog (s) | Times as fast | PITA (s) |")
    print("|---|---:|---:|---:|---:|---:|")
    ratios = []
    with Browser() as browser:
        hornbook(browser, chain(2))  # start-up
        for name, (family, _) in FAMILIES.items():
            problem = family(sizes[name])
            ours, theirs = hornbook(browser, problem), problog(arguments.python, problem, 2 * LIMIT)
            if theirs is None or not isclose(ours.value, theirs.value, rel_tol=1e-6):
                sys.exit(f"{name}: Hornbook gives {ours}, and ProbLog {theirs}")
            third = pita(arguments.pita, problem) if arguments.pita else None
            shown = (
                f"{third.seconds:.2f}" if third else "no answer" if arguments.pita else "not run"
            )
            ratios.append(theirs.seconds / ours.seconds)
            figures = f"{ours.seconds:.2f} | {theirs.seconds:.2f} | {ratios[-1]:.1f} | {shown}"
            print(f"| {name} | {sizes[name]} | {figures} |", flush=True)
        short, long = [hornbook(browser, chain(steps)).seconds for steps in (201, 2001)]
    mean = geometric_mean(min(ratio, CAP) for ratio in ratios)
    print(f"\nGeometric mean, with ratios capped at {CAP}: {mean:.1f}. Lowest: {min(ratios):.1f}.")
    print(f"A chain of 201 steps takes {short:.2f} s, and one of 2,001 takes {long:.2f} s.")


if __name__ == "__main__":
    main()

"""Closure, joins and grouping over many facts, beside native SWI-Prolog.

    python3 benchmarks/rows.py [--facts N ...] [--no-browser]

Each goal runs once on freshly loaded facts, so its time includes making indexes and columns.
Times are processor time natively, and the clock in Chromium.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from statistics import geometric_mean

from browser import Browser

RULES = """
:- dynamic edge/2, bought/3.
:- table reach/2, leads/2.
reach(A, C) :- edge(A, C).
reach(A, C) :- reach(A, B), edge(B, C).
leads(A, C) :- edge(A, C).
leads(A, C) :- edge(A, B), leads(B, C).
chain(P, R) :- bought(_, P, V), V > 10, edge(P, Q), edge(Q, R), R < P.
"""
GOALS = {
    "Closure, left-recursive": "aggregate_all(count, reach(_, _), N)",
    "Closure, right-recursive": "aggregate_all(count, leads(_, _), N)",
    "Three-way join, counted": "aggregate_all(count, chain(_, _), N)",
    "Three-way join, listed": "findall(P-R, chain(P, R), _L), length(_L, N)",
    "Sum": "aggregate_all(sum(V * 2), (bought(C, _, V), C mod 3 =:= 0), N)",
    "Grouping by bagof/3": "findall(P, bagof(V, C^bought(C, P, V), _), _L), length(_L, N)",
    "Distinct pairs by setof/3": "setof(P-V, C^bought(C, P, V), _L), length(_L, N)",
    "A sum for each key": (
        "aggregate_all(max(S), (edge(P, _), aggregate_all(sum(V), bought(_, P, V), S)), N)"
    ),
}

# Runs natively and in the browser.
HORNBOOK = """
import time
import hornbook.relations.collecting, hornbook.relations.recursion
from hornbook import Prolog
def measure(text, goals, clock):
    prolog, results = Prolog(text), []
    prolog.once("aggregate_all(count, member(_, [a]), _), setof(X, member(X, [a]), _)")
    for goal in goals:
        # Changing the facts makes the next goal build its columns again.
        prolog.once("retract(edge(_, _)), retract(bought(_, _, _))")
        start = getattr(time, clock)()
        results.append([prolog.once(goal)["N"], getattr(time, clock)() - start])
    return results
"""
NATIVE = """
import json, resource, sys
text = open(sys.argv[1]).read()
results = measure(text, sys.argv[2:], "process_time")
print(json.dumps([results, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))
"""


def program(facts: int) -> str:
    """A graph of 700 nodes for each 100,000 purchases."""
    lines = [RULES]
    blocks = range(0, 700 * max(facts // 100_000, 1), 700)
    for first in blocks:
        for node in range(1, 701):
            targets = [(node * node * k + 7 * k * node + k) % 700 + 1 for k in (1, 2, 3)]
            lines += [f"edge({first + node}, {first + target})." for target in targets]
    for row in range(1, facts + 1):
        lines.append(f"bought({row}, {blocks[row % len(blocks)] + row * row % 701}, {row % 97}).")
    return "\n".join(lines) + "\n"


def swipl(file: Path) -> list[tuple[int, float]]:
    """Each goal in a child of one process that has loaded the facts."""
    script = "use_module(library(aggregate)), use_module(library(unix))"
    for goal in GOALS.values():
        timed = f"statistics(cputime, A0), {goal}, statistics(cputime, A1), T is A1 - A0"
        child = f"{timed}, format('~w ~w~n', [N, T]), flush_output, halt"
        script += f", \\+ \\+ (fork(Pid), (Pid == child -> {child} ; wait(Pid, _)))"
    command = ["swipl", "--no-threads", "--stack-limit=4g", "-g", script, "-t", "halt", str(file)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [(int(line.split()[0]), float(line.split()[1])) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", type=int, nargs="+", default=[100_000])
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    goals = list(GOALS.values())
    with nullcontext() if options.no_browser else Browser() as browser:
        for facts in options.facts:
            text = program(facts)
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "facts.pl")
                file.write_text(text, encoding="utf-8")
                theirs = swipl(file)
                command = [sys.executable, "-c", HORNBOOK + NATIVE, str(file), *goals]
                ours, megabytes = json.loads(subprocess.check_output(command))
            source = HORNBOOK + "measure(text, goals, 'perf_counter')"
            in_page = browser.python(source, text=text, goals=goals) if browser else None
            print(f"\n| {facts:,} facts | Answer | Native (s) | Chromium | SWI-Prolog |")
            print("|---|---:|---:|---:|---:|")
            for row, name in enumerate(GOALS):
                if ours[row][0] != theirs[row][0]:
                    sys.exit(f"{name}: Hornbook gives {ours[row][0]}, SWI-Prolog {theirs[row][0]}")
                page = f"{in_page[row][1]:.3f}" if in_page else ""
                times = f"{ours[row][1]:.3f} | {page} | {theirs[row][1]:.3f}"
                print(f"| {name} | {ours[row][0]:,} | {times} |")
            print(f"\nThe native process peaked at {megabytes:.0f} MB.")
            for place, results in (("natively", ours), ("in Chromium", in_page)):
                if results:
                    ratios = [peer[1] / own[1] for own, peer in zip(results, theirs, strict=True)]
                    print(f"Times as fast as SWI-Prolog {place}: {geometric_mean(ratios):.2f}.")


if __name__ == "__main__":
    main()

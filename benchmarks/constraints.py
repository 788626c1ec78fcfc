"""library(clpfd) in Chromium: Hornbook beside swipl-wasm, on the puzzles of constraints.pl.

    python3 benchmarks/constraints.py [--rounds N] [--only NAME ...]

Each system solves each puzzle once to warm up, and is then timed at the best of N rounds.
The two must print the same solution.
"""

import argparse
import statistics
from pathlib import Path

from browser import Browser

PUZZLES = ("sudoku", "queens", "send_more", "schedule", "knights_tour")

IN_THE_WORKER = """
import time
from hornbook import Prolog

prolog = Prolog(program)

def solve(name):
    start = time.perf_counter()
    answer = prolog.once(f"{name}(_S), format(atom(Text), '~w', [_S])")
    return time.perf_counter() - start, answer["Text"]
"""


def compare(browser: Browser, name: str, rounds: int) -> float:
    ours, theirs = [], []
    for _ in range(rounds + 1):
        ours.append(browser.python("solve(name)", name=name))
        theirs.append(browser.swipl("", f"{name}(S), write(S), nl"))
    same = "yes" if ours[0][1] == theirs[0].output.strip() else "NO"
    mine: float = min(seconds for seconds, _ in ours[1:])
    other = min(result.seconds for result in theirs[1:])
    print(f"| {name} | {mine * 1e3:.1f} | {other * 1e3:.1f} | {other / mine:.1f} | {same} |")
    return other / mine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="*", default=PUZZLES)
    options = parser.parse_args()
    program = Path(__file__).with_suffix(".pl").read_text(encoding="utf-8")
    with Browser() as browser:
        browser.python(IN_THE_WORKER, program=program)
        browser.swipl(program, "true")
        print("| Puzzle | Hornbook, ms | swipl-wasm, ms | Times swipl-wasm | Same solution |")
        print("|---|--:|--:|--:|---|")
        ratios = [compare(browser, name, options.rounds) for name in options.only]
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()

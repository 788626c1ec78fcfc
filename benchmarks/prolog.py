"""Plain Prolog in Chromium: Hornbook beside swipl-wasm, and with --tau beside Tau Prolog.

    python3 benchmarks/prolog.py BENCH [--article segments_article.txt] [--only NAME ...] [--tau]

BENCH is a checkout of SWI-Prolog/bench. All its programs run, but for the finite-domain one, and
then those of `prolog_programs/`. Each system runs `top` once, which is the first query; then for a
while, to get warm; and is then timed at the best of three rounds. --loading times loading instead.
"""

import argparse
import math
import random
import re
import statistics
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from browser import Browser, BrowserError

WARM_SECONDS = 0.3
WARM_RUNS = 60  # or for a slow program, as many as fit in
MOST_WARM_SECONDS = 1.2
ROUND_SECONDS = 0.08
OWN_PROGRAMS = Path(__file__).parent / "prolog_programs"
TAU_SECONDS = 3

IN_THE_WORKER = """
import time, warnings
from hornbook import Prolog

warnings.simplefilter("ignore")

def seconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start

def prove(goal):
    assert prolog.query(goal), goal

def rules(count):
    clause = "rule{0}(X, [a{1}|T], Y) :- X > {1}, Z is X - 1, rule{2}(Z, T, Y).\\n"
    return "".join(clause.format(n // 10, n, n % 991) for n in range(count))
"""


def repeated(goal: str, count: int) -> str:
    return f"forall(between(1, {count}, _), {goal})"


class Times(NamedTuple):
    first: float
    warm: float


def seconds_each(run: Callable[[str], float], goal: str) -> Times:
    count, first, runs, spent = 1, run(repeated(goal, 1)), 0, 0.0
    while True:
        is_warm = spent > (WARM_SECONDS if runs >= WARM_RUNS else MOST_WARM_SECONDS)
        seconds = run(repeated(goal, count))
        if is_warm and seconds >= ROUND_SECONDS:
            break
        runs, spent = runs + count, spent + seconds
        count = math.ceil(count * min(20, 1.3 * ROUND_SECONDS / max(seconds, 1e-4)))
    return Times(first, min(seconds, *(run(repeated(goal, count)) for _ in range(2))) / count)


def on_hornbook(browser: Browser, program: str, goal: str) -> Times:
    browser.python("prolog = Prolog(program)", program=program)
    return seconds_each(lambda text: browser.python("seconds(prove, goal)", goal=text), goal)


def on_swipl(browser: Browser, program: str, goal: str) -> Times:
    def run(text: str) -> float:
        result = browser.swipl("", text)
        if not result.success:
            raise BrowserError(f"swipl-wasm failed on {text}: {result.output}")
        return result.seconds

    browser.swipl(":- style_check(-singleton).\n" + program, "true")
    return seconds_each(run, goal)


def on_tau(browser: Browser, program: str, goal: str) -> float | None:
    """One run; None where Tau lacks a feature or takes too long."""
    try:
        result = browser.tau(program, goal, seconds=TAU_SECONDS)
    except BrowserError:
        return None
    return result.seconds if result.success else None


def article_program(article: Path, segments: int) -> str:
    """The article's Prolog as printed, with random segments that lie within five lines."""
    text = article.read_text(encoding="utf-8")
    listings = re.findall(r"Prolog(?: I could[^\n]*)?:\n(.*?\)\.)(?=[A-Z])", text, re.DOTALL)
    generator, lines = random.Random(1), list(pairwise([0, 150, 330, 600, 780, 999]))
    facts = []
    for number in range(segments):
        low, high = generator.choice(lines)
        start, stop = sorted(generator.sample(range(low + 1, high), 2))
        facts.append(f"segment(i{number},{start},{stop},{low},1.0).")
    rules = re.sub(r"(?m)^use_module.*$", "", "\n".join(listings[:2]))
    return "\n".join([*facts, rules, ""])


def compare(browser: Browser, name: str, program: str, goal: str, with_tau: bool) -> float:
    ours, theirs = on_hornbook(browser, program, goal), on_swipl(browser, program, goal)
    cells = [f"{seconds * 1e3:.3g}" for seconds in (ours.first, ours.warm, theirs.warm)]
    cells.append(f"{theirs.warm / ours.warm:.2f}")
    if with_tau:
        tau = on_tau(browser, program, goal)
        cells.append(f"{tau / ours.warm:.0f}" if tau else "-")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return theirs.warm / ours.warm


def table(browser: Browser, folder: Path, only: list[str] | None, with_tau: bool) -> None:
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.pl"))}
    names = [n for n in texts if "library(clpfd)" not in texts[n] and (not only or n in only)]
    if not names:
        return
    columns = ["First query, ms", "Warm, ms", "swipl-wasm, ms", "Times swipl-wasm"]
    columns += ["Times Tau"] * with_tau
    print(f"| Program | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    ratios = [compare(browser, name, texts[name], "top", with_tau) for name in names]
    mean = statistics.geometric_mean(ratios)
    print(f"\nGeometric mean of {len(ratios)} programs: {mean:.2f}; lowest {min(ratios):.2f}\n")


def loading(browser: Browser) -> None:
    print("\n| Loading | Size | Seconds | Ten times the size |\n|---|--:|--:|--:|")
    cases = {
        "Clauses of text": (10_000, "seconds(Prolog, text)", "text = rules(size)"),
        "Facts from Python, and a lookup": (
            100_000,
            "seconds(lambda: (prolog.facts('edge', rows), prove('edge(7, _, _)')))",
            "prolog = Prolog(); rows = [(n, f'n{n}', n / 2) for n in range(size)]",
        ),
    }
    for name, (size, timed, setup) in cases.items():
        small, large = (browser.python(f"{setup}\n{timed}", size=n) for n in (size, 10 * size))
        print(f"| {name} | {size:,} | {small:.2f} | {large:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("--article", type=Path)
    parser.add_argument("--only", nargs="*", help="run just these programs")
    parser.add_argument("--tau", action="store_true", help="also run Tau Prolog, which is slow")
    parser.add_argument("--loading", action="store_true")
    options = parser.parse_args()
    with Browser() as browser:
        browser.python(IN_THE_WORKER)
        if options.loading:
            loading(browser)
            return
        for folder in (options.bench / "programs", OWN_PROGRAMS):
            table(browser, folder, options.only, options.tau)
        if options.article:
            program = article_program(options.article, 300)
            compare(browser, "find_cover", program, "(abolish_all_tables, find_cover(_))", False)


if __name__ == "__main__":
    main()

"""How much a second core speeds up a long sampling run in the page.

Usage: python3 benchmarks/browser_pool.py [SECONDS], the length of a run on one worker (10).
"""

import sys
import time
from typing import Any

from browser import Browser

PAUSE = 6  # seconds between a small trial and the long run, as when one reads and edits

MODELS = {
    "Random walk, in batches": (
        """
        step(_, X) : gaussian(X, 0, 1).
        walk(0, 0).
        walk(N, X) :- N > 0, M is N - 1, walk(M, Y), step(N, D), X is Y + D.
        """,
        "mc_expectation(walk(50, X), {samples}, X, Mean).",
    ),
    "Chain of coins, world by world": (
        """
        :- set_mc(worlds, single).
        heads(_) : 0.95.
        streak(N, Length) :- ( heads(N) -> M is N + 1, streak(M, Length) ; Length = N ).
        """,
        "mc_expectation(streak(0, X), {samples}, X, Mean).",
    ),
}


def run(browser: Browser, model: tuple[str, str], samples: int) -> tuple[float, dict[str, Any]]:
    program, goal = model
    *outputs, done = browser.query(program, goal.format(samples=samples))
    items = [event["item"] for event in outputs if event["type"] == "output"]
    if done["status"] != "true":
        sys.exit(f"The query failed: {items}")
    return done["seconds"], items[-1]["reports"][0]


def samples_for(browser: Browser, model: tuple[str, str], seconds: float) -> int:
    samples = 1000
    run(browser, model, samples)
    while (taken := run(browser, model, samples)[0]) < seconds / 10:
        samples *= 3
    return int(round(samples * seconds / taken, -3))


def main(seconds: float) -> None:
    two = "Two, at once | Two, after a pause | Two, again"
    print(f"| Model | Samples | One worker | {two} | Same digits |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name, model in MODELS.items():
        with Browser(workers=1) as browser:
            samples = samples_for(browser, model, seconds)
            alone, expected = run(browser, model, samples)
        runs = []
        for pause, repeats in ((0, 1), (PAUSE, 2)):
            with Browser(workers=2) as browser:
                run(browser, model, 1000)
                time.sleep(pause)
                runs += [run(browser, model, samples) for _ in range(repeats)]
        times = " | ".join(f"{taken:.1f} s ({alone / taken:.2f} times)" for taken, _ in runs)
        same = all(estimate["value"] == expected["value"] for _, estimate in runs)
        print(f"| {name} | {samples:,} | {alone:.1f} s | {times} | {'yes' if same else 'NO'} |")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 10)
